//! Collects the defaults that Rust gives derived types, through `Default` and through serde.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::evaluator::{self, Evaluator};
use super::modules::Site;
use super::{Scan, lints, locator};
use crate::ast::{self, Spanned, TypeExpr, TypeKind, Value, ValueKind};
use crate::front::rust::item::{Access, Body, Field, Item, Variant, last_name};
use crate::front::rust::serde::Serde;
use crate::front::rust::span_of;
use crate::front::scanned::initial::{Initial, InitialKind, Part};
use crate::front::scanned::{FieldCode, RustDefaults};

/// Reads the code around the types that the roots reach.
pub(super) fn read(scan: &mut Scan<'_>, reached: &[(String, Rc<Item>, Site)]) {
    let impls = evaluator::default_impls(&mut scan.modules);
    for (name, item, site) in reached {
        let evaluator = &mut Evaluator::new(&mut scan.modules, *site);
        let default = impls.get(&site.span).and_then(|impls| evaluator.default(impls));
        let found = &mut scan.result.defaults;
        let unseen = (default.is_none() && !item.derives_default && item.remote.is_none())
            .then(|| Initial { value: InitialKind::Code, span: item.name.span });
        found.unseen.extend(unseen.clone().map(|own| (name.clone(), own)));
        for (variant, fields) in item.records() {
            let for_serde = serde_default(&fields.serde, evaluator)
                .map(|own| unseen.clone().filter(|_| own.is_of_type()).unwrap_or(own));
            for field in &fields.stored {
                let part = Part::of(variant.map(|own| &own.ident), &field.member);
                let default = default.as_ref().filter(|_| variant.is_none());
                let span = match item.body {
                    Body::Bools(_) => field.written.ty.span,
                    _ => span_of(&locator(site.span), field.stored_type()),
                };
                let code = field_code(field, part, default, for_serde.as_ref(), evaluator);
                found.fields.insert(span, code);
            }
        }
        if let Body::Bitflags(flags) = &item.body {
            let all = Vec::from_iter(flags.iter().map(|flag| flag.name.value.clone()));
            for flag in flags {
                let part = Part::Bit { name: flag.name.value.clone(), all: all.clone() };
                found.fields.insert(flag.ty.span, FieldCode::new(part, default.as_ref()));
            }
        }
        let own = of_type(item, default.clone());
        found.types.extend(own.map(|own| (name.clone(), own)));
        let lints = lints::find(scan, *site, item, default.as_ref());
        scan.result.lints.extend(lints.into_iter().map(|each| each.in_type(name)));
    }
    let mirrors = reached
        .iter()
        .filter(|(_, item, _)| item.remote.as_ref().is_some_and(|own| own.access != Access::Serde));
    let mirrors = BTreeSet::from_iter(mirrors.map(|(name, ..)| name));
    for ty in scan.result.items.declarations.iter().flat_map(|each| each.body.held_types()) {
        let code = scan.result.defaults.fields.get_mut(&ty.span);
        code.into_iter().for_each(|code| code.is_mirrored |= starts_as_one_of(ty, &mirrors));
    }
    hand_down(&scan.result.items.declarations, &mut scan.result.defaults);
}

/// Says whether the default of the type holds one of these directly.
fn starts_as_one_of(ty: &TypeExpr, names: &BTreeSet<&String>) -> bool {
    match &ty.value {
        TypeKind::Named(name) => names.contains(name),
        TypeKind::Option(_) | TypeKind::Generic(..) => false,
        _ => ty.children().iter().any(|part| starts_as_one_of(part, names)),
    }
}

/// Follows each `Default` into the records that it builds, and fills in [`FieldCode::in_holders`].
/// What an option or a collection starts with is content, and no default.
fn hand_down(declarations: &[ast::Declaration], rust: &mut RustDefaults) {
    let declared: BTreeMap<_, _> =
        declarations.iter().map(|each| (&each.name.value, &each.body)).collect();
    let mut waiting: Vec<(&TypeExpr, Initial)> = Vec::new();
    for (name, body) in &declared {
        for ty in body.held_types() {
            let Some(code) = rust.fields.get_mut(&ty.span) else { continue };
            if matches!(body, ast::Body::Enum(_)) {
                code.in_holders.extend(rust.types.get(*name).and_then(|own| own.part(&code.part)));
            }
            let own = code.in_default.iter().chain(&code.in_holders).filter(|_| !code.is_converted);
            waiting.extend(own.map(|initial| (ty, initial.clone())));
        }
    }
    let mut seen = BTreeSet::new();
    while let Some((ty, initial)) = waiting.pop() {
        let item = |index: usize| initial.part(&Part::Field(index.to_string()));
        match &ty.value {
            TypeKind::Tuple(items) => {
                waiting.extend((0..).zip(items).filter_map(|(at, ty)| Some((ty, item(at)?))));
            }
            TypeKind::Array(ty, _) => {
                waiting.extend(initial.items().into_iter().map(|each| (&**ty, each.clone())));
            }
            TypeKind::Named(name) => {
                for ty in declared.get(name).map_or(Vec::new(), |body| body.held_types()) {
                    let Some(code) = rust.fields.get_mut(&ty.span) else { continue };
                    let Some(own) = initial.part(&code.part) else { continue };
                    if seen.insert((ty.span, own.span)) {
                        code.in_holders.push(own.clone());
                        waiting.extend((!code.is_converted).then_some((ty, own)));
                    }
                }
            }
            _ => {}
        }
    }
}

fn field_code(
    field: &Field,
    part: Part,
    default: Option<&Initial>,
    whole_for_serde: Option<&Initial>,
    evaluator: &mut Evaluator<'_, '_>,
) -> FieldCode {
    let by_macro = field.macro_default.map(|span| Initial { value: InitialKind::Code, span });
    let code = FieldCode::new(part, default);
    let in_default = code.in_default.or(by_macro);
    let for_serde = serde_default(&field.serde, evaluator).or_else(|| {
        let whole = whole_for_serde?;
        let of_type = || Initial { value: InitialKind::OfType, span: whole.span };
        Some(whole.part(&code.part).or(in_default.clone()).unwrap_or_else(of_type))
    });
    let keeps_zero = ["usize", "isize", "u128", "i128", "char"];
    let keeps_zero =
        last_name(&field.ty).is_some_and(|name| keeps_zero.iter().any(|each| name == each));
    let is_converted = field.is_serde || field.stored_as.is_some() && !keeps_zero;
    let has_bare_default = field.has_bare_default;
    FieldCode { in_default, for_serde, is_converted, has_bare_default, ..code }
}

fn serde_default(serde: &Serde, evaluator: &mut Evaluator<'_, '_>) -> Option<Initial> {
    let Spanned { value, span } = serde.default.as_ref()?;
    Some(match value {
        Some(function) => evaluator.call(function, *span),
        None => Initial { value: InitialKind::OfType, span: *span },
    })
}

/// Returns the `Default` of an enum or of flags, in the schema's names.
fn of_type(item: &Item, default: Option<Initial>) -> Option<Initial> {
    match &item.body {
        Body::Struct(_) | Body::Newtype(_) => None,
        Body::Bitflags(_) => default,
        Body::Enum(variants) => {
            let word = default.as_ref().and_then(|default| default.literal()?.word());
            let is_named = |each: &&Variant| word.is_some_and(|word| each.ident == word);
            let Some(variant) = variants.iter().find(|each| each.is_default || is_named(each))
            else {
                return default;
            };
            let span = default.map_or(variant.written.span, |default| default.span);
            Some(Initial::of_literal(ValueKind::Word(variant.written.name.value.clone()), span))
        }
        Body::Bools(fields) => {
            let (default, mut set) = (default?, Vec::new());
            for field in &fields.stored {
                let Spanned { value: name, span } = field.written.name.clone();
                let own = default.part(&Part::of(None, &field.member))?;
                match own.literal().and_then(Value::word) {
                    _ if own.is_of_type() => {}
                    Some("false") => {}
                    Some("true") => set.push(Spanned { value: ValueKind::Word(name), span }),
                    _ => return Some(Initial { value: InitialKind::Code, ..default }),
                }
            }
            Some(Initial::of_literal(ValueKind::List(set), default.span))
        }
    }
}
