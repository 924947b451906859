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
    pub(crate) bytes: &'static [u8],
    pub(crate) describe: Option<fn() -> Timeline>,
    pub(crate) timeline: OnceLock<Timeline>,
}

impl History {
    /// Wraps bytes that come from [`Timeline::to_bytes`].
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, describe: None, timeline: OnceLock::new() }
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
    pub(crate) declared: HashMap<String, TypeId>,
    pub(crate) clash: Option<String>,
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

    pub(crate) fn insert(&mut self, name: &str, def: TypeDef) {
        match self.types.get(name) {
            None => self.types.insert(name, def),
            Some(earlier) if *earlier != def => self.clash = Some(name.into()),
            Some(_) => {}
        }
    }
}
