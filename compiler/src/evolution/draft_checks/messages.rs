//! Words a wrong default: what a save would get, and the line to write.

use savewright_model::{Place, Type, TypeDef, Types};

use super::Draft;
use super::defaults::{Absence, Cause, WrongDefault, code_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::diff::members;
use crate::front::rust::scan::initial::Part;
use crate::print::Printer;

pub(super) fn of(draft: &Draft<'_>, absence: &Absence, fault: &WrongDefault) -> Diagnostic {
    let (Absence::Added(absent, _) | Absence::Serde(absent)) = absence;
    let types = &draft.schema.types;
    let (path, absent_path) = (members::path(types, &fault.field), members::path(types, absent));
    let who = match absence {
        Absence::Added(..) => "old saves".to_owned(),
        Absence::Serde(_) => format!("a file that lacks `{absent_path}`"),
    };
    let (place, message) = match &fault.cause {
        Cause::Ref(target) => {
            (absent, format!("`{path}` would point {who} at one and the same `{target}`"))
        }
        Cause::Rotation => {
            (&fault.field, format!("{who} would get zeros for `{path}`, which are no rotation"))
        }
        Cause::Converted => {
            (&fault.field, format!("{who} would get whatever zero converts to for `{path}`"))
        }
        Cause::Contradicted(_) => {
            (absent, format!("`{path}` has one default for saves and another for serde"))
        }
        Cause::Rust(_) if matches!(absence, Absence::Serde(own) if *own == fault.field) => {
            (absent, format!("{who} would not get the default that serde gives it"))
        }
        Cause::Rust(_) => {
            (&fault.field, format!("{who} would not get the default that Rust gives `{path}`"))
        }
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
    if fault.field != *absent {
        let (other, words) = match fault.cause {
            Cause::Ref(_) => (&fault.field, "the ref"),
            _ => (absent, "through this field"),
        };
        error = error.related(span(other), words);
    }
    error.helps = helps(draft, absence, fault);
    error.id = members::id(place.member);
    error.in_type(&place.type_name)
}

fn helps(draft: &Draft<'_>, absence: &Absence, fault: &WrongDefault) -> Vec<String> {
    let types = &draft.schema.types;
    if matches!(fault.cause, Cause::Contradicted(_)) {
        return vec![
            "make the two the same, or remove serde's `default`".into(),
            "if only old saves are to get another value, set it with `fill`".into(),
        ];
    }
    let code = code_of(draft, &fault.field);
    let Some(field) = members::field(types, &fault.field) else {
        let is_bool = code.is_some_and(|code| !matches!(code.part, Part::Bit { .. }));
        let unset = is_bool
            .then(|| "if it is right that the flag is unset, write `#[save(default)]`".into());
        return unset.into_iter().chain([by_code(draft, absence)]).collect();
    };
    let write = |value: &str| match code.is_some() {
        true => format!("write it on the field: `#[save(default = {value})]`"),
        false => format!("write a default after the type: `{}: … = {value}`", field.name),
    };
    let mut helps = Vec::new();
    match (&fault.cause, &fault.value) {
        (Cause::Ref(_), _) => {
            helps.push("make the field optional, so that old saves get none".into())
        }
        (_, Some(value)) => return vec![write(&Printer::new(types).literal(&field.ty, value))],
        _ if takes_literal(types, &field.ty) => helps.push(write("…")),
        _ => {}
    }
    if !matches!(fault.cause, Cause::Ref(_) | Cause::Rotation)
        && code.is_some_and(|code| code.says_more_than_its_type())
    {
        helps.push("if the default of the stored type is right, write `#[save(default)]`".into());
    }
    helps.push(by_code(draft, absence));
    helps
}

fn by_code(draft: &Draft<'_>, absence: &Absence) -> String {
    match absence {
        Absence::Added(_, old_type) => {
            let rule = format!("custom {old_type}");
            format!("to set it in a Rust hook: {}", draft.block(&rule))
        }
        Absence::Serde(_) => "to compute it, read those files into a copy of the old types, and remove serde's `default` here".into(),
    }
}

fn takes_literal(types: &Types, ty: &Type) -> bool {
    match types.resolve(ty) {
        Type::Array(item, _) => takes_literal(types, item),
        Type::Named(name) => !matches!(types.get(name), Some(TypeDef::Struct(_))),
        Type::Option(_) | Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Tuple(_) => false,
        _ => true,
    }
}
