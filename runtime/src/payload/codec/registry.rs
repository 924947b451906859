//! How a Rust type gets back to its schema, for JSON and for errors.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::OnceLock;

use savewright_model::{Timeline, Type, TypeDef, Types, Version};

use super::Value;
use crate::{Error, ErrorKind};

/// The versions that generated code embeds, read on first use.
#[derive(Debug)]
pub struct History {
    bytes: &'static [u8],
    describe: Option<fn() -> Timeline>,
    timeline: OnceLock<Timeline>,
}

impl History {
    /// Wraps bytes that come from [`Timeline::to_bytes`].
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, describe: None, timeline: OnceLock::new() }
    }

    /// Makes the history of a derived root that no build script knows.
    pub const fn described(describe: fn() -> Timeline) -> Self {
        Self { bytes: &[], describe: Some(describe), timeline: OnceLock::new() }
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        self.timeline.get_or_init(|| match self.describe {
            Some(describe) => describe(),
            None => Timeline::from_bytes(self.bytes).expect("this version's compiler wrote them"),
        })
    }
}

/// Gathers the declarations that a type reaches.
#[derive(Debug, Default)]
pub struct Registry {
    types: Types,
    declared: HashMap<String, TypeId>,
    clash: Option<String>,
}

impl Registry {
    /// Returns the type expression of `T`, and the declarations that it names.
    pub(crate) fn of<T: Value>() -> Result<(Types, Type), Error> {
        let mut registry = Self::default();
        let ty = T::describe(&mut registry);
        match registry.clash {
            None => Ok((registry.types, ty)),
            Some(name) => Err(Error::new(
                ErrorKind::SchemaMismatch,
                format!(
                    "`{}` holds two types named `{name}`; rename one with `#[save(name = \"…\")]`",
                    std::any::type_name::<T>()
                ),
            )),
        }
    }

    /// Adds a generated type: the one with this name in that version.
    pub fn import(&mut self, history: &History, version: Version, name: &str) -> Type {
        if let Some(release) = history.timeline().get(version) {
            for (name, def) in release.schema.types.reachable_from(name).iter() {
                self.insert(name, def.clone());
            }
        }
        Type::Named(name.into())
    }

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

    fn insert(&mut self, name: &str, def: TypeDef) {
        match self.types.get(name) {
            None => self.types.insert(name, def),
            Some(earlier) if *earlier != def => self.clash = Some(name.into()),
            Some(_) => {}
        }
    }
}
