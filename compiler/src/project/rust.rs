//! The Rust sources of a package that derives `Save`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Error, Project, Rust, files_under, has_extension, mentions_derive, read_source};
use crate::ast::Items;
use crate::diagnostic::{FileId, Source, Sources};
use crate::front::Lookup;
use crate::front::rust::manifest::{Manifest, ReadFile, normalized};
use crate::front::rust::scan::scan;
use crate::front::scanned::{Scanned, Target};

impl Rust {
    /// Reads the Rust sources by running the scan once on the disk, since only it knows which files
    /// matter.
    pub(super) fn read(dir: &Path, sources: &mut Sources) -> Result<Self, Error> {
        let (dir, mut files, mut failure) = (normalized(dir), BTreeMap::new(), None);
        let mut read = reader(&dir, &mut files, sources, &mut failure);
        let Some(manifest) = Manifest::read(&dir, &mut read) else { return Ok(Self::default()) };
        let targets = targets(&dir, &manifest)?;
        let crates = targets.iter().map(|target| target.name.clone()).collect();
        if !manifest.wants_derive && !mentions_derive(&dir, &targets)? {
            return Ok(Self { crates, ..Self::default() });
        }
        let Scanned { items, unreached, diagnostics, .. } =
            scan(&dir, &targets, &Items::default(), &mut read);
        drop(read);
        let has_derives =
            !items.declarations.is_empty() || !unreached.is_empty() || !diagnostics.is_empty();
        let has_build_script = manifest.build_script.is_some_and(|path| path.is_file());
        failure.map_or(Ok(Self { crates, targets, files, has_derives, has_build_script }), Err)
    }
}

impl Project {
    /// Reads a package that need not derive anything yet, with all its path dependencies.
    pub fn read_whole(dir: &Path) -> Result<Self, Error> {
        let dir = normalized(dir);
        let mut this = match Self::read(&dir) {
            Err(Error::NoSchemas(dir)) => Self { dir, ..Self::default() },
            read => read?,
        };
        let (mut files, mut sources, mut failure) =
            (this.rust.files.clone(), this.sources.clone(), None);
        let mut read = reader(&dir, &mut files, &mut sources, &mut failure);
        if let Some(manifest) = Manifest::read(&dir, &mut read) {
            this.rust.targets = targets(&dir, &manifest)?;
        }
        this.lookup_with(Box::new(read));
        (this.rust.files, this.sources) = (files, sources);
        failure.map_or(Ok(this), Err)
    }

    /// Opens the Rust that was read, as it is now, to questions about its names.
    pub fn lookup(&self) -> Lookup<'_> {
        let text = |file: &FileId| (*file, self.sources[*file].text().to_owned());
        self.lookup_with(Box::new(move |path| self.rust.files.get(path).map(text)))
    }

    /// Does the same with the files that `read` gives.
    pub fn lookup_with<'a>(&self, read: Box<ReadFile<'a>>) -> Lookup<'a> {
        Lookup::new(&self.dir, &self.rust.targets, read)
    }

    /// Scans the Rust that was read, beside the types of the schema files.
    pub(crate) fn scan(&self, schema: &Items) -> Scanned {
        if self.rust.targets.is_empty() {
            return Scanned::default();
        }
        let text = |file: &FileId| (*file, self.sources[*file].text().to_owned());
        scan(&normalized(&self.dir), &self.rust.targets, schema, &mut |path| {
            self.rust.files.get(path).map(text)
        })
    }

    /// Says whether it has derived types, which other packages can hold too.
    pub fn has_derives(&self) -> bool {
        self.rust.has_derives
    }

    /// Says whether it has derived types and no build script, so that no build compares a root of
    /// its own with the history.
    pub fn derives_without_build_script(&self) -> bool {
        self.rust.has_derives && !self.rust.has_build_script
    }
}

/// Makes a function that reads each file from the disk once.
fn reader<'a>(
    dir: &'a Path,
    files: &'a mut BTreeMap<PathBuf, FileId>,
    sources: &'a mut Sources,
    failure: &'a mut Option<Error>,
) -> impl FnMut(&Path) -> Option<(FileId, String)> + Send + 'a {
    move |path| {
        if !files.contains_key(path) && path.is_file() {
            let bytes = read_source(path).map_err(|error| *failure = Some(error)).ok()?;
            files.insert(path.to_owned(), sources.add(Source::new(relative(path, dir), bytes)));
        }
        files.get(path).map(|file| (*file, sources[*file].text().to_owned()))
    }
}

fn targets(dir: &Path, manifest: &Manifest) -> Result<Vec<Target>, Error> {
    let found = files_under(dir, "src/bin")?.into_iter().filter_map(|path| {
        let name = match path.components().count() {
            3 if has_extension(&path, "rs") => path.file_stem()?,
            4 if path.ends_with("main.rs") => path.parent()?.file_name()?,
            _ => return None,
        };
        Some(Target::new(name.to_str()?, &dir.join(&path)))
    });
    let all = [&manifest.library].into_iter().chain(&manifest.binaries).cloned().chain(found);
    Ok(all.filter(|target| target.path.is_file()).collect())
}

/// Returns the way to `path` from `dir`, or `path` itself if it lies on another drive.
fn relative(path: &Path, dir: &Path) -> PathBuf {
    let mut up = dir.ancestors().enumerate();
    let found = up.find_map(|(count, above)| Some((count, path.strip_prefix(above).ok()?)));
    found.map_or(path.to_owned(), |(count, rest)| PathBuf::from_iter(vec![".."; count]).join(rest))
}
