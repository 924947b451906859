//! Reads the attributes whose meaning depends on the type that they stand on.

use savewright_model::{Attributes, Int, Merge, Quantize, Range, Type, TypeDef, Types, Wire};

use super::attributes::{find, invalid, malformed, only_word};
use super::{FieldLike, Verdict, literal};
use crate::ast::{Attribute, Value, ValueKind};
use crate::diagnostic::Diagnostic;

/// Reads the field's attributes, and leaves out those that have an error.
pub(super) fn read(
    types: &Types,
    field: &FieldLike<'_>,
    faults: &mut Vec<Diagnostic>,
) -> Attributes {
    let (ty, named) = (&field.ty, |name| find(field.attributes(), name));
    let on_field = |name| named(name).filter(|_| field.field.is_some());
    let on_section = |name| on_field(name).filter(|_| field.owner.version.is_some());
    Attributes {
        range: one(faults, named("range").map(|each| range(types, ty, each))),
        max_len: one(faults, named("max_len").map(|each| max_len(types, ty, each))),
        quantize: one(faults, named("quantize").map(|each| quantize(types, ty, each))),
        wire: one(faults, named("wire").map(|each| wire(ty, each))).unwrap_or_default(),
        key: one(faults, on_field("key").map(|each| key(types, ty, each))).is_some(),
        summary: on_section("summary").is_some(),
        split: one(faults, on_section("split").map(|each| split(types, field, each))).is_some(),
        merge: one(faults, on_field("merge").map(|each| merge(types, ty, each))),
        oneof: one(faults, on_field("oneof").map(|each| oneof(field, each))),
    }
}

/// Returns the value of an attribute that is given and has no error.
fn one<T>(faults: &mut Vec<Diagnostic>, verdict: Option<Verdict<T>>) -> Option<T> {
    verdict?.map_err(|fault| faults.push(*fault)).ok()
}

fn needs(attribute: &Attribute, what: &str, ty: &Type) -> Diagnostic {
    invalid(attribute.span, format!("`{attribute}` needs {what}, not `{ty}`"))
}

fn range(types: &Types, ty: &Type, attribute: &Attribute) -> Verdict<Range> {
    let [Value { value: ValueKind::Range { start, end, inclusive }, span }] =
        &attribute.arguments[..]
    else {
        return Err(malformed(attribute).into());
    };
    let (start, end) = (start.as_deref(), end.as_deref());
    if end.is_none() && (start.is_none() || *inclusive) {
        return Err(malformed(attribute).into());
    }
    let target = types.range_target(ty);
    let range = match target {
        Type::Int(int) => Range::Int {
            min: start.map_or(Ok(i128::MIN), |end| int_end(*int, end, 0))?,
            max: end.map_or(Ok(i128::MAX), |end| int_end(*int, end, i128::from(!inclusive)))?,
        },
        Type::F32 | Type::F64 => Range::Float {
            min: start.map_or(Ok(f64::NEG_INFINITY), |end| float_end(target, end))?,
            max: end.map_or(Ok(f64::INFINITY), |end| float_end(target, end))?,
            inclusive: *inclusive || end.is_none(),
        },
        _ => {
            let has_len = matches!(target, Type::String | Type::Bytes);
            let help = format!("to bound its length, write `{}max_len(…)`", attribute.at);
            return Err(needs(attribute, "numbers", target).helps(has_len.then_some(help)).into());
        }
    };
    let is_empty = match (range, target) {
        (Range::Int { min, max }, _) => min > max,
        (_, Type::F32) => range.f32_ends().0 > range.f32_ends().1,
        _ => range.f64_ends().0 > range.f64_ends().1,
    };
    if is_empty {
        let help = "write the lower end first; `..=` includes the upper one";
        return Err(invalid(*span, "no value lies in this range").help(help).into());
    }
    Ok(range)
}

fn int_end(int: Int, end: &Value, excluded: i128) -> Verdict<i128> {
    let value = end.integer().map(|end| end.value.saturating_sub(excluded));
    let message = format!("this end of the range does not fit `{}`", int.name());
    literal::within(int, value).map_err(|note| invalid(end.span, message).note(note).into())
}

fn float_end(ty: &Type, end: &Value) -> Verdict<f64> {
    let fits = |value: &f64| value.is_finite() && (*ty == Type::F64 || (*value as f32).is_finite());
    // Adding zero turns -0.0 into 0.0: equal ranges must have equal bytes.
    literal::float(end).filter(fits).map(|value| value + 0.0).ok_or_else(|| {
        invalid(end.span, format!("this end of the range is not a finite `{ty}`")).into()
    })
}

fn max_len(types: &Types, ty: &Type, attribute: &Attribute) -> Verdict<u64> {
    let [len] = &attribute.arguments[..] else { return Err(malformed(attribute).into()) };
    let len = len.integer().and_then(|len| len.value.try_into().ok());
    let len = len.ok_or_else(|| malformed(attribute))?;
    match types.without_option(ty) {
        _ if is_ref(ty) => Err(needs(attribute, "a value of its own", ty).into()),
        Type::String | Type::Bytes | Type::List(_) | Type::Set(_) | Type::Map(..) => Ok(len),
        _ => Err(needs(attribute, "a string, bytes, a list, a set or a map", ty).into()),
    }
}

fn is_ref(ty: &Type) -> bool {
    if let Type::Option(item) = ty { is_ref(item) } else { matches!(ty, Type::Ref(_)) }
}

fn quantize(types: &Types, ty: &Type, attribute: &Attribute) -> Verdict<Quantize> {
    let [
        Value { value: ValueKind::Range { start: Some(min), end: Some(max), inclusive }, span },
        bits,
    ] = &attribute.arguments[..]
    else {
        return Err(malformed(attribute).into());
    };
    let leaf = ty.leaf();
    if !matches!(leaf, Type::F32 | Type::F64) {
        let wraps_float = matches!(types.range_target(ty), Type::F32 | Type::F64);
        let help = format!("write it on the newtype `{leaf}`");
        return Err(needs(attribute, "floats", leaf).helps(wraps_float.then_some(help)).into());
    }
    let Some(bits @ 1..=32) = bits.integer().map(|bits| bits.value) else {
        return Err(invalid(bits.span, format!("`{attribute}` stores from 1 to 32 bits")).into());
    };
    let (min, max) = (float_end(leaf, min)?, float_end(leaf, max)?);
    let quantize = Quantize { min, max, inclusive: *inclusive, bits: bits as u8 };
    if !quantize.is_usable() {
        let fault = invalid(*span, "this range cannot be cut into steps");
        return Err(fault.help("write the lower end first, and a higher one after it").into());
    }
    Ok(quantize)
}

fn wire(ty: &Type, attribute: &Attribute) -> Verdict<Wire> {
    let wire = match only_word(attribute) {
        Some("int") => Wire::Int,
        Some("fixed") => Wire::Fixed,
        _ => return Err(malformed(attribute).into()),
    };
    if ty.walk().any(|ty| matches!(ty, Type::Int(_))) {
        return Ok(wire);
    }
    let (leaf, fault) = (ty.leaf(), needs(attribute, "integers", ty));
    let help = format!("it does not reach into `{leaf}`: write it where that is declared");
    Err(fault.helps(matches!(leaf, Type::Named(_)).then_some(help)).into())
}

/// Refuses an optional key, since a `ref<T>?` must be able to tell "no target" from every key.
fn key(types: &Types, ty: &Type, attribute: &Attribute) -> Verdict<()> {
    match types.resolve(ty) {
        Type::Option(_) => Err(needs(attribute, "a value that is always there", ty).into()),
        _ => Ok(()),
    }
}

fn split(types: &Types, field: &FieldLike<'_>, attribute: &Attribute) -> Verdict<()> {
    if find(field.attributes(), "summary").is_some() {
        let message = format!("the `{}summary` is read whole, so it cannot be split", attribute.at);
        return Err(invalid(attribute.span, message).into());
    }
    match types.resolve(&field.ty) {
        Type::Map(..) => Ok(()),
        _ => Err(needs(attribute, "a map", &field.ty).into()),
    }
}

fn oneof(field: &FieldLike<'_>, attribute: &Attribute) -> Verdict<String> {
    let group = only_word(attribute).ok_or_else(|| malformed(attribute))?;
    match &field.ty {
        Type::Option(_) => Ok(group.into()),
        ty => Err(needs(attribute, "an option", ty).help(field.make_optional("write")).into()),
    }
}

fn merge_rule(attribute: &Attribute) -> Verdict<Merge> {
    let rule = Merge::ALL.into_iter().find(|rule| Some(rule.name()) == only_word(attribute));
    rule.ok_or_else(|| {
        let rules = Merge::ALL.map(Merge::name).join("`, `");
        malformed(attribute).note(format!("the rules are `{rules}`")).into()
    })
}

fn merge(types: &Types, ty: &Type, attribute: &Attribute) -> Verdict<Merge> {
    let rule = merge_rule(attribute)?;
    let is_flags = |ty: &Type| matches!(ty, Type::Named(name) if matches!(types.get(name), Some(TypeDef::Flags(_))));
    let (outer, leaf) = (types.without_option(ty), types.range_target(ty));
    let is_number = matches!(leaf, Type::Int(_) | Type::F32 | Type::F64 | Type::Duration);
    let is_run = matches!(outer, Type::List(_) | Type::Set(_));
    let (fits, what) = match rule {
        Merge::Union => (
            is_run || matches!(outer, Type::Map(..)) || is_flags(outer),
            "a set, a list, a map or flags",
        ),
        Merge::Max | Merge::Min => {
            (!is_run && (is_number || *leaf == Type::Timestamp), "a number or a time")
        }
        Merge::Or => (!is_run && (*leaf == Type::Bool || is_flags(leaf)), "a bool or flags"),
        Merge::Sum => (!is_run && is_number, "a number or a duration"),
    };
    let message = format!("`{attribute}({})` needs {what}, not `{ty}`", rule.name());
    if fits { Ok(rule) } else { Err(invalid(attribute.span, message).into()) }
}

/// Reads attributes that stand on a type that is not known, as if it were one that takes them. A
/// range is read for floats, and beside that for integers.
pub(crate) fn untyped(
    attributes: &[Attribute],
    faults: &mut Vec<Diagnostic>,
) -> (Attributes, Option<Range>) {
    let (types, named) = (&Types::default(), |name| find(attributes, name));
    let range_for = |ty| named("range").map(|each| range(types, &ty, each));
    let ints = [Int::I64, Int::U64].into_iter().find_map(|int| range_for(Type::Int(int))?.ok());
    let floats = range_for(Type::F64).filter(|floats| floats.is_ok() || ints.is_none());
    let integer = &Type::Int(Int::I64);
    let read = Attributes {
        range: one(faults, floats),
        max_len: one(faults, named("max_len").map(|each| max_len(types, &Type::String, each))),
        quantize: one(faults, named("quantize").map(|each| quantize(types, &Type::F64, each))),
        wire: one(faults, named("wire").map(|each| wire(integer, each))).unwrap_or_default(),
        key: named("key").is_some(),
        summary: named("summary").is_some(),
        split: named("split").is_some(),
        merge: one(faults, named("merge").map(merge_rule)),
        oneof: None,
    };
    (read, ints)
}
