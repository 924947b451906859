//! `savewright diff`

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use savewright::__tools::{Document, json_string, mod_of};
use savewright::Limits;

use crate::error::{Error, Result};
use crate::inspect::{Data, diff};
use crate::output::{self, OutputFormat};
use crate::saves::Saves;

/// How many characters of a value a line shows.
const PREVIEW: usize = 100;
/// How much output is gathered before it is written.
const CHUNK: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier save, binary or JSON
    old: PathBuf,
    /// The later save, of any version
    new: PathBuf,
    /// Print long values whole
    #[arg(long)]
    full: bool,
    /// Lines for people, or one JSON object a line
    #[arg(long, value_enum, default_value_t = OutputFormat::Human)]
    format: OutputFormat,
}

pub fn run(args: &Args, saves: &Saves<'_>) -> Result {
    let (old, new) = (saves.read(&args.old)?, saves.read(&args.new)?);
    if old.header.root != new.header.root {
        let (old, new) = (json_string(&old.header.root), json_string(&new.header.root));
        return Err(Error::Failed(format!("these are saves of two roots, {old} and {new}")));
    }
    let before = Data::of(&old, &args.old, &saves.limits)?;
    let after = Data::of(&new, &args.new, &saves.limits)?;
    if old.schema.version != new.schema.version {
        let (old, new) = (old.schema.version, new.schema.version);
        output::status(format_args!(
            "versions {old} and {new}: no migration runs, and fields match by ID"
        ));
    }

    let mut stdout = BufWriter::with_capacity(CHUNK, io::stdout().lock());
    let (is_json, mut is_same, mut written) = (args.format == OutputFormat::Json, true, Ok(()));
    let mut print = |label, place: &str, sides| {
        is_same = false;
        if written.is_ok() {
            written = writeln!(stdout, "{}", line(is_json, label, place, sides));
        }
    };
    let same_schema = old.schema.types == new.schema.types;
    let longest = if args.full || is_json { usize::MAX } else { PREVIEW };
    diff::compare(before.root(), after.root(), same_schema, &mut |path, sides| {
        print("path", &path, sides.map(|side| side.map(|value| value.preview(longest))));
    });
    // An attachment shows its size in place of its value, and so does a mod that does not open.
    let (old, new) = (old.attachments(), new.attachments());
    let unit = if is_json { "" } else { " bytes" };
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    for name in names.into_iter().filter(|name| old.get(*name) != new.get(*name)) {
        let open =
            |save: Option<&Vec<u8>>| save.map(|save| open_mod(save, &saves.limits)).transpose();
        if let Some(own) = mod_of(name)
            && let (Ok(old), Ok(new)) = (open(old.get(name)), open(new.get(name)))
        {
            compare_mod(own, [old, new], longest, &mut |place, sides| print("path", place, sides));
            continue;
        }
        let place =
            if is_json { name.clone() } else { format!("attachment {}", json_string(name)) };
        let sizes = [old, new].map(|side| Some(format!("{}{unit}", side.get(name)?.len())));
        print("attachment", &place, sizes);
    }
    output::written(written.and_then(|()| stdout.flush()))?;
    if is_same { Ok(()) } else { Err(Error::Findings) }
}

fn open_mod(save: &[u8], limits: &Limits) -> Result<(Document, Data)> {
    let path = Path::new("");
    let document = Document::of_mod(save, limits).map_err(Error::at(path))?;
    Data::of(&document, path, limits).map(|data| (document, data))
}

/// Reports the differences in one mod's data, which either save may lack.
fn compare_mod(
    name: &str,
    sides: [Option<(Document, Data)>; 2],
    longest: usize,
    report: &mut dyn FnMut(&str, [Option<String>; 2]),
) {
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
}

/// Describes one difference. `label` is the key that `place` has in JSON.
fn line(is_json: bool, label: &str, place: &str, [old, new]: [Option<String>; 2]) -> String {
    let (change, line) = match (&old, &new) {
        (None, Some(new)) => ("added", format!("+ {place}: {new}")),
        (Some(old), None) => ("removed", format!("- {place}: {old}")),
        (Some(old), Some(new)) if old == new => {
            ("changed", format!("~ {place}: {old}, changed in a way that does not show here"))
        }
        (Some(old), Some(new)) => ("changed", format!("~ {place}: {old} -> {new}")),
        (None, None) => ("reordered", format!("~ {place}: the order changed")),
    };
    if !is_json {
        return line;
    }
    let sides = [("old", old), ("new", new)].into_iter();
    let sides = sides.filter_map(|(side, value)| Some(format!(r#", "{side}": {}"#, value?)));
    let (place, sides) = (json_string(place), sides.collect::<String>());
    format!(r#"{{"change": "{change}", "{label}": {place}{sides}}}"#)
}
