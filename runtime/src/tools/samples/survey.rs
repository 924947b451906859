//! What the sampler must know of a schema before it starts.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Field, Type, TypeDef, Types};

/// Facts about each declaration.
#[derive(Debug)]
pub(super) struct Survey<'a> {
    /// How many declarations deep its smallest value is. One with no finite value is missing.
    heights: BTreeMap<&'a str, usize>,
    keyed: BTreeMap<&'a str, Keyed<'a>>,
}

/// The structs with a `@key` that a value can hold, and those that it can refer to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Keyed<'a> {
    pub held: BTreeSet<&'a str>,
    wanted: BTreeSet<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn of(types: &'a Types) -> Self {
        let mut survey = Self { heights: BTreeMap::new(), keyed: BTreeMap::new() };
        let mut settled = false;
        while !settled {
            settled = true;
            for (name, def) in types.iter() {
                if let Some(height) = survey.height_of_declaration(def) {
                    settled &= survey.heights.insert(name, height + 1) == Some(height + 1);
                }
                let mut keyed = survey.keyed_in(def.held_types());
                keyed.held.extend(types.key_of(name).map(|_| name));
                settled &= survey.keyed.insert(name, keyed.clone()) == Some(keyed);
            }
        }
        survey
    }

    /// Returns how deep the shallowest value of these fields nests, or `None` if they have no
    /// finite value.
    pub fn height(&self, fields: &[Field]) -> Option<usize> {
        self.tallest(fields.iter().map(|field| &field.ty))
    }

    pub fn has_refs(&self, ty: &'a Type) -> bool {
        !self.keyed_in([ty]).wanted.is_empty()
    }

    /// Returns the fields in an order in which keys come before the refs to them, as far as there
    /// is one.
    pub fn keys_first(&self, fields: &'a [Field]) -> Vec<&'a Field> {
        if !fields.iter().any(|field| self.has_refs(&field.ty)) {
            return fields.iter().collect();
        }
        let mut waiting: Vec<_> = fields.iter().map(|f| (f, self.keyed_in([&f.ty]))).collect();
        waiting.sort_by_key(|(field, keyed)| (!field.attributes.key, keyed.held.is_empty()));
        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            let is_ready = |(field, keyed): &(&Field, Keyed)| {
                let mut foreign = keyed.wanted.difference(&keyed.held);
                field.attributes.key
                    || !foreign.any(|name| waiting.iter().any(|other| other.1.held.contains(name)))
            };
            let next = waiting.iter().position(is_ready).unwrap_or(0);
            ordered.push(waiting.remove(next).0);
        }
        ordered
    }

    fn height_of_declaration(&self, def: &TypeDef) -> Option<usize> {
        match def {
            TypeDef::Enum(def) => def.variants.iter().filter_map(|v| self.height(&v.fields)).min(),
            _ => self.tallest(def.held_types()),
        }
    }

    fn tallest<'t>(&self, mut types: impl Iterator<Item = &'t Type>) -> Option<usize> {
        types.try_fold(0, |tallest, ty| Some(tallest.max(self.height_of_type(ty)?)))
    }

    fn height_of_type(&self, ty: &Type) -> Option<usize> {
        match ty {
            Type::Named(name) => self.heights.get(name.as_str()).copied(),
            Type::Array(..) | Type::Tuple(_) => self.tallest(ty.children()),
            _ => Some(0),
        }
    }

    pub fn keyed_in(&self, types: impl IntoIterator<Item = &'a Type>) -> Keyed<'a> {
        let mut all = Keyed::default();
        for ty in types.into_iter().flat_map(Type::walk) {
            match ty {
                Type::Ref(name) => all.wanted.extend([name.as_str()]),
                Type::Named(name) => {
                    if let Some(inner) = self.keyed.get(name.as_str()) {
                        all.held.extend(&inner.held);
                        all.wanted.extend(&inner.wanted);
                    }
                }
                _ => {}
            }
        }
        all
    }
}
