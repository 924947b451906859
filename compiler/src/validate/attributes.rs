//! Which attributes exist, where each may stand, and those that need no type to be understood.

use std::collections::BTreeMap;

use super::DeclarationChecker;
use crate::ast::{Attribute, MemberDecl};
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion};

/// What an attribute is written on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// A struct, a save or a flags.
    Type,
    Enum,
    Newtype,
    /// A field of a save.
    Section,
    StructField,
    VariantField,
    Variant,
    Flag,
}

/// The places where an attribute may stand, and the same in words.
type Placements = (&'static [Placement], &'static str);

/// Each attribute's name, examples of its arguments, and its places.
const KNOWN: [(&str, &[&str], Placements); 12] = {
    use Placement::{Enum, Newtype, Section, StructField, Type, Variant, VariantField};
    let value: Placements =
        (&[Section, StructField, VariantField, Newtype], "a field or a newtype");
    let wire: Placements =
        (&[Section, StructField, VariantField, Newtype, Enum], "a field, a newtype or an enum");
    let section: Placements = (&[Section], "a field of a `save`");
    [
        ("range", &["(1..=99)"], value),
        ("max_len", &["(64)"], value),
        ("quantize", &["(0.0..360.0, 8)"], value),
        ("wire", &["(int)", "(fixed)"], wire),
        ("key", &[""], (&[Section, StructField], "a field of a struct")),
        ("summary", &[""], section),
        ("split", &[""], section),
        ("merge", &["(max)"], (&[Section, StructField, VariantField], "a field")),
        ("oneof", &["(target)"], (&[Section, StructField], "a field of a struct")),
        ("box", &[""], (&[Section, StructField, VariantField], "a field")),
        ("other", &[""], (&[Variant], "a variant of an enum")),
        ("derive", &["(Eq, Hash)"], (&[Type, Enum, Newtype], "a type")),
    ]
};

/// Lists each attribute's name, examples of its arguments, and in words where it may stand.
pub fn known_attributes() -> [(&'static str, &'static [&'static str], &'static str); KNOWN.len()] {
    KNOWN.map(|(name, examples, (_, places))| (name, examples, places))
}

pub(super) fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.name.value == name)
}

pub(super) fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidAttribute, span, message)
}

/// Makes the error for arguments of the wrong form.
pub(super) fn malformed(attribute: &Attribute) -> Diagnostic {
    let known = KNOWN.iter().filter(|(name, ..)| *name == attribute.name.value);
    let examples = known.flat_map(|each| each.1).map(|each| format!("`{attribute}{each}`"));
    invalid(attribute.span, format!("`{attribute}` has the wrong arguments"))
        .help(format!("write it like {}", Vec::from_iter(examples).join(" or ")))
}

/// Returns the argument of an attribute such as `@wire(int)`.
pub(super) fn only_word(attribute: &Attribute) -> Option<&str> {
    if let [only] = &attribute.arguments[..] { only.word() } else { None }
}

fn unknown(attribute: &Attribute) -> Diagnostic {
    let names = KNOWN.map(|(name, ..)| name);
    invalid(attribute.name.span, format!("there is no attribute `{attribute}`"))
        .did_you_mean(&attribute.name.value, names)
        .or_help(format!("the attributes are `@{}`", names.join("`, `@")))
}

impl DeclarationChecker<'_, '_> {
    /// Refuses unknown, misplaced and repeated attributes. One that did nothing would promise what
    /// the save does not keep.
    pub(super) fn check_placement(&mut self, attributes: &[Attribute], site: Placement) {
        let mut seen = BTreeMap::new();
        for attribute in attributes {
            let (name, span) = (attribute.name.value.as_str(), attribute.span);
            let known = KNOWN.iter().find(|(known, ..)| *known == name);
            self.report(match (known, seen.insert(name, span)) {
                (None, _) => unknown(attribute),
                (Some((.., (places, words))), _) if !places.contains(&site) => {
                    invalid(span, format!("`{attribute}` cannot stand here"))
                        .help(format!("it belongs on {words}"))
                }
                (Some(_), Some(first)) if name != "derive" => {
                    invalid(span, format!("`{attribute}` is given twice"))
                        .related(first, "first here")
                        .help(Help::fix("remove one of the two", Suggestion::Remove(span)))
                }
                (Some((_, [""], _)), _) if !attribute.arguments.is_empty() => malformed(attribute),
                _ => continue,
            });
        }
    }

    /// Refuses a second field with this attribute.
    pub(super) fn marks_one_field(&mut self, name: &str, fields: &[MemberDecl]) {
        let mut marks = fields.iter().filter_map(|field| find(&field.attributes, name));
        let Some(first) = marks.next() else { return };
        for later in marks {
            let help = "gather the parts in one struct, and mark the field that holds it";
            self.report(self.more_than_one(later, later.span, first.span).help(help));
        }
    }

    fn more_than_one(&self, attribute: &Attribute, at: Span, first: Span) -> Diagnostic {
        invalid(at, format!("`{}` has more than one `{attribute}`", self.owner.name))
            .related(first, "the first")
    }

    /// Checks an enum's `@wire(int)`. A protobuf enum is a bare number, with no room for fields.
    pub(super) fn check_int_enum(&mut self, variants: &[MemberDecl]) {
        let Some(wire) = find(&self.owner.attributes, "wire") else { return };
        if only_word(wire) != Some("int") {
            self.report(invalid(wire.span, format!("an enum can only be `{wire}(int)`")));
        } else if let Some(variant) = variants.iter().find(|variant| !variant.fields.is_empty()) {
            let fault = invalid(wire.span, format!("`{wire}(int)` needs an enum of unit variants"));
            self.report(fault.related(variant.name.span, "this one has fields"));
        }
    }

    /// Returns where the one valid `@other` variant is written. It stands for all IDs that are not
    /// declared.
    pub(super) fn other_variant(&mut self, variants: &[MemberDecl]) -> Option<Span> {
        let mut found = None;
        for MemberDecl { id, name, fields, attributes, span, .. } in variants {
            let Some(other) = find(attributes, "other") else { continue };
            if id.is_some() || !fields.is_empty() {
                let bare = format!("{name} {other}");
                let fault = invalid(*span, "the `@other` variant has no ID and no fields")
                    .note("it stands for every ID that is not declared")
                    .help(Help::fix(format!("write `{bare}`"), Suggestion::Replace(*span, bare)));
                self.report(fault);
            } else if let Some(first) = found {
                self.report(self.more_than_one(other, *span, first));
            } else {
                found = Some(*span);
            }
        }
        found
    }
}
