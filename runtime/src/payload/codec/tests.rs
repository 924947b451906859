//! The parts of the codec that generated code cannot reach alone.

use super::field::read_or;
use super::links::are_sound;
use super::{Audit, Form};
use crate::Limits;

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
            are_sound(&scaled(keys), &scaled(refs))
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
