//! Turns suggestions into edits. Both `scaffold` and the fixes of a diagnostic go through here.

use super::dsl;
use super::scanned::Scanned;
use crate::diagnostic::{Edit, Sources, Span, StepSite, Suggestion};
use crate::print::INDENT;

/// Gives the edit that carries a suggestion out, or `None` if no edit is evident.
pub(crate) fn edit(sources: &Sources, scanned: &Scanned, suggestion: &Suggestion) -> Option<Edit> {
    let replace = |span: &Span, text| Some(Edit { span: *span, text });
    let at = match suggestion {
        Suggestion::Replace(span, text) => return replace(span, text.clone()),
        Suggestion::ReplaceWord { within, old, new } => {
            let start = within.start + sources[*within].rfind(old)?;
            return replace(&Span::new(within.file, start..start + old.len()), new.clone());
        }
        Suggestion::Remove(span) => return Some(Edit::remove_item(sources, *span)),
        Suggestion::SetId { number, id, .. } => return replace(number, id.to_string()),
        Suggestion::SetVersion { number, version, .. } => {
            return replace(number, version.to_string());
        }
        Suggestion::AddRules(StepSite { block: Some((block, last)), .. }, rules) => {
            return Some(extend_block(sources, *block, *last, rules));
        }
        Suggestion::TakeFreeId { .. } => return None,
        Suggestion::AddRules(StepSite { version: at, .. }, _)
        | Suggestion::AddId { member: at, .. }
        | Suggestion::AddAttribute { member: at, .. }
        | Suggestion::SetDefault { field: at, .. }
        | Suggestion::MakeOptional { ty: at, .. }
        | Suggestion::RemoveMember(at)
        | Suggestion::RemoveDefault(at) => *at,
    };
    match scanned.derived.range(..=at).next_back().filter(|(item, _)| item.contains(at)) {
        #[cfg(feature = "derive")]
        Some((_, condition)) => super::rust::fixes::edit(sources, *condition, suggestion),
        _ => dsl::fixes::edit(sources, suggestion),
    }
}

/// Adds rules to a block, in the layout that it has.
fn extend_block(sources: &Sources, block: Span, last_rule: Option<Span>, rules: &[String]) -> Edit {
    let text = sources[block.file].text();
    let brace = block.start + sources[block].rfind('}').unwrap_or_default();
    let end = text[..brace].trim_end_matches([' ', '\t']).len();
    let lines =
        |indent: &str| rules.iter().map(|rule| format!("{indent}{rule}\n")).collect::<String>();
    let (replaced, text) = match last_rule {
        last if text[..end].ends_with('\n') => {
            let line = last.and_then(|rule| text[..rule.start].rsplit('\n').next());
            (end..end, lines(line.filter(|line| line.trim().is_empty()).unwrap_or(INDENT)))
        }
        Some(_) => (end..end, rules.iter().map(|rule| format!("  {rule}")).collect()),
        None => (end..brace, "\n".to_owned() + &lines(INDENT)),
    };
    Edit { span: Span::new(block.file, replaced), text }
}
