//! Gives a save that the command writes its place in sync.

use savewright_model::Timeline;

use super::{Document, SaveFile};
use crate::file::header::ancestry::RunKind;
use crate::store::revision::{named_by, superseding};
use crate::{Error, Header, Options, Stamp, Uuid};

/// The save of the same root that a document is about to replace.
struct Replaced {
    /// As sync knows it.
    header: Header,
    /// Whether its checksums hold. A damaged file may be sound on another device, so nothing may
    /// claim to follow it.
    is_whole: bool,
}

impl Document {
    /// Works like [`into_bytes`](Self::into_bytes), for a file that takes the place of `old`.
    ///
    /// An edit is a new revision, which descends from the save that it was made from and from `old`.
    /// A mere change of form keeps its revision, unless sync would then bring `old` back.
    pub fn into_bytes_over<E: From<Error>>(
        mut self,
        old: Option<&SaveFile>,
        options: &Options,
        history: impl FnOnce(&Header) -> Result<Timeline, E>,
    ) -> Result<Vec<u8>, Error> {
        let keyless = Options::new().limits(options.limits);
        self.canonicalize(options)?;
        let replaced = old.and_then(|old| Replaced::of(old, &self.header.root, &keyless));
        let Some((old, replaced)) = old.zip(replaced) else {
            // Sync names a save with no revision by its bytes, so an edit of one shows by itself.
            if self.is_edited && self.header.revision != Uuid::NIL {
                self.restamp(Stamp::after(&self.header));
            }
            return self.write(options);
        };
        if self.is_held_by(old, &keyless, history) {
            self.is_edited = false;
            if self.header.revision == Uuid::NIL && self.write(options)? != old.bytes {
                self.header = replaced.header;
            }
        } else if self.is_edited || !replaced.yields_to(&self.header) {
            self.restamp(replaced.stamp_for(&self.header));
        }
        self.write(options)
    }

    /// Says whether the file is this very save, in whatever form.
    fn is_held_by<E: From<Error>>(
        &self,
        file: &SaveFile,
        options: &Options,
        history: impl FnOnce(&Header) -> Result<Timeline, E>,
    ) -> bool {
        Self::read(file, options, history).is_ok_and(|mut held| {
            let is_as_stamped = !held.is_edited || held.header.revision == Uuid::NIL;
            let digest = held.canonicalize(options).and_then(|()| held.digest());
            is_as_stamped && digest.is_ok_and(|digest| self.digest().ok() == Some(digest))
        })
    }

    /// Gives the header a new stamp. The time stays, since it tells the player when the game was
    /// played.
    fn restamp(&mut self, mut stamp: Stamp) {
        stamp.place(self.header.saved_at, self.header.order());
        self.header = self.header.restamped(stamp);
        self.is_edited = false;
    }
}

impl Replaced {
    fn of(file: &SaveFile, root: &str, options: &Options) -> Option<Self> {
        let header = options.header_from(file).ok().filter(|header| header.root == root)?;
        let is_named = header.revision != Uuid::NIL;
        let header = if is_named { header } else { named_by(&file.bytes, header) };
        Some(Self { header, is_whole: options.check(file).is_ok() })
    }

    /// Says whether a save with this header can take its place as it is.
    fn yields_to(&self, new: &Header) -> bool {
        match self.is_whole {
            true => new.revision != self.header.revision && new.includes(&self.header),
            false => new.generation >= self.header.generation,
        }
    }

    /// Makes the stamp of a new revision that is made from `source`.
    fn stamp_for(&self, source: &Header) -> Stamp {
        let mut stamp = if !self.is_whole || source.includes(&self.header) {
            Stamp::after(source)
        } else if source.revision == Uuid::NIL {
            Stamp::replacing(Some(source), Some(&self.header), RunKind::Overwrite)
        } else {
            superseding(source, &self.header)
        };
        // A slot's generation never falls, or the game would take the save for a rollback.
        stamp.generation = stamp.generation.max(self.header.generation.saturating_add(1));
        stamp
    }
}
