//! Adds the libraries to a game's Cargo.toml, from where this command came from.

use std::fs;
use std::path::Path;

use savewright_compiler::diagnostic::Source;
use savewright_compiler::edit::Write;
use toml_edit::{DocumentMut, InlineTable, Item, Value};

use crate::error::{Error, Result};
use crate::{output, workspace};

/// The table, the package, and its folder in a checkout.
const LIBRARIES: [(&str, &str, &str); 2] = [
    ("dependencies", "savewright", "runtime"),
    ("build-dependencies", "savewright-compiler", "compiler"),
];

/// Returns the manifest with the runtime, these features of it and, if it `builds`, the compiler. The
/// words name what was missing; if nothing was, there is nothing to write.
pub fn with(
    dir: &Path,
    mut manifest: DocumentMut,
    features: &[&str],
    builds: bool,
) -> Result<Option<(Write, String)>> {
    let path = dir.join("Cargo.toml");
    let mut added = Vec::new();
    for (table, package, folder) in LIBRARIES.into_iter().take(1 + usize::from(builds)) {
        let entries = manifest.entry(table).or_insert_with(toml_edit::table).as_table_like_mut();
        let entries =
            entries.ok_or_else(|| Error::at(&path)(format!("`{table}` is not a table")))?;
        if !entries.contains_key(package) {
            let shared = is_shared(dir, package).then(|| inline([("workspace", true.into())]));
            let is_lean = folder == "compiler" && features.is_empty();
            let own = || if is_lean { without_defaults(origin(folder)) } else { origin(folder) };
            entries.insert(package, Item::Value(shared.unwrap_or_else(own)));
            added.push(package.to_owned());
        }
    }
    for feature in features {
        if enable(&mut manifest["dependencies"]["savewright"], feature) {
            added.push(format!("the feature `{feature}`"));
        }
    }
    let Some(last) = added.pop() else { return Ok(None) };
    let added = if added.is_empty() { last } else { format!("{} and {last}", added.join(", ")) };
    let old = Source::new(&path, fs::read(&path).map_err(Error::at(&path))?);
    let text = manifest.to_string().replace("\r\n", "\n");
    let bytes = old.edited(&[(0..old.text().len(), text)]);
    Ok(Some((Write { path, bytes }, added)))
}

/// Leaves the Rust front end out of the compiler. The runtime's feature `derive` brings it back.
fn without_defaults(origin: Value) -> Value {
    let mut entry = match origin {
        Value::InlineTable(entry) => entry,
        version => InlineTable::from_iter([("version", version)]),
    };
    entry.insert("default-features", false.into());
    entry.fmt();
    entry.into()
}

/// Turns a feature on, and says whether it was off.
fn enable(entry: &mut Item, feature: &str) -> bool {
    if let Some(version) = entry.as_str() {
        *entry = Item::Value(inline([("version", version.into())]));
    }
    let none = toml_edit::value(toml_edit::Array::new());
    let features = entry
        .as_table_like_mut()
        .and_then(|all| all.entry("features").or_insert(none).as_array_mut());
    let Some(features) =
        features.filter(|all| all.iter().all(|each| each.as_str() != Some(feature)))
    else {
        return false;
    };
    features.push(feature);
    entry.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
    true
}

/// Says whether the crate's workspace has chosen this package's version already.
fn is_shared(dir: &Path, package: &str) -> bool {
    let mut manifests = dir.ancestors().filter_map(|dir| workspace::manifest(dir).ok()?);
    let root = manifests.find(|manifest| manifest.contains_key("workspace"));
    root.is_some_and(|root| {
        root["workspace"].get("dependencies").is_some_and(|shared| shared.get(package).is_some())
    })
}

/// Says whether [`origin`] names a place that is there. A checkout may have been moved or left behind.
pub fn is_origin_at_hand() -> bool {
    option_env!("SAVEWRIGHT_CHECKOUT").is_none_or(|dir| Path::new(dir).join("runtime").is_dir())
}

/// Says where a library comes from, by the variables that the build script sets.
pub fn origin(folder: &str) -> Value {
    let git = option_env!("SAVEWRIGHT_GIT_URL").zip(option_env!("SAVEWRIGHT_GIT_REV"));
    if let Some((url, revision)) = git {
        return inline([("git", url.into()), ("rev", revision.into())]);
    }
    let Some(checkout) = option_env!("SAVEWRIGHT_CHECKOUT") else {
        return env!("CARGO_PKG_VERSION").into();
    };
    let path = Path::new(checkout).join(folder);
    if !is_origin_at_hand() {
        let gone = path.display();
        output::status(format_args!(
            "warning: {gone} has moved since this command was built; correct the path in Cargo.toml"
        ));
    }
    inline([("path", path.to_string_lossy().as_ref().into())])
}

fn inline<const N: usize>(entries: [(&str, Value); N]) -> Value {
    InlineTable::from_iter(entries).into()
}
