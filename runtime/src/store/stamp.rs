//! Gives a save its place: in its playthrough, in sync, and in a load menu.

use super::clues::Start;
use super::edit::Edit;
use super::name::Stem;
use super::ring::{Member, Ring};
use super::save::{Found, Mode};
use super::{Slot, Store, unless_unreadable};
use crate::file::header::ancestry::RunKind;
use crate::payload::migrate::timeline_of;
use crate::{Error, Header, Root, Stamp, Timestamp};

impl<T: Root> Slot<T> {
    pub(crate) fn next_stamp(
        &self,
        edit: &Edit<'_>,
        start: &Start,
        found: &Found,
        members: &[Member],
        mode: Mode,
        handed_over: u64,
    ) -> Result<Stamp, Error> {
        let last = start.playthrough.last.as_ref();
        let newest =
            members.first().filter(|own| own.rank(timeline_of::<T>().identity()).is_some());
        let mut stamp =
            if let Some((file, replaced)) = self.replaced_in_sync(start, found, newest)? {
                let goes_on = mode != Mode::Replace && last == Some(&replaced);
                let kind = if goes_on { RunKind::Play } else { RunKind::Overwrite };
                Stamp::replacing(last, Some(&self.store.identified(&file, replaced)?), kind)
            } else {
                let deleted = self.store.deleted_header(edit, &self.home())?;
                let deleted =
                    deleted.filter(|deleted| !last.is_some_and(|last| last.includes(deleted)));
                Stamp::replacing(last, deleted.as_ref().or(last), RunKind::Overwrite)
            };
        let replaced = newest.map_or(found.header(), |own| own.header.as_ref()).map(Header::point);
        if let Some(earlier) = start.counts_with.as_ref().filter(|own| replaced == Some(own.point))
        {
            stamp.playthrough = earlier.playthrough;
            stamp.lineage.set_depth(earlier.point.depth.saturating_add(1));
        }
        // A slot's generation never falls, so that one number per slot detects a rollback.
        let below = found.header().into_iter().chain(newest.and_then(|own| own.header.as_ref()));
        let floor = if let Mode::Autosave { floor, .. } = mode { floor } else { 0 };
        let floor = below.clone().map(|header| header.generation).fold(floor, u64::max);
        stamp.generation = stamp.generation.max(floor.saturating_add(1));

        let now = self.store.clock.as_ref().map_or_else(Timestamp::now, |clock| clock());
        below.for_each(|header| self.store.session.raise_order(header.order()));
        let order = self.store.session.next_order(now, handed_over, || self.store.highest_order());
        stamp.place(now, order);
        // A player may give a save of their own a name like an autosave's.
        let is_autosave = matches!(mode, Mode::Autosave { .. })
            || found.header().is_some_and(|old| !old.is_manual());
        stamp.lineage.set_ring(self.ring.as_ref().filter(|_| is_autosave).map_or(0, Ring::mark));
        Ok(stamp)
    }

    /// The save that this one takes the place of on other devices: the slot's, or a ring's `newest`.
    /// It is never one that the game has not seen, nor a damaged one, which may be sound elsewhere.
    fn replaced_in_sync(
        &self,
        start: &Start,
        found: &Found,
        newest: Option<&Member>,
    ) -> Result<Option<(String, Header)>, Error> {
        let last = start.playthrough.last.as_ref();
        let is_seen = |header: &Header| {
            start.replaces == Some(header.point())
                || last.is_some_and(|own| own.descends_from(header))
        };
        let (file, header) = match (newest, found) {
            (Some(Member { name, header: Some(header), .. }), _) if *name != self.name => {
                let name = Stem::of(name).current_file();
                let is_sound =
                    |file| unless_unreadable(self.sound_header(&file)).map(|own| own.is_some());
                if !is_seen(header)
                    && !self.store.folder.open(&name)?.map_or(Ok(false), is_sound)?
                {
                    return Ok(None);
                }
                (name, header)
            }
            (_, Found::Sound(header) | Found::GivenUp(header)) => {
                (self.stem.current_file(), header)
            }
            _ => return Ok(None),
        };
        Ok((start.replaces.is_none() || is_seen(header)).then(|| (file, header.clone())))
    }
}

impl Store {
    /// A file that cannot be read is listed last, so it needs no room.
    fn highest_order(&self) -> Option<i64> {
        let files = self.folder.list().ok()?.into_iter().filter(|file| file.ends_with(".sav"));
        files.filter_map(|file| Some(self.header_in(&file).ok()??.order())).max()
    }
}
