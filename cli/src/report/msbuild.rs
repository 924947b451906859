//! The lines that MSBuild takes for errors, and that IDEs link to their place.

use savewright_compiler::diagnostic::{Diagnostic, Sources, printable};

use super::location;

/// MSBuild reads a line at a time, so notes and helps follow the message on it.
pub(super) fn line(each: &Diagnostic, sources: &Sources) -> String {
    let (file, start, _) = location(sources, each.span);
    let text =
        Vec::from_iter(each.full_text().lines().map(|line| printable(line.trim()))).join("; ");
    format!(
        "{file}({},{}): {} {}: {text}\n",
        start.line,
        start.column,
        each.severity.name(),
        each.code
    )
}
