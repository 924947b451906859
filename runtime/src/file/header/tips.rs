//! The ends of runs that this process made, and that nothing has followed yet.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::Uuid;
use crate::payload::host;

/// How many runs one process can have going at once.
const MAX_TIPS: usize = 1024;

/// With the process's ID, since a forked child inherits the list.
static TIPS: Mutex<VecDeque<(u32, Uuid)>> = Mutex::new(VecDeque::new());

pub(crate) fn add(revision: Uuid) {
    let mut tips = host::lock(&TIPS);
    tips.truncate(MAX_TIPS - 1);
    tips.push_front((host::process_id(), revision));
}

/// Removes a revision, and says whether it was there.
pub(crate) fn take(revision: Uuid) -> bool {
    let wanted = (host::process_id(), revision);
    let mut tips = host::lock(&TIPS);
    tips.iter().position(|tip| *tip == wanted).and_then(|index| tips.remove(index)).is_some()
}
