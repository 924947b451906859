//! The warnings of a save, which do not pass unread.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::payload::host;
use crate::{Warning, WarningKind};

/// The warnings of a save, which work as a `Vec<Warning>`. If they are dropped unread, those about
/// [mended](WarningKind::Mended) values and [mods](WarningKind::Mod) go to standard error, or to a
/// browser's console.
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
        for warning in self.list.iter().filter(|_| is_unread) {
            match warning.kind {
                WarningKind::Mended => host::log(&format!("a save had to be mended: {warning}")),
                WarningKind::Mod => host::log(&warning.to_string()),
                _ => {}
            }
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
