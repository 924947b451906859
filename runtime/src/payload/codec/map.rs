//! `map<K, V>`

use std::collections::BTreeMap;

use savewright_model::{Range, Type};

use super::marks::Pacer;
use super::order::{key_of_entry, sorted, sorts_as_written, write_then_sort};
use super::{Audit, Effort, Form, Markers, Registry, Sink, Value, field, guess};
use crate::payload::wire;
use crate::payload::wire::WireType;

/// Writes an entry's key or value. Protobuf allows no repeated field there.
#[inline]
fn write_half<M, T: Value<M>>(id: u32, value: &T, form: Form, out: &mut impl Sink) {
    if T::is_collection(form) {
        value.write(wire::tag(id, WireType::Len), out, form);
    } else {
        field::write(id, value, form, out);
    }
}

#[inline]
fn read_half<M, T: Value<M>>(
    id: u32,
    form: Form,
    input: &mut &[u8],
    audit: &mut Audit,
) -> Option<T> {
    if T::is_collection(form) {
        field::take_tag(input, wire::tag(id, WireType::Len)).then(|| T::read(input, audit, form))?
    } else {
        field::read(id, form, input, audit)
    }
}

#[inline]
pub(crate) fn write_entries<'a, A, B, K: Value<A>, V: Value<B>>(
    mut entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    id: u32,
    out: &mut impl Sink,
    form: Form,
) {
    out.audit().allocate::<(K, V)>(entries.len());
    let mut pacer = Pacer::new(out);
    while let Some((key, value)) = entries.next() {
        out.message(wire::tag(id, WireType::Len), value.len_guess(Effort::Glance), |out| {
            write_half(1, key, form, out);
            write_half(2, value, form.after(K::BYTE_VECS), out);
        });
        pacer.pass(out, entries.len());
    }
}

/// Reads the next `count` entries into a collection that has room for them.
#[inline]
pub(crate) fn read_entries<A, B, K: Value<A>, V: Value<B>, C: Extend<(K, V)>>(
    (tag, count): (u64, usize),
    input: &mut &[u8],
    audit: &mut Audit,
    form: Form,
    mut entries: C,
) -> Option<C> {
    for _ in 0..count {
        field::take_tag(input, tag);
        entries.extend([field::message(input, audit, |body, audit| {
            let key = read_half(1, form, body, audit)?;
            Some((key, read_half(2, form.after(K::BYTE_VECS), body, audit)?))
        })?]);
    }
    Some(entries)
}

/// Builds a tree from lists of entries, since inserting them one at a time would leave every node
/// half empty. A list longer than `most` is halved, so that it fits in the room of the rest.
fn read_tree<K: Ord, V>(
    count: usize,
    most: Option<usize>,
    read: &mut impl FnMut(usize) -> Option<Vec<(K, V)>>,
) -> Option<BTreeMap<K, V>> {
    // Joining the parts takes time, which only a large map's memory is worth.
    let is_large = count * size_of::<(K, V)>() > 4 << 20;
    let most = most.unwrap_or(if is_large { count.div_ceil(128) } else { count });
    let first = if count > most { count.div_ceil(2) } else { count };
    let mut tree = BTreeMap::from_iter(read(first)?);
    if first < count {
        tree.append(&mut read_tree(count - first, Some(most), read)?);
    }
    Some(tree)
}

macro_rules! map_methods {
    (in_order: $in_order:expr, read: |$count:ident, $entries:ident| $read:expr) => {
        const BYTE_VECS: u32 = K::BYTE_VECS + V::BYTE_VECS;

        fn describe(registry: &mut Registry) -> Type {
            Type::Map(Box::new(K::describe(registry)), Box::new(V::describe(registry)))
        }

        #[inline]
        fn is_collection(_: Form) -> bool {
            true
        }

        fn write_field(&self, id: u32, out: &mut impl Sink, form: Form) {
            if $in_order || self.len() < 2 {
                write_entries(self.iter(), id, out, form);
            } else if sorts_as_written::<_, K>(form) {
                write_then_sort(out, key_of_entry, |out| write_entries(self.iter(), id, out, form));
            } else {
                let entries = sorted(self.iter(), |&(key, _)| key.sort_key(form), out.audit());
                write_entries(entries, id, out, form);
            }
        }

        fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
            let tag = wire::tag(id, WireType::Len);
            let ($count, _) = field::count_records(input, tag)?;
            audit.allocate::<(K, V)>($count)?;
            let mut $entries = |count, into| read_entries((tag, count), input, audit, form, into);
            let map: Self = $read?;
            // A value that a later entry replaced has left its keys in the audit.
            audit.expect(map.len() == $count);
            Some(map)
        }

        #[inline]
        fn len_guess(&self, effort: Effort) -> usize {
            guess::of_first(self.values(), effort)
        }

        fn is_within(&self, range: Range, form: Form) -> bool {
            self.values().all(|value| value.is_within(range, form))
        }

        #[inline]
        fn length(&self) -> usize {
            self.len()
        }
    };
}

#[cfg(feature = "derive")]
pub(crate) use map_methods;

impl<M: Markers, K: Value<M::A> + Ord, V: Value<M::B>> Value<M> for BTreeMap<K, V> {
    map_methods!(
        in_order: K::ORDERED,
        read: |count, entries| {
            read_tree(count, None, &mut |part| entries(part, Vec::with_capacity(part)))
        }
    );
}
