//! Reads the payload of an older version, before the first step.

use super::Extent;
use super::additions::Additions;
use crate::payload::codec::Audit;
use crate::payload::convert::{LazyTranscoder, check_size, repair, unreadable};
use crate::payload::host;
use crate::{Error, Limits};

/// Reads a payload of an older version, and says whether every ref has a target and how large the
/// value is. `read` is that version's reader, or that of a `later` one which only adds to it.
pub(super) fn decode<T>(
    payload: &[u8],
    limits: &Limits,
    read: fn(&[u8], &mut Audit) -> Option<T>,
    own: LazyTranscoder<'_>,
    later: Option<LazyTranscoder<'_>>,
) -> Result<(T, bool, Extent), Error> {
    check_size(payload, limits)?;
    let mut audit =
        if later.is_some() { Audit::of_older_version(limits) } else { Audit::new(limits) };
    let (may_use_additions, value) = match later {
        None => (false, read(payload, &mut audit)),
        Some(later) => {
            // An ID that was free when the save was written must not gain a meaning.
            let additions = Additions::of(own()?, later()?);
            let search = || additions.may_be_used_by(payload);
            host::join(payload.len(), &search, || read(payload, &mut audit))
        }
    };
    if let Some(value) = value.filter(|_| !may_use_additions && audit.is_whole()) {
        let refs_are_sound = audit.is_clean(true);
        if refs_are_sound || audit.is_clean(false) {
            let size = payload.len().saturating_add(audit.filled_in());
            return Ok((value, refs_are_sound, Extent::new(audit.memory(limits), size)));
        }
    }
    let mut repaired = repair(payload, &audit, own, limits, None)?;
    if let Some(later) = later {
        repaired = later()?.canonical(&repaired, limits, None)?;
    }
    let mut audit = Audit::new(limits);
    let value = read(&repaired, &mut audit).filter(|_| audit.is_whole());
    let extent = Extent::new(audit.memory(limits), repaired.len());
    value.map(|value| (value, false, extent)).ok_or_else(|| unreadable(&audit, limits))
}
