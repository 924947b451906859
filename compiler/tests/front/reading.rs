//! Files as people and editors save them.

use std::fs;

use savewright_compiler::diagnostic::Source;
use savewright_compiler::driver;
use savewright_compiler::project::{Error, Project};

use super::{EVERYTHING, codes, valid};

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = EVERYTHING.replace('\r', "");
    let clean = valid(&text);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace('\n', "\r").into_bytes(),
        text.replace("    ", "\t").trim_end().into(),
    ] {
        let checked = valid(bytes);
        assert_eq!((&checked.types, &checked.notes), (&clean.types, &clean.notes));
    }
}

#[test]
fn an_edit_keeps_each_line_end_of_a_file_that_mixes_them() {
    let source = Source::new("", "a\r\nb\r\r\nc\nd\r\n");
    assert_eq!(source.text(), "a\nb\n\nc\nd\n");
    let edits = [(1..1, "1".into()), (2..3, "x\ny".into()), (5..6, "z".into()), (8..9, "".into())];
    assert_eq!(source.edited(&edits), b"a1\r\nx\r\ny\r\r\nz\nd");
}

#[test]
fn a_legacy_encoding_is_refused_and_not_guessed() {
    assert_eq!(codes(b"struct A { 1 a: string = \"Zo\xeb\" }"), ["syntax"]);
}

#[test]
fn all_schema_files_share_one_namespace_and_hidden_copies_are_left_out() {
    let dir = tempfile::tempdir().unwrap();
    assert!(matches!(Project::read(dir.path()), Err(Error::NoSchemas(_))));
    fs::create_dir_all(dir.path().join("schemas/mes héros")).unwrap();
    for (name, text) in [
        ("game.saveschema", "save Game version 1 { 1 hero: Hero }"),
        ("mes héros/hero.saveschema", "struct Hero {}"),
        ("._game.saveschema", "\0\u{5}"),
        ("game.saveschema~", "struct Hero {}"),
    ] {
        fs::write(dir.path().join("schemas").join(name), text).unwrap();
    }
    let outcome = driver::check(&Project::read(dir.path()).unwrap(), &driver::Options::default());
    assert_eq!(outcome.checked.unwrap().types.iter().len(), 2);
}
