//! Two lines for a game's tests, which show that its old saves still load.
//!
//! ```ignore
//! #[test]
//! fn golden_saves_load() {
//!     savewright::assert_golden_saves!(save::Game);
//! }
//!
//! #[test]
//! fn random_saves_load() {
//!     savewright::assert_random_saves!(save::Game);
//! }
//! ```

pub(crate) mod golden;
mod panics;
mod random;
mod shrink;

pub use random::{Counterexample, RandomSaves};

use savewright_model::Version;

use crate::payload::migrate::timeline_of;
use crate::{Error, Json, Root};

/// Lists the fields of a version that the compiler cannot see into.
fn unchecked<T: Root>(version: Version) -> Vec<String> {
    timeline_of::<T>().get(version).map_or(Vec::new(), |own| own.schema.unchecked())
}

/// Says whether a made-up save failed only because nothing can make up the value of a `serde` field.
fn lacks_serde_value<T: Root>(error: &Error, version: Version) -> bool {
    error.message().contains(Json::NO_VALUE) && !unchecked::<T>(version).is_empty()
}

/// Loads every save of this root under `schemas/golden/`, and compares it with an insta snapshot at
/// its own version and after each step.
///
/// A second argument gives the [`Options`](crate::Options) that the game loads with, for their
/// limits and migration context.
#[macro_export]
macro_rules! assert_golden_saves {
    ($root:ty $(,)?) => {
        $crate::assert_golden_saves!($root, $crate::Options::new())
    };
    ($root:ty, $options:expr $(,)?) => {
        // Expanded here, insta keeps the snapshots beside the caller's test.
        $crate::__private::check_goldens::<$root>(
            ::core::env!("CARGO_MANIFEST_DIR"),
            &$options,
            &|name, save| $crate::__private::insta::assert_snapshot!(name, save),
        )
    };
}

/// Loads seeded random saves of every version of this root, and panics with the simplest one that
/// fails. [`RandomSaves`](crate::testing::RandomSaves) has more settings.
///
/// A second argument gives the [`Options`](crate::Options) that the game loads with, for their
/// limits and migration context.
#[macro_export]
macro_rules! assert_random_saves {
    ($root:ty $(,)?) => {
        $crate::assert_random_saves!($root, $crate::Options::new())
    };
    ($root:ty, $options:expr $(,)?) => {
        $crate::testing::RandomSaves::new().options(&$options).assert::<$root>()
    };
}
