//! Types that hold themselves, or hold too much.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Field, MAX_TYPE_DEPTH, Member, Place, Type, TypeDef, Types, leading_to};

use super::Checker;
use super::graph::{self, Graph};
use crate::diagnostic::{Code, Diagnostic, Span};

/// The most values that the default of one type may consist of.
const MAX_DEFAULT_VALUES: u64 = 1 << 24;
/// How deep the default of one type may nest.
const MAX_DEFAULT_DEPTH: u64 = 64;
/// How many names of a cycle a message lists.
const LISTED_NAMES: usize = 8;

fn report(checker: &mut Checker<'_>, name: &str, error: impl FnOnce(Span) -> Diagnostic) {
    checker.opaque.insert(name.to_owned());
    if let Some(owner) = checker.declared.get(name).copied() {
        checker.report(owner, error(owner.name.span));
    }
}

fn report_cycle(checker: &mut Checker<'_>, cycle: &[&str], code: Code, message: &str, help: &str) {
    let Some(name) = cycle.iter().find(|name| checker.declared.contains_key(**name)) else {
        return;
    };
    let mut listed: Vec<_> = cycle.iter().copied().take(LISTED_NAMES).collect();
    listed.push(if cycle.len() > LISTED_NAMES { "…" } else { cycle[0] });
    report(checker, name, |at| {
        Diagnostic::error(code, at, format!("`{name}` {message}"))
            .note(format!("the cycle is {}", listed.join(" -> ")))
            .help(help)
    });
}

/// Returns what a newtype or a ref stands for: the wrapped type, or the key.
fn wrapped<'a>(types: &'a Types, name: &str) -> Option<&'a Type> {
    match types.get(name)? {
        TypeDef::Newtype(newtype) => Some(&newtype.ty),
        _ => types.key_of(name).map(|key| &key.ty),
    }
}

/// Lists the newtypes and ref targets that a type expression mentions.
fn wrappers<'a>(types: &Types, ty: &'a Type) -> BTreeSet<&'a str> {
    let wrappers = ty.walk().filter(|ty| matches!(ty, Type::Ref(_)) || types.wrapped(ty).is_some());
    wrappers.flat_map(Type::names).collect()
}

/// Refuses newtypes and keys that wrap themselves or nest too deeply. They vanish on the wire, so
/// what is left must have a bounded depth.
pub(super) fn wrappers_end(checker: &mut Checker<'_>) {
    let types = &checker.result.types.clone();
    let edges = |(name, _)| Some((name, wrappers(types, wrapped(types, name)?)));
    let graph: Graph<'_> = types.iter().filter_map(edges).collect();
    let mut unknowable: BTreeSet<&str> = BTreeSet::new();
    for cycle in graph::cycles(&graph) {
        let help = "a newtype or a key cannot hold itself; for a tree, declare a `struct`";
        report_cycle(checker, &cycle, Code::InvalidType, "is defined by itself", help);
        unknowable.extend(cycle);
    }
    let mut depths = BTreeMap::new();
    for name in graph::bottom_up(graph.clone()) {
        let depth = wrapped(types, name).map_or(0, |ty| unwrapped_depth(ty, &depths, &graph[name]));
        let is_too_deep = depth > MAX_TYPE_DEPTH;
        if is_too_deep && !graph[name].iter().any(|inner| unknowable.contains(inner)) {
            let message = format!("`{name}` nests more than {MAX_TYPE_DEPTH} levels deep");
            let help = "make one of the newtypes inside it a `struct`";
            report(checker, name, |at| Diagnostic::error(Code::Limit, at, message).help(help));
        }
        unknowable.extend(is_too_deep.then_some(name));
        depths.insert(name, depth);
    }
    let opaque = checker.opaque.iter().map(String::as_str);
    let hidden = leading_to(graph, opaque.chain(unknowable).collect());
    checker.opaque = hidden.into_iter().map(str::to_owned).collect();
}

fn unwrapped_depth(ty: &Type, depths: &BTreeMap<&str, usize>, wrappers: &BTreeSet<&str>) -> usize {
    1 + match ty {
        Type::Named(name) | Type::Ref(name) if wrappers.contains(name.as_str()) => {
            depths.get(name.as_str()).copied().unwrap_or_default()
        }
        _ => ty.children().map(|ty| unwrapped_depth(ty, depths, wrappers)).max().unwrap_or(0),
    }
}

/// Refuses a type whose default is endless or too large. A missing field takes that default, so
/// building it must come to an end.
pub(super) fn defaults_are_finite(checker: &mut Checker<'_>) {
    let types = &checker.result.types.clone();
    // A written default is a plain literal, which holds no other type's default.
    let written = checker.fields.iter().filter(|field| field.has_default());
    let written: BTreeSet<_> = written.filter_map(|field| field.place.clone()).collect();
    let mut parts: BTreeMap<&str, Vec<&Type>> = BTreeMap::new();
    for (name, def) in types.iter() {
        // A struct that lacks a field still holds the others; an enum may lack its default.
        if !checker.opaque.contains(name) || matches!(def, TypeDef::Struct(_)) {
            parts.insert(name, default_parts(name, def, &written));
        }
    }
    let names = |parts: &Vec<_>| inline_names(types, &checker.opaque, parts.iter().copied());
    let graph: Graph<'_> = parts.iter().map(|(name, parts)| (*name, names(parts))).collect();
    let cycles = graph::cycles(&graph);
    let finite =
        if cycles.is_empty() { BTreeSet::new() } else { with_finite_value(types, &checker.opaque) };
    for cycle in cycles {
        if cycle.iter().all(|name| finite.contains(name)) {
            let help = "an enum's default is its lowest ID: give that to a variant that ends";
            report_cycle(checker, &cycle, Code::InvalidDefault, "has no finite default", help);
        } else {
            let help = "make one of these fields optional (`T?`), or a `list`";
            report_cycle(checker, &cycle, Code::InvalidType, "has no finite value", help);
        }
    }
    let mut sizes = BTreeMap::new();
    for name in graph::bottom_up(graph.clone()) {
        // What holds a type that is too large has no mistake of its own.
        if graph[name].iter().any(|part| graph.contains_key(part) && !sizes.contains_key(part)) {
            checker.opaque.insert(name.to_owned());
            continue;
        }
        let size = Size::of_all(parts[name].iter().copied(), &sizes);
        let message = if size.values > MAX_DEFAULT_VALUES {
            format!("even an empty `{name}` holds more than {MAX_DEFAULT_VALUES} values")
        } else if size.depth > MAX_DEFAULT_DEPTH {
            format!("even an empty `{name}` nests more than {MAX_DEFAULT_DEPTH} levels deep")
        } else {
            sizes.insert(name, size);
            continue;
        };
        let help = "hold a part of it in a `list` or an option";
        report(checker, name, |at| Diagnostic::error(Code::Limit, at, message).help(help));
    }
}

/// Lists the types of which some value ends, even if the default does not.
fn with_finite_value<'a>(types: &'a Types, opaque: &BTreeSet<String>) -> BTreeSet<&'a str> {
    // Each way to build a value, with the types that it needs.
    let mut ways = Vec::new();
    for (name, def) in types.iter() {
        match def {
            TypeDef::Enum(def) if def.other.is_none() && !def.variants.is_empty() => {
                let variants = def.variants.iter().map(|each| each.fields.iter().map(|f| &f.ty));
                ways.extend(variants.map(|parts| (name, inline_names(types, opaque, parts))));
            }
            TypeDef::Enum(_) => ways.push((name, BTreeSet::new())),
            _ => ways.push((name, inline_names(types, opaque, def.held_types()))),
        }
    }
    BTreeSet::from_iter(graph::bottom_up(ways))
}

/// Lists the types whose defaults make up the default of this one.
fn default_parts<'a>(name: &str, def: &'a TypeDef, written: &BTreeSet<Place>) -> Vec<&'a Type> {
    let unwritten = |fields: &'a [Field], member: &dyn Fn(u32) -> Member| {
        let is_written = |field: &Field| {
            matches!(field.ty.leaf(), Type::Named(_))
                && written.contains(&Place::new(name, member(field.id)))
        };
        fields.iter().filter(|field| !is_written(field)).map(|field| &field.ty).collect()
    };
    match def {
        TypeDef::Struct(fields) => unwritten(fields, &Member::Field),
        TypeDef::Enum(def) => def.default_variant().map_or_else(Vec::new, |variant| {
            unwritten(&variant.fields, &|id| Member::VariantField(variant.id, id))
        }),
        TypeDef::Flags(_) => Vec::new(),
        TypeDef::Newtype(newtype) => vec![&newtype.ty],
    }
}

/// Names the types of which every value of these parts holds one.
fn inline_names<'a>(
    types: &'a Types,
    opaque: &BTreeSet<String>,
    parts: impl Iterator<Item = &'a Type>,
) -> BTreeSet<&'a str> {
    let (mut waiting, mut names) = (Vec::from_iter(parts), BTreeSet::new());
    while let Some(ty) = waiting.pop() {
        match ty {
            Type::Named(name) => names.extend([name.as_str()]),
            Type::Array(..) | Type::Tuple(_) => waiting.extend(ty.children()),
            Type::Ref(name) if !opaque.contains(name) => {
                waiting.extend(types.key_of(name).map(|key| &key.ty));
            }
            _ => {}
        }
    }
    names
}

#[derive(Clone, Copy, Default)]
struct Size {
    values: u64,
    depth: u64,
}

impl Size {
    fn of_all<'a>(parts: impl Iterator<Item = &'a Type>, sizes: &BTreeMap<&str, Self>) -> Self {
        parts.map(|ty| Self::of(ty, sizes)).fold(Self { values: 0, depth: 1 }, |all, part| Self {
            values: all.values.saturating_add(part.values.max(1)),
            depth: all.depth.max(part.depth + 1),
        })
    }

    fn of(ty: &Type, sizes: &BTreeMap<&str, Self>) -> Self {
        match ty {
            Type::Named(name) => sizes.get(name.as_str()).copied().unwrap_or_default(),
            Type::Tuple(items) => Self::of_all(items.iter(), sizes),
            Type::Array(_, len) => {
                let one = Self::of_all(ty.children(), sizes);
                Self { values: one.values.saturating_mul((*len).into()), ..one }
            }
            _ => Self::default(),
        }
    }
}
