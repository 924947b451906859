//! The constants that name `@split` sections.

use std::fmt;

/// Names a `@split` section of the root `T`, whose type is the map `M`. A root has one as a constant
/// for each such section: `Game::REGIONS` for `regions`.
///
/// See [`Store::on_demand`](crate::Store::on_demand).
pub struct Split<T, M> {
    pub(crate) id: u32,
    pub(crate) take: fn(T) -> M,
}

impl<T, M> Split<T, M> {
    #[doc(hidden)]
    pub const fn new(id: u32, take: fn(T) -> M) -> Self {
        Self { id, take }
    }
}

impl<T, M> Clone for Split<T, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, M> Copy for Split<T, M> {}

impl<T, M> fmt::Debug for Split<T, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Split").field(&self.id).finish()
    }
}
