use savewright_model::{Field, Schema, Type, TypeDef, Types};

use super::cut::BLOCK_LEN;
use super::entry::EntryKind;
use super::*;
use crate::payload::wire::put_delimited;
use crate::{Header, Stamp};

pub(super) fn schema() -> Schema {
    let mut summary = Field::new(2, "summary", Type::Bytes);
    summary.attributes.summary = true;
    let fields = vec![Field::new(1, "rows", Type::List(Box::new(Type::Bytes))), summary];
    let types = Types::from_iter([("Game", TypeDef::Struct(fields))]);
    Schema { root: "Game".into(), version: 3.into(), types }
}

fn header() -> Header {
    Header { fingerprint: Some(7), ..Header::stamped("Game".into(), 3.into(), Stamp::first()) }
}

fn noise(len: usize) -> Vec<u8> {
    let step = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(1), step).map(|state| (state >> 56) as u8).take(len).collect()
}

pub(super) fn body(rows: &[Vec<u8>]) -> Body<'static> {
    let mut payload = Vec::new();
    for (id, bytes) in rows.iter().map(|row| (1, &row[..])).chain([(2, &b"level 9"[..])]) {
        put_delimited(&mut payload, id, bytes);
    }
    let attachments = [("thumbnail".into(), noise(40)), ("empty".into(), Vec::new())];
    Body { payload, attachments: Cow::Owned(attachments.into()), extras: Vec::new() }
}

pub(super) fn write(
    body: &Body<'_>,
    compression: Compression,
    key: Option<&SigningKey>,
) -> Vec<u8> {
    let writer = Writer::new(&schema(), compression).unwrap();
    writer.write(&header(), body, Policy { limits: &Limits::default(), key }).unwrap()
}

fn read(bytes: &[u8], key: Option<&SigningKey>) -> Result<Body<'static>, Error> {
    match open(&bytes, Policy { limits: &Limits::default(), key })? {
        Opened::Binary(reader) => reader.body(),
        Opened::Json(_) => panic!("it was not taken for a binary save"),
    }
}

fn small() -> Body<'static> {
    body(&[vec![b'a'; 300], noise(70)])
}

/// Makes the checksums of the header and the table right again.
fn reseal(bytes: &mut [u8]) {
    let header_len = 130 + "Game".len() + 2 + 4;
    let table_len = u64::from_le_bytes(bytes[120..128].try_into().unwrap()) as usize;
    if let Some(table) = bytes[header_len..].get(..table_len) {
        let checksum = crc32fast::hash(table);
        bytes[108..112].copy_from_slice(&checksum.to_le_bytes());
    }
    let checksum = crc32fast::hash(&bytes[..header_len - 4]);
    bytes[header_len - 4..header_len].copy_from_slice(&checksum.to_le_bytes());
}

const FIRST_RECORD: usize = 140 + 8;

#[test]
fn entries_of_many_blocks_come_back_whole() {
    let mut rows = vec![vec![7; 1000]; 2000];
    rows.extend([noise(BLOCK_LEN * 2 + 5), vec![0; BLOCK_LEN * 3]]);
    let body = body(&rows);
    let all = [
        Compression::None,
        Compression::Lz4,
        #[cfg(feature = "zstd")]
        Compression::Zstd,
    ];
    for compression in all {
        let bytes = write(&body, compression, None);
        assert!(read(&bytes, None).unwrap() == body, "{compression:?}");
        assert_eq!(bytes.len() < body.payload.len() / 4, compression != Compression::None);
    }
}

#[test]
fn block_that_does_not_shrink_is_stored_as_it_is() {
    let row = noise(5000);
    let bytes = write(&body(std::slice::from_ref(&row)), Compression::Lz4, None);
    assert_eq!(bytes.len(), write(&body(&[row]), Compression::None, None).len());
}

#[test]
fn summary_is_first_and_is_read_without_the_other_sections() {
    let mut bytes = write(&small(), Compression::None, None);
    let row = bytes.iter().rposition(|byte| *byte == b'a').unwrap();
    let row = bytes[..=row].windows(9).position(|run| run == [b'a'; 9]).unwrap();
    bytes[row] ^= 1;
    let reader = Reader::open(&bytes[..], Policy::keyless(&Limits::default())).unwrap();
    assert_eq!(reader.entries().next().unwrap().key, Key::section(2));
    assert_eq!(reader.summary().unwrap(), b"\x12\x07level 9");
    assert_eq!(reader.schema().unwrap(), schema());
    assert_eq!(reader.body().unwrap_err().kind(), ErrorKind::Corrupt);
}

fn assert_all_damage_is_corrupt(bytes: &[u8], key: Option<&SigningKey>) {
    for len in 0..bytes.len() {
        let kind = read(&bytes[..len], key).unwrap_err().kind();
        let is_stripped = key.is_some() && kind == ErrorKind::Tampered;
        assert!(kind == ErrorKind::Corrupt || is_stripped, "cut at {len}: {kind:?}");
    }
    for (index, mask) in
        (0..bytes.len()).flat_map(|index| [1, 0x80, 0xff].map(|mask| (index, mask)))
    {
        let mut flipped = bytes.to_vec();
        flipped[index] ^= mask;
        assert_eq!(read(&flipped, key).unwrap_err().kind(), ErrorKind::Corrupt, "byte {index}");
        let checked = Reader::open(&flipped[..], Policy { limits: &Limits::default(), key })
            .and_then(|r| r.check());
        assert!(checked.is_err(), "byte {index}");
    }
    assert_eq!(read(&[bytes, &[0]].concat(), key).unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn every_truncation_and_every_flipped_byte_is_corrupt() {
    assert_all_damage_is_corrupt(&write(&small(), Compression::Lz4, None), None);
}

#[test]
fn overwritten_start_is_damage_and_not_a_foreign_file() {
    let mut bytes = write(&small(), Compression::Lz4, None);
    bytes[..200].copy_from_slice(&noise(200));
    assert_eq!(read(&bytes, None).unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn any_byte_under_right_checksums_gives_an_error_or_the_same_body() {
    let bytes = write(&small(), Compression::Lz4, None);
    for (index, byte) in (0..bytes.len()).flat_map(|index| [0, 1, 0x7f, 0xff].map(|to| (index, to)))
    {
        let mut edited = bytes.clone();
        edited[index] = byte;
        reseal(&mut edited);
        assert!(read(&edited, None).ok().is_none_or(|body| body == small()), "byte {index}");
    }
}

#[test]
fn bomb_is_refused_before_anything_is_allocated() {
    let mut bytes = write(&small(), Compression::Lz4, None);
    bytes[FIRST_RECORD + 12..][..8].copy_from_slice(&(1_u64 << 60).to_le_bytes());
    reseal(&mut bytes);
    assert_eq!(read(&bytes, None).unwrap_err().kind(), ErrorKind::Limit);
    let reader = Reader::open(&bytes[..], Policy::keyless(&Limits::default())).unwrap();
    assert_eq!(reader.summary().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn writer_refuses_what_the_reader_would() {
    let (body, limits) = (body(&[vec![0; 9000]]), Limits { file_size: 5000, ..Limits::default() });
    let bytes = write(&body, Compression::Lz4, None);
    assert!(bytes.len() < limits.file_size);
    let read = Reader::open(&bytes[..], Policy::keyless(&limits)).unwrap().body();
    let written = Writer::new(&schema(), Compression::Lz4).unwrap().write(
        &header(),
        &body,
        Policy::keyless(&limits),
    );
    assert_eq!([read.unwrap_err().kind(), written.unwrap_err().kind()], [ErrorKind::Limit; 2]);
}

#[test]
fn unknown_entry_is_kept_or_refused_as_its_kind_says() {
    let with = |kind| {
        let name = Name { kind: EntryKind(kind), id: 4, name: b"key"[..].into() };
        let extra = Extra { name, data: noise(9) };
        Body { extras: vec![extra], ..small() }
    };
    assert_eq!(read(&write(&with(0x7000), Compression::Lz4, None), None).unwrap(), with(0x7000));
    let refused = read(&write(&with(0xf000), Compression::Lz4, None), None);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::TooNew);
}

#[test]
fn unknown_header_flag_is_ignored_or_refused_as_its_half_says() {
    let with = |index: usize| {
        let mut bytes = write(&small(), Compression::Lz4, None);
        bytes[index] |= 0x80;
        reseal(&mut bytes);
        read(&bytes, None).map_err(|error| error.kind())
    };
    assert_eq!(with(13), Ok(small()));
    assert_eq!(with(15), Err(ErrorKind::TooNew));
    assert_eq!(with(8), Err(ErrorKind::TooNew), "the container's version");
}

#[cfg(feature = "signing")]
#[test]
fn signed_file_tells_damage_from_tampering() {
    let key = SigningKey::new(b"secret");
    let bytes = write(&small(), Compression::Lz4, Some(&key));
    assert_eq!(read(&bytes, Some(&key)).unwrap(), small());
    assert_eq!(read(&bytes, None).unwrap(), small());
    assert_all_damage_is_corrupt(&bytes, Some(&key));
    assert_all_damage_is_corrupt(&bytes, None);

    let mut rolled_forward = bytes.clone();
    rolled_forward[88] += 1;
    reseal(&mut rolled_forward);
    let unsigned = write(&small(), Compression::Lz4, None);
    let stripped = bytes[..unsigned.len() - 8].to_vec();
    let other_key = write(&small(), Compression::Lz4, Some(&SigningKey::new(b"guess")));
    for forged in [rolled_forward, unsigned, stripped, other_key] {
        assert_eq!(read(&forged, Some(&key)).unwrap_err().kind(), ErrorKind::Tampered);
    }
}
