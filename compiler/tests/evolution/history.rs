//! The history's text, and what can happen to it.

use savewright_compiler::{diff, edit};
use savewright_model::Fingerprint;

use super::{HISTORY, Team};

const VERSIONS: [&str; 3] = [
    "save Game version 1 { 1 hero: Hero  2 pets: list<Pet>  3 tool: Tool }
     struct Hero { 1 hp: u16  2 mana: u16  3 gold: u32  4 level: u8 }
     struct Pet { 1 name: string }
     enum Tool { 0 Hand  1 Sling }",
    "save Game version 2 { 1 hero: Hero  2 pets: list<Pet>  3 tool: Tool }
     struct Hero { 1 health: u32  4 level: u8 @range(0..=60)  5 wallet: Wallet  6 trained: bool }
     struct Wallet { 1 gold: u64 }
     struct Pet { 1 name: string }
     enum Tool { 0 Hand  1 Sling }
     migration 1 -> 2 {
         rename Hero.hp -> health, drop Hero.mana // Spells are free now.
         move Hero.gold -> Hero.wallet.gold
         clamp Hero.level
         fill Hero.trained = true
     }",
    "save Game version 3 { 1 hero: Hero  2 pets: list<Pal>  3 tool: Tool }
     struct Hero { 1 health: u32  4 level: u8 @range(0..=60)  5 wallet: Wallet  6 trained: bool }
     struct Wallet { 1 gold: u64 }
     struct Pal { 1 name: string = \"`Rex`\" }
     enum Tool { 0 Hand  2 Bow { 1 pull: u8 } }
     migration 2 -> 3 { rename Pet -> Pal  replace Tool.Sling -> Hand }",
];

fn codes_with(history: impl AsRef<[u8]>, team: &Team) -> String {
    team.clone().put(HISTORY, history).codes()
}

/// Games commit this text, fingerprints included, so it must never change.
#[test]
fn each_version_holds_only_what_changed() {
    insta::assert_snapshot!("history", Team::after(&VERSIONS).text(HISTORY));
}

#[test]
fn each_fingerprint_is_that_of_the_whole_schema() {
    let mut previous = None;
    for release in Team::after(&VERSIONS).root().timeline.releases() {
        previous = Some(Fingerprint::of(&release.schema, &release.rules, previous));
        assert_eq!(previous, Some(release.fingerprint));
    }
}

#[test]
fn the_log_says_what_each_change_does_to_old_saves() {
    let root = Team::after(&VERSIONS).root();
    let steps = root.timeline.steps();
    let lines = steps.map(|link| diff::describe(link.old, link.new, link.step));
    insta::assert_snapshot!(
        "log",
        lines.map(|lines| lines.join("\n") + "\n\n").collect::<String>()
    );
}

#[test]
fn the_log_tells_of_adapted_and_pruned_values() {
    let root = Team::after(&[
        "save G version 1 { 1 a: N?  2 b: u16 }  newtype N = u8",
        "save G version 2 { 1 a: list<N>  2 b: u8  3 c: map<u8, u8> = {1: 2} }  newtype N = u8
         migration 1 -> 2 { adapt G.a  clamp G.b  prune N }",
    ])
    .root();
    let link = root.timeline.steps().last().unwrap();
    assert_eq!(
        diff::describe(link.old, link.new, link.step),
        [
            "Changed `G.a` from `N?` to `list<N>`; old values are adapted.",
            "Changed `G.b` from `u16` to `u8`; old values are clamped.",
            "Added field `G.c: map<u8, u8> = {1: 2}`.",
            "A hook converts or removes each `N` of old saves.",
        ]
    );
}

#[test]
fn layout_comments_and_encodings_are_not_edits() {
    let team = Team::after(&VERSIONS);
    let text = team.text(HISTORY);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        utf16,
        Vec::from(text.replace('\n', "\r\n")),
        Vec::from(format!("\u{feff}{}", text.trim_end())),
        Vec::from(text.replace("    ", "\t").replace("\n\n", "\n")),
        Vec::from(text.replace('\n', " // note\n")),
        Vec::from(text.replace('\n', " /* note */\n")),
        Vec::from(text.replace("    1 hp: u16\n    2 mana: u16", "2 mana: u16, 1 hp: u16 @box")),
    ] {
        assert_eq!(codes_with(&bytes, &team), "", "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn an_append_keeps_the_encoding_and_every_earlier_byte() {
    let mut team = Team::after(&VERSIONS[..2]);
    let encode = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    };
    let cut = encode(team.text(HISTORY).trim_end());
    team.put(HISTORY, cut).edit(VERSIONS[2]);
    let writes = edit::release(&team.project, &team.check(), |_| true).writes;
    assert_eq!(writes[0].bytes, encode(Team::after(&VERSIONS).text(HISTORY)));
}

#[test]
fn the_loss_of_any_line_of_meaning_is_an_edit() {
    let team = Team::after(&VERSIONS);
    let lines: Vec<_> = team.text(HISTORY).lines().collect();
    let has_meaning = |at: &usize| !lines[*at].is_empty() && !lines[*at].contains("//");
    for at in (0..lines.len()).filter(has_meaning) {
        let history = [&lines[..at], &lines[at + 1..]].concat().join("\n");
        assert_eq!(codes_with(history, &team), "history-edited", "{}", lines[at]);
    }
}

#[test]
fn a_change_of_meaning_is_an_edit() {
    let team = Team::after(&VERSIONS);
    for (from, to) in [
        ("hp: u16", "hp: u8"),
        ("mana", "magic"),
        ("gold: u64", "gold: Wallet"),
        ("struct Wallet {\n    1 gold: u64", "newtype N = N\nstruct Wallet { 1 gold: N = 1"),
        ("= true", "= false"),
        ("drop Hero", "custom Hero"),
        ("migration 1 -> 2", "migration 2 -> 3"),
        ("\nversion 2\n", "\nversion 2\nstruct Spare {}\n"),
        ("\nversion 2\n", "\nstruct Spare {}\nversion 2\n"),
    ] {
        let history = team.text(HISTORY).replace(from, to);
        assert_eq!(codes_with(history, &team), "history-edited", "{to}");
    }
}

#[test]
fn no_cut_goes_unnoticed() {
    let team = Team::after(&VERSIONS);
    let text = team.text(HISTORY).trim_end();
    for end in (0..text.len()).step_by(7) {
        assert_ne!(codes_with(&text[..end], &team), "", "{end}");
    }
}

#[test]
fn a_copy_of_a_history_is_refused() {
    let mut team = Team::after(&VERSIONS);
    let copy = team.text(HISTORY).to_owned();
    assert_eq!(team.put("schemas/game copy.history", copy).codes(), "history-edited");
}

#[test]
fn a_new_root_cannot_overwrite_a_history_that_has_its_file_name() {
    let history = Team::after(&["save Game version 1 {}"]).text(HISTORY).to_owned();
    let mut team = Team::default();
    team.put("schemas/world.history", history).edit("save Game version 1 {}");
    assert_eq!(team.codes(), "");
    team.edit("save Game version 1 {}  save World version 1 {}");
    assert_eq!(team.codes(), "name-duplicate");
}

#[test]
fn a_merge_that_stopped_in_both_files_gives_one_error_for_each() {
    let [first, second] = [1, 2].map(|version| format!("save Game version {version} {{}}\n"));
    let mut team = Team::after(&[&first]);
    let history = format!("{}<<<<<<< HEAD\n", team.text(HISTORY));
    team.put(HISTORY, history)
        .edit(&format!("<<<<<<< HEAD\n{first}=======\n{second}>>>>>>> main\n"));
    assert_eq!(team.codes(), "history-edited syntax");
}
