//! Type expressions that resolve, and still cannot be stored.

use savewright_model::{Type, TypeDef};

use super::{Checker, FieldLike, graph};
use crate::diagnostic::{Code, Diagnostic};

const NO_ORDER: &str = "floats have no total order, and NaN is not equal to itself";

pub(super) fn check(checker: &mut Checker<'_>) {
    let types = &checker.result.types.clone();
    let holders = std::cell::LazyCell::new(|| graph::float_holders(types));
    let is_holder = |ty: &Type| matches!(ty, Type::Named(name) if holders.contains(name.as_str()));
    // A ref does not count, since its key has an error of its own.
    let has_float = &|ty: &Type| {
        !matches!(ty, Type::Ref(_))
            && graph::stored(types, [ty]).any(|ty| graph::is_float(ty) || is_holder(ty))
    };
    let mut fields = std::mem::take(&mut checker.fields);
    fields.retain(|own| {
        let mut fault = own.ty.walk().find_map(|ty| part(checker, has_float, own, ty));
        if fault.is_none() && own.field.is_some_and(|field| field.has("key")) && has_float(&own.ty)
        {
            let error = invalid(own, format!("a `{}key` cannot hold a float", own.owner.syntax.at));
            fault = Some(error.note(NO_ORDER).help("use an integer, a `string` or a `uuid`"));
        }
        let Some(fault) = fault else { return true };
        checker.report(own.owner, fault);
        checker.opaque.extend(own.field.is_none().then(|| own.owner.name.value.clone()));
        false
    });
    checker.fields = fields;
}

fn invalid(own: &FieldLike<'_>, message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidType, own.ty_span, message)
}

/// Checks one part of the type of a field or a newtype.
fn part(
    checker: &Checker<'_>,
    has_float: &dyn Fn(&Type) -> bool,
    own: &FieldLike<'_>,
    ty: &Type,
) -> Option<Diagnostic> {
    let (types, at, option) = (&checker.result.types, own.owner.syntax.at, own.owner.syntax.option);
    Some(match ty {
        Type::Set(key) | Type::Map(key, _) if has_float(key) => {
            let what = if graph::is_float(key) { "is" } else { "holds" };
            let is_set = matches!(ty, Type::Set(_));
            let role = if is_set { "an element of a set" } else { "the key of a map" };
            invalid(own, format!("`{key}` {what} a float, so it cannot be {role}"))
                .note(NO_ORDER)
                .help("use an integer, or a `list`")
        }
        _ if !checker.is_known(ty) => return None,
        // JSON has one `null`, so the two kinds of nothing could not be told apart.
        Type::Option(item) if matches!(types.resolve(item), Type::Option(_)) => {
            invalid(own, format!("`{ty}` is an option of an option"))
                .help(format!("drop one `{option}`, or name the three cases in an `enum`"))
        }
        Type::Ref(name) if types.key_of(name).is_none() => {
            let help = if let Some(TypeDef::Struct(_)) = types.get(name) {
                format!("mark the field that identifies a `{name}` with `{at}key`")
            } else {
                format!("only a struct can have one; store `{name}` itself")
            };
            invalid(own, format!("`{ty}` stores the `{at}key` of `{name}`, which has none"))
                .help(help)
        }
        _ => return None,
    })
}
