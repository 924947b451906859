//! SARIF 2.1.0.

use savewright_compiler::diagnostic::{Code, Diagnostic, Edit, Help, Sources, Span};
use serde_json::{Value, json};

use super::location;
use crate::checks;

pub(super) fn log(results: Vec<Value>) -> Value {
    let rules = Code::ALL.iter().map(|code| {
        json!({
            "id": code.name(),
            "shortDescription": message(&checks::summary(*code)),
            "fullDescription": message(&checks::description(*code)),
            "help": message(&checks::for_terminal(*code)),
        })
    });
    let driver = json!({
        "name": "savewright",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.collect::<Vec<_>>(),
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}

pub(super) fn result(each: &Diagnostic, sources: &Sources) -> Value {
    let related = each.related.iter().enumerate().map(|(id, (span, label))| {
        json!({ "id": id, "physicalLocation": physical(sources, *span), "message": message(label) })
    });
    json!({
        "ruleId": each.code.name(),
        "ruleIndex": Code::ALL.iter().position(|code| *code == each.code),
        "level": each.severity.name(),
        "message": message(&each.full_text()),
        "locations": [{ "physicalLocation": physical(sources, each.span) }],
        "relatedLocations": related.collect::<Vec<_>>(),
        "fixes": Vec::from_iter(each.fixes().map(|each| fix(each, sources))),
    })
}

fn fix(help: &Help, sources: &Sources) -> Value {
    let replacement = |Edit { span, text }: &Edit| {
        let text = sources[span.file].with_own_line_ends(text);
        json!({ "deletedRegion": region(sources, *span), "insertedContent": { "text": text } })
    };
    // With the last one first, a tool may apply them in turn without moving the others.
    let mut edits = help.edits.clone();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.span));
    let changes = edits.chunk_by(|a, b| a.span.file == b.span.file).map(|edits| {
        json!({
            "artifactLocation": artifact(sources, edits[0].span),
            "replacements": Vec::from_iter(edits.iter().map(replacement)),
        })
    });
    json!({
        "description": message(&help.text),
        "artifactChanges": changes.collect::<Vec<_>>(),
        "properties": { "losesData": help.loses_data },
    })
}

fn physical(sources: &Sources, span: Span) -> Value {
    json!({ "artifactLocation": artifact(sources, span), "region": region(sources, span) })
}

fn artifact(sources: &Sources, span: Span) -> Value {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    json!({ "uri": String::from_iter(sources[span.file].name().bytes().map(spell)) })
}

fn region(sources: &Sources, span: Span) -> Value {
    let (_, start, end) = location(sources, span);
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

/// Even in SARIF's plain text, braces mark a placeholder and `[…](…)` is a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}
