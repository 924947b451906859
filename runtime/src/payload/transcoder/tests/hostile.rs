//! Small inputs that ask for a lot. Each runs on a stack of 1 MB.

use savewright_model::{Field, Int, Newtype, Type, TypeDef};

use super::*;
use crate::ErrorKind;
use crate::payload::wire::varint_len;

pub(crate) fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 20);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

#[track_caller]
fn is_past_a_limit<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) {
    assert_eq!(on_a_small_stack(work).err().map(|error| error.kind()), Some(ErrorKind::Limit));
}

/// A schema that the compiler would refuse, as a forged descriptor gives it.
fn forged(types: impl IntoIterator<Item = (String, TypeDef)>) -> Codec {
    let descriptor = root_of(types.into_iter().collect()).to_descriptor();
    on_a_small_stack(|| Codec(Transcoder::of_root(&Schema::from_descriptor(&descriptor).unwrap())))
}

fn holding(name: &str, types: &[Type]) -> (String, TypeDef) {
    let fields = (1..).zip(types).map(|(id, ty)| Field::new(id, format!("f{id}"), ty.clone()));
    (name.into(), TypeDef::Struct(fields.collect()))
}

fn link(index: usize) -> String {
    if index == 0 { "R".into() } else { format!("T{index}") }
}

/// Field 1 inside field 1, this many times.
pub(crate) fn nested(levels: usize) -> Vec<u8> {
    let lens = std::iter::successors(Some(0), |len| Some(len + 1 + varint_len(*len) as u64));
    let lens: Vec<_> = lens.take(levels).collect();
    let mut payload = Vec::new();
    for len in lens.into_iter().rev() {
        payload.push(10);
        put_varint(&mut payload, len);
    }
    payload
}

#[test]
fn a_length_of_two_to_the_sixty_is_corrupt() {
    let mut payload = vec![10];
    put_varint(&mut payload, 1 << 60);
    let error = Codec::new("struct R { 1 b: bytes }").canonical(&payload).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Corrupt);
}

#[test]
fn a_million_empty_elements_of_a_huge_struct_are_refused() {
    let codec = Codec::new("struct R { 1 all: list<S> } struct S { 1 cells: [u64; 4096] }");
    is_past_a_limit(|| codec.canonical(&[10, 0].repeat(1_000_000)));
    is_past_a_limit(|| codec.read(&format!(r#"{{"all": [{}]}}"#, "{},".repeat(100_000))));
    is_past_a_limit(|| {
        codec.0.salvage(&[&[10, 0].repeat(100_000)], &Limits::default(), &mut vec![])
    });
}

#[test]
fn many_small_lists_count_together() {
    let codec = Codec::new("struct R { 1 all: list<list<S>> } struct S { 1 cells: [u8; 400] }");
    is_past_a_limit(|| codec.canonical(&bytes(1, &[10, 0].repeat(1000)).repeat(1000)));
}

#[test]
fn a_default_that_holds_itself_is_refused() {
    is_past_a_limit(|| forged([holding("R", &[Type::Named("R".into())])]).canonical(&[]));
}

#[test]
fn a_default_that_doubles_at_every_level_is_refused() {
    let level = |index| holding(&link(index), &vec![Type::Named(link(index + 1)); 2]);
    let codec = forged((0..60).map(level).chain([holding(&link(60), &[])]));
    is_past_a_limit(|| codec.canonical(&[]));
}

#[test]
fn a_long_chain_of_types_is_refused() {
    let level = |index| holding(&link(index), &[Type::Named(link(index + 1))]);
    let codec =
        forged((0..10_000).map(level).chain([holding(&link(10_000), &[Type::Int(Int::U8)])]));
    is_past_a_limit(|| codec.canonical(&[]));
}

#[test]
fn a_newtype_that_lists_itself_has_a_finite_table() {
    let ty = Type::List(Box::new(Type::Named("N".into())));
    let newtype = TypeDef::Newtype(Newtype { ty, attributes: Default::default() });
    let codec = forged([holding("R", &[Type::Named("N".into())]), ("N".into(), newtype)]);
    assert_eq!(codec.show(&nested(3)), r#"{"f1": [[[[]]]]}"#);
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let codec = Codec::new("struct R { 1 inner: list<R> }");
    let (limits, deepest) = (Limits::default(), nested(127));
    on_a_small_stack(|| {
        let json = codec.0.to_json(&deepest, &limits).unwrap();
        assert_eq!(codec.bytes(&json), deepest);
        assert_eq!(codec.0.salvage(&[&deepest], &limits, &mut Vec::new()).unwrap(), deepest);
    });
    is_past_a_limit(|| codec.canonical(&nested(128)));
    is_past_a_limit(|| codec.canonical(&nested(100_000)));
    is_past_a_limit(|| codec.read(&r#"{"inner": ["#.repeat(100_000)));
}
