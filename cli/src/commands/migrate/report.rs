//! What became of the saves, grouped by cause.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use savewright_compiler::diagnostic::printable;

/// How many files a group names, unless it is to name all.
const NAMED: usize = 5;

/// What became of one file.
pub(super) enum Outcome {
    /// It was migrated, or `was_current`.
    Done {
        was_current: bool,
        warnings: Vec<String>,
    },
    Failed(String),
    Skipped(&'static str),
}

/// Returns the groups, with the failures last, where the eye falls.
pub(super) fn groups(outcomes: &[(&Path, Outcome)], names_all: bool) -> String {
    let (mut skipped, mut warned, mut failed) = (Vec::new(), Vec::new(), Vec::new());
    for (path, outcome) in outcomes {
        match outcome {
            Outcome::Done { warnings, .. } => {
                warned.extend(warnings.iter().map(|warning| (*path, warning.as_str())));
            }
            Outcome::Failed(why) => failed.push((*path, why.as_str())),
            Outcome::Skipped(why) => skipped.push((*path, *why)),
        }
    }
    let named = if names_all { usize::MAX } else { NAMED };
    [("skipped", skipped), ("warning", warned), ("error", failed)]
        .map(|(label, remarks)| section(label, &remarks, named))
        .concat()
}

/// Describes remarks of one kind, the most frequent cause first.
fn section(label: &str, remarks: &[(&Path, &str)], named: usize) -> String {
    let (mut groups, mut positions) = (Vec::<Vec<(&Path, &str)>>::new(), HashMap::new());
    for &(path, message) in remarks {
        let position = *positions.entry(cause(message)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        if groups[position].last().is_none_or(|last| last.0 != path) {
            groups[position].push((path, message));
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mut text = String::new();
    let mut line = |line: String| _ = writeln!(text, "{}", printable(&line).replace('\n', " "));
    for group in groups {
        let (count, first) = (group.len(), group[0].1);
        line(format!("{label}: {count} {}: {first}", if count == 1 { "file" } else { "files" }));
        for (path, message) in group.into_iter().take(named) {
            let own = if message == first { String::new() } else { format!(": {message}") };
            line(format!("  {}{own}", path.display()));
        }
        if count > named {
            line(format!("  and {} more, which --all lists", count - named));
        }
    }
    text
}

/// Returns a message with none of one save's own values: what is in quotes or brackets, and the
/// numbers that are no version.
fn cause(message: &str) -> String {
    let (mut plain, mut characters) = (String::new(), message.chars());
    while let Some(c) = characters.next() {
        plain.push(c);
        let end = match c {
            '"' => '"',
            '[' => ']',
            _ => continue,
        };
        while let Some(inside) = characters.next().filter(|inside| *inside != end) {
            if inside == '\\' {
                characters.next();
            }
        }
    }
    let mut follows_version = false;
    let is_kept = |word: &&str| {
        let is_version = std::mem::replace(&mut follows_version, *word == "version");
        let bare = word.trim_start_matches(|c: char| c.is_ascii_punctuation());
        is_version || !bare.starts_with(|c: char| c.is_ascii_digit())
    };
    Vec::from_iter(plain.split(' ').filter(is_kept)).join(" ")
}
