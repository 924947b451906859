//! Packed varints, against one varint at a time.

use super::*;
use crate::payload::wire::blocks::portable;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn short() -> impl Strategy<Value = u16> {
    prop_oneof![0..128u16, 0..LONG as u16]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn blocks_equal_one_varint_at_a_time(
        mut numbers in prop::collection::vec(short().prop_map(u64::from), 0..700),
        (place, long) in (0..1400usize, any::<u64>()),
    ) {
        numbers.get_mut(place).into_iter().for_each(|number| *number = long >> (long % 50));
        let (mut together, mut apart) = (Vec::new(), Vec::new());
        put_varints(&mut together, &numbers, |number| number);
        numbers.iter().for_each(|&number| put_varint(&mut apart, number));
        prop_assert_eq!(&together, &apart);
        prop_assert_eq!(take_varints(&apart, count_varints(&apart), Some), Some(numbers));
    }

    #[test]
    fn the_portable_path_packs_like_this_machines(numbers in prop::collection::vec(short(), 0..=BLOCK)) {
        let (mut ours, mut plain) = ([0; size_of::<Bytes>()], [0; size_of::<Bytes>()]);
        let lens = (pack(&numbers, &mut ours), portable::pack(&numbers, &mut plain));
        prop_assert_eq!(&ours[..lens.0], &plain[..lens.1]);
    }

    #[test]
    fn the_portable_path_unpacks_like_this_machines(
        mut bytes in prop::collection::vec(prop_oneof![30 => 0..128u8, 1 => 128..=255u8], 0..BLOCK),
    ) {
        bytes.push(1);
        let (mut ours, mut plain): (Numbers, Numbers) = ([0; _], [0; _]);
        let lens = (unpack(&bytes, &mut ours), portable::unpack(&bytes, &mut plain));
        prop_assert_eq!(lens.0.map(|len| &ours[..len]), lens.1.map(|len| &plain[..len]));
    }
}

#[test]
fn a_cut_varint_and_an_overflow_are_refused() {
    let to_u8 = |number| u8::try_from(number).ok();
    for tail in [&[0x80][..], &[0x80, 2], &[0x80; 300]] {
        let bytes = [&[1; 40], tail].concat();
        assert_eq!(take_varints(&bytes, count_varints(&bytes), to_u8), None);
    }
}
