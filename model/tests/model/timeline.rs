use savewright_model::{
    Action, Fingerprint, Literal, Member, Place, Release, Step, StepId, Timeline,
};

use super::*;

fn release(version: u32, schema: Schema) -> Release {
    let fingerprint = Fingerprint(u64::MAX - u64::from(version));
    let first = Release::first(Schema { version: version.into(), ..schema }, fingerprint);
    Release { oldest_reader: version.min(2).into(), ..first }
}

/// `Pet` comes, stays and goes, and the root is renamed.
fn releases() -> Vec<Release> {
    let with_pet = || schema(vec![plain(named("Pet"))], vec![("Pet", TypeDef::Struct(Vec::new()))]);
    let types = [("Game", TypeDef::Struct(vec![plain(U8)]))].into_iter().collect();
    let renamed = Schema { root: "Game".into(), version: 0.into(), types };
    let schemas = [schema(Vec::new(), Vec::new()), with_pet(), with_pet(), renamed];
    (1..).zip(schemas).map(|(version, schema)| release(version, schema)).collect()
}

#[test]
fn every_version_survives_the_trip() {
    let mut releases = releases();
    let pet = |member| Place::new("Pet", member);
    let actions = vec![
        Action::Drop(pet(Member::Flag(3))),
        Action::Move {
            from: vec![pet(Member::Field(1)), pet(Member::Field(300))],
            to: vec![pet(Member::Field(2))],
        },
        Action::Custom(pet(Member::Whole)),
        Action::Convert(pet(Member::Variant(-1))),
        Action::Replace { from: pet(Member::Other), to: pet(Member::Variant(0)) },
        Action::Prune(pet(Member::Whole)),
        Action::Adapt(pet(Member::Field(5))),
        Action::Fill(
            pet(Member::Field(6)),
            Literal::map(vec![(Literal::Int(1), Literal::Bool(true))]),
        ),
        Action::Clamp(pet(Member::Field(4))),
        Action::Fill(pet(Member::VariantField(-2, 7)), Literal::Int(-3)),
    ];
    releases[2].step = Step { renamed_types: [("Cat".into(), "Pet".into())].into(), actions };
    releases[2].rules = vec!["custom Pet".into(), "fill Pet.Cat.lives = -3".into()];
    let timeline = Timeline::new(releases).unwrap();
    assert_eq!(Timeline::from_bytes(&timeline.to_bytes()), Ok(timeline));
}

#[test]
fn a_type_is_stored_only_when_it_changes() {
    let size = |count| Timeline::new(releases()[..count].to_vec()).unwrap().to_bytes().len();
    // The root's name, the fingerprint, the version, the oldest reader and five empty lists.
    assert_eq!(size(3) - size(2), 2 + 10 + 2 + 2 + 5);
}

#[test]
fn the_identity_is_the_first_name_and_versions_count_from_one() {
    let timeline = Timeline::new(releases()).unwrap();
    assert_eq!((timeline.identity(), &*timeline.current().schema.root), ("R", "Game"));
    let found = [0, 1, 4, 5]
        .map(|number| timeline.get(number.into()).map(|each| each.schema.version.major));
    assert_eq!(found, [None, Some(1), Some(4), None]);
}

#[test]
fn gaps_and_empty_histories_are_refused() {
    assert_eq!(Timeline::new(Vec::new()), None);
    assert_eq!(Timeline::new(releases()[1..].to_vec()), None);
    assert!(Timeline::from_bytes(&[0]).is_err());
}

#[test]
fn a_version_is_found_by_its_name_wherever_it_stands() {
    let [one, hotfix, three, four] = ["1", "1.1", "3", "4"].map(|name| name.parse().unwrap());
    let mut releases = releases();
    releases[1].schema.version = hotfix;
    let timeline = Timeline::from_bytes(&Timeline::new(releases).unwrap().to_bytes()).unwrap();
    let name = |release: Option<&Release>| release.map(|release| release.schema.version);
    assert_eq!(name(timeline.get(three)), Some(three));
    assert_eq!(name(timeline.get(2.into())), None);
    assert_eq!(
        [one, hotfix, three].map(|own| name(timeline.before(own))),
        [None, Some(one), Some(hotfix)]
    );
    assert_eq!(name(timeline.after(three).first()), Some(four));

    let (old, new) = timeline.steps_from(hotfix).next().unwrap();
    let step = StepId::between(&old.schema, &new.schema);
    assert_eq!(
        [step.to_string(), step.module(), step.hooks_type()],
        ["1.1 -> 3", "v1_1_to_v3", "V1_1ToV3"]
    );
}
