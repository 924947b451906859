//! Whether a build of the old version may load a save of the new one, and write it back.

use std::collections::BTreeSet;

use savewright_model::{
    Action, Anonymous, Field, Member, Place, Schema, Step, Type, TypeDef, Types,
};

use super::members::{self, Entry, all_members};
use super::{Difference, Named, Versions, additions, reach};

/// Remembers a version's anonymous types. Finding them walks every type, and most steps leave them
/// as they are.
pub(crate) type AnonymousTypes = Option<BTreeSet<String>>;

/// Explains each type whose missing `@key` is all that keeps older builds from the new version's
/// saves.
pub fn missing_keys(old: &Schema, new: &Schema, step: &Step) -> Vec<String> {
    let versions = Versions { old, new, step };
    let (fields, anonymous) = (versions.new_fields(&versions.differences()), old.anonymous_types());
    let mut fields = fields.unwrap_or_default();
    fields.dedup_by(|a, b| a.type_name == b.type_name);
    let explain = |field: &Place| {
        let (name, path) = (&field.type_name, new.types.path(field));
        let cure = match (anonymous.get(name.as_str())?, field.member) {
            (Anonymous::InKey, _) => "No `@key` would avoid that, since it can be part of a key".into(),
            (_, Member::VariantField(..)) => {
                "A variant that holds a struct with a `@key` would avoid that for the struct's fields"
                    .into()
            }
            _ => format!("A `@key` on `{name}` would avoid that for the fields added after it"),
        };
        Some(format!("They could not tell which `{name}` the new `{path}` belongs to. {cure}."))
    };
    fields.iter().filter_map(explain).collect()
}

impl Versions<'_> {
    /// Says whether the step only changes defaults, and adds what an older build can keep aside and
    /// put back. `anonymous` are the old version's, and become the new one's.
    pub(crate) fn keeps_readers(
        self,
        differences: &[Difference<'_>],
        anonymous: &mut AnonymousTypes,
    ) -> bool {
        let find = || self.old.anonymous_types().into_keys().map(str::to_owned).collect();
        // An older build can move only the records that its own version has.
        let keeps = self.new_fields(differences).is_some_and(|fields| {
            !fields.iter().any(|at| anonymous.get_or_insert_with(find).contains(&at.type_name))
        });
        let holds_alike = |difference: &Difference<'_>| match difference {
            Difference::Changed(old, new) => old.0 == new.0 && old.1.holds_like(new.1),
            _ => false,
        };
        anonymous.take_if(|_| !differences.iter().all(holds_alike));
        keeps
    }

    /// Returns the fields that old types gain. `None` if the step does anything that an older build
    /// could not keep aside.
    fn new_fields(self, differences: &[Difference<'_>]) -> Option<Vec<Place>> {
        let step = self.step;
        // A build that has none of these may be too old to know them, and take the descriptor for damaged.
        let is_first_use = |uses: fn(&Types, &Field) -> bool| {
            let has = |types, (_, def): Named<'_>| def.fields().any(|field| uses(types, field));
            let gains = differences.iter().any(|difference| match *difference {
                Difference::Added(new) | Difference::Changed(_, new) => has(&self.new.types, new),
                Difference::Removed(_) => false,
            });
            gains && !self.old.types.iter().any(|old| has(&self.old.types, old))
        };
        if is_first_use(|_, field| field.attributes.oneof.is_some())
            || is_first_use(|types, field| types.has_collection_default(field))
            || !step.renamed_types.is_empty()
            || step.actions.iter().any(|action| !matches!(action, Action::Fill(..)))
        {
            return None;
        }
        let mut fields = Vec::new();
        for difference in differences {
            let Difference::Changed(old, new) = *difference else { continue };
            let added = additions(old, new);
            let can_be_put_back = |(_, entry): &(_, _)| self.can_be_put_back(new.1, *entry);
            if !self.keeps_all(old.1, new) || !added.iter().all(can_be_put_back) {
                return None;
            }
            fields.extend(added.into_iter().filter_map(|(at, entry)| entry.field.and(Some(at))));
        }
        Some(fields)
    }

    fn can_be_put_back(self, owner: &TypeDef, added: Entry<'_>) -> bool {
        match (added.field, owner) {
            (Some(field), _) => self.stands_alone(field) && !self.starts_with_elements(field),
            (None, TypeDef::Enum(def)) => {
                def.other.is_some() && added.fields.iter().all(|field| self.stands_alone(field))
            }
            (None, _) => false,
        }
    }

    /// Says whether the field's default holds a written list, set or map. In a record that an older
    /// build makes, it would be read as an empty one.
    fn starts_with_elements(self, field: &Field) -> bool {
        let types = &self.new.types;
        let held = reach::in_default(types, &field.ty).into_iter().filter_map(|ty| match ty {
            Type::Named(name) => types.get(name),
            _ => None,
        });
        let inner = held.flat_map(members::in_default).filter_map(|entry| entry.field);
        inner.chain([field]).any(|field| types.has_collection_default(field))
    }

    /// Says whether the field holds no ref and no known key. An older build would not keep a ref in
    /// step with its target, nor a key that it cannot see apart from those that it hands out.
    fn stands_alone(self, field: &Field) -> bool {
        let types = &self.new.types;
        let held = types.held_by(vec![&field.ty]);
        let inside = held.iter().filter_map(|name| types.get(name)).flat_map(TypeDef::held_types);
        let has_ref = inside.chain([&field.ty]).any(Type::has_ref);
        let has_known_key = held.iter().any(|name| self.old.types.key_of(name).is_some());
        !(field.attributes.key || has_ref || has_known_key)
    }

    /// Says whether all that `old` declares is in `new` as it was, but for defaults.
    ///
    /// A build made with Savewright 0.1 reads an absent zero as its own default. It refuses to load
    /// a field with another default, but does not look at a default variant, nor when it lists saves.
    fn keeps_all(self, old: &TypeDef, (name, new): Named<'_>) -> bool {
        let keeps_whole = match (old, new) {
            (TypeDef::Enum(old), TypeDef::Enum(new)) => {
                let gains_zero = new.as_int && old.variant(0).is_none() && new.variant(0).is_some();
                (&old.other, old.as_int) == (&new.other, new.as_int) && !gains_zero
            }
            (TypeDef::Newtype(_), _) => old == new,
            _ => old.keyword() == new.keyword(),
        };
        let keeps_field = |old: &Field, new: &Field| {
            old == new
                || *new == Field { default: new.default.clone(), ..old.clone() }
                    && !self.is_in_summary(name, new)
        };
        keeps_whole
            && all_members(old).iter().all(|old| {
                members::find(new, old.member).is_some_and(|new| {
                    let fields = old.field.zip(new.field);
                    new.name == old.name && fields.is_none_or(|(old, new)| keeps_field(old, new))
                })
            })
    }

    fn is_in_summary(self, owner: &str, field: &Field) -> bool {
        let summary = self.new.sections().iter().filter(|section| section.attributes.summary);
        field.attributes.summary
            || self.new.types.held_by(summary.map(|section| &section.ty).collect()).contains(owner)
    }
}
