//! The rules, and that neither order nor repetition changes what they give.

use std::time::Duration;

use fastrand::Rng;
use savewright::sync::{Merge, Relation, compare};
use savewright::{Limits, Options, Path, Save, Stamp, THUMBNAIL, Timestamp, from_bytes};
use savewright_tests::pets_v3;
use savewright_tests::profile::{Level, Mode, More, Pet, Powers, Profile};

fn first(json: &str) -> Vec<u8> {
    savewright::to_bytes(&Profile::from_json(json).unwrap()).unwrap()
}

fn after(parent: &[u8], change: impl FnOnce(&mut Profile)) -> Vec<u8> {
    let mut loaded = from_bytes::<Profile>(parent).unwrap();
    change(&mut loaded.value);
    Options::new().stamp(Stamp::after(&loaded.header)).to_bytes(&loaded.value).unwrap()
}

fn value(bytes: &[u8]) -> Profile {
    from_bytes(bytes).unwrap().value
}

/// The merged file, or the places that differ. Swapping the two must change nothing.
fn try_merge(a: &[u8], b: &[u8], ancestors: &[&[u8]]) -> Result<Vec<u8>, Vec<String>> {
    let merge = |a, b| Options::new().merge::<Profile>(a, b, ancestors).unwrap();
    let merged = merge(a, b);
    assert!(merged == merge(b, a));
    match merged {
        Merge::Saved(bytes) => Ok(bytes),
        Merge::Conflict(places) => Err(places.iter().map(ToString::to_string).collect()),
    }
}

/// Merges two changes to a `More`, all three given as JSON.
fn merged([base, a, b]: [&str; 3]) -> Result<More, Vec<String>> {
    let base = first(&format!(r#"{{"more": {base}}}"#));
    let [a, b] =
        [a, b].map(|json| after(&base, |own| own.more = Some(More::from_json(json).unwrap())));
    try_merge(&a, &b, &[&base]).map(|bytes| value(&bytes).more.unwrap())
}

#[test]
fn each_rule_gives_what_its_name_says() {
    for (field, [base, a, b, expected]) in [
        ("best", ["0", "-5", "-2", "-2"]),
        ("fastest", ["null", "null", "9.5", "9.5"]),
        ("fastest", ["9.5", "-1", "0", "-1"]),
        ("finished", ["false", "true", "false", "true"]),
        ("powers", ["[]", r#"["Dash"]"#, r#"["Swim"]"#, r#"["Dash", "Swim"]"#]),
        ("lives", ["3", "0", "3", "0"]),
        ("lives", ["10", "15", "15", "20"]),
        ("lives", ["10", "4", "13", "7"]),
        ("distance", ["0.1", "0.1", "1e-20", "1e-20"]),
        ("kills", [r#"{"a": 5}"#, r#"{"a": 6, "b": 1}"#, r#"{"b": 1}"#, r#"{"a": 1, "b": 2}"#]),
        ("scores", ["[0, 0]", "[7, 1]", "[0, 2]", "[7, 2]"]),
        ("log", ["[]", r#"["z", "a"]"#, r#"["z", "a"]"#, r#"["z", "a"]"#]),
        ("log", ["[]", r#"["z", "a", "a"]"#, r#"["a", "m"]"#, r#"["a", "a", "m", "z"]"#]),
        (
            "levels",
            [
                "{}",
                r#"{"0": {"stars": 3}}"#,
                r#"{"0": {}, "2": {}}"#,
                r#"{"0": {"stars": 3}, "2": {}}"#,
            ],
        ),
        (
            "pets",
            [
                r#"[{"id": 2, "meals": 1}]"#,
                r#"[{"id": 2, "meals": 2}, {"id": 1}]"#,
                r#"[{"id": 2, "meals": 2}]"#,
                r#"[{"id": 1}, {"id": 2, "meals": 3}]"#,
            ],
        ),
        (
            "mode",
            [
                r#""Story""#,
                r#"{"Endless": {"wave": 4}}"#,
                r#"{"Endless": {}}"#,
                r#"{"Endless": {"wave": 4}}"#,
            ],
        ),
    ] {
        let [base, a, b, expected] =
            [base, a, b, expected].map(|own| format!(r#"{{"{field}": {own}}}"#));
        assert_eq!(merged([&base, &a, &b]), Ok(More::from_json(&expected).unwrap()), "{a} and {b}");
    }
}

#[test]
fn what_no_rule_settles_is_named() {
    for (a, b, place) in [
        (r#"{"mode": "Story"}"#, "{}", "more.mode"),
        (r#"{"levels": {"4": {"name": "x"}}}"#, r#"{"levels": {"4": {}}}"#, "more.levels[4].name"),
        (r#"{"lives": 1}"#, r#"{"lives": 1}"#, "more.lives"),
        (r#"{"lives": 110}"#, r#"{"lives": 110}"#, "more.lives"),
        (r#"{"fastest": "NaN"}"#, r#"{"fastest": 1}"#, "more.fastest"),
    ] {
        assert_eq!(merged(["{}", a, b]), Err(vec![place.into()]));
    }
}

fn play_at_random(rng: &mut Rng, profile: &mut Profile) {
    let mut draw = |bound| rng.usize(..bound) as u32;
    profile.summary.playtime += Duration::from_millis(draw(5000).into());
    profile.marks.insert(draw(9));
    profile.coins += u64::from(draw(100));
    let more = profile.more.get_or_insert_default();
    more.best = more.best.max(draw(50) as i32);
    more.fastest = [more.fastest, Some(draw(50) as f32)].into_iter().flatten().reduce(f32::min);
    more.finished |= draw(4) == 0;
    more.powers |= [Powers::Dash, Powers::Climb, Powers::Swim][draw(3) as usize];
    more.seen_at = more.seen_at.max(Timestamp::new(draw(99).into(), draw(99)).unwrap());
    more.lives += draw(3) as u8;
    *more.kills.entry(draw(3).to_string()).or_default() += draw(9) as i32 - 4;
    more.scores[draw(2) as usize] += draw(9) as u16;
    more.log.push(draw(4).to_string());
    let id = draw(3);
    match more.pets.iter_mut().find(|pet| pet.id == id) {
        Some(pet) => pet.meals += 1,
        None => more.pets.insert(0, Pet { id, meals: 1 }),
    }
    let level: &mut Level = more.levels.entry(draw(3) as u8).or_default();
    level.stars = level.stars.max(draw(4) as u8);
    more.distance += f64::from(draw(64)) / 8.0;
    if let Mode::Endless { wave } = &mut more.mode {
        *wave += draw(3);
    }
}

#[test]
fn order_grouping_and_repetition_change_nothing() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let base = after(&first("{}"), |own| play_at_random(&mut rng, own));
        let [a, b, c, d] = [(); 4].map(|()| after(&base, |own| play_at_random(&mut rng, own)));
        let merge = |x: &[u8], y: &[u8]| try_merge(x, y, &[&base, &a, &b, &c, &d]).unwrap();
        let [ab, ac, bc, cd] = [(&a, &b), (&a, &c), (&b, &c), (&c, &d)].map(|(x, y)| merge(x, y));
        let (abc, bcd) = (merge(&ab, &c), merge(&b, &cd));
        for other in [merge(&ac, &b), merge(&a, &bc), merge(&ab, &bc), merge(&abc, &merge(&ac, &b))]
        {
            assert_eq!(value(&other), value(&abc));
        }
        assert!(merge(&abc, &abc) == abc && merge(&abc, &a) == abc && merge(&abc, &ab) == abc);

        // These two share `b` and `c`, which no one save that is at hand holds.
        let all = value(&merge(&abc, &bcd));
        assert_eq!(all, value(&merge(&ab, &cd)));
        let gains = [&a, &b, &c, &d].map(|side| value(side).coins - value(&base).coins);
        assert_eq!(all.coins, value(&base).coins + gains.iter().sum::<u64>());
    }
}

#[test]
fn a_sum_is_never_guessed_from_the_wrong_base() {
    let old = first(r#"{"coins": 1}"#);
    let base = after(&old, |own| own.coins = 10);
    let [a, b] = [11, 12].map(|coins| after(&base, |own| own.coins = coins));
    let places = try_merge(&a, &b, &[&old, b"not a save", &first("{}")]).unwrap_err();
    assert_eq!(places, ["summary.playtime", "coins"]);
    assert_eq!(value(&try_merge(&a, &b, &[&old, &base]).unwrap()).coins, 13);
}

#[test]
fn two_new_games_add_up_from_the_defaults() {
    let [a, b] =
        [4, 5].map(|lives| first(&format!(r#"{{"coins": 2, "more": {{"lives": {lives}}}}}"#)));
    let both = value(&try_merge(&a, &b, &[]).unwrap());
    assert_eq!((both.coins, both.more.unwrap().lives), (4, 6));
}

#[test]
fn two_choices_against_one_save_do_not_subtract_it_twice() {
    let base = first(r#"{"coins": 100}"#);
    let [a, b, loser] = [101, 102, 150].map(|coins| after(&base, |own| own.coins = coins));
    let [a, b] = [a, b].map(|winner| Options::new().choose::<Profile>(&winner, &loser).unwrap());
    assert!(try_merge(&a, &b, &[&base, &loser]).unwrap_err().contains(&"coins".into()));

    let went_on = after(&loser, |own| own.coins += 7);
    assert_eq!(value(&try_merge(&a, &went_on, &[&loser]).unwrap()).coins, 108);
}

#[test]
fn thumbnails_may_differ_but_other_attachments_may_not() {
    let with =
        |name, byte| Options::new().attach(name, [byte]).to_bytes(&Profile::default()).unwrap();
    let merged = try_merge(&with(THUMBNAIL, 1), &with(THUMBNAIL, 2), &[]).unwrap();
    assert!(from_bytes::<Profile>(&merged).unwrap().attachments.contains_key(THUMBNAIL));
    assert_eq!(try_merge(&with("mod", 1), &with("mod", 2), &[]), Err(vec![String::new()]));
}

#[test]
fn saves_of_two_versions_merge_at_the_current_one() {
    let old = br#"{"savewright": {"root": "Game", "version": 1}, "data": {"gold": 7}}"#;
    let new = savewright::to_bytes(&from_bytes::<pets_v3::Game>(old).unwrap().value).unwrap();
    let Merge::Saved(both) = Options::new().merge::<pets_v3::Game>(old, &new, &[]).unwrap() else {
        panic!("equal values conflict");
    };
    let [both, new] = [both, new].map(|bytes| Options::new().header(&bytes).unwrap());
    assert_eq!((both.version, compare(&both, &new)), (3, Relation::LocalAhead));
}

#[test]
fn a_result_past_the_limits_is_a_conflict() {
    let [a, b] = ["a", "b"]
        .map(|letter| first(&format!(r#"{{"more": {{"log": ["{}"]}}}}"#, letter.repeat(6000))));
    assert!(try_merge(&a, &b, &[]).is_ok());
    let mut limits = Limits::default();
    limits.file_size = 10_000;
    let merged = Options::new().limits(limits).merge::<Profile>(&a, &b, &[]).unwrap();
    assert_eq!(merged, Merge::Conflict(vec![Path::default()]));
}
