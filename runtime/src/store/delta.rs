//! The files that deltas lie on: folding them into one, and removing those that nothing needs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::edit::Edit;
use super::name::Stem;
use super::open_file::OpenFile;
use super::{Slot, Store, is_no_file, not_found, unless_unreadable};
use crate::file::format;
use crate::file::format::{LayerId, Reader, Sink, Source, Stack, Writer};
use crate::file::kept::{Kept, KeptKind};
use crate::{Error, ErrorKind, Options, Root};

impl<T: Root> Slot<T> {
    /// Folds the slot's deltas into one whole file with the same header, as safely as a save, and
    /// with only one entry in memory at a time unless a delta changed it. Saves do this by
    /// themselves when it is due; call it where a long write does no harm, to put that off.
    pub fn compact(&mut self) -> Result<(), Error> {
        let mut edit = Edit::begin(&self.store.folder)?;
        let file = self.current()?.ok_or_else(|| not_found(&self.name))?;
        if self.store.layers_below(&file)?.is_empty() {
            return Ok(());
        }
        let name = self.stem.current_file();
        let staged = edit.stage_with(&name, |sink| fold(&file, &self.store.options, sink))?;
        drop(file);
        edit.commit(staged, &name)?;
        self.store.sweep(&mut edit, std::slice::from_ref(&self.stem));
        Ok(())
    }

    /// The slot's current save as one file that needs no other, to send or to keep elsewhere.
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

    /// A delta is folded. Any other file is copied byte for byte.
    pub(crate) fn write_whole(&self, file: &OpenFile, sink: Sink<'_>) -> Result<(), Error> {
        match self.layers_below(file) {
            Ok(layers) if !layers.is_empty() => fold(file, &self.options, sink),
            Err(error) if error.kind() == ErrorKind::Io => Err(error),
            _ => file.copy_to(sink),
        }
    }

    /// The files that a file lies on, the lowest first: none unless it is a sound delta.
    pub(crate) fn layers_below(&self, file: &OpenFile) -> Result<Vec<LayerId>, Error> {
        if !format::is_delta(file)? {
            return Ok(Vec::new());
        }
        match Reader::open(file as &dyn Source, &self.options.limits, None)
            .and_then(|top| top.layers_below())
        {
            Err(error) if error.kind() == ErrorKind::Corrupt => Ok(Vec::new()),
            layers => layers,
        }
    }

    /// Whether a file is, or lies on, this whole file.
    pub(crate) fn rests_on(&self, file: &str, base: LayerId) -> bool {
        let lowest = self.folder.open_listed(file).and_then(|file| {
            let top = Reader::open(file, &self.options.limits, None)?;
            Ok(top.layers_below()?.first().copied().unwrap_or(top.id()))
        });
        lowest.is_ok_and(|lowest| lowest == base)
    }

    /// Removes the layers of these slots that no file names. A failure leaves that to the next call.
    pub(crate) fn sweep(&self, edit: &mut Edit<'_>, stems: &[Stem]) {
        let _ = stems.iter().try_for_each(|stem| self.try_sweep(edit, stem));
    }

    /// A delta that is too damaged to name its layers would lose them to the next sweep. If no
    /// other file needs their base, this sets aside the newest save that they make.
    pub(crate) fn keep_orphans(&self, edit: &mut Edit<'_>, stem: &Stem) -> Result<(), Error> {
        let unneeded = unless_unreadable(self.unneeded_layers(edit, stem))?.unwrap_or_default();
        let mut orphans = Vec::new();
        for id in &unneeded {
            let file = self.folder.open_listed(&stem.layer_file(*id))?;
            let below = unless_unreadable(self.layers_below(&file))?;
            let below = below.filter(|below| unneeded.contains(below.first().unwrap_or(id)));
            orphans.extend(below.map(|below| (below.len(), file)));
        }
        orphans.sort_by_key(|(height, _)| Reverse(*height));
        for (_, file) in &orphans {
            let whole = self.options.check(file).and_then(|()| self.export(file));
            if let Some(whole) = unless_unreadable(whole)? {
                return edit.keep_bytes(stem, KeptKind::SetAside, &whole);
            }
        }
        Ok(())
    }

    fn unneeded_layers(&self, edit: &Edit<'_>, stem: &Stem) -> Result<Vec<LayerId>, Error> {
        let mut layers = edit.layers(stem);
        if layers.is_empty() {
            return Ok(layers);
        }
        let mut needed = BTreeSet::new();
        for name in self.folder.whole().list()? {
            if stem.owns(&name) && LayerId::of_file(&name).is_none() {
                needed.extend(self.layers_below(&self.folder.open_listed(&name)?)?);
            }
        }
        layers.retain(|id| !needed.contains(id));
        Ok(layers)
    }

    /// For each layer, a slot that needs it and lacks it, as one that was renamed or copied by hand does.
    fn users_of_layers(&self) -> Result<BTreeMap<LayerId, Stem>, Error> {
        let (files, mut users) =
            (BTreeSet::from_iter(self.folder.whole().list()?), BTreeMap::new());
        for name in &files {
            let Some((stem, _)) = Stem::of_file(name) else { continue };
            let is_save = *name == stem.current_file() || Kept::parse(name).is_some();
            let file = match is_save.then(|| self.folder.open(name)) {
                Some(Ok(Some(file))) => file,
                // A file that cannot be opened may need any layer, but a folder needs none.
                Some(Err(error)) if !is_no_file(&error) => return Err(error),
                _ => continue,
            };
            for id in unless_unreadable(self.layers_below(&file))?.unwrap_or_default() {
                if !files.contains(&stem.layer_file(id)) {
                    users.insert(id, stem.clone());
                }
            }
        }
        Ok(users)
    }

    fn try_sweep(&self, edit: &mut Edit<'_>, stem: &Stem) -> Result<(), Error> {
        let unneeded = self.unneeded_layers(edit, stem)?;
        let users = if unneeded.is_empty() { BTreeMap::new() } else { self.users_of_layers()? };
        for id in unneeded {
            let name = stem.layer_file(id);
            if let Some(user) = users.get(&id) {
                edit.rename(&name, &user.layer_file(id))?;
                continue;
            }
            let file = self.folder.open_listed(&name)?;
            match Reader::open(file, &self.options.limits, None).and_then(|layer| layer.check()) {
                Err(error) if error.kind() == ErrorKind::Corrupt => {
                    edit.refile(&name, stem, KeptKind::SetAside)?
                }
                checked => checked.and_then(|()| edit.remove(&name))?,
            }
        }
        Ok(())
    }
}

fn fold(file: &OpenFile, options: &Options, sink: Sink<'_>) -> Result<(), Error> {
    let stack = Stack::open(file as &dyn Source, &options.limits, options.key.as_ref())?;
    if stack.top().is_signed() && options.key.is_none() {
        let message = "the save is signed, so folding its deltas needs its key";
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    let writer = Writer::new(&stack.top().schema()?, options.compression)?;
    let mut plan = writer.plan();
    stack.names().try_for_each(|name| plan.carry(name, &stack))?;
    let draft = plan.finish(&stack.top().extras()?, &options.limits)?;
    draft.write(stack.top().header(), options.key.as_ref(), sink)
}
