//! Changes to the text of a source.

use super::{FileId, Sources, Span};

const BLANKS: [char; 2] = [' ', '\t'];

/// New text for a range of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The range that is replaced, which is empty for an insertion.
    pub span: Span,
    /// The new text, with `\n` for every line end.
    pub text: String,
}

impl Edit {
    /// Inserts text at an offset.
    pub(crate) fn insert(file: FileId, at: usize, text: String) -> Self {
        Self { span: Span::new(file, at..at), text }
    }

    /// Adds text at the end of a file, on a line of its own.
    pub fn append(sources: &Sources, file: FileId, text: &str) -> Self {
        let own = sources[file].text();
        let line_end = if own.is_empty() || own.ends_with('\n') { "" } else { "\n" };
        Self::insert(file, own.len(), format!("{line_end}{text}"))
    }

    /// Removes an item of a list, with its separator and with any lines that it has to itself.
    pub(crate) fn remove_item(sources: &Sources, item: Span) -> Self {
        let text = sources[item.file].text();
        let (before, after) = (&text[..item.start], &text[item.end..]);
        let (before, after) = match after.trim_start().strip_prefix([',', ';']) {
            Some(rest) => (before, rest.trim_start_matches(BLANKS)),
            None => (before.trim_end_matches([' ', '\t', ',']), after),
        };
        Self::remove(sources, Span::new(item.file, before.len()..text.len() - after.len()))
    }

    /// Removes a span. If it has its lines to itself they go too, and leave one blank line at most.
    pub(crate) fn remove(sources: &Sources, span: Span) -> Self {
        let text = sources[span.file].text();
        let before = text[..span.start].trim_end_matches(BLANKS);
        let after = text[span.end..].trim_start_matches(BLANKS);
        let has_own_lines = (before.is_empty() || before.ends_with('\n'))
            && (after.is_empty() || after.starts_with('\n'));
        let after = after.strip_prefix('\n').unwrap_or(after);
        let (before, after) = match (before.ends_with("\n\n"), after.strip_prefix('\n')) {
            _ if !has_own_lines => (&text[..span.start], &text[span.end..]),
            (true, _) if after.is_empty() => (&before[..before.len() - 1], after),
            (true, Some(rest)) => (before, rest),
            (false, Some(rest)) if before.is_empty() => (before, rest),
            _ => (before, after),
        };
        let span = Span::new(span.file, before.len()..text.len() - after.len());
        Self { span, text: String::new() }
    }
}
