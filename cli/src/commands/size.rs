//! `savewright size`

use std::cmp::Reverse;
use std::path::PathBuf;

use savewright::__tools::{Document, Part, json_string};

use crate::error::Result;
use crate::inspect::Data;
use crate::inspect::size::Usage;
use crate::output::{self, OutputFormat};
use crate::saves::Saves;

#[derive(clap::Args)]
pub struct Args {
    /// A binary or JSON save, or - for stdin
    file: PathBuf,
    /// Also list what takes under 1%
    #[arg(long)]
    all: bool,
    /// A table for people, or one JSON object a row
    #[arg(long, value_enum, default_value_t = OutputFormat::Human)]
    format: OutputFormat,
}

#[derive(Default)]
struct Row {
    path: String,
    depth: usize,
    bytes: usize,
    /// The size after compression. Only the entries of a binary save have one.
    stored: Option<u64>,
    count: Option<usize>,
    largest: Option<(usize, String)>,
}

pub fn run(args: &Args, saves: &Saves<'_>) -> Result {
    let document = saves.read(&args.file)?;
    let data = Data::of(&document, &args.file, &saves.limits)?;
    let usage = Usage::of(data.root());
    let mut groups = entries(&document);
    let total = usage.bytes + groups.iter().flatten().map(|row| row.bytes).sum::<usize>();
    let least = if args.all { 1 } else { total.div_ceil(100) };
    // Both are in ID order.
    for (section, field) in usage.parts.iter().zip(document.schema.sections()) {
        let mut rows = Vec::new();
        add_rows(section, "", 0, least, &mut rows);
        rows[0].stored = document.footprint.stored(&Part::Section(field.id));
        groups.push(rows);
    }
    groups.sort_by_key(|rows| Reverse(rows[0].bytes));
    let small = groups.split_off(groups.partition_point(|rows| rows[0].bytes >= least));
    let small: Vec<_> = small.iter().map(|rows| &rows[0]).filter(|row| row.bytes > 0).collect();
    if !small.is_empty() {
        let path = format!("({} more under 1%; --all lists them)", small.len());
        let bytes = small.iter().map(|row| row.bytes).sum();
        let stored = small.iter().filter_map(|row| row.stored).reduce(|a, b| a + b);
        groups.push(vec![Row { path, bytes, stored, ..Row::default() }]);
    }
    let rows = groups.iter().flatten();
    output::data(match args.format {
        OutputFormat::Human => table(&document, total, rows),
        OutputFormat::Json => rows.map(json).collect(),
    })
}

/// Returns what the file holds besides its sections.
fn entries(document: &Document) -> Vec<Vec<Row>> {
    let row = |path, bytes, part| {
        vec![Row { path, bytes, stored: document.footprint.stored(&part), ..Row::default() }]
    };
    let attachments = document.attachments().iter().map(|(name, bytes)| {
        let path = format!("(attachment {})", json_string(name));
        row(path, bytes.len(), Part::Attachment(name.clone()))
    });
    let schema = row("(schema)".into(), document.schema.to_descriptor().len(), Part::Descriptor);
    attachments.chain(schema[0].stored.is_some().then_some(schema)).collect()
}

fn add_rows(usage: &Usage<'_>, parent: &str, depth: usize, least: usize, rows: &mut Vec<Row>) {
    let path = format!("{parent}{}", usage.name);
    let inside = format!("{path}{}.", "[]".repeat(usage.levels));
    let count = (usage.levels > 0 || usage.count > 1).then_some(usage.count);
    let largest = usage.outlier().filter(|(bytes, _)| *bytes >= least);
    rows.push(Row { path, depth, bytes: usage.bytes, stored: None, count, largest });
    let mut parts: Vec<_> = usage.parts.iter().filter(|part| part.bytes >= least).collect();
    parts.sort_by_key(|part| Reverse(part.bytes));
    parts.into_iter().for_each(|part| add_rows(part, &inside, depth + 1, least, rows));
}

fn table<'a>(document: &Document, total: usize, rows: impl Iterator<Item = &'a Row>) -> String {
    let line = |[size, share, stored, count, path]: [&str; 5]| {
        format!("{size:>9}  {share:>5}  {stored:>9}  {count:>10}  {path}\n")
    };
    let (root, version) = (&document.schema.root, document.schema.version);
    let (file, full) = (size(document.footprint.file), size(total as u64));
    let mut text =
        format!("{root} version {version}: {file} on disk, {full} as uncompressed binary\n\n");
    text += &line(["size", "share", "on disk", "count", "path"]);
    for row in rows {
        let share = format!("{:.0}%", 100.0 * row.bytes as f64 / total.max(1) as f64);
        let stored = row.stored.map(size).unwrap_or_default();
        let count = row.count.map(|count| count.to_string()).unwrap_or_default();
        let mut path = format!("{}{}", "  ".repeat(row.depth), row.path);
        if let Some((bytes, element)) = &row.largest {
            path += &format!("  ({} in {element})", size(*bytes as u64));
        }
        text += &line([&size(row.bytes as u64), &share, &stored, &count, &path]);
    }
    text
}

fn json(row: &Row) -> String {
    let mut members =
        vec![format!(r#""path": {}, "bytes": {}"#, json_string(&row.path), row.bytes)];
    members.extend(row.stored.map(|stored| format!(r#""stored": {stored}"#)));
    members.extend(row.count.map(|count| format!(r#""count": {count}"#)));
    members.extend(row.largest.iter().map(|(bytes, path)| {
        format!(r#""largest": {{"path": {}, "bytes": {bytes}}}"#, json_string(path))
    }));
    format!("{{{}}}\n", members.join(", "))
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
