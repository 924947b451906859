use super::*;

#[test]
fn a_past_version_is_exported_as_it_was_even_while_the_draft_is_broken() {
    let folder = game();
    let first = folder.savewright("export proto").exited(0).stdout;
    folder.write(SCHEMA, "save Game version 2 { 9 gems: u32 }");
    assert_eq!(folder.savewright("export proto --at 1").exited(0).stdout, first);
    folder.savewright("export proto --at 3").exited(2).said("no version 3: `Game` has 1");
}

#[test]
fn roots_that_disagree_on_a_type_are_exported_one_at_a_time() {
    let old = "save Game version 1 { 1 hat: Hat } struct Hat { 1 size: u8 }";
    let folder = Folder::with(&[(SCHEMA, old)]);
    folder.savewright("release").exited(0);
    let new = old.replace("version 1", "version 2").replace("u8", "u8  2 colour: u8");
    folder.write(SCHEMA, new + " save Shop version 1 { 1 hat: Hat }");
    folder.savewright("export proto --at 1").exited(2).said("pick one with --root");
    let has_colour = |root| {
        let ran = folder.savewright(&format!("export proto --at 1 --root {root}"));
        ran.exited(0).stdout.contains("colour")
    };
    assert!(!has_colour("Game") && has_colour("Shop"));
}
