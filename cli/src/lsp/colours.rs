//! Semantic tokens. They cover the whole text, so an editor needs no grammar of its own.

use std::collections::BTreeMap;

use savewright_compiler::front::{ITEM_KEYWORDS, RULE_KEYWORDS};
use savewright_compiler::validate::{BUILT_IN, GENERIC};
use savewright_model::{Member, TypeDef};
use serde_json::{Value, json};

use super::analysis::{self, File};
use super::mentions::{Mention, Role};
use super::protocol::Answer;

const KINDS: [&str; 10] = [
    "comment",
    "string",
    "number",
    "keyword",
    "decorator",
    "type",
    "struct",
    "enum",
    "enumMember",
    "property",
];
/// Each is one bit, from the lowest on.
const MODIFIERS: [&str; 3] = ["declaration", "deprecated", "defaultLibrary"];
const DECLARATION: usize = 1;
const DEPRECATED: usize = 2;
const DEFAULT_LIBRARY: usize = 4;

/// The words of the language and of a history that start neither an item nor a rule.
const OTHER_KEYWORDS: [&str; 7] =
    ["version", "true", "false", "after", "fingerprint", "retired", "before"];

/// Names the numbers in [`tokens`].
pub fn legend() -> Value {
    json!({ "tokenTypes": KINDS, "tokenModifiers": MODIFIERS })
}

/// Colours a schema or a history.
pub fn tokens(file: &File<'_>, _: &Value) -> Answer {
    let own = file.analysis.mentions().iter().filter(|own| own.span.file == file.id);
    let mentions = BTreeMap::from_iter(own.map(|own| (own.span.start, own)));
    let text = file.source().text();
    let (mut data, mut last, mut before) = (Vec::new(), 0, "");
    let mut all = analysis::tokens(text).peekable();
    while let Some((start, token)) = all.next() {
        let after = all.peek().map_or("", |(_, next)| next);
        let colour = match mentions.get(&start) {
            Some(mention) => Some(of_mention(file, mention)),
            None => of_token([before, token, after]),
        };
        before = token;
        let Some((kind, modifiers)) = colour else { continue };
        let kind = KINDS.iter().position(|own| *own == kind).unwrap_or_default();
        // Not every editor takes a token of several lines.
        let mut at = start;
        for line in token.split('\n') {
            if !line.is_empty() {
                let gap = &text[last..at];
                let column = gap.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
                let len = line.encode_utf16().count();
                data.extend([gap.matches('\n').count(), column, len, kind, modifiers]);
                last = at;
            }
            at += line.len() + 1;
        }
    }
    Ok(json!({ "data": data }))
}

fn of_mention(file: &File<'_>, Mention { place, role, .. }: &Mention) -> (&'static str, usize) {
    let kind = match (place.member, file.analysis.types().get(&place.type_name)) {
        (Member::Whole, Some(TypeDef::Struct(_))) => "struct",
        (Member::Whole, Some(TypeDef::Enum(_) | TypeDef::Flags(_))) => "enum",
        (Member::Whole, _) => "type",
        (Member::Field(_) | Member::VariantField(..), _) => "property",
        _ => "enumMember",
    };
    match role {
        Role::Declaration => (kind, DECLARATION),
        Role::Gone(_) => (kind, DEPRECATED),
        Role::Use | Role::OldName => (kind, 0),
    }
}

/// Colours a token by its neighbours: in a history, in a broken declaration, or where it is no name.
fn of_token([before, token, after]: [&str; 3]) -> Option<(&'static str, usize)> {
    let starts = |token: &str, with: fn(char) -> bool| token.starts_with(with);
    let mut keywords = ITEM_KEYWORDS.iter().chain(&RULE_KEYWORDS).chain(&OTHER_KEYWORDS);
    let mut built_in = BUILT_IN.split(' ').chain(GENERIC.map(|(name, _)| name));
    let kind = match () {
        () if token.starts_with("//") || token.starts_with("/*") => "comment",
        () if token.starts_with('"') => "string",
        () if token == "@" || before == "@" => "decorator",
        () if starts(token, |first| first.is_ascii_digit()) || before == "fingerprint" => "number",
        () if !starts(token, |first| first == '_' || first.is_alphabetic()) => return None,
        () if after == ":" || before == "." => "property",
        () if keywords.any(|own| *own == token) => "keyword",
        () if built_in.any(|own| own == token) => return Some(("type", DEFAULT_LIBRARY)),
        () if starts(before, |first| first.is_ascii_digit()) || before == "=" => "enumMember",
        () if starts(token, char::is_uppercase) => "type",
        () => return None,
    };
    Some((kind, 0))
}
