//! Type expressions that resolve, and still cannot be stored.

use savewright_model::{Type, TypeDef, Types};

use super::graph::TypesHolding;
use super::{Checker, FieldOrNewtype, attributes};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn check(checker: &mut Checker<'_>) {
    let types = checker.result.types.clone();
    let floats = TypesHolding::of_floats(&types);
    for holder in std::mem::take(&mut checker.holders) {
        let mut fault = None;
        holder.ty.walk(&mut |ty| {
            fault = fault.take().or_else(|| float_in_key(&types, &floats, &holder, ty));
            if fault.is_none() && checker.is_known(ty) {
                fault = option_of_option(&types, &holder, ty)
                    .or_else(|| ref_without_key(&types, &holder, ty));
            }
        });
        match fault.or_else(|| float_as_identity(&types, &floats, &holder)) {
            Some(fault) => {
                checker.report(holder.owner, fault);
                checker.opaque.extend((!holder.is_field).then(|| holder.name.value.clone()));
            }
            None => checker.holders.push(holder),
        }
    }
}

fn invalid(holder: &FieldOrNewtype<'_>, message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidType, holder.written.span, message)
}

/// JSON has one `null`, so the two kinds of nothing could not be told apart.
fn option_of_option(types: &Types, holder: &FieldOrNewtype<'_>, ty: &Type) -> Option<Diagnostic> {
    let Type::Option(item) = ty else { return None };
    matches!(types.resolve(item), Type::Option(_)).then(|| {
        invalid(holder, format!("`{ty}` is an option of an option"))
            .help("drop one `?`, or name the three cases in an `enum`")
    })
}

const NO_ORDER: &str = "floats have no total order, and NaN is not equal to itself";

fn float_in_key(
    types: &Types,
    floats: &TypesHolding,
    holder: &FieldOrNewtype<'_>,
    ty: &Type,
) -> Option<Diagnostic> {
    let (key, role) = match ty {
        Type::Set(item) => (item, "an element of a set"),
        Type::Map(key, _) => (key, "the key of a map"),
        _ => return None,
    };
    // A float in a `@key` has an error of its own.
    let is_ref = matches!(**key, Type::Ref(_));
    (!is_ref && floats.is_in(types, key)).then(|| {
        let what = if matches!(**key, Type::F32 | Type::F64) { "is" } else { "holds" };
        invalid(holder, format!("`{key}` {what} a float, so it cannot be {role}"))
            .note(NO_ORDER)
            .help("use an integer, or a `list`")
    })
}

fn float_as_identity(
    types: &Types,
    floats: &TypesHolding,
    holder: &FieldOrNewtype<'_>,
) -> Option<Diagnostic> {
    let is_key = holder.is_field && attributes::find(holder.attributes, "key").is_some();
    (is_key && !matches!(holder.ty, Type::Ref(_)) && floats.is_in(types, &holder.ty)).then(|| {
        invalid(holder, "a `@key` cannot hold a float".into())
            .note(NO_ORDER)
            .help("use an integer, a `string` or a `uuid`")
    })
}

fn ref_without_key(types: &Types, holder: &FieldOrNewtype<'_>, ty: &Type) -> Option<Diagnostic> {
    let Type::Ref(name) = ty else { return None };
    types.key_of(name).is_none().then(|| {
        let help = match types.get(name) {
            Some(TypeDef::Struct(_)) => {
                format!("mark the field that identifies a `{name}` with `@key`")
            }
            _ => format!("only a struct can have one; store `{name}` itself"),
        };
        invalid(holder, format!("`{ty}` stores the `@key` of `{name}`, which has none")).help(help)
    })
}
