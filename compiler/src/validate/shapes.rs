//! Type expressions that resolve, and still cannot be stored.

use savewright_model::{Type, TypeDef, Types};

use super::graph::TypesHolding;
use super::{Checker, FieldLike, attributes};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn check(checker: &mut Checker<'_>) {
    let types = checker.result.types.clone();
    let floats = TypesHolding::of_floats(&types);
    let has_float = &|ty: &Type| !matches!(ty, Type::Ref(_)) && floats.is_in(&types, ty);
    for field in std::mem::take(&mut checker.fields) {
        let mut fault = None;
        field.ty.walk(&mut |ty| {
            fault = fault.take().or_else(|| float_in_key(has_float, &field, ty));
            if fault.is_none() && checker.is_known(ty) {
                fault = option_of_option(&types, &field, ty)
                    .or_else(|| ref_without_key(&types, &field, ty));
            }
        });
        match fault.or_else(|| float_as_identity(has_float, &field)) {
            Some(fault) => {
                checker.report(field.owner, fault);
                checker.opaque.extend((!field.is_field()).then(|| field.name.value.clone()));
            }
            None => checker.fields.push(field),
        }
    }
}

fn invalid(field: &FieldLike<'_>, message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidType, field.written.span, message)
}

/// Refuses an option of an option. JSON has one `null`, so the two kinds of nothing could not be
/// told apart.
fn option_of_option(types: &Types, field: &FieldLike<'_>, ty: &Type) -> Option<Diagnostic> {
    let Type::Option(item) = ty else { return None };
    matches!(types.resolve(item), Type::Option(_)).then(|| {
        let option = field.owner.syntax.option;
        invalid(field, format!("`{ty}` is an option of an option"))
            .help(format!("drop one `{option}`, or name the three cases in an `enum`"))
    })
}

/// Says whether a type stores a float. A ref does not count, since its key has an error of its own.
type HasFloat<'a> = &'a dyn Fn(&Type) -> bool;

const NO_ORDER: &str = "floats have no total order, and NaN is not equal to itself";

fn float_in_key(has_float: HasFloat<'_>, field: &FieldLike<'_>, ty: &Type) -> Option<Diagnostic> {
    let (key, role) = match ty {
        Type::Set(item) => (item, "an element of a set"),
        Type::Map(key, _) => (key, "the key of a map"),
        _ => return None,
    };
    has_float(key).then(|| {
        let what = if matches!(**key, Type::F32 | Type::F64) { "is" } else { "holds" };
        invalid(field, format!("`{key}` {what} a float, so it cannot be {role}"))
            .note(NO_ORDER)
            .help("use an integer, or a `list`")
    })
}

fn float_as_identity(has_float: HasFloat<'_>, field: &FieldLike<'_>) -> Option<Diagnostic> {
    let is_key = field.is_field() && attributes::find(field.attributes, "key").is_some();
    (is_key && has_float(&field.ty)).then(|| {
        invalid(field, format!("a `{}key` cannot hold a float", field.owner.syntax.at))
            .note(NO_ORDER)
            .help("use an integer, a `string` or a `uuid`")
    })
}

fn ref_without_key(types: &Types, field: &FieldLike<'_>, ty: &Type) -> Option<Diagnostic> {
    let (Type::Ref(name), at) = (ty, field.owner.syntax.at) else { return None };
    types.key_of(name).is_none().then(|| {
        let help = match types.get(name) {
            Some(TypeDef::Struct(_)) => {
                format!("mark the field that identifies a `{name}` with `{at}key`")
            }
            _ => format!("only a struct can have one; store `{name}` itself"),
        };
        invalid(field, format!("`{ty}` stores the `{at}key` of `{name}`, which has none"))
            .help(help)
    })
}
