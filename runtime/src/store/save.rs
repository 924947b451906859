//! Saving into a slot: what may be replaced, and what is kept.

use super::clues::{Note, Start};
use super::compose::Composed;
use super::edit::Edit;
use super::name::Stem;
use super::open_file::OpenFile;
use super::payload::Payload;
use super::ring::Member;
use super::session::tick;
use super::{Playthrough, Slot, quoted};
use crate::file::header::ancestry::RunKind;
use crate::file::kept::KeptKind;
use crate::file::mend;
use crate::payload::migrate::timeline_of;
use crate::{Error, ErrorKind, Header, Root, Saved, Stamp, Warnings};

/// The file that a save is about to replace.
pub(crate) enum Found {
    Nothing,
    Sound(Header),
    /// A sound save that the handle has seen, and is replacing by force.
    GivenUp(Header),
    /// It is damaged, or is any other file that is being replaced by force. It may have a header.
    ToSetAside(Option<Header>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Save,
    Replace,
    /// A manual save through an autosave.
    SaveAs,
    /// A snapshot that was handed over at this tick, and whose generation must be above `floor`.
    Autosave {
        tick: u64,
        floor: u64,
    },
}

impl<T: Root> Slot<T> {
    /// Saves. When it returns `Ok` the save is on disk; whatever happens, the slot loads as the old
    /// save or the new one. A value that breaks the schema is [mended](crate::Mend).
    ///
    /// The old save becomes a backup, or is set aside if it is damaged. If it is too new, fails to
    /// migrate or is not this game's, that error is returned and nothing is written. If it is not
    /// the one that this handle last saw, the error is [`Stale`](ErrorKind::Stale). If the value
    /// may belong to another save, whose attachments or unloaded entries it would lose, the error
    /// is [`Invalid`](ErrorKind::Invalid).
    pub fn save(&mut self, value: &T) -> Result<Saved, Error> {
        self.save_value(value, Mode::Save)
    }

    /// Saves this handle's game in the slot `name`, with its attachments and all its entries. The
    /// handle stays on its own slot, and its next save goes on from this one.
    pub fn save_as(&mut self, name: impl AsRef<str>, value: &T) -> Result<Saved, Error> {
        if Stem::of(name.as_ref()) == self.stem {
            return self.save(value);
        }
        let mut payload = self.store.encode(value)?;
        let start = self.start(&payload, Mode::Save)?.playthrough.into();
        let mut other = self.store.slot::<T>(name)?;
        other.changes.clone_from(&self.changes);
        let saved = other.save_payload(&mut payload, start, Mode::Save)?;
        self.follow(other.playthrough.unwrap_or_default());
        self.changes = other.changes;
        Ok(saved)
    }

    /// Sets aside whatever the slot holds, then saves. Unless this handle has loaded or
    /// [follows](Self::follow) a playthrough, a new one starts.
    pub fn replace(&mut self, value: &T) -> Result<Saved, Error> {
        self.save_value(value, Mode::Replace)
    }

    fn save_value(&mut self, value: &T, mode: Mode) -> Result<Saved, Error> {
        let mut payload = self.store.encode(value)?;
        let start = self.start(&payload, mode)?;
        self.save_payload(&mut payload, start, mode)
    }

    /// Finds the playthrough that the value belongs to.
    fn start(&mut self, payload: &Payload, mode: Mode) -> Result<Start, Error> {
        self.catch_up()?;
        let Some(own) = &self.playthrough else {
            let mut clues = self.store.session.clues::<T>(false, |slot| slot == self.name);
            if mode == Mode::Replace {
                clues.same = None;
                clues.sources.retain(|source| source.slot != self.name);
            }
            return clues.start::<T>(&self.store, payload, &self.changes);
        };
        Ok(own.clone().into())
    }

    /// Goes on from what other handles of the same game have saved.
    pub(crate) fn catch_up(&mut self) -> Result<(), Error> {
        let (Some(own), session) = (&self.playthrough, &self.store.session) else { return Ok(()) };
        session.flush_autosaves::<T>(own, std::ptr::null())?;
        let is_wanted = |note: &Note| own.is_continued_by(note, false, |slot| slot == self.name);
        let (now, other) = (tick(), session.save_since::<T>(self.since, is_wanted));
        self.playthrough = Some(own.clone().caught_up::<T>(&self.store, other.as_deref())?);
        self.since = now;
        Ok(())
    }

    /// Takes the steps that docs/store.md numbers.
    pub(crate) fn save_payload(
        &mut self,
        payload: &mut Payload,
        start: Start,
        mode: Mode,
    ) -> Result<Saved, Error> {
        let folder = self.store.folder.clone();
        let mut edit = Edit::begin(&folder)?;
        let members = self.join_ring()?;
        let family = self.family(&members);
        edit.number_after(&family);
        let found = self.examine(mode, &start.playthrough)?;
        let handed_over = if let Mode::Autosave { tick, .. } = mode { tick } else { tick() };
        let stamp = self.next_stamp(&edit, &start, &found, &members, mode, handed_over)?;

        // A damaged part that is not loaded cannot be copied, so only a delta can keep the others.
        let ground =
            found.header().filter(|_| matches!(found, Found::Sound(_)) || self.store.is_on_demand);
        let Composed { staged, header, layers, playthrough, has_unloaded_parts } =
            self.compose(&edit, payload, stamp, ground, start.playthrough)?;
        let file = self.stem.current_file();
        if let Some(top) = layers.last() {
            edit.link_layer(&file, &self.stem, *top)?;
        }
        self.keep_replaced(&mut edit, &found, &header, !layers.is_empty())?;
        (self.seen, self.attempted) = (found.header().cloned(), Some(header.clone()));
        edit.commit(staged, &file)?;

        self.seen = self.attempted.take();
        self.hold(&playthrough);
        self.note(&playthrough, handed_over, |note| {
            (note.is_load, note.is_autosave) = (false, matches!(mode, Mode::Autosave { .. }));
            note.via_autosave = note.is_autosave || mode == Mode::SaveAs;
            (note.has_unloaded_parts, note.is_guess) = (has_unloaded_parts, start.is_guess);
        });
        self.follow(playthrough);
        self.changes.attachments.clear();
        self.rotate(&mut edit, &family, layers.first().copied());
        self.store.sweep(&mut edit, &family);
        self.copy_as_own(&mut edit, &header)?;
        Ok(saved(header, payload))
    }

    /// Keeps a snapshot of a game that the player has since chosen against, beside that game's save.
    pub(crate) fn keep_as_loser(
        &mut self,
        payload: &mut Payload,
        from: Playthrough,
    ) -> Result<Saved, Error> {
        let folder = self.store.folder.clone();
        let mut edit = Edit::begin(&folder)?;
        let stamp = Stamp::replacing(from.last.as_ref(), from.last.as_ref(), RunKind::Play);
        let composed = self.compose(&edit, payload, stamp, None, from)?;
        edit.keep_staged(&self.stem, KeptKind::Conflict, composed.staged)?;
        self.follow(composed.playthrough);
        Ok(saved(composed.header, payload))
    }

    /// Learns whether the slot is in a ring, and if so gives the ring's members.
    pub(crate) fn join_ring(&mut self) -> Result<Vec<Member>, Error> {
        if self.ring.is_none() {
            self.ring = self.store.ring_of(&self.name)?;
        }
        self.members()
    }

    /// Empty unless it is known to be in a ring.
    pub(crate) fn members(&self) -> Result<Vec<Member>, Error> {
        let root = timeline_of::<T>().identity();
        self.ring.as_ref().map_or(Ok(Vec::new()), |ring| ring.members(&self.store, root))
    }

    /// This slot, and then the other members.
    pub(crate) fn family(&self, members: &[Member]) -> Vec<Stem> {
        let others = members.iter().map(|member| Stem::of(&member.name));
        [self.stem.clone()].into_iter().chain(others.filter(|stem| *stem != self.stem)).collect()
    }

    /// Judges the current file.
    fn examine(&self, mode: Mode, playthrough: &Playthrough) -> Result<Found, Error> {
        let Some(file) = self.current()? else { return Ok(Found::Nothing) };
        if mode == Mode::Replace {
            return self.examine_forced(&file, playthrough);
        }
        match self.sound_header(&file).map_err(|error| self.blame(error)) {
            Ok(header) => self.check_fresh(header).map(Found::Sound),
            Err(error) if error.kind() != ErrorKind::Corrupt => Err(self.refusal(error)),
            Err(_) => {
                let header = self.store.header_of(&file)?;
                Ok(Found::ToSetAside(header.map(|header| self.check_fresh(header)).transpose()?))
            }
        }
    }

    /// What is given up goes on every device, so it must be whole and known to the game.
    fn examine_forced(&self, file: &OpenFile, playthrough: &Playthrough) -> Result<Found, Error> {
        let is_salvaged = |header: &Header| {
            let last = playthrough.last.as_ref();
            last.is_some_and(|last| last.revision == header.revision && last != header)
        };
        let is_sound = || self.sound_header(file).is_ok();
        Ok(match self.store.header_of(file)? {
            Some(header)
                if self.seen.as_ref() == Some(&header) && !is_salvaged(&header) && is_sound() =>
            {
                Found::GivenUp(header)
            }
            header => Found::ToSetAside(header),
        })
    }

    /// Gives the current file a second name, unless nothing needs it once `new` is there.
    fn keep_replaced(
        &self,
        edit: &mut Edit<'_>,
        found: &Found,
        new: &Header,
        is_layer: bool,
    ) -> Result<(), Error> {
        edit.record_name(&self.stem, &self.name)?;
        let kind = match found {
            Found::Nothing => return Ok(()),
            Found::Sound(old) if old.version != new.version => KeptKind::Original,
            Found::Sound(old) if self.store.backups == 0 && new.descends_from(old) => {
                return if is_layer { edit.sync_names() } else { Ok(()) };
            }
            Found::Sound(_) => KeptKind::Backup,
            Found::GivenUp(_) => KeptKind::SetAside,
            Found::ToSetAside(_) => {
                self.store.keep_orphans(edit, &self.stem)?;
                KeptKind::SetAside
            }
        };
        edit.keep(&self.stem, kind)
    }

    fn check_fresh(&self, header: Header) -> Result<Header, Error> {
        let is_seen = [&self.seen, &self.attempted].iter().any(|own| own.as_ref() == Some(&header));
        if is_seen || self.store.session.has_moved(&self.name, &header) {
            return Ok(header);
        }
        let message = format!(
            "the slot {} was saved by someone else since this handle last saw it; \
             `load` it, or `refresh` the handle to save over it",
            quoted(&self.name)
        );
        Err(Error::new(ErrorKind::Stale, message))
    }

    fn refusal(&self, cause: Error) -> Error {
        if cause.kind() == ErrorKind::Io {
            return cause;
        }
        let message = format!(
            "the slot {} holds a file that must not be lost (`replace` sets it aside): {}",
            quoted(&self.name),
            cause.message()
        );
        let kind = cause.kind();
        cause.reworded(kind, message)
    }
}

fn saved(header: Header, payload: &Payload) -> Saved {
    let mut warnings = Warnings::from(payload.warnings.clone());
    warnings.add(mend::warnings(&payload.mends));
    Saved { header, warnings }
}

impl Found {
    pub(crate) fn header(&self) -> Option<&Header> {
        match self {
            Self::Nothing => None,
            Self::Sound(header) | Self::GivenUp(header) => Some(header),
            Self::ToSetAside(header) => header.as_ref(),
        }
    }
}
