//! Finds where each entry of a save lies, among a whole file and its deltas.

use std::ops::Range;

use super::entry::{EntryKind, Key, Name, flag};
use super::{Reader, corrupt};
use crate::Error;

/// A layer, and blocks of it.
pub(super) type Place = (usize, Range<usize>);

/// A section, part or attachment, and where its bytes lie.
pub(super) struct Located {
    pub(super) name: Name,
    /// It has no blocks while the entry does not exist.
    pub(super) whole: Place,
    /// The lowest first.
    pub(super) patches: Vec<Place>,
}

/// What one file says of an entry.
struct Change<'a> {
    key: Key<'a>,
    flags: u16,
    place: Place,
}

/// Returns the entries in the order of their names.
pub(super) fn locate(layers: &[Reader<'_>]) -> Result<Vec<Located>, Error> {
    let mut entries = Vec::<Located>::with_capacity(layers[0].table.count);
    let (mut changes, mut last_part) = (Vec::new(), None);
    for (layer, Reader { table, .. }) in layers.iter().enumerate() {
        let continues = |index| table.block(index).label.flags & flag::CONTINUES != 0;
        for first in (0..table.count).filter(|index| !continues(*index)) {
            let end = (first + 1..table.count).find(|index| !continues(*index));
            let place = (layer, first..end.unwrap_or(table.count));
            let label = table.block(first).label;
            let (key, flags) = (label.key, label.flags & (flag::PATCH | flag::TOMBSTONE));
            // Most entries are parts of the whole file. Those that come in order need no sorting.
            let is_plain = layer == 0 && flags == 0 && key.kind == EntryKind::PART;
            if is_plain && last_part < Some((key.id, key.name)) {
                last_part = Some((key.id, key.name));
                entries.push(Located { name: key.into(), whole: place, patches: Vec::new() });
            } else if key.kind.is_content() {
                changes.push(Change { key, flags, place });
            }
        }
    }
    // The sort is stable, so the changes of an entry stay in the order of their layers.
    changes.sort_by_key(|change| (change.key.id, change.key));
    let (mut at, mut added) = (0, Vec::new());
    for own in changes.chunk_by(|a, b| a.key == b.key) {
        let name = Name::from(own[0].key);
        at += entries[at..].iter().take_while(|entry| entry.name < name).count();
        let apply = |entry: &mut Located| own.iter().try_for_each(|change| entry.apply(change));
        if let Some(entry) = entries.get_mut(at).filter(|entry| entry.name == name) {
            apply(entry)?;
        } else {
            let mut entry = Located { name, whole: (0, 0..0), patches: Vec::new() };
            apply(&mut entry)?;
            added.push(entry);
        }
    }
    if !added.is_empty() {
        entries.append(&mut added);
        entries.sort_by(|a, b| a.name.cmp(&b.name));
    }
    entries.retain(Located::exists);
    Ok(entries)
}

impl Located {
    fn exists(&self) -> bool {
        !self.whole.1.is_empty()
    }

    fn apply(&mut self, Change { key, flags, place }: &Change<'_>) -> Result<(), Error> {
        let is_patch = flags & flag::PATCH != 0;
        let last_layer = self.patches.last().unwrap_or(&self.whole).0;
        let fits = if self.exists() { last_layer != place.0 } else { !is_patch };
        if !fits {
            return Err(corrupt(format_args!("{key} is out of place")));
        }
        if flags & flag::TOMBSTONE != 0 {
            (self.whole, self.patches) = ((0, 0..0), Vec::new());
        } else if is_patch {
            self.patches.push(place.clone());
        } else {
            (self.whole, self.patches) = (place.clone(), Vec::new());
        }
        Ok(())
    }
}
