//! Spells suggestions as Rust and the derive's attributes.

use crate::diagnostic::{Edit, Sources, Span, StepSite, Suggestion, Syntax};
use crate::print::INDENT;

pub(super) static SYNTAX: Syntax = Syntax {
    at: "",
    option: "Option",
    first_variant: "#[save(id = 0)] None",
    default_advice: "write a default on the field:",
    rename_advice: "rename one of them, in Rust or with `#[save(name = \"…\")]`",
    id_advice: Some("or run `savewright scaffold`, which writes each missing `#[save(id = …)]`"),
    spell,
};

fn spell(suggestion: &Suggestion) -> String {
    match suggestion {
        Suggestion::SetId { id, .. } => format!("id = {id}"),
        Suggestion::SetVersion { version, .. } => format!("version = {version}"),
        Suggestion::AddRules(StepSite { step, .. }, rules) => {
            format!("#[migration({step} {{ {} }})]", rules.join("  "))
        }
        Suggestion::SetDefault { value, .. } => format!("#[save(default = {value})]"),
        Suggestion::MakeOptional { .. } => "Option<…>".into(),
        _ => String::new(),
    }
}

/// Gives the edit for a suggestion that each front end writes in its own way. `condition` is that
/// of the `cfg_attr` around the derive.
pub(crate) fn edit(sources: &Sources, condition: Option<Span>, what: &Suggestion) -> Option<Edit> {
    let condition = condition.map(|span| &sources[span]);
    let add = |member: &Span, argument: &str| add_argument(sources, *member, argument, condition);
    Some(match what {
        Suggestion::AddId { member, id } => add(member, &format!("id = {id}")),
        Suggestion::AddAttribute { member, attribute } => add(member, attribute),
        Suggestion::AddRules(site, rules) => new_block(sources, site, rules, condition),
        // Not every literal of the schema language is Rust: a variant may be named `type`.
        Suggestion::SetDefault { field, value, .. }
            if syn::parse_str::<syn::Expr>(value).is_ok() =>
        {
            add(field, &format!("default = {value}"))
        }
        // After `as =` stands the stored type, and not the field's.
        Suggestion::MakeOptional { ty, .. } if !sources.before(*ty).trim_end().ends_with('=') => {
            Edit { span: *ty, text: format!("Option<{}>", &sources[*ty]) }
        }
        Suggestion::RemoveDefault(value) => {
            let before = sources.before(*value).trim_end().strip_suffix('=')?;
            let start = before.trim_end().strip_suffix("default")?.len();
            Edit::remove_item(sources, Span { start, ..*value })
        }
        _ => return None,
    })
}

/// Joins the `#[save(…)]` right before the member, or else writes a new one.
fn add_argument(sources: &Sources, member: Span, argument: &str, condition: Option<&str>) -> Edit {
    let before = sources.before(member);
    let line = before.trim_end().rsplit('\n').next().unwrap_or_default();
    if let Some((lead, rest)) = line.rsplit_once("#[save(")
        && rest.find(")]") == rest.len().checked_sub(2)
        && !lead.contains("//")
    {
        let (at, comma) =
            (before.trim_end().len() - rest.len(), if rest == ")]" { "" } else { ", " });
        return Edit::insert(member.file, at, format!("{argument}{comma}"));
    }
    let indent = before.rsplit('\n').next().filter(|start| start.trim().is_empty());
    let gap = indent.map_or(" ".to_owned(), |indent| format!("\n{indent}"));
    let own = attribute(&format!("save({argument})"), condition);
    Edit::insert(member.file, member.start, own + &gap)
}

/// Writes a `#[migration(…)]` after the attribute that has the root's version.
fn new_block(
    sources: &Sources,
    site: &StepSite,
    rules: &[String],
    condition: Option<&str>,
) -> Edit {
    let Span { file, end, .. } = site.version;
    let text = sources[file].text();
    let start = text[..end].rfind("#[").unwrap_or_default();
    let line = text[..start].rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let at = end + text[end..].find(']').map_or(0, |bracket| bracket + 1);
    let rules: String = rules.iter().map(|rule| format!("{indent}{INDENT}{rule}\n")).collect();
    let block = attribute(&format!("migration({} {{\n{rules}{indent}}})", site.step), condition);
    Edit::insert(file, at, format!("\n{indent}{block}"))
}

/// Writes an attribute of the derive, which rustc knows only where the derive's condition holds.
fn attribute(inside: &str, condition: Option<&str>) -> String {
    match condition {
        Some(condition) => format!("#[cfg_attr({condition}, {inside})]"),
        None => format!("#[{inside}]"),
    }
}
