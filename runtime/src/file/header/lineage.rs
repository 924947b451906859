//! Which saves a save's *value* was played on from, and where it stands in a load menu.
//!
//! The [ancestry](crate::file::header::ancestry) cannot say that: it lists what a save may replace in sync, and a
//! new game may replace an old one. Runs work alike in both.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use twox_hash::XxHash64;

use super::{take_id, tips};
use crate::payload::wire::{put_varint, take_varint, unzigzag, zigzag};
use crate::{Header, Timestamp, Uuid};

/// Forgetting a run can only make a store keep a save that it might have removed.
const MAX_RUNS: usize = 64;
/// The least distance between the orders of two saves. It leaves room for an autosave that was
/// handed over between them, and written later.
pub(crate) const ORDER_STEP: i64 = 2;

/// `None` is a save of which only the parent is known.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Lineage(Option<Arc<Line>>);

#[derive(Clone, PartialEq, Eq)]
struct Line {
    /// How many microseconds after its own time the save is listed.
    lead: i64,
    /// The mark of the ring that it was written to, or 0.
    ring: u64,
    own: Point,
    /// The last ancestor in each earlier run. The last to be forgotten come first.
    earlier: Vec<Point>,
}

/// A state of play. Saves that differ only by their stamps share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    run: u64,
    /// How many saves lead up to it, itself included.
    pub(crate) depth: u64,
}

impl Point {
    fn starting(revision: Uuid, depth: u64) -> Self {
        Self { run: XxHash64::oneshot(1, revision.as_bytes()), depth }
    }

    fn as_tip(self) -> Uuid {
        Uuid::from_u128(u128::from(self.run) << 64 | u128::from(self.depth))
    }
}

impl Lineage {
    pub(crate) const NONE: Self = Self(None);

    /// Makes the lineage of the save `revision`, whose value was played on from that of `parent`.
    pub(crate) fn after(parent: Option<&Header>, revision: Uuid) -> Self {
        let depth = parent.map_or(0, |parent| parent.point().depth).saturating_add(1);
        let mut line = Line::at(Point::starting(revision, depth));
        if let Some(parent) = parent.filter(|parent| parent.revision != Uuid::NIL) {
            let goes_on = tips::take(parent.point().as_tip());
            if goes_on {
                line.own.run = parent.point().run;
            }
            line.earlier = parent.points().skip(goes_on.into()).take(MAX_RUNS).collect();
            line.ring = parent.ring_mark();
        }
        tips::add(line.own.as_tip());
        line.into()
    }

    /// Makes the lineage of the save `revision`, which holds the progress of both. Nothing in it is
    /// random.
    pub(crate) fn joining(parents: [&Header; 2], revision: Uuid) -> Self {
        let mut depths = BTreeMap::<u64, u64>::new();
        for point in parents.iter().flat_map(|parent| parent.points()) {
            let depth = depths.entry(point.run).or_default();
            *depth = point.depth.max(*depth);
        }
        let mut earlier: Vec<_> =
            depths.into_iter().map(|(run, depth)| Point { run, depth }).collect();
        earlier.sort_by_key(|point| Reverse(point.depth));
        earlier.truncate(MAX_RUNS);
        let own = Point::starting(revision, earlier[0].depth.saturating_add(1));
        let ring = parents[0].ring_mark().max(parents[1].ring_mark());
        Line { ring, earlier, ..Line::at(own) }.into()
    }

    /// Makes the lineage of another stamp on the very value that this save holds.
    pub(crate) fn same_as(save: &Header) -> Self {
        save.lineage.0.as_deref().cloned().unwrap_or_else(|| Line::at(save.point())).into()
    }

    /// Makes the lineage of what was salvaged of this save: as much play, but no descent from
    /// anything whole.
    pub(crate) fn in_part(save: &Header, revision: Uuid) -> Self {
        Line::at(Point::starting(revision, save.point().depth)).into()
    }

    /// Lists a save of this time at `order`.
    pub(crate) fn set_order(&mut self, saved_at: Timestamp, order: i64) {
        self.change(|line| line.lead = order.saturating_sub(microseconds(saved_at)));
    }

    pub(crate) fn set_depth(&mut self, depth: u64) {
        self.change(|line| line.own.depth = depth);
    }

    pub(crate) fn set_ring(&mut self, mark: u64) {
        self.change(|line| line.ring = mark);
    }

    fn change(&mut self, change: impl FnOnce(&mut Line)) {
        if let Some(line) = &mut self.0 {
            change(Arc::make_mut(line));
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Some(line) = &self.0 else { return Vec::new() };
        let mut bytes = Vec::new();
        put_varint(&mut bytes, zigzag(line.lead));
        put_varint(&mut bytes, line.ring);
        for point in [&line.own].into_iter().chain(&line.earlier) {
            bytes.extend(point.run.to_le_bytes());
            put_varint(&mut bytes, point.depth);
        }
        bytes
    }

    /// Reads what `to_bytes` wrote. Broken bytes count as none, which can only keep more saves.
    pub(crate) fn from_bytes(mut bytes: &[u8]) -> Self {
        let point =
            |bytes: &mut &[u8]| Some(Point { run: take_id(bytes)?, depth: take_varint(bytes)? });
        let mut read = || {
            let (lead, ring) = (unzigzag(take_varint(&mut bytes)?), take_varint(&mut bytes)?);
            let mut line = Line { lead, ring, ..Line::at(point(&mut bytes)?) };
            while !bytes.is_empty() {
                line.earlier.push(point(&mut bytes)?);
            }
            Some(Arc::new(line))
        };
        Self(read())
    }
}

impl Line {
    fn at(own: Point) -> Self {
        Self { lead: 0, ring: 0, own, earlier: Vec::new() }
    }
}

impl From<Line> for Lineage {
    fn from(line: Line) -> Self {
        Self(Some(Arc::new(line)))
    }
}

impl Header {
    /// Says whether its value is known to be that of `other`, or to have been played on from it.
    pub(crate) fn descends_from(&self, other: &Self) -> bool {
        let is_child = self.lineage.0.is_none() && self.parent == Some(other.revision);
        other.revision != Uuid::NIL && (is_child || self.reaches(other.point()))
    }

    pub(crate) fn reaches(&self, point: Point) -> bool {
        self.points().any(|own| own.run == point.run && own.depth >= point.depth)
    }

    pub(crate) fn point(&self) -> Point {
        let line = self.lineage.0.as_ref();
        line.map_or_else(|| Point::starting(self.revision, self.generation), |line| line.own)
    }

    /// Returns its place in a load menu, where higher is later. It follows the clock, but never
    /// goes back with it.
    pub(crate) fn order(&self) -> i64 {
        let lead = self.lineage.0.as_ref().map_or(0, |line| line.lead);
        microseconds(self.saved_at).saturating_add(lead)
    }

    /// Says whether it is known to be no autosave.
    pub(crate) fn is_manual(&self) -> bool {
        self.lineage.0.as_ref().is_some_and(|line| line.ring == 0)
    }

    pub(crate) fn ring_mark(&self) -> u64 {
        self.lineage.0.as_ref().map_or(0, |line| line.ring)
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        let earlier = self.lineage.0.iter().flat_map(|line| line.earlier.iter().copied());
        std::iter::once(self.point()).chain(earlier)
    }
}

/// Returns the order of a save of this time that comes after those with the `earlier` orders.
pub(crate) fn order_after(now: Timestamp, earlier: impl IntoIterator<Item = i64>) -> i64 {
    let earliest = earlier.into_iter().map(|order| order.saturating_add(ORDER_STEP));
    earliest.fold(microseconds(now), i64::max)
}

fn microseconds(time: Timestamp) -> i64 {
    time.seconds().saturating_mul(1_000_000).saturating_add((time.nanos() / 1000).into())
}

impl fmt::Debug for Lineage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} earlier runs", self.0.as_ref().map_or(0, |line| line.earlier.len()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Stamp;

    #[test]
    fn descent_is_never_claimed_wrongly_and_recent_descent_is_known() {
        let header = |stamp| Header::stamped("Game".into(), 1.into(), stamp);
        let mut saves = vec![(header(Stamp::first()), BTreeSet::from([0]))];
        for index in 1..400_usize {
            let draw = XxHash64::oneshot(0, &index.to_le_bytes()) as usize;
            let back = if draw.is_multiple_of(3) { draw / 3 % index.min(9) } else { 0 };
            let (parent, ancestors) = &saves[index - 1 - back];
            let mut save = header(Stamp::after(parent));
            save.lineage = Lineage::from_bytes(&save.lineage.to_bytes());
            assert!(save.order() > parent.order());
            let ancestors = ancestors | &BTreeSet::from([index]);
            assert_eq!(save.point().depth, ancestors.len() as u64);
            for (earlier, (other, _)) in saves.iter().enumerate() {
                let (claims, does) = (save.descends_from(other), ancestors.contains(&earlier));
                assert!(claims == does || !claims && index - earlier > MAX_RUNS);
            }
            saves.push((save, ancestors));
        }
    }
}
