//! Which steps a load skips, by reading an old payload with the new version's reader.

use savewright_compiler::emit;

use super::Team;

const FIRST: &str = "
    save G version 1 { 1 hero: Hero  2 shut: Shut  3 open: Open  4 marks: Marks  /*G*/ }
    struct Hero { 1 level: u8 = 1  2 name: string @max_len(9) /*Hero*/ }
    enum Shut { 1 A { 1 x: u8 /*A*/ } /*Shut*/ }
    enum Open { 0 B { 1 x: u8 /*B*/ }  Other @other /*Open*/ }
    flags Marks { 0 A /*Marks*/ }
    struct Spare { 1 x: u8 }
    enum FromZero @wire(int) { 0 A }
    enum FromOne @wire(int) { 1 A }";

fn is_skipped(from: &str, to: &str) -> bool {
    assert!(FIRST.contains(from));
    let second = FIRST.replace(from, to).replace("version 1", "version 2");
    let checked = Team::after(&[FIRST, &second]).check().checked.unwrap();
    let code = emit::generate(&checked, &Default::default());
    let has_reader = |version| code.contains(&format!("run.read::<super::v{version}::G>"));
    assert_ne!(has_reader(1), has_reader(2));
    has_reader(2)
}

#[test]
fn a_step_that_only_adds_is_skipped() {
    for (from, to) in [
        ("/*G*/", "9 new: list<Spare>"),
        ("/*Hero*/", "9 new: Spare?"),
        ("/*Hero*/", "9 new: f32 = 0.5"),
        ("/*Hero*/", r#"9 new: string = "x""#),
        ("/*Hero*/", "9 new: FromZero"),
        ("/*A*/", "9 new: u8"),
        ("/*B*/", "9 new: u8"),
        ("/*Shut*/", "2 Later"),
        ("/*Marks*/", "1 Later"),
    ] {
        assert!(is_skipped(from, to), "{from}: {to}");
    }
}

#[test]
fn a_step_runs_if_the_new_reader_could_give_another_value() {
    for (from, to) in [
        ("level: u8 = 1", "level: u8 = 2"),
        ("level: u8", "level: u16"),
        ("@max_len(9)", "@max_len(10)"),
        ("/*Shut*/", "0 NewDefault"),
        ("/*Open*/", "1 OnceUnknown"),
        ("/*Hero*/", "9 new: f32 @quantize(-1.0..=1.0, 8)"),
        ("/*Hero*/", "9 new: Spare"),
        ("/*Hero*/", "9 new: [u8; 2]"),
        ("/*Hero*/", "9 new: FromOne"),
    ] {
        assert!(!is_skipped(from, to), "{from}: {to}");
    }
}
