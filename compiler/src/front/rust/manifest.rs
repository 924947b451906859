//! What the scan needs of a Cargo.toml.

use std::path::{Component, Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::front::scanned::Target;

/// Gives the text of the file at an absolute path, if there is one.
pub(crate) type ReadFile<'a> =
    dyn FnMut(&Path) -> Option<(crate::diagnostic::FileId, String)> + Send + 'a;
pub(crate) type Read<'a> = &'a mut ReadFile<'a>;

/// This project's own packages, which hold nothing to scan.
const OWN: [&str; 3] = ["savewright", "savewright-bevy", "savewright-cloud"];

/// The Cargo.toml of a package.
pub(crate) struct Manifest {
    /// Its library, whose file may not exist.
    pub library: Target,
    /// The binaries that it names, and src/main.rs, which may not exist.
    pub binaries: Vec<Target>,
    /// The path of its build script, which may not exist.
    pub build_script: Option<PathBuf>,
    /// Whether it asks for `savewright`'s feature `derive`, always or under one of its own.
    pub wants_derive: bool,
    /// The folder of each path dependency, and the name that this package gives it, if any.
    pub path_dependencies: Vec<(Option<String>, PathBuf)>,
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
        let (_, source) = read(&dir.join("Cargo.toml"))?;
        let document = &parse(&source).filter(|document| document.get("package").is_some())?;
        let target = |name: &str, path: &str| Target::new(name, &dir.join(path));
        let package = text(document, "package.name").unwrap_or_default();
        let library = text(document, "lib.name").unwrap_or(package);
        let binaries = items(document, "bin").filter_map(|own| {
            Some(target(text(own, "name")?, text(own, "path").unwrap_or("src/main.rs")))
        });
        let builds = get(document, "package.build").and_then(DeValue::as_bool) != Some(false);
        let script = text(document, "package.build").unwrap_or("build.rs");
        let mut passed_on = entries(document, "features").flat_map(|(_, own)| items(own, ""));
        let mut this = Self {
            library: target(library, text(document, "lib.path").unwrap_or("src/lib.rs")),
            binaries: binaries.chain([target(package, "src/main.rs")]).collect(),
            build_script: builds.then(|| dir.join(script)),
            wants_derive: passed_on.any(|feature| {
                matches!(feature.as_str(), Some("savewright/derive" | "savewright?/derive"))
            }),
            path_dependencies: Vec::new(),
        };

        let platforms = entries(document, "target").map(|(_, own)| own).chain([document]);
        let mut inherited = Vec::new();
        for (key, entry) in platforms.flat_map(|own| entries(own, "dependencies")) {
            this.add_dependency(key, entry, &dir);
            inherited.extend(entry.get("workspace").map(|_| key));
        }
        // An inherited entry has its path, and may have features, in the workspace's manifest.
        let start = normalized(&dir.join(text(document, "package.workspace").unwrap_or_default()));
        for dir in start.ancestors().filter(|_| !inherited.is_empty()) {
            let Some((_, source)) = read(&dir.join("Cargo.toml")) else { continue };
            if let Some(root) = parse(&source).filter(|root| root.get("workspace").is_some()) {
                let shared = entries(&root, "workspace.dependencies");
                for (key, entry) in shared.filter(|(key, _)| inherited.contains(key)) {
                    this.add_dependency(key, entry, dir);
                }
                break;
            }
        }
        Some(this)
    }

    /// Takes note of a dependency's entry in the manifest in `dir`.
    fn add_dependency(&mut self, key: &str, entry: &DeValue<'_>, dir: &Path) {
        if key == "savewright" {
            self.wants_derive |= items(entry, "features").any(|own| own.as_str() == Some("derive"));
        } else if let Some(path) = text(entry, "path").filter(|_| !OWN.contains(&key)) {
            let name = entry.get("package").map(|_| key.replace('-', "_"));
            self.path_dependencies.push((name, normalized(&dir.join(path))));
        }
    }
}

fn parse(source: &str) -> Option<DeValue<'_>> {
    Some(DeValue::Table(DeTable::parse(source).ok()?.into_inner()))
}

/// Follows keys that are joined by dots. With no keys, it gives the value itself.
fn get<'a>(value: &'a DeValue<'a>, keys: &str) -> Option<&'a DeValue<'a>> {
    keys.split_terminator('.').try_fold(value, |value, key| Some(value.get(key)?.get_ref()))
}

fn text<'a>(value: &'a DeValue<'a>, keys: &str) -> Option<&'a str> {
    get(value, keys)?.as_str()
}

fn items<'a>(value: &'a DeValue<'a>, keys: &str) -> impl Iterator<Item = &'a DeValue<'a>> {
    get(value, keys).and_then(DeValue::as_array).into_iter().flatten().map(|own| own.get_ref())
}

fn entries<'a>(
    value: &'a DeValue<'a>,
    keys: &str,
) -> impl Iterator<Item = (&'a str, &'a DeValue<'a>)> {
    let all = get(value, keys).and_then(DeValue::as_table).into_iter().flatten();
    all.map(|(key, own)| (&**key.get_ref(), own.get_ref()))
}

/// Returns the path without `.` and `..`, which is how Cargo compares them.
pub fn normalized(path: &Path) -> PathBuf {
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
