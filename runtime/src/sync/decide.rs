//! What a sync should do, from two ancestries alone.

use crate::Header;
use crate::store::revision::Revision;

/// How two saves stand to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// They are the same save.
    Equal,
    /// The local one descends from the remote one.
    LocalAhead,
    /// The remote one descends from the local one.
    RemoteAhead,
    /// Each may hold progress that the other lacks.
    Diverged,
}

/// Compares two saves by their ancestry. Their times play no part.
pub fn compare(local: &Header, remote: &Header) -> Relation {
    match (local.includes(remote), remote.includes(local)) {
        (true, true) => Relation::Equal,
        (true, false) => Relation::LocalAhead,
        (false, true) => Relation::RemoteAhead,
        (false, false) => Relation::Diverged,
    }
}

/// What a sync does next, with the revisions that it works on.
pub(super) enum Action<'a> {
    Agree(Option<&'a Revision>),
    Upload(&'a Revision),
    Download(&'a Revision),
    /// The local revision and the remote one, which are both saves or both tombstones.
    Join(&'a Revision, &'a Revision),
}

pub(super) fn decide<'a>(local: Option<&'a Revision>, remote: Option<&'a Revision>) -> Action<'a> {
    let (local, remote) = match (local, remote) {
        (None, None) => return Action::Agree(None),
        (Some(local), None) => return Action::Upload(local),
        (None, Some(remote)) => return Action::Download(remote),
        (Some(local), Some(remote)) => (local, remote),
    };
    match compare(&local.header, &remote.header) {
        Relation::Equal => Action::Agree(Some(remote)),
        Relation::LocalAhead => Action::Upload(local),
        Relation::RemoteAhead => Action::Download(remote),
        // A deletion loses against a save that it knew nothing of.
        Relation::Diverged => match (local.is_tombstone(), remote.is_tombstone()) {
            (false, true) => Action::Upload(local),
            (true, false) => Action::Download(remote),
            _ => Action::Join(local, remote),
        },
    }
}
