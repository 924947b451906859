//! Words each change: the place, the released declaration, what would happen to a player's save,
//! and the line to write.

use savewright_model::{Member, Place, Schema, TypeDef, Types};

use super::undeclared::{ChangeKind, UndeclaredChange};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::diff::{RetiredId, members};
use crate::print;

/// What it takes to turn the undeclared of one step into diagnostics.
pub(crate) struct Messages<'a> {
    pub(crate) old: &'a Schema,
    pub(crate) new: &'a Schema,
    /// `migration 3 -> 4`
    pub(crate) head: &'a str,
    /// Where the history declares a place of a released version.
    pub(crate) released_at: &'a dyn Fn(u32, &Place) -> Span,
    /// Where the sources declare a place.
    pub(crate) declared_at: &'a dyn Fn(&Place) -> Span,
}

impl Messages<'_> {
    pub(crate) fn diagnostic(&self, change: &UndeclaredChange) -> Diagnostic {
        let mut diagnostic = match &change.kind {
            ChangeKind::NameChanged => self.name_changed(change),
            ChangeKind::TypeRenamed => self.type_renamed(change),
            ChangeKind::IdChanged => self.id_changed(change),
            ChangeKind::Removed => self.removed(change),
            ChangeKind::PartlyMoved(left) => self.partly_moved(change, left),
            ChangeKind::Retyped | ChangeKind::Redeclared => self.retyped(change),
            ChangeKind::OpennessChanged => self.openness_changed(change),
            ChangeKind::Rekeyed(target) => self.rekeyed(change, target),
            ChangeKind::NewKey => self.new_key(change, None),
            ChangeKind::RepeatedKey(keyed) => self.new_key(change, Some(keyed)),
            ChangeKind::Narrowed { may_clamp } => self.narrowed(change, *may_clamp),
            ChangeKind::IdReused { last_use, next_free, may_be_renamed } => {
                self.id_reused(change, last_use, *next_free, *may_be_renamed)
            }
        };
        diagnostic.id = members::id(change.old.member).or(members::id(change.new.member));
        diagnostic.version.get_or_insert(self.old.version);
        diagnostic.in_type(&change.new.type_name)
    }

    fn name_changed(&self, change: &UndeclaredChange) -> Diagnostic {
        let (old, new) = self.paths(change);
        let noun = members::noun(change.old.member);
        let error =
            self.start(Code::NameChanged, change, format!("`{old}` is now named `{new}`"))
                .note(format!("whatever players saved as `{old}` would load as `{new}`"))
                .help(self.write(
                    &format!("if it is the same {noun}"),
                    &change.rename(self.old, self.new),
                ));
        match change.old.member {
            Member::Other => error,
            _ => error.help(format!("if it is another {noun}, give it a new ID")),
        }
    }

    fn type_renamed(&self, change: &UndeclaredChange) -> Diagnostic {
        let (old, new) = self.paths(change);
        self.start(Code::TypeChanged, change, format!("`{new}` has taken the place of `{old}`"))
            .note(format!("types are matched by name, so a saved `{old}` would have nowhere to go"))
            .help(self.write("if it is the same type", &change.rename(self.old, self.new)))
    }

    fn id_changed(&self, change: &UndeclaredChange) -> Diagnostic {
        let path = self.paths(change).1;
        let id = |place: &Place| members::id(place.member).unwrap_or_default();
        let (before, after) = (id(&change.old), id(&change.new));
        let at_old_id = Place::new(&change.new.type_name, change.old.member);
        let message = format!("`{path}` moved from ID {before} to ID {after}");
        let name = members::entry(&self.new.types, &change.new).map_or("", |entry| entry.name);
        let error = self.start(Code::IdChanged, change, message).help(match name.parse::<u32>() {
            Ok(_) => {
                format!("restore the ID {before}; if this is another field, `drop` the old one")
            }
            Err(_) => format!("restore the ID, `{before} {name}`; the order of the lines is free"),
        });
        if members::entry(&self.new.types, &at_old_id).is_none() {
            return error.note("saves hold IDs and not names, so players would lose this value");
        }
        let other = members::path(&self.new.types, &at_old_id);
        error.note(format!(
            "saves hold IDs and not names, so a saved `{path}` would load as `{other}`"
        ))
    }

    fn removed(&self, change: &UndeclaredChange) -> Diagnostic {
        let (path, owner) = self.paths(change);
        let noun = members::noun(change.old.member);
        let code = if noun == "field" { Code::FieldRemoved } else { Code::VariantRemoved };
        let name = members::entry(&self.old.types, &change.old).map_or("", |entry| entry.name);
        let error = self
            .start(code, change, format!("the {noun} `{path}` was removed"))
            .label(format!("no `{name}` here"));
        let drop = self.write("to throw it away", &format!("drop {path}"));
        if code == Code::FieldRemoved {
            return error
                .note("players would lose what their saves hold there")
                .help(drop)
                .help(self.write("to keep it in a new field", &format!("move {path} -> {owner}.…")))
                .help(self.write("to hand it to a Rust hook", &format!("custom {path}")));
        }
        let choices = self.new.types.get(&change.new.type_name).map(members::members);
        let unit = choices.into_iter().flatten().find(|entry| entry.fields.is_empty());
        let mut error = error.note(format!("a save that holds `{name}` would no longer load"));
        error.helps.extend(unit.map(|unit| {
            self.write(
                &format!("to make it another {noun}"),
                &format!("replace {path} -> {}", unit.name),
            )
        }));
        error.helps.extend((noun == "flag").then_some(drop));
        error.help(self.write("to decide in a Rust hook", &format!("convert {path}")))
    }

    fn partly_moved(&self, change: &UndeclaredChange, left: &[String]) -> Diagnostic {
        let (path, first) = (self.paths(change).0, &left[0]);
        let message = format!("`{path}` was removed, and no `move` takes `{}`", left.join("`, `"));
        let mut error = self
            .start(Code::FieldRemoved, change, message)
            .note("players would lose what their saves hold there");
        if first.starts_with(&format!("{path}.")) {
            let rule = format!("move {first} -> {}.…", self.paths(change).1);
            error = error.help(self.write("to keep it too", &rule));
        }
        error.help(self.write("to throw away what is not moved", &format!("drop {path}")))
    }

    fn retyped(&self, change: &UndeclaredChange) -> Diagnostic {
        let (before, after) = self.forms(change);
        let message = format!("`{}` changed from `{before}` to `{after}`", self.paths(change).1);
        self.start(Code::TypeChanged, change, message)
            .note("what players saved there would be misread, or would not load")
            .help(self.convert(change))
    }

    fn openness_changed(&self, change: &UndeclaredChange) -> Diagnostic {
        let other = Place::new(&change.new.type_name, Member::Other);
        let (verb, note) = match members::entry(&self.new.types, &other) {
            Some(_) => ("gained", "`@other` changes what a saved value of this enum can be"),
            None => ("lost", "a save that holds an unknown variant would no longer load"),
        };
        let message = format!("`{}` {verb} its `@other` variant", self.paths(change).1);
        self.start(Code::TypeChanged, change, message).note(note).help(self.convert(change))
    }

    fn rekeyed(&self, change: &UndeclaredChange, target: &str) -> Diagnostic {
        let message =
            format!("`{}` refers to `{target}`, whose `@key` changed", self.paths(change).1);
        self.start(Code::TypeChanged, change, message)
            .note(format!("saved refs hold the old keys, and would lead to the wrong `{target}`"))
            .help(self.convert(change))
    }

    fn new_key(&self, change: &UndeclaredChange, keyed: Option<&str>) -> Diagnostic {
        let (owner, path) = self.paths(change);
        let message = match keyed {
            Some(keyed) => format!("the new field `{path}` holds a `{keyed}`, which has a `@key`"),
            None => format!("the new field `{path}` is a `@key`"),
        };
        let mut error = self
            .start(Code::TypeChanged, change, message)
            .note(
                "old saves would get the default key, and a save with one key twice does not load",
            )
            .help(self.write("hand the keys out in a Rust hook", &format!("custom {owner}")));
        error.helps.extend(keyed.map(|_| "or make the field optional".to_owned()));
        error
    }

    fn narrowed(&self, change: &UndeclaredChange, may_clamp: bool) -> Diagnostic {
        let ((old, new), (before, after)) = (self.paths(change), self.forms(change));
        let message = format!("`{new}` narrowed from `{before}` to `{after}`");
        let mut error = self
            .start(Code::RangeNarrowed, change, message)
            .note("a save with a value outside the new bounds would no longer load");
        let clamp = self.write("to force old values into the bounds", &format!("clamp {old}"));
        error.helps.extend(may_clamp.then_some(clamp));
        error.help(self.convert(change))
    }

    fn id_reused(
        &self,
        change: &UndeclaredChange,
        RetiredId { version, place, path: old, .. }: &RetiredId,
        next_free: Option<i64>,
        may_be_renamed: bool,
    ) -> Diagnostic {
        let (types, id) = (&self.new.types, members::id(place.member).unwrap_or_default());
        let (new, entry) = (members::path(types, &change.new), members::entry(types, &change.new));
        let name = entry.map_or("", |entry| entry.name);
        let ty = entry
            .and_then(|entry| entry.field)
            .map(|field| print::Printer::new(types).field_type(field));
        let ty = ty.map(|ty| format!(": {ty}")).unwrap_or_default();
        let help = match next_free {
            Some(next) if name.starts_with(|c: char| c.is_ascii_digit()) => {
                format!("write an ID on each field of the tuple, and {next} on the new one")
            }
            Some(next) => format!("take the next free ID: `{next} {name}{ty}`"),
            None => "this type has used up its IDs: declare another one".into(),
        };
        let message = format!("`{new}` reuses ID {id}, which was `{old}` in version {version}");
        let mut error = Diagnostic::error(Code::IdReused, (self.declared_at)(&change.new), message)
            .related((self.released_at)(*version, place), format!("released in version {version}"))
            .note(format!(
                "players' saves hold `{old}` under ID {id}, and an ID has one meaning for ever"
            ))
            .help(help)
            .in_version(*version);
        if may_be_renamed {
            let condition = format!("if it is the same {}", members::noun(place.member));
            error = error.help(self.write(&condition, &change.rename(self.old, self.new)));
        }
        error
    }

    fn start(&self, code: Code, change: &UndeclaredChange, message: String) -> Diagnostic {
        let version = self.old.version;
        Diagnostic::error(code, (self.declared_at)(&change.new), message).related(
            (self.released_at)(version, &change.old),
            format!("released in version {version}"),
        )
    }

    fn convert(&self, change: &UndeclaredChange) -> String {
        let rule = format!("convert {}", self.paths(change).0);
        self.write("to convert old values in a Rust hook", &rule)
    }

    fn write(&self, condition: &str, rule: &str) -> String {
        format!("{condition}: `{} {{ {rule} }}`", self.head)
    }

    fn paths(&self, change: &UndeclaredChange) -> (String, String) {
        (members::path(&self.old.types, &change.old), members::path(&self.new.types, &change.new))
    }

    fn forms(&self, change: &UndeclaredChange) -> (String, String) {
        (form(&self.old.types, &change.old), form(&self.new.types, &change.new))
    }
}

/// How a place is stored: its type and attributes, or its keyword.
fn form(types: &Types, place: &Place) -> String {
    match (members::field(types, place), types.get(&place.type_name)) {
        (Some(field), _) => format!("{}{}", field.ty, print::attributes(&field.attributes)),
        (_, Some(TypeDef::Newtype(newtype))) => {
            format!("{}{}", newtype.ty, print::attributes(&newtype.attributes))
        }
        (_, def) => def.map_or("", TypeDef::keyword).into(),
    }
}
