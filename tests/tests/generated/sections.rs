//! A listing and an on-demand load read a part of an old save, and give what a whole load would.

use savewright::__tools::{Choices, Document, Sampler, timeline_of};
use savewright::storage::MemoryStorage;
use savewright::{Compression, ErrorKind, Format, Options, Released, Save, Store, from_bytes};
use savewright_tests::clock;
use savewright_tests::tavern::{Inn, history};

fn file(version: u32, payload: Vec<u8>, options: &Options) -> Vec<u8> {
    let timeline = timeline_of::<Inn>();
    Document::golden(timeline, timeline.get(version.into()).unwrap(), payload)
        .into_bytes(options)
        .unwrap()
}

fn from_json<Old: Released>(json: &str) -> Vec<u8> {
    let payload = Old::from_json(json).unwrap().encode().unwrap();
    file(Old::RELEASE, payload, &Options::new().compression(Compression::None))
}

fn store_of(bytes: Vec<u8>) -> Store {
    let storage = MemoryStorage::new();
    storage.insert("a.sav", bytes);
    Store::new(storage)
}

#[test]
fn any_old_save_is_listed_and_fetched_as_it_loads() {
    for release in timeline_of::<Inn>().releases() {
        let sampler = Sampler::new(&release.schema);
        for (seed, format) in (0..40).zip([Format::Binary, Format::Json].into_iter().cycle()) {
            let payload = sampler.sample(&mut Choices::seeded(seed)).unwrap();
            let bytes = file(release.schema.version.major, payload, &Options::new().format(format));
            let (inn, store) = (from_bytes::<Inn>(&bytes).unwrap().value, store_of(bytes));
            assert_eq!(store.list::<Inn>().unwrap()[0].summary.as_ref(), Some(&inn.card));

            let mut slot = store.on_demand().slot::<Inn>("a").unwrap();
            let keys = slot.keys(Inn::ROOMS).unwrap().into_iter();
            let rooms = keys.map(|key| (key, slot.fetch(Inn::ROOMS, &key).unwrap().unwrap()));
            assert_eq!(Vec::from_iter(rooms), Vec::from_iter(inn.rooms));
        }
    }
}

#[test]
fn a_listing_shows_what_rules_and_hooks_bring_from_other_sections() {
    let json =
        r#"{"level": 40, "guests": [{"name": "Al"}, {"name": "Bo"}], "card": {"name": "C"}}"#;
    let card =
        store_of(from_json::<history::v1::Inn>(json)).list::<Inn>().unwrap().remove(0).summary;
    let card = card.unwrap();
    assert_eq!((&*card.name, card.guests, card.level, card.stars), ("C", 2, 40, 3));
}

#[test]
fn a_listing_runs_the_hook_of_a_number_when_another_hook_needs_the_whole_save() {
    let json = r#"{"hero": {"name": "Al"}, "card": {"played": 5}}"#;
    let payload = clock::history::v1::Run::from_json(json).unwrap().encode().unwrap();
    let timeline = timeline_of::<clock::Run>();
    let old = Document::golden(timeline, timeline.get(1.into()).unwrap(), payload);
    let store = store_of(old.into_bytes(&Options::new()).unwrap());
    assert_eq!(store.list::<clock::Run>().unwrap().remove(0).summary.unwrap().played, 300);
}

#[test]
fn a_listing_reads_other_sections_only_if_the_summary_depends_on_them() {
    let preview = |mut bytes: Vec<u8>| {
        let name = bytes.windows(5).position(|window| window == b"Alice").unwrap();
        bytes[name] ^= 1;
        let preview = Options::new().preview::<Inn>(&bytes).map_err(|error| error.kind());
        preview.map(|preview| preview.summary.unwrap().stars)
    };
    let json = r#"{"guests": [{"name": "Alice"}]}"#;
    assert_eq!(preview(from_json::<history::v4::Inn>(json)), Ok(3));
    assert_eq!(preview(from_json::<history::v3::Inn>(json)), Err(ErrorKind::Corrupt));
}

#[test]
fn a_clamped_map_is_as_short_on_demand_and_can_be_saved() {
    let json = r#"{"rooms": {"1": {}, "2": {}, "3": {"beds": 3}}}"#;
    let store = store_of(from_json::<history::v4::Inn>(json));
    let mut slot = store.clone().on_demand().slot::<Inn>("a").unwrap();
    let inn = slot.load().unwrap().value;
    assert_eq!(slot.fetch(Inn::ROOMS, &3).unwrap(), None);
    slot.save(&inn).unwrap();
    let rooms = store.slot::<Inn>("a").unwrap().load().unwrap().value.rooms;
    assert_eq!(Vec::from_iter(rooms.into_keys()), [1, 2]);
}
