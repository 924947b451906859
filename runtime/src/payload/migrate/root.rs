//! The type of a whole save, and its earlier versions.

use savewright_model::{Timeline, Version};

use super::{Chain, Run};
use crate::payload::cache;
use crate::payload::codec::{History, Value};
use crate::payload::transcoder::Transcoder;
use crate::{Error, Save};

/// The type of a whole file: a `save` declaration, or a struct with `#[save(root)]`. The compiler
/// and the derive implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the root of a save",
    note = "declare it with `save Name version 1 {{ … }}`, or with `#[save(root, version = 1)]`"
)]
pub trait Root: Save {
    /// The version that this build writes. For the hotfix `4.1` it is 4.
    const VERSION: u32;

    /// The type of the `@summary` section, which slot listings read. `()` if there is none.
    type Summary;

    #[doc(hidden)]
    fn into_summary(self) -> Self::Summary;

    /// The name of that version.
    #[doc(hidden)]
    const VERSION_ID: Version;

    /// False only if this version has no `ref<T>`.
    #[doc(hidden)]
    const HAS_REFS: bool = true;

    /// What the last migration step returns.
    #[doc(hidden)]
    type Newest: Value;

    #[doc(hidden)]
    fn history() -> &'static History;

    /// Lists the migration steps, oldest first.
    #[doc(hidden)]
    fn steps(_chain: &mut impl Chain) {}

    /// Reads an older save, and takes it to [`Self::Newest`] by the shortest way.
    #[doc(hidden)]
    fn load(_run: &mut Run<'_>) {}

    #[doc(hidden)]
    fn from_newest(newest: Self::Newest) -> Result<Self, Error>;
}

/// One version of a root, such as `history::v1::Game`. See [`migrate`](crate::migrate()).
pub trait Released: Save {
    /// The root as this build has it.
    type Current: Root;

    /// The number of the version.
    const RELEASE: u32;

    /// The name of the version.
    #[doc(hidden)]
    const RELEASE_ID: Version;
}

/// Returns every version of a root.
pub fn timeline_of<T: Root>() -> &'static Timeline {
    T::history().timeline()
}

/// Returns the transcoder of the version that this build writes.
pub(crate) fn current_transcoder<T: Root>() -> &'static Transcoder {
    cache::transcoder_of(timeline_of::<T>().current())
}
