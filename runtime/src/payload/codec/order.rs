//! Puts the elements of a set and the entries of a map in the order of their keys on the wire.

use super::{Audit, Form, Sink, SortKey, Value, marks};
use crate::payload::wire::{Records, WireType};

/// Says whether to sort keys of this type once they are written. Sorting them first would encode
/// each twice, and the sets inside them four times, and so on.
#[inline]
pub(crate) fn sorts_as_written<M, K: Value<M>>(form: Form) -> bool {
    !K::ORDERED && K::wire_type(form) == WireType::Len
}

/// Returns the items in the order of their keys.
pub(crate) fn sorted<'a, T, K: Fn(&T) -> SortKey<'a>, I: Iterator<Item = T>>(
    items: I,
    key: K,
    audit: &mut Audit,
) -> impl ExactSizeIterator<Item = T> + use<'a, T, K, I> {
    let mut keyed: Vec<_> = items.map(|item| (key(&item), item)).collect();
    keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    if keyed.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        audit.refuse(
            "two keys of a map or a set differ in Rust but are stored alike, so a load would lose \
             one; look for `skip` or `as` in the key's type",
        );
    }
    keyed.into_iter().map(|(_, item)| item)
}

/// Sorts the records that `write` appends, by what `key` finds in the value of each.
pub(crate) fn write_then_sort<S: Sink>(
    out: &mut S,
    key: fn(&[u8]) -> &[u8],
    write: impl FnOnce(&mut S),
) {
    let start = out.position();
    write(out);
    sort_records(out, start, key);
}

fn sort_records(out: &mut impl Sink, start: usize, key: fn(&[u8]) -> &[u8]) {
    let Some(written) = out.bytes().map(|bytes| bytes.split_off(start)) else { return };
    marks::reorder(&mut out.audit().marks, start);
    let records = Records::new(&written).map(|record| record.expect("it was just written"));
    let records = sorted(records, |record| SortKey::Bytes(key(record.value).into()), out.audit());
    if let Some(bytes) = out.bytes() {
        records.for_each(|record| bytes.extend_from_slice(record.raw));
    }
}

/// Returns the key in a map's entry, which leaves an empty one out.
pub(crate) fn key_of_entry(entry: &[u8]) -> &[u8] {
    let first = Records::new(entry).next().and_then(Result::ok);
    first.filter(|record| record.id == 1).map_or(&[], |record| record.value)
}
