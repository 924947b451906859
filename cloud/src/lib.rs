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
//!
//! # A platform's API
//!
//! Implement [`Remote`]. It is `savewright::sync::Remote` too, so this needs no other crate.
//!
//! ```rust
//! use std::io;
//! use savewright::sync::{Object, Put, Remote, Tag};
//! # use std::{cell::RefCell, collections::BTreeMap};
//! # use savewright::{Store, sync::Synced};
//! # use savewright_tests::profile::Profile;
//! # #[derive(Default)]
//! # struct Sdk(RefCell<BTreeMap<String, (u64, Vec<u8>)>>);
//! # impl Sdk {
//! #     fn files(&self) -> io::Result<Vec<(String, u64)>> {
//! #         Ok(self.0.borrow().iter().map(|(name, file)| (name.clone(), file.0)).collect())
//! #     }
//! #     fn read(&self, name: &str) -> io::Result<Option<(u64, Vec<u8>)>> {
//! #         Ok(self.0.borrow().get(name).cloned())
//! #     }
//! #     fn write_if(&self, name: &str, bytes: &[u8], version: Option<u64>) -> io::Result<Option<u64>> {
//! #         if self.read(name)?.map(|file| file.0) != version { return Ok(None); }
//! #         let next = version.unwrap_or(0) + 1;
//! #         self.0.borrow_mut().insert(name.into(), (next, bytes.into()));
//! #         Ok(Some(next))
//! #     }
//! # }
//!
//! /// Over an SDK that gives each write of a file a number.
//! struct Platform(Sdk);
//!
//! fn tag(version: u64) -> Tag {
//!     Tag(version.to_string())
//! }
//!
//! impl Remote for Platform {
//!     fn list(&self) -> io::Result<Vec<(String, Tag)>> {
//!         Ok(self.0.files()?.into_iter().map(|(name, version)| (name, tag(version))).collect())
//!     }
//!
//!     fn get(&self, name: &str, _limit: usize) -> io::Result<Option<Object>> {
//!         Ok(self.0.read(name)?.map(|(version, bytes)| Object { bytes, tag: tag(version) }))
//!     }
//!
//!     fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
//!         let expected = expected.map(|tag| tag.0.parse()).transpose().map_err(io::Error::other)?;
//!         let written = self.0.write_if(name, bytes, expected)?;
//!         Ok(written.map_or(Put::Refused, |version| Put::Stored(tag(version))))
//!     }
//! }
//!
//! let remote = Platform(Sdk::default());
//! let (desktop, laptop) = (Store::in_memory(), Store::in_memory());
//! desktop.slot("main")?.save(&Profile { coins: 7, ..Profile::default() })?;
//! desktop.sync::<Profile>(&remote)?;
//! assert!(matches!(laptop.sync::<Profile>(&remote)?[0].result, Ok(Synced::Downloaded)));
//! assert_eq!(laptop.slot::<Profile>("main")?.load()?.value.coins, 7);
//! # Ok::<(), savewright::Error>(())
//! ```
//!
//! If the API has no conditional write, compare [`Tag::of`] the file just before writing. A racing
//! upload can then replace another. The device that lost still has its save, and finds the conflict at
//! its next sync.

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
