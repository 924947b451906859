//! Declarations, and the questions that every pass asks of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{Attributes, Literal, MAX_TYPE_DEPTH, StepId, Textual, Type, Version};

/// The highest field ID that protobuf allows.
pub const MAX_FIELD_ID: u32 = (1 << 29) - 1;
/// The field IDs that protobuf keeps for itself.
pub const RESERVED_FIELD_IDS: RangeInclusive<u32> = 19_000..=19_999;
/// The highest flag ID: flags are the bits of a `u64`.
pub const MAX_FLAG_ID: u32 = 63;

/// Says whether protobuf allows this number for a field.
pub fn is_valid_field_id(id: u32) -> bool {
    (1..=MAX_FIELD_ID).contains(&id) && !RESERVED_FIELD_IDS.contains(&id)
}

/// Says whether a member's name is a position, as that of a tuple's field is.
pub fn is_position(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit())
}

/// Says whether these are a tuple's fields.
pub fn is_tuple(fields: &[Field]) -> bool {
    fields.first().is_some_and(|field| is_position(&field.name))
}

/// One version of one root, with the types that it reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    /// The name of the root struct in this version.
    pub root: String,
    /// From 1.
    pub version: Version,
    /// The root and every type that it reaches.
    pub types: Types,
}

impl Schema {
    /// Returns the root's fields, which are the sections of a file.
    pub fn sections(&self) -> &[Field] {
        match self.types.get(&self.root) {
            Some(TypeDef::Struct(fields)) => fields,
            _ => &[],
        }
    }

    /// Names each field or newtype that holds a `json`, whose contents no check can see.
    pub fn unchecked(&self) -> Vec<String> {
        let has_json = |ty: &Type| ty.walk().any(|ty| *ty == Type::Textual(Textual::Json));
        let mut paths = Vec::new();
        for (name, def) in self.types.iter() {
            let mut add = |owner: &str, fields: &[Field]| {
                let own = fields.iter().filter(|field| has_json(&field.ty));
                paths.extend(own.map(|field| format!("{owner}.{}", field.name)));
            };
            match def {
                TypeDef::Struct(fields) => add(name, fields),
                TypeDef::Enum(def) => def
                    .variants
                    .iter()
                    .for_each(|own| add(&format!("{name}.{}", own.name), &own.fields)),
                TypeDef::Newtype(own) if has_json(&own.ty) => paths.push(name.into()),
                _ => {}
            }
        }
        paths
    }

    /// Says whether a value of this version can hold a `ref<T>`.
    pub fn has_refs(&self) -> bool {
        self.types.iter().flat_map(|(_, def)| def.held_types()).any(Type::has_ref)
    }
}

/// A declaration. Members are sorted by ID.
#[derive(Clone, Debug, PartialEq)]
pub enum TypeDef {
    /// A `struct` or a `save`.
    Struct(Vec<Field>),
    /// An `enum`.
    Enum(Enum),
    /// A `flags`.
    Flags(Vec<Flag>),
    /// A `newtype`.
    Newtype(Newtype),
}

impl TypeDef {
    /// Returns the keyword that declares it.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Struct(_) => "struct",
            Self::Enum(_) => "enum",
            Self::Flags(_) => "flags",
            Self::Newtype(_) => "newtype",
        }
    }

    /// Returns a struct's fields, or those of all an enum's variants.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        let (own, variants): (&[Field], &[Variant]) = match self {
            Self::Struct(fields) => (fields, &[]),
            Self::Enum(def) => (&[], &def.variants),
            Self::Flags(_) | Self::Newtype(_) => (&[], &[]),
        };
        own.iter().chain(variants.iter().flat_map(|variant| &variant.fields))
    }

    /// Returns every type expression in the declaration.
    pub fn held_types(&self) -> impl Iterator<Item = &Type> {
        let inner = match self {
            Self::Newtype(newtype) => Some(&newtype.ty),
            _ => None,
        };
        self.fields().map(|field| &field.ty).chain(inner)
    }

    /// Lists each type name that the declaration mentions, `ref<T>` included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.held_types().flat_map(Type::names)
    }
}

/// A field of a struct or of a variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Permanent.
    pub id: u32,
    /// For a tuple's field, its position in decimal, from 1.
    pub name: String,
    /// What it holds.
    pub ty: Type,
    /// `None` where the default is the type's own, whether or not the source spells it out.
    pub default: Option<Literal>,
    /// Constraints and encodings.
    pub attributes: Attributes,
}

impl Field {
    /// Makes a field with no default and no attributes.
    pub fn new(id: u32, name: impl Into<String>, ty: Type) -> Self {
        Self { id, name: name.into(), ty, default: None, attributes: Attributes::default() }
    }

    /// Returns where it stands in a tuple, from 1. `None` for a field with a name.
    pub fn position(&self) -> Option<u32> {
        self.name.parse().ok()
    }
}

/// An `enum`.
#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    /// Never empty. The `@other` variant is not among them.
    pub variants: Vec<Variant>,
    /// The name of the `@other` variant, which makes the enum open.
    pub other: Option<String>,
    /// `@wire(int)`: stored as a protobuf enum and not as a message.
    pub as_int: bool,
}

impl Enum {
    /// Returns the variant with this ID.
    pub fn variant(&self, id: i32) -> Option<&Variant> {
        let index = self.variants.binary_search_by_key(&id, |variant| variant.id).ok()?;
        self.variants.get(index)
    }

    /// Returns variant 0 if there is one, else the one with the lowest ID.
    pub fn default_variant(&self) -> Option<&Variant> {
        self.variant(0).or(self.variants.first())
    }

    /// Says whether no variant has fields.
    pub fn is_unit_only(&self) -> bool {
        self.variants.iter().all(|variant| variant.fields.is_empty())
    }
}

/// A variant of an enum.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// Permanent. Negative only under `@wire(int)`.
    pub id: i32,
    /// Its name.
    pub name: String,
    /// Empty for a unit variant.
    pub fields: Vec<Field>,
}

/// One bit of a `flags`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// Permanent: the number of the bit.
    pub id: u32,
    /// Its name.
    pub name: String,
}

/// A `newtype`. On the wire and in JSON it is what it wraps.
#[derive(Clone, Debug, PartialEq)]
pub struct Newtype {
    /// What it wraps.
    pub ty: Type,
    /// Only `@range`, `@max_len`, `@quantize` and `@wire`.
    pub attributes: Attributes,
}

/// Declarations by name. Clones share them, so a long history stays small.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Types(Arc<BTreeMap<Arc<str>, Arc<TypeDef>>>);

impl Types {
    /// Adds or replaces a declaration.
    pub fn insert(&mut self, name: &str, def: impl Into<Arc<TypeDef>>) {
        Arc::make_mut(&mut self.0).insert(name.into(), def.into());
    }

    /// Removes a declaration, and says whether it was there.
    pub fn remove(&mut self, name: &str) -> bool {
        Arc::make_mut(&mut self.0).remove(name).is_some()
    }

    /// Returns the declaration with this name.
    pub fn get(&self, name: &str) -> Option<&TypeDef> {
        self.0.get(name).map(Arc::as_ref)
    }

    /// Returns the declaration with this name for changing, and copies it first if it is shared.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut TypeDef> {
        Arc::make_mut(&mut self.0).get_mut(name).map(Arc::make_mut)
    }

    /// Returns every declaration, in the byte order of the names.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &TypeDef)> {
        self.0.iter().map(|(name, def)| (name.as_ref(), def.as_ref()))
    }

    /// Returns the declarations that `earlier` lacks or has in another form.
    pub fn changed_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = (&'a str, &'a TypeDef)> {
        self.iter().filter(|(name, def)| {
            !earlier.get(name).is_some_and(|old| std::ptr::eq(old, *def) || old == *def)
        })
    }

    /// Returns the named declaration and all that it reaches, through refs too.
    #[must_use]
    pub fn reachable_from(&self, name: &str) -> Self {
        let mut reached = BTreeMap::new();
        let mut waiting = vec![name];
        while let Some(name) = waiting.pop() {
            if let Some((name, def)) = self.0.get_key_value(name)
                && reached.insert(name.clone(), def.clone()).is_none()
            {
                waiting.extend(def.names());
            }
        }
        Self(reached.into())
    }

    /// Returns the `@key` field of the named struct.
    pub fn key_of(&self, name: &str) -> Option<&Field> {
        match self.get(name)? {
            TypeDef::Struct(fields) => fields.iter().find(|field| field.attributes.key),
            _ => None,
        }
    }

    /// Returns what a newtype or a ref directly wraps, with the attributes that it declares for it.
    pub fn wrapped(&self, ty: &Type) -> Option<(&Type, &Attributes)> {
        match ty {
            Type::Ref(name) => self.key_of(name).map(|key| (&key.ty, &key.attributes)),
            Type::Named(name) => match self.get(name)? {
                TypeDef::Newtype(newtype) => Some((&newtype.ty, &newtype.attributes)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Returns what is left once newtypes and refs are unwrapped. On a cycle of them, one of the
    /// cycle.
    pub fn resolve<'a>(&'a self, ty: &'a Type) -> &'a Type {
        let layers = std::iter::successors(Some(ty), |ty| self.wrapped(ty).map(|(inner, _)| inner));
        layers.take(self.0.len() + 2).last().unwrap_or(ty)
    }

    /// Does the same as [`Self::resolve`], and also looks inside an option.
    pub fn without_option<'a>(&'a self, ty: &'a Type) -> &'a Type {
        match self.resolve(ty) {
            Type::Option(item) => self.resolve(item),
            ty => ty,
        }
    }

    /// Returns the type's [leaf](Type::leaf) with newtypes followed: what a `@range` bounds.
    pub fn range_target<'a>(&'a self, ty: &'a Type) -> &'a Type {
        let mut seen = BTreeSet::new();
        let mut leaf = ty.leaf();
        while let (Type::Named(name), Some((inner, _))) = (leaf, self.wrapped(leaf))
            && seen.insert(name)
        {
            leaf = inner.leaf();
        }
        leaf
    }

    /// Says whether `literal` is what a field of this type holds when it declares no default.
    pub fn is_own_default(&self, ty: &Type, literal: &Literal) -> bool {
        match (literal, self.resolve(ty)) {
            (Literal::Bool(value), _) => !value,
            (Literal::Int(value), _) => *value == 0,
            (Literal::Float(value), _) => value.to_bits() == 0,
            (Literal::String(text), _) => text.is_empty(),
            (Literal::Bytes(bytes), Type::Uuid) => bytes.iter().all(|byte| *byte == 0),
            (Literal::Bytes(bytes), _) => bytes.is_empty(),
            (Literal::Time { seconds, nanos }, _) => (*seconds, *nanos) == (0, 0),
            (Literal::Flags(bits), _) => *bits == 0,
            (Literal::Variant(id), Type::Named(name)) => match self.get(name) {
                Some(TypeDef::Enum(def)) => def.default_variant().is_some_and(|v| v.id == *id),
                _ => false,
            },
            (Literal::Array(items), Type::Array(item, _)) => {
                items.iter().all(|each| self.is_own_default(item, each))
            }
            (Literal::Array(_) | Literal::Map(_), _) => literal.parts().is_empty(),
            (Literal::Variant(_), _) => false,
        }
    }

    /// Says whether the type is a list, a set or a map. An empty one has no records, so a payload that
    /// lacks it never means its written default.
    pub fn is_collection(&self, ty: &Type) -> bool {
        matches!(self.resolve(ty), Type::List(_) | Type::Set(_) | Type::Map(..))
    }

    /// Says whether the field's written default is a list, a set or a map, or an array of those.
    pub fn has_collection_default<'a>(&'a self, field: &'a Field) -> bool {
        let item = |ty: &&'a Type| match self.resolve(ty) {
            Type::Array(item, _) => Some(&**item),
            _ => None,
        };
        let mut layers = std::iter::successors(Some(&field.ty), item).take(MAX_TYPE_DEPTH);
        field.default.is_some() && layers.any(|ty| self.is_collection(ty))
    }
}

impl<S: AsRef<str>> FromIterator<(S, TypeDef)> for Types {
    fn from_iter<I: IntoIterator<Item = (S, TypeDef)>>(defs: I) -> Self {
        let defs = defs.into_iter().map(|(name, def)| (name.as_ref().into(), Arc::new(def)));
        Self(Arc::new(defs.collect()))
    }
}

impl StepId {
    /// Names the step between two schemas.
    pub const fn between(old: &Schema, new: &Schema) -> Self {
        Self { from: old.version, to: new.version }
    }
}
