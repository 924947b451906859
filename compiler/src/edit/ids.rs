//! Gives each member of a derived type that has no ID one that was never used, or `skip` where serde
//! skips it.

use std::collections::BTreeSet;

use super::{Edit, source};
use crate::ast::{Body, Declaration, Name, Number, Variant};
use crate::diagnostic::{Sources, Span};
use crate::driver::{self, Options, Outcome};
use crate::evolution::free_ids::{UsedIds, number};
use crate::history::{self, History};
use crate::project::Project;

/// One edit for each such member. A type may also be in the history of one of `neighbours`.
pub(super) fn missing(
    project: &Project,
    outcome: &Outcome,
    neighbours: &[Project],
    summary: &mut Vec<String>,
) -> Vec<Edit> {
    let Outcome { items, scanned, .. } = outcome;
    let derived = items.declarations.iter().filter(|each| project.is_rust(each.span.file));
    let lacks_ids = |each: &&Declaration| !number(each, &UsedIds::default(), &|_| false).is_empty();
    let lacking: Vec<_> = derived.chain(&scanned.unreached).filter(lacks_ids).collect();
    if lacking.is_empty() {
        return Vec::new();
    }
    // A history that cannot be read may have retired any ID.
    let Some(own) = histories(project) else { return Vec::new() };
    let others = neighbours.iter().filter(|each| !each.histories.is_empty());
    let others = others.map(|each| (each, driver::check(each, &Options::default()).items));
    let others: Vec<_> = others.map(|(each, items)| (each, items, histories(each))).collect();

    let mut edits = Vec::new();
    'types: for declaration in lacking {
        let (name, mut past) = (&declaration.name, UsedIds::default());
        past.add(&name.value, items, &own);
        let mut files = project.rust.files.iter();
        let path = files.find(|(_, file)| **file == name.span.file).map(|(path, _)| path);
        for (other, items, histories) in &others {
            if path.is_some_and(|path| other.rust.files.contains_key(path)) {
                let Some(histories) = histories else {
                    let dir = other.dir.display();
                    summary.push(format!("Gave `{name}` no IDs: a history in {dir} has an error"));
                    continue 'types;
                };
                past.add(&name.value, items, histories);
            }
        }
        let is_default = |variant: &Variant| scanned.defaults.variants.contains(&variant.span);
        let (declaration, skipped) = without(declaration, &scanned.skipped_by_serde);
        let numbered = number(&declaration, &past, &is_default);
        if let count @ 1.. = numbered.len() {
            summary
                .push(format!("Gave `{name}` {count} {}", if count == 1 { "ID" } else { "IDs" }));
        }
        summary.extend(
            skipped.iter().map(|field| format!("Skipped `{name}.{}`, as serde does", field.value)),
        );
        let condition = scanned.conditions.get(&name.span).map(|span| &project.sources[*span]);
        let insert = |span, argument: &str| insertion(&project.sources, span, argument, condition);
        edits.extend(numbered.into_iter().map(|(span, id)| insert(span, &format!("id = {id}"))));
        edits.extend(skipped.iter().map(|field| insert(field.span, "skip")));
    }
    edits
}

/// Takes out the fields and flags at these places that have no ID, and gives the name and the place
/// of each.
fn without(declaration: &Declaration, places: &BTreeSet<Span>) -> (Declaration, Vec<Name>) {
    let (mut rest, mut taken) = (declaration.clone(), Vec::new());
    let mut stays = |id: &Option<Number>, name: &Name, span: Span| {
        let goes = id.is_none() && places.contains(&span);
        taken.extend(goes.then(|| Name { value: name.value.clone(), span }));
        !goes
    };
    match &mut rest.body {
        Body::Struct(fields) => fields.retain(|each| stays(&each.id, &each.name, each.span)),
        Body::Flags(flags) => flags.retain(|each| stays(&each.id, &each.name, each.span)),
        Body::Enum(variants) => {
            for variant in variants {
                variant.fields.retain(|each| stays(&each.id, &each.name, each.span));
            }
        }
        Body::Newtype(_) => {}
    }
    (rest, taken)
}

fn histories(project: &Project) -> Option<Vec<History>> {
    project.histories.iter().map(|file| history::read(&project.sources, *file).ok()).collect()
}

/// Joins the `#[save(…)]` right before the member, or else takes a line of its own if the member has one.
fn insertion(sources: &Sources, member: Span, argument: &str, condition: Option<&str>) -> Edit {
    let before = &sources[member.file].text()[..member.start];
    let at = |at: usize, text| Edit { span: Span::new(member.file, at..at), text };
    let line = before.trim_end().rsplit('\n').next().unwrap_or_default();
    if let Some((lead, rest)) = line.rsplit_once("#[save(")
        && rest.find(")]") == rest.len().checked_sub(2)
        && !lead.contains("//")
    {
        let comma = if rest == ")]" { "" } else { ", " };
        return at(before.trim_end().len() - rest.len(), format!("{argument}{comma}"));
    }
    let indent = before.rsplit('\n').next().filter(|start| start.trim().is_empty());
    let gap = indent.map_or(" ".to_owned(), |indent| format!("\n{indent}"));
    at(member.start, source::attribute(&format!("save({argument})"), condition) + &gap)
}
