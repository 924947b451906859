//! The files that deltas lie on: folding them into one, and removing those that nothing needs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::file::format;
use crate::file::format::{LayerId, Reader, Sink, Source, Stack, Writer};
use crate::store::errors::{is_no_file, not_found, unless_unreadable};
use crate::store::folder::{FolderEdit, OpenFile, Prefix};
use crate::{Error, ErrorKind, Kept, KeptKind, Options, Root, Slot, Store};

impl<T: Root> Slot<T> {
    /// Folds the slot's deltas into one whole file with the same header, as safely as a save, and
    /// with only one entry in memory at a time unless a delta changed it. Saves do this by
    /// themselves when it is due; call it where a long write does no harm, to put that off.
    pub fn compact(&mut self) -> Result<(), Error> {
        let mut edit = FolderEdit::begin(&self.store.folder)?;
        let file = self.current()?.ok_or_else(|| not_found(&self.name))?;
        if self.store.layers_below(&file)?.is_empty() {
            return Ok(());
        }
        let name = self.prefix.current_file();
        let staged = edit.stage_with(&name, |sink| fold(&file, &self.store.options, sink))?;
        drop(file);
        edit.commit(staged, &name)?;
        self.store.sweep(&mut edit, std::slice::from_ref(&self.prefix));
        Ok(())
    }

    /// Returns the slot's current save as one file that needs no other, to send or to keep elsewhere.
    pub fn export(&self) -> Result<Vec<u8>, Error> {
        self.store.export(&self.current()?.ok_or_else(|| not_found(&self.name))?)
    }
}

impl Store {
    pub(crate) fn export(&self, file: &OpenFile) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.write_whole(file, &mut |more| {
            bytes.extend_from_slice(more);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// Writes a file as one that needs no other. A delta is folded, and any other file is copied
    /// byte for byte.
    pub(crate) fn write_whole(&self, file: &OpenFile, sink: Sink<'_>) -> Result<(), Error> {
        match self.layers_below(file) {
            Ok(layers) if !layers.is_empty() => fold(file, &self.options, sink),
            Err(error) if error.kind() == ErrorKind::Io => Err(error),
            _ => file.copy_to(sink),
        }
    }

    /// Returns the files that a file lies on, the lowest first: none unless it is an intact delta.
    pub(crate) fn layers_below(&self, file: &OpenFile) -> Result<Vec<LayerId>, Error> {
        if !format::is_delta(file)? {
            return Ok(Vec::new());
        }
        match Reader::open(file as &dyn Source, format::Policy::keyless(&self.options.limits))
            .and_then(|top| top.layers_below())
        {
            Err(error) if error.kind() == ErrorKind::Corrupt => Ok(Vec::new()),
            layers => layers,
        }
    }

    /// Says whether a file is, or lies on, this whole file.
    pub(super) fn rests_on(&self, file: &str, base: LayerId) -> bool {
        let lowest = self.folder.open_listed(file).and_then(|file| {
            let top = Reader::open(file, format::Policy::keyless(&self.options.limits))?;
            Ok(top.layers_below()?.first().copied().unwrap_or(top.id()))
        });
        lowest.is_ok_and(|lowest| lowest == base)
    }

    /// Removes the layers of these slots that no file names. A failure leaves that to the next call.
    pub(crate) fn sweep(&self, edit: &mut FolderEdit<'_>, prefixes: &[Prefix]) {
        let _ = prefixes.iter().try_for_each(|prefix| self.try_sweep(edit, prefix));
    }

    /// Rescues the layers of a damaged file. A delta that is too damaged to name its layers would
    /// lose them to the next sweep. If no other file needs their base, this sets aside the newest
    /// save that they make.
    pub(super) fn keep_orphans(
        &self,
        edit: &mut FolderEdit<'_>,
        prefix: &Prefix,
    ) -> Result<(), Error> {
        let unneeded = unless_unreadable(self.unneeded_layers(edit, prefix))?.unwrap_or_default();
        let mut orphans = Vec::new();
        for id in &unneeded {
            let file = self.folder.open_listed(&prefix.layer_file(*id))?;
            let below = unless_unreadable(self.layers_below(&file))?;
            let below = below.filter(|below| unneeded.contains(below.first().unwrap_or(id)));
            orphans.extend(below.map(|below| (below.len(), file)));
        }
        orphans.sort_by_key(|(height, _)| Reverse(*height));
        for (_, file) in &orphans {
            let whole = self.options.check(file).and_then(|()| self.export(file));
            if let Some(whole) = unless_unreadable(whole)? {
                return edit.keep_bytes(prefix, KeptKind::SetAside, &whole);
            }
        }
        Ok(())
    }

    fn unneeded_layers(
        &self,
        edit: &FolderEdit<'_>,
        prefix: &Prefix,
    ) -> Result<Vec<LayerId>, Error> {
        let mut layers = edit.layers(prefix);
        if layers.is_empty() {
            return Ok(layers);
        }
        let mut needed = BTreeSet::new();
        for name in self.folder.whole().list()? {
            if prefix.owns(&name) && LayerId::of_file(&name).is_none() {
                needed.extend(self.layers_below(&self.folder.open_listed(&name)?)?);
            }
        }
        layers.retain(|id| !needed.contains(id));
        Ok(layers)
    }

    /// Finds for each layer a slot that needs it and lacks it, as one that was renamed or copied by
    /// hand does.
    fn users_of_layers(&self) -> Result<BTreeMap<LayerId, Prefix>, Error> {
        let (files, mut users) =
            (BTreeSet::from_iter(self.folder.whole().list()?), BTreeMap::new());
        for name in &files {
            let Some((prefix, _)) = Prefix::of_file(name) else { continue };
            let is_save = *name == prefix.current_file() || Kept::parse(name).is_some();
            let file = match is_save.then(|| self.folder.open(name)) {
                Some(Ok(Some(file))) => file,
                // A file that cannot be opened may need any layer, but a folder needs none.
                Some(Err(error)) if !is_no_file(&error) => return Err(error),
                _ => continue,
            };
            for id in unless_unreadable(self.layers_below(&file))?.unwrap_or_default() {
                if !files.contains(&prefix.layer_file(id)) {
                    users.insert(id, prefix.clone());
                }
            }
        }
        Ok(users)
    }

    fn try_sweep(&self, edit: &mut FolderEdit<'_>, prefix: &Prefix) -> Result<(), Error> {
        let unneeded = self.unneeded_layers(edit, prefix)?;
        let users = if unneeded.is_empty() { BTreeMap::new() } else { self.users_of_layers()? };
        for id in unneeded {
            let name = prefix.layer_file(id);
            if let Some(user) = users.get(&id) {
                edit.rename(&name, &user.layer_file(id))?;
                continue;
            }
            let file = self.folder.open_listed(&name)?;
            match Reader::open(file, format::Policy::keyless(&self.options.limits))
                .and_then(|layer| layer.check())
            {
                Err(error) if error.kind() == ErrorKind::Corrupt => {
                    edit.refile(&name, prefix, KeptKind::SetAside)?
                }
                checked => checked.and_then(|()| edit.remove(&name))?,
            }
        }
        Ok(())
    }
}

fn fold(file: &OpenFile, options: &Options, sink: Sink<'_>) -> Result<(), Error> {
    let stack = Stack::open(file as &dyn Source, options.policy())?;
    if stack.top().is_signed() && options.key.is_none() {
        let message = "the save is signed, so merging its layers needs its key";
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    let writer = Writer::new(&stack.top().schema()?, options.compression)?;
    let mut plan = writer.plan(None);
    stack.names().try_for_each(|name| plan.carry(name, &stack))?;
    let draft = plan.finish(&stack.top().extras()?, options.policy())?;
    draft.write(stack.top().header(), sink)
}
