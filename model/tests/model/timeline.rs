use savewright_model::{
    Action, Fingerprint, Join, Literal, Member, Place, Release, Step, Timeline, Version,
};

use super::*;

fn release(version: u32, schema: Schema) -> Release {
    let fingerprint = Fingerprint(u64::MAX - u64::from(version));
    let first = Release::first(Schema { version: version.into(), ..schema }, fingerprint);
    Release {
        oldest_reader: version.min(2).into(),
        parent: (version > 1).then(|| (version - 1).into()),
        ..first
    }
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
    let renumbered = [(pet(Member::Variant(2)), Member::Variant(-5))].into();
    releases[2].step =
        Step { renamed_types: [("Cat".into(), "Pet".into())].into(), renumbered, actions };
    let (step, rules) = (releases[2].step.clone(), vec!["custom Pet".into()]);
    releases[3].joins.push(Join { from: 1.into(), fingerprint: Fingerprint(7), step, rules });
    releases[2].rules = vec!["custom Pet".into(), "fill Pet.Cat.lives = -3".into()];
    let timeline = Timeline::new(releases).unwrap();
    assert_eq!(Timeline::from_bytes(&timeline.to_bytes()), Ok(timeline));
}

#[test]
fn a_type_is_stored_only_when_it_changes() {
    let size = |count| Timeline::new(releases()[..count].to_vec()).unwrap().to_bytes().len();
    // The root's name, three versions with their fingerprints, and seven empty lists.
    assert_eq!(size(3) - size(2), 2 + (13 + 13 + 4) + 7);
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

/// Each line is a version, its parent, and the versions that join it.
fn branching(lines: &[&str]) -> Timeline {
    let release = |(index, line): (usize, &&str)| {
        let names = Vec::from_iter(line.split(' ').map(|name| name.parse::<Version>().unwrap()));
        let schema = Schema { version: names[0], ..schema(Vec::new(), Vec::new()) };
        let join = |from: &Version| Join {
            from: *from,
            fingerprint: Fingerprint(0),
            step: Step::default(),
            rules: Vec::new(),
        };
        let (parent, joins) = (names.get(1).copied(), names.iter().skip(2).map(join).collect());
        Release { parent, joins, ..Release::first(schema, Fingerprint(index as u64)) }
    };
    let timeline = Timeline::new(lines.iter().enumerate().map(release).collect()).unwrap();
    Timeline::from_bytes(&timeline.to_bytes()).unwrap()
}

fn way(timeline: &Timeline, from: &str) -> String {
    let ends = timeline.steps_from(from.parse().unwrap()).map(|link| link.new.version.to_string());
    Vec::from_iter(ends).join(" ")
}

#[test]
fn a_save_stays_on_the_main_line_or_takes_the_first_step_out_of_its_branch() {
    let timeline =
        branching(&["1", "2 1", "1.1 1", "1.2 1.1", "3 2 1.2", "1.3 1.2", "3b 2", "4 3 1.3 3b"]);
    let ways = ["1", "1.1", "1.2", "1.3", "3b", "4"].map(|from| way(&timeline, from));
    assert_eq!(ways, ["2 3 4", "1.2 3 4", "3 4", "4", "4", ""]);
    assert_eq!(timeline.loose_ends().count(), 0);
    let step = timeline.next("1.3".parse().unwrap()).unwrap().id();
    assert_eq!(
        [step.to_string(), step.module(), step.hooks_type()],
        ["1.3 -> 4", "v1_3_to_v4", "V1_3ToV4"]
    );
}

#[test]
fn only_the_end_of_a_branch_needs_a_join() {
    let timeline = branching(&["1", "2 1", "1.1 1", "1.2 1.1", "2b 1"]);
    assert_eq!(timeline.current().schema.version.to_string(), "2");
    assert_eq!(Vec::from_iter(timeline.loose_ends().map(|end| end.to_string())), ["1.2", "2b"]);
}

#[test]
fn the_fingerprint_chooses_among_versions_with_one_number() {
    let timeline = branching(&["1", "2 1", "2b 1", "3 2 2b"]);
    let find =
        |fingerprint| timeline.find(2.into(), fingerprint).unwrap().schema.version.to_string();
    assert_eq!([Some(1), Some(2), Some(9), None].map(find), ["2", "2b", "2", "2"]);
}

#[test]
fn retiring_keeps_the_identity_and_the_branches_of_the_first_number() {
    let timeline = branching(&["1", "2 1", "1.1 1", "2b 1", "3 2 1.1 2b"]).since(2.into()).unwrap();
    let names = timeline.releases().iter().map(|release| release.schema.version.to_string());
    assert_eq!(Vec::from_iter(names), ["2b", "2", "3"]);
    assert_eq!((timeline.identity(), &*way(&timeline, "2b")), ("R", "3"));
}

#[test]
fn a_hotfix_lies_between_two_numbers() {
    let hotfix = Version::new(4, 1);
    assert!(hotfix > 4 && hotfix < 5 && hotfix != 4 && Version::new(4, 0) == 4);
    assert!("4.10".parse::<Version>().unwrap() > "4.9".parse::<Version>().unwrap());
}
