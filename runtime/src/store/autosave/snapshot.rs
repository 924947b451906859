//! What the game hands over, and the buffers that it is encoded into.

use std::sync::{Arc, Mutex};

use crate::payload::host;
use crate::store::slot::Draft;
use crate::{Error, Root};

/// One snapshot may be written while a second waits and a third is encoded.
const MAX_SPARES: usize = 2;

/// What an [`Autosave`](crate::Autosave) of `T` takes: a `&T`, or a `T`.
///
/// A `&T` is encoded at once, into a buffer that the autosave keeps. That is faster than most
/// clones. A `T` is moved to the worker, which encodes it.
///
/// Between saves the autosave keeps up to two buffers of the encoded size.
#[diagnostic::on_unimplemented(
    message = "an autosave of `{T}` takes a `&{T}` or a `{T}`, and this is a `{Self}`",
    note = "write `&*game` to reach through a `&mut`, a `Box` or a guard"
)]
pub trait Snapshot<T> {
    #[doc(hidden)]
    fn either<R>(self, owned: impl FnOnce(T) -> R, borrowed: impl FnOnce(&T) -> R) -> R;
}

impl<T: Root> Snapshot<T> for T {
    fn either<R>(self, owned: impl FnOnce(T) -> R, _: impl FnOnce(&T) -> R) -> R {
        owned(self)
    }
}

impl<T: Root> Snapshot<T> for &T {
    fn either<R>(self, _: impl FnOnce(T) -> R, borrowed: impl FnOnce(&T) -> R) -> R {
        borrowed(self)
    }
}

/// A snapshot that is no payload yet.
pub(crate) enum Pending<T> {
    Value(Box<dyn FnOnce() -> T + Send>),
    /// What the game's thread encoded, or its panic.
    Encoded(Result<Draft, Error>),
}

/// Buffers of earlier snapshots. Filling a new one takes twice as long, for its page faults.
#[derive(Clone, Default)]
pub(super) struct Spares(Arc<Mutex<Vec<Vec<u8>>>>);

impl Spares {
    pub(super) fn take(&self) -> Vec<u8> {
        host::lock(&self.0).pop().unwrap_or_default()
    }

    pub(super) fn put(&self, mut buffer: Vec<u8>) {
        // A game on demand may hand over its whole world once, and little after that.
        let is_well_used = buffer.len() > buffer.capacity() / 4;
        let mut spares = host::lock(&self.0);
        if is_well_used && spares.len() < MAX_SPARES {
            buffer.clear();
            spares.push(buffer);
        }
    }
}
