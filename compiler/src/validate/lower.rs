//! Turns declarations into types with members. Constraints and defaults come later, since what
//! they mean depends on other types.

use std::collections::BTreeMap;

use savewright_model::{Enum, Field, Flag, Member, Newtype, Place, Type, TypeDef, Types, Variant};

use super::attributes::Placement;
use super::members::{MemberKind, Members, name_is_taken, rust_spelling};
use super::{Checker, DeclarationChecker, FieldLike, RootDeclaration, Spans, derives};
use crate::ast::{Body, Declaration, Items, MemberDecl, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::notes::Note;

/// Starts the checks with these declarations, which add to or replace `earlier`.
pub(super) fn declarations<'a>(earlier: &Types, items: &'a Items) -> Checker<'a> {
    let mut checker =
        Checker { has_unreadable_text: items.has_unreadable_text, ..Checker::default() };
    checker.result.types = earlier.clone();
    // Growing these by steps would copy and page in a large schema's members several times.
    let members = items.declarations.iter().map(|owner| owner.body.members().len() + 1).sum();
    checker.fields.reserve(members);
    checker.spans.reserve(members);
    for name in &items.unreadable_types {
        checker.mark_broken(&name.value, name.span);
        checker.opaque.insert(name.value.clone());
    }
    for owner in names_are_unique(&mut checker, items) {
        DeclarationChecker { checker: &mut checker, owner }.declare();
    }
    checker.result.spans = std::mem::take(&mut checker.spans).into_iter().collect();
    checker
}

/// Refuses a type whose name is taken, and returns the others. All files share one namespace with
/// the built-in types.
fn names_are_unique<'a>(checker: &mut Checker<'a>, items: &'a Items) -> Vec<&'a Declaration> {
    let mut taken: BTreeMap<_, &Name> = BTreeMap::new();
    let mut unique = Vec::new();
    for owner in &items.declarations {
        let name = &owner.name;
        if Type::builtin(&name.value).is_some() {
            let message = format!("`{name}` is the name of a built-in type");
            let diagnostic = Diagnostic::error(Code::NameDuplicate, name.span, message);
            checker.report(owner, diagnostic.help("choose another name"));
        } else if let Some(first) = taken.get(&rust_spelling(&name.value)) {
            checker.report(owner, name_is_taken(owner, "type", first, name));
            checker.opaque.insert(name.value.clone());
        } else {
            taken.insert(rust_spelling(&name.value), name);
            checker.declared.insert(&name.value, owner);
            unique.push(owner);
        }
    }
    unique
}

impl<'a> DeclarationChecker<'_, 'a> {
    fn declare(&mut self) {
        let name = &self.owner.name.value;
        // A stand-in keeps the name resolving; nothing is concluded from an opaque type.
        let def = self.definition().unwrap_or_else(|| newtype(Type::Bool));
        self.checker.result.types.insert(name, def);
        if self.checker.faults.contains_key(name) {
            self.checker.opaque.insert(name.clone());
        }
        self.version_counts_from_one();
    }

    fn version_counts_from_one(&mut self) {
        let Declaration { name, version: Some(number), syntax, .. } = self.owner else { return };
        let Some(version) = crate::ast::version(&number.value) else {
            let error =
                Diagnostic::error(Code::VersionGap, number.span, "this is not a valid version");
            return self.report(error.help("the first version is 1, and each release adds one"));
        };
        let (name, version, version_span) = (name.value.clone(), version, number.span);
        self.checker.result.roots.push(RootDeclaration { name, version, version_span, syntax });
    }

    fn definition(&mut self) -> Option<TypeDef> {
        let owner = self.owner;
        let (name, syntax) = (owner.name.span, owner.syntax);
        let (site, ty) = match &owner.body {
            Body::Enum(_) => (Placement::Enum, name),
            Body::Newtype(written) => (Placement::Newtype, written.span),
            Body::Struct(_) | Body::Flags(_) => (Placement::Type, name),
        };
        self.check_placement(&owner.attributes, site);
        let note = Note { docs: owner.docs.clone(), boxed: false, derives: derives::read(self) };
        let spans = Spans { whole: owner.span, name, id: name, ty, syntax };
        let place = Some(self.record(Member::Whole, spans, note));
        Some(match &owner.body {
            Body::Struct(written) => {
                // A ref holds one key, and a list of slots reads one section.
                self.marks_one_field("key", written);
                let mut site = Placement::StructField;
                if owner.version.is_some() {
                    self.marks_one_field("summary", written);
                    site = Placement::Section;
                }
                TypeDef::Struct(self.fields(written, site, |id| Some(Member::Field(id))))
            }
            Body::Enum(written) => TypeDef::Enum(self.enumeration(written)),
            Body::Flags(written) => TypeDef::Flags(self.flags(written)),
            Body::Newtype(written) => {
                let (ty, ty_span) = (self.resolve(written)?, written.span);
                let own = FieldLike { owner, field: None, place, ty: ty.clone(), ty_span };
                self.checker.fields.push(own);
                newtype(ty)
            }
        })
    }

    fn fields(
        &mut self,
        written: &'a [MemberDecl],
        site: Placement,
        member: impl Fn(u32) -> Option<Member>,
    ) -> Vec<Field> {
        let (mut members, mut fields) = (Members::new(MemberKind::Field), Vec::new());
        for each in written {
            let id = members.admit(self, each).map(|id| id as u32);
            self.check_placement(&each.attributes, site);
            let Some(ty) = self.resolve(&each.ty) else { continue };
            let place = id.and_then(&member).map(|member| self.record_member(member, each));
            if let (Some(id), Some(_)) = (id, &place) {
                let mut field = Field::new(id, &each.name.value, ty.clone());
                field.attributes.key = each.has("key") && site != Placement::VariantField;
                fields.push(field);
            }
            let (owner, ty_span) = (self.owner, each.ty.span);
            self.checker.fields.push(FieldLike { owner, field: Some(each), place, ty, ty_span });
        }
        fields.sort_by_key(|field| field.id);
        fields
    }

    fn enumeration(&mut self, written: &'a [MemberDecl]) -> Enum {
        self.check_int_enum(written);
        let kind = MemberKind::of(self.owner);
        let (mut members, as_int) = (Members::new(kind), kind == MemberKind::IntVariant);
        let mut def = Enum { variants: Vec::new(), other: None, as_int };
        let other = self.other_variant(written);
        for each in written {
            self.check_placement(&each.attributes, Placement::Variant);
            if each.has("other") {
                if members.admit_name(self, &each.name) && other == Some(each.span) {
                    def.other = Some(each.name.value.clone());
                    self.record_member(Member::Other, each);
                }
                continue;
            }
            let id = members.admit(self, each).map(|id| id as i32);
            let member = |field| Some(Member::VariantField(id?, field));
            let fields = self.fields(&each.fields, Placement::VariantField, member);
            if let Some(id) = id {
                def.variants.push(Variant { id, name: each.name.value.clone(), fields });
                self.record_member(Member::Variant(id), each);
            }
        }
        // An enum with no variant has no value, and so no default.
        if written.iter().all(|each| each.has("other") && each.id.is_none()) {
            let Declaration { name, syntax, .. } = self.owner;
            let message = format!("enum `{name}` has no variant with an ID");
            let help = format!("add one, such as `{}`", syntax.first_variant);
            self.report(Diagnostic::error(Code::InvalidType, name.span, message).help(help));
        }
        def.variants.sort_by_key(|variant| variant.id);
        def
    }

    fn flags(&mut self, written: &'a [MemberDecl]) -> Vec<Flag> {
        let (mut members, mut flags) = (Members::new(MemberKind::Flag), Vec::new());
        for each in written {
            self.check_placement(&each.attributes, Placement::Flag);
            if let Some(field) = each.fields.first() {
                let error =
                    Diagnostic::error(Code::InvalidType, field.span, "a flag holds no data");
                self.report(error.help("for choices with data, use a list of an `enum`"));
            }
            if each.id.is_none() && !each.attributes.is_empty() {
                continue;
            }
            if let Some(id) = members.admit(self, each) {
                flags.push(Flag { id: id as u32, name: each.name.value.clone() });
                self.record_member(Member::Flag(id as u32), each);
            }
        }
        flags.sort_by_key(|flag| flag.id);
        flags
    }

    fn record_member(&mut self, member: Member, own: &MemberDecl) -> Place {
        let (whole, name, ty, syntax) = (own.span, own.name.span, own.ty.span, self.owner.syntax);
        let id = own.id.as_ref().map_or(name, |id| id.span);
        let boxed = own.has("box") && matches!(member, Member::Field(_) | Member::VariantField(..));
        let note = Note { docs: own.docs.clone(), boxed, derives: Vec::new() };
        self.record(member, Spans { whole, name, id, ty, syntax }, note)
    }

    fn record(&mut self, member: Member, spans: Spans, note: Note) -> Place {
        let place = Place::new(&self.owner.name.value, member);
        self.checker.spans.push((place.clone(), spans));
        if note != Note::default() {
            self.checker.result.notes.insert(place.clone(), note);
        }
        place
    }
}

fn newtype(ty: Type) -> TypeDef {
    TypeDef::Newtype(Newtype { ty, attributes: Default::default() })
}
