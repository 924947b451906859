//! The same walk, carried on past what it cannot read.

use super::{Mode, Walk};
use crate::payload::transcoder::{Meaning, Message, Node, NodeKind, Sequence, Style, Transcoder};
use crate::{Error, ErrorKind, Limits, Warning, WarningKind};

impl Transcoder {
    /// Returns what can be read of a damaged or invalid payload, as a canonical one. Each loss adds
    /// a warning with its path.
    ///
    /// A bad field takes its default. A bad element or entry is removed, except where its position
    /// has a meaning: there it takes the default too. Of two records with one `@key` the first
    /// stays. Broken encoding costs the rest of its message, and never reaches past its section.
    ///
    /// It fails only on the limits, or where a default cannot stand in for the lost value.
    pub fn salvage(
        &self,
        sections: &[&[u8]],
        limits: &Limits,
        losses: &mut Vec<Warning>,
    ) -> Result<Vec<u8>, Error> {
        let walk = self
            .walk(sections, limits, Mode::Salvage, false, None)
            .map_err(|failure| failure.error)?;
        // A default that stands in may bring a key of its own.
        let payload = self.canonical(&walk.out, limits, None)?;
        walk.report(WarningKind::Lost, "values were lost", losses);
        Ok(payload)
    }
}

impl<'a> Walk<'a> {
    /// Runs `attempt`. If that fails in a salvage, it is undone, and `stand_in` runs in its place.
    /// Says whether a value was written.
    #[inline]
    pub(super) fn or_else(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Result<(), Error>,
        stand_in: impl FnOnce(&mut Self) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        // A key with a part replaced would be another key.
        if self.mode != Mode::Salvage || self.in_key || self.in_ref {
            return attempt(self).map(|()| true);
        }
        let before = Checkpoint::of(self);
        match attempt(self) {
            Ok(()) => Ok(true),
            Err(error) => self.recover(error, &before, stand_in),
        }
    }

    #[cold]
    fn recover(
        &mut self,
        mut error: Error,
        before: &Checkpoint,
        stand_in: impl FnOnce(&mut Self) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        if error.kind() == ErrorKind::Limit {
            return Err(error);
        }
        before.restore(self);
        // Both walks must count the same mentions, and only one of them may come here.
        self.in_ref = true;
        let is_written = stand_in(self);
        self.in_ref = false;
        let outcome = match is_written {
            Ok(true) => "the default stands in",
            Ok(false) => "it was removed",
            Err(_) => return Err(error),
        };
        // The loss is this whole value, wherever inside it the fault lies. Only a map's entry has
        // its name in the error already.
        let place = error.path_mut().take_first_key();
        self.note(|_| Error::new(error.kind(), format!("{error}; {outcome}")).at(place));
        is_written
    }

    /// Writes the stand-in for an element: its default where later ones must not move, else
    /// nothing.
    pub(super) fn element_stand_in(
        &mut self,
        sequence: &Sequence,
        item: &Node,
        default: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        if sequence.len.is_some() {
            return default(self).map(|()| true);
        }
        // A made-up variant, ref or record would be worse than a gap.
        let is_positional = match &item.kind {
            _ if sequence.is_set || item.refers_to.is_some() => false,
            NodeKind::Number(number) => !matches!(number.meaning, Meaning::Enum(_)),
            NodeKind::Message(wrapper) => wrapper.style == Style::Single,
            _ => false,
        };
        let before = Checkpoint::of(self);
        let is_written = is_positional && default(self).is_ok();
        if !is_written {
            before.restore(self);
        }
        Ok(is_written)
    }

    /// Handles broken encoding after the record `last_id`. In a salvage, the fields before it stay.
    pub(super) fn cut_off(
        &mut self,
        message: &Message,
        last_id: u32,
        error: Error,
    ) -> Result<(), Error> {
        let has_fields = matches!(message.style, Style::Struct | Style::Tuple);
        let has_its_key = self.depth == 1 || message.key().is_none_or(|key| key.id <= last_id);
        if self.mode != Mode::Salvage || self.in_key || self.in_ref || !has_fields || !has_its_key {
            return Err(error);
        }
        let whole = if self.depth == 1 { "section" } else { "struct" };
        let message = format!("{}; the {whole} is lost from here on", error.message());
        self.note(|_| Error::new(error.kind(), message).at(error.path().clone()));
        Ok(())
    }
}

/// What a failed attempt leaves changed.
struct Checkpoint {
    out: usize,
    runs: usize,
    depth: usize,
    notes: usize,
    unlisted: usize,
    mentioned: usize,
}

impl Checkpoint {
    fn of(walk: &Walk<'_>) -> Self {
        let Walk { depth, unlisted, mentioned, .. } = *walk;
        let (out, runs, notes) = (walk.out.len(), walk.runs.len(), walk.notes.len());
        Self { out, runs, depth, notes, unlisted, mentioned }
    }

    fn restore(&self, walk: &mut Walk<'_>) {
        walk.out.truncate(self.out);
        walk.runs.truncate(self.runs);
        walk.notes.truncate(self.notes);
        (walk.depth, walk.unlisted) = (self.depth, self.unlisted);
        walk.forget(self.mentioned..walk.mentioned);
    }
}
