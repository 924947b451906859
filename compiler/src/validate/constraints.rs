//! Gives fields and newtypes their attributes and defaults, and checks that the two agree.

use std::collections::BTreeSet;

use savewright_model::{
    Attributes, Literal, MAX_TYPE_DEPTH, Place, Quantize, Range, Type, TypeDef, Types,
};

use super::{Checker, FieldLike, Verdict, bounds, literal};
use crate::ast::{MemberDecl, Value, ValueKind};
use crate::diagnostic::{Code, Diagnostic, Suggestion};

pub(super) fn check(checker: &mut Checker<'_>) {
    // A default must satisfy the attributes of the newtypes inside it, so those come first.
    let mut known = Vec::with_capacity(checker.fields.len());
    for own in std::mem::take(&mut checker.fields) {
        if checker.is_known(&own.ty) {
            let mut faults = Vec::new();
            let attributes = bounds::read(&checker.result.types, &own, &mut faults);
            if !own.attributes().is_empty() {
                store(&mut checker.result.types, &own, &attributes, None);
            }
            faults.into_iter().for_each(|fault| checker.report(own.owner, fault));
            known.push((own, attributes));
        } else if own.has_default() || !own.attributes().is_empty() {
            // These cannot be read without the type, so the owner is incomplete.
            checker.mark_broken(&own.owner.name.value, own.ty_span);
        }
    }
    for (own, attributes) in &known {
        let Some(written) = own.field else { continue };
        match default(&checker.result.types, own, written, attributes) {
            Ok(None) => {}
            Ok(default) => store(&mut checker.result.types, own, attributes, default),
            Err(fault) => checker.report(own.owner, *fault),
        }
    }
}

/// Puts the attributes and the default of a field or a newtype into the model.
fn store(
    types: &mut Types,
    own: &FieldLike<'_>,
    attributes: &Attributes,
    default: Option<Literal>,
) {
    let Some(Place { type_name, member }) = &own.place else { return };
    if let Some(TypeDef::Newtype(newtype)) = types.get_mut(type_name) {
        newtype.attributes = attributes.clone();
    } else if let Some(field) = types.field_mut(type_name, *member) {
        field.attributes = Attributes { key: field.attributes.key, ..attributes.clone() };
        field.default = default;
    }
}

/// Returns the field's default, where it differs from its type's own.
fn default(
    types: &Types,
    field: &FieldLike<'_>,
    written: &MemberDecl,
    attributes: &Attributes,
) -> Verdict<Option<Literal>> {
    let syntax = field.owner.syntax;
    if let Some(value) = &written.default {
        let literal = checked_literal(types, &field.ty, attributes, value, syntax.at)?;
        return Ok(Some(literal).filter(|literal| !types.is_own_default(&field.ty, literal)));
    }
    let broken = Constraints::default().and(attributes).broken_by(types, &field.ty, None);
    let Some(Violation { attribute, inside }) = broken else { return Ok(None) };
    let message =
        format!("`{}` starts at 0, which breaks `{}{attribute}`", written.name, syntax.at);
    let write = |value| {
        let (field, ty, shown) = (written.span, field.ty_span, field.ty.to_string());
        syntax.fix(syntax.default_advice, Suggestion::SetDefault { field, ty, value, shown })
    };
    // A newtype may have a bound of its own, which the number need not meet.
    let number = Value { value: ValueKind::Number(inside.clone()), span: written.name.span };
    let help = match types.resolve(&field.ty) {
        _ if matches!(field.ty, Type::Ref(_)) => field.make_optional("make it optional:"),
        Type::Array(..) => write(format!("[{inside}, …]")).text.into(),
        Type::Tuple(_) => "use a `struct`, whose fields can have defaults".into(),
        _ if super::literal(types, &field.ty, attributes, &number).is_ok() => write(inside),
        _ => write("…".into()).text.into(),
    };
    let fault = Diagnostic::error(Code::InvalidDefault, written.name.span, message);
    Err(fault.note(UNSAVEABLE).help(help).into())
}

const UNSAVEABLE: &str = "a value that keeps this default could not be saved";

/// Reads a value that must satisfy `attributes`. `at` stands before their names in a message.
pub(super) fn checked_literal(
    types: &Types,
    ty: &Type,
    attributes: &Attributes,
    value: &Value,
    at: &str,
) -> Verdict<Literal> {
    let literal = literal::read(types, ty, value)?;
    if depth(&literal) > MAX_TYPE_DEPTH {
        let message = format!("this value nests more than {MAX_TYPE_DEPTH} deep");
        return Err(Diagnostic::error(Code::Limit, value.span, message).into());
    }
    if attributes.split && !literal.parts().is_empty() {
        let fault = Diagnostic::error(
            Code::InvalidDefault,
            value.span,
            format!("a `{at}split` map starts empty"),
        )
        .note("its entries are loaded and migrated one by one");
        return Err(fault.help("add the entries in Rust").into());
    }
    let broken = Constraints::default().and(attributes).broken_by(types, ty, Some(&literal));
    let Some(broken) = broken else { return Ok(literal) };
    let message = format!("this value breaks `{at}{}`", broken.attribute);
    Err(Diagnostic::error(Code::InvalidDefault, value.span, message).note(UNSAVEABLE).into())
}

fn depth(literal: &Literal) -> usize {
    1 + literal.parts().into_iter().map(depth).max().unwrap_or(0)
}

/// Says whether the type's own default satisfies `attributes`, and those of its newtypes.
pub(crate) fn is_default_valid(types: &Types, ty: &Type, attributes: &Attributes) -> bool {
    Constraints::default().and(attributes).broken_by(types, ty, None).is_none()
}

/// All that bounds a value: its field's attributes, and those of each newtype around it.
#[derive(Clone, Default)]
struct Constraints {
    ranges: Vec<Range>,
    max_len: Option<u64>,
    quantize: Option<Quantize>,
}

/// A constraint that a value breaks.
struct Violation {
    /// The constraint as it is written, without the `@` before it.
    attribute: String,
    /// A number that would do.
    inside: String,
}

impl Constraints {
    fn and(mut self, attributes: &Attributes) -> Self {
        self.ranges.extend(attributes.range);
        self.max_len = self.max_len.into_iter().chain(attributes.max_len).min();
        self.quantize = attributes.quantize;
        self
    }

    /// Finds a constraint that the literal breaks, or with `None` the type's own default.
    fn broken_by(&self, types: &Types, ty: &Type, literal: Option<&Literal>) -> Option<Violation> {
        if let (Type::Named(name), Some(literal)) = (ty, literal)
            && types.is_nonzero(name)
            && types.is_own_default(ty, literal)
        {
            return Some(Violation { attribute: "NonZero".into(), inside: "1".into() });
        }
        if let Some((inner, attributes)) = types.wrapped(ty) {
            return self.clone().and(attributes).broken_by(types, inner, literal);
        }
        match (ty, literal) {
            (_, Some(Literal::Int(value))) => self.range(|range| range.holds_int(*value)),
            (Type::Int(_), _) => self.range(|range| range.holds_int(0)),
            (_, Some(Literal::Float(value))) => self.float(ty, *value),
            (Type::F32 | Type::F64, _) => self.float(ty, 0.0),
            (_, Some(Literal::String(text))) => self.len(text.len()),
            (Type::Bytes, Some(Literal::Bytes(bytes))) => self.len(bytes.len()),
            (Type::Array(item, _), Some(Literal::Array(items))) => {
                items.iter().find_map(|each| self.broken_by(types, item, Some(each)))
            }
            (Type::List(item) | Type::Set(item), Some(Literal::Array(items))) => {
                let inner = Self { max_len: None, ..self.clone() };
                let mut items = items.iter();
                self.len(items.len())
                    .or_else(|| items.find_map(|each| inner.broken_by(types, item, Some(each))))
            }
            (Type::Map(keys, items), Some(Literal::Map(entries))) => {
                let inner = Self { max_len: None, ..self.clone() };
                let broken = |(key, item): &(_, _)| {
                    let key = Self::default().broken_by(types, keys, Some(key));
                    key.or_else(|| inner.broken_by(types, items, Some(item)))
                };
                self.len(entries.len()).or_else(|| entries.iter().find_map(broken))
            }
            (Type::Array(item, _), _) => self.broken_by(types, item, None),
            (Type::Tuple(items), _) => {
                let distinct: BTreeSet<_> = items.iter().collect();
                distinct.into_iter().find_map(|item| Self::default().broken_by(types, item, None))
            }
            _ => None,
        }
    }

    fn range(&self, holds: impl Fn(Range) -> bool) -> Option<Violation> {
        let range = *self.ranges.iter().find(|range| !holds(**range))?;
        let inside = match range {
            Range::Int { min, max } => 0.clamp(min, max).to_string(),
            Range::Float { min, .. } if min.is_finite() => format!("{min:?}"),
            Range::Float { max, .. } => format!("{:?}", max - 1.0),
        };
        Some(Violation { attribute: format!("range({range})"), inside })
    }

    fn float(&self, ty: &Type, value: f64) -> Option<Violation> {
        let outside = |value: f64| {
            self.range(|range| match ty {
                Type::F32 => range.holds_f32(value as f32),
                _ => range.holds_f64(value),
            })
        };
        outside(value).or_else(|| {
            let quantize = self.quantize?;
            let Some(step) = quantize.step_of(value) else {
                let attribute = format!("quantize({quantize})");
                return Some(Violation { attribute, inside: format!("{:?}", quantize.min) });
            };
            // A save holds the nearest step, which may lie outside the range.
            let broken = outside(quantize.value_of(step)?)?;
            let mut steps = [step + 1, step.saturating_sub(1)]
                .into_iter()
                .filter_map(|step| quantize.value_of(step));
            let inside = steps.find(|value| outside(*value).is_none());
            Some(Violation {
                attribute: format!("{} @quantize({quantize})", broken.attribute),
                inside: inside.map_or(broken.inside, |value| format!("{value:?}")),
            })
        })
    }

    fn len(&self, len: usize) -> Option<Violation> {
        let max_len = self.max_len.filter(|max_len| len as u64 > *max_len)?;
        Some(Violation { attribute: format!("max_len({max_len})"), inside: String::new() })
    }
}
