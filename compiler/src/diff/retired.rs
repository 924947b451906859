//! The IDs that earlier versions used and the last one does not.

use std::collections::BTreeMap;

use savewright_model::{Member, Place, Version};

use super::members::{self, all_members};
use super::{Difference, Named, Versions};

/// The retired IDs of each type, by its latest name. A deleted type keeps its entry, in case it
/// comes back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Retired(BTreeMap<String, BTreeMap<Member, RetiredId>>);

/// The last use of an ID.
#[derive(Clone, Debug)]
pub(crate) struct RetiredId {
    /// The last version that had it.
    pub(crate) version: Version,
    /// Where it was in that version.
    pub(crate) place: Place,
    /// How that version spelled the place.
    pub(crate) path: String,
    /// The member's name, if it left only because its whole type did. It may come back with it.
    pub(crate) may_return_as: Option<String>,
}

impl Retired {
    /// Returns the retired IDs of a type.
    pub(crate) fn of(&self, type_name: &str) -> Option<&BTreeMap<Member, RetiredId>> {
        self.0.get(type_name)
    }

    /// Moves on by one released step.
    pub(crate) fn advance(&mut self, versions: Versions<'_>, differences: &[Difference<'_>]) {
        // All leave before any arrives, since two types may swap names.
        let renames = versions.step.renamed_types.iter();
        let moved: Vec<_> = renames.map(|(old, new)| (new, self.0.remove(old))).collect();
        for (name, ids) in moved {
            self.0.insert(name.clone(), ids.unwrap_or_default());
        }
        for difference in differences {
            match *difference {
                Difference::Added(new) => self.welcome_back(new),
                Difference::Removed(old) => self.retire(versions, old),
                Difference::Changed(old, new) => {
                    self.retire(versions, old);
                    self.welcome_back(new);
                }
            }
        }
    }

    /// Retires the IDs that another branch has used, and that the version which joins it does not.
    pub(crate) fn join(&mut self, theirs: &Self, versions: Versions<'_>) {
        let mut theirs = theirs.clone();
        let gone = versions.old.types.iter().map(Difference::Removed);
        theirs.advance(versions, &Vec::from_iter(gone));
        for (name, mut ids) in theirs.0 {
            let kept = versions.new.types.get(&name);
            ids.retain(|member, _| kept.is_none_or(|def| members::find(def, *member).is_none()));
            let own = self.0.entry(name).or_default();
            ids.into_iter().for_each(|(member, id)| _ = own.entry(member).or_insert(id));
        }
    }

    fn retire(&mut self, versions: Versions<'_>, (name, def): Named<'_>) {
        let kept = versions.new_def(name).filter(|new| new.keyword() == def.keyword());
        let ids = self.0.entry(versions.step.new_name(name).to_owned()).or_default();
        for entry in all_members(def) {
            if kept.is_none_or(|new| members::find(new, entry.member).is_none()) {
                let place = Place::new(name, entry.member);
                let path = versions.old.types.path(&place);
                let may_return_as = kept.is_none().then(|| entry.name.to_owned());
                let version = versions.old.version;
                ids.insert(entry.member, RetiredId { version, place, path, may_return_as });
            }
        }
    }

    /// Frees the IDs of members that are back with their type, and retires the others for good.
    fn welcome_back(&mut self, (name, def): Named<'_>) {
        let Some(ids) = self.0.get_mut(name) else { return };
        ids.retain(|member, _| members::find(def, *member).is_none());
        for (member, id) in ids {
            let keyword = match member {
                Member::Field(_) => "struct",
                Member::Flag(_) => "flags",
                _ => "enum",
            };
            if keyword == def.keyword() {
                id.may_return_as = None;
            }
        }
    }
}
