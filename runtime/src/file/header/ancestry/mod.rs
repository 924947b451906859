//! Which saves a save descends from, with no clock and no device ID.
//!
//! A *run* is a chain of saves, each the only one of its run to follow the one before. So a run's ID
//! and a generation name a save and all before it in that run, and a short list of such pairs names
//! a whole history. A run lives in one process's memory: an ID kept on disk would be duplicated by
//! copying a folder or restoring a backup, and two different saves would then pass for one.

mod bytes;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use twox_hash::XxHash64;

use super::tips;
use crate::{Header, Uuid};

/// Forgetting a run can only turn "ahead" into "diverged", which asks the player.
const MAX_RUNS: usize = 512;

/// What the saves of a run are to a sum. It is the low bits of the run's ID.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RunKind {
    /// Each goes on from the one that it replaces.
    Play = 0,
    /// An automatic merge, which adds nothing of its own.
    Merge = 1,
    /// Each holds a value from elsewhere: a choice, a deletion, a new game, another slot's save.
    Overwrite = 2,
}

impl RunKind {
    const MASK: u64 = 3;

    /// Returns the ID of the run that a save starts.
    fn start(self, revision: Uuid) -> u64 {
        XxHash64::oneshot(0, revision.as_bytes()) & !Self::MASK | self as u64
    }

    fn has(self, id: u64) -> bool {
        id & Self::MASK == self as u64
    }
}

/// `None` is a save that starts a run, and descends from nothing.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Ancestry(Option<Arc<Runs>>);

#[derive(PartialEq, Eq)]
struct Runs {
    own: u64,
    /// The highest [`Run::since`] among the runs that were forgotten, or 0.
    horizon: u64,
    /// The last to be forgotten come first.
    earlier: Vec<Run>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Run {
    id: u64,
    /// That of the last save of the run that is an ancestor.
    generation: u64,
    /// The generation at which this history last took in something of the run.
    since: u64,
}

impl Ancestry {
    pub(crate) const NONE: Self = Self(None);

    /// Makes the ancestry of the save `revision`, which follows `parent`.
    pub(crate) fn after(parent: &Header, revision: Uuid, kind: RunKind) -> Self {
        if tips::take(parent.revision) && kind.has(parent.own_run().id) {
            let earlier = parent.runs().skip(1).collect();
            return Self::new(parent.own_run().id, parent.horizon(), earlier);
        }
        Self::new(kind.start(revision), parent.horizon(), parent.runs().collect())
    }

    /// Makes the ancestry of the save `revision`, which follows both, and whose generation is above
    /// theirs.
    pub(crate) fn joining(parents: [&Header; 2], revision: Uuid, kind: RunKind) -> Self {
        let now = parents[0].generation.max(parents[1].generation).saturating_add(1);
        let [a, b] = parents.map(Header::runs_by_id);
        let joined = |id: &u64| match (a.get(id), b.get(id)) {
            (Some(a), Some(b)) if a.generation == b.generation => {
                Run { since: a.since.max(b.since), ..*a }
            }
            (a, b) => {
                let generation = a.into_iter().chain(b).map(|run| run.generation).max();
                Run { id: *id, generation: generation.unwrap_or_default(), since: now }
            }
        };
        let ids = a.keys().chain(b.keys().filter(|id| !a.contains_key(id)));
        let mut earlier: Vec<_> = ids.map(joined).collect();
        // However old a parent is, the result must be seen to follow it.
        let tips = parents.map(|parent| parent.own_run().id);
        earlier.sort_by_key(|run| {
            Reverse((tips.contains(&run.id), run.since, run.generation, run.id))
        });
        Self::new(kind.start(revision), parents[0].horizon().max(parents[1].horizon()), earlier)
    }

    /// Makes the ancestry of what was salvaged of a save, which starts a run with this ID.
    pub(crate) fn in_part(save: &Header, id: Uuid) -> Self {
        tips::take(save.revision);
        let mut earlier: Vec<_> = save.runs().collect();
        earlier[0].generation = save.generation.saturating_sub(1);
        Self::new(RunKind::Overwrite.start(id), save.horizon(), earlier)
    }

    fn new(own: u64, horizon: u64, mut earlier: Vec<Run>) -> Self {
        let forgotten = earlier.drain(earlier.len().min(MAX_RUNS)..);
        let horizon = forgotten.map(|run| run.since).fold(horizon, u64::max);
        Self(Some(Arc::new(Runs { own, horizon, earlier })))
    }
}

impl Header {
    /// Says whether it is known to be `other`, or to descend from it.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        let wanted = other.own_run();
        let reaches = |run: Run| run.id == wanted.id && run.generation >= wanted.generation;
        let follows = || self.generation > other.generation && self.runs().any(reaches);
        other.revision != Uuid::NIL && (self.revision == other.revision || follows())
    }

    /// Says whether the two are known to share no save.
    pub(crate) fn is_unrelated_to(&self, other: &Self) -> bool {
        let theirs = other.runs_by_id();
        self.playthrough != other.playthrough
            && ![self.playthrough, other.playthrough].contains(&Uuid::NIL)
            && self.horizon().max(other.horizon()) == 0
            && !self.runs().any(|run| theirs.contains_key(&run.id))
    }

    /// Says whether its history has an overwrite that the other's lacks.
    pub(crate) fn overwrites_beyond(&self, other: &Self) -> bool {
        let theirs = other.runs_by_id();
        let is_new = |run: &Run| match theirs.get(&run.id) {
            Some(known) => known.generation < run.generation,
            // The other may have forgotten it. No base is that old.
            None => run.since > other.horizon(),
        };
        self.runs().any(|run| RunKind::Overwrite.has(run.id) && is_new(&run))
    }

    /// Says whether its history is known to hold exactly the edits that the two histories share.
    pub(crate) fn is_base_of(&self, sides: [&Self; 2]) -> bool {
        let [own, a, b] = [self, sides[0], sides[1]].map(Self::runs_by_id);
        let reach = |runs: &BTreeMap<u64, Run>, id| runs.get(id).map(|run| run.generation);
        let shared = |id| reach(&a, id).min(reach(&b, id));
        let is_edit = |id: &&u64| !RunKind::Merge.has(**id);
        let horizon = sides[0].horizon().max(sides[1].horizon());
        let holds_no_more = if horizon.max(self.horizon()) == 0 {
            own.keys().filter(is_edit).all(|id| reach(&own, id) <= shared(id))
        } else {
            // What a side took in after this save has a later `since`, so none of it is forgotten.
            horizon <= self.generation && sides.iter().all(|side| side.includes(self))
        };
        holds_no_more && a.keys().filter(is_edit).all(|id| shared(id) <= reach(&own, id))
    }

    fn own_run(&self) -> Run {
        let own = self.ancestry.0.as_ref().map(|runs| runs.own);
        let id = own.unwrap_or_else(|| RunKind::Play.start(self.revision));
        Run { id, generation: self.generation, since: self.generation }
    }

    fn runs(&self) -> impl Iterator<Item = Run> {
        let earlier = self.ancestry.0.iter().flat_map(|runs| runs.earlier.iter().copied());
        std::iter::once(self.own_run()).chain(earlier)
    }

    fn runs_by_id(&self) -> BTreeMap<u64, Run> {
        self.runs().map(|run| (run.id, run)).collect()
    }

    fn horizon(&self) -> u64 {
        self.ancestry.0.as_ref().map_or(0, |runs| runs.horizon)
    }
}

impl fmt::Debug for Ancestry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} earlier runs", self.0.as_ref().map_or(0, |runs| runs.earlier.len()))
    }
}
