//! What the Rust around derived types says about them, beyond their schema.

use std::collections::{BTreeMap, BTreeSet};

use super::initial::{self, Evaluator, Initial, InitialKind};
use super::item::{Body, Field, Fields, Item, Variant, last_name};
use super::modules::Site;
use super::scan::{Scan, locator};
use super::serde::Serde;
use super::{objections, span_of};
use crate::ast::{Items, Spanned, ValueKind};
use crate::diagnostic::{Diagnostic, Span};

/// None of it is in the history, so only a draft is held to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    /// Each stored field, by the place of its type.
    pub fields: BTreeMap<Span, FieldCode>,
    /// The `Default` of enums and flags, by their names in the schema.
    pub types: BTreeMap<String, Initial>,
    /// The type expressions that are quaternions.
    pub rotations: BTreeSet<Span>,
    /// Code under which a load could give a wrong value.
    pub objections: Vec<Diagnostic>,
}

/// What Rust says about one stored field.
#[derive(Clone, Debug)]
pub(crate) struct FieldCode {
    /// What its struct's `Default` gives it, unless that is derived.
    pub in_default: Option<Initial>,
    /// What serde gives it when a file lacks it.
    pub for_serde: Option<Initial>,
    /// Whether it has `as`, on a type whose zero need not be the stored type's.
    pub is_converted: bool,
    /// `#[save(default)]`, which sets the three above aside.
    pub has_bare_default: bool,
}

impl Surroundings {
    pub fn append(&mut self, mut other: Self) {
        self.fields.append(&mut other.fields);
        self.types.append(&mut other.types);
        self.rotations.append(&mut other.rotations);
        self.objections.append(&mut other.objections);
    }
}

impl FieldCode {
    /// Whether `#[save(default)]` would change what the checks take its default to be.
    pub fn says_more_than_its_type(&self) -> bool {
        let is_own = |initial: &Initial| !matches!(initial.kind, InitialKind::OfType);
        let mut initials = self.in_default.iter().chain(&self.for_serde);
        !self.has_bare_default && (self.is_converted || initials.any(is_own))
    }
}

/// Reads the code around the types that the roots reach.
pub(super) fn read(scan: &mut Scan<'_>, schema: &Items, reached: &[(Site, Item)]) {
    let impls = initial::default_impls(&mut scan.names);
    for (site, item) in reached {
        let evaluator = &mut Evaluator::new(&mut scan.names, *site);
        let default = impls.get(&site.span).and_then(|impls| evaluator.default(impls));
        let found = &mut scan.result.items.rust;
        let mut add = |fields: &Fields, default: Option<&Initial>| {
            let for_serde = serde_default(&fields.serde, evaluator);
            for field in &fields.stored {
                let code = field_code(field, default, for_serde.as_ref(), evaluator);
                found.fields.insert(span_of(&locator(site.span), field.stored_type()), code);
            }
        };
        match &item.body {
            Body::Struct(fields) | Body::Newtype(fields) => add(fields, default.as_ref()),
            Body::Enum(variants) => variants.iter().for_each(|each| add(&each.fields, None)),
            Body::Bools(_) | Body::Bitflags(_) => {}
        }
        found
            .types
            .extend(of_type(item, default.clone()).map(|own| (item.name.value.clone(), own)));
        let objections = objections::find(scan, schema, *site, item, default.as_ref());
        scan.result.items.rust.objections.extend(objections);
    }
}

fn field_code(
    field: &Field,
    default: Option<&Initial>,
    whole_for_serde: Option<&Initial>,
    evaluator: &mut Evaluator<'_, '_>,
) -> FieldCode {
    let by_macro = field.macro_default.map(|span| Initial { kind: InitialKind::Code, span });
    let in_default = default.and_then(|whole| whole.field(&field.member)).or(by_macro);
    let for_serde = serde_default(&field.serde, evaluator).or_else(|| {
        let whole = whole_for_serde?;
        let of_type = || Initial { kind: InitialKind::OfType, span: whole.span };
        Some(whole.field(&field.member).or(in_default.clone()).unwrap_or_else(of_type))
    });
    let keeps_zero = ["usize", "isize", "u128", "i128", "char"];
    let keeps_zero =
        last_name(&field.ty).is_some_and(|name| keeps_zero.iter().any(|each| name == each));
    let is_converted = field.stored_as.is_some() && !keeps_zero;
    FieldCode { in_default, for_serde, is_converted, has_bare_default: field.has_bare_default }
}

fn serde_default(serde: &Serde, evaluator: &mut Evaluator<'_, '_>) -> Option<Initial> {
    let Spanned { value, span } = serde.default.as_ref()?;
    Some(match value {
        Some(function) => evaluator.call(function, *span),
        None => Initial { kind: InitialKind::OfType, span: *span },
    })
}

/// The `Default` of an enum or of flags, in the schema's names.
fn of_type(item: &Item, default: Option<Initial>) -> Option<Initial> {
    let literal =
        |value, span| Initial { kind: InitialKind::Literal(Spanned { value, span }), span };
    match &item.body {
        Body::Struct(_) | Body::Newtype(_) => None,
        Body::Bitflags(_) => default,
        Body::Enum(variants) => {
            let word = match default.as_ref().map(|default| &default.kind) {
                Some(InitialKind::Literal(Spanned { value: ValueKind::Word(word), .. })) => {
                    Some(word)
                }
                _ => None,
            };
            let is_named = |each: &&Variant| word.is_some_and(|word| each.ident == word);
            let Some(variant) = variants.iter().find(|each| each.is_default || is_named(each))
            else {
                return default;
            };
            let span = default.map_or(variant.written.span, |default| default.span);
            Some(literal(ValueKind::Word(variant.written.name.value.clone()), span))
        }
        Body::Bools(fields) => {
            let (default, mut set) = (default?, Vec::new());
            for field in &fields.stored {
                let Spanned { value: name, span } = field.written.name.clone();
                match default.field(&field.member)?.kind {
                    InitialKind::OfType => {}
                    InitialKind::Literal(Spanned { value: ValueKind::Word(word), .. })
                        if word == "false" => {}
                    InitialKind::Literal(Spanned { value: ValueKind::Word(word), .. })
                        if word == "true" =>
                    {
                        set.push(Spanned { value: ValueKind::Word(name), span });
                    }
                    _ => return Some(Initial { kind: InitialKind::Code, ..default }),
                }
            }
            Some(literal(ValueKind::List(set), default.span))
        }
    }
}
