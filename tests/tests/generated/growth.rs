//! Steps that take an old save past the limits. Whatever loads can be saved.

use savewright::__tools::{Choices, Document, Sampler, timeline_of};
use savewright::{ErrorKind, Limits, Options, Released, Root};
use savewright_tests::swollen::Pond;
use savewright_tests::swollen::history::{v1, v2, v3, v4, v5};
use savewright_tests::{crossed, grown};

fn file<T: Root>(version: u32, payload: Vec<u8>) -> Vec<u8> {
    let timeline = timeline_of::<T>();
    let document = Document::golden(timeline, timeline.get(version.into()).unwrap(), payload);
    document.into_bytes(&Options::new()).unwrap()
}

fn within(edit: impl FnOnce(&mut Limits)) -> Options {
    let mut limits = Limits::default();
    edit(&mut limits);
    Options::new().limits(limits)
}

fn load<Old: Released<Current = Pond>>(old: &Old, options: &Options) -> Result<(), ErrorKind> {
    let loaded = options.from_bytes::<Pond>(&file::<Pond>(Old::RELEASE, old.encode().unwrap()));
    loaded.map(drop).map_err(|error| error.kind())
}

/// Loads samples of these versions under the highest limit that their result could not be saved with.
fn assert_loads_only_what_saves<T: Root>(versions: &[u32], set: fn(&mut Limits, usize)) {
    let mut refused = 0;
    for release in versions.iter().map(|version| timeline_of::<T>().get((*version).into()).unwrap())
    {
        let sampler = Sampler::new(&release.schema);
        for seed in 0..6 {
            let payload = sampler.sample(&mut Choices::seeded(seed)).unwrap();
            let bytes = file::<T>(release.schema.version.major, payload);
            let Ok(loaded) = within(|limits| limits.memory = 1 << 20).from_bytes::<T>(&bytes)
            else {
                continue;
            };
            let options = |limit| within(|limits| set(limits, limit));
            let (mut low, mut high) = (0, 1 << 21);
            while low + 1 < high {
                let middle = (low + high) / 2;
                let saves = options(middle).to_bytes(&loaded.value).is_ok();
                *(if saves { &mut high } else { &mut low }) = middle;
            }
            if low > 0 {
                let kind = options(low).from_bytes::<T>(&bytes).err().map(|error| error.kind());
                assert_eq!(kind, Some(ErrorKind::Limit), "{} {seed}", release.schema.version);
                refused += 1;
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn an_old_save_loads_only_within_the_limits_that_its_result_saves_in() {
    let setters: [fn(&mut Limits, usize); 3] = [
        |limits, limit| limits.memory = limit,
        |limits, limit| limits.depth = limit,
        |limits, limit| limits.file_size = limit,
    ];
    for set in setters {
        assert_loads_only_what_saves::<Pond>(&[1], set);
        assert_loads_only_what_saves::<grown::Farm>(&[1, 3, 4], set);
        assert_loads_only_what_saves::<crossed::Camp>(&[1], set);
    }
}

#[test]
fn a_result_that_just_fits_the_memory_limit_loads() {
    let old = v1::Pond { cells: vec![v1::Cell::default(); 100], ..Default::default() };
    let memory = 100 * size_of::<v2::Cell>();
    assert_eq!(load(&old, &within(|limits| limits.memory = memory)), Ok(()));
    assert_eq!(load(&old, &within(|limits| limits.memory = memory - 1)), Err(ErrorKind::Limit));
}

#[test]
fn what_a_step_drops_makes_room_for_what_it_adds() {
    let bank = v2::Bank { weeds: vec![v2::Weed::default(); 100] };
    let old = v2::Pond { bank, junk: vec![1; 800_000], ..Default::default() };
    assert_eq!(load(&old, &within(|limits| limits.memory = 1 << 20)), Ok(()));
}

#[test]
fn a_small_payload_cannot_grow_past_the_size_limit_unnoticed() {
    // Far enough above the old payloads that only what the steps count calls for a closer look.
    let options = within(|limits| limits.file_size = 24 << 20);
    let filled = v1::Pond { notes: vec![v1::Note::default(); 140_000], ..Default::default() };
    let hooked = v3::Pond { nets: vec![v3::Net { fish: 1000 }; 26_000], ..Default::default() };
    let rewired = v4::Pond { depths: vec![-1; 2_600_000], ..Default::default() };
    let added = v5::Pond { signs: vec![v5::Sign::default(); 280_000], ..Default::default() };
    let results = [
        load(&filled, &options),
        load(&hooked, &options),
        load(&rewired, &options),
        load(&added, &options),
    ];
    assert_eq!(results, [Err(ErrorKind::Limit); 4]);
}

#[test]
fn a_value_in_hand_is_held_to_the_same_limits() {
    let old = v1::Pond { cells: vec![v1::Cell::default(); 300_000], ..Default::default() };
    let error = savewright::migrate(old).map(drop).unwrap_err();
    assert_eq!(
        (error.kind(), error.message()),
        (
            ErrorKind::Limit,
            "the step from version 1 to 2 failed: its result is too large: the data needs over \
             536870912 bytes of memory; if that is intended, raise `Limits::memory`"
        )
    );
}
