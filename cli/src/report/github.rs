//! Workflow commands, which GitHub Actions shows beside the lines of a pull request.

use savewright_compiler::diagnostic::{Diagnostic, Sources, printable};

use super::location;

pub(super) fn annotation(each: &Diagnostic, sources: &Sources) -> String {
    let (file, start, end) = location(sources, each.span);
    let mut place = format!("file={},line={}", property(&file), start.line);
    // GitHub takes columns only for a place within one line.
    place += &if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        format!(",endLine={}", end.line)
    };
    let related = each.related.iter().map(|(span, label)| {
        let (file, start, _) = location(sources, *span);
        format!("\n{file}:{}: {label}", start.line)
    });
    let text = each.full_text() + &related.collect::<String>();
    format!("::{} {place},title={}::{}\n", each.severity.name(), each.code, data(&text))
}

/// A bare line break would let the text start a command of its own.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
