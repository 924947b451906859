//! Cuts a payload into sections, and a `@split` section into parts that are named by their keys.

use savewright_model::Schema;

use super::{Key, Name, corrupt};
use crate::payload::path::Segment;
use crate::payload::transcoder::{
    FieldSpec, Map, NodeKind, Rank, RawValue, Table, Transcoder, invalid,
};
use crate::payload::wire::Records;
use crate::{Error, Mend};

/// Added to a number, it makes every `i64` and `u64` an unsigned one of nine bytes.
const BIAS: i128 = 1 << 63;
const NUMBER_LEN: usize = 9;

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
        let (mut entries, mut start, mut end) = (Vec::<(Name, _)>::new(), 0, 0);
        for record in Records::new(payload) {
            let record = record.map_err(corrupt)?;
            let part = self.split.contains(&record.id).then(|| self.part(record.id, record.raw));
            match (entries.last_mut(), part) {
                (Some(last), _) if last.0.id > record.id => {
                    return Err(corrupt("its sections are out of order"));
                }
                (Some(last), None) if last.0.id == record.id => {
                    last.1 = &payload[start..end + record.raw.len()];
                }
                (_, part) => {
                    let name = part.unwrap_or_else(|| Some(Key::section(record.id).into()));
                    let name = name.ok_or_else(|| corrupt("a split section is no map"))?;
                    entries.push((name, record.raw));
                    start = end;
                }
            }
            end += record.raw.len();
        }
        Ok(entries)
    }

    /// Returns the first split section that has more of these parts than its `@max_len` allows.
    pub(crate) fn overflow<'a>(
        &self,
        names: impl Iterator<Item = &'a Name> + Clone,
    ) -> Option<Overflow<'_>> {
        let table = &self.transcoder.as_ref()?.table;
        table[table.root]
            .kind
            .fields()
            .iter()
            .filter(|spec| self.split.contains(&spec.id))
            .find_map(|spec| {
                let NodeKind::Map(Map { max_len, .. }) = table[spec.node].kind else { return None };
                let len = names.clone().filter(|name| name.id == spec.id).count() as u64;
                (len > max_len).then_some(Overflow { table, spec, len, max_len })
            })
    }

    fn part(&self, id: u32, record: &[u8]) -> Option<Name> {
        let section = self.transcoder.as_ref()?.section(id, record)?;
        let NodeKind::Map(map) = &section.node.kind else { return None };
        Some(Name::part(id, part_name(section.entries(map).next()?.0)))
    }
}

/// A split section with too many entries.
pub(crate) struct Overflow<'a> {
    table: &'a Table,
    spec: &'a FieldSpec,
    len: u64,
    max_len: u64,
}

impl Overflow<'_> {
    /// Takes the excess out of `entries`, from among the last that are new. `None` if too few are.
    pub(crate) fn mend(
        &self,
        entries: &mut Vec<(Name, &[u8])>,
        is_new: impl Fn(&Name) -> bool,
    ) -> Option<Mend> {
        let is_spare = |name: &Name| name.id == self.spec.id && is_new(name);
        let spare = entries.iter().filter(|(name, _)| is_spare(name));
        let first = spare.rev().nth((self.len - self.max_len - 1) as usize)?.0.clone();
        let cut = entries.extract_if(.., |(name, _)| is_spare(name) && *name >= first);
        let records = cut.map(|(_, records)| records).collect::<Vec<_>>().concat();
        let original =
            RawValue::of_records(self.table, self.spec.node, &records).preview(usize::MAX);
        let error = self.error();
        let message = format!("{}; these new ones were left out", error.message());
        Some(Mend::new(error.path(), original, message))
    }

    pub(crate) fn error(&self) -> Error {
        let Self { len, max_len, .. } = self;
        invalid(format!("it has {len} entries, and may have at most {max_len}"))
            .under(Segment::name(&self.spec.name))
    }
}

/// Returns the name of the part with this key. Names sort as the keys do.
pub(crate) fn part_name(key: RawValue<'_>) -> Vec<u8> {
    match key.rank() {
        Rank::Number(number) => {
            (number + BIAS).to_be_bytes()[size_of::<i128>() - NUMBER_LEN..].to_vec()
        }
        Rank::Bytes(bytes) => bytes.to_vec(),
    }
}

/// Undoes [`part_name`] for a key that is a number.
pub(crate) fn number_of(name: &Name) -> i128 {
    name.name.iter().take(NUMBER_LEN).fold(0, |high, byte| high << 8 | i128::from(*byte)) - BIAS
}
