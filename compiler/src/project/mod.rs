//! All file reading. The passes work on what this module read.

#[cfg_attr(not(feature = "derive"), path = "no_rust.rs")]
mod rust;
mod step_files;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

pub use self::step_files::{StepLanguage, StepLayout};
use crate::diagnostic::{FileId, Source, Sources};
use crate::front::scanned::Target;
use savewright_model::{GOLDEN_DIR, Version};

/// The folder of schemas and histories, from the project's folder.
pub const SCHEMAS: &str = "schemas";

/// The folder of Rust step files, from the project's folder.
pub const MIGRATIONS: &str = "src/migrations";
/// The extension of a schema file.
pub const SCHEMA_EXTENSION: &str = "saveschema";
/// The extension of a history file.
pub const HISTORY_EXTENSION: &str = "history";
/// The largest schema or history, in bytes.
pub const MAX_SOURCE_LEN: u64 = 64 << 20;

/// A folder with `schemas/` or derived types in it, as it was on disk.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The project's folder, as an absolute path. All other paths start from it.
    pub dir: PathBuf,
    /// The text of every schema, history and step file.
    pub sources: Sources,
    /// Every schema under `schemas/`, in the order of their paths.
    pub schemas: Vec<FileId>,
    /// Every history under `schemas/`, in the order of their paths.
    pub histories: Vec<FileId>,
    /// Where its step files are.
    pub step_layout: StepLayout,
    /// Every source in that folder.
    pub step_files: BTreeMap<PathBuf, FileId>,
    /// The versions that have golden saves, each with the file stem of its root.
    pub goldens: BTreeSet<(String, Version)>,
    /// The sources of derived types.
    pub rust: Rust,
}

/// What the scan reads. A package that has only schema files is not scanned.
#[derive(Clone, Debug, Default)]
pub struct Rust {
    /// The names of the package's own crates, scanned or not.
    pub(crate) crates: Vec<String>,
    /// The crates that are scanned.
    pub(crate) targets: Vec<Target>,
    /// The sources and manifests that the scan asked for, by their absolute paths.
    pub(crate) files: BTreeMap<PathBuf, FileId>,
    /// Whether one of the package's crates has a derived type.
    pub(crate) has_derives: bool,
    /// Whether it has a build script, which is known only where the package is scanned.
    has_build_script: bool,
}

/// Why a project cannot be read.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The folder has no schema file.
    NoSchemas(PathBuf),
    /// The package has derived types, and this crate lacks its feature `derive`.
    NeedsDerive(PathBuf),
    /// A file is larger than [`MAX_SOURCE_LEN`].
    TooLarge(PathBuf),
    /// The system refused.
    Io(PathBuf, io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSchemas(dir) => write!(
                f,
                "there is no .{SCHEMA_EXTENSION} file under {}, and no `#[derive(Save)]`; `savewright init` sets a crate up",
                dir.join(SCHEMAS).display()
            ),
            Self::NeedsDerive(dir) => write!(
                f,
                "{} has `#[save(…)]`; remove `default-features = false` from `savewright-compiler` in Cargo.toml",
                dir.join("src").display()
            ),
            Self::TooLarge(path) => {
                write!(f, "{} is over the limit of {} MiB", path.display(), MAX_SOURCE_LEN >> 20)
            }
            Self::Io(path, error) => write!(f, "cannot read {}: {error}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

impl Project {
    /// Reads the project in `dir`.
    pub fn read(dir: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_with(dir.as_ref(), StepLayout::default())
    }

    /// Reads a project whose hooks may be in another language.
    pub fn read_with(dir: &Path, step_layout: StepLayout) -> Result<Self, Error> {
        let dir = std::path::absolute(dir).map_err(at(dir))?;
        let mut project = Self { dir: dir.clone(), step_layout, ..Self::default() };
        for path in files_under(&dir, SCHEMAS)? {
            if is_source(&path) {
                project.add(&path, read_source(&dir.join(&path))?);
            } else {
                project.goldens.extend(golden_of(&path));
            }
        }
        project.rust = Rust::read(&dir, &mut project.sources)?;
        if project.schemas.is_empty() && project.histories.is_empty() && !project.rust.has_derives {
            return Err(Error::NoSchemas(dir));
        }
        for path in
            files_under(&dir, project.step_layout.folder())?.iter().filter(|path| is_code(path))
        {
            project.add(path, read_source(&dir.join(path))?);
        }
        Ok(project)
    }

    /// Adds a schema, a history or a step file, told apart by the path's extension.
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl AsRef<[u8]>) -> FileId {
        let path = path.into();
        let file = self.sources.add(Source::new(&path, bytes));
        if is_code(&path) {
            self.step_files.insert(path, file);
        } else if has_extension(&path, HISTORY_EXTENSION) {
            self.histories.push(file);
        } else {
            self.schemas.push(file);
        }
        file
    }

    /// Gives a file new contents, in memory. Adds it if it is new.
    pub fn put(&mut self, path: &Path, bytes: &[u8]) {
        let rust = self.step_files.values().chain(self.rust.files.values());
        let mut files = self.schemas.iter().chain(&self.histories).chain(rust).copied();
        match files.find(|file| self.sources[*file].path() == path) {
            Some(file) => self.sources.replace(file, bytes),
            None => _ = self.add(path, bytes),
        }
    }
}

/// Says whether `dir` has a schema or a history under `schemas/`, or is a package with derived
/// types.
pub fn exists(dir: &Path) -> Result<bool, Error> {
    let has_derives = || {
        let dir = std::path::absolute(dir).map_err(at(dir))?;
        Ok(Rust::read(&dir, &mut Sources::default())?.has_derives)
    };
    Ok(files_under(dir, SCHEMAS)?.iter().any(|path| is_source(path)) || has_derives()?)
}

/// Searches the sources for the derive, since a package may get the feature `derive` through
/// another.
fn mentions_derive(dir: &Path, targets: &[Target]) -> Result<bool, Error> {
    let under_src = files_under(dir, "src")?.into_iter().filter(|path| has_extension(path, "rs"));
    let mut paths =
        under_src.map(|path| dir.join(path)).chain(targets.iter().map(|each| each.path.clone()));
    // The second is for `cfg_attr`.
    let mentions = |code: String| code.contains("#[save(") || code.contains("save(root, ");
    Ok(paths.any(|path| path.is_file() && fs::read_to_string(path).is_ok_and(mentions)))
}

/// Returns the file stem and the version in a path such as `schemas/golden/game-v4-1.sav`.
pub fn golden_of(path: &Path) -> Option<(String, Version)> {
    let name =
        path.file_name().filter(|_| path.parent() == Some(Path::new(GOLDEN_DIR)))?.to_str()?;
    savewright_model::golden_name(name).map(|(stem, version)| (stem.to_owned(), version))
}

fn is_source(path: &Path) -> bool {
    has_extension(path, SCHEMA_EXTENSION) || has_extension(path, HISTORY_EXTENSION)
}

/// Says whether a project holds the text of such a file.
pub(crate) fn is_read(path: &Path) -> bool {
    is_source(path) || is_code(path)
}

fn is_code(path: &Path) -> bool {
    has_extension(path, "rs") || has_extension(path, "cs")
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::Io(path.to_owned(), error)
}

fn read_source(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).map_err(at(path))?;
    if !metadata.is_file() {
        return Err(at(path)(io::Error::other("it is not a regular file")));
    }
    if metadata.len() > MAX_SOURCE_LEN {
        return Err(Error::TooLarge(path.to_owned()));
    }
    fs::read(path).map_err(at(path))
}

/// Returns the files under `dir/folder`, as paths from `dir`. Hidden ones are left out, since
/// editors and archivers put their own copies of a file there.
pub fn files_under(dir: &Path, folder: impl AsRef<Path>) -> Result<BTreeSet<PathBuf>, Error> {
    let mut files = BTreeSet::new();
    let mut visited = BTreeSet::new();
    let mut waiting = BTreeSet::from([folder.as_ref().to_owned()]);
    while let Some(folder) = waiting.pop_first() {
        let full = dir.join(&folder);
        // A link can lead back to a folder above it.
        if !full.is_dir() || !visited.insert(full.canonicalize().map_err(at(&full))?) {
            continue;
        }
        for entry in fs::read_dir(&full).map_err(at(&full))? {
            let entry = entry.map_err(at(&full))?;
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                let is_file = entry.file_type().is_ok_and(|own| own.is_file());
                let list =
                    if !is_file && entry.path().is_dir() { &mut waiting } else { &mut files };
                list.insert(folder.join(entry.file_name()));
            }
        }
    }
    Ok(files)
}
