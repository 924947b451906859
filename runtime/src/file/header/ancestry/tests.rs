//! Checks the short lists of runs against whole histories.

use std::collections::BTreeSet;

use super::*;
use crate::Stamp;

fn header(stamp: Stamp) -> Header {
    Header::stamped("Game".into(), 1.into(), stamp)
}

/// The next save, as a new process would make it.
fn after_restart(parent: &Header) -> Header {
    tips::take(parent.revision);
    header(Stamp::after(parent))
}

fn joined(parents: [&Header; 2], is_merge: bool) -> Header {
    let stamp = Stamp::first();
    tips::take(stamp.revision);
    let generation = parents[0].generation.max(parents[1].generation) + 1;
    let kind = if is_merge { RunKind::Merge } else { RunKind::Overwrite };
    let ancestry = Ancestry::joining(parents, stamp.revision, kind);
    header(Stamp { generation, ancestry, ..stamp })
}

/// A save, all that it descends from, and those of them that are not merges.
struct Known {
    header: Header,
    all: BTreeSet<usize>,
    edits: BTreeSet<usize>,
}

/// Three devices that save, restart, and take or join one another's recent or very old saves.
fn history(seed: u64, len: usize) -> Vec<Known> {
    let mut draws = (0_u64..).map(|n| XxHash64::oneshot(seed, &n.to_le_bytes()) as usize);
    let mut below = |bound: usize| draws.next().unwrap() % bound;
    let first = Known { header: header(Stamp::first()), all: [0].into(), edits: [0].into() };
    let (mut saves, mut devices) = (vec![first], [0; 3]);
    for index in 1..len {
        let device = below(3);
        let other = if below(20) == 0 { below(index) } else { devices[below(3)] };
        let (own, other) = (&saves[devices[device]], &saves[other]);
        let (header, second, is_edit) = match below(8) {
            0 => (header(Stamp::after(&own.header)), own, true),
            1 => (joined([&own.header, &other.header], false), other, true),
            2 | 3 => (joined([&own.header, &other.header], true), other, false),
            _ => (after_restart(&own.header), own, true),
        };
        let (mut all, mut edits) = (&own.all | &second.all, &own.edits | &second.edits);
        all.insert(index);
        edits.extend(is_edit.then_some(index));
        saves.push(Known { header, all, edits });
        devices[device] = index;
    }
    saves
}

#[test]
fn short_histories_are_known_exactly() {
    for seed in 0..20 {
        let saves = history(seed, 14);
        for (a, (index, b)) in
            saves.iter().flat_map(|a| saves.iter().enumerate().map(move |b| (a, b)))
        {
            assert_eq!(a.header.includes(&b.header), a.all.contains(&index));
            let shared = &a.edits & &b.edits;
            for base in &saves {
                assert_eq!(base.header.is_base_of([&a.header, &b.header]), base.edits == shared);
            }
        }
    }
}

#[test]
fn forgetting_runs_never_invents_an_ancestor_or_a_base() {
    let saves = history(1, 900);
    let (last, mut bases) = (&saves[saves.len() - 9..], 0);
    assert!(last.iter().all(|save| save.header.horizon() > 0));
    for a in last {
        assert!(a.header.ancestry.to_bytes().len() < 7000);
        for (index, b) in saves.iter().enumerate() {
            assert!(!a.header.includes(&b.header) || a.all.contains(&index));
        }
        for (b, base) in last.iter().flat_map(|b| saves[880..].iter().map(move |base| (b, base))) {
            if base.header.is_base_of([&a.header, &b.header]) {
                assert_eq!(base.edits, &a.edits & &b.edits);
                bases += 1;
            }
        }
    }
    assert!(bases > last.len(), "only {bases} bases were recognised");
}

#[test]
fn only_one_of_two_saves_with_one_parent_continues_its_run() {
    let parent = header(Stamp::first());
    let [a, b] = [(); 2].map(|()| header(Stamp::after(&parent)));
    let later = header(Stamp::after(&a));
    assert!(later.includes(&parent) && b.includes(&parent));
    assert!(!later.includes(&b) && !b.includes(&a));
}

#[test]
fn a_choice_is_seen_to_follow_a_save_from_beyond_the_horizon() {
    let first = header(Stamp::first());
    let forgotten = after_restart(&first);
    let recent = (0..MAX_RUNS + 9).fold(first, |save, _| after_restart(&save));
    let choice = (0..9).fold(joined([&recent, &forgotten], false), |save, _| after_restart(&save));
    assert!(choice.includes(&forgotten) && choice.includes(&recent));
}

#[test]
fn bytes_read_back_and_a_cut_inside_a_run_is_refused() {
    let ancestry = history(2, 30).pop().unwrap().header.ancestry;
    let bytes = ancestry.to_bytes();
    assert_eq!(Ancestry::from_bytes(&bytes), Some(ancestry));
    assert_eq!(Ancestry::from_bytes(&bytes[..bytes.len() - 1]), None);
}
