//! Turns pest's errors into words, and finds where parsing can go on.

use pest::Parser as _;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::tokens::{self, ITEM_KEYWORDS, Token};
use super::{Grammar, Reader, Rule};
use crate::ast::{Items, Name};
use crate::diagnostic::{Code, Diagnostic};

/// The words that start a rule.
pub const RULE_KEYWORDS: [&str; 10] =
    ["rename", "drop", "move", "custom", "convert", "prune", "replace", "adapt", "clamp", "fill"];
/// The punctuation of the language, as a message quotes it.
const MARKS: &str = "`{` `}` `(` `)` `[` `]` `<` `>` `:` `,` `;` `=` `?` `->` `.` `..`";
const AN_ITEM: &str = "a declaration";
const A_FIELD: &str = "a field";
const A_VARIANT: &str = "a variant";
const A_RULE: &str = "a rule";
/// How much of a token a message quotes.
const QUOTED_CHARS: usize = 40;

impl Reader<'_> {
    /// Reports the error, notes what it hides, and moves on to the next item.
    pub(super) fn skip_broken_item(&mut self, error: &Error<Rule>, items: &mut Items) {
        let (mut diagnostic, mut rest) = (self.explain(error), tokens::tokens(self.rest()));
        let starts_with_attribute = rest.clone().next().is_some_and(|token| token.text == "@");
        // The broken item's keyword and name, and how far it is to the next item.
        let (mut head, mut len) = (None, self.rest().len());
        let (mut depth, mut has_ended, mut is_first) = (0, false, true);
        while let Some(token) = rest.next() {
            let may_be_own = head.is_none() && (is_first || starts_with_attribute);
            if may_be_own && ITEM_KEYWORDS.contains(&token.text) {
                head = Some((token.text, rest.clone().next().filter(|name| name.is_word())));
            } else if tokens::starts_item(token, rest.clone())
                || (has_ended && tokens::starts_other(token, rest.clone()))
            {
                len = token.start;
                break;
            } else if token.is_open_comment() || (has_ended && token.is_word()) {
                // What is skipped seems to hold more than one item.
                items.has_unreadable_text = true;
            }
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            has_ended |= token.text == "}" && depth == 0;
            is_first = false;
        }
        match head {
            Some(("migration", _)) => items.has_unreadable_versions = true,
            Some((keyword, Some(name))) => {
                items.has_unreadable_versions |= keyword == "save";
                diagnostic = diagnostic.in_type(name.text);
                let span = self.span_at(name.range());
                items.unreadable_types.push(Name { value: name.text.to_owned(), span });
            }
            _ => items.has_unreadable_text = true,
        }
        self.diagnostics.push(diagnostic);
        self.start += len;
        self.gap_start = self.start;
    }

    pub(super) fn explain(&self, error: &Error<Rule>) -> Diagnostic {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let rules = match &error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
            ErrorVariant::CustomError { .. } => &[],
        };
        let mut ahead = tokens::tokens(self.rest()).skip_while(|token| token.range().end <= at);
        let found = ahead.next();
        let is_next_item = found.is_some_and(|token| tokens::starts_item(token, ahead));
        if rules.contains(&Rule::close_brace)
            && (found.is_none() || is_next_item)
            && let Some(diagnostic) = self.unclosed_brace(at)
        {
            return diagnostic;
        }
        let expected = expectations(rules);
        match found {
            Some(token) => self.unexpected(token, &expected),
            None => {
                let message = format!("expected {}, but the file ends", either(&expected));
                Diagnostic::error(Code::Syntax, self.span_at(self.end_before(at)), message)
            }
        }
    }

    /// Returns the empty range after the last token before `at`.
    fn end_before(&self, at: usize) -> std::ops::Range<usize> {
        let end = tokens::tokens(&self.rest()[..at]).last().map_or(0, |token| token.range().end);
        end..end
    }

    fn unclosed_brace(&self, at: usize) -> Option<Diagnostic> {
        let mut open = Vec::new();
        for token in tokens::tokens(&self.rest()[..at]) {
            match token.text {
                "{" => open.push(token),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        let (end, open) = (self.span_at(self.end_before(at)), self.span_at(open.pop()?.range()));
        let error = Diagnostic::error(Code::Syntax, end, "a `}` is missing");
        Some(error.label("write `}` here").related(open, "to close this"))
    }

    fn unexpected(&self, token: Token<'_>, expected: &[&str]) -> Diagnostic {
        let error =
            |message: &str| Diagnostic::error(Code::Syntax, self.span_at(token.range()), message);
        let rest = &self.rest()[token.start..];
        if token.is_open_comment() {
            return error("this comment never ends").help("close it with `*/`");
        }
        if token.text.starts_with('"') && expected.contains(&"a value") {
            return error("this string does not end on its line")
                .help(r#"close it with `"`, and write a line break as `\n`"#);
        }
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| rest.starts_with(marker)) {
            return error("this is a merge conflict marker").help("finish the merge first");
        }
        let quoted: String = token.text.chars().take(QUOTED_CHARS).collect();
        advise(error(&format!("expected {}, found `{quoted}`", either(expected))), token, expected)
    }
}

fn advise(error: Diagnostic, found: Token<'_>, expected: &[&str]) -> Diagnostic {
    let keyword_among = |error: Diagnostic, keywords: &[&str], kind: &str| {
        let all = format!("{kind} starts with `{}`", keywords.join("`, `"));
        error.did_you_mean(found.text, keywords.iter().copied()).or_help(all)
    };
    let help = match () {
        () if found.text == "#" => "a comment starts with `//`, and an attribute with `@`",
        () if matches!(found.text, "'" | "\u{201c}") => "a string stands between plain `\"`",
        () if expected.contains(&"`version`") => "write `save Name version 1 { … }`",
        () if found.text == "." && expected.contains(&A_FIELD) => {
            "a type or a variant goes by its own name, with nothing before it"
        }
        () if found.text == "reserved" => "remove it: the history remembers every retired ID",
        () if !found.is_word() => return error,
        () if expected.contains(&AN_ITEM) => return keyword_among(error, &ITEM_KEYWORDS, AN_ITEM),
        () if expected.contains(&A_RULE) => return keyword_among(error, &RULE_KEYWORDS, A_RULE),
        () if expected.contains(&A_FIELD) => {
            "a field is `ID name: type`, with a number that this type has never used"
        }
        () if expected.contains(&A_VARIANT) => {
            "a variant or flag is `ID Name`, with a number that this type has never used"
        }
        () if expected.contains(&"`:`") => "a field is `ID name: type`",
        () => return error,
    };
    error.help(help)
}

/// Lists what could have stood at the error. Optional tokens are named only if nothing else is.
fn expectations(rules: &[Rule]) -> Vec<&'static str> {
    let is_optional = |rule: &Rule| match rule {
        Rule::attribute | Rule::at | Rule::question | Rule::open_angle | Rule::dot => true,
        Rule::separator | Rule::dots | Rule::EOI => true,
        Rule::equals | Rule::open_paren | Rule::open_brace => {
            rules.iter().any(|rule| matches!(rule, Rule::close_brace | Rule::close_paren))
        }
        _ => false,
    };
    let mut needed: Vec<_> = rules.iter().filter(|rule| !is_optional(rule)).collect();
    if needed.is_empty() {
        needed = rules.iter().collect();
    }
    let mut words: Vec<_> = needed.into_iter().map(|rule| describe(*rule)).collect();
    words.sort_by_key(|word| (word.starts_with('`'), *word));
    words.dedup();
    words
}

fn describe(rule: Rule) -> &'static str {
    match rule {
        Rule::field | Rule::id => A_FIELD,
        Rule::variant | Rule::other_variant => A_VARIANT,
        Rule::migration_rule | Rule::kw_alone | Rule::kw_with_target | Rule::kw_fill => A_RULE,
        Rule::ty | Rule::tuple_field => "a type",
        Rule::value | Rule::range | Rule::number | Rule::text => "a value",
        Rule::name | Rule::path | Rule::position => "a name",
        Rule::version => "a version number",
        Rule::length => "a length",
        Rule::attribute | Rule::at => "an attribute",
        Rule::kw_version => "`version`",
        _ => {
            let is_its_mark = |mark: &&str| Grammar::parse(rule, mark.trim_matches('`')).is_ok();
            MARKS.split(' ').find(is_its_mark).unwrap_or(AN_ITEM)
        }
    }
}

fn either(words: &[&str]) -> String {
    match words {
        [] => AN_ITEM.to_owned(),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}
