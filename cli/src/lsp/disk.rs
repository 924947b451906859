//! A project as it is on disk, read again whenever one of its files has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use savewright_compiler::diagnostic::Source;
use savewright_compiler::front::normalized;
use savewright_compiler::project::{self, Project, SCHEMAS};

use crate::workspace;

/// Returns the absolute path of one of a project's sources.
pub fn path(project: &Project, source: &Source) -> PathBuf {
    normalized(&project.dir.join(source.path()))
}

/// The last reading of a folder.
pub struct Disk {
    /// What was read last, which is empty before that.
    pub project: Project,
    /// Why the folder cannot be read now.
    pub failure: Option<String>,
    stamps: Option<Vec<Stamp>>,
}

/// A file, with its length and the time of its last change.
type Stamp = (PathBuf, Option<(u64, SystemTime)>);

impl Disk {
    pub fn new(dir: PathBuf) -> Self {
        Self { project: Project { dir, ..Project::default() }, failure: None, stamps: None }
    }

    /// Reads the project if a file came, went or changed, and says whether one did.
    pub fn refresh(&mut self) -> bool {
        // Taken first, so that a change during the reading shows at the next look.
        let stamps = Some(self.stamps());
        if stamps == self.stamps {
            return false;
        }
        (self.stamps, self.failure) = (stamps, None);
        let dir = &self.project.dir;
        match workspace::step_layout(dir).map(|layout| Project::read_with(dir, layout)) {
            Ok(Ok(project)) => self.project = project,
            Ok(Err(project::Error::NoSchemas(dir))) => self.project = Self::new(dir).project,
            Ok(Err(error)) => self.failure = Some(error.to_string()),
            Err(error) => self.failure = Some(error.message().into()),
        }
        true
    }

    fn stamps(&self) -> Vec<Stamp> {
        let dir = &self.project.dir;
        let layout = workspace::step_layout(dir).unwrap_or_default();
        let is_crate = layout.0.is_none() && dir.join("Cargo.toml").is_file();
        let folders = [SCHEMAS.as_ref(), if is_crate { "src".as_ref() } else { layout.folder() }];
        let listed = folders.map(|own| project::files_under(dir, own).unwrap_or_default());
        let read = self.project.sources.iter().map(|(_, source)| source.path().to_owned());
        let read = read.chain([savewright_csharp::SETTINGS_FILE.into()]);
        let stamp = |path: PathBuf| {
            // Of golden saves only the names count, and there are several for each version.
            let is_read = project::golden_of(&path).is_none();
            let metadata = is_read.then(|| dir.join(&path).metadata().ok()).flatten();
            (path, metadata.and_then(|own| Some((own.len(), own.modified().ok()?))))
        };
        BTreeSet::from_iter(listed.into_iter().flatten().chain(read))
            .into_iter()
            .map(stamp)
            .collect()
    }

    /// Returns the project's name for a file that it has, or would have once the file is saved.
    pub fn own_name(&self, file: &Path) -> Option<PathBuf> {
        let Project { dir, sources, .. } = &self.project;
        if let Ok(inside) = file.strip_prefix(dir) {
            // A schema outside any project is one by itself.
            if inside.as_os_str().is_empty() {
                return Some(file.into());
            }
            let folder = match extension(file).as_str() {
                project::SCHEMA_EXTENSION | project::HISTORY_EXTENSION => SCHEMAS.as_ref(),
                "rs" | "cs" => self.project.step_layout.folder(),
                _ => return None,
            };
            let is_hidden = inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
            if inside.starts_with(folder) && !is_hidden {
                return Some(inside.into());
            }
        }
        let mut read = sources.iter().map(|(_, source)| source);
        Some(read.find(|source| path(&self.project, source) == file)?.path().into())
    }
}

/// Returns a file's extension in lower case.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
