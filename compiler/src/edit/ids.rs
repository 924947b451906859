//! Gives each member of a derived type that has no ID one that was never used, or `skip` where serde
//! skips it.

use crate::ast::{Body, Declaration, MemberDecl, Name};
use crate::diagnostic::{Span, Suggestion};
use crate::driver::{self, Options, Outcome};
use crate::evolution::free_ids::UsedIds;
use crate::history::{self, History};
use crate::project::Project;

/// Makes one suggestion for each such member. A type may also be in the history of a neighbour.
pub(super) fn missing(
    project: &Project,
    Outcome { items, scanned, .. }: &Outcome,
    neighbours: &[Project],
    summary: &mut Vec<String>,
) -> Vec<Suggestion> {
    let derived =
        items.declarations.iter().filter(|each| scanned.shapes.contains_key(&each.name.value));
    let lacks_ids = |each: &&Declaration| each.body.all_members().any(MemberDecl::lacks_id);
    let mut lacking: Vec<_> = derived.chain(&scanned.unreached).filter(lacks_ids).collect();
    // The uses of a generic type share its members.
    lacking.dedup_by_key(|each| each.span);
    // A history that cannot be read may have retired any ID.
    let Some(own) = lacking.first().and_then(|_| histories(project)) else { return Vec::new() };
    let others = neighbours.iter().filter(|each| !each.histories.is_empty());
    let others = others.map(|each| (each, driver::check(each, &Options::default()).items));
    let others: Vec<_> = others.map(|(each, items)| (each, items, histories(each))).collect();

    let mut suggestions = Vec::new();
    'types: for declaration in lacking {
        let (name, mut used) = (scanned.declared_name(&declaration.name.value), UsedIds::default());
        used.add(name, items, &Vec::from_iter(&own));
        let mut files = project.rust.files.iter();
        let Some((path, _)) = files.find(|(_, file)| **file == declaration.span.file) else {
            continue;
        };
        for (other, items, histories) in others.iter().filter(|o| o.0.rust.files.contains_key(path))
        {
            let Some(histories) = histories else {
                let dir = other.dir.display();
                summary.push(format!("Gave `{name}` no IDs: a history in {dir} has an error"));
                continue 'types;
            };
            used.add(name, items, &Vec::from_iter(histories));
        }
        let is_skipped = |member: &MemberDecl| scanned.skipped_by_serde.contains(&member.span);
        let ids = used.assign(declaration, scanned, &|each| each.lacks_id() && !is_skipped(each));
        let ids: Vec<_> =
            ids.iter().filter_map(|(member, id)| Some((member.span, (*id)?))).collect();
        if let count @ 1.. = ids.len() {
            summary.push(format!("Gave `{name}` {count} ID{}", if count == 1 { "" } else { "s" }));
        }
        suggestions.extend(ids.into_iter().map(|(member, id)| Suggestion::AddId { member, id }));
        for field in declaration.body.all_members().filter(|m| m.lacks_id() && is_skipped(m)) {
            summary.push(format!("Skipped `{name}.{}`, as serde does", field.name));
            suggestions
                .push(Suggestion::AddAttribute { member: field.span, attribute: "skip".into() });
        }
    }
    suggestions
}

/// Gives the ID for a new member of a declaration, or for a new field of its variant at this index.
pub fn next_id(
    Outcome { items, scanned, .. }: &Outcome,
    histories: &[&History],
    declaration: &Declaration,
    variant: Option<usize>,
) -> Option<i128> {
    let (mut used, mut declaration) = (UsedIds::default(), declaration.clone());
    used.add(&declaration.name.value, items, histories);
    let (Body::Struct(all) | Body::Enum(all) | Body::Flags(all)) = &mut declaration.body else {
        return None;
    };
    let siblings = if let Some(at) = variant { &mut all.get_mut(at)?.fields } else { all };
    let span = Span::default();
    siblings.push(MemberDecl::new(None, Name { value: String::new(), span }, span));
    used.assign(&declaration, scanned, &|member| member.span == span).first()?.1
}

fn histories(project: &Project) -> Option<Vec<History>> {
    history::read_all(project).map(Result::ok).collect()
}
