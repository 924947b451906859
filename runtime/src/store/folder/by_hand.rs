//! Saves that a player has put into the folder under a name that the store would not write.
//!
//! The rest of the store sees each under the name that its slot's file would have had.

use std::collections::{BTreeMap, BTreeSet};

use super::name::Prefix;

/// The files that were named by hand, by the name that the store uses for each.
pub(crate) type ByHand = BTreeMap<String, NamedByHand>;

pub(crate) struct NamedByHand {
    /// Its name in the folder.
    pub(crate) file: String,
    pub(crate) slot: String,
}

/// Finds such saves among a folder's files, and gives each the store's name there.
pub(crate) fn rename(files: &mut Vec<String>) -> ByHand {
    let is_ours =
        |file: &str| Prefix::of_file(file).is_some_and(|(own, _)| own.current_file() == file);
    let mut theirs: Vec<_> =
        files.extract_if(.., |file| slot_of(file).is_some() && !is_ours(file)).collect();
    let mut found = ByHand::new();
    if theirs.is_empty() {
        return found;
    }
    theirs.sort();
    let ours: BTreeSet<_> = files.iter().cloned().collect();
    for file in theirs {
        let is_free = |slot: &&str| {
            let name = Prefix::of(slot).current_file();
            !ours.contains(&name) && !found.contains_key(&name)
        };
        // Once it has been saved under its whole name, it stays with its backups.
        let start = Prefix::of(&file).file("");
        let is_settled =
            ours.range(start.clone()..).next().is_some_and(|own| own.starts_with(&start));
        let short = slot_of(&file).filter(|short| !is_settled && is_free(short));
        if let Some(slot) = short.or(Some(&*file).filter(is_free)).map(String::from) {
            found.insert(Prefix::of(&slot).current_file(), NamedByHand { file, slot });
        }
    }
    files.extend(found.keys().cloned());
    found
}

/// Returns the slot's name that a `.sav` file suggests. A name that starts with a dot is some
/// program's own, such as the `._` files of macOS.
fn slot_of(file: &str) -> Option<&str> {
    let (name, extension) = file.rsplit_once('.')?;
    (extension.eq_ignore_ascii_case("sav") && !file.starts_with('.')).then_some(name)
}
