//! What is worked out from a schema once, and kept until the process ends. A generic function cannot
//! have a static of its own, so all types share these tables.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ptr;
use std::sync::{PoisonError, RwLock};

use super::Transcoder;
use super::additions::Additions;
use crate::payload::codec::{Registry, Value};
use crate::payload::convert::timeline_of;
use crate::{Error, Root};

/// By Rust type and version, which is 0 for the type itself.
static TRANSCODERS: Cache<(TypeId, u32), Transcoder> = Cache::new();
/// By the addresses of the two transcoders.
static ADDITIONS: Cache<[usize; 2], Additions<'static>> = Cache::new();

/// The transcoder of one version of a root.
pub(crate) fn transcoder_of<T: Root>(version: u32) -> Option<&'static Transcoder> {
    let release = timeline_of::<T>().get(version)?;
    let build = || Ok(Transcoder::of_root(&release.schema));
    TRANSCODERS.get::<Error>((TypeId::of::<T>(), version), &build).ok()
}

/// The transcoder of a Rust type.
pub(crate) fn transcoder_for<T: Value>() -> Result<&'static Transcoder, Error> {
    TRANSCODERS.get((TypeId::of::<T>(), 0), &|| {
        Registry::of::<T>().map(|(types, ty)| Transcoder::new(&types, &ty))
    })
}

/// What `later` adds to `own`.
pub(crate) fn additions(
    own: &'static Transcoder,
    later: &'static Transcoder,
) -> &'static Additions<'static> {
    let key = [own, later].map(|transcoder| ptr::from_ref(transcoder).addr());
    let build = || Ok(Additions::between(&own.table, &later.table));
    let Ok(additions) = ADDITIONS.get::<Infallible>(key, &build);
    additions
}

struct Cache<K, V: 'static>(RwLock<BTreeMap<K, &'static V>>);

impl<K: Ord, V> Cache<K, V> {
    const fn new() -> Self {
        Self(RwLock::new(BTreeMap::new()))
    }

    fn get<E>(&self, key: K, build: &dyn Fn() -> Result<V, E>) -> Result<&'static V, E> {
        if let Some(built) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(built);
        }
        let new = Box::new(build()?);
        let mut built = self.0.write().unwrap_or_else(PoisonError::into_inner);
        Ok(built.entry(key).or_insert_with(|| Box::leak(new)))
    }
}
