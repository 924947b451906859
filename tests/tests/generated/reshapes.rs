//! `adapt`, `clamp` to a narrower type, and `prune`.

use savewright::{Loaded, Save};
use savewright_tests::reshaped::Keep;
use serde_json::{Value, json};

fn load(data: &Value) -> Loaded<Keep> {
    let save = json!({"savewright": {"root": "Keep", "version": 1}, "data": data});
    savewright::from_bytes(save.to_string().as_bytes()).unwrap()
}

/// Loads these sections of version 1, and checks them and all the warnings.
#[track_caller]
fn assert_loads(old: Value, new: Value, warnings: &[&str]) {
    let loaded = load(&old);
    let mut all: Value = serde_json::from_str(&loaded.value.to_json().unwrap()).unwrap();
    all.as_object_mut().unwrap().retain(|name, _| old.get(name).is_some());
    assert_eq!(all, new);
    assert_eq!(Vec::from_iter(loaded.warnings.iter().map(ToString::to_string)), warnings);
}

#[test]
fn none_takes_the_default_and_any_other_value_stays() {
    assert_loads(
        json!({"title": null, "rank": null, "notes": {"a": null, "b": 4}}),
        json!({"title": "Squire", "rank": 0, "notes": {"a": 0, "b": 4}}),
        &[],
    );
    assert_loads(json!({"title": "", "rank": 200}), json!({"title": "", "rank": 200}), &[]);
}

#[test]
fn one_value_becomes_a_list_and_none_an_empty_one() {
    assert_loads(
        json!({"pet": {"age": 3}, "nickname": ""}),
        json!({"pet": [{"age": 3}], "nickname": [""]}),
        &[],
    );
    assert_loads(json!({"nickname": null}), json!({"nickname": []}), &[]);
}

#[test]
fn arrays_and_sets_keep_their_elements_in_order() {
    assert_loads(
        json!({"slots": [0, 255], "path": [5, -5], "seen": [4, -300, 0]}),
        json!({"slots": [0, 255, 7, 8], "path": [5, -5], "seen": [-300, 0, 4]}),
        &[],
    );
}

#[test]
fn each_repeat_that_a_set_leaves_out_is_a_warning() {
    assert_loads(
        json!({"tags": ["b", "a", "b"], "charms": [2, 17, 18, 3]}),
        json!({"tags": ["a", "b"], "charms": [2, 3]}),
        &[
            "tags[2]: the list is now a set, so this repeat was removed",
            "charms[1]: this content no longer exists, so the value was removed",
            "charms[2]: the list is now a set, so this repeat was removed",
        ],
    );
}

#[test]
fn a_narrowed_number_warns_only_where_it_changes() {
    let fits = json!({"gold": 65535, "luck": 60, "levels": {"a": [[255, 0.1], [0, "inf"]]}});
    assert_loads(fits.clone(), fits, &[]);
    assert_loads(
        json!({"gold": -1, "luck": 100, "levels": {"a": [[256, 16777217.0], [1, -1e300]]}}),
        json!({"gold": 0, "luck": 60, "levels": {"a": [[255, 16777216.0], [1, -3.4028235e38]]}}),
        &[
            "gold: -1 no longer fits, and became 0",
            "levels[\"a\"][0].1: 256 no longer fits, and became 255",
            "levels[\"a\"][0].2: 16777217.0 no longer fits, and became 16777216.0",
            "levels[\"a\"][1].2: -1e300 no longer fits, and became -3.4028235e38",
            "luck: 100 no longer fits, and became 60",
        ],
    );
}

#[test]
fn the_warnings_of_a_huge_save_end_with_one_for_all_the_rest() {
    let loaded = load(&json!({"tags": vec![""; 100_010]}));
    assert_eq!(loaded.warnings.len(), 100_001);
    assert!(loaded.warnings[100_000].message.ends_with("later changes are not listed"));
}

#[test]
fn removed_content_leaves_every_place_that_held_it() {
    let (removed, replaced) = (
        "this content no longer exists, so the value was removed",
        "this content no longer exists, so the default took its place",
    );
    assert_loads(
        json!({
            "bag": [17, 5], "counts": {"17": 1, "18": 4}, "hand": 17, "spare": 17,
            "recipes": [{"makes": 0}, {"makes": 17}], "favourite": 17, "pair": [17, 6],
        }),
        json!({
            "bag": [5], "counts": {"2": 4}, "hand": 1, "spare": null,
            "recipes": [{"makes": 0}], "favourite": null, "pair": [0, 6],
        }),
        &[
            &format!("bag[0]: {removed}"),
            &format!("counts[ItemId(17)]: {removed}"),
            &format!("hand: {replaced}"),
            &format!("spare: {removed}"),
            &format!("recipes[1]: {removed}"),
            &format!("favourite: {removed}"),
            &format!("pair.1: {replaced}"),
        ],
    );
    assert_loads(
        json!({"recipes": [{"makes": 18}], "favourite": 18}),
        json!({"recipes": [{"makes": 2}], "favourite": 2}),
        &[],
    );
}
