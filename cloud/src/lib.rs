//! Remotes for [`Slot::sync`](savewright::Slot::sync) and [`Store::sync`](savewright::Store::sync).
//!
//! ```no_run
//! # fn example<Game: savewright::Root>() -> Result<(), savewright::Error> {
//! use savewright_cloud::{FolderRemote, Side, Synced};
//!
//! let remote = FolderRemote::open("/mnt/share/Title/saves")?;
//! let slot = savewright::Store::for_game("Studio", "Title")?.slot::<Game>("Chapter 1")?;
//! if let Synced::Conflict(conflict) = slot.sync(&remote)? {
//!     // Show `conflict.local` and `conflict.remote`, and ask the player.
//!     conflict.choose(Side::Remote)?;
//! }
//! # Ok(()) }
//! ```

mod folder;
#[cfg(feature = "s3")]
mod s3;
#[cfg(any(test, feature = "steam"))]
mod steam;

pub use folder::FolderRemote;
#[cfg(feature = "s3")]
pub use s3::{Credentials, S3Remote};
pub use savewright::sync::{Conflict, Object, Put, Relation, Remote, Side, SlotSync, Synced, Tag};
#[cfg(feature = "steam")]
pub use steam::SteamRemote;

#[cfg(all(doctest, feature = "s3"))]
#[doc = include_str!("../../docs/sync.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/steam.md")]
struct SteamManual;
