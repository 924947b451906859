//! Reads a payload of any version up to the current one, and runs the steps ahead of it.

mod additions;
mod appended;

use std::borrow::Cow;

use savewright_model::Version;

use crate::payload::codec::Audit;
use crate::payload::convert::{self, LazyTranscoder, check_size, repair, unreadable};
use crate::payload::for_files::transcoder_of;
use crate::payload::host;
use crate::payload::migrate::{Extent, Run, State, finish};
use crate::payload::transcoder::Mode;
use crate::{Context, Error, Limits, Options, Root, Warning};
use additions::Additions;

impl Options {
    /// Reads a payload of any version up to the current one. Its refs are judged only if it
    /// `is_whole`. It also says how long the value's payload is at most, but for the bytes that
    /// longer lengths take.
    pub(crate) fn load_payload<T: Root>(
        &self,
        payload: Cow<'_, [u8]>,
        version: Version,
        created_with: Version,
        is_whole: bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<(T, u64), Error> {
        if version == T::VERSION_ID {
            let value = convert::decode(&payload, &self.limits, is_whole.then_some(warnings))?;
            return Ok((value, payload.len() as u64));
        }
        let mut run = self.start_run::<T>(payload, version, created_with);
        T::load(&mut run);
        finish(run, is_whole, warnings)
    }

    /// Starts a payload of version `from` on its way. One that is owned is freed before the first
    /// step, which makes room for the new value.
    pub(crate) fn start_run<'a, T: Root>(
        &'a self,
        payload: Cow<'a, [u8]>,
        from: Version,
        created_with: Version,
    ) -> Run<'a> {
        let read = move |reader, version| {
            let (own, later) = (|| transcoder_of::<T>(from), || transcoder_of::<T>(version));
            // Refs are judged only at the end, since a step may add or remove their targets.
            decode(&payload, &self.limits, reader, &own, (from != version).then_some(&later as _))
        };
        let mut run = Run::new(
            State::Unread(Box::new(read)),
            from,
            Context::new(&self.limits, &self.context),
        );
        run.context.created_with = created_with;
        run
    }
}

/// Reads a payload of an older version, and says whether every ref has a target and how large the
/// value is. `read` is that version's reader, or that of a `later` one which only adds to it.
fn decode<T>(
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
            let size = payload.len().saturating_add(audit.filled_in);
            return Ok((value, refs_are_sound, Extent::new(audit.memory(limits), size)));
        }
    }
    let mut repaired = repair(payload, &audit, own, limits, Mode::Binary, None)?;
    if let Some(later) = later {
        repaired = later()?.canonical(&repaired, limits, None)?;
    }
    let mut audit = Audit::new(limits);
    let value = read(&repaired, &mut audit).filter(|_| audit.is_whole());
    let extent = Extent::new(audit.memory(limits), repaired.len());
    value.map(|value| (value, false, extent)).ok_or_else(|| unreadable(&audit, limits))
}
