//! The schema language.

mod expression;
pub(super) mod fixes;
#[allow(dead_code, clippy::all)]
#[rustfmt::skip]
mod grammar;
mod items;
mod layout;
mod syntax_error;
mod tokens;

use grammar::{Grammar, Rule};
pub use layout::format;
use pest::Parser as _;
pub use syntax_error::RULE_KEYWORDS;
pub(crate) use tokens::comment_lines;
pub use tokens::{ITEM_KEYWORDS, first_token};

use crate::ast::{self, Items, Spanned};
use crate::diagnostic::{Code, Diagnostic, FileId, Sources, Span};

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Past this many errors, a file is most likely no schema at all.
const MAX_SYNTAX_ERRORS: usize = 50;

/// Reads the declarations and migration blocks in a range of a source. After a syntax error it
/// goes on at the next declaration.
pub fn parse(sources: &Sources, range: Span, diagnostics: &mut Vec<Diagnostic>) -> Items {
    parse_until(sources, range, diagnostics, &mut |_| false)
}

/// Works like [`parse`], and stops after the first item whose end `is_done` accepts.
pub fn parse_until(
    sources: &Sources,
    range: Span,
    diagnostics: &mut Vec<Diagnostic>,
    is_done: &mut dyn FnMut(usize) -> bool,
) -> Items {
    let mut reader = Reader::new(sources, range, diagnostics);
    let mut items = Items::default();
    let mut errors_left = if reader.is_parsable() { MAX_SYNTAX_ERRORS } else { 0 };
    while errors_left > 0 {
        match Grammar::parse(Rule::next_item, reader.rest()) {
            Ok(mut pairs) => match pairs.next().filter(|pair| pair.as_rule() != Rule::EOI) {
                Some(pair) => {
                    reader.start = reader.item(pair, &mut items);
                    if is_done(reader.start) {
                        return items;
                    }
                }
                None => return items,
            },
            Err(error) => {
                reader.skip_broken_item(&error, &mut items);
                errors_left -= 1;
            }
        }
    }
    Items { has_unreadable_text: true, ..items }
}

/// Reads migration rules with no block around them.
pub fn parse_rules(
    sources: &Sources,
    range: Span,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ast::Rule> {
    let mut reader = Reader::new(sources, range, diagnostics);
    if !reader.is_parsable() {
        return Vec::new();
    }
    match Grammar::parse(Rule::rule_list, reader.rest()) {
        Ok(pairs) => {
            let rules = pairs.filter(|pair| pair.as_rule() == Rule::migration_rule);
            rules.map(|pair| reader.rule(pair)).collect()
        }
        Err(error) => {
            let diagnostic = reader.explain(&error);
            diagnostics.push(diagnostic);
            Vec::new()
        }
    }
}

/// Says whether the language allows this as the name of a type or a member.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::only_name, text).is_ok()
}

/// A position in a source. pest sees only the text from `start` on.
struct Reader<'a> {
    file: FileId,
    /// The source up to the end of the range.
    text: &'a str,
    start: usize,
    /// Where the item before ended. Unlike `start`, it does not move past a separator.
    gap_start: usize,
    first_undecodable: Option<usize>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn new(sources: &'a Sources, range: Span, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let source = &sources[range.file];
        let first_undecodable = source.first_undecodable();
        let text = &source.text()[..range.end];
        let Span { file, start, .. } = range;
        Self { file, text, start, gap_start: start, first_undecodable, diagnostics }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.start..]
    }

    /// Returns the span of a range of [`Self::rest`].
    fn span_at(&self, range: std::ops::Range<usize>) -> Span {
        Span::new(self.file, self.start + range.start..self.start + range.end)
    }

    /// Returns the span from a pair's first token to its last. pest's own can take in the blanks
    /// that follow.
    fn span(&self, pair: &Pair<'_>) -> Span {
        let mut last = pair.clone();
        while let Some(child) = last.clone().into_inner().next_back() {
            last = child;
        }
        self.span_at(pair.as_span().start()..last.as_span().end())
    }

    fn name(&self, token: &Pair<'_>) -> ast::Name {
        let range = token.as_span().start()..token.as_span().end();
        Spanned { value: token.as_str().to_owned(), span: self.span_at(range) }
    }

    /// Refuses what pest must not see: bytes that are not text, nesting that would overflow its
    /// stack, and an unfinished merge, whose two sides would look like further mistakes.
    fn is_parsable(&mut self) -> bool {
        let fault = if let Some(at) = self.first_undecodable {
            let span = Span::new(self.file, at..at + char::REPLACEMENT_CHARACTER.len_utf8());
            Diagnostic::error(Code::Syntax, span, "this file is neither UTF-8 nor UTF-16")
                .label("the first bytes that are not a character")
                .help("save the file as UTF-8")
        } else if let Some(marker) = tokens::first_conflict(self.rest()) {
            Diagnostic::error(Code::Syntax, self.span_at(marker), "this is a merge conflict marker")
                .help("finish the merge first")
        } else if let Some(at) = tokens::first_too_deep(self.rest()) {
            let message = format!("brackets nest more than {} levels deep", tokens::MAX_NESTING);
            Diagnostic::error(Code::Limit, self.span_at(at..at + 1), message)
                .help("give an inner part a name of its own, with `struct` or `newtype`")
        } else {
            return true;
        };
        self.diagnostics.push(fault);
        false
    }
}
