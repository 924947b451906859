//! Cuts a payload into sections, and a `@split` section into parts that are named by their keys.

use savewright_model::Schema;

use super::{Key, Name, ShortBytes, corrupt};
use crate::payload::path::Segment;
use crate::payload::transcoder::{Map, NodeKind, Rank, RawValue, Transcoder, invalid};
use crate::payload::wire::Records;
use crate::{Error, Mend};

/// Added to a number, it makes every `i64` and `u64` an unsigned one of nine bytes.
const BIAS: i128 = 1 << 63;
pub(crate) const NUMBER_LEN: usize = 9;

/// Which of a root's fields are `@split`.
pub(crate) struct Sections {
    split: Vec<u32>,
    /// Only if there are any.
    transcoder: Option<Transcoder>,
}

impl Sections {
    pub(crate) fn of(schema: &Schema) -> Self {
        let split = schema.sections().iter().filter(|field| field.attributes.split);
        let split: Vec<_> = split.map(|field| field.id).collect();
        Self { transcoder: (!split.is_empty()).then(|| Transcoder::of_root(schema)), split }
    }

    /// Returns the sections and parts of a canonical payload, in its order.
    pub(crate) fn cut<'a>(&self, payload: &'a [u8]) -> Result<Vec<(Name, &'a [u8])>, Error> {
        let mut entries = Vec::new();
        self.each_run(payload, usize::MAX, |name, bytes| {
            entries.push((name, bytes));
            Ok(())
        })?;
        Ok(entries)
    }

    /// Visits what [`Self::cut`] returns, but a section in runs of whole records. Only a run of one
    /// record is longer than `max_len`.
    pub(super) fn each_run<'a>(
        &self,
        payload: &'a [u8],
        max_len: usize,
        mut visit: impl FnMut(Name, &'a [u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // The records that wait, and the ID of the last one.
        let (mut run, mut id) = (0..0, 0);
        for record in Records::new(payload) {
            let record = record.map_err(corrupt)?;
            if record.id < id {
                return Err(corrupt("its sections are out of order"));
            }
            if !run.is_empty() && (record.id > id || run.len() + record.raw.len() > max_len) {
                visit(Key::section(id).into(), &payload[run.clone()])?;
                run.start = run.end;
            }
            (run.end, id) = (run.end + record.raw.len(), record.id);
            if self.split.contains(&id) {
                let name = self.part(id, record.raw);
                visit(name.ok_or_else(|| corrupt("a split section is no map"))?, record.raw)?;
                run.start = run.end;
            }
        }
        if run.is_empty() { Ok(()) } else { visit(Key::section(id).into(), &payload[run]) }
    }

    /// Finds the first split section that has more parts, in `entries` and `kept`, than its `@max_len`
    /// allows. It takes the excess from among the last `entries` that `may_go`, or fails if too few may.
    pub(crate) fn cut_excess(
        &self,
        entries: &mut Vec<(Name, &[u8])>,
        kept: &[&Name],
        may_go: impl Fn(&Name) -> bool,
    ) -> Result<Option<Mend>, Error> {
        let Some(Transcoder { table, .. }) = &self.transcoder else { return Ok(None) };
        for spec in
            table[table.root].kind.fields().iter().filter(|spec| self.split.contains(&spec.id))
        {
            let NodeKind::Map(Map { max_len, .. }) = table[spec.node].kind else { continue };
            let names = entries.iter().map(|(name, _)| name);
            let len =
                names.clone().chain(kept.iter().copied()).filter(|name| name.id == spec.id).count();
            let Some(excess @ 1..) = (len as u64).checked_sub(max_len) else { continue };
            let fault = format!("it has {len} entries, and may have at most {max_len}");
            let error = invalid(&fault).under(Segment::name(&spec.name));
            let is_spare = |name: &Name| name.id == spec.id && may_go(name);
            let first = names.filter(|name| is_spare(name)).nth_back(excess as usize - 1);
            let Some(first) = first.cloned() else { return Err(error) };
            let cut = entries.extract_if(.., |(name, _)| is_spare(name) && *name >= first);
            let records = cut.map(|(_, records)| records).collect::<Vec<_>>().concat();
            let original = RawValue::of_records(table, spec.node, &records).preview(usize::MAX);
            let message = format!("{fault}; these new ones were left out");
            return Ok(Some(Mend::new(error.path(), original, message)));
        }
        Ok(None)
    }

    #[inline]
    fn part(&self, id: u32, record: &[u8]) -> Option<Name> {
        let section = self.transcoder.as_ref()?.section(id, record)?;
        let NodeKind::Map(map) = &section.node.kind else { return None };
        Some(Name::part(id, part_name(section.entries(map).next()?.0)))
    }
}

/// Returns the name of the part with this key. Names sort as the keys do.
#[inline]
pub(crate) fn part_name(key: RawValue<'_>) -> ShortBytes {
    match key.rank() {
        Rank::Number(number) => {
            (number + BIAS).to_be_bytes()[size_of::<i128>() - NUMBER_LEN..].into()
        }
        Rank::Bytes(bytes) => bytes.into(),
    }
}

/// Undoes [`part_name`] for a key that is a number.
pub(crate) fn number_of(name: &Name) -> i128 {
    number_in(&name.name)
}

/// Does the same for the bytes of a name.
pub(crate) fn number_in(name: &[u8]) -> i128 {
    name.iter().take(NUMBER_LEN).fold(0, |high, byte| high << 8 | i128::from(*byte)) - BIAS
}
