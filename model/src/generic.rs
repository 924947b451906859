//! The names that a schema has for Rust's generic types. Histories hold them, so none may change.

use crate::{Type, TypeDef, Types};

/// What a generic type is given.
#[derive(Clone, Debug)]
pub enum Argument {
    /// A type.
    Type(Type),
    /// The value of a `const` parameter.
    Number(u64),
}

/// Names one use of a generic type: `Grid<Vec<Tile>, 8>` is `Grid_list_Tile_8`.
pub fn name_of_use(generic: &str, arguments: &[Argument]) -> String {
    let mut words = vec![generic.to_owned()];
    for argument in arguments {
        match argument {
            Argument::Type(ty) => words.extend(ty.walk().map(word)),
            Argument::Number(number) => words.push(number.to_string()),
        }
    }
    words.join("_")
}

/// Names an expression without its parts.
fn word(ty: &Type) -> String {
    match ty {
        Type::Option(_) => "option".into(),
        Type::List(_) => "list".into(),
        Type::Set(_) => "set".into(),
        Type::Map(..) => "map".into(),
        Type::Array(_, len) => format!("array{len}"),
        Type::Tuple(items) => format!("tuple{}", items.len()),
        Type::Ref(name) => format!("ref_{name}"),
        plain => plain.to_string(),
    }
}

impl Types {
    /// Says whether this newtype stands for one of Rust's `NonZero` numbers.
    pub fn is_nonzero(&self, name: &str) -> bool {
        self.nonzero_number(name).is_some()
    }

    /// Returns the type of the number in such a newtype.
    pub fn nonzero_number(&self, name: &str) -> Option<&Type> {
        self.wrapped_by_use("NonZero_", name).filter(|ty| name == format!("NonZero_{ty}"))
    }

    /// Returns the type of the keys, if this newtype is the list of pairs that an `IndexMap` is.
    pub fn ordered_map_key(&self, name: &str) -> Option<&Type> {
        let Type::List(pair) = self.wrapped_by_use("IndexMap_", name)? else { return None };
        if let Type::Tuple(parts) = &**pair { parts.first() } else { None }
    }

    /// Returns the type of the elements, if this newtype is the list that an `IndexSet` is.
    pub fn ordered_set_item(&self, name: &str) -> Option<&Type> {
        if let Type::List(item) = self.wrapped_by_use("IndexSet_", name)? {
            Some(item)
        } else {
            None
        }
    }

    fn wrapped_by_use(&self, prefix: &str, name: &str) -> Option<&Type> {
        match self.get(name).filter(|_| name.starts_with(prefix))? {
            TypeDef::Newtype(own) => Some(&own.ty),
            _ => None,
        }
    }
}
