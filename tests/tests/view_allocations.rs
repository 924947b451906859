//! Counts every allocation, so it needs a process of its own, and has one test.

use peak_alloc::PeakAlloc;
use savewright::__tools::{Choices, Sampler, timeline_of};
use savewright::view::{self, Viewed};
use savewright::{Compression, Options};
use savewright_tests::agree::{Agree, Tally};
use savewright_tests::kinds::Kinds;
use savewright_tests::realm_v3::Realm;
use savewright_tests::viewed::Atlas;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn allocated(work: impl FnOnce()) -> usize {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    work();
    HEAP.peak_usage() - before
}

fn walk<'a>(view: impl Agree<'a>) {
    let tally = Tally::of(view, None);
    assert!(tally.errors.is_empty() && tally.values > 7);
}

fn check<T: for<'a> Viewed<View<'a>: Agree<'a>>>() {
    let sampler = Sampler::new(&timeline_of::<T>().current().schema);
    let random = (0..20).map(|seed| sampler.sample(&mut Choices::seeded(seed)).unwrap());
    for sample in sampler.goldens().unwrap().payloads.into_iter().chain(random) {
        let value = T::decode(&sample).unwrap();
        let payload = value.encode().unwrap();
        assert_eq!(allocated(|| walk(view::from_payload::<T>(&payload))), 0);

        let bytes = Options::new().compression(Compression::None).to_bytes(&value).unwrap();
        let file = view::from_bytes::<T>(&bytes).unwrap();
        assert_eq!(allocated(|| walk(file.root())), 0);

        // A compressed block is decompressed once.
        let bytes = savewright::to_bytes(&value).unwrap();
        let file = view::from_bytes::<T>(&bytes).unwrap();
        walk(file.root());
        assert_eq!(allocated(|| walk(file.root())), 0);
    }
}

#[test]
fn reading_every_part_of_a_view_allocates_nothing() {
    assert!(allocated(|| drop(std::hint::black_box(vec![0u8; 1]))) > 0);
    check::<Kinds>();
    check::<Atlas>();
    check::<Realm>();
}
