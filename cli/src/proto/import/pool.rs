//! Reads .proto files and descriptor sets, with all that they import.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use prost_types::{FileDescriptorProto, FileDescriptorSet};
use protox::file::{File, FileResolver, GoogleFileResolver};
use protox::prost::Message;
use protox::prost_reflect::DescriptorPool;
use savewright_compiler::diagnostic::Source;
use savewright_compiler::project::MAX_SOURCE_LEN;

use super::reserved;
use crate::error::{Error, Result};

const MAX_IMPORT_DEPTH: usize = 100;

/// Returns everything that `paths` declare or import. A folder stands for the .proto files under
/// it.
pub fn read(paths: &[PathBuf], includes: &[PathBuf]) -> Result<DescriptorPool> {
    let folders = paths.iter().filter(|path| path.is_dir());
    let includes = includes.iter().chain(folders).cloned().collect();
    let mut reader = Reader { includes, ..Reader::default() };
    let files = paths.iter().map(|path| files_of(path)).collect::<Result<Vec<_>>>()?.concat();
    reader.includes.extend(files.iter().filter_map(|file| file.parent()).map(Path::to_owned));
    // Sets come first, since a .proto file may import what one of them holds.
    let (texts, sets): (Vec<_>, Vec<_>) = files.iter().partition(|file| is_proto(file));
    for set in sets {
        reader.descriptor_set(set)?;
    }
    for text in texts {
        reader.text(text)?;
    }
    Ok(reader.pool)
}

fn is_proto(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("proto"))
}

fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    let mut waiting = vec![path.to_owned()];
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(&folder).map_err(Error::at(&folder))? {
            let entry = entry.map_err(Error::at(&folder))?;
            match entry.path() {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                inner if entry.file_type().is_ok_and(|kind| kind.is_dir()) => waiting.push(inner),
                file if is_proto(&file) => files.push(file),
                _ => {}
            }
        }
    }
    files.sort();
    match files.is_empty() {
        true => Err(Error::WrongCall(format!("there is no .proto file under {}", path.display()))),
        false => Ok(files),
    }
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    if fs::metadata(path).map_err(Error::at(path))?.len() > MAX_SOURCE_LEN {
        let limit = MAX_SOURCE_LEN >> 20;
        return Err(Error::at(path)(format!("it is over the limit of {limit} MiB")));
    }
    fs::read(path).map_err(Error::at(path))
}

#[derive(Default)]
struct Reader {
    pool: DescriptorPool,
    includes: Vec<PathBuf>,
    /// The pool's name for each file, by its real path: one file can be reached in several ways.
    names: BTreeMap<PathBuf, String>,
    /// The files whose imports are being read, outermost first.
    open: Vec<String>,
}

impl Reader {
    /// Adds a .proto file, and gives its name in the pool.
    fn text(&mut self, path: &Path) -> Result<String> {
        let real = path.canonicalize().map_err(Error::at(path))?;
        if let Some(name) = self.names.get(&real) {
            return match self.open.contains(name) {
                true => Err(self.too_deep("imports form a cycle", name)),
                false => Ok(name.clone()),
            };
        }
        let source = Source::new(path, bytes_of(path)?);
        let name = source.name();
        if self.open.len() == MAX_IMPORT_DEPTH {
            return Err(self.too_deep("imports nest too deeply", &name));
        }
        // This error's `Debug` form is the one with the line and column.
        let file = File::from_source(&name, &reserved::without_names(source.text()));
        let file =
            file.map_err(|error| Error::Failed(format!("{error:?}{}", hint(source.text()))))?;
        let mut file = file.file_descriptor_proto().clone();
        self.names.insert(real, name.clone());
        self.open.push(name.clone());
        for import in &mut file.dependency {
            *import = self.import(path, import)?;
        }
        self.open.pop();
        self.add(file).map(|()| name)
    }

    fn too_deep(&self, cause: &str, last: &str) -> Error {
        Error::Failed(format!("{cause}: {} -> {last}", self.open.join(" -> ")))
    }

    /// Looks in the include folders, then in the importer's folder and in each one above it.
    fn import(&mut self, importer: &Path, name: &str) -> Result<String> {
        if self.pool.get_file_by_name(name).is_some() && !self.names.values().any(|own| own == name)
        {
            return Ok(name.into());
        }
        let absolute = std::path::absolute(importer)?;
        let above = importer.ancestors().skip(1).chain(absolute.ancestors().skip(1));
        let folders = self.includes.iter().map(PathBuf::as_path).chain(above);
        match folders.map(|folder| folder.join(name)).find(|path| path.is_file()) {
            Some(path) => self.text(&path),
            None if self.built_in(name)? => Ok(name.into()),
            None => Err(Error::at(importer)(format!(
                "cannot find the import {name:?}; name the folder that it starts from with -I"
            ))),
        }
    }

    /// Adds one of the files that come with protoc, and says whether `name` is one.
    fn built_in(&mut self, name: &str) -> Result<bool> {
        let Ok(file) = GoogleFileResolver::new().open_file(name) else { return Ok(false) };
        let file = file.file_descriptor_proto();
        for import in &file.dependency {
            self.built_in(import)?;
        }
        self.add(file.clone()).map(|()| true)
    }

    fn descriptor_set(&mut self, path: &Path) -> Result {
        let set = FileDescriptorSet::decode(&bytes_of(path)?[..]).ok();
        let is_named = |set: &FileDescriptorSet| set.file.iter().any(|file| file.name.is_some());
        let set = set.filter(is_named).ok_or_else(|| {
            Error::at(path)("it is not a descriptor set, and its name does not end in .proto")
        })?;
        let own: BTreeSet<_> = set.file.iter().map(FileDescriptorProto::name).collect();
        for import in set.file.iter().flat_map(|file| &file.dependency) {
            let is_known =
                own.contains(import.as_str()) || self.pool.get_file_by_name(import).is_some();
            if !is_known && !self.built_in(import)? {
                return Err(Error::at(path)(format!(
                    "it lacks the import {import:?}; write it with `protoc --include_imports`"
                )));
            }
        }
        self.pool.add_file_descriptor_set(set).map_err(Error::at(path))
    }

    fn add(&mut self, file: FileDescriptorProto) -> Result {
        self.pool.add_file_descriptor_proto(file).map_err(|error| {
            let line = error.line().map(|line| format!(":{}", line + 1)).unwrap_or_default();
            Error::Failed(format!("{}{line}: {error}", error.file().unwrap_or_default()))
        })
    }
}

fn hint(text: &str) -> &'static str {
    match text.lines().any(|line| line.starts_with("edition")) {
        true => "\nonly the syntaxes proto2 and proto3 can be imported, not editions",
        false => "",
    }
}
