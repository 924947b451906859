//! The canonical layout of a schema file. It changes only blanks and optional separators, and keeps
//! the order, so comments stay with what they describe.

use pest::Parser as _;

use super::tokens::{self, ITEM_KEYWORDS};
use super::{Grammar, Pair, Rule};
use crate::ast::{Body, Items};
use crate::diagnostic::{Diagnostic, FileId, Sources, Span};
use crate::print::INDENT;

/// Returns the file's text in the canonical layout, or its syntax errors.
pub fn format(sources: &Sources, file: FileId) -> Result<String, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let items = super::parse(sources, sources.whole(file), &mut diagnostics);
    if !diagnostics.is_empty() {
        return Err(diagnostics);
    }
    let mut page = Page { source: sources[file].text(), ..Page::default() };
    let mut follows_newtype = false;
    for (span, is_newtype) in in_order(&items) {
        // Nothing closes a newtype, so without this it could take the next item's attributes.
        if follows_newtype && sources[span].starts_with('@') {
            page.out.push(';');
        }
        let blank = if follows_newtype && is_newtype { Blank::AsWritten } else { Blank::Always };
        page.item(span, blank);
        follows_newtype = is_newtype;
    }
    page.gap(page.source.len(), Break::Line(Blank::AsWritten));
    let text = page.out.trim_end_matches('\n');
    Ok(if text.is_empty() { String::new() } else { format!("{text}\n") })
}

/// Lists each item's span, and whether it is a newtype.
fn in_order(items: &Items) -> Vec<(Span, bool)> {
    let declarations = items.declarations.iter();
    let declarations = declarations.map(|each| (each.span, matches!(each.body, Body::Newtype(_))));
    let mut spans: Vec<_> =
        declarations.chain(items.migrations.iter().map(|each| (each.span, false))).collect();
    spans.sort();
    spans
}

/// What stands before a token.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Break {
    Nothing,
    Space,
    Line(Blank),
    /// The line of a closing brace.
    Outdent,
}

/// Whether an empty line comes before a member and its comments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blank {
    Never,
    AsWritten,
    Always,
}

#[derive(Default)]
struct Page<'a> {
    source: &'a str,
    out: String,
    /// Where the item that is being written starts in the source.
    item_start: usize,
    /// How much of the source is written.
    done: usize,
    depth: usize,
    previous: Option<Rule>,
    /// What the next token asks for, where it starts a member.
    pending: Option<Break>,
}

impl<'a> Page<'a> {
    fn item(&mut self, span: Span, blank: Blank) {
        let pairs = Grammar::parse(Rule::next_item, &self.source[span.range()]);
        (self.item_start, self.pending) = (span.start, Some(Break::Line(blank)));
        pairs.expect("the item has parsed before").take(1).for_each(|pair| self.node(pair));
    }

    fn node(&mut self, pair: Pair<'a>) {
        let parts: Vec<_> = pair.clone().into_inner().collect();
        if parts.is_empty() {
            return self.token(&pair);
        }
        let is_inline = is_short_variant(&pair, &parts);
        for (index, part) in parts.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| parts[index].as_rule());
            match part.as_rule() {
                Rule::separator => continue,
                Rule::comma if parts.get(index + 1).is_some_and(closes_list) => continue,
                Rule::field | Rule::close_brace if is_inline => self.pending = Some(Break::Space),
                Rule::field | Rule::variant | Rule::migration_rule => {
                    let is_first = self.previous == Some(Rule::open_brace);
                    let blank = if is_first { Blank::Never } else { Blank::AsWritten };
                    self.pending = Some(Break::Line(blank));
                }
                Rule::close_brace => self.pending = Some(Break::Outdent),
                _ if before == Some(Rule::attribute) && ITEM_KEYWORDS.contains(&part.as_str()) => {
                    self.pending = Some(Break::Line(Blank::Never));
                }
                _ => {}
            }
            self.node(part.clone());
        }
    }

    fn token(&mut self, token: &Pair<'_>) {
        let kind = token.as_rule();
        let wanted = self.pending.take().unwrap_or_else(|| spacing(self.previous, kind));
        self.gap(self.item_start + token.as_span().start(), wanted);
        self.out.push_str(token.as_str());
        self.done = self.item_start + token.as_span().end();
        self.depth += usize::from(kind == Rule::open_brace);
        self.depth -= usize::from(kind == Rule::close_brace);
        self.previous = Some(kind);
    }

    /// Writes the comments up to `end`, and the blanks that the next token wants.
    fn gap(&mut self, end: usize, wanted: Break) {
        let gap = &self.source[self.done..end];
        let (mut blank, depth) = match wanted {
            Break::Line(blank) => (blank, self.depth),
            Break::Outdent if self.previous == Some(Rule::open_brace) => (Blank::Never, self.depth),
            Break::Outdent => (Blank::AsWritten, self.depth),
            Break::Nothing | Break::Space => (Blank::Never, self.depth + 1),
        };
        let (mut done, mut last_comment) = (0, None);
        for comment in tokens::comments(gap) {
            let between = &gap[done..comment.start];
            if between.contains('\n') || self.out.is_empty() {
                self.line(blank, between, depth);
                blank = Blank::AsWritten;
            } else {
                self.out.push(' ');
            }
            self.out.push_str(comment.text.trim_end());
            (done, last_comment) = (comment.range().end, Some(comment.text));
        }
        match (wanted, last_comment) {
            (Break::Line(_), _) => self.line(blank, &gap[done..], depth),
            (Break::Outdent, None) if self.previous == Some(Rule::open_brace) => {}
            (Break::Outdent, _) => self.line(Blank::Never, "", depth - 1),
            (_, Some(comment)) if comment.starts_with("//") => self.line(Blank::Never, "", depth),
            (Break::Space, _) | (_, Some(_)) => self.out.push(' '),
            (Break::Nothing, None) => {}
        }
    }

    fn line(&mut self, blank: Blank, written: &str, depth: usize) {
        if self.out.is_empty() {
            return;
        }
        let mut whole_lines = written.split('\n').skip(1).collect::<Vec<_>>();
        whole_lines.pop();
        let was_blank = whole_lines.iter().any(|line| line.trim().is_empty());
        let is_blank = blank == Blank::Always || (blank == Blank::AsWritten && was_blank);
        self.out.push_str(if is_blank { "\n\n" } else { "\n" });
        self.out.push_str(&INDENT.repeat(depth));
    }
}

/// Says whether a variant may stay on one line, as `1 Sword { 1 sharpness: u8 }` may.
fn is_short_variant(pair: &Pair<'_>, parts: &[Pair<'_>]) -> bool {
    let at = |kind| parts.iter().find(|part| part.as_rule() == kind).map(Pair::as_span);
    let (Some(open), Some(close)) = (at(Rule::open_brace), at(Rule::close_brace)) else {
        return false;
    };
    pair.as_rule() == Rule::variant
        && parts.iter().filter(|part| part.as_rule() == Rule::field).count() == 1
        && !pair.get_input()[open.start()..close.end()].contains('\n')
}

fn closes_list(part: &Pair<'_>) -> bool {
    matches!(
        part.as_rule(),
        Rule::close_paren | Rule::close_bracket | Rule::close_map | Rule::close_angle
    )
}

fn spacing(previous: Option<Rule>, next: Rule) -> Break {
    use Rule as R;
    match (previous, next) {
        (Some(R::comma), _) => Break::Space,
        (
            Some(R::open_paren | R::open_bracket | R::open_map | R::open_angle | R::at | R::dot),
            _,
        )
        | (Some(R::name), R::open_paren)
        | (Some(R::dots), _)
        | (_, R::close_paren | R::close_bracket | R::close_map | R::close_angle | R::open_angle)
        | (_, R::colon | R::semicolon | R::comma | R::question | R::dot | R::dots) => {
            Break::Nothing
        }
        _ => Break::Space,
    }
}
