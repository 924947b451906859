//! The differences in one mod's data.

use std::path::Path;

use savewright::__tools::{Document, json_string};
use savewright::Limits;

use super::{Data, diff};

/// Calls `report` for each difference between a mod's two saves, of which either may be missing.
/// Values are cut to `longest` characters. Returns false if a save does not open.
pub fn compare(
    name: &str,
    saves: [Option<&Vec<u8>>; 2],
    limits: &Limits,
    longest: usize,
    report: &mut dyn FnMut(&str, [Option<String>; 2]),
) -> bool {
    let sides = saves.map(|save| open(save?, limits));
    if sides.iter().flatten().count() < saves.iter().flatten().count() {
        return false;
    }
    let place = format!("mods[{}]", json_string(name));
    match &sides {
        [Some((old, before)), Some((new, after))] if old.header.root == new.header.root => {
            let same_schema = old.schema.types == new.schema.types;
            diff::compare(before.root(), after.root(), same_schema, &mut |path, sides| {
                let values = sides.map(|side| side.map(|value| value.preview(longest)));
                report(&format!("{place}.{path}"), values);
            });
        }
        _ => report(&place, sides.map(|side| Some(side?.1.root().preview(longest)))),
    }
    true
}

fn open(save: &[u8], limits: &Limits) -> Option<(Document, Data)> {
    let document = Document::of_mod(save, limits).ok()?;
    let data = Data::of(&document, Path::new(""), limits).ok()?;
    Some((document, data))
}
