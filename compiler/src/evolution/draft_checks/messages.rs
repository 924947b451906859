//! Makes the error for a wrong default: what a save would get, and the line to write.

use savewright_model::{Field, Place, Type, TypeDef, Types};

use super::Draft;
use super::defaults::{Absence, Cause, WrongDefault};
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion};
use crate::diff::members;
use crate::front::scanned::initial::Part;
use crate::print::Printer;

pub(super) fn of(draft: &Draft<'_>, absence: &Absence, fault: &WrongDefault) -> Diagnostic {
    let (types, absent) = (&draft.schema.types, &absence.field);
    let (path, absent_path) = (types.path(&fault.field), types.path(absent));
    let who = match absence.added_to {
        Some(_) => "old saves".to_owned(),
        None => format!("a file that lacks `{absent_path}`"),
    };
    let message = match &fault.cause {
        Cause::Ref(target) => format!("`{path}` would point {who} at one and the same `{target}`"),
        Cause::Rotation => format!("{who} would get zeros for `{path}`, which are no rotation"),
        Cause::Converted => format!("{who} would get whatever zero converts to for `{path}`"),
        Cause::Mirrored => format!(
            "{who} would get the defaults of a mirror for `{path}`, which need not be those of its type"
        ),
        Cause::NoValue => format!("{who} would not load, with no value for `{path}`"),
        Cause::Zero => format!("{who} would not load, with 0 for `{path}`"),
        Cause::Contradicted(_) => {
            format!("`{path}` has one default for saves and another for serde")
        }
        Cause::Rust(_) if absence.added_to.is_none() && *absent == fault.field => {
            format!("{who} would not get the default that serde gives it")
        }
        Cause::Rust(_) => format!("{who} would not get the default that Rust gives `{path}`"),
    };
    let (place, other, words) = match fault.cause {
        Cause::Ref(_) => (absent, &fault.field, "the ref"),
        _ => (&fault.field, absent, "through this field"),
    };
    let span = |place: &Place| draft.validated.spans[place].whole;
    let mut error = Diagnostic::error(Code::InvalidDefault, span(place), message);
    if let Cause::Rust(code) = fault.cause {
        error = error
            .related(code, "Rust gives this")
            .note("a default is part of the history, so it is written out and never computed");
    }
    if let Cause::Contradicted(code) = fault.cause {
        error = error.related(code, "serde gives another value");
    }
    error.related.extend((place != other).then(|| (span(other), words.into())));
    error.id = members::id(place.member);
    error.helps(helps(draft, absence, fault)).in_type(&place.type_name)
}

fn helps(draft: &Draft<'_>, absence: &Absence, fault: &WrongDefault) -> Vec<Help> {
    let (types, code) = (&draft.schema.types, draft.code(&fault.field));
    let spans = draft.validated.spans[&fault.field];
    let bare_default = |condition: &str| {
        let suggestion =
            Suggestion::AddAttribute { member: spans.whole, attribute: "default".into() };
        Help::fix(format!("if {condition}, write `#[save(default)]`"), suggestion)
    };
    let write = |field: &Field, value: String| {
        let (syntax, ty, shown) = (spans.syntax, spans.ty, format!("{}: …", field.name));
        let suggestion = Suggestion::SetDefault { field: spans.whole, ty, value, shown };
        syntax.fix(syntax.default_advice, suggestion)
    };
    let mut helps = Vec::new();
    match (&fault.cause, members::field(types, &fault.field), &fault.value) {
        (Cause::Contradicted(_), ..) => {
            return vec![
                "make the two the same, or remove serde's `default`".into(),
                "if only old saves are to get another value, set it with `fill`".into(),
            ];
        }
        (Cause::Ref(_), ..) => helps.push(make_optional(draft, &absence.field)),
        (Cause::NoValue, ..) => {
            helps.push(
                "write Rust for it beside `serde`: `default = Rng::new(1)`, or a bare `default`"
                    .into(),
            );
        }
        (_, None, _) => {
            let is_bool = code.is_some_and(|code| !matches!(code.part, Part::Bit { .. }));
            helps.extend(is_bool.then(|| bare_default("it is right that the flag is unset")));
        }
        (_, Some(field), Some(value)) => {
            return vec![write(field, Printer::new(types).literal(&field.ty, value))];
        }
        (cause, Some(field), None) => {
            let blank = write(field, "…".into()).text;
            helps.extend(takes_literal(types, &field.ty, 8).then_some(blank.into()));
            if !matches!(cause, Cause::Rotation | Cause::Zero)
                && code.is_some_and(|own| own.says_more_than_its_type())
            {
                helps.push(bare_default("the default of the stored type is right"));
            }
        }
    }
    helps.push(match &absence.added_to {
        Some(owner) => draft.rule_fix("to set it in a Rust hook", format!("custom {owner}")),
        None => "to compute it, read those files into a copy of the old types, and remove serde's `default` here".into(),
    });
    helps
}

fn make_optional(draft: &Draft<'_>, absent: &Place) -> Help {
    let text = "make the field optional, so that old saves get none";
    match draft.field(absent) {
        Some((field, written))
            if written.default.is_none() && !matches!(field.ty, Type::Option(_)) =>
        {
            Help::fix(text, Suggestion::MakeOptional { ty: written.ty.span, shown: String::new() })
        }
        _ => text.into(),
    }
}

/// Looks only `depth` levels down, since a newtype may hold a list of itself.
fn takes_literal(types: &Types, ty: &Type, depth: usize) -> bool {
    match types.resolve(ty) {
        Type::Named(name) => !matches!(types.get(name), Some(TypeDef::Struct(_))),
        Type::Option(_) | Type::Tuple(_) => false,
        ty => depth == 0 || ty.children().all(|part| takes_literal(types, part, depth - 1)),
    }
}
