//! A list, a set or a map starts with its written default, and stays empty once it is emptied.

use savewright::sync::Merge;
use savewright::{Format, Options, Save, Stamp, from_bytes};
use savewright_tests::reshaped::{Keep, Kit, Mood, history};

fn emptied() -> Keep {
    Keep {
        nickname: Vec::new(),
        kit: Kit { dice: Vec::new(), marks: [].into(), pages: [].into(), rows: Default::default() },
        purse: [].into(),
        gifts: Vec::new(),
        mood: Mood::Glad { tunes: Vec::new() },
        ..Keep::default()
    }
}

#[test]
fn a_new_value_has_the_defaults() {
    let Keep { kit, purse, gifts, mood, .. } = Keep::default();
    assert_eq!((kit.dice, kit.marks), (vec![1, 2], [-1, 3].into()));
    assert_eq!(kit.pages, [(1, vec![]), (2, vec!["b".into()])].into());
    assert_eq!(kit.rows, [vec![1], vec![]]);
    assert_eq!(purse, [("gems".into(), 1), ("gold".into(), 5)].into());
    assert_eq!((gifts, mood), (vec!["new".into()], Mood::Glad { tunes: vec![0.5] }));
}

#[test]
fn json_takes_the_default_of_each_member_that_it_lacks() {
    for json in ["{}", r#"{"kit": {}, "mood": "Glad"}"#, r#"{"mood": {"Glad": {}}}"#] {
        assert_eq!(Keep::from_json(json).unwrap(), Keep::default(), "{json}");
    }
    let kit = Kit::from_json(r#"{"dice": [], "marks": [7]}"#).unwrap();
    assert_eq!(kit, Kit { dice: Vec::new(), marks: [7].into(), ..Kit::default() });
}

#[test]
fn an_old_save_takes_the_default_or_the_fill() {
    let new = savewright::migrate(history::v1::Keep::default()).unwrap().value;
    assert_eq!((new.kit, new.purse), (Kit::default(), Keep::default().purse));
    assert_eq!(new.gifts, ["old", "friend"]);
}

#[test]
fn a_load_and_a_salvage_give_what_was_saved() {
    let changed = Keep { gifts: vec!["mine".into()], ..emptied() };
    for value in [emptied(), changed, Keep::default()] {
        for format in [Format::Binary, Format::Json] {
            let bytes = Options::new().format(format).to_bytes(&value).unwrap();
            assert_eq!(from_bytes::<Keep>(&bytes).unwrap().value, value);
            assert_eq!(Options::new().salvage::<Keep>(&bytes).unwrap().value, value);
        }
    }
}

#[test]
fn the_lenient_reader_keeps_an_empty_collection_too() {
    // An unknown field sends the payload through the transcoder.
    let payload = [emptied().encode().unwrap(), vec![0xf8, 0x07, 1]].concat();
    assert_eq!(Keep::decode(&payload).unwrap(), emptied());
}

#[test]
fn salvage_of_damaged_json_adds_no_default_to_the_sections_that_it_reads() {
    let value = Keep { gifts: vec!["mine".into()], ..emptied() };
    let text = String::from_utf8(Options::new().format(Format::Json).to_bytes(&value).unwrap());
    let damaged = text.unwrap().replace(r#""rank": 0"#, r#""rank": "high""#);
    let salvaged = Options::new().salvage::<Keep>(damaged.as_bytes()).unwrap();
    assert_eq!((salvaged.value, salvaged.warnings.len()), (value, 1));
}

fn merged(a: &[u8], b: &[u8], ancestors: &[&[u8]]) -> Keep {
    match Options::new().merge::<Keep>(a, b, ancestors).unwrap() {
        Merge::Saved(bytes) => from_bytes(&bytes).unwrap().value,
        Merge::Conflict(places) => panic!("{places:?}"),
    }
}

#[test]
fn a_merge_brings_no_default_back() {
    let base = savewright::to_bytes(&emptied()).unwrap();
    let header = from_bytes::<Keep>(&base).unwrap().header;
    let with_mark = |marks: &[i8]| {
        let mut value = emptied();
        value.kit.marks.extend(marks);
        value
    };
    let [a, b] = [[7], [8]].map(|marks| {
        Options::new().stamp(Stamp::after(&header)).to_bytes(&with_mark(&marks)).unwrap()
    });
    assert_eq!(merged(&a, &b, &[&base]), with_mark(&[7, 8]));
}

#[test]
fn two_playthroughs_add_up_from_the_default() {
    let with_gold = |gold| Keep {
        purse: [("gems".into(), 1), ("gold".into(), gold)].into(),
        ..Keep::default()
    };
    let [a, b] = [15, 7].map(|gold| savewright::to_bytes(&with_gold(gold)).unwrap());
    assert_eq!(merged(&a, &b, &[]), with_gold(17));
}
