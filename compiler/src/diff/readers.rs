//! Whether a build of the old version may load a save of the new one, and write it back.

use std::collections::BTreeSet;

use savewright_model::{Field, Type, TypeDef, Types};

use super::members::{self, Entry, all_members};
use super::{Difference, Named, Versions, reach};
use crate::checked::Member;
use crate::plan::Action;

/// The types with no address. Finding them walks every type, and most steps leave them as they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Addresses(Option<BTreeSet<String>>);

impl Addresses {
    fn advance(&mut self, differences: &[Difference<'_>]) {
        let keeps_links = |difference: &Difference<'_>| matches!(difference, Difference::Changed(old, new) if old.0 == new.0 && links(old.1) == links(new.1));
        self.0.take_if(|_| !differences.iter().all(keeps_links));
    }

    fn has(&mut self, types: &Types, name: &str) -> bool {
        let find = || reach::without_address(types).into_iter().map(str::to_owned).collect();
        !self.0.get_or_insert_with(find).contains(name)
    }
}

/// All that addresses depend on in a declaration: how it holds other types, and its key.
fn links(def: &TypeDef) -> (&str, Vec<&Type>, Option<&Field>) {
    let names_a_type = |ty: &&Type| {
        let mut found = false;
        ty.each_name(&mut |_| found = true);
        found
    };
    let key = def.fields().find(|field| field.attributes.key);
    (def.keyword(), def.held_types().filter(names_a_type).collect(), key)
}

impl Versions<'_> {
    /// Whether the step only adds what an older build can keep aside and put back.
    pub(crate) fn keeps_readers(
        self,
        differences: &[Difference<'_>],
        addresses: &mut Addresses,
    ) -> bool {
        addresses.advance(differences);
        let step = self.step;
        if !step.renamed_types.is_empty()
            || step.actions.iter().any(|action| !matches!(action, Action::Fill(..)))
        {
            return false;
        }
        let mut with_new_fields = Vec::new();
        for difference in differences {
            let Difference::Changed(old, new) = *difference else { continue };
            if !keeps_all(old.1, new.1) {
                return false;
            }
            for added in additions(old, new) {
                if !self.can_be_put_back(new.1, added) {
                    return false;
                }
                with_new_fields.extend(added.field.map(|_| new.0));
            }
        }
        with_new_fields.iter().all(|name| addresses.has(&self.new.types, name))
    }

    fn can_be_put_back(self, owner: &TypeDef, added: Entry<'_>) -> bool {
        match (added.field, owner) {
            (Some(field), _) => self.stands_alone(field),
            (None, TypeDef::Enum(def)) => {
                def.other.is_some() && added.fields.iter().all(|field| self.stands_alone(field))
            }
            (None, _) => false,
        }
    }

    /// An older build would not keep a ref in step with its target, nor a key that it cannot see
    /// apart from those that it hands out.
    fn stands_alone(self, field: &Field) -> bool {
        let types = &self.new.types;
        let held = reach::held_by(types, [&field.ty]);
        let inside = held.iter().filter_map(|name| types.get(name)).flat_map(TypeDef::held_types);
        let has_ref = inside.chain([&field.ty]).any(Type::has_ref);
        let has_known_key = held.iter().any(|name| self.old.types.key_of(name).is_some());
        !(field.attributes.key || has_ref || has_known_key)
    }
}

/// Whether all that `old` declares is in `new`, exactly as it was.
fn keeps_all(old: &TypeDef, new: &TypeDef) -> bool {
    let keeps_whole = match (old, new) {
        (TypeDef::Enum(old), TypeDef::Enum(new)) => {
            let default = |def: &savewright_model::Enum| def.default_variant().map(|v| v.id);
            (&old.other, old.as_int, default(old)) == (&new.other, new.as_int, default(new))
        }
        (TypeDef::Newtype(_), _) => old == new,
        _ => old.keyword() == new.keyword(),
    };
    keeps_whole
        && all_members(old).iter().all(|old| {
            let kept = members::find(new, old.member);
            kept.is_some_and(|new| (new.name, new.field) == (old.name, old.field))
        })
}

/// The new members, without the fields of new variants.
pub(crate) fn additions<'a>(old: Named<'a>, new: Named<'a>) -> impl Iterator<Item = Entry<'a>> {
    let was_there = move |member| members::find(old.1, member).is_some();
    all_members(new.1).into_iter().filter(move |entry| match entry.member {
        Member::VariantField(variant, _) if !was_there(Member::Variant(variant)) => false,
        member => !was_there(member),
    })
}
