//! The schema of derived types, put together at run time, so that they need no build script.

use std::any::TypeId;
use std::sync::OnceLock;

use savewright_model::{
    Attributes, Field, Fingerprint, Int, Release, Schema, Timeline, Type, TypeDef, Version,
};

use super::{DefaultValue, Stored};
use crate::payload::codec::{Form, History, Registry, Value};

/// Describes a field that holds a `T`. With `lists`, its `Vec<u8>` are not `bytes`.
pub fn describe_field<M, T: Stored<M>>(
    registry: &mut Registry,
    (id, name, lists): (u32, &str, bool),
    default: Option<DefaultValue>,
    attributes: Attributes,
) -> Field {
    let ty = T::describe(registry).map_plain(&|ty| match ty {
        Type::Bytes if lists => Type::List(Box::new(Type::Int(Int::U8))),
        other => other.clone(),
    });
    let kind = T::DEFAULT_KIND.inside(Form { u8_lists: lists.into(), ..Form::PLAIN });
    let default = default.filter(|written| !written.is_own_default(&kind));
    let default = default.and_then(|written| written.literal(&kind));
    Field { id, name: name.into(), ty, default, attributes }
}

/// Makes the timeline of a root that no build script knows.
///
/// # Panics
/// If it holds two types with one name, which only a build script can tell earlier.
pub fn first_version<T: Value>() -> Timeline {
    let (types, root) = Registry::of::<T>().unwrap_or_else(|error| panic!("{}", error.message()));
    // The name of a generic type may mention one that it does not hold.
    let (types, root) = (types.reachable_from(&root.to_string()), root.to_string());
    let schema = Schema { root, version: Version::FIRST, types };
    let fingerprint = Fingerprint::of(&schema, &[], None);
    Timeline::new(vec![Release::first(schema, fingerprint)]).expect("it is version 1")
}

impl History {
    /// Makes the history of a derived root that no build script knows.
    pub const fn described(describe: fn() -> Timeline) -> Self {
        Self { bytes: &[], describe: Some(describe), timeline: OnceLock::new() }
    }
}

impl Registry {
    /// Adds a type of the declaration that `T` stands for. `define` runs once, so the type may be
    /// recursive.
    pub fn declare<T: 'static>(
        &mut self,
        name: &str,
        define: impl FnOnce(&mut Self) -> TypeDef,
    ) -> Type {
        match self.declared.insert(name.into(), TypeId::of::<T>()) {
            None => {
                let def = define(self);
                self.insert(name, def);
            }
            Some(earlier) if earlier != TypeId::of::<T>() => self.clash = Some(name.into()),
            Some(_) => {}
        }
        Type::Named(name.into())
    }
}
