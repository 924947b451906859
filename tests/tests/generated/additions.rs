//! Steps that only add, which a load skips by reading with a later version's reader.

use savewright::__tools::{Choices, Document, Sampler, timeline_of};
use savewright::{Error, ErrorKind, Limits, Loaded, Options, Released, Save};
use savewright_model::{Release, Schema};
use savewright_tests::grown::{Farm, history};

fn release(version: u32) -> &'static Release {
    timeline_of::<Farm>().get(version.into()).unwrap()
}

fn file(release: &Release, payload: Vec<u8>) -> Vec<u8> {
    let document = Document::golden(timeline_of::<Farm>(), release, payload);
    document.into_bytes(&Options::new()).unwrap()
}

fn load(release: &Release, payload: Vec<u8>) -> Result<Loaded<Farm>, Error> {
    savewright::from_bytes(&file(release, payload))
}

/// A file that claims to be of version `claimed`, and holds data of version `Written`.
fn mislabelled<Written: Released>(claimed: u32, json: &str) -> Vec<u8> {
    let schema = Schema { version: claimed.into(), ..release(Written::RELEASE).schema.clone() };
    let payload = Written::from_json(json).unwrap().encode().unwrap();
    file(&Release { schema, ..release(claimed).clone() }, payload)
}

fn load_mislabelled<Written: Released>(claimed: u32, json: &str) -> Result<Farm, Error> {
    Ok(savewright::from_bytes(&mislabelled::<Written>(claimed, json))?.value)
}

fn assert_loads_as_it_migrates<Old: Released<Current = Farm>>() {
    let release = release(Old::RELEASE);
    let sampler = Sampler::new(&release.schema);
    for seed in 0..200 {
        let payload = sampler.sample(&mut Choices::seeded(seed)).unwrap();
        let stepwise = savewright::migrate(Old::decode(&payload).unwrap()).unwrap();
        let loaded = load(release, payload).unwrap();
        // As bytes, since a float may be NaN.
        assert_eq!(loaded.value.encode().unwrap(), stepwise.value.encode().unwrap());
        assert_eq!(loaded.warnings, stepwise.warnings);
    }
}

#[test]
fn a_load_gives_what_the_steps_give_one_by_one() {
    assert_loads_as_it_migrates::<history::v1::Farm>();
    assert_loads_as_it_migrates::<history::v2::Farm>();
    assert_loads_as_it_migrates::<history::v3::Farm>();
    assert_loads_as_it_migrates::<history::v4::Farm>();
    assert_loads_as_it_migrates::<history::v5::Farm>();
}

#[test]
fn new_fields_take_their_defaults() {
    let json =
        r#"{"barns": [{"id": 4, "name": "Red"}], "stamps": [{"ink": 2}], "day": 9, "pick": 5}"#;
    let payload = history::v1::Farm::from_json(json).unwrap().encode().unwrap();
    let Loaded { value: farm, warnings, .. } = load(release(1), payload).unwrap();
    assert_eq!((farm.day, farm.motto.as_str(), farm.rain), (9, "grow", true));
    assert_eq!((farm.barns[0].title.as_str(), farm.barns[0].warmth), ("Red", 0.3));
    assert_eq!(farm.stamps.first().map(|stamp| (stamp.ink, stamp.depth)), Some((2, -1)));
    assert_eq!((farm.pick, warnings.len()), (None, 1));
}

#[test]
fn a_field_that_the_saves_version_lacked_is_skipped() {
    for (stray, plain) in [
        (r#"{"motto": "x"}"#, "{}"),
        (r#"{"barns": [{}, {"id": 1, "straw": 3}]}"#, r#"{"barns": [{}, {"id": 1}]}"#),
        (
            r#"{"barns": [{"annex": {"id": 1, "straw": 3}}]}"#,
            r#"{"barns": [{"annex": {"id": 1}}]}"#,
        ),
        (r#"{"crops": {"a": {"Wheat": {"ripe": true}}}}"#, r#"{"crops": {"a": {"Wheat": {}}}}"#),
    ] {
        let farm = load_mislabelled::<history::v2::Farm>(1, stray).unwrap();
        assert_eq!(farm, Farm::from_json(plain).unwrap(), "{stray}");
    }
    let farm = load_mislabelled::<history::v5::Farm>(4, r#"{"barns": [{"coins": 8}]}"#).unwrap();
    assert_eq!(farm.barns[0].coins.0, 0);
}

#[test]
fn such_a_field_is_found_at_the_end_of_a_save_that_takes_two_threads() {
    let barns: String =
        (1..20_000).map(|id| format!(r#"{{"id": {id}, "name": "{id:060}"}},"#)).collect();
    let json = format!(r#"{{"barns": [{barns} {{"straw": 3}}]}}"#);
    let farm = load_mislabelled::<history::v2::Farm>(1, &json).unwrap();
    assert_eq!(farm.barns.len(), 20_000);
    let plain = json.replace(r#""straw": 3"#, "").replace("name", "title");
    assert_eq!(farm, Farm::from_json(&plain).unwrap());
}

#[test]
fn a_variant_or_flag_that_the_saves_version_lacked_is_an_error() {
    for (stray, path) in [
        (r#"{"crops": {"a": "Flax"}}"#, r#"crops["a"]"#),
        (r#"{"barns": [{"sizes": ["Small", "Large"]}]}"#, "barns[0].sizes[1]"),
        (r#"{"barns": [{"marks": [["Painted"], ["Leaking"]]}]}"#, "barns[0].marks[1]"),
    ] {
        let error = load_mislabelled::<history::v3::Farm>(2, stray).unwrap_err();
        assert_eq!((error.kind(), &*error.path().to_string()), (ErrorKind::Invalid, path));
    }
}

#[test]
fn defaults_that_another_writer_left_out_count_towards_the_size_limit() {
    // A barn with only its ID takes 5 bytes, and 10 with its warmth.
    let barns: String = (128..16_128).map(|id| format!(r#"{{"id": {id}}},"#)).collect();
    let file = mislabelled::<history::v1::Farm>(6, &format!(r#"{{"barns": [{barns}]}}"#));
    let load = |file_size| {
        let mut limits = Limits::default();
        limits.file_size = file_size;
        Options::new().limits(limits).from_bytes::<Farm>(&file).map_err(|error| error.kind())
    };
    assert_eq!(load(170_000).unwrap().value.barns.len(), 16_000);
    assert_eq!(load(150_000).err(), Some(ErrorKind::Limit));
}

#[test]
fn a_load_needs_one_reader_for_each_stretch() {
    let code = include_str!(concat!(env!("OUT_DIR"), "/grown.rs"));
    let (_, load) = code.split_once("fn load(run: &mut sw::Run<'_>) {").unwrap();
    let (load, _) = load.split_once("fn from_newest(").unwrap();
    assert_eq!(
        load.split_whitespace()
            .collect::<String>()
            .replace("sw::", "")
            .replace("::savewright::", ""),
        "run.read::<super::v3::Farm>(Version::new(3,0));\
         run.step(StepId{from:Version::new(3,0),to:Version::new(4,0)},super::v3_to_v4::step::run);\
         run.step(StepId{from:Version::new(4,0),to:Version::new(6,0)},super::v4_to_v6::step::run);\
         run.read::<super::v6::Farm>(Version::new(6,0));}"
    );
}
