use std::fs;

use super::*;

#[test]
fn a_ref_to_nothing_is_converted_with_a_warning() {
    let schema = "save Game version 1 { 1 pet: ref<Mob>? } struct Mob { 1 id: u32 @key }";
    let folder = Folder::with(&[(SCHEMA, schema)]);
    save(&folder, "a", 1, r#"{"pet": 7}"#);
    folder.savewright("convert a.json a.sav").exited(0).said("warning: a.json: pet: no `Mob`");
}

#[test]
fn a_read_only_save_is_not_replaced() {
    let folder = game();
    save(&folder, "a", 1, "{}");
    folder.write("kept.sav", "precious");
    let mut permissions = fs::metadata(folder.path("kept.sav")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("kept.sav"), permissions).unwrap();
    folder.savewright("convert a.json kept.sav").exited(1).said("read-only");
    assert_eq!(folder.read("kept.sav"), "precious");
    assert!(!folder.path("kept.1.aside").exists());
}

#[test]
fn whatever_is_replaced_is_kept_once() {
    let folder = game();
    save(&folder, "a", 1, "{}");
    folder.write("my.notes.json", "precious");
    folder.savewright("convert a.sav my.notes.json").exited(0).said("as my.notes.1.aside");
    folder.savewright("convert a.sav my.notes.json").exited(0);
    assert_eq!(folder.read("my.notes.1.aside"), "precious");
    assert!(!folder.path("my.notes.2.aside").exists());
}

#[test]
fn decode_needs_a_project_and_a_bare_payload() {
    let folder = game();
    save(&folder, "a", 1, "{}");
    folder.savewright("decode --type Game a.sav").exited(1).said("`savewright show` prints it");
    folder.savewright("decode --type Game a.sav -C schemas").exited(2);
}
