//! Diagnostics as text for people, in rustc's layout.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity, Source, Sources, Span};

/// Longer lines are named but not shown: laying one out for each of its errors takes too long.
const LONGEST_SHOWN_LINE: usize = 10_000;

/// Places more than this many bytes apart get an excerpt each, since all text between the marks of
/// one excerpt is laid out.
const NEAR: usize = 1000;

/// A place to mark, and the words beside it.
type Mark<'a> = (AnnotationKind, Span, &'a String);

/// Renders a diagnostic as text, with no line end after it.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, color: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code.name());
    let mut group = Group::with_title(title);

    let related = diagnostic.related.iter().map(|(at, text)| (AnnotationKind::Context, *at, text));
    let mut places = vec![(AnnotationKind::Primary, diagnostic.span, &diagnostic.label)];
    places.extend(related);
    while let Some(first) = places.first().map(|(_, span, _)| *span) {
        let source = &sources[first.file];
        let is_near =
            |span: Span| span.file == first.file && span.start.abs_diff(first.start) <= NEAR;
        let near = places.extract_if(.., |(_, span, _)| is_near(*span));
        let marks =
            Vec::from_iter(near.map(|(kind, at, text)| (kind, first_line(source, at), text)));
        group = with_excerpt(group, source, &marks);
    }

    let notes = diagnostic.notes.iter().map(|text| Level::NOTE.message(printable(text)));
    let helps = diagnostic.helps.iter().map(|help| Level::HELP.message(printable(&help.text)));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.elements(notes).elements(helps)])
}

fn first_line(source: &Source, span: Span) -> Span {
    Span { end: span.end.min(source.lines_around(span.start..span.start).end), ..span }
}

fn with_excerpt<'a>(group: Group<'a>, source: &Source, marks: &[Mark<'_>]) -> Group<'a> {
    let name = printable(&source.name()).replace('\n', " ");
    let spans = || marks.iter().map(|(_, span, _)| *span);
    if spans().any(|span| source.lines_around(span.range()).len() > LONGEST_SHOWN_LINE) {
        let position = source.position(marks[0].1.start);
        return group.element(Origin::path(name).line(position.line).char_column(position.column));
    }
    let start = spans().map(|span| span.start).min().unwrap_or_default();
    let end = spans().map(|span| span.end).max().unwrap_or_default();
    let lines = source.lines_around(start..end);
    let shown = |end: usize| printable(&source.text()[lines.start..end]);
    let annotations = marks.iter().map(|(kind, span, label)| {
        let range = shown(span.start).len()..shown(span.end).len();
        kind.span(range).label((!label.is_empty()).then(|| printable(label)))
    });
    let snippet = Snippet::source(shown(lines.end)).line_start(source.position(start).line);
    group.element(snippet.path(name).annotations(annotations))
}

/// Replaces each character that could steer a terminal or reorder a line with U+FFFD. Tabs and `\n`
/// stay.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(steers, "\u{fffd}")
}
