//! Finds IDs that neither the sources nor any release has used.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{MAX_FIELD_ID, MAX_FLAG_ID, Member, Types, is_valid_field_id};

use crate::ast::{Body, Declaration, Field, Items, Name, Number, RuleKind, Variant};
use crate::diagnostic::{Diagnostic, Span};
use crate::diff::members::all_members;
use crate::history::History;
use crate::validate::FREE_ID;

/// Names a free ID in each help that asks for one.
pub(super) fn suggest(items: &Items, histories: &[History], diagnostics: &mut [Diagnostic]) {
    let asks =
        |each: &&mut Diagnostic| each.helps.last().is_some_and(|help| help.ends_with(FREE_ID));
    let mut asking: Vec<_> = diagnostics.iter_mut().filter(asks).collect();
    for declaration in &items.declarations {
        let name = &declaration.name.value;
        let mut own: Vec<_> =
            asking.extract_if(.., |each| each.type_name.as_ref() == Some(name)).collect();
        if own.is_empty() {
            continue;
        }
        let mut past = UsedIds::default();
        past.add(name, items, histories);
        let is_flags = matches!(declaration.body, Body::Flags(_));
        let highest = i128::from(if is_flags { MAX_FLAG_ID } else { MAX_FIELD_ID - 1 });
        let (blanked, members) =
            without_ids(declaration, &own.iter().map(|each| each.span).collect());
        let free: BTreeMap<_, _> = number(&blanked, &past, &|_| false).into_iter().collect();
        for diagnostic in &mut own {
            let id = members.get(&diagnostic.span).and_then(|member| free.get(member));
            if let Some((help, id)) =
                diagnostic.helps.last_mut().zip(id.filter(|id| **id <= highest))
            {
                *help += &format!(", such as {id}");
            }
        }
    }
}

/// The declaration without the IDs at these places, and the member that each place lies in.
fn without_ids(
    declaration: &Declaration,
    faults: &BTreeSet<Span>,
) -> (Declaration, BTreeMap<Span, Span>) {
    let (mut blanked, mut members) = (declaration.clone(), BTreeMap::new());
    let mut blank = |id: &mut Option<Number>, name: &Name, member: Span| {
        let fault = id.take_if(|id| faults.contains(&id.span));
        members.insert(fault.map_or(name.span, |id| id.span), member);
    };
    match &mut blanked.body {
        Body::Struct(all) => all.iter_mut().for_each(|own| blank(&mut own.id, &own.name, own.span)),
        Body::Enum(all) | Body::Flags(all) => {
            for Variant { id, name, span, fields, .. } in all {
                blank(id, name, *span);
                fields.iter_mut().for_each(|own| blank(&mut own.id, &own.name, own.span));
            }
        }
        Body::Newtype(_) => {}
    }
    (blanked, members)
}

/// The members that a type has had.
#[derive(Default)]
pub(crate) struct UsedIds {
    /// Those of the last release, with their names.
    released: Vec<(Member, String)>,
    /// All whose IDs are taken.
    used: Vec<Member>,
}

impl UsedIds {
    /// Adds what one project knows of the type.
    pub(crate) fn add(&mut self, name: &str, items: &Items, histories: &[History]) {
        let mut rules = items.migrations.iter().flat_map(|block| &block.rules);
        let renamed = rules.find(|rule| {
            matches!(&rule.kind, RuleKind::Rename(to) if to.to_string() == name)
                && rule.subject.segments.len() == 1
        });
        let name = renamed.map_or(name, |rule| &rule.subject.segments[0].value);
        for history in histories {
            let types: &Types = &history.last().release.schema.types;
            let members = types.get(name).into_iter().flat_map(all_members);
            // A tuple's names are positions, which say nothing about what a field is.
            let members =
                members.filter(|entry| entry.field.and_then(|own| own.position()).is_none());
            self.released.extend(members.map(|entry| (entry.member, entry.name.to_owned())));
            // A new name may be that of a type that is gone, with its `rename` still unwritten.
            let is_gone =
                |old: &&str| items.declarations.iter().all(|each| each.name.value != *old);
            let gone = types.iter().map(|(old, _)| old).filter(is_gone);
            for name in gone.filter(|_| types.get(name).is_none()).chain([name]) {
                let members = types.get(name).into_iter().flat_map(all_members);
                self.used.extend(members.map(|entry| entry.member));
                self.used
                    .extend(history.past.retired.of(name).into_iter().flat_map(|ids| ids.keys()));
            }
        }
    }

    /// The ID of each of `members`. One that was released under its name gets its ID back. `id_of`
    /// picks the members of the past that are their siblings.
    fn assign(
        &self,
        members: &[(&Option<Number>, &Name)],
        first: i128,
        id_of: impl Fn(Member) -> Option<i128>,
    ) -> Vec<i128> {
        let mut taken: BTreeSet<_> =
            members.iter().filter_map(|each| Some(each.0.as_ref()?.value)).collect();
        let used = self.used.iter().copied();
        let mut last =
            used.filter_map(&id_of).chain(taken.last().copied()).fold(first - 1, i128::max);
        let is_reserved = |id: i128| {
            u32::try_from(id + 1 - first).is_ok_and(|tag| tag < 1 << 20 && !is_valid_field_id(tag))
        };
        let each = |(id, name): &(&Option<Number>, &Name)| {
            let released = self.released.iter().filter(|each| each.1 == name.value);
            let released =
                || released.filter_map(|each| id_of(each.0)).find(|id| taken.insert(*id));
            id.as_ref().map(|id| id.value).or_else(released).unwrap_or_else(|| {
                last = last.saturating_add(1);
                while last < 1 << 20 && is_reserved(last) {
                    last += 1;
                }
                last
            })
        };
        members.iter().map(each).collect()
    }
}

/// Where each member that has no ID starts, and the one that it gets.
pub(crate) fn number(
    declaration: &Declaration,
    past: &UsedIds,
    is_default: &dyn Fn(&Variant) -> bool,
) -> Vec<(Span, i128)> {
    let fields = |fields: &[Field], variant: Option<i128>| -> Vec<_> {
        let members: Vec<_> = fields.iter().map(|each| (&each.id, &each.name)).collect();
        let ids = past.assign(&members, 1, |member| match (member, variant) {
            (Member::Field(id), None) => Some(id.into()),
            (Member::VariantField(own, id), Some(variant)) if variant == own.into() => {
                Some(id.into())
            }
            _ => None,
        });
        let new = fields.iter().zip(ids).filter(|(field, _)| field.id.is_none());
        new.map(|(field, id)| (field.span, id)).collect()
    };
    let variants = match &declaration.body {
        Body::Struct(own) => return fields(own, None),
        Body::Enum(variants) | Body::Flags(variants) => variants,
        Body::Newtype(_) => return Vec::new(),
    };
    let is_known = |each: &&Variant| each.attributes.iter().all(|each| each.name.value != "other");
    let mut variants: Vec<_> = variants.iter().filter(is_known).collect();
    // The lowest ID is what a save that lacks the field gets, so it goes to Rust's own default.
    variants.sort_by_key(|each| !is_default(each));
    let members: Vec<_> = variants.iter().map(|each| (&each.id, &each.name)).collect();
    let ids = past.assign(&members, 0, |member| match member {
        Member::Variant(id) => Some(id.into()),
        Member::Flag(id) => Some(id.into()),
        _ => None,
    });
    let each = |(variant, id): (&Variant, i128)| {
        let own = variant.id.is_none().then_some((variant.span, id));
        own.into_iter().chain(fields(&variant.fields, Some(id)))
    };
    variants.into_iter().zip(ids).flat_map(each).collect()
}
