//! A save that lacks a field gets the schema's default. This finds where that is not what the game
//! means: Rust gives another value, or the default is a zero rotation or a ref.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Attributes, Field, Literal, Type, TypeDef};

use super::{Draft, has_id, wording};
use crate::ast::{self, Body, TypeExpr, TypeKind};
use crate::checked::{Member, Place};
use crate::diagnostic::{Diagnostic, Span};
use crate::diff::{self, Difference, Versions, members, reach};
use crate::front::rust::initial::{Initial, InitialKind, Part};
use crate::front::rust::surroundings::FieldCode;
use crate::plan::{Action, Plan};
use crate::validate;

/// Why a save can lack a field.
pub(super) enum Absence {
    /// The field at this place is new, or a `move` makes its optional struct. With it comes the name
    /// that rules have for its type.
    Added(Place, String),
    /// The field at this place has a serde default, so files that serde wrote may lack it.
    Serde(Place),
}

/// What is wrong with a default.
pub(super) enum Cause {
    /// The code at this place gives another value, or one that the scan cannot work out.
    Rust(Span),
    /// The field's written default is not what serde gives it at this place.
    Contradicted(Span),
    Rotation,
    /// The field has `as`, so nothing tells what its zero turns into.
    Converted,
    /// It is a ref to the named type.
    Ref(String),
}

/// A field whose default is wrong.
pub(super) struct Fault {
    pub(super) field: Place,
    pub(super) cause: Cause,
    /// The right default, if that is known.
    pub(super) value: Option<Literal>,
}

/// Chains of fields, each of which leads to where a `move` ends.
type Moves<'m> = [&'m [Place]];

pub(super) fn check(draft: &Draft<'_>, plan: &Plan) -> Vec<Diagnostic> {
    let mut errors = BTreeMap::new();
    let mut report = |absence: Absence, walk: Walk<'_, '_>| {
        for fault in walk.faults {
            // A ref is mended where it comes into old saves, and any other default where it stands.
            let place = match (&fault.cause, &absence) {
                (Cause::Ref(_), Absence::Serde(_)) => continue,
                (Cause::Ref(_), Absence::Added(added, _)) => added,
                _ => &fault.field,
            };
            errors.entry(place.clone()).or_insert_with(|| wording::of(draft, &absence, &fault));
        }
    };
    for (place, initial) in serde_defaults(draft) {
        let mut walk = Walk::new(draft);
        match both(draft, &place) {
            // Where serde's cannot be worked out, a written default is the answer that was asked for.
            Some((field, ast::Field { default: Some(default), .. })) => {
                if walk.agrees(&field.ty, default, initial) == Some(false) {
                    walk.fault(&place, Cause::Contradicted(initial.span), None);
                }
            }
            _ => walk.member(&place, initial),
        }
        report(Absence::Serde(place), walk);
    }
    // An undeclared change may be all that makes a field look new.
    if let Some(versions) = draft.versions(&plan.step).filter(|_| plan.is_whole()) {
        for place in defaulted(versions) {
            let (mut walk, moves) = (Walk::new(draft), moves_into(versions, &place));
            walk.field(&place, &moves);
            let has_default = both(draft, &place).is_some_and(|(_, own)| own.default.is_some());
            if let Some(code) = code_of(draft, &place).filter(|_| moves.is_empty() && !has_default)
            {
                let flag =
                    code.in_default.iter().filter(|_| matches!(place.member, Member::Flag(_)));
                flag.chain(&code.in_holders).for_each(|initial| walk.member(&place, initial));
            }
            let old_type = versions.old_place(&place).type_name;
            report(Absence::Added(place, old_type), walk);
        }
    }
    errors.into_values().collect()
}

fn serde_defaults<'a>(draft: &Draft<'a>) -> Vec<(Place, &'a Initial)> {
    if draft.rust.fields.values().all(|code| code.for_serde.is_none()) {
        return Vec::new();
    }
    let places = draft.schema.types.iter().flat_map(|(name, def)| {
        members::all_members(def).into_iter().map(move |entry| Place::new(name, entry.member))
    });
    places
        .filter_map(|place| code_of(draft, &place)?.for_serde.as_ref().map(|own| (place, own)))
        .collect()
}

/// What Rust says about a field or a flag, if its type is derived.
pub(super) fn code_of<'a>(draft: &Draft<'a>, place: &Place) -> Option<&'a FieldCode> {
    let span = match (place.member, &draft.declared.get(place.type_name.as_str())?.body) {
        (Member::Flag(id), Body::Flags(flags)) => {
            flags.iter().find(|each| has_id(&each.id, id.into()))?.span
        }
        _ => both(draft, place)?.1.ty.span,
    };
    draft.rust.fields.get(&span)
}

/// The fields and flags that the step gives their defaults, in whole or in part.
fn defaulted(versions: Versions<'_>) -> BTreeSet<Place> {
    let (actions, types) = (&versions.step.actions, &versions.new.types);
    let mut places = BTreeSet::new();
    for difference in versions.differences() {
        let Difference::Changed(old, new) = difference else { continue };
        let added = diff::additions(old, new)
            .filter(|entry| entry.field.is_some() || matches!(entry.member, Member::Flag(_)));
        places.extend(added.map(|entry| Place::new(new.0, entry.member)));
    }
    let is_optional = |place: &&Place| {
        members::field(types, place).is_some_and(|field| matches!(field.ty, Type::Option(_)))
    };
    for action in actions {
        if let Action::Move { to, .. } = action {
            places.extend(to[..to.len() - 1].iter().filter(is_optional).cloned());
        }
    }
    places.retain(|place| {
        let whole = Place::new(&versions.old_place(place).type_name, Member::Whole);
        !actions.iter().any(|action| match action {
            Action::Fill(filled, _) => filled == place,
            // Not the `custom` of a removed field: `scaffold` writes that one unasked.
            Action::Custom(at) | Action::Convert(at) => *at == whole,
            _ => false,
        })
    });
    places
}

/// The moves that go into the field wherever it occurs, each from that field on.
fn moves_into<'a>(versions: Versions<'a>, field: &Place) -> Vec<&'a [Place]> {
    let is_optional = members::field(&versions.new.types, field)
        .is_some_and(|field| matches!(field.ty, Type::Option(_)));
    let each = versions.step.actions.iter().filter_map(|action| {
        let Action::Move { to, .. } = action else { return None };
        let at = to.iter().position(|place| place == field)?;
        // Where no move leads, an option is none.
        (is_optional || reach::is_only_way(versions.new, &to[..=at])).then(|| &to[at..])
    });
    each.collect()
}

/// A field as it is meant, and as it is written.
fn both<'a>(draft: &Draft<'a>, place: &Place) -> Option<(&'a Field, &'a ast::Field)> {
    let field = members::field(&draft.schema.types, place)?;
    let mut written = draft.written_fields(&members::owner(place)).iter();
    Some((field, written.find(|each| has_id(&each.id, field.id.into()))?))
}

/// Goes through one default value. `at` is always the innermost field, which a default would go on.
struct Walk<'d, 'a> {
    draft: &'d Draft<'a>,
    seen: BTreeSet<Place>,
    faults: Vec<Fault>,
}

impl<'d, 'a> Walk<'d, 'a> {
    fn new(draft: &'d Draft<'a>) -> Self {
        Self { draft, seen: BTreeSet::new(), faults: Vec::new() }
    }

    fn field(&mut self, at: &Place, moves: &Moves<'_>) {
        let Some((field, written)) = both(self.draft, at) else { return };
        let own = moves.iter().filter_map(|way| way.split_first()).filter(|way| way.0 == at);
        let moves: Vec<_> = own.map(|(_, rest)| rest).collect();
        if moves.iter().any(|rest| rest.is_empty())
            || moves.is_empty() && !self.seen.insert(at.clone())
        {
            return;
        }
        if written.default.is_some() {
            let types = &self.draft.schema.types;
            let inside = |ty: &&'a Type| match ty {
                Type::Array(item, _) => Some(&**item),
                _ => types.wrapped(ty).map(|(inner, _)| inner),
            };
            // A written key may suit a new game, but no old save ever chose it.
            let mut layers = std::iter::successors(Some(&field.ty), inside);
            if let Some(Type::Ref(target)) = layers.find(|ty| matches!(ty, Type::Ref(_))) {
                self.fault(at, Cause::Ref(target.clone()), None);
            }
        } else if moves.is_empty() {
            self.slot(at, &written.ty, &field.ty, self.in_default(&written.ty));
        } else {
            self.value(at, &written.ty, &field.ty, &moves);
        }
    }

    fn in_default(&self, written: &TypeExpr) -> Option<&'a Initial> {
        self.draft.rust.fields.get(&written.span)?.in_default.as_ref()
    }

    /// A field with no written default, or a flag, to which Rust gives `initial`.
    fn member(&mut self, at: &Place, initial: &Initial) {
        if let Some((field, written)) = both(self.draft, at) {
            return self.slot(at, &written.ty, &field.ty, Some(initial));
        }
        let is_meant = code_of(self.draft, at).is_some_and(|code| code.has_bare_default);
        if !(is_meant || initial.is_zero() || matches!(initial.kind, InitialKind::OfType)) {
            self.fault(at, Cause::Rust(initial.span), None);
        }
    }

    /// A field or a newtype, to which Rust gives `initial`.
    fn slot(&mut self, at: &Place, written: &TypeExpr, ty: &Type, initial: Option<&Initial>) {
        match self.draft.rust.fields.get(&written.span) {
            Some(code) if code.has_bare_default => self.value(at, written, ty, &[]),
            Some(code) if code.is_converted => self.fault(at, Cause::Converted, None),
            _ => self.compare(at, written, ty, initial),
        }
    }

    /// Compares `initial` with the type's own default, unless it leaves the value to the type.
    fn compare(&mut self, at: &Place, written: &TypeExpr, ty: &Type, initial: Option<&Initial>) {
        let Some(initial) = initial.filter(|own| !matches!(own.kind, InitialKind::OfType)) else {
            return self.value(at, written, ty, &[]);
        };
        match (&initial.kind, &written.value, ty) {
            (InitialKind::Record(_), TypeKind::Array(written, _), Type::Array(item, _)) => {
                initial.items().into_iter().for_each(|own| self.part(at, written, item, Some(own)));
            }
            (InitialKind::Record(_), TypeKind::Tuple(written), Type::Tuple(items)) => {
                for (index, (written, item)) in written.iter().zip(items).enumerate() {
                    self.part(
                        at,
                        written,
                        item,
                        initial.part(&Part::Field(index.to_string())).as_ref(),
                    );
                }
            }
            _ => self.compare_whole(at, ty, initial),
        }
    }

    fn compare_whole(&mut self, at: &Place, ty: &Type, initial: &Initial) {
        let types = &self.draft.schema.types;
        match (&initial.kind, ty) {
            (InitialKind::Record(_), Type::Named(name))
                if self.compare_record(at, name, initial) => {}
            (InitialKind::Zero, _)
                if !matches!(types.resolve(ty), Type::Named(_) | Type::Ref(_)) => {}
            _ => match self.literal(ty, initial) {
                Some(literal) if types.is_own_default(ty, &literal) => {}
                literal => self.fault(at, Cause::Rust(initial.span), literal),
            },
        }
    }

    /// Compares a declared type's value member by member. False if that cannot be done.
    fn compare_record(&mut self, at: &Place, name: &str, initial: &Initial) -> bool {
        let Draft { schema, declared, rust, .. } = self.draft;
        let Some((def, written)) = schema.types.get(name).zip(declared.get(name)) else {
            return false;
        };
        let entries = match (def, &written.body) {
            (TypeDef::Newtype(newtype), Body::Newtype(written)) => {
                let code = rust.fields.get(&written.span);
                let inner = initial.part(code.map_or(&Part::Field("0".into()), |code| &code.part));
                self.compare(at, written, &newtype.ty, inner.as_ref());
                return true;
            }
            (TypeDef::Enum(own), _) => {
                let variant = own
                    .default_variant()
                    .and_then(|own| members::find(def, Member::Variant(own.id)));
                variant.map_or(Vec::new(), members::Entry::children)
            }
            _ => members::members(def),
        };
        let part = |entry: &members::Entry<'_>| {
            let place = Place::new(name, entry.member);
            let own = initial.part(&code_of(self.draft, &place)?.part);
            Some((place, own))
        };
        let Some(parts) = entries.iter().map(part).collect::<Option<Vec<_>>>() else {
            return false;
        };
        if matches!(def, TypeDef::Enum(_)) && parts.iter().all(|(_, own)| own.is_none()) {
            return false;
        }
        for (place, own) in parts {
            match (both(self.draft, &place), own) {
                (Some((field, ast::Field { default: Some(default), .. })), Some(own)) => {
                    if self.agrees(&field.ty, default, &own) != Some(true) {
                        self.fault(at, Cause::Rust(own.span), None);
                    }
                }
                (Some(_), Some(own)) => self.member(&place, &own),
                (Some(_), None) => self.field(&place, &[]),
                // Only the field that holds the flags can have a default.
                (None, own) => {
                    let own = own.or_else(|| code_of(self.draft, &place)?.in_default.clone());
                    if own.is_some_and(|own| {
                        !own.is_zero() && !matches!(own.kind, InitialKind::OfType)
                    }) {
                        return false;
                    }
                }
            }
        }
        true
    }

    fn literal(&self, ty: &Type, initial: &Initial) -> Option<Literal> {
        let InitialKind::Literal(value) = &initial.unwrapped().kind else { return None };
        validate::literal(&self.draft.schema.types, ty, &Attributes::default(), value).ok()
    }

    /// Whether Rust gives a field its written default. `None` if the scan cannot tell.
    fn agrees(&self, ty: &Type, default: &ast::Value, initial: &Initial) -> Option<bool> {
        let Draft { schema, declared, rust, .. } = self.draft;
        let written = validate::literal(&schema.types, ty, &Attributes::default(), default).ok()?;
        let of_type = |name: &String| match &declared.get(name.as_str())?.body {
            Body::Newtype(inner) => self.in_default(inner),
            _ => rust.types.get(name),
        };
        let initial = match (&initial.kind, ty) {
            (InitialKind::OfType, Type::Named(name)) => of_type(name).unwrap_or(initial),
            _ => initial,
        };
        match initial.kind {
            InitialKind::OfType | InitialKind::Zero => {
                Some(schema.types.is_own_default(ty, &written))
            }
            _ => Some(self.literal(ty, initial)? == written),
        }
    }

    /// The default of a type.
    fn value(&mut self, at: &Place, written: &TypeExpr, ty: &Type, moves: &Moves<'_>) {
        match (&written.value, ty) {
            (_, Type::Array(_, 4)) if self.is_rotation(written) => {
                let identity = [0.0, 0.0, 0.0, 1.0].map(Literal::Float).into();
                self.fault(at, Cause::Rotation, Some(Literal::Array(identity)));
            }
            (TypeKind::Array(written, _), Type::Array(item, _)) => {
                self.part(at, written, item, None)
            }
            (TypeKind::Tuple(written), Type::Tuple(items)) => {
                written
                    .iter()
                    .zip(items)
                    .for_each(|(written, item)| self.part(at, written, item, None));
            }
            (TypeKind::Option(written), Type::Option(item)) if !moves.is_empty() => {
                self.value(at, written, item, moves);
            }
            (_, Type::Ref(target)) => self.fault(at, Cause::Ref(target.clone()), None),
            (_, Type::Named(name)) => self.declaration(at, name, ty, moves),
            _ => {}
        }
    }

    fn is_rotation(&self, written: &TypeExpr) -> bool {
        match &written.value {
            TypeKind::Named(name) => name == "quat",
            // The array's own place is lost in a `Box`.
            TypeKind::Array(item, _) => {
                matches!(item.value, TypeKind::Named(_))
                    && self.draft.rust.rotations.contains(&item.span)
            }
            _ => false,
        }
    }

    /// A part of an array or a tuple, whose right value is not that of the whole field.
    fn part(&mut self, at: &Place, written: &TypeExpr, ty: &Type, initial: Option<&Initial>) {
        let count = self.faults.len();
        self.compare(at, written, ty, initial);
        let own = self.faults[count..].iter_mut().filter(|fault| fault.field == *at);
        own.for_each(|fault| fault.value = None);
    }

    fn declaration(&mut self, at: &Place, name: &str, ty: &Type, moves: &Moves<'_>) {
        let Draft { schema, declared, rust, .. } = self.draft;
        let Some((def, written)) = schema.types.get(name).zip(declared.get(name)) else { return };
        if let Some(own) =
            rust.types.get(name).filter(|own| !matches!(own.kind, InitialKind::OfType))
        {
            return self.compare_whole(at, ty, own);
        }
        match (def, &written.body) {
            (TypeDef::Struct(fields), _) => {
                for field in fields {
                    self.field(&Place::new(name, Member::Field(field.id)), moves);
                }
            }
            (TypeDef::Newtype(newtype), Body::Newtype(written)) => {
                self.slot(at, written, &newtype.ty, self.in_default(written));
            }
            (TypeDef::Enum(def), _) => {
                let Some(variant) = def.default_variant() else { return };
                for field in &variant.fields {
                    self.field(&Place::new(name, Member::VariantField(variant.id, field.id)), &[]);
                }
            }
            _ => {}
        }
    }

    fn fault(&mut self, at: &Place, cause: Cause, value: Option<Literal>) {
        self.faults.push(Fault { field: at.clone(), cause, value });
    }
}
