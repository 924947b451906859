//! Counts every allocation, so it needs a process of its own.

use std::sync::Mutex;

use peak_alloc::PeakAlloc;
use savewright::__tools::{Document, timeline_of};
use savewright::{Compression, ErrorKind, Limits, Options, Save, Store};
use savewright_tests::pets_v3::{Game, Pet};
use savewright_tests::swollen::Pond;
use savewright_tests::swollen::history::v1;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;
/// The tests share the count, so they take turns.
static TURN: Mutex<()> = Mutex::new(());

#[test]
fn load_peaks_below_the_value_and_twice_the_payload() {
    let _turn = TURN.lock();
    let pets = (0..50_000).map(|id| Pet { id, name: format!("pet {id:012}") });
    let with_keys = Game { pets: pets.collect(), ..Game::default() };
    let bulky = Game { blob: vec![7; 4 << 20], ..Game::default() };
    let dir = tempfile::tempdir().unwrap();
    for (game, compression) in [
        (&with_keys, Compression::Lz4),
        (&with_keys, Compression::None),
        (&bulky, Compression::Lz4),
        (&bulky, Compression::None),
    ] {
        let store =
            Store::open(dir.path()).unwrap().with_options(Options::new().compression(compression));
        let mut slot = store.slot("big").unwrap();
        slot.save(game).unwrap();
        let payload = game.encode().unwrap().len();

        HEAP.reset_peak_usage();
        let loaded = slot.load().unwrap();
        let beyond_value = HEAP.peak_usage() - HEAP.current_usage();
        assert!(loaded.value == *game);
        assert!(beyond_value <= 2 * payload, "{beyond_value} for {payload} under {compression:?}");
    }
}

fn tree(depth: u32) -> Option<v1::Node> {
    let child = || tree(depth - 1).map(Box::new);
    (depth > 0).then(|| v1::Node { left: child(), right: child() })
}

#[test]
fn added_fields_are_refused_before_they_are_allocated() {
    let _turn = TURN.lock();
    let mut limits = Limits::default();
    limits.memory = 4 << 20;
    let (timeline, options) = (timeline_of::<Pond>(), Options::new().limits(limits));
    let tiles = (0..5000).map(|key| (key, Default::default())).collect();
    for (name, old) in [
        ("list", v1::Pond { cells: vec![v1::Cell::default(); 5000], ..Default::default() }),
        ("map", v1::Pond { tiles, ..Default::default() }),
        ("boxes", v1::Pond { tree: tree(14), ..Default::default() }),
        ("text", v1::Pond { notes: vec![v1::Note::default(); 50_000], ..Default::default() }),
        ("moved", v1::Pond { weeds: vec![v1::Weed::default(); 5000], ..Default::default() }),
    ] {
        let document = Document::golden(timeline, &timeline.releases()[0], old.encode().unwrap());
        let bytes = document.into_bytes(&options).unwrap();
        HEAP.reset_peak_usage();
        let kind = options.from_bytes::<Pond>(&bytes).err().map(|error| error.kind());
        let peak = HEAP.peak_usage() - HEAP.current_usage();
        assert!(kind == Some(ErrorKind::Limit) && peak < 1 << 20, "{name}: {kind:?} after {peak}");
    }
}
