//! Makes the error for an undeclared change: the place, the released declaration, what would happen
//! to a player's save, and the ways out.

use savewright_model::{Member, Place, TypeDef, Types};

use super::draft_checks::Draft;
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion, Syntax};
use crate::diff::{RetiredId, lines, members};
use crate::history::{self, History};
use crate::plan::{ChangeKind, UndeclaredChange, spell_target};
use crate::print::{self, Printer};
use crate::validate::Spans;

const LOST: &str = "players would lose what their saves hold there";

/// One change, with all that its error quotes.
struct Report<'a> {
    change: &'a UndeclaredChange,
    draft: &'a Draft<'a>,
    history: &'a History,
    /// The types of the version that the step starts from.
    released: &'a Types,
    /// The draft's types.
    types: &'a Types,
    /// Where the draft has what changed.
    spans: Option<&'a Spans>,
    /// The syntax of the type that changed, which need not be its root's.
    syntax: &'static Syntax,
    /// The path of what was released.
    old: String,
    /// The path of what stands in the draft.
    new: String,
    /// Whether that is a field, a variant, a flag or a type.
    noun: &'static str,
}

pub(super) fn error(change: &UndeclaredChange, draft: &Draft<'_>, history: &History) -> Diagnostic {
    let (types, spans) = (&draft.schema.types, draft.validated.spans.get(&change.new));
    let released = history.timeline.get(draft.step.from).map_or(types, |own| &own.schema.types);
    let (old, new) = (released.path(&change.old), types.path(&change.new));
    let syntax = spans.map_or(draft.status.declared.syntax, |at| at.syntax);
    let noun = members::noun(change.old.member);
    let report = Report { change, draft, history, released, types, spans, syntax, old, new, noun };
    let mut error = report.error();
    if lines::backward(draft.branch, &change.old).is_none() {
        report.blame_branch(&mut error);
    }
    error.id = members::id(change.old.member).or(members::id(change.new.member));
    error.in_type(&change.new.type_name)
}

impl Report<'_> {
    fn error(&self) -> Diagnostic {
        let (Self { old, new, noun, .. }, at) = (self, self.syntax.at);
        let convert = self.rule("to convert old values in a Rust hook", "convert");
        let type_changed = |message, note: &str, help| {
            self.start(Code::TypeChanged, message).note(note).help(help)
        };
        let retyped = |help| {
            let note = "what players saved there would be misread, or would not load";
            type_changed(format!("`{new}` changed {}", self.forms()), note, help)
        };
        match &self.change.kind {
            ChangeKind::NameChanged => {
                let new_id =
                    self.free_id(&format!("if it is another {noun}, give it a new ID"), None);
                self.start(Code::NameChanged, format!("`{old}` is now named `{new}`"))
                    .note(format!("whatever players saved as `{old}` would load as `{new}`"))
                    .help(self.rename())
                    .helps((self.change.old.member != Member::Other).then_some(new_id))
            }
            ChangeKind::TypeRenamed => type_changed(
                format!("`{new}` has taken the place of `{old}`"),
                &format!("types are matched by name, so a saved `{old}` would have nowhere to go"),
                self.rename(),
            ),
            ChangeKind::Retyped => retyped(convert),
            ChangeKind::Reshaped("clamp") => {
                retyped(self.rule("to give old values the nearest that fits", "clamp").lossy())
                    .help(convert)
            }
            ChangeKind::Reshaped(keyword) if self.is_counted() => retyped(convert)
                .note("its length is a count, so a new item may not be the last")
                .help(self.rule("if each old value keeps its position", keyword).lossy()),
            ChangeKind::Reshaped(keyword) => {
                retyped(self.rule("to carry old values over with no hook", keyword)).help(convert)
            }
            ChangeKind::GainedOther => type_changed(
                format!("`{new}` gained its `{at}other` variant"),
                "`@other` changes what a saved value of this enum can be",
                convert,
            ),
            ChangeKind::LostOther => type_changed(
                format!("`{new}` lost its `{at}other` variant"),
                "a save that holds an unknown variant would no longer load",
                convert,
            ),
            ChangeKind::Rekeyed(target) => type_changed(
                format!("`{new}` refers to `{target}`, whose `{at}key` changed"),
                &format!("saved refs hold the old keys, and would lead to the wrong `{target}`"),
                convert,
            ),
            ChangeKind::Narrowed { may_clamp } => {
                let clamp = self.rule("to force old values into the bounds", "clamp").lossy();
                self.start(Code::RangeNarrowed, format!("`{new}` narrowed {}", self.forms()))
                    .note("a save with a value outside the new bounds would no longer load")
                    .helps(may_clamp.then_some(clamp))
                    .help(convert)
            }
            ChangeKind::IdChanged => self.id_changed(),
            ChangeKind::Removed { is_in_key } => self.removed(*is_in_key),
            ChangeKind::PartlyMoved(left) => self.partly_moved(left),
            ChangeKind::NewKey(inside) => self.new_key(inside.as_deref()),
            ChangeKind::IdReused(last_use) => self.id_reused(last_use),
            ChangeKind::RenamedOrReused(last_use) => self.id_reused(last_use).help(self.rename()),
        }
    }

    fn is_counted(&self) -> bool {
        self.spans.is_some_and(|spans| self.draft.rust.counted.contains(&spans.ty))
    }

    /// A member that another branch added may be missing just because the merge left it out, and its
    /// ID may have been taken by chance. So no fix is offered that `scaffold` would apply.
    fn blame_branch(&self, error: &mut Diagnostic) {
        let (ChangeKind::Removed { .. } | ChangeKind::NameChanged) = self.change.kind else {
            return;
        };
        let adds_rule =
            |help: &&mut Help| matches!(help.suggestions[..], [Suggestion::AddRules(..)]);
        let guesses = error.helps.iter_mut().filter(adds_rule).filter(|help| !help.loses_data);
        guesses.for_each(|help| help.suggestions.clear());
        let (version, path) = (self.draft.step.from, &self.old);
        let Some(entry) = members::entry(self.released, &self.change.old) else { return };
        let ty =
            entry.field.map(|field| format!(": {}", Printer::new(self.released).field_type(field)));
        let keep = format!(
            "`{path}` came with the branch of version {version}; to keep it, declare `{}{}` here too",
            entry.name,
            ty.unwrap_or_default()
        );
        error.helps.insert(0, keep.into());
    }

    fn id_changed(&self) -> Diagnostic {
        let Self { new: path, change: UndeclaredChange { old, new, .. }, noun, .. } = self;
        let [before, after] = [old, new].map(|at| members::id(at.member).unwrap_or_default());
        let at_old_id = Place::new(&new.type_name, old.member);
        let rival = members::entry(self.types, &at_old_id);
        let harm = match rival.map(|_| self.types.path(&at_old_id)) {
            Some(other) => format!("a saved `{path}` would load as `{other}`"),
            None => "players would lose this value".into(),
        };
        let set_id = |place: &Place, id: i64| {
            let spans =
                self.draft.validated.spans.get(place).filter(|spans| spans.id != spans.name)?;
            Some(Suggestion::SetId { number: spans.id, id: id.into(), shown: self.name().into() })
        };
        let help = match set_id(new, before) {
            Some(restore) if self.name().parse::<u32>().is_err() => {
                let mut help = self.syntax.fix("restore the ID,", restore);
                if let Some((rival, swap)) = rival.zip(set_id(&at_old_id, after)) {
                    help.text += &format!(", and give `{}` the ID {after}", rival.name);
                    help.suggestions.push(swap);
                }
                Help { text: help.text + "; the order of the lines is free", ..help }
            }
            _ => format!("restore the ID {before}; if this is another {noun}, `drop` the old one")
                .into(),
        };
        self.start(Code::IdChanged, format!("`{path}` moved from ID {before} to ID {after}"))
            .note(format!("saves hold IDs and not names, so {harm}"))
            .help(help)
    }

    /// Inside a key only a hook may take a value away, since two keys could become one.
    fn removed(&self, is_in_key: bool) -> Diagnostic {
        let Self { old: path, new: owner, noun, .. } = self;
        let code = if *noun == "field" { Code::FieldRemoved } else { Code::VariantRemoved };
        let name = path.rsplit('.').next().unwrap_or_default();
        let error = self.start(code, format!("the {noun} `{path}` was removed"));
        let error = error.label(format!("no `{name}` here"));
        let drop = (!is_in_key).then(|| self.rule("to throw it away", "drop").lossy());
        if code == Code::FieldRemoved {
            let keep = format!("move {path} -> {owner}.…");
            return error
                .note(LOST)
                .helps(drop)
                .help(self.draft.rule_fix("to keep it in a new field", keep).text)
                .help(self.rule("to hand it to a Rust hook", "custom"));
        }
        let choices = self.types.get(&self.change.new.type_name).map(members::members);
        let unit = choices.into_iter().flatten().find(|each| each.fields.is_empty() && !is_in_key);
        let replace = unit.map(|unit| format!("replace {path} -> {}", unit.name));
        let purpose = format!("to make it another {noun}");
        error
            .note(format!("a save that holds `{name}` would no longer load"))
            .helps(replace.map(|rule| self.draft.rule_fix(&purpose, rule).lossy()))
            .helps(drop.filter(|_| *noun == "flag"))
            .help(self.rule("to decide in a Rust hook", "convert"))
    }

    fn partly_moved(&self, left: &[String]) -> Diagnostic {
        let (Self { old: path, new: owner, .. }, first) = (self, &left[0]);
        let message = format!("`{path}` was removed, and no `move` takes `{}`", left.join("`, `"));
        let keep = self.draft.rule_fix("to keep it too", format!("move {first} -> {owner}.…"));
        self.start(Code::FieldRemoved, message)
            .note(LOST)
            .helps(first.starts_with(&format!("{path}.")).then_some(keep.text))
            .help(self.rule("to throw away what is not moved", "drop").lossy())
    }

    fn new_key(&self, inside: Option<&str>) -> Diagnostic {
        let (path, at) = (&self.new, self.syntax.at);
        let verb = inside.map_or("is".into(), |keyed| format!("holds a `{keyed}`, which has"));
        let optional = inside.and(self.spans).map(|spans| {
            let suggestion = Suggestion::MakeOptional { ty: spans.ty, shown: String::new() };
            Help::fix("or make the field optional", suggestion)
        });
        let harm =
            "old saves would get the default key, and a save with one key twice does not load";
        self.start(Code::TypeChanged, format!("the new field `{path}` {verb} a `{at}key`"))
            .note(harm)
            .help(self.rule("hand the keys out in a Rust hook", "custom"))
            .helps(optional)
    }

    fn id_reused(&self, last_use: &RetiredId) -> Diagnostic {
        let (RetiredId { version, place, path: old, .. }, types) = (last_use, self.types);
        let (new, id) = (&self.new, members::id(place.member).unwrap_or_default());
        let take = |shown| self.free_id("take the next free ID", Some(shown));
        let for_tuple = "write an ID on each field of the tuple, and a free one on the new field";
        let help = match members::field(types, &self.change.new) {
            Some(field) if field.position().is_some() => self.free_id(for_tuple, None),
            Some(own) => take(format!("{}: {}", own.name, Printer::new(types).field_type(own))),
            None => take(self.name().into()),
        };
        let message = format!("`{new}` reuses ID {id}, which was `{old}` in version {version}");
        let note = format!(
            "players' saves hold `{old}` under ID {id}, and an ID has one meaning for ever"
        );
        let error = Diagnostic::error(Code::IdReused, self.span(), message).note(note).help(help);
        self.history.cite(error, *version, place)
    }

    fn start(&self, code: Code, message: String) -> Diagnostic {
        let error = Diagnostic::error(code, self.span(), message);
        self.history.cite(error, self.draft.step.from, &self.change.old)
    }

    fn span(&self) -> Span {
        let shown = self.spans.map(|spans| history::shown(&self.change.new, spans));
        shown.unwrap_or(self.draft.status.declared.version_span)
    }

    /// Gives the name of the member in the draft.
    fn name(&self) -> &str {
        self.new.rsplit('.').next().unwrap_or_default()
    }

    /// Makes the fix that adds a rule with this keyword for what was released.
    fn rule(&self, purpose: &str, keyword: &str) -> Help {
        self.draft.rule_fix(purpose, format!("{keyword} {}", self.old))
    }

    fn rename(&self) -> Help {
        let rule = format!("rename {} -> {}", self.old, spell_target(&self.new));
        self.draft.rule_fix(&format!("if it is the same {}", self.noun), rule)
    }

    fn free_id(&self, text: &str, shown: Option<String>) -> Help {
        let at = self.spans.map_or(self.span(), |spans| spans.id);
        Help::fix(text, Suggestion::TakeFreeId { at, shown })
    }

    /// Says how the place was stored, and how it is now.
    fn forms(&self) -> String {
        let before = form(self.released, &self.change.old);
        format!("from `{before}` to `{}`", form(self.types, &self.change.new))
    }
}

/// Prints the type and attributes of a field or a newtype, or else the keyword of the declaration.
fn form(types: &Types, place: &Place) -> String {
    match (members::field(types, place), types.get(&place.type_name)) {
        (Some(field), _) => print::stored(&field.ty, &field.attributes),
        (_, Some(TypeDef::Newtype(own))) => print::stored(&own.ty, &own.attributes),
        (_, def) => def.map_or("", TypeDef::keyword).into(),
    }
}
