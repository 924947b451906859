//! Words each finding: the place, the released declaration, what would happen to a player's save,
//! and the line to write.

use savewright_model::{Member, Place, Schema, TypeDef, Types};

use super::finding::{Finding, Kind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::diff::{RetiredId, members};
use crate::print;

/// What it takes to turn the findings of one step into diagnostics.
pub(crate) struct Wording<'a> {
    pub(crate) old: &'a Schema,
    pub(crate) new: &'a Schema,
    /// `migration 3 -> 4`
    pub(crate) head: &'a str,
    /// Where the history declares a place of a released version.
    pub(crate) released_at: &'a dyn Fn(u32, &Place) -> Span,
    /// Where the sources declare a place.
    pub(crate) declared_at: &'a dyn Fn(&Place) -> Span,
}

impl Wording<'_> {
    pub(crate) fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let mut diagnostic = match &finding.kind {
            Kind::NameChanged => self.name_changed(finding),
            Kind::TypeRenamed => self.type_renamed(finding),
            Kind::IdChanged => self.id_changed(finding),
            Kind::Removed => self.removed(finding),
            Kind::PartlyMoved(left) => self.partly_moved(finding, left),
            Kind::Retyped | Kind::Redeclared => self.retyped(finding),
            Kind::OpennessChanged => self.openness_changed(finding),
            Kind::Rekeyed(target) => self.rekeyed(finding, target),
            Kind::NewKey => self.new_key(finding, None),
            Kind::RepeatedKey(keyed) => self.new_key(finding, Some(keyed)),
            Kind::Narrowed { may_clamp } => self.narrowed(finding, *may_clamp),
            Kind::IdReused { last_use, next_free, may_be_renamed } => {
                self.id_reused(finding, last_use, *next_free, *may_be_renamed)
            }
        };
        diagnostic.id = members::id(finding.old.member).or(members::id(finding.new.member));
        diagnostic.version.get_or_insert(self.old.version);
        diagnostic.in_type(&finding.new.type_name)
    }

    fn name_changed(&self, finding: &Finding) -> Diagnostic {
        let (old, new) = self.paths(finding);
        let noun = members::noun(finding.old.member);
        let error =
            self.start(Code::NameChanged, finding, format!("`{old}` is now named `{new}`"))
                .note(format!("whatever players saved as `{old}` would load as `{new}`"))
                .help(self.write(
                    &format!("if it is the same {noun}"),
                    &finding.rename(self.old, self.new),
                ));
        match finding.old.member {
            Member::Other => error,
            _ => error.help(format!("if it is another {noun}, give it a new ID")),
        }
    }

    fn type_renamed(&self, finding: &Finding) -> Diagnostic {
        let (old, new) = self.paths(finding);
        self.start(Code::TypeChanged, finding, format!("`{new}` has taken the place of `{old}`"))
            .note(format!("types are matched by name, so a saved `{old}` would have nowhere to go"))
            .help(self.write("if it is the same type", &finding.rename(self.old, self.new)))
    }

    fn id_changed(&self, finding: &Finding) -> Diagnostic {
        let path = self.paths(finding).1;
        let id = |place: &Place| members::id(place.member).unwrap_or_default();
        let (before, after) = (id(&finding.old), id(&finding.new));
        let at_old_id = Place::new(&finding.new.type_name, finding.old.member);
        let message = format!("`{path}` moved from ID {before} to ID {after}");
        let name = members::entry(&self.new.types, &finding.new).map_or("", |entry| entry.name);
        let error = self.start(Code::IdChanged, finding, message).help(match name.parse::<u32>() {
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

    fn removed(&self, finding: &Finding) -> Diagnostic {
        let (path, owner) = self.paths(finding);
        let noun = members::noun(finding.old.member);
        let code = if noun == "field" { Code::FieldRemoved } else { Code::VariantRemoved };
        let name = members::entry(&self.old.types, &finding.old).map_or("", |entry| entry.name);
        let error = self
            .start(code, finding, format!("the {noun} `{path}` was removed"))
            .label(format!("no `{name}` here"));
        let drop = self.write("to throw it away", &format!("drop {path}"));
        if code == Code::FieldRemoved {
            return error
                .note("players would lose what their saves hold there")
                .help(drop)
                .help(self.write("to keep it in a new field", &format!("move {path} -> {owner}.…")))
                .help(self.write("to hand it to a Rust hook", &format!("custom {path}")));
        }
        let choices = self.new.types.get(&finding.new.type_name).map(members::members);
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

    fn partly_moved(&self, finding: &Finding, left: &[String]) -> Diagnostic {
        let (path, first) = (self.paths(finding).0, &left[0]);
        let message = format!("`{path}` was removed, and no `move` takes `{}`", left.join("`, `"));
        let mut error = self
            .start(Code::FieldRemoved, finding, message)
            .note("players would lose what their saves hold there");
        if first.starts_with(&format!("{path}.")) {
            let rule = format!("move {first} -> {}.…", self.paths(finding).1);
            error = error.help(self.write("to keep it too", &rule));
        }
        error.help(self.write("to throw away what is not moved", &format!("drop {path}")))
    }

    fn retyped(&self, finding: &Finding) -> Diagnostic {
        let (before, after) = self.forms(finding);
        let message = format!("`{}` changed from `{before}` to `{after}`", self.paths(finding).1);
        self.start(Code::TypeChanged, finding, message)
            .note("what players saved there would be misread, or would not load")
            .help(self.convert(finding))
    }

    fn openness_changed(&self, finding: &Finding) -> Diagnostic {
        let other = Place::new(&finding.new.type_name, Member::Other);
        let (verb, note) = match members::entry(&self.new.types, &other) {
            Some(_) => ("gained", "`@other` changes what a saved value of this enum can be"),
            None => ("lost", "a save that holds an unknown variant would no longer load"),
        };
        let message = format!("`{}` {verb} its `@other` variant", self.paths(finding).1);
        self.start(Code::TypeChanged, finding, message).note(note).help(self.convert(finding))
    }

    fn rekeyed(&self, finding: &Finding, target: &str) -> Diagnostic {
        let message =
            format!("`{}` refers to `{target}`, whose `@key` changed", self.paths(finding).1);
        self.start(Code::TypeChanged, finding, message)
            .note(format!("saved refs hold the old keys, and would lead to the wrong `{target}`"))
            .help(self.convert(finding))
    }

    fn new_key(&self, finding: &Finding, keyed: Option<&str>) -> Diagnostic {
        let (owner, path) = self.paths(finding);
        let message = match keyed {
            Some(keyed) => format!("the new field `{path}` holds a `{keyed}`, which has a `@key`"),
            None => format!("the new field `{path}` is a `@key`"),
        };
        let mut error = self
            .start(Code::TypeChanged, finding, message)
            .note(
                "old saves would get the default key, and a save with one key twice does not load",
            )
            .help(self.write("hand the keys out in a Rust hook", &format!("custom {owner}")));
        error.helps.extend(keyed.map(|_| "or make the field optional".to_owned()));
        error
    }

    fn narrowed(&self, finding: &Finding, may_clamp: bool) -> Diagnostic {
        let ((old, new), (before, after)) = (self.paths(finding), self.forms(finding));
        let message = format!("`{new}` narrowed from `{before}` to `{after}`");
        let mut error = self
            .start(Code::RangeNarrowed, finding, message)
            .note("a save with a value outside the new bounds would no longer load");
        let clamp = self.write("to force old values into the bounds", &format!("clamp {old}"));
        error.helps.extend(may_clamp.then_some(clamp));
        error.help(self.convert(finding))
    }

    fn id_reused(
        &self,
        finding: &Finding,
        RetiredId { version, place, path: old, .. }: &RetiredId,
        next_free: Option<i64>,
        may_be_renamed: bool,
    ) -> Diagnostic {
        let (types, id) = (&self.new.types, members::id(place.member).unwrap_or_default());
        let (new, entry) =
            (members::path(types, &finding.new), members::entry(types, &finding.new));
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
        let mut error =
            Diagnostic::error(Code::IdReused, (self.declared_at)(&finding.new), message)
                .related(
                    (self.released_at)(*version, place),
                    format!("released in version {version}"),
                )
                .note(format!(
                    "players' saves hold `{old}` under ID {id}, and an ID has one meaning for ever"
                ))
                .help(help)
                .in_version(*version);
        if may_be_renamed {
            let condition = format!("if it is the same {}", members::noun(place.member));
            error = error.help(self.write(&condition, &finding.rename(self.old, self.new)));
        }
        error
    }

    fn start(&self, code: Code, finding: &Finding, message: String) -> Diagnostic {
        let version = self.old.version;
        Diagnostic::error(code, (self.declared_at)(&finding.new), message).related(
            (self.released_at)(version, &finding.old),
            format!("released in version {version}"),
        )
    }

    fn convert(&self, finding: &Finding) -> String {
        let rule = format!("convert {}", self.paths(finding).0);
        self.write("to convert old values in a Rust hook", &rule)
    }

    fn write(&self, condition: &str, rule: &str) -> String {
        format!("{condition}: `{} {{ {rule} }}`", self.head)
    }

    fn paths(&self, finding: &Finding) -> (String, String) {
        (members::path(&self.old.types, &finding.old), members::path(&self.new.types, &finding.new))
    }

    fn forms(&self, finding: &Finding) -> (String, String) {
        (form(&self.old.types, &finding.old), form(&self.new.types, &finding.new))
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
