//! The codec's shortcuts, at the edges where each gives way to the general path.

use savewright::{ErrorKind, Save};

fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

fn record(id: u64, body: &[u8]) -> Vec<u8> {
    [&varint(id << 3 | 2), &varint(body.len() as u64), body].concat()
}

#[track_caller]
fn assert_is_stored_as<T: Save + PartialEq>(value: &T, bytes: &[u8]) {
    assert!(value.encode().unwrap() == bytes, "it is written differently");
    assert!(T::decode(bytes).unwrap() == *value, "it is read differently");
}

macro_rules! widest {
    ($($field:ident $id:literal)*) => {{
        #[derive(Clone, PartialEq, Save)]
        struct Widest { $(#[save(id = $id)] $field: u64),* }

        let fields = [$([varint($id << 3), varint(u64::MAX)].concat()),*].concat();
        let value = Widest { $($field: u64::MAX),* };
        assert_is_stored_as(&vec![value; 3], &record(1, &fields).repeat(3));
        fields.len()
    }};
}

#[test]
fn the_widest_structs_of_numbers_lie_on_both_sides_of_a_one_byte_length() {
    let eight = widest!(a 500000001 b 500000002 c 500000003 d 500000004
        e 500000005 f 500000006 g 500000007 h 500000008);
    let nine = widest!(a 500000001 b 500000002 c 500000003 d 500000004
        e 500000005 f 500000006 g 500000007 h 500000008 i 500000009);
    assert_eq!((eight, nine), (120, 135));
}

#[test]
fn a_type_that_is_only_spelled_like_a_number_is_not_taken_for_one() {
    #[allow(non_camel_case_types)]
    type f64 = String;

    #[derive(PartialEq, Save)]
    struct Label {
        #[save(id = 1)]
        text: f64,
    }

    let text = "x".repeat(200);
    let bytes = record(1, &record(1, text.as_bytes()));
    assert_is_stored_as(&vec![Label { text }], &bytes);
}

#[derive(Clone, Copy, Debug, PartialEq, Save)]
enum Tone {
    #[save(id = 0)]
    First,
    #[save(id = 14)]
    LastShort,
    #[save(id = 15)]
    FirstLong,
}

#[test]
fn a_variant_with_no_fields_takes_a_tag_of_one_byte_or_two() {
    let bytes = [1, 15, 16].map(|id| record(1, &record(id, &[]))).concat();
    assert_is_stored_as(&vec![Tone::First, Tone::LastShort, Tone::FirstLong], &bytes);
    for wrong in [[0x08, 0], [0x12, 0], [0x02, 0]] {
        assert!(Vec::<Tone>::decode(&record(1, &wrong)).is_err(), "{wrong:?}");
    }
}

#[derive(Debug, PartialEq, Save)]
struct Point(u32, u32);

#[derive(Debug, Default, PartialEq, Save)]
struct Chain {
    #[save(id = 1)]
    next: Option<Box<Chain>>,
    #[save(id = 2)]
    points: Vec<Point>,
    #[save(id = 3)]
    tone: Option<Tone>,
}

fn chain(links: usize, last: Chain) -> Chain {
    (0..links).fold(last, |next, _| Chain { next: Some(Box::new(next)), ..Chain::default() })
}

#[test]
fn the_depth_limit_counts_the_messages_that_a_shortcut_does_not_enter() {
    let limit = savewright::Limits::default().depth;
    let point = || Chain { points: vec![Point(1, 0)], ..Chain::default() };
    let tone = || Chain { tone: Some(Tone::First), ..Chain::default() };
    let ends: [(&dyn Fn() -> Chain, usize); 2] = [(&point, 1), (&tone, 2)];
    for (last, levels) in ends {
        let bytes = |links| (0..links).fold(last().encode().unwrap(), |body, _| record(1, &body));
        let most = limit - 1 - levels;
        assert_is_stored_as(&chain(most, last()), &bytes(most));
        assert_eq!(chain(most + 1, last()).encode().unwrap_err().kind(), ErrorKind::Limit);
        assert_eq!(Chain::decode(&bytes(most + 1)).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn guessing_a_length_does_not_follow_a_chain_to_its_end() {
    // Dropping it would overflow the stack too.
    let endless = std::mem::ManuallyDrop::new(chain(1_000_000, Chain::default()));
    assert_eq!(endless.encode().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_misleading_element_changes_no_byte_and_leaves_little_spare_room() {
    #[derive(PartialEq, Save)]
    struct Shelf {
        #[save(id = 1)]
        books: Vec<String>,
    }

    for (usual, odd) in [(0, 20), (0, 3_000), (0, 300_000), (20, 0), (3_000, 0)] {
        for place in 0..16 {
            let book = |index| "x".repeat(if index == place { odd } else { usual });
            let books: Vec<_> = (0..16).map(book).collect();
            let body: Vec<_> = books.iter().flat_map(|book| record(1, book.as_bytes())).collect();
            let shelves = vec![Shelf { books }];
            assert_is_stored_as(&shelves, &record(1, &body));
            assert!(shelves.encode().unwrap().capacity() <= 4 * body.len() + 4096);
        }
    }
}

#[test]
fn a_buffer_with_room_enough_keeps_its_size_whatever_the_guess() {
    for odd_place in 0..16 {
        let book = |index| "x".repeat(if index == odd_place { 300_000 } else { 0 });
        let books: Vec<_> = (0..16).map(book).collect();
        for room in [0, 310_000, 9_000_000] {
            let mut out = Vec::with_capacity(room);
            books.encode_into(&mut out).unwrap();
            assert_eq!(out, books.encode().unwrap());
            assert!(out.capacity() == room || room == 0 && out.capacity() <= 4 * out.len() + 4096);
        }
    }
}
