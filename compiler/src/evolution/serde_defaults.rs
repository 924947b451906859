//! A save from before a `serde` field has nothing for serde to read. The field's default is Rust and
//! no part of the history, so every build checks that it is still there.

use savewright_model::{Action, Link, Member, Place, Textual, Timeline, Type, Types};

use super::Today;
use super::draft_checks::defaulted;
use crate::diagnostic::{Code, Diagnostic};
use crate::diff::{Versions, lines, members, reach};
use crate::front::scanned::FieldCode;

pub(super) fn check(today: Today<'_>, timeline: &Timeline) -> Vec<Diagnostic> {
    let lacks_default = |code: &FieldCode| code.is_converted && !code.has_bare_default;
    if !today.scanned.defaults.fields.values().any(lacks_default) {
        return Vec::new();
    }
    let schema = &timeline.current().schema;
    let places = schema.types.iter().flat_map(|(name, def)| {
        let fields = members::all_members(def).into_iter().filter(|entry| entry.field.is_some());
        fields
            .map(|entry| entry.member)
            .chain([Member::Whole])
            .map(move |own| Place::new(name, own))
    });
    let errors = places.filter(|place| is_json(&schema.types, place)).filter_map(|place| {
        let spans = today.validated.spans.get(&place)?;
        let code = today.scanned.defaults.fields.get(&spans.ty)?;
        let mut steps = timeline.steps().filter(|_| lacks_default(code));
        let old = steps.find(|step| leaves_empty(timeline, *step, &place))?.old.version;
        let path = schema.types.path(&place);
        let message = format!("saves of version {old} would not load, with no value for `{path}`");
        let error = Diagnostic::error(Code::InvalidDefault, spans.whole, message)
            .help("keep its `default` beside `serde`, for as long as that version loads");
        Some(error.in_type(&place.type_name))
    });
    errors.collect()
}

fn is_json(types: &Types, place: &Place) -> bool {
    members::held(types, place) == Some(&Type::Textual(Textual::Json))
}

/// Says whether this step gives today's field no value, and no later hook could give it one.
fn leaves_empty(timeline: &Timeline, link: Link<'_>, today: &Place) -> bool {
    let later = Vec::from_iter(timeline.steps_from(link.new.version));
    let is_hooked = |from: usize| {
        lines::backward(&later[from..], today).is_some_and(|own| {
            later[from].step.actions.iter().any(|action| {
                matches!(action, Action::Custom(at) | Action::Convert(at) | Action::Prune(at)
                    if *at == own || at.is(&own.type_name, Member::Whole))
            })
        })
    };
    let Some(place) = lines::backward(&later, today) else { return false };
    let (Link { old, new, step, .. }, owner) = (link, Type::Named(place.type_name.clone()));
    let holds_it = |added: &Place| {
        let field = members::field(&new.types, added).filter(|field| field.default.is_none());
        *added == place
            || field.is_some_and(|own| reach::in_default(&new.types, &own.ty).contains(&owner))
    };
    let is_moved_to =
        |action: &Action| matches!(action, Action::Move { to, .. } if to.contains(&place));
    defaulted(Versions { old, new, step }).iter().any(holds_it)
        && !step.actions.iter().any(is_moved_to)
        && !(0..later.len()).any(is_hooked)
}
