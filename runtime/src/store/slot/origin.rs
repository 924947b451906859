//! Decides which playthrough a value belongs to. The value itself cannot say.
//!
//! A handle that has loaded, saved or been told knows the [`Origin`] of its values. Any other asks
//! the session for [`Candidates`]. Either way the answer is a [`Parent`] for the next save.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Payload, Slot};
use crate::file::header::lineage::Point;
use crate::store::errors::{quoted, unless_unreadable};
use crate::store::ring::Ring;
use crate::store::session::{
    Access, AccessKind, Candidates, Changes, attachment_hashes, next_seq, part_hash,
};
use crate::{Error, ErrorKind, Header, Loaded, Playthrough, Root, Store};

/// What is known of the save that a value was played on from.
#[derive(Clone)]
pub(crate) enum Origin {
    Known(Parent),
    Unknown(Candidates),
}

/// What a save goes on from.
#[derive(Clone)]
pub(crate) struct Parent {
    pub(crate) playthrough: Playthrough,
    /// In sync, the save takes the place of this one and of its own ancestors, and of no other.
    /// With `None`, it takes the place of whatever is there.
    pub(crate) replaces: Option<Point>,
    /// Whether the playthrough was started because nothing said which game the value was.
    pub(super) is_guess: bool,
    /// A new playthrough takes this save's ID and counts its play on, though it does not descend
    /// from it. Otherwise a game that is never sure would push every other out of the superseded.
    pub(super) counts_with: Option<Arc<Access>>,
}

impl Parent {
    pub(crate) fn replacing(playthrough: Playthrough, replaces: Option<Point>) -> Self {
        Self { playthrough, replaces, is_guess: false, counts_with: None }
    }

    /// Says whether the game has seen the save with this header, or has played on from it.
    pub(super) fn has_seen(&self, header: &Header) -> bool {
        self.replaces == Some(header.point())
            || self.playthrough.header().is_some_and(|last| last.descends_from(header))
    }
}

impl From<Playthrough> for Parent {
    fn from(playthrough: Playthrough) -> Self {
        Self::replacing(playthrough, None)
    }
}

impl<T: Root> Slot<T> {
    /// Finds the playthrough that a value which this handle saves belongs to. A value that
    /// replaces the slot's save by force has not come from that save.
    pub(super) fn parent(&mut self, payload: &Payload, is_forced: bool) -> Result<Parent, Error> {
        self.catch_up()?;
        if let Some(own) = &self.playthrough {
            return Ok(own.clone().into());
        }
        let mut candidates = self.store.session.candidates::<T>(false, |slot| slot == self.name);
        if is_forced {
            candidates.same = None;
            candidates.sources.retain(|source| source.slot != self.name);
        }
        candidates.parent::<T>(&self.store, payload, &self.changes)
    }

    /// Goes on from what other handles of the same game have saved.
    pub(super) fn catch_up(&mut self) -> Result<(), Error> {
        let (Some(own), session) = (&self.playthrough, &self.store.session) else { return Ok(()) };
        if own.is_partial() {
            session.flush_autosaves::<T>(own.game, std::ptr::null())?;
        }
        let is_wanted =
            |other: &Access| own.is_continued_by(other, false, |slot| slot == self.name);
        let (now, other) = (next_seq(), session.save_since::<T>(self.since, is_wanted));
        self.playthrough = Some(own.clone().caught_up::<T>(&self.store, other.as_deref())?);
        self.since = now;
        Ok(())
    }
}

impl Candidates {
    /// Goes on where the origin is certain, and otherwise starts a playthrough if that loses nothing.
    pub(crate) fn parent<T: Root>(
        &self,
        store: &Store,
        payload: &Payload,
        changes: &Changes,
    ) -> Result<Parent, Error> {
        if let Some(parent) = self.certain::<T>(store)? {
            return Ok(parent);
        }
        for source in &self.sources {
            if let Some(stake) = at_stake::<T>(source, store, payload, changes)? {
                let message = format!(
                    "nothing says which game this value belongs to, and if it came from the slot \
                     {}, this save would lose {stake}; to go on with that game, save through the \
                     handle that loaded it (`save_as`, `autosave`) or `follow` its playthrough; \
                     for another game, call `new_game` first; if a load was only a look, give \
                     the autosave `ignore_other_loads`",
                    quoted(&source.slot)
                );
                return Err(Error::new(ErrorKind::Invalid, message));
            }
        }
        let playthrough = Playthrough { game: self.seq, ..Playthrough::new() };
        Ok(Parent { playthrough, replaces: None, is_guess: true, counts_with: self.guess.clone() })
    }

    /// Gives the parent if the process last loaded or saved the very slot that the value goes to.
    pub(super) fn certain<T: Root>(&self, store: &Store) -> Result<Option<Parent>, Error> {
        let Some(same) = &self.same else { return Ok(None) };
        Ok(playthrough_of::<T>(same, store)?.map(|playthrough| Parent {
            is_guess: same.is_guess,
            ..Parent::replacing(Playthrough { game: same.game, ..playthrough }, Some(same.current))
        }))
    }
}

impl Playthrough {
    /// Says whether another handle's save is of this very game, and not of one that began as a copy
    /// of it. `is_own` says which slots are those of the handle that asks.
    pub(crate) fn is_continued_by(
        &self,
        other: &Access,
        is_autosave: bool,
        is_own: impl Fn(&str) -> bool,
    ) -> bool {
        let (Some(last), Some(source)) = (self.header(), self.source()) else { return false };
        let ring = Ring::named_like(&other.slot).filter(|_| other.is_in_ring());
        let shares_a_slot = is_own(&source.name)
            || source.name == other.slot
            || ring.is_some_and(|ring| ring.number_of(&source.name).is_some());
        let is_itself = other.is_in_ring() == is_autosave && is_own(&other.slot);
        let involves_autosave = is_autosave || other.kind != AccessKind::Save;
        !other.is_load()
            && !is_itself
            && other.playthrough == last.playthrough
            && (source.is_partial && other.game == self.game && involves_autosave
                || shares_a_slot && other.is_in_ring() != is_autosave)
    }

    /// Goes on from the `other` handle's save, since a game with several handles saves through any.
    pub(crate) fn caught_up<T: Root>(
        self,
        store: &Store,
        other: Option<&Access>,
    ) -> Result<Self, Error> {
        let (Some(other), Some(last)) = (other, self.header()) else { return Ok(self) };
        if !self.is_partial() && !other.has_mends && other.attachments == attachment_hashes(&self) {
            return Ok(self);
        }
        let later = playthrough_of::<T>(other, store)?;
        let follows = |later: &Self| later.header().is_some_and(|own| own.descends_from(last));
        Ok(Self { game: self.game, ..later.filter(follows).unwrap_or_else(|| self.clone()) })
    }
}

/// Names what a value from this save would lose, if it started a new playthrough.
fn at_stake<T: Root>(
    source: &Access,
    store: &Store,
    payload: &Payload,
    changes: &Changes,
) -> Result<Option<String>, Error> {
    let is_given = |name: &String| {
        changes.attachments.contains_key(name) || store.options.attachments.contains_key(name)
    };
    let (of_mods, others): (Vec<_>, Vec<_>) = (source.attachments.keys())
        .filter(|name| !is_given(name))
        .partition(|name| changes.mods.has_attachment(name));
    let mut lost = others.first().copied();
    // A mod whose load failed attaches its default, which is no successor of that data.
    if lost.is_none()
        && !of_mods.is_empty()
        && let Some(earlier) = playthrough_of::<T>(source, store)?
    {
        lost = of_mods.into_iter().find(|name| {
            let old = earlier.attachments().get(*name);
            old.is_some_and(|old| changes.mods.needs(name, old, &store.options))
        });
    }
    if let Some(name) = lost {
        return Ok(Some(format!("the attachment {}", quoted(name))));
    }
    if source.parts.is_empty() {
        return Ok(None);
    }
    let held = payload.parts::<T>()?;
    let held: BTreeSet<_> = held.iter().chain(&changes.removals).map(part_hash).collect();
    let lacks_some = source.parts.iter().any(|part| !held.contains(part));
    Ok(lacks_some.then(|| "the entries that are not loaded".into()))
}

/// Gives the playthrough of an earlier load or save. If no handle holds it any more, it is read from
/// the file, which another process or a sync may have replaced since.
fn playthrough_of<T: Root>(access: &Access, store: &Store) -> Result<Option<Playthrough>, Error> {
    if let Some(carried) = access.held.upgrade() {
        return Ok(Some(Playthrough { game: access.game, carried }));
    }
    let lenient = store.any_generation();
    let lenient = if access.is_partial { lenient.on_demand() } else { lenient };
    let slot = Slot::<T>::unopened(lenient, &access.slot);
    let earlier = slot.kept()?.into_iter().map(|kept| kept.file);
    for name in [slot.prefix.current_file()].into_iter().chain(earlier) {
        let Some(file) = store.folder.open(&name)? else { continue };
        if slot.store.header_of(&file)?.is_some_and(|header| header.point() == access.point)
            && let Some((_, playthrough)) = unless_unreadable(slot.read(&file))?
        {
            return Ok(Some(playthrough));
        }
    }
    // Where that save has been damaged since, the one before it has most of what it had.
    let earlier = unless_unreadable(slot.read_or_fall_back(slot.current()?.as_ref()))?;
    let stands_in = |loaded: &Loaded<T>| {
        loaded.fallback.is_some() && loaded.header.playthrough == access.playthrough
    };
    Ok(earlier.filter(|(loaded, _)| stands_in(loaded)).map(|(_, playthrough)| playthrough))
}
