//! How C# spells a schema's names. Those of frozen types are in teams' step files, so each depends
//! only on its own declaration.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;
use savewright_model::{Version, is_position};

/// The members that generated classes have or inherit.
pub const METHODS: [&str; 13] = [
    "Clone",
    "Decode",
    "Encode",
    "Equals",
    "Finalize",
    "FromJson",
    "GetHashCode",
    "GetType",
    "MemberwiseClone",
    "Migrate",
    "ReferenceEquals",
    "ToJson",
    "ToString",
];

/// A type with one of these names would change the meaning of code beside it.
const TAKEN_TYPES: [&str; 8] =
    ["History", "var", "dynamic", "nint", "nuint", "notnull", "unmanaged", ""];

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue \
    decimal default delegate do double else enum event explicit extern false finally fixed float for \
    foreach goto if implicit in int interface internal is lock long namespace new null object operator \
    out override params private protected public readonly ref return sbyte sealed short sizeof \
    stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe \
    ushort using virtual void volatile while";

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// C# takes fewer characters in a name than Unicode does, and none that needs two of its own.
pub fn is_allowed(c: char) -> bool {
    c == '_' || c.is_alphanumeric() && c.len_utf16() == 1
}

pub fn word(name: &str) -> String {
    let spell = |c: char| if is_allowed(c) { c.to_string() } else { format!("_u{:x}", c as u32) };
    name.chars().map(spell).collect()
}

/// A type keeps its case, since a rule that joined two names would depend on the other types.
pub fn type_name(name: &str, is_frozen: bool) -> String {
    let (name, stem) = (word(name), name.trim_end_matches('_'));
    let is_version = || stem.strip_prefix('V').is_some_and(is_position);
    let is_taken =
        METHODS.contains(&stem) || TAKEN_TYPES.contains(&stem) || is_frozen && is_version();
    match name.chars().all(|c| c.is_ascii_lowercase()) || name.starts_with("__") {
        _ if is_taken => name + "_",
        true => format!("@{name}"),
        false => name,
    }
}

/// Gives `Name`. A name that is already mixed keeps its capitals, as `maxHP` does.
pub fn pascal(name: &str) -> String {
    let mut chars = name.chars();
    let pascal = match name.contains('_') || !name.chars().any(char::is_lowercase) {
        _ if is_position(name) => format!("Item{name}"),
        true => name.to_upper_camel_case(),
        false => chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect(),
    };
    let pascal = word(&pascal);
    if pascal.starts_with(char::is_alphabetic) { pascal } else { format!("_{pascal}") }
}

/// Gives a parameter's name.
pub fn camel(name: &str) -> String {
    let pascal = pascal(name);
    let mut chars = pascal.chars();
    let name: String = chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect();
    if is_keyword(&name) { format!("@{name}") } else { word(&name) }
}

/// Adds `_` to each name until it is free. An earlier one keeps its own.
pub fn unique(names: impl IntoIterator<Item = String>, taken: &[&str]) -> Vec<String> {
    let mut taken = BTreeSet::from_iter(taken.iter().map(|name| name.to_string()));
    let free = |mut name: String| {
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    };
    names.into_iter().map(free).collect()
}

/// Names the members of the class `owner`, in ID order. C# lets none be named as its class.
pub fn members<'a>(owner: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    unique(names.into_iter().map(pascal), &[&METHODS[..], &[owner]].concat())
}

/// Names the class that holds a version's types, such as `V4` or `V4_1`.
pub fn version(version: Version) -> String {
    format!("V{version}").replace('.', "_")
}

/// Names the namespace of a root's versions and steps.
pub fn history(namespace: &str, identity: &str) -> String {
    format!("{namespace}.History.{}", type_name(identity, true))
}

/// Prints a doc comment. C# has more line ends than a schema, and any of them would end it.
pub fn docs(lines: &[String]) -> String {
    let escaped = |c: char| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    };
    let lines =
        lines.iter().map(|line| format!("/// {}\n", String::from_iter(line.chars().map(escaped))));
    match String::from_iter(lines) {
        lines if lines.is_empty() => lines,
        lines => format!("/// <summary>\n{lines}/// </summary>\n"),
    }
}
