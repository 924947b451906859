//! The one door through which sync reaches other devices.

use std::io;

use crate::store::revision::hash;

/// A flat folder of files that a player's devices share. Implement it to sync through a platform's
/// API. Its calls may block, and each must end within a time-out of its own.
///
/// Names are at most 160 bytes of printable ASCII with no `/`, and never differ only by case.
/// A remote may fold their case, as Steam does.
pub trait Remote {
    /// Returns the name and the tag of every file, in any order.
    fn list(&self) -> io::Result<Vec<(String, Tag)>>;

    /// Returns a whole file, or `None` if there is none. Of a file that is longer than `limit`
    /// bytes, any start that is longer than `limit` will do.
    fn get(&self, name: &str, limit: usize) -> io::Result<Option<Object>>;

    /// Writes a whole file in one step, but only if its tag is still `expected`; with `None`, only
    /// if there is no such file. After an error the file may have been written or not.
    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put>;

    /// Says whether it is that of whoever is signed in to a platform. A store from
    /// [`for_game`](crate::Store::for_game) then syncs with it only [for a player](crate::Store::for_player).
    fn is_per_account(&self) -> bool {
        false
    }

    /// Returns one file's tag. Provide it where there is a cheaper way than listing.
    fn tag(&self, name: &str) -> io::Result<Option<Tag>> {
        let mut files = self.list()?.into_iter();
        Ok(files.find(|(listed, _)| listed.eq_ignore_ascii_case(name)).map(|(_, tag)| tag))
    }
}

/// Text that changes whenever a remote file's bytes do: an ETag, a hash, a version number.
///
/// A slot remembers the last one, so other bytes must never get it again: a number that starts anew
/// for each account, or after a file is removed, needs something unique beside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tag(pub String);

impl Tag {
    /// Returns a hash of the bytes, for a remote that has no tags of its own.
    pub fn of(bytes: &[u8]) -> Self {
        Self(hash(&[bytes]).to_string())
    }
}

/// A file of a [`Remote`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The tag of these very bytes.
    pub tag: Tag,
}

/// How [`Remote::put`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Put {
    /// The file was written, and has this tag.
    Stored(Tag),
    /// The file is not the one that was expected.
    Refused,
}
