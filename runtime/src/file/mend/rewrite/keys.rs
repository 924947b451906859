//! Of two records with one `@key`, the first stays. The second goes, or where its place cannot be
//! empty, gets a free key.

use std::collections::HashSet;

use super::Mender;
use crate::payload::transcoder::{Field, Meaning, NameId, NodeKind, RawValue, record_id};
use crate::payload::wire::put_delimited;

/// A record's type, and its key as it is saved.
pub(crate) type Identity = (NameId, Vec<u8>);

pub(crate) fn identity(owner: NameId, key: RawValue<'_>) -> Identity {
    (owner, stored(1, key))
}

/// Returns the key once it is mended, as records of the field `id` that are equal for equal keys.
pub(super) fn stored(id: u32, key: RawValue<'_>) -> Vec<u8> {
    let mut mender = Mender { in_ref: true, ..Mender::new(key) };
    mender.field(id, key, &[]);
    mender.out
}

/// Finds keys that no record of the payload has.
pub(super) struct FreeKeys {
    all: HashSet<Identity>,
    /// It never goes back, so that many repeats do not each search the same taken keys.
    distance: u64,
}

impl<'a> Mender<'a> {
    /// Says whether the value is a record with an earlier one's key. If so, it is noted as removed.
    pub(super) fn drops_repeat(&mut self, record: RawValue<'a>) -> bool {
        let NodeKind::Message(message) = &record.node.kind else { return false };
        let owner = message.key().and_then(|spec| spec.key_of);
        let is_record = !self.in_ref && record.node.refers_to.is_none();
        let Some((owner, key)) = owner.filter(|_| is_record).zip(record.key()) else {
            return false;
        };
        let is_repeat = self.used.contains(&identity(owner, key.value));
        if is_repeat {
            self.note(record, format!("{}; this one was removed", repeated(owner, key.value)));
        }
        is_repeat
    }

    /// Writes the `@key` of a record that must stay.
    pub(super) fn key(&mut self, owner: NameId, key: Field<'a>) {
        let is_first = self.used.insert(identity(owner, key.value));
        let free = if is_first { None } else { self.free_key(owner, key.value) };
        let Some(free) = free else { return self.field(key.id, key.value, &[]) };
        let free = RawValue { bytes: &free, ..key.value };
        let fault = repeated(owner, key.value);
        self.note(key.value, format!("{fault}; this one was saved with the key {}", free.brief()));
        self.out.append(&mut stored(key.id, free));
    }

    fn free_key(&mut self, owner: NameId, key: RawValue<'_>) -> Option<Vec<u8>> {
        let free = self.free_keys.get_or_insert_with(|| {
            let mut all = HashSet::new();
            self.root.each_key(usize::MAX, &mut |owner, key| _ = all.insert(identity(owner, key)));
            FreeKeys { all, distance: 0 }
        });
        for _ in 0..=free.all.len() + self.used.len() {
            free.distance += 1;
            let bytes = varied(key, free.distance)?;
            let identity = identity(owner, RawValue { bytes: &bytes, ..key });
            if !free.all.contains(&identity) && self.used.insert(identity) {
                return Some(bytes);
            }
        }
        None
    }
}

fn repeated(owner: NameId, key: RawValue<'_>) -> String {
    format!("another `{}` has the @key {}", key.table.names[owner], key.brief())
}

/// Returns the bytes of another key of the same type, which differs for each distance while the
/// type has room.
fn varied(key: RawValue<'_>, distance: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    match &key.node.kind {
        NodeKind::Number(number) => match &number.meaning {
            Meaning::Int { .. } => {
                let (low, high) = number.int_ends();
                let offset = number.to_int(number.read(key.bytes)) - low + i128::from(distance);
                let value = low + offset.checked_rem_euclid(high - low + 1)?;
                number.put(&mut bytes, number.raw_of_int(value));
            }
            Meaning::Enum(variants) => {
                let index = (distance as usize).checked_rem(variants.all.len())?;
                number.put(&mut bytes, number.raw_of_int(variants.all[index].id.into()));
            }
            _ => number.put(&mut bytes, distance % 2),
        },
        NodeKind::Text { kind: Some(kind), .. } => bytes = kind.numbered(distance)?.into(),
        // In front, where cutting a long key leaves it.
        NodeKind::Text { .. } | NodeKind::Bytes { .. } => {
            bytes = [format!("{distance}~").as_bytes(), key.bytes].concat();
        }
        NodeKind::Uuid => {
            let id = u128::from_be_bytes(key.bytes.try_into().ok()?);
            bytes.extend(id.wrapping_add(distance.into()).to_be_bytes());
        }
        NodeKind::Enum(variants) => {
            let index = (distance as usize).checked_rem(variants.all.len())?;
            put_delimited(&mut bytes, record_id(variants.all[index].id), &[]);
        }
        NodeKind::Message(_) => {
            let first = key.fields().next()?;
            let other = varied(first.value, distance)?;
            let other = stored(first.id, RawValue { bytes: &other, ..first.value });
            bytes = [&other, &key.bytes[first.records.len()..]].concat();
        }
        _ => return None,
    }
    Some(bytes)
}
