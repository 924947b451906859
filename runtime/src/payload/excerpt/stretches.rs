//! The stretches between a writer's marks in which its audit found nothing.

use std::collections::HashMap;

use crate::payload::codec::Audit;

/// Neighbouring records of one list or map.
pub(super) struct Stretch {
    pub(super) end: usize,
    pub(super) count: usize,
}

/// Returns the longest sound stretches by their starts, also those inside others. `faults` are the
/// digests, in order, that no key or ref of a stretch may have.
pub(super) fn sound(audit: &Audit, faults: &[u64]) -> HashMap<usize, Stretch> {
    let (follows_fault, mut faults_so_far) = (follows_fault(audit, faults), 0);
    let (mut sound, mut starts) = (HashMap::new(), HashMap::new());
    for (mark, follows_fault) in audit.marks.iter().zip(follows_fault) {
        faults_so_far += usize::from(follows_fault);
        let Some(list) = mark.list else { continue };
        let findings = mark.doubts + faults_so_far;
        let (start, before) = starts.entry(list).or_insert((mark, findings));
        if *before != findings {
            (*start, *before) = (mark, findings);
        } else if start.at < mark.at {
            sound.insert(start.at, Stretch { end: mark.at, count: start.left - mark.left });
        }
    }
    sound
}

/// Says for each mark whether one of the `faults` came up since the mark before it.
fn follows_fault(audit: &Audit, faults: &[u64]) -> Vec<bool> {
    let mut found = vec![false; audit.marks.len()];
    let is_fault = |digest: &u64| faults.binary_search(digest).is_ok();
    for links in audit.links.all().filter(|_| !faults.is_empty()) {
        let mut from = [0, 0];
        for &(mark, to) in &links.counts {
            let (keys, refs) = (&links.keys[from[0]..to[0]], &links.refs[from[1]..to[1]]);
            found[mark] |= keys.iter().any(is_fault) || refs.iter().any(is_fault);
            from = to;
        }
    }
    found
}
