//! Each fast way to write the wire format, against the plain way.

use super::*;

#[test]
fn patched_length_equals_one_known_in_advance() {
    for len in [0, 1, 127, 128, 16_383, 16_384, 2_097_152] {
        for guess in [0, 127, 128, 16_384, usize::MAX] {
            let contents: Vec<u8> = (0..len).map(|index| index as u8).collect();
            let (mut patched, mut direct) = (vec![9], vec![9]);
            let start = begin_record(&mut patched, 10, guess);
            patched.extend_from_slice(&contents);
            end_len(&mut patched, start);
            put_delimited(&mut direct, 1, &contents);
            assert!(patched == direct, "at a length of {len}");
        }
    }
}

#[test]
fn only_the_first_bytes_stay_whatever_room_there_is() {
    for (room, len) in (0..6).flat_map(|room| (0..=4).map(move |len| (room, len))) {
        let mut out = Vec::with_capacity(1 + room);
        out.push(0);
        out.put_first([1, 2, 3, 4], len);
        assert_eq!(out, [0, 1, 2, 3, 4][..=len]);
    }
}

#[test]
fn a_bad_byte_is_found_at_every_place() {
    for len in 0..100 {
        assert_eq!(to_text(&vec![b'a'; len]), Some("a".repeat(len).into()));
        for place in 0..len {
            let mut bytes = vec![b'a'; len];
            bytes[place] = 0x80;
            assert_eq!(to_text(&bytes), None);
        }
    }
    assert_eq!(to_text("Zoë".as_bytes()).as_deref(), Some("Zoë"));
}

#[test]
fn varints_round_trip_at_every_width() {
    for value in (0..64).flat_map(|bit| [(1 << bit) - 1, 1 << bit]).chain([u64::MAX]) {
        let mut bytes = Vec::new();
        put_varint(&mut bytes, value);
        assert_eq!(bytes.len(), varint_len(value));
        assert_eq!(take_varint(&mut &bytes[..]), Some(value));
        assert_eq!(take_varint(&mut &bytes[..bytes.len() - 1]), None);
        for next in [0, 0xff] {
            let followed = [&bytes[..], &[next; 9]].concat();
            assert_eq!(long_varint(&followed), (value, bytes.len()));
        }
    }
}

#[test]
fn a_65th_bit_is_refused() {
    let bytes = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x02];
    assert_eq!(take_varint(&mut &bytes[..]), None);
}

#[test]
fn one_write_equals_two_at_every_width() {
    for tag in (3..32).flat_map(|bit| [1 << bit, (2 << bit) - 1]) {
        for value in [0, 127, 128, 16_383, 16_384, (1 << 21) - 1, 1 << 21, u64::MAX] {
            let (mut together, mut apart) = (Vec::new(), Vec::new());
            put_tagged_varint(&mut together, tag, value);
            put_varint(&mut apart, tag);
            put_varint(&mut apart, value);
            assert_eq!(together, apart);
        }
    }
}
