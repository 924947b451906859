//! `savewright diff`

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use savewright::__tools::{json_string, mod_of};

use crate::error::{Error, Result};
use crate::inspect::{Data, diff, mods};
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
        let (sides, limits) = ([old, new].map(|side| side.get(name)), &saves.limits);
        let mut report = |place: &str, sides| print("path", place, sides);
        if mod_of(name).is_some_and(|own| mods::compare(own, sides, limits, longest, &mut report)) {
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
