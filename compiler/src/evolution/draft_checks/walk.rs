//! Compares the default of one field, part by part, with what Rust gives it.

use std::collections::BTreeSet;

use savewright_model::{Attributes, Literal, Place, Textual, Type, TypeDef, Types};

use super::Draft;
use super::defaults::{Cause, WrongDefault};
use crate::ast::{self, Body, TypeExpr, TypeKind, Value};
use crate::diff::members;
use crate::front::scanned::initial::{Initial, InitialKind, Part};
use crate::validate;

/// Chains of fields, each of which leads to where a `move` ends.
type Moves<'m> = [&'m [Place]];

/// Goes through one default value. `at` is always the innermost field, which a default would go on.
pub(super) struct Walk<'d, 'a> {
    draft: &'d Draft<'a>,
    seen: BTreeSet<Place>,
    pub(super) faults: Vec<WrongDefault>,
    /// Whether Rust runs the `Default` of each type on the way, as serde does, so that it has one.
    pub(super) runs_default: bool,
}

impl<'d, 'a> Walk<'d, 'a> {
    pub(super) fn new(draft: &'d Draft<'a>) -> Self {
        Self { draft, seen: BTreeSet::new(), faults: Vec::new(), runs_default: false }
    }

    pub(super) fn field(&mut self, at: &Place, moves: &Moves<'_>) {
        let Some((field, written)) = self.draft.field(at) else { return };
        let own = moves.iter().filter_map(|way| way.split_first()).filter(|way| way.0 == at);
        let moves: Vec<_> = own.map(|(_, rest)| rest).collect();
        if moves.iter().any(|rest| rest.is_empty())
            || moves.is_empty() && !self.seen.insert(at.clone())
        {
            return;
        }
        if written.default.is_some() {
            // A written key may suit a new game, but no old save ever chose it.
            if let Some(target) =
                ref_in(&self.draft.schema.types, &field.ty, field.default.as_ref())
            {
                self.fault(at, Cause::Ref(target.clone()), None);
            }
        } else if moves.is_empty() {
            self.stored(at, &written.ty, &field.ty, self.in_default(&written.ty));
        } else {
            self.value(at, &written.ty, &field.ty, &moves);
        }
    }

    fn in_default(&self, written: &TypeExpr) -> Option<&'a Initial> {
        self.draft.rust.fields.get(&written.span)?.in_default.as_ref()
    }

    /// Checks a flag, or a field with no written default, to which Rust gives `initial`.
    pub(super) fn member(&mut self, at: &Place, initial: &Initial) {
        if let Some((field, written)) = self.draft.field(at) {
            return self.stored(at, &written.ty, &field.ty, Some(initial));
        }
        let is_meant = self.draft.code(at).is_some_and(|code| code.has_bare_default);
        if !(is_meant || initial.is_zero() || initial.is_of_type()) {
            self.fault(at, Cause::Rust(initial.span), None);
        }
    }

    /// Checks a field or a newtype to which Rust gives `initial`.
    fn stored(&mut self, at: &Place, written: &TypeExpr, ty: &Type, initial: Option<&Initial>) {
        match self.draft.rust.fields.get(&written.span) {
            Some(code) if code.has_bare_default => {
                let runs_default = std::mem::take(&mut self.runs_default);
                self.value(at, written, ty, &[]);
                self.runs_default = runs_default;
            }
            Some(code) if code.is_converted && *ty == Type::Textual(Textual::Json) => {
                self.fault(at, Cause::NoValue, None)
            }
            Some(code) if code.is_converted => self.fault(at, Cause::Converted, None),
            Some(code) if code.is_mirrored => self.fault(at, Cause::Mirrored, None),
            _ => self.compare(at, written, ty, initial),
        }
    }

    /// Compares `initial` with the type's own default, unless it leaves the value to the type.
    fn compare(&mut self, at: &Place, written: &TypeExpr, ty: &Type, initial: Option<&Initial>) {
        let Some(initial) = initial.filter(|own| !own.is_of_type()) else {
            return self.value(at, written, ty, &[]);
        };
        match (&initial.value, &written.value, ty) {
            (InitialKind::Record(_), TypeKind::Array(written, _), Type::Array(item, _)) => {
                initial.items().into_iter().for_each(|own| self.part(at, written, item, Some(own)));
            }
            (InitialKind::Record(_), TypeKind::Tuple(written), Type::Tuple(items)) => {
                for (index, (written, item)) in written.iter().zip(items).enumerate() {
                    let own = initial.part(&Part::Field(index.to_string()));
                    self.part(at, written, item, own.as_ref());
                }
            }
            _ => self.compare_whole(at, ty, initial),
        }
    }

    fn compare_whole(&mut self, at: &Place, ty: &Type, initial: &Initial) {
        let types = &self.draft.schema.types;
        match (&initial.value, ty) {
            (InitialKind::Record(_), Type::Named(name))
                if self.compare_record(at, name, initial) => {}
            (InitialKind::Zero, Type::Named(name))
                if types.get(name) == Some(&TypeDef::Struct(Vec::new())) => {}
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
        if let (TypeDef::Newtype(newtype), Body::Newtype(written)) = (def, &written.body) {
            let code = rust.fields.get(&written.span);
            let inner = initial.part(code.map_or(&Part::Field("0".into()), |code| &code.part));
            self.compare(at, written, &newtype.ty, inner.as_ref());
            return true;
        }
        let entries = members::in_default(def);
        let part = |entry: &members::Entry<'_>| {
            let place = Place::new(name, entry.member);
            let own = initial.part(&self.draft.code(&place)?.part);
            Some((place, own))
        };
        let Some(parts) = entries.iter().map(part).collect::<Option<Vec<_>>>() else {
            return false;
        };
        if matches!(def, TypeDef::Enum(_)) && parts.iter().all(|(_, own)| own.is_none()) {
            return false;
        }
        for (place, own) in parts {
            match (self.draft.field(&place), own) {
                (Some((field, ast::MemberDecl { ty, default: Some(default), .. })), Some(own)) => {
                    if self.agrees(ty, &field.ty, default, &own) != Some(true) {
                        self.fault(at, Cause::Rust(own.span), None);
                    }
                }
                (Some(_), Some(own)) => self.member(&place, &own),
                (Some(_), None) => self.field(&place, &[]),
                // Only the field that holds the flags can have a default.
                (None, own) => {
                    let own = own.or_else(|| self.draft.code(&place)?.in_default.clone());
                    if own.is_some_and(|own| !own.is_zero() && !own.is_of_type()) {
                        return false;
                    }
                }
            }
        }
        true
    }

    fn literal(&self, ty: &Type, initial: &Initial) -> Option<Literal> {
        let value = initial.unwrapped().literal()?;
        validate::literal(&self.draft.schema.types, ty, &Attributes::default(), value).ok()
    }

    /// Says whether Rust gives a field its written default, or `None` if the scan cannot tell.
    pub(super) fn agrees(
        &self,
        written_ty: &TypeExpr,
        ty: &Type,
        default: &Value,
        initial: &Initial,
    ) -> Option<bool> {
        let Draft { schema, declared, rust, .. } = self.draft;
        let written = validate::literal(&schema.types, ty, &Attributes::default(), default).ok()?;
        let of_type = |name: &String| match &declared.get(name.as_str())?.body {
            Body::Newtype(inner) => self.in_default(inner),
            _ => rust.types.get(name),
        };
        let initial = match (&initial.value, ty) {
            (InitialKind::OfType, _) if self.is_rotation(written_ty) => {
                return Some(written == identity());
            }
            (InitialKind::OfType, Type::Named(name)) => {
                of_type(name).or(self.unseen(name)).unwrap_or(initial)
            }
            _ => initial,
        };
        match initial.value {
            InitialKind::OfType | InitialKind::Zero => {
                Some(schema.types.is_own_default(ty, &written))
            }
            _ => Some(self.literal(ty, initial)? == written),
        }
    }

    /// Checks the default of a type.
    fn value(&mut self, at: &Place, written: &TypeExpr, ty: &Type, moves: &Moves<'_>) {
        match (&written.value, ty) {
            (_, Type::Array(_, 4)) if self.is_rotation(written) => {
                self.fault(at, Cause::Rotation, Some(identity()));
            }
            (TypeKind::Array(written, _), Type::Array(item, _)) => {
                self.part(at, written, item, None)
            }
            (TypeKind::Tuple(written), Type::Tuple(items)) => {
                for (written, item) in written.iter().zip(items) {
                    self.part(at, written, item, None);
                }
            }
            (TypeKind::Option(written), Type::Option(item)) if !moves.is_empty() => {
                self.value(at, written, item, moves);
            }
            (_, Type::Ref(target)) => self.fault(at, Cause::Ref(target.clone()), None),
            (_, Type::Named(name)) if self.draft.schema.types.is_nonzero(name) => {
                self.fault(at, Cause::Zero, None)
            }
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

    /// Checks a part of an array or a tuple. Its right value is not that of the whole field, so none
    /// is offered.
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
            rust.types.get(name).filter(|own| !own.is_of_type()).or(self.unseen(name))
        {
            return self.compare_whole(at, ty, own);
        }
        if let (TypeDef::Newtype(newtype), Body::Newtype(written)) = (def, &written.body) {
            return self.stored(at, written, &newtype.ty, self.in_default(written));
        }
        for entry in members::in_default(def) {
            self.field(&Place::new(name, entry.member), moves);
        }
    }

    /// Returns the `Default` of a type if it is run, and a macro writes it.
    fn unseen(&self, name: &str) -> Option<&'a Initial> {
        self.draft.rust.unseen.get(name).filter(|_| self.runs_default)
    }

    pub(super) fn fault(&mut self, at: &Place, cause: Cause, value: Option<Literal>) {
        self.faults.push(WrongDefault { field: at.clone(), cause, value });
    }
}

/// Returns the quaternion that turns nothing, which is the `Default` of one.
fn identity() -> Literal {
    Literal::Array([0.0, 0.0, 0.0, 1.0].map(Literal::Float).into())
}

/// Names the target of a ref in a written default. `literal` is `None` for the type's own.
fn ref_in<'a>(types: &'a Types, ty: &'a Type, literal: Option<&Literal>) -> Option<&'a String> {
    match (ty, literal) {
        (Type::Ref(target), _) => Some(target),
        (Type::Array(item, _), None) => ref_in(types, item, None),
        (Type::Named(_), _) => ref_in(types, types.wrapped(ty)?.0, literal),
        _ => {
            let mut parts =
                literal?.parts().into_iter().zip(Vec::from_iter(ty.children()).into_iter().cycle());
            parts.find_map(|(part, ty)| ref_in(types, ty, Some(part)))
        }
    }
}
