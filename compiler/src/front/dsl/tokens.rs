//! Cuts schema text into tokens, for what must be known before or without a parse. It never fails.

use std::ops::Range;

/// How deep brackets may nest. The parser recurses once for each level.
pub(super) const MAX_NESTING: usize = 40;

/// The words that start an item.
pub const ITEM_KEYWORDS: [&str; 6] = ["save", "struct", "enum", "flags", "newtype", "migration"];

/// A word, a number, a string, a comment or one other character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn is_word(self) -> bool {
        self.text.starts_with(|c: char| c == '_' || c.is_alphabetic())
    }

    pub(super) fn is_number(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub(super) fn is_open_comment(self) -> bool {
        self.text.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"))
    }

    fn is_comment(self) -> bool {
        (self.text.starts_with("//") || self.text.starts_with("/*")) && !self.is_open_comment()
    }
}

fn tokens_and_comments(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\n', '\t', '\u{a0}', '\u{feff}']);
        let start = text.len() - rest.len();
        let token = first_token(rest, b"\"")?;
        rest = &rest[token.len()..];
        Some(Token { text: token, start })
    })
}

/// Lists the tokens, without comments. A comment that never ends counts as a token.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    tokens_and_comments(text).filter(|token| !token.is_comment())
}

/// Lists the comments in the gap between two tokens.
pub(super) fn comments(gap: &str) -> impl Iterator<Item = Token<'_>> {
    tokens_and_comments(gap).filter(|token| token.is_comment())
}

/// Returns a comment, a string between any of these quotes, a word, or else one character. The
/// command cuts .proto files with it too.
pub fn first_token<'a>(rest: &'a str, quotes: &[u8]) -> Option<&'a str> {
    let is_word_char = |c: char| c == '_' || c.is_alphanumeric();
    let len = match (rest.chars().next()?, rest.as_bytes().get(1)) {
        ('/', Some(b'/')) => rest.find('\n'),
        ('/', Some(b'*')) => rest[2..].find("*/").map(|at| at + 4),
        (quote @ ('"' | '\''), _) if quotes.contains(&(quote as u8)) => string_len(rest),
        (first, _) if is_word_char(first) => rest.find(|c| !is_word_char(c)),
        (first, _) => Some(first.len_utf8()),
    };
    Some(&rest[..len.unwrap_or(rest.len())])
}

fn string_len(rest: &str) -> Option<usize> {
    let (quote, mut is_escaped) = (rest.as_bytes()[0], false);
    rest.bytes().enumerate().skip(1).find_map(|(at, byte)| {
        let len = match byte {
            b'\n' => Some(at),
            _ if byte == quote && !is_escaped => Some(at + 1),
            _ => None,
        };
        is_escaped = byte == b'\\' && !is_escaped;
        len
    })
}

/// Lists the lines of all comments in a text, without their marks and without those that are blank.
pub(crate) fn comment_lines(text: &str) -> impl Iterator<Item = &str> {
    let bodies = comments(text).map(|Token { text, .. }| {
        text.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")).unwrap_or(text)
    });
    let lines = bodies.flat_map(str::lines).map(|line| line.trim_start_matches('/').trim());
    lines.filter(|line| !line.is_empty())
}

/// Lists the lines of the `///` comments in the gap between two tokens.
pub(super) fn docs(gap: &str) -> Vec<String> {
    let lines = comments(gap).filter_map(|token| token.text.strip_prefix("///"));
    let lines = lines.filter(|line| !line.starts_with('/'));
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned()).collect()
}

/// Returns where a bracket first opens past [`MAX_NESTING`].
pub(super) fn first_too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut outside_braces) = (0_usize, Vec::new());
    let too_deep = tokens(text).find(|token| {
        depth = match token.text {
            "(" | "[" | "<" => depth + 1,
            ")" | "]" | ">" => depth.saturating_sub(1),
            "{" => {
                outside_braces.push(depth);
                depth + 1
            }
            // What is still open inside these braces was never closed.
            "}" => outside_braces.pop().unwrap_or(0),
            _ => depth,
        };
        depth > MAX_NESTING
    });
    too_deep.map(|token| token.start)
}

/// Says whether these tokens, after an item's last brace, start something with a mistake of its own.
pub(super) fn starts_other<'a>(
    first: Token<'a>,
    mut rest: impl Iterator<Item = Token<'a>>,
) -> bool {
    let has_name = first.is_word() && rest.next().is_some_and(Token::is_word);
    first.is_open_comment() || (has_name && rest.next().is_some_and(|third| third.text == "{"))
}

/// Says whether these tokens start an item. Keywords are names too, so it takes three to tell.
pub(super) fn starts_item<'a>(first: Token<'a>, mut rest: impl Iterator<Item = Token<'a>>) -> bool {
    if !ITEM_KEYWORDS.contains(&first.text) {
        return false;
    }
    let (Some(second), Some(third)) = (rest.next(), rest.next()) else { return false };
    match first.text {
        "migration" if second.is_number() => third.text == "-",
        "migration" => second.is_word() && third.is_number(),
        _ => second.is_word() && matches!(third.text, "{" | "(" | "=" | "@" | "version"),
    }
}

/// Returns the marker with which git opens a conflict.
pub(super) fn first_conflict(text: &str) -> Option<std::ops::Range<usize>> {
    const MARKER: &str = "<<<<<<<";
    let mut found = text.match_indices(MARKER).map(|(at, _)| at..at + MARKER.len());
    found.find(|marker| {
        (marker.start == 0 || text[..marker.start].ends_with('\n'))
            && text[marker.end..].starts_with(' ')
    })
}
