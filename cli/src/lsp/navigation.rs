//! Definitions, references and the outline.

use savewright_compiler::ast::{Body, MemberDecl};
use savewright_compiler::diagnostic::Span;
use savewright_model::is_position;
use serde_json::{Value, json};

use super::analysis::File;
use super::mentions::{Mention, Role};
use super::protocol::{self, Answer};

/// The protocol's numbers for kinds of symbols.
#[derive(Clone, Copy)]
enum Kind {
    Namespace = 3,
    Class = 5,
    Field = 8,
    Enum = 10,
    EnumMember = 22,
    Struct = 23,
}

/// Finds a name's declaration. For what the draft has removed, that is in the history.
pub fn definition(file: &File<'_>, params: &Value) -> Answer {
    let Some(mention) = file.mention(params)? else { return Ok(Value::Null) };
    let span = match mention.role {
        Role::Gone(released) => Some(released),
        _ => alike(file, mention).find(|own| own.role == Role::Declaration).map(|own| own.span),
    };
    Ok(span.map(|span| file.editor.location(&file.analysis.project, span)).into())
}

/// Lists the names for the same thing, also the old ones in rules.
pub fn references(file: &File<'_>, params: &Value) -> Answer {
    let Some(mention) = file.mention(params)? else { return Ok(Value::Null) };
    let with_declaration = params["context"]["includeDeclaration"] == true;
    let all = alike(file, mention).filter(|own| with_declaration || own.role != Role::Declaration);
    Ok(all.map(|own| file.editor.location(&file.analysis.project, own.span)).collect())
}

fn alike<'a>(file: &File<'a>, mention: &'a Mention) -> impl Iterator<Item = &'a Mention> {
    let all = file.analysis.mentions().iter();
    all.filter(|own| own.place == mention.place && own.today() == mention.today())
}

/// Lists a schema's declarations and blocks, or a history's versions.
pub fn outline(file: &File<'_>, _: &Value) -> Answer {
    let (items, mut all) = (&file.analysis.outcome.items, Vec::new());
    let mut add = |name: String, kind, spans: [Span; 2], members: &[MemberDecl], inner| {
        if spans[0].file == file.id {
            let mut symbol = symbol(file, &name, kind, spans);
            symbol["children"] = children(file, members, inner);
            all.push((spans[0], symbol));
        }
    };
    for own in &items.declarations {
        let (kind, inner) = match own.body {
            Body::Struct(_) if own.version.is_some() => (Kind::Class, Kind::Field),
            Body::Struct(_) | Body::Newtype(_) => (Kind::Struct, Kind::Field),
            Body::Enum(_) | Body::Flags(_) => (Kind::Enum, Kind::EnumMember),
        };
        add(own.name.value.clone(), kind, [own.span, own.name.span], own.body.members(), inner);
    }
    for name in &items.unreadable_types {
        if items.declarations.iter().all(|own| own.name.span != name.span) {
            add(name.value.clone(), Kind::Struct, [name.span; 2], &[], Kind::Field);
        }
    }
    for block in &items.migrations {
        let name = format!("migration {} -> {}", block.from, block.to);
        add(name, Kind::Namespace, [block.span, block.head], &[], Kind::Field);
    }
    for history in file.analysis.histories() {
        for version in history.timeline.releases().iter().map(|own| own.schema.version) {
            add(
                format!("version {version}"),
                Kind::Namespace,
                [history.head(version); 2],
                &[],
                Kind::Field,
            );
        }
    }
    all.sort_by_key(|(span, _)| *span);
    Ok(all.into_iter().map(|(_, symbol)| symbol).collect())
}

fn children(file: &File<'_>, members: &[MemberDecl], kind: Kind) -> Value {
    let child = |own: &MemberDecl| {
        let mut symbol = symbol(file, &own.name.value, kind, [own.span, own.name.span]);
        let id = own.id.as_ref().filter(|_| !is_position(&own.name.value));
        symbol["detail"] = id.map_or(String::new(), |id| format!("ID {id}")).into();
        symbol["children"] = children(file, &own.fields, Kind::Field);
        symbol
    };
    members.iter().map(child).collect()
}

fn symbol(file: &File<'_>, name: &str, kind: Kind, spans: [Span; 2]) -> Value {
    let [whole, head] = spans.map(|span| protocol::range(file.source(), span.range()));
    json!({ "name": name, "kind": kind as u8, "range": whole, "selectionRange": head })
}
