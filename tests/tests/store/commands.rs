use std::collections::BTreeSet;
use std::fs;

use savewright::sync::{Relation, compare};
use savewright::{Format, Options, Save, from_bytes, to_bytes};
use savewright_tests::{Ran, Scratch, pets_branch, repository};

use super::*;

/// A folder with the game's schemas under `game/`, and none of its own.
fn desk() -> Scratch {
    let desk = Scratch::empty();
    for file in ["schemas/game.saveschema", "schemas/game.history", "src/migrations/v1_to_v2.rs"] {
        let original = repository().join("tests/fixtures/pets_v3").join(file);
        desk.write(&format!("game/{file}"), fs::read(original).unwrap());
    }
    desk
}

fn bytes(desk: &Scratch, name: &str) -> Vec<u8> {
    fs::read(desk.path(name)).unwrap()
}

/// Enough bytes that do not compress for a delta to be worth it.
fn noise() -> Vec<u8> {
    (0..100_000u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

/// How sync sees the first file against the second.
fn relation(desk: &Scratch, local: &str, remote: &str) -> Relation {
    let header = |name| Options::new().header(&bytes(desk, name)).unwrap();
    compare(&header(local), &header(remote))
}

/// A desk with 1.sav, 2.sav and 3.sav, which one slot held in turn, with that much gold.
fn desk_with_saves() -> Scratch {
    let (desk, store) = (desk(), Store::in_memory());
    let mut slot = slot(&store);
    for gold in 1..=3 {
        slot.save(&game(gold)).unwrap();
        desk.write(&format!("{gold}.sav"), slot.export().unwrap());
    }
    desk
}

#[test]
fn support_mends_a_players_save_and_the_game_loads_it() {
    let desk = desk();
    let mut slot = slot(&Store::open(desk.path("")).unwrap());
    slot.attach("thumbnail", [0x89, 0, 0xff]);
    let saved = slot.save(&game(5)).unwrap();

    desk.write("player.json", desk.savewright("show quick.sav").exited(0).stdout);
    desk.replace("player.json", "\"gold\": 5", "\"gold\": 500");
    desk.savewright("convert player.json new.sav").exited(1).said("the game's folder");
    desk.savewright("convert player.json quick.sav").exited(0);

    let loaded = slot.load().unwrap();
    assert_eq!(loaded.value, Game { gold: 500, ..game(5) });
    let (old, new) = (saved.header, loaded.header);
    assert_eq!((new.playthrough, new.saved_at), (old.playthrough, old.saved_at));
    assert_eq!((new.parent, new.generation), (Some(old.revision), old.generation + 1));
    assert_eq!((&loaded.attachments["thumbnail"], loaded.warnings), (&vec![0x89, 0, 0xff], vec![]));
}

#[test]
fn convert_keeps_the_version_and_gives_back_the_same_bytes() {
    let desk = desk();
    desk.write("old.json", old_save(2.5));
    for words in
        ["-C game convert old.json a.sav", "convert a.sav b.JSON", "-C game convert b.JSON b.sav"]
    {
        desk.savewright(words).exited(0);
    }
    assert_eq!(bytes(&desk, "a.sav"), bytes(&desk, "b.sav"));
    let loaded = from_bytes::<Game>(&bytes(&desk, "b.sav")).unwrap();
    assert_eq!((loaded.header.version, loaded.value.gold, loaded.warnings), (1, 3, vec![]));
}

#[test]
fn command_writes_and_opens_zstd() {
    let desk = desk();
    desk.write("a.sav", to_bytes(&Game { blob: vec![7; 100_000], ..game(1) }).unwrap());
    desk.savewright("convert --compression zstd a.sav b.sav").exited(0);
    assert!(bytes(&desk, "b.sav").len() < bytes(&desk, "a.sav").len());
    desk.savewright("convert b.sav c.sav").exited(0);
    assert_eq!(bytes(&desk, "c.sav"), bytes(&desk, "a.sav"));
}

#[test]
fn mistake_in_an_edit_is_placed_and_leaves_the_output_alone() {
    let desk = desk();
    desk.write("a.sav", "precious");
    desk.write("a.json", old_save(1.0).replace("\"gold\"", "\n\"glod\""));
    let ran = desk.savewright("-C game convert a.json a.sav").exited(1);
    ran.said("a.json").said("did you mean \"gold\"").said("line 2");
    assert_eq!(desk.read("a.sav"), "precious");
}

#[test]
fn verify_reports_every_file() {
    let (desk, (storage, _)) = (desk(), saved([1]));
    desk.write("good.sav", storage.get(FILE).unwrap());
    desk.write("bad.sav", damage(&storage, FILE));
    desk.write("good.json", old_save(1.0));
    desk.write("rich.json", old_save(2e6).replace("\"version\": 1", "\"version\": 3"));
    desk.savewright("verify good.sav").exited(0).said("ok: good.sav: Game version 3");
    let ran =
        desk.savewright("-C game verify bad.sav none.sav rich.json good.json good.sav").exited(1);
    let ran =
        ran.said("bad.sav: the save is damaged").said("rich.json: gold: ").said("2 sound, 3 not");
    let verdicts = ran.stdout.lines().map(|line| line.split(':').next().unwrap());
    assert!(verdicts.eq(["error", "error", "error", "ok", "ok"]), "{}", ran.stdout);
}

#[test]
fn text_from_a_save_sends_no_escape_codes() {
    let (desk, evil) = (desk(), "\u{1b}[2J\u{9b}");
    let value = Game { summary: v3::Summary { place: evil.into() }, ..game(1) };
    desk.write("a.sav", Options::new().attach(evil, []).to_bytes(&value).unwrap());
    desk.write("b.json", old_save(1.0).replace("Game", "\\u001b[2J\\u009b"));
    for (words, status) in
        [("show a.sav", 0), ("-C game show b.json", 1), ("-C game verify b.json", 1)]
    {
        let Ran { stdout, stderr, .. } = desk.savewright(words).exited(status).said("[2J");
        assert!(!(stdout + &stderr).contains(['\u{1b}', '\u{9b}']), "{words}");
    }
}

#[test]
fn signed_save_can_be_mended_only_with_its_key() {
    let (desk, options) = (desk(), Options::new().key("secret"));
    desk.write("key", "secret");
    desk.write("a.sav", options.to_bytes(&game(1)).unwrap());
    desk.savewright("convert a.sav a.json").exited(0).said("signature is dropped");
    desk.savewright("-C game convert a.json unsigned.sav").exited(0);
    desk.savewright("verify --key-file key unsigned.sav").exited(1).said("not signed");
    desk.savewright("-C game convert --key-file key a.json signed.sav").exited(0);
    assert_eq!(options.from_bytes::<Game>(&bytes(&desk, "signed.sav")).unwrap().value, game(1));
}

#[test]
fn signed_save_is_replaced_only_by_one_with_the_same_key() {
    let (desk, options) = (desk(), Options::new().key("secret"));
    let signed = options.to_bytes(&game(1)).unwrap();
    desk.write("key", "secret");
    desk.write("typed", "secret\n");
    desk.write(FILE, &signed);
    desk.write("copy.sav", &signed);
    desk.write("edit.json", old_save(7.0));
    for (words, reason) in [
        ("convert edit.json", "pass its key"),
        ("convert --compression none quick.sav", "pass its key"),
        ("salvage copy.sav", "pass its key"),
        ("convert --key-file typed edit.json", "not signed with the key"),
    ] {
        desk.savewright(&format!("-C game {words} quick.sav")).exited(1).said(reason);
        assert_eq!(bytes(&desk, FILE), signed, "{words}");
    }
    for (len, input) in [(signed.len() / 2, "edit.json"), (20, "copy.sav")] {
        desk.write("cut.sav", &signed[..len]);
        desk.savewright(&format!("-C game convert {input} cut.sav")).exited(1).said("pass its key");
    }
    desk.savewright("convert --key-file key copy.sav cut.sav").exited(0);

    desk.savewright("-C game convert --key-file key edit.json quick.sav").exited(0);
    assert_eq!(options.from_bytes::<Game>(&bytes(&desk, FILE)).unwrap().value.gold, 7);
    let unkeyed = desk.savewright("verify quick.sav").exited(0);
    unkeyed.said("checked: checksums, constraints; not checked: signature");
    desk.savewright("verify --key-file key quick.sav").exited(0).said("constraints, signature;");
}

#[test]
fn replaced_save_stays_in_its_slot_however_long_the_game_goes_on() {
    let desk = desk();
    let store = Store::open(desk.path("saves")).unwrap().with_deltas();
    let (mut slot, blob) = (slot(&store), noise());
    for gold in [1, 2] {
        slot.save(&Game { blob: blob.clone(), ..game(gold) }).unwrap();
    }
    for gold in [7.0, 8.0] {
        desk.write("edit.json", old_save(gold));
        desk.savewright("-C game convert edit.json saves/quick.sav").exited(0).said(".aside");
    }
    slot.load().unwrap();
    for gold in 10..15 {
        slot.save(&game(gold)).unwrap();
    }
    let kept = slot.kept().unwrap().into_iter().filter(|kept| kept.kind() == KeptKind::SetAside);
    let gold: Vec<_> = kept.map(|kept| slot.load_kept(&kept).unwrap().value.gold).collect();
    assert_eq!(gold, [7, 2]);
}

#[test]
fn save_of_another_branch_keeps_its_fingerprint_and_its_schema() {
    let desk = desk();
    let theirs = to_bytes(&pets_branch::Game::default()).unwrap();
    desk.write(FILE, &theirs);
    let shown = desk.savewright("show quick.sav").exited(0).stdout;
    desk.write("shown.json", &shown);
    desk.savewright("-C game convert shown.json quick.sav").exited(0);
    assert_eq!(bytes(&desk, FILE), theirs);

    desk.replace("shown.json", "\"gold\": 0", "\"gold\": 9");
    desk.savewright("-C game convert shown.json quick.sav").exited(0);
    let loaded = from_bytes::<pets_branch::Game>(&bytes(&desk, FILE)).unwrap();
    assert_eq!((loaded.value.gold, loaded.warnings), (9, vec![]));
}

#[test]
fn json_of_another_draft_never_passes_for_the_release() {
    let desk = desk();
    let stamp = r#""fingerprint": "00000000000000aa""#;
    let header = format!(r#""root": "Game", "version": 3, {stamp}"#);
    desk.write("draft.json", format!(r#"{{"savewright": {{{header}}}, "data": {{"gold": 5}}}}"#));
    for command in ["convert", "salvage"] {
        let ran = desk.savewright(&format!("-C game {command} draft.json new.sav")).exited(1);
        ran.said("another draft or branch of version 3");
        assert!(!desk.path("new.sav").exists());
    }
    for command in ["show", "salvage"] {
        desk.savewright(&format!("-C game {command} draft.json")).exited(0).said(stamp);
    }
    desk.replace("draft.json", &format!(", {stamp}"), "");
    desk.savewright("-C game convert draft.json new.sav").exited(0);
}

#[test]
fn verify_in_the_games_folder_agrees_with_the_game() {
    let (desk, mut verdicts) = (desk(), BTreeSet::new());
    desk.write("other/schemas/game.saveschema", "save Game version 1 { 2 gold: string }");
    desk.write("hand.json", r#"{"savewright": {"root": "Game", "version": 1}, "data": {}}"#);
    for (format, extension) in [(Format::Binary, "sav"), (Format::Json, "json")] {
        let (options, misfit) = (Options::new().format(format), format!("made.{extension}"));
        desk.savewright(&format!("-C other convert hand.json {misfit}")).exited(0);
        for (name, save) in [
            ("same", options.to_bytes(&game(1))),
            ("branch", options.to_bytes(&pets_branch::Game::default())),
            ("misfit", Ok(bytes(&desk, &misfit))),
            ("newer", options.to_bytes(&v4::Game::default())),
            ("too-new", options.to_bytes(&v5::Game::default())),
        ] {
            let (file, save) = (format!("{name}.{extension}"), save.unwrap());
            let storage = MemoryStorage::new();
            storage.insert(FILE, &save[..]);
            desk.write(&file, save);
            let ran = desk.savewright(&format!("-C game verify {file}"));
            match slot(&Store::new(storage)).load() {
                Ok(loaded) => {
                    let ran = ran.exited(0).said("constraints, fit with the game's history\n");
                    let warnings =
                        loaded.warnings.iter().map(|each| format!("warning: {file}: {each}"));
                    assert!(
                        ran.stdout.lines().filter(|line| !line.starts_with("ok:")).eq(warnings)
                    );
                    verdicts.insert(format!("{} warnings", loaded.warnings.len()));
                }
                Err(error) => {
                    ran.exited(1).said(error.message());
                    verdicts.insert(format!("{:?}", error.kind()));
                }
            }
        }
    }
    assert!(
        verdicts.iter().eq(["0 warnings", "1 warnings", "SchemaMismatch", "TooNew"]),
        "{verdicts:?}"
    );
}

#[test]
fn verify_says_what_it_could_not_check() {
    let desk = desk();
    desk.write("old.json", old_save(1.0));
    desk.write("new.sav", to_bytes(&v5::Game::default()).unwrap());
    desk.savewright("-C game verify old.json")
        .exited(0)
        .said("not checked: migration to version 3");
    desk.savewright("verify new.sav").exited(0).said("not checked: fit with the game's history");
    desk.write("game/schemas/game.saveschema", "save {");
    desk.savewright("-C game verify new.sav").exited(1).said("cannot judge it as the game would");
}

#[test]
fn mends_are_shown_and_outlast_every_command() {
    let desk = desk();
    let mends =
        r#""mends": [{"path": "gold", "original": {"was": [-1, "NaN"]}, "message": "too low"}]"#;
    let header = format!(r#""savewright": {{"root": "Game", "version": 3, {mends}}}"#);
    desk.write("a.json", format!(r#"{{{header}, "data": {{"gold": 5, "pets": [{{"id": 1}}]}}}}"#));
    let expected = from_bytes::<Game>(&bytes(&desk, "a.json")).unwrap().mends;
    assert_eq!(expected[0].original, r#"{"was": [-1, "NaN"]}"#);

    desk.savewright("-C game convert a.json a.sav").exited(0);
    let shown = desk.savewright("show a.sav").exited(0).said(&expected[0].original).said("too low");
    desk.write("edit.json", shown.stdout.replace("\"gold\": 5", "\"gold\": 6"));
    desk.savewright("convert edit.json a.sav").exited(0);
    desk.savewright("convert --compression none a.sav plain.sav").exited(0);
    desk.savewright("salvage a.sav salvaged.sav").exited(0);
    for file in ["a.sav", "plain.sav", "salvaged.sav"] {
        let loaded = from_bytes::<Game>(&bytes(&desk, file)).unwrap();
        assert_eq!((loaded.value.gold, &loaded.mends), (6, &expected), "{file}");
    }
    for place in ["", "-C game"] {
        desk.savewright(&format!("{place} verify a.sav")).exited(0).said("a.sav: gold: too low");
    }
}

#[test]
fn salvage_writes_a_save_that_loads_and_lists_the_loss() {
    let (desk, (storage, _)) = (desk(), saved([5]));
    desk.write("bad.sav", damage(&storage, FILE));
    desk.savewright("salvage bad.sav ./bad.sav").exited(2);
    desk.savewright("salvage bad.sav out.sav").exited(0).said("lost: pets: ");
    let loaded = from_bytes::<Game>(&bytes(&desk, "out.sav")).unwrap();
    assert_eq!(loaded.value, Game { pets: Vec::new(), ..game(5) });

    let mut headless = to_bytes(&game(6)).unwrap();
    headless[..100].fill(0);
    desk.write("headless.sav", headless);
    desk.savewright("salvage headless.sav out.sav").exited(0).said("the header is lost");
    assert_eq!(from_bytes::<Game>(&bytes(&desk, "out.sav")).unwrap().value, game(6));
    desk.write("noise.sav", "noise");
    desk.savewright("salvage noise.sav").exited(1);
}

#[test]
fn bare_payload_goes_to_json_and_back() {
    let (desk, pet) = (desk(), v3::Pet { id: 7, name: "Rex".into() });
    desk.write("pet.bin", pet.encode().unwrap());
    let json = desk.savewright("-C game decode --type Pet pet.bin").exited(0).stdout;
    assert_eq!(json, pet.to_json().unwrap() + "\n");
    desk.write("pet.json", json);
    let encoded = desk.savewright("-C game encode --type Pet pet.json").exited(0).stdout;
    assert_eq!(encoded.as_bytes(), pet.encode().unwrap());
    desk.savewright("-C game decode --type pet pet.bin").exited(2).said("did you mean `Pet`");
    desk.savewright("-C game decode --type Pet --at 1 pet.bin").exited(2).said("version 1 has no");
}

#[test]
fn edit_is_ahead_of_its_source_and_of_the_file_that_it_replaces() {
    let desk = desk_with_saves();
    desk.savewright("convert 1.sav shown.json").exited(0);
    desk.replace("shown.json", "\"gold\": 1", "\"gold\": 500");
    // Showing the edit must not make it pass for the save that it was made from.
    desk.write("edit.json", desk.savewright("-C game show shown.json").exited(0).stdout);
    desk.savewright("-C game convert edit.json new.sav").exited(0);
    assert_eq!(relation(&desk, "new.sav", "1.sav"), Relation::LocalAhead);
    assert_eq!(relation(&desk, "new.sav", "2.sav"), Relation::Diverged);

    desk.write("unrelated.sav", to_bytes(&game(9)).unwrap());
    for replaced in ["1.sav", "3.sav", "unrelated.sav"] {
        desk.write(FILE, bytes(&desk, replaced));
        desk.savewright("-C game convert edit.json quick.sav").exited(0);
        for earlier in ["1.sav", replaced] {
            assert_eq!(relation(&desk, FILE, earlier), Relation::LocalAhead, "{replaced}");
        }
    }
    desk.savewright("-C game convert edit.json edit.json").exited(0);
    assert_eq!(relation(&desk, "edit.json", "1.sav"), Relation::LocalAhead);
}

#[test]
fn change_of_form_keeps_the_revision() {
    let desk = desk_with_saves();
    desk.write("shown.json", desk.savewright("show 2.sav").exited(0).stdout.replace('\n', "\r\n"));
    desk.write("earlier.sav", bytes(&desk, "1.sav"));
    for (words, output) in [
        ("-C game convert shown.json", "new.sav"),
        ("-C game convert shown.json", "new.sav"),
        ("convert --compression none new.sav", "new.sav"),
        ("salvage new.sav", "salvaged.sav"),
        ("convert new.sav", "earlier.sav"),
    ] {
        desk.savewright(&format!("{words} {output}")).exited(0);
        assert_eq!(relation(&desk, output, "2.sav"), Relation::Equal, "{words}");
    }
}

#[test]
fn earlier_save_put_over_a_later_one_is_ahead_of_it() {
    let desk = desk_with_saves();
    desk.write(FILE, bytes(&desk, "3.sav"));
    desk.savewright("convert 1.sav quick.sav").exited(0);
    assert_eq!(relation(&desk, FILE, "3.sav"), Relation::LocalAhead);
    assert_eq!(from_bytes::<Game>(&bytes(&desk, FILE)).unwrap().value, game(1));
}

#[test]
fn salvaged_save_is_ahead_of_all_but_a_sound_copy_of_itself() {
    let (desk, storage) = (desk_with_saves(), MemoryStorage::new());
    storage.insert(FILE, &bytes(&desk, "2.sav")[..]);
    desk.write("bad.sav", damage(&storage, FILE));
    desk.write("salvaged.json", desk.savewright("salvage bad.sav").exited(0).stdout);
    for words in ["salvage bad.sav quick.sav", "-C game convert salvaged.json quick.sav"] {
        desk.write(FILE, bytes(&desk, "bad.sav"));
        desk.savewright(words).exited(0);
        assert_eq!(relation(&desk, FILE, "1.sav"), Relation::LocalAhead, "{words}");
        assert_eq!(relation(&desk, FILE, "2.sav"), Relation::Diverged, "{words}");
    }
}

#[test]
fn delta_without_its_layers_is_not_called_damaged() {
    let desk = desk();
    let mut slot = slot(&Store::open(desk.path("saves")).unwrap().with_deltas());
    let blob = noise();
    for gold in [1, 2] {
        slot.save(&Game { blob: blob.clone(), ..game(gold) }).unwrap();
    }
    desk.write(FILE, bytes(&desk, "saves/quick.sav"));
    let ran = desk.savewright("show quick.sav").exited(1).said("copied without its layers");
    assert!(!ran.said("`slot.export()`").stderr.contains("damaged"));
    desk.savewright("convert saves/quick.sav quick.sav").exited(0);
    assert_eq!(from_bytes::<Game>(&bytes(&desk, FILE)).unwrap().value, Game { blob, ..game(2) });
}
