use super::*;

const DATA: &str = r#"{"hero": {"gold": 5, "at": [0.30000000000000004, 0.1]}, "log": ["a"],
    "mobs": [{"id": 7, "loot": {"a=]\"b": 1}}], "tiles": [[[1, 2], 3]]}"#;

/// Makes a folder with a.sav and a key, and no schema.
fn desk(options: &str) -> Folder {
    let (game, desk) = (game(), Folder::with(&[("key", "secret"), ("tmp/.keep", "")]));
    save(&game, "Game", &format!("a.sav {options}"), DATA);
    desk.write("a.sav", bytes(&game, "a.sav"));
    desk
}

fn set(desk: &Folder, assignments: &[&str]) -> Ran {
    let arguments = assignments.iter().flat_map(|each| ["--set", each]);
    run(desk.command(SAVEWRIGHT, "edit a.sav").args(arguments))
}

#[test]
fn set_changes_one_value_and_keeps_a_backup() {
    let desk = desk("");
    let (original, mut expected) = (bytes(&desk, "a.sav"), shown(&desk, "a.sav"));
    set(&desk, &["hero.gold=500"]).exited(0).said("changed hero.gold: 5 -> 500");
    assert_eq!(bytes(&desk, "a.1.aside"), original);
    let edited = shown(&desk, "a.sav");
    expected["data"]["hero"]["gold"] = json!(500);
    assert_eq!(edited["data"], expected["data"]);
    let (old, new) = (&expected["savewright"], &edited["savewright"]);
    for key in ["playthrough", "saved_at", "attachments", "mends", "fingerprint"] {
        assert_eq!(new[key], old[key]);
    }
    assert_eq!(new["parent"], old["revision"]);

    set(&desk, &["hero.gold=500"]).exited(0).said("nothing changed");
    assert!(!desk.path("a.2.aside").exists());
}

#[test]
fn set_takes_every_kind_of_path_and_text_with_or_without_quotes() {
    let desk = desk("");
    let assignments = [
        "hero.name=null",
        r#"hero.title="a = \"b\"""#,
        "hero.weapon=Sword",
        "hero.weapon.Sword.edge=3",
        "hero.at.2=-1.5",
        "log[0]=007",
        "log[1]=é, \"x\"",
        r#"mobs[id=7].loot["a=]\"b"]=2"#,
        "mobs[0].loot[gem]=4",
        r#"mobs[1]={"id": 8}"#,
        "tiles[[1,2]]=9",
        "tiles[[0, -1]]=1",
    ];
    set(&desk, &assignments).exited(0);
    let expected = json!({
        "hero": {"gold": 5, "name": "null", "title": "a = \"b\"", "weapon": {"Sword": {"edge": 3}},
            "at": [0.30000000000000004, -1.5], "pet": null},
        "mobs": [{"id": 7, "loot": {"a=]\"b": 2, "gem": 4}}, {"id": 8, "loot": {}}],
        "log": ["007", "é, \"x\""],
        "tiles": [[[1, 2], 9], [[0, -1], 1]],
    });
    assert_eq!(shown(&desk, "a.sav")["data"], expected);
    set(&desk, &["hero.title=null", "hero.weapon.Bow=2", "hero.pet=99"])
        .exited(0)
        .said("changed hero.weapon: {\"Sword\": {\"edge\": 3}} -> {\"Bow\": 2}")
        .said("warning: a.sav: hero.pet: no `Mob`");
    assert_eq!(shown(&desk, "a.sav")["data"]["hero"]["title"], Value::Null);
}

/// Makes a.sav, of a game with these further fields, and with the data of the mod `fish`.
fn modded(fields: &str) -> Folder {
    let schema = format!(
        "save Game version 1 {{ 1 blob: bytes {fields} }}  save Fishing version 1 {{ 1 bait: u8 }}"
    );
    let folder = Folder::with(&[(SCHEMA, &schema)]);
    save(&folder, "Fishing", "mod.sav --compression none", r#"{"bait": 1}"#);
    // A `bytes` field turns the mod's file into base64.
    let own = bytes(&folder, "mod.sav");
    folder.write(
        "blob",
        [&[0x0a, own.len() as u8 | 0x80, (own.len() >> 7) as u8], &own[..]].concat(),
    );
    let blob: Value =
        serde_json::from_str(&folder.savewright("decode --type Game blob").stdout).unwrap();
    let header =
        json!({"root": "Game", "version": 1, "attachments": {"savewright-mod/fish": blob["blob"]}});
    folder.write("a.json", json!({"savewright": header, "data": {}}).to_string());
    folder.savewright("convert a.json a.sav").exited(0);
    folder
}

#[test]
fn a_leading_dot_reaches_the_games_own_field_called_mods() {
    let folder = modded("2 mods: map<string, bool>");
    set(&folder, &[".mods[fish]=true", "mods[hunt]=false", "mods[fish].bait=2"]).exited(0);
    let save = shown(&folder, "a.sav");
    assert_eq!(save["data"]["mods"], json!({"fish": true, "hunt": false}));
    assert_eq!(save["savewright"]["mods"], json!({"fish": {"bait": 2}}));
}

#[test]
fn set_reaches_into_the_data_of_a_mod() {
    let folder = modded("");
    set(&folder, &["mods[fis].bait=2"]).exited(1).said(r#"no mod "fis"; its mods: "fish""#);
    set(&folder, &["mods[fish].bait=256"]).exited(1).said(r#"mods["fish"].bait: "#);
    set(&folder, &[r#"mods["fish"].bait=2"#])
        .exited(0)
        .said(r#"changed mods["fish"].bait: 1 -> 2"#);
    assert_eq!(shown(&folder, "a.sav")["savewright"]["mods"], json!({"fish": {"bait": 2}}));
}

#[test]
fn one_bad_assignment_leaves_the_save_alone() {
    let desk = desk("");
    let original = bytes(&desk, "a.sav");
    for (assignment, why) in [
        ("hero.gold", "PATH=VALUE"),
        ("hero.glod=1", "`hero` has no field `glod`; did you mean `gold`?"),
        ("hero.gold=1001", "hero.gold: 1001"),
        (r#"hero.gold=1, "name": "x""#, "hero.gold: "),
        ("hero.gold.x=1", "`hero.gold` has no parts"),
        ("hero.weapon.Sword.edge=1", "first set `hero.weapon=Sword`"),
        ("log[2]=x", "its length is 1"),
        ("log[0=x", "not closed"),
        ("mobs[id=9].id=1", "`mobs` has no record with `id=9`"),
        ("mobs[0].loot[gem]=256", r#"mobs[0].loot["gem"]: "#),
        (r#"mobs[1]={"id": 7}"#, "mobs[1]"),
        ("mobs[1]={", "not JSON"),
    ] {
        set(&desk, &["hero.name=Ada", assignment]).exited(1).said(why);
    }
    assert_eq!(bytes(&desk, "a.sav"), original);
}

#[test]
fn a_signed_save_needs_its_key_and_keeps_its_form() {
    let desk = desk("--key-file key --compression none");
    desk.savewright("edit a.sav").exited(1).said("pass its key with --key-file");
    desk.savewright(&format!("edit a.sav --key-file key --set hero.name={}", "ab".repeat(99)))
        .exited(0);
    desk.savewright("verify a.sav --key-file key").exited(0).said("signature");
    assert!(String::from_utf8_lossy(&bytes(&desk, "a.sav")).contains(&"ab".repeat(99)));
}

#[test]
fn a_json_save_stays_json_whatever_its_name() {
    let folder = game();
    save(&folder, "Game", "a.json", DATA);
    folder.write("a.sav", bytes(&folder, "a.json"));
    set(&folder, &["hero.gold=6"]).exited(0);
    assert!(folder.read("a.sav").contains("\"gold\": 6"));
}

#[cfg(unix)]
mod in_an_editor {
    use super::*;

    /// Edits with a script that gets an argument of its own, and then the file as `$2`.
    fn edit(desk: &Folder, script: &str) -> Ran {
        desk.write("my editor.sh", format!("[ \"$1\" = --wait ] || exit 9\n{script}"));
        let mut command = desk.command(SAVEWRIGHT, "edit a.sav");
        command.env("VISUAL", "sh 'my editor.sh' --wait").env("EDITOR", "false");
        run(command.env("TMPDIR", desk.path("tmp")))
    }

    fn replacing(old: &str, new: &str) -> String {
        format!(r#"text=$(sed 's/{old}/{new}/' "$2"); printf '%s' "$text" > "$2""#)
    }

    fn copies(desk: &Folder) -> Vec<std::path::PathBuf> {
        let all = fs::read_dir(desk.path("tmp")).unwrap().map(|entry| entry.unwrap().path());
        all.filter(|path| path.extension().is_some()).collect()
    }

    #[test]
    fn a_sound_edit_is_written_and_its_copy_removed() {
        let desk = desk("");
        edit(&desk, &replacing(r#""gold": 5"#, r#""gold": 6"#)).exited(0).said("as a.1.aside");
        assert_eq!(shown(&desk, "a.sav")["data"]["hero"]["gold"], 6);
        assert!(copies(&desk).is_empty());
    }

    #[test]
    fn after_a_mistake_the_save_and_the_edits_are_both_there() {
        let good = replacing(r#""gold": 5"#, r#""gold": 6"#);
        for (mistake, why) in [
            (replacing(r#""name""#, r#""nmae""#), "did you mean \"name\"? (line"),
            (replacing(r#""version": 1"#, r#""version": 2"#), "must stay as they were"),
            ("exit 3".into(), "failed (exit status: 3)"),
        ] {
            let desk = desk("");
            let original = bytes(&desk, "a.sav");
            let ran = edit(&desk, &format!("{good}\n{mistake}")).exited(1).said(why);
            assert_eq!(bytes(&desk, "a.sav"), original);

            let [copy] = &copies(&desk)[..] else { panic!("the edits are gone") };
            let text = fs::read_to_string(copy).unwrap().replace("nmae", "name");
            fs::write(copy, text.replace(r#""version": 2"#, r#""version": 1"#)).unwrap();
            let hint = ran.stderr.lines().last().unwrap().replacen("savewright", "\"$0\"", 1);
            run(desk.command("sh", "-c").args([&hint, SAVEWRIGHT])).exited(0);
            assert_eq!(shown(&desk, "a.sav")["data"]["hero"]["gold"], 6);
        }
    }

    #[test]
    fn a_save_that_the_game_wrote_meanwhile_is_not_replaced() {
        let desk = desk("");
        let game = format!("'{SAVEWRIGHT}' edit a.sav --set hero.gold=77");
        let script = format!("{game}\n{}", replacing(r#""gold": 5"#, r#""gold": 6"#));
        edit(&desk, &script).exited(1).said("has changed since it was opened");
        assert_eq!(shown(&desk, "a.sav")["data"]["hero"]["gold"], 77);
        assert_eq!(copies(&desk).len(), 1);
    }

    #[test]
    fn no_change_writes_nothing_and_no_editor_is_a_wrong_call() {
        let desk = desk("");
        edit(&desk, r#"echo '// looked' >> "$2""#).exited(0).said("nothing changed");
        assert!(!desk.path("a.1.aside").exists());
        let mut command = desk.command(SAVEWRIGHT, "edit a.sav");
        run(command.env("VISUAL", "").env_remove("EDITOR")).exited(2).said("--set PATH=VALUE");
    }
}
