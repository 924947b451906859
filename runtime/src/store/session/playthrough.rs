//! What one save hands to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::{Access, Candidates, PartSource, next_seq};
use crate::file::format::Name;
use crate::file::newer::NewerData;
use crate::{Attachments, Header, Loaded, Mend, ModChanges};

/// What a slot carries from a load or a save to the next save, beside the value: its IDs, its
/// attachments, the entries that are not loaded, and the data of a newer build. Clones are cheap.
///
/// A [`Slot`](crate::Slot) and an [`Autosave`](crate::Autosave) look after their own.
#[derive(Clone)]
pub struct Playthrough {
    /// Names the running game in this process: the sequence number at which it was loaded or started.
    pub(crate) game: u64,
    pub(crate) carried: Arc<Carried>,
}

/// What a playthrough has from one load or save.
#[derive(Clone, Default)]
pub(crate) struct Carried {
    pub(crate) last: Option<Header>,
    pub(crate) attachments: Arc<Attachments>,
    pub(crate) mends: Vec<Mend>,
    pub(crate) newer: Option<Arc<NewerData>>,
    pub(crate) source: Option<Arc<PartSource>>,
}

impl Carried {
    pub(crate) fn of<T>(
        loaded: &Loaded<T>,
        newer: Option<NewerData>,
        source: Option<PartSource>,
    ) -> Self {
        Self {
            last: Some(loaded.header.clone()),
            attachments: Arc::new(loaded.attachments.clone()),
            mends: loaded.mends.clone(),
            newer: newer.map(Arc::new),
            source: source.map(Arc::new),
        }
    }
}

impl Default for Playthrough {
    fn default() -> Self {
        Self::of(Carried::default())
    }
}

impl Playthrough {
    /// Starts a new game, which takes nothing over from the save that it replaces.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn of(carried: Carried) -> Self {
        Self { game: next_seq(), carried: Arc::new(carried) }
    }

    /// Returns the header of the save that it last loaded or wrote.
    pub fn header(&self) -> Option<&Header> {
        self.carried.last.as_ref()
    }

    /// Returns the attachments of that save.
    pub fn attachments(&self) -> &Attachments {
        &self.carried.attachments
    }

    /// Returns the originals of the values that its saves had to mend, oldest first.
    pub fn mends(&self) -> &[Mend] {
        &self.carried.mends
    }

    pub(crate) fn source(&self) -> Option<&PartSource> {
        self.carried.source.as_deref()
    }

    /// Says whether it was loaded or saved on demand, so that the game's value may lack parts.
    pub(crate) fn is_partial(&self) -> bool {
        self.source().is_some_and(|source| source.is_partial)
    }

    /// Marks its mends as reported: once a load has warned of them, later loads need not.
    pub(crate) fn reported(mut self) -> Self {
        Arc::make_mut(&mut self.carried).mends.iter_mut().for_each(|mend| mend.is_reported = true);
        self
    }
}

impl fmt::Debug for Playthrough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playthrough")
            .field("header", &self.header())
            .field("attachments", &self.attachments().keys())
            .finish_non_exhaustive()
    }
}

/// What the game has said about its next save.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    /// The attachments to add. `None` removes one.
    pub(crate) attachments: BTreeMap<String, Option<Vec<u8>>>,
    pub(crate) mods: ModChanges,
    /// The parts to leave out.
    pub(crate) removals: BTreeSet<Name>,
    /// For an autosave: a save of its game that another handle has made meanwhile.
    pub(crate) other_save: Option<Arc<Access>>,
    /// For an autosave: a game that another handle loaded or started, which the value may be of.
    pub(crate) other_game: Option<(u64, Candidates)>,
}

impl Changes {
    pub(crate) fn add(&mut self, mut later: Self) {
        self.attachments.append(&mut later.attachments);
        self.mods.append(later.mods);
        self.removals.append(&mut later.removals);
        self.other_save = later.other_save.or(self.other_save.take());
        self.other_game = later.other_game;
    }

    /// Makes these changes, and before them adds the attachments that go with every save.
    pub(crate) fn apply(&self, always: &Attachments, to: &mut Arc<Attachments>) {
        let always = always.iter().map(|(name, bytes)| (name, Some(bytes)));
        let once = self.attachments.iter().map(|(name, bytes)| (name, bytes.as_ref()));
        for (name, bytes) in always.chain(once) {
            match bytes {
                _ if to.get(name) == bytes => None,
                Some(bytes) => Arc::make_mut(to).insert(name.clone(), bytes.clone()),
                None => Arc::make_mut(to).remove(name),
            };
        }
    }
}
