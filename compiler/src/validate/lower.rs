//! Turns declarations into types with members. Constraints and defaults come later, since what
//! they mean depends on other types.

use std::collections::BTreeMap;

use savewright_model::{Enum, Field, Flag, Member, Newtype, Place, Type, TypeDef, Variant};

use super::attributes::{self, Placement};
use super::members::{MemberKind, Members, name_is_taken, rust_spelling};
use super::{Checker, FieldLike, RootDeclaration, Spans, derives, expression};
use crate::ast::{self, Body, Declaration, MemberRef};
use crate::diagnostic::{Code, Diagnostic};
use crate::notes::Note;

pub(super) fn declarations(checker: &mut Checker<'_>) {
    for owner in names_are_unique(checker) {
        let name = &owner.name.value;
        let def = definition(checker, owner);
        if checker.result.broken.contains(name) {
            checker.opaque.insert(name.clone());
        }
        // A stand-in keeps the name resolving; nothing is concluded from an opaque type.
        let stand_in = TypeDef::Newtype(Newtype { ty: Type::Bool, attributes: Default::default() });
        checker.result.types.insert(name, def.unwrap_or(stand_in));
        version_counts_from_one(checker, owner);
    }
}

/// Refuses a type whose name is taken, and returns the others. All files share one namespace with
/// the built-in types.
fn names_are_unique<'a>(checker: &mut Checker<'a>) -> Vec<&'a Declaration> {
    let mut taken = BTreeMap::new();
    let mut unique = Vec::new();
    for owner in &checker.items.declarations {
        let name = &owner.name;
        if Type::builtin(&name.value).is_some() {
            let message = format!("`{name}` is the name of a built-in type");
            let diagnostic = Diagnostic::error(Code::NameDuplicate, name.span, message);
            checker.report(owner, diagnostic.help("choose another name"));
        } else if let Some(first) = taken.get(&rust_spelling(&name.value)) {
            checker.report(owner, name_is_taken(owner, "type", first, name));
            checker.opaque.insert(name.value.clone());
        } else {
            taken.insert(rust_spelling(&name.value), name.clone());
            checker.declared.insert(&name.value, owner);
            unique.push(owner);
        }
    }
    unique
}

fn version_counts_from_one(checker: &mut Checker<'_>, owner: &Declaration) {
    let Some(number) = &owner.version else { return };
    match u32::try_from(number.value) {
        Ok(version @ 1..) => checker.result.roots.push(RootDeclaration {
            name: owner.name.value.clone(),
            version: version.into(),
            version_span: number.span,
            syntax: owner.syntax,
        }),
        _ => {
            let diagnostic = Diagnostic::error(Code::VersionGap, number.span, "this is no version")
                .help("the first version is 1, and each release adds one");
            checker.report(owner, diagnostic);
        }
    }
}

fn definition<'a>(checker: &mut Checker<'a>, owner: &'a Declaration) -> Option<TypeDef> {
    let site = match owner.body {
        Body::Enum(_) => Placement::Enum,
        Body::Newtype(_) => Placement::Newtype,
        Body::Struct(_) | Body::Flags(_) => Placement::Type,
    };
    attributes::check_placement(checker, owner, &owner.attributes, site);
    let derives = derives::read(checker, owner);
    let place = Place::new(&owner.name.value, Member::Whole);
    let (name, syntax) = (owner.name.span, owner.syntax);
    let ty = if let Body::Newtype(written) = &owner.body { written.span } else { name };
    let spans = Spans { whole: owner.span, name, id: name, ty, syntax };
    record(checker, &place, spans, Note { docs: owner.docs.clone(), boxed: false, derives });
    Some(match &owner.body {
        Body::Struct(written) => {
            let site =
                if owner.version.is_some() { Placement::Section } else { Placement::StructField };
            attributes::marks_one_field(checker, owner, written);
            TypeDef::Struct(fields(checker, owner, written, site, |id| Some(Member::Field(id))))
        }
        Body::Enum(written) => TypeDef::Enum(enumeration(checker, owner, written)),
        Body::Flags(written) => TypeDef::Flags(flags(checker, owner, written)),
        Body::Newtype(written) => {
            let ty = expression::resolve(checker, owner, written)?;
            checker.fields.push(FieldLike {
                owner,
                place: Some(place),
                name: &owner.name,
                ty: ty.clone(),
                written,
                default: None,
                attributes: &owner.attributes,
                span: None,
            });
            TypeDef::Newtype(Newtype { ty, attributes: Default::default() })
        }
    })
}

fn fields<'a>(
    checker: &mut Checker<'a>,
    owner: &'a Declaration,
    written: &'a [ast::Field],
    site: Placement,
    member: impl Fn(u32) -> Option<Member>,
) -> Vec<Field> {
    let mut members = Members::new(owner, MemberKind::Field);
    let mut fields = Vec::new();
    for each in written {
        let id = members.admit(checker, each.into()).map(|id| id as u32);
        attributes::check_placement(checker, owner, &each.attributes, site);
        let Some(ty) = expression::resolve(checker, owner, &each.ty) else { continue };
        let place = id.and_then(&member).map(|member| Place::new(&owner.name.value, member));
        if let (Some(id), Some(place)) = (id, &place) {
            let has = |name| attributes::find(&each.attributes, name).is_some();
            let mut field = Field::new(id, &each.name.value, ty.clone());
            field.attributes.key = has("key") && site != Placement::VariantField;
            fields.push(field);
            let spans = Spans { ty: each.ty.span, ..spans(owner, each.into()) };
            let note = Note { docs: each.docs.clone(), boxed: has("box"), derives: Vec::new() };
            record(checker, place, spans, note);
        }
        checker.fields.push(FieldLike {
            owner,
            place,
            name: &each.name,
            ty,
            written: &each.ty,
            default: each.default.as_ref(),
            attributes: &each.attributes,
            span: Some(each.span),
        });
    }
    fields.sort_by_key(|field| field.id);
    fields
}

fn enumeration<'a>(
    checker: &mut Checker<'a>,
    owner: &'a Declaration,
    written: &'a [ast::Variant],
) -> Enum {
    attributes::check_int_enum(checker, owner, written);
    let kind = MemberKind::of(owner);
    let (mut members, as_int) = (Members::new(owner, kind), kind == MemberKind::IntVariant);
    let mut def = Enum { variants: Vec::new(), other: None, as_int };
    let other = attributes::other_variant(checker, owner, written);
    let is_other = |each: &ast::Variant| attributes::find(&each.attributes, "other").is_some();
    for each in written {
        attributes::check_placement(checker, owner, &each.attributes, Placement::Variant);
        if is_other(each) {
            if members.admit_name(checker, &each.name) && other == Some(each.span) {
                def.other = Some(each.name.value.clone());
                record_variant(checker, owner, Member::Other, each);
            }
            continue;
        }
        let id = members.admit(checker, each.into()).map(|id| id as i32);
        let member = |field| Some(Member::VariantField(id?, field));
        let fields = fields(checker, owner, &each.fields, Placement::VariantField, member);
        if let Some(id) = id {
            def.variants.push(Variant { id, name: each.name.value.clone(), fields });
            record_variant(checker, owner, Member::Variant(id), each);
        }
    }
    // An enum with no variant has no value, and so no default.
    if written.iter().all(|each| is_other(each) && each.id.is_none()) {
        let message = format!("enum `{}` has no variant with an ID", owner.name);
        let diagnostic = Diagnostic::error(Code::InvalidType, owner.name.span, message);
        let help = format!("add one, such as `{}`", owner.syntax.first_variant);
        checker.report(owner, diagnostic.help(help));
    }
    def.variants.sort_by_key(|variant| variant.id);
    def
}

fn flags(checker: &mut Checker<'_>, owner: &Declaration, written: &[ast::Variant]) -> Vec<Flag> {
    let mut members = Members::new(owner, MemberKind::Flag);
    let mut flags = Vec::new();
    for each in written {
        attributes::check_placement(checker, owner, &each.attributes, Placement::Flag);
        if let Some(field) = each.fields.first() {
            let error = Diagnostic::error(Code::InvalidType, field.span, "a flag holds no data");
            checker.report(owner, error.help("for choices with data, use a list of an `enum`"));
        }
        if each.id.is_none() && !each.attributes.is_empty() {
            continue;
        }
        if let Some(id) = members.admit(checker, each.into()) {
            flags.push(Flag { id: id as u32, name: each.name.value.clone() });
            record_variant(checker, owner, Member::Flag(id as u32), each);
        }
    }
    flags.sort_by_key(|flag| flag.id);
    flags
}

fn spans(owner: &Declaration, member: MemberRef<'_>) -> Spans {
    let (whole, name, syntax) = (member.span, member.name.span, owner.syntax);
    Spans { whole, name, id: member.id.map_or(name, |id| id.span), ty: name, syntax }
}

fn record_variant(checker: &mut Checker<'_>, owner: &Declaration, at: Member, own: &ast::Variant) {
    let spans = spans(owner, own.into());
    let note = Note { docs: own.docs.clone(), ..Note::default() };
    record(checker, &Place::new(&owner.name.value, at), spans, note);
}

fn record(checker: &mut Checker<'_>, place: &Place, spans: Spans, note: Note) {
    checker.result.spans.insert(place.clone(), spans);
    if note != Note::default() {
        checker.result.notes.insert(place.clone(), note);
    }
}
