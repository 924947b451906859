//! Saves into a slot, in the steps that docs/ARCHITECTURE.md numbers.

use super::decide::{Facts, Fate, OldFile, SyncedSave, decide};
use super::{Parent, Payload, SaveMode, Slot};
use crate::file::format::LayerId;
use crate::file::header::ancestry::RunKind;
use crate::file::mend;
use crate::store::errors::unless_unreadable;
use crate::store::folder::{FolderEdit, Prefix};
use crate::store::ring::{Ring, RingSlot};
use crate::store::session::{Access, AccessKind, next_seq};
use crate::{
    Error, Header, KeptKind, ModChanges, Playthrough, Root, Saved, Stamp, Timestamp, Warning,
    Warnings,
};

impl<T: Root> Slot<T> {
    /// Saves. When it returns `Ok` the save is on disk; whatever happens, the slot loads as the old
    /// save or the new one. A value that breaks the schema is [mended](crate::Mend).
    ///
    /// The old save becomes a backup, or is set aside if it is damaged. If it is too new, fails to
    /// migrate or is not this game's, that error is returned and nothing is written. If it is not
    /// the one that this handle last saw, the error is [`Stale`](crate::ErrorKind::Stale). If the value
    /// may belong to another save, whose attachments or unloaded entries it would lose, the error
    /// is [`Invalid`](crate::ErrorKind::Invalid).
    ///
    /// A mend adds little time to a large save, unless it lies in a set, a list of numbers, a key, or a
    /// collection that is too long or has a `@range`.
    pub fn save(&mut self, value: &T) -> Result<Saved, Error> {
        self.save_value(value, SaveMode::Save)
    }

    /// Saves this handle's game in the slot `name`, with its attachments and all its entries. The
    /// handle stays on its own slot, and its next save goes on from this one.
    pub fn save_as(&mut self, name: impl AsRef<str>, value: &T) -> Result<Saved, Error> {
        if Prefix::of(name.as_ref()) == self.prefix {
            return self.save(value);
        }
        let mut payload = self.store.encode(value)?;
        let parent = self.parent(&payload, false)?.playthrough.into();
        let mut other = self.store.slot::<T>(name)?;
        other.changes.clone_from(&self.changes);
        let saved = other.save_payload(&mut payload, parent, SaveMode::Save)?;
        self.follow(other.playthrough.unwrap_or_default());
        self.changes = other.changes;
        Ok(saved)
    }

    /// Sets aside whatever the slot holds, then saves. Unless this handle has loaded or
    /// [follows](Self::follow) a playthrough, a new one starts.
    pub fn replace(&mut self, value: &T) -> Result<Saved, Error> {
        self.save_value(value, SaveMode::Replace)
    }

    fn save_value(&mut self, value: &T, mode: SaveMode) -> Result<Saved, Error> {
        let mut payload = self.store.encode(value)?;
        let parent = self.parent(&payload, mode == SaveMode::Replace)?;
        self.save_payload(&mut payload, parent, mode)
    }

    /// Makes the payload the slot's current save. Every save of a slot or an autosave comes here.
    pub(crate) fn save_payload(
        &mut self,
        payload: &mut Payload,
        parent: Parent,
        mode: SaveMode,
    ) -> Result<Saved, Error> {
        // 1. Take the lock, look at what the slot holds, and decide whether it may be replaced.
        let folder = self.store.folder.clone();
        let mut edit = FolderEdit::begin(&folder)?;
        let members = self.join_ring()?;
        let family = self.family(&members);
        edit.number_after(&family);
        let (old, mut stamp) = decide(mode, &parent, self.inspect(&edit, &members, &parent)?)?;
        let seq = self.set_time_and_order(&mut stamp, mode);

        // 2. Write a temporary file, and sync it.
        let below = old.delta_may_lie_on(self.store.is_on_demand);
        let new = self.compose(&edit, payload, stamp, below, parent.playthrough)?;

        // 3. Give the current file a second name, and sync the folder.
        self.keep_old(&mut edit, &old, &new.header, new.layers.last())?;

        // 4. Rename the temporary file over the current one, and sync the folder.
        (self.seen, self.attempted) = (old.header, Some(new.header.clone()));
        edit.commit(new.staged, &self.prefix.current_file())?;
        self.go_on_from_save(new.playthrough, mode, |access| {
            (access.seq, access.is_guess) = (seq, parent.is_guess);
            access.has_unloaded_parts = new.has_unloaded_parts;
        });

        // 5. Remove the oldest backup, and the layers that nothing lies on any more.
        self.tidy_after(&mut edit, &family, &new.header, new.layers.first().copied())?;
        Ok(saved(new.header, payload, new.warnings))
    }

    /// Keeps a snapshot of a game that the player has since chosen against, beside that game's save.
    pub(crate) fn keep_as_loser(
        &mut self,
        payload: &mut Payload,
        from: Playthrough,
    ) -> Result<Saved, Error> {
        let folder = self.store.folder.clone();
        let mut edit = FolderEdit::begin(&folder)?;
        let stamp = Stamp::replacing(from.header(), from.header(), RunKind::Play);
        let composed = self.compose(&edit, payload, stamp, None, from)?;
        let kept = edit.next_kept(&self.prefix, KeptKind::Conflict);
        edit.commit(composed.staged, &kept)?;
        self.follow(composed.playthrough);
        Ok(saved(composed.header, payload, composed.warnings))
    }

    /// Reads all that [`decide`] must know of the slot and its ring.
    fn inspect(
        &self,
        edit: &FolderEdit<'_>,
        members: &[RingSlot],
        parent: &Parent,
    ) -> Result<Facts<'_>, Error> {
        let (header, loads) = match self.current()?.map(|file| (self.verify(&file), file)) {
            None => (None, None),
            Some((Ok(header), _)) => (Some(header), Some(Ok(()))),
            Some((Err(error), file)) => {
                (self.store.header_of(&file)?, Some(Err(self.blame(error))))
            }
        };
        let newest = members.first().filter(|newest| newest.rank.is_some());
        let intact = header.as_ref().filter(|_| matches!(loads, Some(Ok(()))));
        let newest_in_ring = newest.and_then(|newest| newest.header.clone());
        for header in header.iter().chain(&newest_in_ring) {
            self.store.session.raise_order(header.order());
        }
        Ok(Facts {
            slot: &self.name,
            ring_mark: self.ring.as_ref().map_or(0, Ring::mark),
            seen: self.seen.as_ref(),
            own: [self.attempted.clone(), self.store.session.moved_into(&self.name)],
            synced: self.synced_save(intact, newest, parent)?,
            deleted: self.store.deleted_header(edit, &self.home()).transpose(),
            loads,
            header,
            newest_in_ring,
        })
    }

    /// Finds the save that other devices know as this slot's: its `intact` one, or its ring's `newest`.
    /// A damaged one does not count, since it may be intact elsewhere.
    fn synced_save(
        &self,
        intact: Option<&Header>,
        newest: Option<&RingSlot>,
        parent: &Parent,
    ) -> Result<Option<SyncedSave>, Error> {
        let (file, header) = match (newest, intact) {
            (Some(RingSlot { name, header: Some(header), .. }), _) if *name != self.name => {
                let file = Prefix::of(name).current_file();
                let loads = |file| unless_unreadable(self.verify(&file)).map(|own| own.is_some());
                if !parent.has_seen(header)
                    && !self.store.folder.open(&file)?.map_or(Ok(false), loads)?
                {
                    return Ok(None);
                }
                (file, header)
            }
            (_, Some(header)) => (self.prefix.current_file(), header),
            _ => return Ok(None),
        };
        let identified = self.store.identified(&file, header.clone())?;
        let is_current = file == self.prefix.current_file();
        Ok(Some(SyncedSave { header: header.clone(), identified, is_current }))
    }

    /// Places the save in a load menu. Returns the sequence number at which it was handed over.
    fn set_time_and_order(&self, stamp: &mut Stamp, mode: SaveMode) -> u64 {
        let seq = if let SaveMode::Autosave { seq, .. } = mode { seq } else { next_seq() };
        let now = self.store.clock.as_ref().map_or_else(Timestamp::now, |clock| clock());
        // A file that cannot be read is listed last, so it needs no room.
        let highest_order = || {
            let files = self.store.folder.list().ok()?.into_iter();
            let saves = files.filter(|file| file.ends_with(".sav"));
            saves.filter_map(|file| Some(self.store.header_in(&file).ok()??.order())).max()
        };
        stamp.place(now, self.store.session.next_order(now, seq, highest_order));
        seq
    }

    /// Gives the current file the names that it needs once `new` has replaced it. If `new` is a
    /// delta, the current file becomes its top `layer`.
    fn keep_old(
        &self,
        edit: &mut FolderEdit<'_>,
        old: &OldFile,
        new: &Header,
        layer: Option<&LayerId>,
    ) -> Result<(), Error> {
        if let Some(layer) = layer {
            edit.link_layer(&self.prefix, *layer)?;
        }
        edit.record_name(&self.prefix, &self.name)?;
        if old.fate == Fate::SetAside {
            self.store.keep_orphans(edit, &self.prefix)?;
        }
        match old.kept_as(new, self.store.backups) {
            Some(kind) => edit.keep(&self.prefix, kind),
            None if layer.is_some() => edit.sync_names(),
            None => Ok(()),
        }
    }

    /// Moves the handle and the session on to the save that is now on disk.
    fn go_on_from_save(
        &mut self,
        saved: Playthrough,
        mode: SaveMode,
        adjust: impl FnOnce(&mut Access),
    ) {
        self.seen = self.attempted.take();
        self.hold(&saved);
        let kind = match mode {
            SaveMode::Save | SaveMode::Replace => AccessKind::Save,
            SaveMode::SaveAs => AccessKind::SaveAs,
            SaveMode::Autosave { .. } => AccessKind::Autosave,
        };
        self.record(kind, &saved, adjust);
        self.follow(saved);
        self.changes.attachments.clear();
        self.changes.mods = ModChanges::default();
    }
}

fn saved(header: Header, payload: &Payload, of_mods: Vec<Warning>) -> Saved {
    let mut warnings = Warnings::from(payload.warnings.clone());
    warnings.add(mend::warnings(&payload.mends));
    warnings.add(of_mods);
    Saved { header, warnings }
}
