//! Spells suggestions in the schema language.

use crate::diagnostic::{Edit, Sources, Span, Suggestion, Syntax};
use crate::print;

pub(crate) static SYNTAX: Syntax = Syntax {
    at: "@",
    option: "?",
    first_variant: "0 None",
    default_advice: "write a default after the type:",
    rename_advice: "rename one of them",
    id_advice: None,
    spell,
};

fn spell(suggestion: &Suggestion) -> String {
    match suggestion {
        Suggestion::SetId { id, shown, .. } => format!("{id} {shown}"),
        Suggestion::SetVersion { root, version, .. } => format!("save {root} version {version}"),
        Suggestion::AddRules(site, rules) => format!("{site} {{ {} }}", rules.join("  ")),
        Suggestion::SetDefault { value, shown, .. } => format!("{shown} = {value}"),
        Suggestion::MakeOptional { shown, .. } => format!("{shown}?"),
        _ => String::new(),
    }
}

/// Gives the edit for a suggestion that each front end writes in its own way.
pub(crate) fn edit(sources: &Sources, suggestion: &Suggestion) -> Option<Edit> {
    let after = |span: &Span, text| Edit::insert(span.file, span.end, text);
    Some(match suggestion {
        Suggestion::AddId { member, id } => {
            Edit::insert(member.file, member.start, format!("{id} "))
        }
        Suggestion::AddRules(site, rules) => {
            let block = format!("\n{site} {}\n", print::block(rules.clone()));
            Edit::append(sources, site.version.file, &block)
        }
        Suggestion::SetDefault { ty, value, .. } => after(ty, format!(" = {value}")),
        Suggestion::MakeOptional { ty, .. } => after(ty, "?".into()),
        Suggestion::RemoveMember(member) => Edit::remove_item(sources, *member),
        Suggestion::RemoveDefault(value) => {
            let before = sources.before(*value).trim_end().strip_suffix('=')?;
            Edit::remove(sources, Span { start: before.trim_end_matches(' ').len(), ..*value })
        }
        _ => return None,
    })
}
