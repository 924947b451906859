//! `@derive`: asks only for what rustc will accept, so that no error points into generated code.

use std::collections::BTreeSet;

use savewright_model::{Type, TypeDef, leading_to};

use super::attributes::{invalid, malformed};
use super::{Checker, DeclarationChecker, Validated, graph};
use crate::ast::{Declaration, Value};
use crate::notes::Derive;

const DERIVES: [Derive; 7] = {
    use Derive::*;
    [Copy, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize]
};
/// Every generated type has these, so asking for one is harmless.
const ALWAYS: [&str; 4] = ["Clone", "Debug", "Default", "PartialEq"];

fn written(owner: &Declaration) -> impl Iterator<Item = (&Value, &str)> {
    let attributes = owner.attributes.iter().filter(|each| each.name.value == "derive");
    attributes.flat_map(|each| &each.arguments).map(|each| (each, each.word().unwrap_or_default()))
}

pub(super) fn read(checker: &mut DeclarationChecker<'_, '_>) -> Vec<Derive> {
    for attribute in &checker.owner.attributes {
        if attribute.name.value == "derive" && attribute.arguments.is_empty() {
            checker.report(malformed(attribute));
        }
    }
    let mut derives = BTreeSet::new();
    for (argument, word) in written(checker.owner).filter(|(_, word)| !ALWAYS.contains(word)) {
        if let Some(derive) = DERIVES.iter().find(|derive| format!("{derive:?}") == word) {
            derives.insert(*derive);
        } else {
            let names = DERIVES.map(|derive| format!("{derive:?}")).join("`, `");
            let fault = invalid(argument.span, "this trait cannot be derived here")
                .note(format!("`@derive` takes `{names}`"))
                .help("implement any other trait in Rust, beside `include_schema!()`");
            checker.report(fault);
        }
    }
    derives.into_iter().collect()
}

pub(super) fn check(checker: &mut Checker<'_>) {
    if checker.result.notes.values().all(|note| note.derives.is_empty()) {
        return;
    }
    let (floats, heap) =
        (graph::float_holders(&checker.result.types), heap_holders(&checker.result));
    let faults = checker.declared.values().filter_map(|&owner| {
        let name = owner.name.value.as_str();
        let reason = |word| match word {
            "Eq" | "Ord" | "Hash" if floats.contains(name) => Some("holds a float"),
            "Copy" if heap.contains(name) => {
                Some("holds text, bytes, a collection, an open enum, a `@box` or itself")
            }
            _ => None,
        };
        let mut refused = written(owner).filter_map(|(at, word)| Some((at, word, reason(word)?)));
        let (argument, word, reason) = refused.next()?;
        let message = format!("`{name}` cannot derive `{word}`, since it {reason}");
        Some((owner, invalid(argument.span, message)))
    });
    Vec::from_iter(faults).into_iter().for_each(|(owner, fault)| checker.report(owner, fault));
}

fn heap_holders(Validated { types, notes, .. }: &Validated) -> BTreeSet<&str> {
    let holding = graph::holding(types);
    let finite = BTreeSet::from_iter(graph::bottom_up(holding.clone()));
    let direct = types.iter().filter(|(name, def)| {
        let is_open = matches!(def, TypeDef::Enum(def) if def.other.is_some());
        is_open
            || !finite.contains(name)
            || graph::stored(types, def.held_types()).any(Type::is_on_heap)
    });
    let boxed = notes.iter().filter(|(_, note)| note.boxed).map(|(at, _)| at.type_name.as_str());
    leading_to(holding, direct.map(|(name, _)| name).chain(boxed).collect())
}
