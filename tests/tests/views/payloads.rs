//! Views of bare payloads: canonical ones, those of other writers, and bad ones.

use fastrand::Rng;
use savewright::__tools::{Choices, Sampler, timeline_of};
use savewright::view::{Viewed, from_payload};
use savewright::{ErrorKind, Save};
use savewright_tests::agree::{Agree, Tally};
use savewright_tests::extremes::Extremes;
use savewright_tests::kinds::Kinds;
use savewright_tests::realm_v3::Realm;
use savewright_tests::viewed::{Atlas, Facing, HandVariant, Side};

/// Payloads that reach every field, variant and bound, then random ones.
pub fn samples<T: Viewed>(count: u64) -> Vec<Vec<u8>> {
    let sampler = Sampler::new(&timeline_of::<T>().current().schema);
    let random = (0..count).map(|seed| sampler.sample(&mut Choices::seeded(seed)).unwrap());
    sampler.goldens().unwrap().payloads.into_iter().chain(random).collect()
}

fn agree_on_samples<T: for<'a> Viewed<View<'a>: Agree<'a, Owned = T>>>() {
    for payload in samples::<T>(60) {
        let value = T::decode(&payload).unwrap();
        // A sample may set two members of a `@oneof`, which a bare payload does not keep.
        let payload = value.encode().unwrap();
        let tally = Tally::of(from_payload::<T>(&payload), Some(&value));
        assert!(tally.errors.is_empty() && tally.values > 7, "{tally:?}");
    }
}

#[test]
fn every_part_of_a_canonical_payload_is_what_a_decode_gives() {
    agree_on_samples::<Kinds>();
    agree_on_samples::<Atlas>();
    agree_on_samples::<Realm>();
}

fn varint(mut number: u64, padding: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    for _ in 0..padding {
        *bytes.last_mut().unwrap() |= 0x80;
        bytes.push(0);
    }
    bytes
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let len = bytes.iter().take(10).position(|byte| *byte < 0x80)? + 1;
    let own = bytes.split_off(..len)?;
    Some(own.iter().rev().fold(0, |high, byte| high << 7 | u64::from(byte & 0x7f)))
}

/// Each record's tag and value, if the bytes can be a message.
fn records(mut bytes: &[u8]) -> Option<Vec<(u64, Vec<u8>)>> {
    let mut all = Vec::new();
    while !bytes.is_empty() {
        let tag = take_varint(&mut bytes).filter(|tag| *tag >= 8)?;
        let len = match tag & 7 {
            0 => bytes.iter().position(|byte| *byte < 0x80)? + 1,
            1 => 8,
            2 => take_varint(&mut bytes)? as usize,
            5 => 4,
            _ => return None,
        };
        all.push((tag, bytes.split_off(..len)?.to_vec()));
    }
    Some(all)
}

/// Makes one change at some depth, mostly of a kind that protobuf allows.
fn reworded(message: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut all = records(message)?;
    let (at, to) = (random.usize(..all.len().max(1)), random.usize(..=all.len()));
    let (mut tag_padding, mut len_padding) = (0, 0);
    let inner = all.get(at).filter(|own| own.0 & 7 == 2 && random.u8(..4) > 0);
    match (inner.and_then(|own| reworded(&own.1, random)), all.get(at).cloned(), random.u8(..12)) {
        (Some(inner), ..) => all[at].1 = inner,
        (_, None, _) | (.., 0) => all.insert(to, (random.u64(1..6) << 3, vec![random.u8(..3)])),
        (.., 1) => all.insert(to, (random.u64(1..6) << 3 | 2, vec![])),
        (.., 2) => all.insert(to, (100 << 3 | 2, vec![8, 1])),
        (.., 3) => drop(all.remove(at)),
        (.., 4) => random.shuffle(&mut all),
        (.., 5) => tag_padding = 1,
        (_, Some(own), 6) => all.insert(to, own),
        (_, Some((tag, value)), 7) if tag & 7 == 2 => {
            let again = reworded(&value, random).unwrap_or_default();
            all.insert(at + random.usize(..2), (tag, again));
        }
        (_, Some((tag, _)), 8) if tag & 7 == 2 => len_padding = 1,
        (_, Some((tag, _)), 9) if tag & 7 == 2 => all.insert(to, (tag & !7, vec![random.u8(..9)])),
        (_, Some((tag, value)), 7 | 8) if tag & 7 == 0 => {
            all[at].1 = varint(take_varint(&mut &value[..])?, 1);
        }
        (_, Some((tag, mut value)), choice) => {
            *value.last_mut()? = random.u8(..0x80);
            if choice == 10 { all.insert(to, (tag, value)) } else { all[at].1 = value }
        }
    }
    let record = |(index, (tag, value)): (usize, (u64, Vec<u8>))| {
        let padded = usize::from(index == at);
        let len = (tag & 7 == 2).then(|| varint(value.len() as u64, len_padding * padded));
        [varint(tag, tag_padding * padded), len.unwrap_or_default(), value].concat()
    };
    Some(all.into_iter().enumerate().flat_map(record).collect())
}

/// Returns how many changed payloads the view read in full, refused in part, and a decode refused.
fn agree_on_changes<T: for<'a> Viewed<View<'a>: Agree<'a, Owned = T>>>() -> [usize; 3] {
    let (random, mut counts) = (&mut Rng::with_seed(19), [0; 3]);
    for payload in samples::<T>(30).iter().filter(|payload| payload.len() < 1500) {
        for changed in (0..50).filter_map(|_| reworded(payload, random)) {
            let value = T::decode(&changed);
            let tally = Tally::of(from_payload::<T>(&changed), value.as_ref().ok());
            match value {
                Ok(_) => counts[usize::from(!tally.errors.is_empty())] += 1,
                // Only a walk over the whole save can find a repeated key.
                Err(error) if error.message().contains("key") => {}
                Err(error) => {
                    let is_missed = error.kind() == ErrorKind::Invalid && tally.errors.is_empty();
                    assert!(!is_missed, "{error}\n{changed:?}");
                    counts[2] += 1;
                }
            }
        }
    }
    counts
}

#[test]
fn another_writers_payload_gives_the_decoded_value_or_an_error() {
    for counts in [agree_on_changes::<Kinds>(), agree_on_changes::<Atlas>()] {
        assert!(counts.iter().all(|count| *count > 50), "{counts:?}");
    }
}

#[test]
fn no_damage_causes_a_panic() {
    let (random, mut errors) = (&mut Rng::with_seed(1), 0);
    for payload in samples::<Atlas>(10).iter().filter(|payload| payload.len() < 1500) {
        for _ in 0..100 {
            let mut damaged = payload.clone();
            damaged[random.usize(..payload.len())] = random.u8(..);
            damaged.truncate(random.usize(..payload.len() * 8));
            let value = Atlas::decode(&damaged).ok();
            errors += Tally::of(from_payload::<Atlas>(&damaged), value.as_ref()).errors.len();
        }
    }
    assert!(errors > 100);
}

#[test]
fn an_absent_field_has_its_default() {
    let atlas = from_payload::<Atlas>(&[]);
    let ends = atlas.ends().unwrap();
    assert_eq!(atlas.title().unwrap(), "Atlas");
    assert_eq!(ends.last().unwrap(), Side::Least);
    assert_eq!(ends.opens().unwrap().to_string(), "2030-01-31T18:30:00Z");
    assert_eq!(ends.corner().unwrap().0, ([0.0; 2], None::<Facing>));
    assert!(matches!(ends.hand().unwrap().variant().unwrap(), HandVariant::Left { fingers: 5 }));
    assert!(ends.dice().unwrap().is_empty().unwrap());

    for tally in [
        Tally::of(atlas, Some(&Atlas::decode(&[]).unwrap())),
        Tally::of(from_payload::<Kinds>(&[]), Some(&Kinds::decode(&[]).unwrap())),
    ] {
        assert!(tally.errors.is_empty(), "{tally:?}");
    }
}

fn errors(payload: &[u8]) -> Vec<String> {
    let tally = Tally::of(from_payload::<Atlas>(payload), None);
    tally.errors.iter().map(ToString::to_string).collect()
}

#[test]
fn the_constraints_of_a_field_and_of_its_newtype_both_hold() {
    assert_eq!(errors(&[0x2a, 2, 5, 100]), [""; 0]);
    assert_eq!(errors(&[0x2a, 2, 5, 4]), ["Atlas.scores[1]: 4 is outside its @range"]);
    assert!(errors(&[0x2a, 2, 5, 101])[0].ends_with("101 is outside its @range"));
    assert_eq!(
        errors(&[0x2a, 4, 5, 5, 5, 5])[0],
        "Atlas.scores[3]: it is longer than @max_len(3) allows"
    );
}

#[test]
fn a_second_record_is_found_at_any_distance() {
    let unknown = |len: usize| [&[0xfa, 0x07, len as u8][..], &vec![0; len]].concat();
    for (before, after) in (0..70).flat_map(|before| [0, 9, 30].map(|after| (before, after))) {
        // `number` again, also with a padded tag, and one more of `angles` that is not packed.
        for again in [&[0x78, 2][..], &[0xf8, 0, 2], &[0x60, 2]] {
            let payload = [&[0x62, 1, 1, 0x78, 1], &unknown(before)[..], again, &unknown(after)];
            assert!(Atlas::decode(&payload.concat()).is_ok());
            assert_eq!(errors(&payload.concat()).len(), 1, "{payload:?}");
        }
    }
}

#[test]
fn one_key_in_two_encodings_is_refused() {
    // The cell (0, 1): as a writer has it, and with its zero.
    let (plain, explicit) = ([0x0a, 4, 0x0a, 2, 0x10, 2], [0x0a, 6, 0x0a, 4, 8, 0, 0x10, 2]);
    let both = [&explicit[..], &plain].concat();
    assert_eq!(Atlas::decode(&both).unwrap().cells.len(), 1);
    assert!(errors(&both)[0].starts_with("Atlas.cells: a key is not stored as a writer stores it"));

    let cells = from_payload::<Atlas>(&plain).cells().unwrap();
    assert_eq!(cells.get(&(0, 1)).unwrap().unwrap().zoom().unwrap(), 3);
    assert!(cells.get(&(0, 0)).unwrap().is_none() && cells.get(&(0, 2)).unwrap().is_none());
}

#[test]
fn a_member_of_a_oneof_that_a_later_one_clears_is_an_error() {
    let atlas = from_payload::<Atlas>(&[0x72, 1, b'a', 0x78, 1]);
    assert_eq!(atlas.number().unwrap(), Some(1));
    assert!(atlas.name().unwrap_err().message().contains("@oneof"));
}

#[test]
fn nesting_ends_at_the_limit_that_a_decode_has() {
    let nested = |depth| {
        (0..depth).fold(Vec::new(), |inner, _| {
            [&[0x0a][..], &varint(inner.len() as u64, 0), &inner].concat()
        })
    };
    let descend = |payload: &[u8]| {
        let mut node = from_payload::<Extremes>(payload).tree()?;
        while let Some(child) = node.children()?.get(0)? {
            node = child;
        }
        Ok::<_, savewright::Error>(())
    };
    for (depth, kind) in [(127, None), (128, Some(ErrorKind::Limit))] {
        assert_eq!(descend(&nested(depth)).err().map(|error| error.kind()), kind);
        assert_eq!(Extremes::decode(&nested(depth)).err().map(|error| error.kind()), kind);
    }
}
