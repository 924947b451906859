//! Fields that a later version adds after a message's last one, as most are.
//!
//! A reader takes fields in ID order, so a message that has one of these ends with one. That is
//! quicker to rule out from its end than by going through its records.

use crate::payload::transcoder::{FieldSpec, NodeKind, Table};
use crate::payload::wire::{self, WireType};

/// With more fields, or in a longer message, going through the records is quicker.
const MAX_TAGS: usize = 8;
const MAX_SEARCHED: usize = 512;

/// Returns the tags of the fields that `later` has beyond `own`, if all come after those.
pub(super) fn tags(own: &[FieldSpec], later: &[FieldSpec], table: &Table) -> Option<Vec<u64>> {
    let (shared, added) = later.split_at_checked(own.len())?;
    let tag = |spec: &FieldSpec| {
        let node =
            if let NodeKind::Option(item) = table[spec.node].kind { item } else { spec.node };
        match &table[node].kind {
            NodeKind::Number(number) => wire::tag(spec.id, number.wire),
            _ => wire::tag(spec.id, WireType::Len),
        }
    };
    let are_last = own.iter().zip(shared).all(|(own, later)| own.id == later.id);
    (are_last && added.len() <= MAX_TAGS).then(|| added.iter().map(tag).collect())
}

/// Says whether the message's last record may have this tag. It is never wrong to say yes.
#[inline]
pub(super) fn may_end_with(message: &[u8], tag: u64) -> bool {
    let last_of_tag = (tag >> (7 * (wire::varint_len(tag) - 1))) as u8;
    let follows_tag = |len| message.iter().nth_back(len) == Some(&last_of_tag);
    match tag & 7 {
        0 => follows_tag(1 + message.iter().rev().skip(1).take_while(|&&it| it >= 0x80).count()),
        1 => follows_tag(8),
        5 => follows_tag(4),
        _ if message.len() > MAX_SEARCHED => true,
        // The tag, and then the length of the rest or the start of a longer one. With no early exit
        // the loop vectorises.
        _ => {
            let (mut found, mut rest) = (false, message.len().wrapping_sub(2) as u8);
            for (&byte, &len) in message.iter().zip(message.get(1..).unwrap_or_default()) {
                found |= (byte == last_of_tag) & ((len == rest) | (len >= 0x80));
                rest = rest.wrapping_sub(1);
            }
            found
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::file::older::additions::Additions;
    use crate::payload::transcoder::tests::Codec;
    use crate::payload::transcoder::tests::properties::{any_type, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_new_field_is_found_just_where_it_is_stored(
            (ty, value) in any_type().prop_flat_map(|(ty, value)| (Just(ty), value)),
            id in prop::sample::select(vec![2, 4, 16, 5000]),
            text in "[ -!(-8]{0,200}",
        ) {
            let [own, later] = [String::new(), format!("{id} new: {ty}")].map(|added| {
                Codec::new(&format!(
                    "struct R {{ 1 all: list<S> }} struct S {{ 1 n: u8  3 text: string {added} }}
                     enum E {{ 0 A  1 B {{ 1 n: i8 }} }}"
                ))
            });
            let additions = Additions::between(&own.0.table, &later.0.table);
            let new = later.bytes(&format!(r#"{{"all": [{{"text": "{text}", "new": {value}}}]}}"#));
            let old = own.canonical(&new).unwrap();
            prop_assert!(!additions.may_be_used_by(&old));
            prop_assert_eq!(additions.may_be_used_by(&new), old != new);
        }

        #[test]
        fn a_padded_length_or_number_hides_no_field(
            before in vec(any::<u8>(), 0..40),
            low in 0..128_u8,
            padding in 0..9_usize,
        ) {
            let mut number = [vec![low | 0x80], vec![0x80; padding], vec![0]].concat();
            prop_assert!(may_end_with(&[&before[..], &[0x50], &number].concat(), 0x50));
            number.extend(vec![1; low.into()]);
            prop_assert!(may_end_with(&[&before[..], &[0x52], &number].concat(), 0x52));
        }
    }
}
