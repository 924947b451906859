//! Merges lists, sets, arrays and maps.

use std::collections::BTreeMap;

use savewright_model::Merge as Rule;

use super::{Merger, Sides};
use crate::payload::path::Segment;
use crate::payload::transcoder::{Map, NodeKind, RawValue, Sequence};

/// Pairs the members of the three sides by key. Each pair comes with one of its members.
fn matched<'a, K: Ord, M: Copy, I: Iterator<Item = (K, M, RawValue<'a>)>>(
    sides: Sides<'a>,
    members: impl Fn(RawValue<'a>) -> I,
) -> BTreeMap<K, (M, Sides<'a>)> {
    let mut all = BTreeMap::new();
    for (which, side) in [sides.a, sides.b, sides.base].into_iter().enumerate() {
        for (key, member, value) in side.into_iter().flat_map(&members) {
            let (_, Sides { a, b, base }) = all.entry(key).or_insert((member, Sides::default()));
            *[a, b, base][which] = Some(value);
        }
    }
    all
}

/// `union` decides which members there are. One that both sides have merges by its own rules.
fn rule_for(member: Sides<'_>, outer: Option<Rule>) -> Option<Rule> {
    outer.filter(|rule| *rule != Rule::Union || member.a.is_none() || member.b.is_none())
}

impl Merger {
    pub(super) fn map<'a>(&mut self, id: u32, sides: Sides<'a>, map: &'a Map, rule: Option<Rule>) {
        let entries =
            matched(sides, |side| side.entries(map).map(|(key, value)| (key.rank(), key, value)));
        for (key, values) in entries.into_values() {
            if values.a.or(values.b).is_none() && rule != Some(Rule::Sum) {
                continue;
            }
            self.within(Segment::Key(key.brief()), |merger| {
                merger.delimited(id, |merger| {
                    merger.copy(1, key);
                    merger.field(2, values, rule_for(values, rule));
                });
            });
        }
    }

    pub(super) fn sequence<'a>(
        &mut self,
        id: u32,
        sides: Sides<'a>,
        any: RawValue<'a>,
        sequence: &Sequence,
        rule: Option<Rule>,
    ) {
        let items = |side: RawValue<'a>| side.items(sequence.item);
        let item = &any.table[sequence.item].kind;
        let is_keyed = matches!(item, NodeKind::Message(message) if message.key().is_some());
        if sequence.len.is_some() {
            let all =
                matched(sides, |side| items(side).zip(0_usize..).map(|(item, at)| (at, (), item)));
            self.members(id, all.into_values().map(|(_, member)| member), rule);
        } else if is_keyed {
            let key = |item: RawValue<'a>| item.key().map(|key| key.value.rank());
            let all = matched(sides, |side| items(side).map(|item| (key(item), (), item)));
            let keys = |side: Option<RawValue<'a>>| side.into_iter().flat_map(items).map(key);
            if keys(sides.a).eq(keys(sides.b)) {
                self.members(id, keys(sides.a).map(|key| all[&key].1), rule);
            } else if rule == Some(Rule::Union) {
                self.members(id, all.into_values().map(|(_, member)| member), rule);
            } else {
                self.differ();
            }
        } else if rule == Some(Rule::Union) && !sides.agree() {
            self.union(id, [sides.a, sides.b].map(|side| side.into_iter().flat_map(items)));
        } else {
            self.copy_if_equal(id, sides);
        }
    }

    fn members<'a>(&mut self, id: u32, all: impl Iterator<Item = Sides<'a>>, rule: Option<Rule>) {
        let present = all.filter(|each| each.a.or(each.b).is_some() || rule == Some(Rule::Sum));
        for (index, member) in present.enumerate() {
            self.within(Segment::Index(index), |merger| {
                merger.field(id, member, rule_for(member, rule))
            });
        }
    }

    /// Each element as often as the side that has more of it. Sorted, since any other order would
    /// depend on which two sides met first.
    fn union<'a>(&mut self, id: u32, sides: [impl Iterator<Item = RawValue<'a>>; 2]) {
        let mut counts = BTreeMap::new();
        for (which, items) in sides.into_iter().enumerate() {
            for item in items {
                counts.entry(item.rank()).or_insert((item, [0_usize; 2])).1[which] += 1;
            }
        }
        for (item, [in_a, in_b]) in counts.into_values() {
            (0..in_a.max(in_b)).for_each(|_| self.copy(id, item));
        }
    }
}
