//! Every edition of the corpus loads, with the values that it was written from.

mod coverage;
mod files;
mod live;
mod played;
mod stores;
mod synced;

use std::fs;
use std::path::Path;

use savewright::storage::MemoryStorage;
use savewright_corpus::{Edition, editions_dir, write_edition};

fn entries(dir: &Path) -> impl Iterator<Item = (String, std::path::PathBuf)> + use<> {
    let entries = fs::read_dir(dir).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
}

/// A copy in memory of each committed edition, oldest first.
fn frozen() -> Vec<Edition> {
    let folder = |dir: &Path| {
        let folder = MemoryStorage::new();
        entries(dir).for_each(|(name, path)| folder.insert(name, fs::read(path).unwrap()));
        folder
    };
    let count = entries(&editions_dir()).count().max(1);
    let dirs = (1..=count).map(|number| editions_dir().join(number.to_string()));
    dirs.map(|dir| entries(&dir).map(|(name, path)| (name, folder(&path))).collect()).collect()
}

/// Runs a check on the committed editions, and then on what today's code writes.
fn each_edition(check: impl Fn(&Edition)) {
    each_edition_from(1, check);
}

/// For what the editions before `first` do not have.
fn each_edition_from(first: usize, check: impl Fn(&Edition)) {
    let all = frozen().into_iter().chain([write_edition().unwrap()]);
    for (number, edition) in (1..).zip(all).skip(first - 1) {
        println!("edition {number}");
        check(&edition);
    }
}

#[track_caller]
fn file(edition: &Edition, name: &str) -> Vec<u8> {
    edition["files"].get(name).unwrap()
}
