//! Cuts Rust source into items without parsing them.
//!
//! A build script is not optimised and runs after every edit, so only the few items that matter go
//! to syn. It also leaves the errors in a game's functions to rustc.

use std::ops::Range;

use crate::diagnostic::Span;

/// A word, a literal, one punctuation mark, or a whole bracketed group.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_group(&self, opener: char) -> bool {
        self.text.starts_with(opener)
    }

    /// Returns what stands between a group's brackets.
    pub fn inside(&self) -> Range<usize> {
        let is_closed = self.text.len() > 1 && self.text.ends_with([')', ']', '}']);
        self.start + 1..self.end() - usize::from(is_closed)
    }
}

/// An item of a module.
pub(super) struct RawItem<'a> {
    /// Its bytes, with its attributes.
    pub span: Span,
    /// The tokens inside each `#[…]`.
    pub attributes: Vec<Vec<&'a str>>,
    /// Whether it has any form of `pub`.
    pub is_public: bool,
    /// Its tokens, from its keyword on.
    pub tokens: Vec<Token<'a>>,
}

impl RawItem<'_> {
    /// Returns the text of a token, or nothing.
    pub fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// Returns what stands between the braces that it ends with.
    pub fn body(&self) -> Option<Span> {
        let braces = self.tokens.last().filter(|last| last.is_group('{'))?;
        Some(Span::new(self.span.file, braces.inside()))
    }

    /// Returns its name, if it is a plain or a `const` function.
    pub fn function(&self) -> Option<&str> {
        let at = usize::from(self.word(0) == "const");
        (self.word(at) == "fn").then(|| self.word(at + 1).trim_start_matches("r#"))
    }
}

pub(super) fn items(text: &str, span: Span) -> Vec<RawItem<'_>> {
    let mut tokens = groups(text, span.range()).peekable();
    let mut items = Vec::new();
    while let Some(&Token { start, .. }) = tokens.peek() {
        let (mut attributes, mut is_inner) = (Vec::new(), false);
        while !is_inner && tokens.next_if(|token| token.text == "#").is_some() {
            is_inner = tokens.next_if(|token| token.text == "!").is_some();
            let inside = tokens.next_if(|token| token.is_group('[')).map(|all| all.inside());
            attributes.extend(inside.map(|all| flat(text, all).map(|each| each.text).collect()));
        }
        if is_inner {
            continue;
        }
        let is_public = tokens.next_if(|token| token.text == "pub").is_some();
        tokens.next_if(|token| is_public && token.is_group('('));
        let span = Span::new(span.file, start..start);
        let mut item = RawItem { span, attributes, is_public, tokens: Vec::new() };
        for token in tokens.by_ref() {
            item.span.end = token.end();
            item.tokens.push(token);
            let needs_semicolon = matches!(item.word(0), "use" | "type" | "static")
                || item.word(0) == "const" && item.word(2) == ":";
            if token.text == ";" || token.is_group('{') && !needs_semicolon {
                break;
            }
        }
        items.push(item);
    }
    items
}

/// Lists the tokens, with each group as one.
fn groups(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut tokens = flat(text, range);
    std::iter::from_fn(move || {
        let (first, mut depth) = (tokens.next()?, 0);
        let mut last = first;
        loop {
            match last.text.as_bytes()[0] {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
            match (depth > 0).then(|| tokens.next()).flatten() {
                Some(next) => last = next,
                None => return Some(Token { text: &text[first.start..last.end()], ..first }),
            }
        }
    })
}

/// Lists the tokens, with each bracket as one.
pub(super) fn flat(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let (bytes, mut at) = (&text.as_bytes()[..range.end], range.start);
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, bytes.get(at..)?);
            let (len, is_token) = match rest {
                [] => return None,
                [b' ' | b'\n' | b'\t', ..] => (1, false),
                [b'/', b'/', ..] => (until(rest, b"\n"), false),
                [b'/', b'*', ..] => (block_comment(rest), false),
                [b'"', ..] => (quoted(rest), true),
                [b'\'', b'\\', ..] => (quoted(rest), true),
                // A lifetime has no second quote after its first character.
                [b'\'', ..] => {
                    let len = text[at + 1..].chars().next().map_or(0, char::len_utf8);
                    (if rest.get(1 + len) == Some(&b'\'') { len + 2 } else { 1 }, true)
                }
                [first, ..] if is_in_word(*first) => (word(rest), true),
                _ => (1, true),
            };
            at += len;
            if is_token {
                return Some(Token { text: &text[start..at], start });
            }
        }
    })
}

fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}

/// Measures a word, a raw identifier or a raw string.
fn word(rest: &[u8]) -> usize {
    let mut len = 0;
    while len < rest.len() && is_in_word(rest[len]) {
        len += 1;
    }
    if !matches!(rest[..len], [b'r'] | [b'b' | b'c', b'r']) {
        return len;
    }
    let hashes = rest[len..].iter().take_while(|byte| **byte == b'#').count();
    let after = &rest[len + hashes..];
    match after.first() {
        Some(b'"') => {
            let closer = [&b"\""[..], &rest[len..len + hashes]].concat();
            len + hashes + 1 + until(&after[1..], &closer)
        }
        _ if hashes == 1 => len + 1 + after.iter().take_while(|byte| is_in_word(**byte)).count(),
        _ => len,
    }
}

/// Returns the length up to the end of the first `closer`, or of everything.
fn until(rest: &[u8], closer: &[u8]) -> usize {
    let mut len = 0;
    while len < rest.len() {
        if rest[len] == closer[0] && rest[len..].starts_with(closer) {
            return len + closer.len();
        }
        len += 1;
    }
    len
}

fn quoted(rest: &[u8]) -> usize {
    let mut len = 1;
    while len < rest.len() && rest[len] != rest[0] {
        len += if rest[len] == b'\\' { 2 } else { 1 };
    }
    rest.len().min(len + 1)
}

fn block_comment(rest: &[u8]) -> usize {
    let (mut len, mut depth) = (2, 1);
    while depth > 0 && len < rest.len() {
        (len, depth) = match rest[len..] {
            [b'/', b'*', ..] => (len + 2, depth + 1),
            [b'*', b'/', ..] => (len + 2, depth - 1),
            _ => (len + 1, depth),
        };
    }
    len
}

/// Hands an item's text to syn.
pub(super) fn parse<T: syn::parse::Parse>(text: &str) -> Result<T, String> {
    if !is_shallow(text) {
        return Err("this nests too deeply".into());
    }
    syn::parse_str(text).map_err(|error| error.to_string())
}

/// Says whether syn, which recurses, can take this text on the scan's stack.
fn is_shallow(text: &str) -> bool {
    /// A bracket costs two, and an operator one, so that a default can list 64 flags.
    const LIMIT: usize = 72;
    // Each open bracket, with the depth inside it.
    let mut open: Vec<(&str, usize)> = Vec::new();
    let (mut depth, mut previous, mut follows_value) = (0, "", false);
    flat(text, 0..text.len()).all(|Token { text: token, .. }| {
        let is_in_angles = |open: &[(&str, usize)]| matches!(open.last(), Some(("<", _)));
        // A `<` that is still open here was an operator.
        while matches!(token, ")" | "]" | "}" | ";") && is_in_angles(&open) {
            open.pop();
        }
        let is_operator = token == "<" && follows_value;
        match token {
            "(" | "[" | "{" | "<" if !is_operator => {
                depth += 2;
                open.push((token, depth));
            }
            ">" if previous == "-" || !is_in_angles(&open) => depth += 1,
            ")" | "]" | "}" | ">" => depth = open.pop().map_or(0, |(_, inside)| inside - 2),
            "," | ";" => depth = open.last().map_or(0, |(_, inside)| *inside),
            "<" | "-" | "!" | "&" | "*" | "|" | "+" | "." | "/" | "%" | "^" | "as" => depth += 1,
            _ => {}
        }
        follows_value = is_operator || token == ")" || token.as_bytes()[0].is_ascii_digit();
        previous = token;
        depth <= LIMIT
    })
}
