//! Which earlier saves a slot lets go of. Only a descendant that loads may displace a save.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::file::format::LayerId;
use crate::store::errors::unless_unreadable;
use crate::store::folder::{FolderEdit, Prefix};
use crate::{Error, Header, Kept, KeptKind, Root, Slot, Uuid};

/// Besides the one being played, this many playthroughs keep superseded saves.
const PLAYTHROUGHS: usize = 8;
/// Each keeps this many of its latest, and the one with the most play.
const LATEST: usize = 3;
/// Of all playthroughs, however old, this many with the most play keep one save.
const LONGEST: usize = 3;

/// An earlier file of a slot, or of any slot of its ring.
struct Earlier {
    kept: Kept,
    header: Header,
}

impl<T: Root> Slot<T> {
    /// Runs once the `saved` file is on disk. It removes needless backups and layers, where a failure
    /// only leaves the work to the next save, and then makes the copy for platform sync. `family` is
    /// the slots of its ring, this one first. `base` is what the save lies on, if it is a delta.
    pub(crate) fn tidy_after(
        &self,
        edit: &mut FolderEdit<'_>,
        family: &[Prefix],
        saved: &Header,
        base: Option<LayerId>,
    ) -> Result<(), Error> {
        // Every backup is older than the least generation, and is no worse for that.
        let _ = Self::unopened(self.store.any_generation(), &self.name).rotate(edit, family, base);
        self.store.sweep(edit, family);
        self.copy_as_own(edit, saved)
    }

    fn rotate(
        &self,
        edit: &mut FolderEdit<'_>,
        family: &[Prefix],
        base: Option<LayerId>,
    ) -> Result<(), Error> {
        let mut newer: Vec<_> = family.iter().map(Prefix::current_file).collect();
        let (mut backups, mut has_superseded) = (Vec::new(), false);
        for mut old in self.fallbacks_of(family)? {
            if old.kind == KeptKind::Backup && self.prefix.owns(&old.file) {
                if self.is_displaced(&old.file, &newer)? {
                    backups.push(old.clone());
                } else if self.loads(&old.file)? {
                    old = edit.reclassify(&old, &self.prefix, KeptKind::Superseded)?;
                    has_superseded = true;
                } else {
                    edit.refile(&old.file, &self.prefix, KeptKind::SetAside)?;
                    continue;
                }
            }
            newer.push(old.file);
        }
        // Damage to the base of a delta would otherwise spoil all its backups too.
        let base = base.filter(|_| self.store.backups > 0);
        let spare =
            base.and_then(|base| backups.iter().find(|old| !self.store.rests_on(&old.file, base)));
        for old in backups.iter().skip(self.store.backups).filter(|old| Some(*old) != spare) {
            if self.loads(&old.file)? {
                edit.remove(&old.file)?;
            } else {
                edit.refile(&old.file, &self.prefix, KeptKind::SetAside)?;
            }
        }
        if has_superseded { self.trim_superseded(edit, family) } else { Ok(()) }
    }

    /// Lists the kept files of these slots that may stand in for a save, newest first.
    fn fallbacks_of(&self, family: &[Prefix]) -> Result<Vec<Kept>, Error> {
        let files = self.store.folder.list()?;
        let mut kept: Vec<_> =
            family.iter().flat_map(|prefix| Kept::among(&files, prefix)).collect();
        kept.retain(|kept| kept.kind.is_fallback());
        kept.sort_by_key(|kept| Reverse(kept.number));
        Ok(kept)
    }

    /// Says whether one of the `newer` files descends from this one, and loads. The first of them has
    /// just been written.
    fn is_displaced(&self, file: &str, newer: &[String]) -> Result<bool, Error> {
        let Some(old) = self.store.header_in(file)? else { return Ok(false) };
        for (index, file) in newer.iter().enumerate() {
            let descends = self.store.header_in(file)?.is_some_and(|new| new.descends_from(&old));
            if descends && (index == 0 || self.loads(file)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn loads(&self, file: &str) -> Result<bool, Error> {
        let file = self.store.folder.open_listed(file)?;
        Ok(unless_unreadable(self.verify(&file))?.is_some())
    }

    fn trim_superseded(&self, edit: &mut FolderEdit<'_>, family: &[Prefix]) -> Result<(), Error> {
        let mut saves = Vec::new();
        for kept in self.fallbacks_of(family)? {
            if kept.kind == KeptKind::Superseded {
                let header = self.store.header_in(&kept.file)?;
                saves.extend(header.map(|header| Earlier { kept, header }));
            }
        }
        let playing = self.store.header_in(&self.prefix.current_file())?.map(|own| own.playthrough);
        let losing: BTreeSet<_> =
            beyond_the_bound(&saves, playing).map(|save| save.header.playthrough).collect();
        // A file that does not load must neither be removed, nor take the place of one that does.
        let mut intact = Vec::new();
        for save in saves {
            if !losing.contains(&save.header.playthrough) || self.loads(&save.kept.file)? {
                intact.push(save);
            } else if let Some((prefix, _)) = Prefix::of_file(&save.kept.file) {
                edit.refile(&save.kept.file, &prefix, KeptKind::SetAside)?;
            }
        }
        beyond_the_bound(&intact, playing).try_for_each(|save| edit.remove(&save.kept.file))
    }
}

/// Picks out the superseded saves that there is no room for. `saves` has the newest first.
fn beyond_the_bound(saves: &[Earlier], playing: Option<Uuid>) -> impl Iterator<Item = &Earlier> {
    let mut groups = vec![(playing, Vec::new())];
    for (index, save) in saves.iter().enumerate() {
        let id = crate::file::header::unless_nil(save.header.playthrough);
        match groups.iter_mut().find(|group| id.is_some() && group.0 == id) {
            Some(group) => group.1.push(index),
            None => groups.push((id, vec![index])),
        }
    }
    let most_play = |index: &usize| (Reverse(saves[*index].header.point().depth), *index);
    let longest = |group: &[usize]| group.iter().copied().min_by_key(most_play);
    let mut stay: Vec<_> = groups.iter().filter_map(|(_, group)| longest(group)).collect();
    stay.sort_by_key(most_play);
    stay.truncate(LONGEST);
    for (_, group) in groups.iter().take(1 + PLAYTHROUGHS) {
        stay.extend(group.iter().copied().take(LATEST).chain(longest(group)));
    }
    saves.iter().enumerate().filter(move |(index, _)| !stay.contains(index)).map(|(_, save)| save)
}
