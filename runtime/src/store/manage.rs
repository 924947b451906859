//! Imports, copies, renames and deletes whole slots.
//!
//! A slot with earlier files and no current one loads the newest of those. So its current file is
//! the first to arrive and the last to go.

use super::errors::{not_found, quoted};
use super::folder::{FolderEdit, Prefix};
use crate::{Error, ErrorKind, Kept, KeptKind, Root, Store};

impl Store {
    /// Puts a file that loads, byte for byte, into a slot that does not exist: one that
    /// [`Slot::export`](crate::Slot::export) gave, say.
    pub fn import<T: Root>(&self, name: &str, file: &[u8]) -> Result<(), Error> {
        let header = self.options.load_from::<T>(&file, None)?.header;
        let edit = FolderEdit::begin(&self.folder)?;
        let target = self.free(&edit, name)?;
        edit.record_name(&target, name)?;
        self.session.raise_order(header.order());
        self.session.add_moved(name, Some(header));
        edit.write(&target.current_file(), file)
    }

    /// Copies a slot's newest intact save to a slot that does not exist, as one whole file.
    pub fn copy(&self, from: &str, to: &str) -> Result<(), Error> {
        let edit = FolderEdit::begin(&self.folder)?;
        let (source, target) = (existing(&edit, from)?, self.free(&edit, to)?);
        let file = self.folder.open_listed(&self.newest_intact(&edit, &source)?)?;
        let staged =
            edit.stage_with(&target.current_file(), |sink| self.write_whole(&file, sink))?;
        edit.record_name(&target, to)?;
        self.session.add_moved(to, self.header_of(&file)?);
        edit.commit(staged, &target.current_file())
    }

    /// Gives a slot, with all that it keeps, a name that no slot has. A crash or a failure can leave
    /// the save under both names, but never under neither.
    pub fn rename(&self, from: &str, to: &str) -> Result<(), Error> {
        let mut edit = FolderEdit::begin(&self.folder)?;
        let source = existing(&edit, from)?;
        if from == to {
            return Ok(());
        }
        let (target, kept) = (self.free(&edit, to)?, edit.kept(&source));
        edit.record_name(&target, to)?;
        if edit.has(&source.current_file()) {
            self.session.add_moved(to, self.header_in(&source.current_file())?);
            edit.link(&source.current_file(), &target.current_file())?;
        }
        self.record_deletion(&edit, from)?;
        kept.iter().rev().try_for_each(|kept| edit.refile(&kept.file, &target, kept.kind))?;
        finish_removal(&edit, &source, !kept.is_empty())?;
        self.session.rename(from, to);
        self.sweep(&mut edit, &[source]);
        Ok(())
    }

    /// Deletes a slot with its backups, originals and superseded saves, whatever it holds. Files
    /// that were set aside stay. A ring's superseded saves stay until its last slot is deleted.
    pub fn delete(&self, name: &str) -> Result<(), Error> {
        let mut edit = FolderEdit::begin(&self.folder)?;
        let prefix = existing(&edit, name)?;
        self.record_deletion(&edit, name)?;
        let members = self.ring_of(name)?.map(|ring| ring.members(self, "")).transpose()?;
        let heir = members.iter().flatten().find(|own| own.name != name && own.header.is_some());
        self.remove_slot(
            &mut edit,
            &prefix,
            heir.map(|heir| (Prefix::of(&heir.name), KeptKind::Superseded)),
        )
    }

    /// Removes a slot's files. With an `heir`, that slot keeps its superseded saves, as files of
    /// that kind.
    pub(crate) fn remove_slot(
        &self,
        edit: &mut FolderEdit<'_>,
        prefix: &Prefix,
        heir: Option<(Prefix, KeptKind)>,
    ) -> Result<(), Error> {
        let earlier = edit.fallbacks(prefix);
        for old in earlier.iter().rev() {
            match heir.as_ref().filter(|_| old.kind == KeptKind::Superseded) {
                Some((heir, kind)) if !edit.has(&Kept::new(heir, old.number, *kind).file) => {
                    edit.reclassify(old, heir, *kind).map(drop)
                }
                Some((heir, kind)) => edit.refile(&old.file, heir, *kind),
                None => edit.remove(&old.file),
            }?;
        }
        finish_removal(edit, prefix, !earlier.is_empty())?;
        self.sweep(edit, std::slice::from_ref(prefix));
        Ok(())
    }

    fn free(&self, edit: &FolderEdit<'_>, name: &str) -> Result<Prefix, Error> {
        let prefix = Prefix::of(name);
        if !edit.saves(&prefix).is_empty()
            || self.folder.is_like_one_by_hand(&prefix.current_file())
        {
            let message = format!("the slot {} exists; delete it first", quoted(name));
            return Err(Error::new(ErrorKind::AlreadyExists, message));
        }
        Ok(prefix)
    }

    /// Names the slot's newest file that is intact, or if none is, its newest.
    fn newest_intact(&self, edit: &FolderEdit<'_>, prefix: &Prefix) -> Result<String, Error> {
        let files = edit.saves(prefix);
        for file in &files {
            match self.options.check(&self.folder.open_listed(file)?) {
                Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                Err(error) if matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::NotASave) => {}
                _ => return Ok(file.clone()),
            }
        }
        Ok(files.into_iter().next().unwrap_or_default())
    }
}

fn finish_removal(
    edit: &FolderEdit<'_>,
    prefix: &Prefix,
    had_earlier_files: bool,
) -> Result<(), Error> {
    if had_earlier_files {
        edit.sync_names()?;
    }
    if edit.has(&prefix.current_file()) {
        edit.remove(&prefix.current_file())?;
        edit.sync_names()?;
    }
    if let Some(file) = prefix.name_file() {
        // Left behind, it does no harm.
        let _ = edit.remove(&file);
    }
    Ok(())
}

fn existing(edit: &FolderEdit<'_>, name: &str) -> Result<Prefix, Error> {
    Some(Prefix::of(name))
        .filter(|prefix| !edit.saves(prefix).is_empty())
        .ok_or_else(|| not_found(name))
}
