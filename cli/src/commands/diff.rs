//! `savewright diff`

use std::collections::BTreeSet;
use std::path::PathBuf;

use savewright::__tools::{Document, RawValue, json_string};

use crate::error::{Error, Result};
use crate::inspect::Data;
use crate::inspect::diff::{self, Change};
use crate::output::{self, OutputFormat};
use crate::saves::{SaveArgs, Saves};
use crate::workspace::Context;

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
    #[command(flatten)]
    saves: SaveArgs,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let saves = Saves::new(&args.saves, context)?;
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

    let mut lines = Lines { args, text: String::new(), count: 0, written: Ok(()) };
    let same_schema = old.schema.types == new.schema.types;
    diff::compare(before.root(), after.root(), same_schema, &mut |path, change| {
        lines.value(&path, &change);
    });
    lines.attachments(&old, &new);
    lines.flush();
    lines.written?;
    if lines.count == 0 { Ok(()) } else { Err(Error::Findings) }
}

struct Lines<'a> {
    args: &'a Args,
    text: String,
    count: usize,
    written: Result,
}

impl Lines<'_> {
    fn value(&mut self, path: &str, change: &Change<'_>) {
        let is_whole = self.args.full || self.args.format == OutputFormat::Json;
        let show =
            |value: RawValue<'_>| Some(value.preview(if is_whole { usize::MAX } else { PREVIEW }));
        match *change {
            Change::Added(new) => self.line("path", path, None, show(new)),
            Change::Removed(old) => self.line("path", path, show(old), None),
            Change::Changed(old, new) => self.line("path", path, show(old), show(new)),
            Change::Reordered => self.line("path", path, None, None),
        }
    }

    /// Adds a line for each attachment that differs, with its size in place of its value.
    fn attachments(&mut self, old: &Document, new: &Document) {
        let (old, new) = (old.attachments(), new.attachments());
        let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        for name in names.into_iter().filter(|name| old.get(*name) != new.get(*name)) {
            let is_json = self.args.format == OutputFormat::Json;
            let size =
                |bytes: &Vec<u8>| format!("{}{}", bytes.len(), if is_json { "" } else { " bytes" });
            let place =
                if is_json { name.clone() } else { format!("attachment {}", json_string(name)) };
            self.line("attachment", &place, old.get(name).map(size), new.get(name).map(size));
        }
    }

    fn line(&mut self, label: &str, place: &str, old: Option<String>, new: Option<String>) {
        let (change, line) = match (&old, &new) {
            (None, Some(new)) => ("added", format!("+ {place}: {new}")),
            (Some(old), None) => ("removed", format!("- {place}: {old}")),
            (Some(old), Some(new)) if old == new => {
                ("changed", format!("~ {place}: {old}, changed in a way that does not show here"))
            }
            (Some(old), Some(new)) => ("changed", format!("~ {place}: {old} -> {new}")),
            (None, None) => ("reordered", format!("~ {place}: the order changed")),
        };
        self.text += &match self.args.format {
            OutputFormat::Human => line + "\n",
            OutputFormat::Json => {
                let sides = [("old", old), ("new", new)].into_iter();
                let sides =
                    sides.filter_map(|(side, value)| Some(format!(r#", "{side}": {}"#, value?)));
                let (place, sides) = (json_string(place), sides.collect::<String>());
                format!("{{\"change\": \"{change}\", \"{label}\": {place}{sides}}}\n")
            }
        };
        self.count += 1;
        if self.text.len() > CHUNK {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        if self.written.is_ok() {
            self.written = output::data(text);
        }
    }
}
