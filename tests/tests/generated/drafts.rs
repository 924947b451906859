//! A tester's save, from a draft of a version that was released with more rules or fields.

use savewright::__tools::{Document, Transcoder};
use savewright::{
    Error, ErrorKind, Format, Limits, Options, Save, WarningKind, from_bytes, migrate,
};
use savewright_compiler::driver;
use savewright_compiler::project::Project;
use savewright_tests::tavern::{Inn, history};

const HISTORY: &str = include_str!("../../fixtures/tavern/schemas/inn.history");

/// Version 2 before it had any new field.
const SECOND: &str = "
    save Inn version 2 {
        1 day: u32  2 guests: list<Guest>  3 rooms: map<u8, Room> @split  4 level: u32
        5 mood: Mood  9 card: Card  /*Inn*/
    }
    struct Card { 1 name: string /*Card*/ }
    struct Guest { 1 name: string /*Guest*/ }
    struct Room { 1 beds: u8 /*Room*/ }
    enum Mood { 0 Quiet  1 Merry { 1 songs: u8 /*Merry*/ } }";

const DATA: &str =
    r#"{"day": 50, "guests": [{"name": "Al"}, {}], "mood": {"Merry": {"songs": 1}}}"#;

/// The save that a build of this draft writes.
fn save_of(version: u32, schema: &str, rules: &str, data: &str, format: Format) -> Vec<u8> {
    let released = HISTORY.split(&format!("\nversion {version}\n")).next().unwrap();
    let (from, mut project) = (version - 1, Project::default());
    let schema = format!("{schema}\nmigration {from} -> {version} {{ {rules} }}");
    project.put("schemas/inn.history".as_ref(), released.as_bytes());
    project.put("schemas/inn.saveschema".as_ref(), schema.as_bytes());
    let project = savewright_compiler::edit::scaffold(project, &[]).project;
    let outcome = driver::check(&project, &driver::Options::default());
    let checked = outcome.checked.unwrap_or_else(|| panic!("{:#?}", outcome.diagnostics));
    let (timeline, limits) = (&checked.roots[0].timeline, Limits::default());
    let payload = Transcoder::of_root(&timeline.current().schema).from_json(data, &limits);
    let document = Document::golden(timeline, timeline.current(), payload.unwrap());
    document.into_bytes(&Options::new().format(format)).unwrap()
}

fn second(edits: &[(&str, &str)], rules: &str, data: &str) -> Vec<u8> {
    let schema = edits.iter().fold(SECOND.to_owned(), |text, (from, to)| text.replace(from, to));
    save_of(2, &schema, rules, data, Format::Binary)
}

/// A draft of version 3, whose release has the rules `custom Card` and `custom Guest`.
fn third(card: &str, rules: &str) -> Vec<u8> {
    let schema = (SECOND.replace("version 2", "version 3").replace("/*Card*/", card))
        .replace("/*Inn*/", "7 is_open: bool  8 keeper: Guest")
        .replace("/*Guest*/", "2 title: string?  3 thirst: u8 = 5  4 seat: vec2?")
        .replace("/*Merry*/", "2 dances: u8");
    save_of(3, &schema, rules, DATA, Format::Binary)
}

#[track_caller]
fn refusal(bytes: &[u8]) -> Error {
    let error = from_bytes::<Inn>(bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::SchemaMismatch, "{error}");
    assert_eq!(Options::new().preview::<Inn>(bytes).unwrap_err().message(), error.message());
    error
}

#[test]
fn a_field_that_came_later_gets_its_fill_as_in_a_released_save() {
    let bytes = second(&[], "drop Inn.debt", DATA);
    let loaded = from_bytes::<Inn>(&bytes).unwrap();
    assert_eq!(loaded.warnings[0].kind, WarningKind::OtherSchema);
    let inn = loaded.value;
    assert_eq!(inn, migrate(history::v1::Inn::from_json(DATA).unwrap()).unwrap().value);
    let guest = &inn.guests[1];
    assert_eq!((inn.is_open, guest.title.as_deref(), guest.thirst), (true, Some("Sir"), 0));
    assert_eq!((guest.seat, inn.keeper.thirst), (Some([1.0, 2.0]), 5));
    assert_eq!(Options::new().preview::<Inn>(&bytes).unwrap().summary, Some(inn.card));
}

#[test]
fn a_fill_that_the_draft_had_does_not_overwrite_what_the_tester_saved() {
    let rules = "drop Inn.debt  fill Inn.is_open = true";
    let bytes = second(&[("/*Inn*/", "7 is_open: bool")], rules, DATA);
    let inn = from_bytes::<Inn>(&bytes).unwrap().value;
    assert_eq!((inn.is_open, inn.guests[0].thirst), (false, 0));
}

#[test]
fn a_fill_that_came_after_its_field_is_refused_with_the_way_out() {
    let bytes = second(&[("/*Inn*/", "7 is_open: bool")], "drop Inn.debt", DATA);
    assert_eq!(
        refusal(&bytes).message(),
        "the save comes from another draft or branch of version 2, and never went through `fill \
         Inn.is_open = true`; go back to a save from before version 2, such as the original in \
         `Slot::kept`, or let the game take this one as it is with `Slot::salvage` or \
         `Options::salvage`"
    );
    let inn = Options::new().salvage::<Inn>(&bytes).unwrap().value;
    assert_eq!((inn.day, inn.is_open, inn.guests[0].thirst), (50, false, 0));
}

#[test]
fn a_draft_that_dropped_what_the_release_keeps_is_refused() {
    let bytes = second(&[("4 level: u32", "")], "drop Inn.debt  drop Inn.level", DATA);
    assert!(refusal(&bytes).message().contains("other migration rules"));
}

#[test]
fn a_hook_that_came_later_is_not_skipped() {
    let missed = |rules| refusal(&third("2 guests: u32", rules)).to_string();
    assert!(missed("custom Card").contains("never went through `custom Guest`"));
    assert!(missed("").contains("never went through `custom Card`"));
}

#[test]
fn the_same_hooks_pass_unless_they_could_set_a_field_that_came_later() {
    let rules = "custom Card  custom Guest";
    // It lacks `Room.is_clean`, which no hook can reach.
    assert_eq!(from_bytes::<Inn>(&third("2 guests: u32", rules)).unwrap().value.day, 50);
    assert!(refusal(&third("", rules)).message().contains("the field `guests` of `Card`"));
}

#[test]
fn json_of_a_draft_is_refused_if_the_step_has_rules() {
    let bytes = save_of(2, SECOND, "drop Inn.debt", DATA, Format::Json);
    assert!(refusal(&bytes).message().contains("as JSON it cannot show"));
    assert_eq!(Options::new().salvage::<Inn>(&bytes).unwrap().value.day, 50);
}
