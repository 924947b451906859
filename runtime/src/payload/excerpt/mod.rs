//! A payload with its sound stretches cut out, so that a save pays only for what is wrong in it.
//!
//! The writer's marks tell which stretches of its long lists and maps hold no doubt, and no key or
//! ref with a digest that repeats or dangles. A gap stands in for each. The transcoder and a mend
//! work on what is left as they would on the whole, and the stretches are then put back.
//!
//! All that may reach further than that gives `None`, and so does every error. The caller then takes
//! the whole payload.

mod mentions;
mod splice;
mod stretches;

use super::codec::Audit;
use super::codec::marks::MARK_DISTANCE;
use super::transcoder::{Mode, RawValue, Transcoder, gap_len};
use super::wire::{Record, WireType, put_tag};
use crate::{Limits, Warning};
use mentions::{Mentions, digest_of};
use splice::{Replacement, splice};

pub(crate) struct Excerpt<'a> {
    transcoder: &'a Transcoder,
    limits: &'a Limits,
    /// The payload, with its gaps.
    pub(crate) bytes: Vec<u8>,
    /// The records that each gap stands for.
    gaps: Vec<&'a [u8]>,
    /// The digests that repeat or dangle, in order. No gap holds one.
    faults: Vec<u64>,
    mentions: Mentions,
}

impl<'a> Excerpt<'a> {
    /// Cuts up what a writer gave, if that spares at least half of it.
    pub(crate) fn of(
        written: &'a [u8],
        audit: &Audit,
        transcoder: &'a Transcoder,
        limits: &'a Limits,
        judges_refs: bool,
    ) -> Option<Self> {
        let fits =
            !audit.is_out_of_memory() && !audit.too_deep && written.len() <= limits.file_size;
        if !fits || audit.refusal().is_some() || audit.marks.is_empty() {
            return None;
        }
        let mut faults: Vec<_> = audit.links.all().flat_map(|it| it.faults(judges_refs)).collect();
        faults.sort_unstable();
        faults.dedup();
        let (sound, mut gaps) = (stretches::sound(audit, &faults), Vec::new());
        let bytes = splice(transcoder.value(written), MARK_DISTANCE, &mut |first| {
            let start = first.raw.as_ptr().addr() - written.as_ptr().addr();
            let stretch = sound.get(&start)?;
            let gap = gap(first.id, stretch.count.try_into().ok()?, gaps.len().try_into().ok()?);
            gaps.push(&written[start..stretch.end]);
            Some(Replacement { len: stretch.end - start, with: gap.into() })
        });
        if bytes.len() > written.len() / 2 {
            return None;
        }
        let mentions = Mentions::of(transcoder.value(&bytes)).filter(|it| it.has_all(&faults))?;
        Some(Self { transcoder, limits, bytes, gaps, faults, mentions })
    }

    /// Returns the whole canonical payload, where `bytes` are the excerpt's own or their mend.
    pub(crate) fn whole(
        &self,
        bytes: &[u8],
        dangling: Option<&mut Vec<Warning>>,
    ) -> Option<Vec<u8>> {
        let Self { transcoder, limits, .. } = self;
        let may_dangle = |key: RawValue<'_>| self.faults.binary_search(&digest_of(key)).is_ok();
        let mut warnings = Vec::new();
        let found = dangling.is_some().then_some(&mut warnings);
        let excerpt =
            transcoder.rewrite_excerpt(&[bytes], limits, Mode::Binary, found, Some(&may_dangle));
        let excerpt = excerpt.ok()?;
        Mentions::of(transcoder.value(&excerpt)).filter(|now| now.may_replace(&self.mentions))?;
        let mut filled = 0;
        let payload = splice(transcoder.value(&excerpt), 0, &mut |record| {
            let with = self.gaps[number_of_gap(record)?].into();
            filled += 1;
            Some(Replacement { len: record.raw.len(), with })
        });
        // A mend may have removed a record with a gap inside.
        if filled < self.gaps.len() || payload.len() > limits.file_size {
            return None;
        }
        if let Some(dangling) = dangling {
            dangling.append(&mut warnings);
        }
        Some(payload)
    }
}

/// Makes the record that stands for `count` records of the field `id`.
fn gap(id: u32, count: u32, number: u32) -> Vec<u8> {
    let mut record = Vec::new();
    put_tag(&mut record, id, WireType::Fixed64);
    record.extend([count, number].map(u32::to_le_bytes).as_flattened());
    record
}

fn number_of_gap(record: &Record<'_>) -> Option<usize> {
    gap_len(record)?;
    Some(u32::from_le_bytes(*record.value.last_chunk()?) as usize)
}
