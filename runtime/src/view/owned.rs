//! From a view to the value that a load gives.

use super::message::Origin;
use crate::payload::cache::transcoder_for;
use crate::payload::codec::{Audit, Value};
use crate::payload::convert;
use crate::payload::transcoder::{Mode, too_much_memory};
use crate::{Error, Limits};

/// Decodes a message. `memory` is what the value that it is a part of has taken so far.
pub(super) fn decode<T: Value>(
    bytes: &[u8],
    origin: Origin<'_>,
    memory: &mut usize,
) -> Result<T, Error> {
    let limits = origin.limits();
    convert::check_size(bytes, &limits)?;
    let left = Limits { memory: limits.memory.saturating_sub(*memory), ..limits };
    let mut repaired = None;
    loop {
        let mut audit = Audit::new(&left);
        if let Some(value) = convert::read(repaired.as_deref().unwrap_or(bytes), &mut audit)
            && audit.is_whole()
            && (repaired.is_some() || audit.is_clean(false))
        {
            *memory += audit.memory(&left);
            return Ok(value);
        }
        if audit.is_out_of_memory() || repaired.is_some() {
            return Err(convert::unreadable(&audit, &limits));
        }
        let mode = if origin.file.is_some() { Mode::Binary } else { Mode::FromProtobuf };
        repaired = Some(convert::repair(bytes, &audit, &transcoder_for::<T>, &limits, mode, None)?);
    }
}

/// Counts one more element of a collection, before it is decoded.
#[inline]
pub(super) fn count<T>(origin: Origin<'_>, memory: &mut usize) -> Result<(), Error> {
    *memory = memory.saturating_add(size_of::<T>());
    if *memory <= origin.limits().memory { Ok(()) } else { Err(too_much_memory(&origin.limits())) }
}

/// Turns what the view of a derived root gives into the game's own type of that name.
///
/// Generated code cannot name the game's types, so below the root such views give the frozen types of
/// the newest version. It fails with `SchemaMismatch` if `T` is another type of the schema.
#[cfg(feature = "derive")]
pub fn thaw<T: crate::derive::Stored>(
    frozen: impl crate::derive::Frozen + Value,
) -> Result<T, Error> {
    use std::any::TypeId;

    use crate::ErrorKind;
    use crate::payload::cache::Cache;
    use crate::payload::codec::Registry;

    fn check<T: Value, F: Value>(_: &F) -> Result<&'static (), Error> {
        static TWINS: Cache<(TypeId, TypeId), ()> = Cache::new();
        TWINS.try_get((TypeId::of::<T>(), TypeId::of::<F>()), &|| {
            let (wanted, found) = (Registry::of::<T>()?.1, Registry::of::<F>()?.1);
            let message = format!("the value is a `{found}`, not a `{wanted}`");
            if wanted == found {
                Ok(())
            } else {
                Err(Error::new(ErrorKind::SchemaMismatch, message))
            }
        })
    }
    check::<T, _>(&frozen)?;
    crate::derive::thaw_root(frozen)
}
