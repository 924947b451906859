//! Views of save files.

use savewright::view::{self, Viewed};
use savewright::{Compression, ErrorKind, Format, Limits, Options, Ref, Save, Store};
use savewright_tests::agree::{Agree, Tally};
use savewright_tests::kinds::Kinds;
use savewright_tests::realm_v3::{Creature, Realm, Region};
use savewright_tests::reseal::{reseal, table_records};
use savewright_tests::viewed::Atlas;
use savewright_tests::{pets_v3, pets_v5, realm_v1, realm_v4};

use super::payloads::samples;

const COMPRESSIONS: [Compression; 2] = [Compression::None, Compression::Lz4];

/// Checks that the view of a file has all that a load gives, and says whether it was read in place.
fn agrees<T>(file: &[u8], options: &Options) -> bool
where
    T: for<'a> Viewed<View<'a>: Agree<'a, Owned = T>>,
{
    let (loaded, viewed) =
        (options.from_bytes::<T>(file).unwrap(), options.view::<T>(file).unwrap());
    let tally = Tally::of(viewed.root(), Some(&loaded.value));
    assert!(tally.errors.is_empty(), "{tally:?}");
    assert_eq!(viewed.header(), &loaded.header);
    viewed.is_in_place()
}

fn creature(id: u64, name_len: usize) -> Creature {
    Creature { id, name: format!("{id:x}.").repeat(name_len)[..name_len].into(), friend: None }
}

/// Region 2 and the hero each fill several blocks, and so does the herd, one of which is that long too.
fn realm() -> Realm {
    let region =
        |id, len| Region { creatures: vec![creature(id, len)], climate: 9, is_known: true };
    Realm {
        day: 4,
        regions: [(-1, region(1, 100)), (2, region(2, 600_000)), (3, region(3, 100))].into(),
        hero: creature(4, 300_000),
        herd: (10..20).map(|id| creature(id, if id == 15 { 300_000 } else { 70_000 })).collect(),
        ..Realm::default()
    }
}

#[test]
fn every_part_of_a_file_is_what_a_load_gives() {
    fn of<T: for<'a> Viewed<View<'a>: Agree<'a, Owned = T>>>() {
        for (payload, compression) in samples::<T>(10).iter().zip(COMPRESSIONS.iter().cycle()) {
            let options = Options::new().compression(*compression);
            assert!(agrees::<T>(
                &options.to_bytes(&T::decode(payload).unwrap()).unwrap(),
                &options
            ));
        }
    }
    of::<Kinds>();
    of::<Atlas>();
    of::<Realm>();
}

#[test]
fn records_that_span_blocks_are_whole_and_uncompressed_text_is_borrowed_from_the_file() {
    let realm = realm();
    for compression in COMPRESSIONS {
        let bytes = Options::new().compression(compression).to_bytes(&realm).unwrap();
        let file = view::from_bytes::<Realm>(&bytes).unwrap();
        let name = file.root().hero().unwrap().name().unwrap();
        assert!(name == realm.hero.name);
        assert_eq!(bytes.as_ptr_range().contains(&name.as_ptr()), compression == Compression::None);
        assert!(file.root().herd().unwrap().to_owned().unwrap() == realm.herd);
        assert!(file.root().regions().unwrap().to_owned().unwrap() == realm.regions);
        assert!(file.root().to_owned().unwrap() == realm);
    }
}

/// Flips a bit in the last block of a section that has more than one.
fn damage_last_block(file: &mut [u8], section: u8) {
    let continues =
        |at: &usize| file[at + 1] == 0x80 && file[at + 3] == 1 && file[at + 4] == section;
    let record = table_records(file).into_iter().rfind(continues).unwrap();
    let offset = u64::from_le_bytes(file[record + 28..][..8].try_into().unwrap());
    file[offset as usize + 20] ^= 1;
}

#[test]
fn damage_is_an_error_just_where_it_is_touched() {
    for compression in COMPRESSIONS {
        let mut bytes = Options::new().compression(compression).to_bytes(&realm()).unwrap();
        damage_last_block(&mut bytes, 2);
        damage_last_block(&mut bytes, 4);
        let file = view::from_bytes::<Realm>(&bytes).unwrap();
        let regions = file.root().regions().unwrap();

        assert_eq!((file.root().day().unwrap(), regions.len()), (4, 3));
        assert_eq!(regions.get(&3).unwrap().unwrap().climate().unwrap(), 9);
        assert!(regions.get(&0).unwrap().is_none());
        for _ in 0..2 {
            assert_eq!(
                regions.get(&2).unwrap_err().to_string(),
                "Realm.regions: the save is damaged: the checksum of an entry of section 2 is wrong"
            );
        }
        let herd = Vec::from_iter(file.root().herd().unwrap().iter().map(|each| each.is_ok()));
        assert_eq!(herd, [&[true; 9][..], &[false]].concat());
        assert_eq!(file.root().to_owned().unwrap_err().kind(), ErrorKind::Corrupt);
    }
}

#[test]
fn a_signed_save_is_verified_block_by_block() {
    let options = Options::new().key("secret").compression(Compression::None);
    let mut bytes = options.to_bytes(&realm()).unwrap();
    let kind = |options: Options, bytes: &[u8]| options.view::<Realm>(bytes).unwrap_err().kind();
    assert_eq!(kind(Options::new().key("other"), &bytes), ErrorKind::Tampered);
    assert_eq!(
        kind(options.clone(), &savewright::to_bytes(&Realm::default()).unwrap()),
        ErrorKind::Tampered
    );
    assert_eq!(kind(options.clone().min_generation(9), &bytes), ErrorKind::Tampered);

    // This pattern is a multiple of CRC-32's polynomial, so only the signature shows the edit.
    let at = bytes.windows(8).position(|window| window == b"2.2.2.2.").unwrap();
    bytes[at..]
        .iter_mut()
        .zip([0x41, 0x06, 0x71, 0xdb, 0x01])
        .for_each(|(byte, bits)| *byte ^= bits);
    let file = options.view::<Realm>(&bytes).unwrap();
    assert!(file.root().regions().unwrap().get(&3).is_ok());
    assert_eq!(file.root().regions().unwrap().get(&2).unwrap_err().kind(), ErrorKind::Tampered);
}

#[test]
fn older_newer_and_json_saves_are_loaded_first() {
    let options = Options::new();
    let regions = [(7, realm_v1::Region::default())].into();
    let older =
        options.to_bytes(&realm_v1::Realm { day: 3, regions, ..Default::default() }).unwrap();
    let newer = options.to_bytes(&realm_v4::Realm { day: 3, ..Default::default() }).unwrap();
    let json = Options::new().format(Format::Json).to_bytes(&Realm { day: 3, ..Realm::default() });
    for bytes in [&older, &newer, &json.unwrap()] {
        assert!(!agrees::<Realm>(bytes, &options));
    }
    let file = view::from_bytes::<Realm>(&older).unwrap();
    assert_eq!((file.header().version, file.root().regions().unwrap().len()), (1, 1));
    assert_eq!(view::from_bytes::<Realm>(&newer).unwrap().warnings().len(), 1);
}

#[test]
fn what_a_load_refuses_is_refused_for_the_same_reason() {
    let bytes = savewright::to_bytes(&realm()).unwrap();
    let kind = |bytes: &[u8]| view::from_bytes::<Realm>(bytes).unwrap_err().kind();
    assert_eq!(kind(b"hello"), ErrorKind::NotASave);
    assert_eq!(kind(&bytes[..bytes.len() - 1]), ErrorKind::Corrupt);
    assert_eq!(kind(&savewright::to_bytes(&Kinds::default()).unwrap()), ErrorKind::WrongRoot);

    let newer = savewright::to_bytes(&pets_v5::Game::default()).unwrap();
    assert_eq!(view::from_bytes::<pets_v3::Game>(&newer).unwrap_err().kind(), ErrorKind::TooNew);

    let mut limits = Limits::default();
    limits.file_size = 1 << 20;
    assert!(bytes.len() < limits.file_size);
    assert_eq!(
        Options::new().limits(limits).view::<Realm>(&bytes).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn the_memory_limit_counts_all_that_one_call_decodes() {
    let (bytes, mut limits) = (savewright::to_bytes(&realm()).unwrap(), Limits::default());
    limits.memory = 500_000;
    let file = Options::new().limits(limits).view::<Realm>(&bytes).unwrap();
    let herd = file.root().herd().unwrap();
    assert!(herd.iter().all(|each| each.unwrap().to_owned().is_ok()));
    assert_eq!(herd.to_owned().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_delta_is_refused_and_its_export_is_viewed() {
    let storage = savewright::storage::MemoryStorage::new();
    let mut slot = Store::new(storage.clone()).with_deltas().slot("a").unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut realm = Realm::default();
    realm.hero.name = (0..50_000).map(|_| random.alphabetic()).collect();
    for day in 1..3 {
        realm.day = day;
        slot.save(&realm).unwrap();
    }
    let error = view::from_bytes::<Realm>(&storage.get("a.sav").unwrap()).unwrap_err();
    assert!(
        error.message().contains("delta") && error.message().contains("slot.export()"),
        "{error}"
    );
    assert!(agrees::<Realm>(&slot.export().unwrap(), &Options::new()));
}

#[test]
fn a_mended_save_shows_the_mended_values() {
    let mut slot = Store::in_memory().slot("a").unwrap();
    let mut kinds = Kinds::default();
    kinds.numbers.level = 500;
    slot.save(&kinds).unwrap();
    let bytes = slot.export().unwrap();
    assert!(agrees::<Kinds>(&bytes, &Options::new()));
    assert_eq!(
        view::from_bytes::<Kinds>(&bytes).unwrap().root().numbers().unwrap().level().unwrap(),
        99
    );
}

#[test]
fn a_file_keeps_every_member_of_a_oneof() {
    let atlas = Atlas { name: Some("a".into()), number: Some(1), ..Atlas::default() };
    assert!(agrees::<Atlas>(&savewright::to_bytes(&atlas).unwrap(), &Options::new()));
}

#[test]
fn a_ref_gives_its_key_with_no_search_for_the_target() {
    let hero = Creature { friend: Some(Ref::new(77)), ..Creature::default() };
    let payload = Realm { hero, ..Realm::default() }.encode().unwrap();
    assert_eq!(
        view::from_payload::<Realm>(&payload).hero().unwrap().friend().unwrap().unwrap().key,
        77
    );
}

#[test]
fn no_edit_with_right_checksums_causes_a_panic() {
    let (random, mut errors) = (&mut fastrand::Rng::with_seed(2), 0);
    for (payload, compression) in samples::<Realm>(8).iter().zip(COMPRESSIONS.iter().cycle()) {
        let options = Options::new().compression(*compression);
        let bytes = options.to_bytes(&Realm::decode(payload).unwrap()).unwrap();
        for _ in 0..150 {
            let mut edited = bytes.clone();
            edited[random.usize(100..bytes.len())] ^= 1 << random.u8(..8);
            reseal(&mut edited);
            if let Ok(file) = view::from_bytes::<Realm>(&edited) {
                errors += Tally::of(file.root(), None).errors.len();
            }
        }
    }
    assert!(errors > 50, "{errors}");
}
