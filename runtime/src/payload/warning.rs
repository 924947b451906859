//! What a load or a save got past, but the game may want to know.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};

use super::host;
use crate::Path;

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A `ref<T>` names a key that no `T` in the save has.
    DanglingRef,
    /// A value broke its schema, and a store saved the nearest valid one. See [`Mend`](crate::Mend).
    Mended,
    /// A migration hook warned, or removed a value.
    Migration,
    /// The save came from another draft or branch, and was read through its own descriptor.
    OtherSchema,
    /// Salvage could not read a value, and removed it or put its default in its place.
    Lost,
    /// A newer build wrote the save. A slot keeps what this build does not know.
    NewerVersion,
    /// A slot's current file is damaged, so an earlier one was loaded.
    Fallback,
    /// A platform replaced the save that this device wrote by a stale or a diverged one. See
    /// [`Slot::reconcile`](crate::Slot::reconcile).
    Replaced,
    /// An autosave went round a slot whose file must not be lost: one that is too new, say.
    SlotProtected,
    /// The browser has refused to keep the site's data for good, and may delete the saves.
    NotPersistent,
}

/// Something that did not stop a load or a save.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The value in question. Empty if it is the save as a whole.
    pub path: Path,
    /// What happened.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

/// The warnings of a save, which work as a `Vec<Warning>`. If they are dropped unread, those about
/// [mended](WarningKind::Mended) values go to standard error, or to a browser's console.
#[derive(Default)]
pub struct Warnings {
    list: Vec<Warning>,
    is_read: AtomicBool,
}

impl Warnings {
    /// Adds to them without reading them.
    pub(crate) fn add(&mut self, more: impl IntoIterator<Item = Warning>) {
        self.list.extend(more);
    }
}

impl Drop for Warnings {
    fn drop(&mut self) {
        let is_unread = !*self.is_read.get_mut();
        for mend in self.list.iter().filter(|each| is_unread && each.kind == WarningKind::Mended) {
            host::log(&format!("a save had to be mended: {mend}"));
        }
    }
}

impl Deref for Warnings {
    type Target = Vec<Warning>;

    fn deref(&self) -> &Vec<Warning> {
        self.is_read.store(true, Ordering::Relaxed);
        &self.list
    }
}

impl DerefMut for Warnings {
    fn deref_mut(&mut self) -> &mut Vec<Warning> {
        *self.is_read.get_mut() = true;
        &mut self.list
    }
}

/// The copy takes over the duty to be read.
impl Clone for Warnings {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), is_read: self.is_read.swap(true, Ordering::Relaxed).into() }
    }
}

impl From<Vec<Warning>> for Warnings {
    fn from(list: Vec<Warning>) -> Self {
        Self { list, is_read: false.into() }
    }
}

impl From<Warnings> for Vec<Warning> {
    fn from(mut warnings: Warnings) -> Self {
        std::mem::take(&mut warnings.list)
    }
}

impl IntoIterator for Warnings {
    type Item = Warning;
    type IntoIter = std::vec::IntoIter<Warning>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from(self).into_iter()
    }
}

impl<'a> IntoIterator for &'a Warnings {
    type Item = &'a Warning;
    type IntoIter = std::slice::Iter<'a, Warning>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl AsRef<[Warning]> for Warnings {
    fn as_ref(&self) -> &[Warning] {
        self
    }
}

impl<Other: AsRef<[Warning]>> PartialEq<Other> for Warnings {
    fn eq(&self, other: &Other) -> bool {
        self.as_slice() == other.as_ref()
    }
}

impl Eq for Warnings {}

impl fmt::Debug for Warnings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(f)
    }
}
