//! What is worked out from a schema once, and kept until the process ends. A generic function cannot
//! have a static of its own, so all types share these tables.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ptr;
use std::sync::{PoisonError, RwLock};

use savewright_model::Release;

use super::codec::{Registry, Value};
use super::transcoder::Transcoder;
use crate::Error;

/// Returns the transcoder of one of this build's versions.
pub(crate) fn transcoder_of(release: &'static Release) -> &'static Transcoder {
    static BY_ADDRESS: Cache<usize, Transcoder> = Cache::new();
    BY_ADDRESS.get(ptr::from_ref(release).addr(), &|| Transcoder::of_root(&release.schema))
}

/// Returns the transcoder of a Rust type.
pub(crate) fn transcoder_for<T: Value>() -> Result<&'static Transcoder, Error> {
    static BY_TYPE: Cache<TypeId, Transcoder> = Cache::new();
    BY_TYPE.try_get(TypeId::of::<T>(), &|| {
        Registry::of::<T>().map(|(types, ty)| Transcoder::new(&types, &ty))
    })
}

/// A map whose values are built on first use, and never freed.
pub(crate) struct Cache<K, V: 'static>(RwLock<BTreeMap<K, &'static V>>);

impl<K: Ord, V> Cache<K, V> {
    pub(crate) const fn new() -> Self {
        Self(RwLock::new(BTreeMap::new()))
    }

    pub(crate) fn get(&self, key: K, build: &dyn Fn() -> V) -> &'static V {
        let Ok(value) = self.try_get::<Infallible>(key, &|| Ok(build()));
        value
    }

    pub(crate) fn try_get<E>(
        &self,
        key: K,
        build: &dyn Fn() -> Result<V, E>,
    ) -> Result<&'static V, E> {
        if let Some(built) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(built);
        }
        let new = Box::new(build()?);
        let mut built = self.0.write().unwrap_or_else(PoisonError::into_inner);
        Ok(built.entry(key).or_insert_with(|| Box::leak(new)))
    }
}
