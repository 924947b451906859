//! The parts of the codec that generated code cannot reach alone.

use std::collections::BTreeMap;

use super::field::read_or;
use super::links::faults;
use super::{Audit, Form};
use crate::{Limits, Save};

#[test]
fn a_number_or_text_that_an_older_version_lacks_is_its_default_and_counts_as_memory() {
    let audit = &mut Audit::of_older_version(&Limits { memory: 7, ..Limits::default() });
    assert_eq!(read_or(1, Form::PLAIN, &mut &[][..], audit, || 0.3), Some(0.3));
    let mut text = || read_or(1, Form::PLAIN, &mut &[][..], audit, || String::from("four"));
    assert_eq!((text().as_deref(), text()), (Some("four"), None));
}

#[test]
fn dense_and_sparse_keys_get_the_same_verdicts() {
    for scale in [1, 1 << 40] {
        let sound = |keys: &[u64], refs: &[u64]| {
            let scaled = |all: &[u64]| all.iter().map(|key| key * scale).collect::<Vec<_>>();
            faults(&scaled(keys), &scaled(refs)).is_empty()
        };
        assert!(sound(&[70, 5, 9], &[9, 70, 9]));
        assert!(sound(&[], &[]) && sound(&[5, 9], &[]));
        assert!(!sound(&[5, 9, 9], &[]));
        assert!(!sound(&[70, 5, 70], &[]));
        assert!(!sound(&[], &[0]));
        for missing in [4, 6, 71, 4000] {
            assert!(!sound(&[70, 5, 9], &[missing]));
        }
    }
}

#[test]
fn a_tree_that_is_read_in_parts_has_every_entry() {
    /// Large in memory and short on the wire.
    type Wide = (u64, Option<[u64; 128]>);
    let value = |number: u64| -> Wide { (number, None) };
    for count in [0, 1, 300, 5001] {
        let map: BTreeMap<_, _> = (0..count).map(|key| (key, value(key))).collect();
        let mut bytes = map.encode().unwrap();
        assert!(BTreeMap::decode(&bytes).unwrap() == map);
        // The first entry again, in another part: the later one wins.
        bytes.extend(BTreeMap::from([(0_u64, value(9))]).encode().unwrap());
        let read = BTreeMap::<u64, Wide>::decode(&bytes).unwrap();
        assert!(read[&0] == value(9) && read.iter().skip(1).eq(map.iter().skip(1)));
    }
}
