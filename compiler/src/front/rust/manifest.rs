//! What the scan needs of a Cargo.toml.

use std::path::{Component, Path, PathBuf};

use toml_edit::{DocumentMut, Item};

/// Gives the text of the file at an absolute path, if there is one.
pub(crate) type Read<'a> =
    &'a mut (dyn FnMut(&Path) -> Option<(crate::diagnostic::FileId, String)> + Send);

/// This project's own packages, which hold nothing to scan.
const OWN: [&str; 3] = ["savewright", "savewright-bevy", "savewright-cloud"];

/// The Cargo.toml of a package.
pub(crate) struct Manifest {
    pub dir: PathBuf,
    document: DocumentMut,
    /// The folder of its workspace, and the dependencies that its members share.
    shared: Option<(PathBuf, Item)>,
}

/// A library or a binary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    /// The name by which code knows the crate.
    pub name: String,
    /// Its first file, as an absolute path.
    pub path: PathBuf,
}

impl Target {
    pub fn new(name: &str, path: &Path) -> Self {
        Self { name: name.replace('-', "_"), path: normalized(path) }
    }
}

impl Manifest {
    /// Reads the package in `dir`, if there is one. A broken manifest is for Cargo to report.
    pub fn read(dir: &Path, read: Read<'_>) -> Option<Self> {
        let dir = normalized(dir);
        let mut parse = |dir: &Path| read(&dir.join("Cargo.toml"))?.1.parse::<DocumentMut>().ok();
        let document = parse(&dir).filter(|document| document.contains_key("package"))?;
        let mut this = Self { dir, document, shared: None };
        if this.dependencies().any(|(_, entry)| entry.get("workspace").is_some()) {
            let named = this.package("workspace").map(|path| normalized(&this.dir.join(path)));
            this.shared = named.as_ref().unwrap_or(&this.dir).ancestors().find_map(|dir| {
                let shared = parse(dir)?.get("workspace")?.get("dependencies").cloned();
                Some((dir.to_owned(), shared.unwrap_or_default()))
            });
        }
        Some(this)
    }

    fn package(&self, key: &str) -> Option<&str> {
        self.document.get("package")?.get(key)?.as_str()
    }

    fn dependencies(&self) -> impl Iterator<Item = (&str, &Item)> {
        let platforms = self.document.get("target").and_then(Item::as_table_like);
        let platforms = platforms.into_iter().flat_map(|table| table.iter().map(|each| each.1));
        let tables = platforms.chain([self.document.as_item()]);
        tables
            .filter_map(|table| table.get("dependencies")?.as_table_like())
            .flat_map(|all| all.iter())
    }

    /// Lists a dependency's entry and the one that it inherits, each with the folder of its
    /// manifest.
    fn entries<'a>(
        &'a self,
        key: &str,
        own: &'a Item,
    ) -> impl Iterator<Item = (&'a Path, &'a Item)> + use<'a> {
        let shared = self.shared.as_ref().filter(|_| own.get("workspace").is_some());
        let shared = shared.and_then(|(dir, entries)| Some((dir.as_path(), entries.get(key)?)));
        [(self.dir.as_path(), own)].into_iter().chain(shared)
    }

    /// Says whether it asks for `savewright`'s feature `derive`, always or under one of its own.
    pub fn wants_derive(&self) -> bool {
        let own = self.dependencies().filter(|(key, _)| *key == "savewright");
        let entries = own.flat_map(|(key, entry)| self.entries(key, entry));
        let mut features =
            entries.filter_map(|(_, entry)| entry.get("features")?.as_array()).flatten();
        let own = self.document.get("features").and_then(Item::as_table_like).into_iter();
        let mut passed_on =
            own.flat_map(|all| all.iter()).filter_map(|each| each.1.as_array()).flatten();
        features.any(|feature| feature.as_str() == Some("derive"))
            || passed_on.any(|feature| {
                matches!(feature.as_str(), Some("savewright/derive" | "savewright?/derive"))
            })
    }

    /// Lists the folder of each path dependency, and the name that this package gives it, if any.
    pub fn path_dependencies(&self) -> Vec<(Option<String>, PathBuf)> {
        let others = self.dependencies().filter(|(key, _)| !OWN.contains(key));
        let one = |(key, entry): (&str, &Item)| {
            let (dir, entry) = self.entries(key, entry).last()?;
            let name = entry.get("package").map(|_| key.replace('-', "_"));
            Some((name, normalized(&dir.join(entry.get("path")?.as_str()?))))
        };
        others.filter_map(one).collect()
    }

    /// Returns the path of its build script, which may not exist.
    pub fn build_script(&self) -> Option<PathBuf> {
        let setting = self.document.get("package")?.get("build");
        let is_off = setting.and_then(Item::as_bool) == Some(false);
        (!is_off).then(|| self.dir.join(self.package("build").unwrap_or("build.rs")))
    }

    /// Returns its library, whose file may not exist.
    pub fn library(&self) -> Target {
        let setting = |key| self.document.get("lib")?.get(key)?.as_str();
        let name = setting("name").or(self.package("name")).unwrap_or_default();
        Target::new(name, &self.dir.join(setting("path").unwrap_or("src/lib.rs")))
    }

    /// Lists the binaries that it names, and src/main.rs, which may not exist.
    pub fn binaries(&self) -> Vec<Target> {
        let tables =
            self.document.get("bin").and_then(Item::as_array_of_tables).into_iter().flatten();
        let main = self.package("name").unwrap_or_default();
        let named = tables.filter_map(|table| {
            let name = table.get("name")?.as_str()?;
            let path = table.get("path").and_then(Item::as_str);
            Some(Target::new(name, &self.dir.join(path.unwrap_or("src/main.rs"))))
        });
        named.chain([Target::new(main, &self.dir.join("src/main.rs"))]).collect()
    }
}

/// Returns the path without `.` and `..`, which is how Cargo compares them.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            part => result.push(part),
        }
    }
    result
}
