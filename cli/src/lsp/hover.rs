//! A type's or a member's declaration, and its story through the releases.

use std::collections::BTreeMap;

use savewright_compiler::diff::members;
use savewright_compiler::print::{self, Printer};
use savewright_model::{Action, Field, Member, Place, Step, TypeDef, Types, widens};
use serde_json::{Value, json};

use super::analysis::{Analysis, File};
use super::protocol::{self, Answer};
use super::steps::{self, DraftStep};

/// Describes the name at a position.
pub fn hover(file: &File<'_>, params: &Value) -> Answer {
    let Some(mention) = file.mention(params)? else { return Ok(Value::Null) };
    let (analysis, place, steps) = (file.analysis, &mention.place, steps::all(file.analysis));
    let parts = match mention.today() {
        Some(_) => current(analysis, &steps, place),
        None => {
            let has_rule = |step: &&DraftStep<'_>| {
                step.blocks().any(|block| block.span.contains(mention.span))
            };
            let Some(step) = steps.iter().find(has_rule) else { return Ok(Value::Null) };
            let mut events = story(*step, None, place);
            events.push(format!("removed in {} (draft)", step.id.to));
            vec![declaration(step.old, place), sentence("History", &events)]
        }
    };
    Ok(json!({
        "contents": { "kind": "markdown", "value": parts.join("\n\n") },
        "range": protocol::range(file.source(), mention.span.range()),
    }))
}

fn current(analysis: &Analysis, steps: &[DraftStep<'_>], place: &Place) -> Vec<String> {
    let (types, validated) = (analysis.types(), &analysis.outcome.validated);
    let mut parts = vec![declaration(types, place)];
    parts.extend(validated.notes.get(place).map(|note| note.docs.join("\n")));
    let mut roots = steps.to_vec();
    roots.retain(|step| !step.is_join() && step.holds(types, &place.type_name));
    for &step in &roots {
        let root = step.status.map_or(&step.history.last().root, |own| &own.declared.name);
        let of_root = if roots.len() > 1 { format!(" in `{root}`") } else { String::new() };
        let is_sound = !validated.broken.contains(&place.type_name);
        let events = match step.backward(place) {
            Some(old) => story(step, is_sound.then_some((types, place)), &old),
            None => vec![added(step.step, step.old, place, &format!("{} (draft)", step.id.to))],
        };
        parts.push(sentence(&format!("History{of_root}"), &events));
        let ids = retired(step, is_sound.then_some(types), place);
        parts.extend((!ids.is_empty()).then(|| sentence(&format!("Retired IDs{of_root}"), &ids)));
    }
    parts.extend(roots.is_empty().then(|| "No release holds it yet.".into()));
    parts.retain(|part| !part.is_empty());
    parts
}

fn sentence(title: &str, parts: &[String]) -> String {
    format!("{title}: {}.", parts.join(", "))
}

fn declaration(types: &Types, place: &Place) -> String {
    let id = members::id(place.member).map_or(String::new(), |id| format!("{id} "));
    let line = match (members::entry(types, place), types.get(&place.type_name)) {
        (Some(entry), _) => format!("{id}{}", entry.name),
        (_, Some(def)) => format!("{} {}", def.keyword(), place.type_name),
        _ => place.type_name.clone(),
    };
    let joint = if place.member == Member::Whole { " = " } else { ": " };
    let rest = stored(types, place).map_or(String::new(), |stored| format!("{joint}{stored}"));
    format!("```saveschema\n{line}{rest}\n```")
}

/// Prints what a field or a newtype holds, with its default and attributes.
fn stored(types: &Types, place: &Place) -> Option<String> {
    match types.get(&place.type_name)? {
        TypeDef::Newtype(own) => Some(format!("{}{}", own.ty, print::attributes(&own.attributes))),
        _ => members::field(types, place).map(|field| Printer::new(types).field_type(field)),
    }
}

/// Tells what happened to a released place on the way to today's, oldest first.
fn story(draft: DraftStep<'_>, today: Option<(&Types, &Place)>, released: &Place) -> Vec<String> {
    let (timeline, mut place) = (&draft.history.timeline, released.clone());
    let mut events = Vec::new();
    if let Some(today) = today {
        let versions = [draft.id.from.to_string(), format!("{} (draft)", draft.id.to)];
        events = changes(draft.step, (draft.old, released), today, &versions);
    }
    for release in timeline.line(draft.id.from) {
        let (new, step) = (&release.schema, &release.step);
        let old = timeline.before(new.version).map(|own| &own.schema);
        let Some((old, was)) =
            old.and_then(|old| Some((old, steps::backward(&old.types, step, &place)?)))
        else {
            let types = &old.unwrap_or(new).types;
            events.insert(0, added(step, types, &place, &new.version.to_string()));
            break;
        };
        let versions = [old.version, new.version].map(|own| own.to_string());
        events.splice(..0, changes(step, (&old.types, &was), (&new.types, &place), &versions));
        place = was;
    }
    events
}

fn added(step: &Step, old: &Types, place: &Place, version: &str) -> String {
    let source = step.actions.iter().find_map(|action| match action {
        Action::Move { from, to } if to.last() == Some(place) => Some(members::chain(old, from)),
        _ => None,
    });
    source.map_or(format!("added in {version}"), |path| format!("moved from `{path}` in {version}"))
}

/// Tells what one step did to a place.
fn changes(
    step: &Step,
    (old, was): (&Types, &Place),
    (new, place): (&Types, &Place),
    [from, to]: &[String; 2],
) -> Vec<String> {
    let mut events = Vec::new();
    if let Some(name) =
        steps::name_at(old, was).filter(|name| Some(*name) != steps::name_at(new, place))
    {
        events.push(format!("`{name}` until {from}"));
    }
    if let (Some(before), Some(after)) = (members::held(old, was), members::held(new, place)) {
        let before = before.renamed(&|name| step.new_name(name).into());
        let rest = |types: &Types, place: &Place| match types.get(&place.type_name) {
            Some(TypeDef::Newtype(own)) => Some((None, own.attributes.clone())),
            _ => members::field(types, place)
                .cloned()
                .map(|own: Field| (own.default, own.attributes)),
        };
        if before != *after || rest(old, was) != rest(new, place) {
            let verb =
                if before != *after && widens(&before, after) { "widened" } else { "changed" };
            events.push(format!("{verb} in {to} from `{}`", stored(old, was).unwrap_or_default()));
        }
    }
    let has_hook = step.actions.iter().any(|action| {
        matches!(action, Action::Convert(at) | Action::Custom(at) | Action::Prune(at) if at == was)
    });
    events.extend(has_hook.then(|| format!("a hook in {to}")));
    events
}

/// Lists the IDs that the members of a type or a variant can never have again.
fn retired(step: DraftStep<'_>, today: Option<&Types>, owner: &Place) -> Vec<String> {
    let name = step.backward(&Place::new(&owner.type_name, Member::Whole));
    let name = name.map_or(owner.type_name.clone(), |place| place.type_name);
    let released =
        step.history.retired(&name).map(|(member, path, last)| (member, (path.to_owned(), last)));
    let mut ids = BTreeMap::from_iter(released);
    for entry in step.old.get(&name).into_iter().flat_map(members::all_members) {
        let old = Place::new(&name, entry.member);
        if today.is_some_and(|types| steps::name_at(types, &step.forward(&old)).is_none()) {
            ids.insert(entry.member, (step.old.path(&old), step.id.from));
        }
    }
    ids.retain(|member, _| Place::new(&owner.type_name, *member).owner() == *owner);
    let spelled = ids.into_iter().filter_map(|(member, (path, last))| {
        Some(format!("{} (`{}` until {last})", members::id(member)?, path.rsplit('.').next()?))
    });
    spelled.collect()
}
