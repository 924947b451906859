use super::*;

/// Releases versions 2 and 3, whose steps have rules and no hooks.
fn advance(folder: &Folder) {
    let second = VERSION_1.replace("version 1", "version 2").replace("1000", "100");
    folder.write(SCHEMA, format!("{second} migration 1 -> 2 {{ clamp Hero.gold }}"));
    folder.savewright("release").exited(0);
    let third = second.replace("version 2", "version 3").replace("6 pet", "7 rank: u8  6 pet");
    folder.write(SCHEMA, format!("{third} migration 2 -> 3 {{ fill Hero.rank = 4 }}"));
    folder.savewright("release").exited(0);
}

/// Runs the command where there is no Cargo.
fn migrate(folder: &Folder, words: &str) -> Ran {
    run(folder.command(SAVEWRIGHT, &format!("migrate {words}")).env("CARGO", "no-such-program"))
}

#[test]
fn a_folder_keeps_its_layout_and_each_save_all_but_its_version() {
    let folder = game();
    let names = ["a.sav", "ann/a.sav", "bob/b.json", "bob/c.dat"];
    for name in names {
        save(&folder, "Game", &format!("in/{name}"), r#"{"hero": {"gold": 500, "pet": 3}}"#);
    }
    folder.write("in/a.1.backup", bytes(&folder, "in/a.sav"));
    folder.write("in/a.name", "A long name");
    folder.write("in/notes.txt", "hello");
    let deleted = repository().join("tests/corpus/editions/2/remote/deleted.sav");
    folder.write("in/deleted.sav", fs::read(deleted).unwrap());
    advance(&folder);
    let original = bytes(&folder, "in/a.sav");

    migrate(&folder, "in --check --out out")
        .exited(0)
        .said("4 migrated, 0 current already, 0 failed");
    assert!(!folder.path("out").exists() && !folder.path("target").exists());
    migrate(&folder, "in --out out")
        .exited(0)
        .said("warning: 4 files: hero.pet: no `Mob`")
        .said("in/notes.txt");
    for name in names {
        let [old, new] = ["in", "out"].map(|dir| shown(&folder, &format!("{dir}/{name}")));
        assert_same_save(&old, &new);
        let hero = &new["data"]["hero"];
        assert_eq!(
            json!([new["savewright"]["version"], hero["gold"], hero["rank"], hero["pet"]]),
            json!([3, 100, 4, null])
        );
        assert_eq!(bytes(&folder, &format!("out/{name}"))[0] == b'{', name.ends_with("json"));
    }
    assert_eq!(bytes(&folder, "in/a.sav"), original);
    assert_eq!(folder.read("out/a.name"), "A long name");
    assert!(!folder.path("out/a.1.backup").exists());

    migrate(&folder, "in --out out").exited(0);
    migrate(&folder, "out --out again").exited(0).said("0 migrated, 4 current already");
    assert_eq!(bytes(&folder, "again/a.sav"), bytes(&folder, "out/a.sav"));
}

#[test]
fn the_backup_of_an_edit_is_skipped_whatever_the_saves_name() {
    let folder = game();
    save(&folder, "Game", "in/Zoë.v2.sav", "{}");
    folder.savewright("edit in/Zoë.v2.sav --set hero.gold=7").exited(0).said("v2.1.aside");
    advance(&folder);
    migrate(&folder, "in --out out").exited(0).said("1 migrated").said("skipped: 1 file");
    assert_eq!(shown(&folder, "out/Zoë.v2.sav")["data"]["hero"]["gold"], 7);
}

#[test]
fn nothing_is_overwritten() {
    let folder = game();
    save(&folder, "Game", "in/ann/a.sav", r#"{"log": ["ann"]}"#);
    save(&folder, "Game", "in/bob/a.sav", r#"{"log": ["bob"]}"#);
    advance(&folder);
    for words in
        ["in --out in", "in --out new/../in/x", "in/ann --out in", "in/ann/a.sav --out in/ann/."]
    {
        migrate(&folder, words).exited(2).said("never migrated in place");
    }
    migrate(&folder, "in").exited(2);
    migrate(&folder, "in/ann/a.sav in/bob in/ann --out out").exited(0).said("2 migrated");
    for name in ["ann", "bob"] {
        assert_eq!(shown(&folder, &format!("out/{name}/a.sav"))["data"]["log"], json!([name]));
    }
    migrate(&folder, "in/ann --out out/bob").exited(1).said("another file of this name");
    assert_eq!(shown(&folder, "out/bob/a.sav")["data"]["log"], json!(["bob"]));
}

#[test]
fn a_signature_is_kept_and_never_made_up() {
    let folder = game();
    save(&folder, "Game", "in/signed.sav --key-file key", "{}");
    save(&folder, "Game", "in/plain.sav", "{}");
    advance(&folder);
    migrate(&folder, "in --check").exited(0);
    migrate(&folder, "in --out bare")
        .exited(1)
        .said("pass its key with --key-file\n  in/signed.sav");
    migrate(&folder, "in --out out --key-file key").exited(1).said("  in/plain.sav");
    assert!(!folder.path("bare/signed.sav").exists() && !folder.path("out/plain.sav").exists());
    assert_eq!(shown(&folder, "out/signed.sav --key-file key")["savewright"]["version"], 3);
}

#[test]
fn failures_are_grouped_by_cause_and_cost_no_other_save() {
    let folder = game();
    save(&folder, "Game", "in/good.sav", "{}");
    for number in 0..7 {
        let data = format!(r#"{{"hero": {{"gold": 200{number}}}}}"#);
        let json = format!(r#"{{"savewright": {{"root": "Game", "version": 1}}, "data": {data}}}"#);
        folder.write(&format!("in/rich{number}.json"), json);
    }
    folder.write("in/empty.sav", "");
    let ran = migrate(&folder, "in --out out").exited(1).said("1 current already, 8 failed");
    let heads: Vec<_> = ran.stdout.lines().filter(|line| !line.starts_with(' ')).collect();
    assert_eq!(heads.len(), 2, "{}", ran.stdout);
    assert!(heads[0].starts_with("error: 7 files: hero.gold: 2000"), "{}", ran.stdout);
    ran.said("rich1.json: hero.gold: 2001").said("and 2 more").said("in/empty.sav");
    migrate(&folder, "in --check --all").exited(1).said("rich6.json");
    assert!(folder.path("out/good.sav").exists());
    folder.write("none/notes.txt", "hello");
    migrate(&folder, "none --check").exited(1).said("there is no save");
}

#[test]
fn a_later_version_is_refused_even_if_the_game_could_load_it() {
    let (folder, later) = (game(), game());
    later.write(SCHEMA, VERSION_1.replace("version 1 {", "version 2 { 9 gems: u8 "));
    later.write("a.json", r#"{"savewright": {"root": "Game", "version": 2}, "data": {"gems": 3}}"#);
    later.savewright("convert a.json a.sav").exited(0);
    folder.write("a.sav", bytes(&later, "a.sav"));
    folder.savewright("verify a.sav").exited(0);
    migrate(&folder, "a.sav --out out").exited(1).said("knows only up to version 1");
}

#[test]
fn a_delta_becomes_a_whole_save() {
    let (folder, corpus) =
        (Folder::with(&[("key", "the corpus's key")]), repository().join("tests/corpus"));
    let deltas = corpus.join("editions/2/deltas");
    let mut command = folder.command(SAVEWRIGHT, "migrate --out out --key-file key -C");
    run(command.arg(&corpus).arg(&deltas)).exited(0).said("skipped: 4 files: a store's");
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 1);
    let old = run(folder.command(SAVEWRIGHT, "show").arg(deltas.join("world.sav"))).exited(0);
    assert_eq!(folder.savewright("show out/world.sav --key-file key").exited(0).stdout, old.stdout);
}
