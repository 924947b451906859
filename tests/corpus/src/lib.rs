//! Writes an edition of the corpus: one file or folder for each feature of the formats.

mod files;
mod live;
mod played;
mod remote;
mod stores;
mod synced;
pub mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use savewright::Error;
use savewright::storage::{MemoryStorage, Storage};

pub use played::ring_options;
pub use remote::MemoryRemote;

/// The game as it is now.
pub mod game {
    savewright::include_schema!();
}

/// Its first build, which knows version 1 only, and its hotfix.
pub mod old {
    include!(concat!(env!("OUT_DIR"), "/old.rs"));
}

/// A build of another branch, which shipped a version 2 of its own.
pub mod twin {
    include!(concat!(env!("OUT_DIR"), "/twin.rs"));
}

/// Files by their folder and their name.
pub type Edition = BTreeMap<String, MemoryStorage>;

/// The folder that holds the editions.
pub fn editions_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("editions")
}

/// What today's code writes.
pub fn write_edition() -> Result<Edition, Error> {
    let [desktop, laptop, remote] = synced::devices()?;
    let [played, played_remote] = played::device()?;
    let folders = [
        ("files", files::single_files()?),
        ("store", stores::slots()?),
        ("deltas", stores::deltas()?),
        ("platform", synced::platform()?),
        ("desktop", desktop),
        ("laptop", laptop),
        ("remote", remote),
        ("played", played),
        ("played-remote", played_remote),
        ("live", live::single_files()?),
        ("modded", live::modded_store()?),
    ];
    Ok(folders.into_iter().map(|(name, folder)| (name.into(), folder)).collect())
}

/// The name and the bytes of each file.
pub fn contents(folder: &MemoryStorage) -> BTreeMap<String, Vec<u8>> {
    let names = folder.list().expect("memory does not fail").into_iter();
    names.filter_map(|name| Some((name.clone(), folder.get(&name)?))).collect()
}
