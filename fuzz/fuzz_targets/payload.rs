//! Any bytes as a payload, after one byte that picks the game and the version. The generated reader
//! and the transcoder agree, and what they accept migrates, saves and loads again.

#![no_main]

use savewright::__tools::timeline_of;
use savewright::{ErrorKind, Limits, Root};
use savewright_fuzz::saves::{VERSIONS, Version, assert_settled, options};
use savewright_fuzz::{assert_inert, evolved, kinds, realm_v3, seeds};

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| run(input));

fn plant() {
    let of = |(pick, version): (u8, &Version)| {
        version.samples().into_iter().map(move |payload| [&[pick], &payload[..]].concat())
    };
    seeds::plant("payload", (0..).zip(VERSIONS.iter()).flat_map(of));
}

fn run(input: &[u8]) {
    let Some((pick, payload)) = input.split_first() else { return };
    let version = &VERSIONS[usize::from(*pick) % VERSIONS.len()];
    let canonical = version.transcoder.canonical(payload, &Limits::default(), None);
    let canonical = canonical.inspect_err(|error| assert_inert(error)).ok();
    agree::<kinds::Kinds>(version, payload, canonical.as_deref());
    agree::<evolved::World>(version, payload, canonical.as_deref());
    agree::<realm_v3::Realm>(version, payload, canonical.as_deref());

    let Some(canonical) = canonical else { return };
    assert_settled(&version.release.schema, &version.transcoder, &canonical);
    if let Err(error) = version.file(payload, &options()).and_then(|file| (version.load)(&file)) {
        let may_fail = version.release != version.timeline.current();
        assert!(may_fail || error.kind() == ErrorKind::Limit, "{error}");
    }
}

fn agree<T: Root>(version: &Version, payload: &[u8], canonical: Option<&[u8]>) {
    if std::ptr::eq(version.release, timeline_of::<T>().current()) {
        let typed = T::decode(payload).map(|value| value.encode().expect("what loads, saves"));
        assert_eq!(typed.as_deref().ok(), canonical, "{typed:?}");
    }
}
