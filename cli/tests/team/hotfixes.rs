//! Version 4 is live, and two branches go on from it.

use super::{CLEAN, HISTORY, Repository, SCHEMA};

const NO_PATH: [&str; 1] = ["error no-path"];
const MAIN: &str = "src/migrations/v5_to_v6.rs";
const JOIN: &str = "src/migrations/v4_1_to_v6.rs";
const HEALTH: &str = "    1 health: f32\n";
const MAYOR: &str = "    2 mayor: string\n";
const FIX: &str = "new.health *= 2.0;\n        Ok(())";

/// Version 4 on `main` and on `live`, which is checked out.
fn live() -> Repository {
    let game = Repository::released(4);
    game.git("switch -c live").exited(0);
    game
}

impl Repository {
    fn edit(&self, from: &str, to: &str) {
        assert!(self.0.read(SCHEMA).contains(from), "{}", self.0.read(SCHEMA));
        self.0.write(SCHEMA, self.0.read(SCHEMA).replace(from, to));
    }

    /// Makes a draft with these rules, and gives each stub of its step the next body.
    fn draft(&self, step: &str, rules: &str, bodies: &[&str]) {
        let scaffold = if step.split(' ').next_back().unwrap().contains('.') {
            "scaffold --hotfix"
        } else {
            "scaffold"
        };
        self.0.write(SCHEMA, format!("{}\nmigration {step} {{ {rules} }}\n", self.0.read(SCHEMA)));
        self.savewright(scaffold).exited(0);
        let file =
            format!("src/migrations/v{}.rs", step.replace(" -> ", "_to_v").replace('.', "_"));
        bodies.iter().for_each(|body| self.fill(&file, body));
    }

    fn fill(&self, file: &str, body: &str) {
        let mut text = self.0.read(file);
        let start = text.find("compile_error!").unwrap();
        text.replace_range(start..start + text[start..].find("\n    }").unwrap(), body);
        self.0.write(file, text);
    }

    fn ship(&self, step: &str, rules: &str, bodies: &[&str]) {
        self.draft(step, rules, bodies);
        self.release(&self.0.read(SCHEMA));
    }

    fn switch(&self, branch: &str) {
        self.git(&format!("switch {branch}")).exited(0);
    }

    /// Merges `live` into `main` with main's schema, which `edits` then bring up to date.
    fn merge(&self, edits: &[(&str, &str)]) {
        self.git("merge live");
        self.git(&format!("checkout main -- {SCHEMA}")).exited(0);
        edits.iter().for_each(|(from, to)| self.edit(from, to));
        self.savewright("resolve").exited(0);
    }

    /// Gives the rules of a step.
    fn rules(&self, step: &str) -> String {
        let schema = self.0.read(SCHEMA);
        let (_, block) = schema.split_once(&format!("migration {step} {{")).unwrap_or_default();
        block.split('}').next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// The hotfix mends health and adds a shield. The beta renames health, and hands the mayor to a hook.
fn hotfix_and_beta() -> Repository {
    let game = live();
    game.edit(HEALTH, "    1 health: f32\n    2 shield: u32\n");
    game.ship("4 -> 4.1", "custom Hero", &[FIX]);
    game.switch("main");
    game.edit(HEALTH, "    1 life: f32\n    2 mana: u32\n");
    game.edit(MAYOR, "");
    game.ship("4 -> 5", "", &["new.name += &mayor;\n        Ok(())"]);
    game
}

const SHIELD: (&str, &str) = ("2 mana: u32\n", "2 mana: u32\n    3 shield: u32\n");

#[test]
fn hotfixes_count_from_the_last_release() {
    let game = live();
    game.edit(MAYOR, "");
    game.savewright("scaffold").exited(0);
    game.savewright("scaffold --hotfix").exited(0).said("version 4.1");
    assert_eq!(game.rules("4 -> 4.1"), "custom Town.mayor");
    assert!(!game.0.path("src/migrations/v4_to_v5.rs").exists());
    game.fill("src/migrations/v4_to_v4_1.rs", "Ok(())");
    game.savewright("fmt --check").exited(0);
    game.release(&game.0.read(SCHEMA));
    assert!(game.0.path("schemas/golden/game-v4.1-1.sav").exists());
    game.savewright("scaffold --hotfix").exited(0).said("version 4.2");
}

#[test]
fn a_hotfix_that_is_not_merged_or_that_a_merge_lost_stops_the_release() {
    let game = hotfix_and_beta();
    assert_eq!(game.verdict("--released --against live"), ["error history-edited"]);
    game.switch("live");
    assert_eq!(game.verdict("--released --against main"), ["warning history-edited"]);

    game.switch("main");
    game.git("merge live");
    game.git(&format!("checkout main -- {SCHEMA} {HISTORY}")).exited(0);
    game.git("commit --no-edit").exited(0);
    game.savewright("lint").exited(1).said("version 4.1 of `Game` has golden saves");
    game.edit(SHIELD.0, SHIELD.1);
    game.savewright("resolve live").exited(0);
    assert_eq!(game.verdict(""), NO_PATH);
}

#[test]
fn each_step_gets_what_the_other_branch_did() {
    let game = hotfix_and_beta();
    game.merge(&[SHIELD]);
    assert_eq!(game.verdict(""), NO_PATH);
    game.savewright("scaffold").exited(0).said("Copied a hook");
    assert_eq!(game.rules("5 -> 6"), "custom Hero");
    assert_eq!(game.rules("4.1 -> 6"), "rename Hero.health -> life custom Town.mayor");
    assert!(
        game.0.read(MAIN).contains("new.life *= 2.0;") && game.0.read(MAIN).contains("v6::Hero")
    );
    assert!(game.0.read(JOIN).contains("new.name += &mayor;"));
    game.savewright("scaffold").exited(0).said("Nothing to scaffold");
    game.release(&game.0.read(SCHEMA));
    for branch in ["live", "main~1"] {
        assert_eq!(game.verdict(&format!("--released --against {branch}")), CLEAN);
    }
    game.savewright("log").exited(0).said("6     ●─╮\n5     ● │\n4.1   │ ●\n4     ●─╯\n3     ●\n");
}

#[test]
fn a_released_join_cannot_be_edited_or_removed() {
    let game = hotfix_and_beta();
    game.merge(&[SHIELD]);
    game.savewright("scaffold").exited(0);
    game.release(&game.0.read(SCHEMA));
    let history = game.0.read(HISTORY);
    let (before, join) = history.split_once("migration 4.1 -> 6").unwrap();
    let edited = format!("migration 4.1 -> 6{}", join.replace("custom Town", "drop Town"));
    for rest in [&edited, join.split_once('}').unwrap().1] {
        game.0.write(HISTORY, format!("{before}{rest}"));
        assert_eq!(game.verdict(""), super::EDITED);
    }
}

#[test]
fn mending_a_released_hook_takes_mending_its_copy() {
    let originals = ["src/migrations/v4_to_v4_1.rs", "src/migrations/v4_to_v5.rs"];
    let mends = [("*= 2.0", "*= 3.0"), ("&mayor", "mayor.trim()")];
    for is_released in [false, true] {
        let game = hotfix_and_beta();
        game.merge(&[SHIELD]);
        game.savewright("scaffold").exited(0);
        if is_released {
            game.savewright("release").exited(0);
        }
        for ((original, copy), (from, to)) in originals.into_iter().zip([MAIN, JOIN]).zip(mends) {
            game.commit();
            let mend = |file| {
                game.0.write(file, game.0.read(file).replace(from, to) + "// Amended: a bug.\n")
            };
            mend(original);
            game.savewright("lint --against HEAD").exited(1).said(copy).said("fix each copy");
            mend(copy);
            game.savewright("lint --against HEAD").exited(0);
        }
    }
}

#[test]
fn a_field_of_the_hotfix_is_kept_or_dropped_and_never_taken_for_another() {
    let game = hotfix_and_beta();
    game.merge(&[]);
    game.savewright("scaffold").exited(1).said("declare `shield: u32` here too");
    assert_eq!(
        game.verdict("").into_iter().filter(|own| own != "error hook-missing").collect::<Vec<_>>(),
        ["error field-removed"]
    );
    game.edit("migration 4.1 -> 6 {", "migration 4.1 -> 6 { drop Hero.shield");
    game.savewright("scaffold").exited(0);
    game.release(&game.0.read(SCHEMA));
}

#[test]
fn an_id_of_another_branch_stays_taken() {
    let game = live();
    game.edit(MAYOR, "    2 mayor: string\n    3 walls: u8\n");
    game.ship("4 -> 4.1", "", &[]);
    game.switch("main");
    game.ship("4 -> 5", "", &[]);
    game.merge(&[(MAYOR, "    2 mayor: string\n    3 wells: u8\n    4 walls: u8\n")]);
    game.savewright("scaffold")
        .exited(1)
        .said("reuses ID 3, which was `Town.walls` in version 4.1");
    game.edit("    3 wells: u8\n", "");
    game.release(&game.0.read(SCHEMA));
    game.0.write(SCHEMA, game.0.read(SCHEMA).replace("version 6", "version 7"));
    game.edit(MAYOR, "    2 mayor: string\n    3 wells: u8\n");
    assert_eq!(game.verdict(""), ["error id-reused"]);
}

/// Both branches have a `custom Hero`.
fn two_fixes(second: &str) -> Repository {
    let game = live();
    game.ship("4 -> 4.1", "custom Hero", &[FIX]);
    game.switch("main");
    game.ship("4 -> 5", "custom Hero", &[second]);
    game.merge(&[]);
    game.savewright("scaffold").exited(0);
    game
}

#[test]
fn a_fix_that_both_branches_made_is_in_neither_step() {
    let game = two_fixes(&format!("// Picked from the hotfix.\n{FIX}"));
    assert_eq!([game.rules("5 -> 6"), game.rules("4.1 -> 6")], ["", ""]);
    game.release(&game.0.read(SCHEMA));
}

#[test]
fn two_hooks_for_one_rule_wait_for_a_person() {
    let game = two_fixes("new.health += new.health;\n        Ok(())");
    for file in [MAIN, JOIN] {
        assert!(game.0.read(file).contains("went through another hook for `custom Hero`"));
    }
    game.savewright("release").exited(1).said("still a stub");
}

#[test]
fn a_join_cannot_miss_a_rule_that_no_change_asks_for() {
    let game = hotfix_and_beta();
    game.merge(&[SHIELD]);
    game.savewright("scaffold").exited(0);
    game.edit("    custom Hero\n", "");
    game.savewright("lint").exited(1).said("saves of version 5 would miss `custom Hero`");
    game.edit("migration 5 -> 6 {", "migration 5 -> 6 { custom Hero  fill Town.walls = 1");
    game.edit("    1 name: string\n", "    1 name: string\n    3 walls: u8\n");
    game.savewright("lint").exited(1).said("saves of version 4.1 would miss `fill Town.walls = 1`");
}

#[test]
fn a_hook_of_the_draft_is_written_once_and_its_copy_cannot_go_stale() {
    let game = hotfix_and_beta();
    game.merge(&[SHIELD, ("stat4: u8", "stat4: bool")]);
    game.savewright("scaffold").exited(0);
    assert!(game.0.read(JOIN).contains("write this hook in v5_to_v6.rs"));
    game.fill(MAIN, "Ok(old > 0)");
    game.savewright("scaffold").exited(0);
    assert!(
        game.0.read(JOIN).contains("Ok(old > 0)") && !game.0.read(JOIN).contains("compile_error")
    );
    assert_eq!(game.verdict(""), CLEAN);
    game.0.write(MAIN, game.0.read(MAIN).replace("old > 0", "old > 1"));
    game.savewright("lint").exited(1).said("a copy of a hook of 5 -> 6 that has changed");
}

#[test]
fn a_hook_that_builds_a_value_is_told_of_the_hotfix_s_field() {
    let game = live();
    game.edit(HEALTH, "    1 health: f32\n    2 shield: u32\n");
    game.ship("4 -> 4.1", "", &[]);
    game.switch("main");
    game.edit("health: f32", "health: u32");
    game.ship(
        "4 -> 5",
        "convert Hero",
        &["Ok(v5::Hero { health: old.health as u32, ..Default::default() })"],
    );
    game.merge(&[("1 health: u32\n", "1 health: u32\n    2 shield: u32\n")]);
    game.savewright("scaffold").exited(0).said("needs a look");
    assert!(game.0.read(JOIN).contains("version 4.1 has `Hero.shield`"));
}

#[test]
fn a_fix_is_not_copied_unseen_onto_a_value_in_other_units() {
    let game = live();
    game.ship("4 -> 4.1", "custom Hero", &[FIX]);
    game.switch("main");
    game.edit("health: f32", "health: u32");
    game.ship("4 -> 5", "", &["Ok((old * 100.0) as u32)"]);
    game.merge(&[]);
    game.savewright("scaffold").exited(0);
    assert!(game.0.read(MAIN).contains("the step 4 -> 5 changes `Hero.health`"));
    assert!(!game.0.read(JOIN).contains("compile_error"));
}

#[test]
fn a_draft_follows_the_hotfix_and_leaves_out_the_fix_that_both_have() {
    let game = live();
    game.ship("4 -> 4.1", "custom Hero", &[FIX]);
    game.switch("main");
    game.edit(MAYOR, "");
    game.draft("4 -> 5", "custom Hero", &[FIX, "Ok(())"]);
    game.commit();
    game.merge(&[]);
    assert_eq!(game.rules("4.1 -> 5"), "custom Town.mayor");
    let hooks = game.0.read("src/migrations/v4_1_to_v5.rs");
    assert!(hooks.contains("V4_1ToV5") && hooks.contains("fn town") && !hooks.contains("fn hero"));
    assert!(!game.0.path("src/migrations/v4_to_v5.rs").exists());
    assert_eq!(game.verdict("--against live"), CLEAN);
}

#[test]
fn a_first_value_is_not_copied_unseen_over_what_the_beta_s_players_have() {
    let (game, shield) = (live(), "    1 health: f32\n    2 shield: u32\n");
    game.edit(HEALTH, shield);
    game.ship("4 -> 4.1", "custom Hero", &["new.shield = new.health as u32;\n        Ok(())"]);
    game.switch("main");
    game.edit(HEALTH, shield);
    game.ship("4 -> 5", "", &[]);
    game.merge(&[]);
    game.savewright("scaffold").exited(0).said("needs a look");
    assert!(game.0.read(MAIN).contains("saves of version 5 have it already"));
}

#[test]
fn a_hook_that_asks_for_the_save_s_version_is_not_copied_unseen() {
    let game = live();
    game.ship(
        "4 -> 4.1",
        "custom Hero",
        &[&format!("if context.saved_with() != 4 {{ return Ok(()) }} {FIX}")],
    );
    game.switch("main");
    game.ship("4 -> 5", "", &[]);
    game.merge(&[]);
    game.savewright("scaffold").exited(0);
    assert!(game.0.read(MAIN).contains("`saved_with()` can be 5 here"));
}

#[test]
fn a_hook_that_stands_in_for_the_hotfix_s_never_runs_on_the_hotfix_s_saves() {
    let game = live();
    for (branch, step, body) in
        [("live", "4 -> 4.1", "Ok(old as u32)"), ("main", "4 -> 5", "Ok(old as u32 * 10)")]
    {
        game.switch(branch);
        game.edit("health: f32", "health: u32");
        game.ship(step, "", &[body]);
    }
    game.merge(&[]);
    game.savewright("scaffold").exited(0);
    game.fill(MAIN, "new.health /= 10;\n        Ok(())");
    game.savewright("scaffold").exited(0);
    let join = game.0.read(JOIN);
    assert!(!join.contains("/= 10") && join.contains("the step 4 -> 5 has a hook"), "{join}");
}

/// The join is a draft. The hotfix has a `custom Hero`, and the beta a `custom Town.mayor`.
fn drafted_join() -> Repository {
    let game = hotfix_and_beta();
    game.merge(&[SHIELD]);
    game.savewright("scaffold").exited(0);
    game.commit();
    game
}

#[test]
fn a_second_hotfix_extends_a_drafted_join_and_reaches_the_main_line() {
    let game = drafted_join();
    game.switch("live");
    game.ship("4.1 -> 4.2", "custom Hero", &["new.health += 1.0;\n        Ok(())"]);
    game.switch("main");
    game.git("merge --no-commit live");
    game.git(&format!("checkout main -- {SCHEMA}")).exited(0);
    game.savewright("resolve").exited(0);
    game.savewright("scaffold").exited(0).said("from 4.1 -> 6 to 4.2 -> 6");
    assert_eq!(game.rules("4.2 -> 6"), "rename Hero.health -> life custom Town.mayor");
    assert!(game.0.read("src/migrations/v4_2_to_v6.rs").contains("new.name += &mayor;"));
    assert!(!game.0.path(JOIN).exists());
    let main = game.0.read(MAIN);
    assert!(main.contains("new.life *= 2.0;") && main.contains("new.life += 1.0;"), "{main}");
    game.0.write(MAIN, main.split("impl V5ToV6").next().unwrap());
    game.savewright("lint")
        .exited(1)
        .said("saves of version 5 would miss a hook for `custom Hero`");
}

#[test]
fn a_later_hook_of_the_draft_reaches_a_join_that_has_one_for_that_type() {
    let game = drafted_join();
    game.edit("migration 5 -> 6 {", "migration 5 -> 6 { custom Town");
    game.savewright("scaffold").exited(0);
    game.fill(MAIN, "new.name.push('!');\n        Ok(())");
    game.savewright("lint")
        .exited(1)
        .said("saves of version 4.1 would miss a hook for `custom Town`");
    game.savewright("scaffold").exited(0).said("needs a look");
    game.savewright("scaffold").exited(0).said("Nothing to scaffold");
    assert!(game.0.read(JOIN).contains("new.name.push('!');"));
    game.0.write(MAIN, game.0.read(MAIN).replace("'!'", "'?'"));
    game.savewright("lint").exited(1).said("a copy of a hook of 5 -> 6 that has changed");
}

#[test]
fn a_hotfix_of_a_retired_version_comes_with_a_warning() {
    let game = hotfix_and_beta();
    game.savewright("retire --before 5").exited(0);
    game.commit();
    game.git("merge live");
    game.git(&format!("checkout main -- {SCHEMA}")).exited(0);
    game.savewright("resolve").exited(0).said("saves of 4.1 are `TooOld`");
}

/// `live` ships a version 5 of its own, which hands the mayor to a hook.
fn other_fifth() -> Repository {
    let game = live();
    game.edit(MAYOR, "");
    game.ship("4 -> 5", "", &["new.name += &mayor;\n        Ok(())"]);
    game.switch("main");
    game.edit("health: f32", "health: u32");
    game.draft("4 -> 5", "", &["Ok(old as u32)"]);
    game
}

#[test]
fn both_fifth_versions_stay_with_their_hooks_and_golden_saves() {
    let game = other_fifth();
    game.release(&game.0.read(SCHEMA));
    game.merge(&[(MAYOR, "")]);
    assert!(game.0.read("src/migrations/v4_to_v5.rs").contains("Ok(old as u32)"));
    assert!(game.0.read("src/migrations/v4_to_v5b.rs").contains("&mut v5b::Town"));
    game.savewright("scaffold").exited(0);
    assert_eq!(
        [game.rules("5 -> 6"), game.rules("5b -> 6")],
        ["custom Town.mayor", "convert Hero.health"]
    );
    game.savewright("release").exited(0);
    game.commit();
    for (branch, name) in [("live", "5b"), ("main~1", "5")] {
        assert_eq!(game.verdict(&format!("--against {branch}")), CLEAN);
        let theirs = game.git(&format!("rev-parse {branch}:schemas/golden/game-v5-1.sav")).stdout;
        assert_eq!(
            game.git(&format!("hash-object schemas/golden/game-v{name}-1.sav")).stdout,
            theirs
        );
    }
}

#[test]
fn a_draft_whose_number_another_branch_released_keeps_its_hooks() {
    let game = other_fifth();
    game.commit();
    game.merge(&[(MAYOR, "")]);
    assert_eq!(game.rules("5 -> 6"), "convert Hero.health");
    assert!(game.0.read(MAIN).contains("Ok(old as u32)"));
    assert_eq!(game.verdict("--against live"), CLEAN);
}

#[test]
fn two_releases_that_differ_only_in_their_hooks_are_refused() {
    let game = live();
    game.ship("4 -> 5", "custom Hero", &[FIX]);
    game.switch("main");
    game.ship("4 -> 5", "custom Hero", &["Ok(())"]);
    game.git("merge live").exited(1);
    game.savewright("resolve").exited(1).said("no save tells which it went through");
}

#[test]
fn a_history_is_imported_with_no_git() {
    let (game, other) = (hotfix_and_beta(), hotfix_and_beta());
    other.switch("live");
    let import = || {
        let mut command = game.command(super::SAVEWRIGHT, "import history");
        super::run(command.arg(other.0.path(HISTORY))).exited(0)
    };
    import().said("Brought in version 4.1");
    for file in ["src/migrations/v4_to_v4_1.rs", "schemas/golden/game-v4.1-1.sav"] {
        assert_eq!(
            std::fs::read(game.0.path(file)).unwrap(),
            std::fs::read(other.0.path(file)).unwrap()
        );
    }
    import().said("Nothing to import");
    game.edit(SHIELD.0, SHIELD.1);
    game.savewright("scaffold").exited(0);
    game.release(&game.0.read(SCHEMA));
}

/// A hotfix beside two betas. The first changes the health, and the second changes that text again.
fn joined_after(rules: &str, first: &str, second: &str) -> Repository {
    let game = live();
    game.edit(MAYOR, "");
    game.ship("4 -> 4.1", "drop Town.mayor", &[]);
    game.switch("main");
    game.edit(HEALTH, first);
    game.ship("4 -> 5", rules, &[]);
    game.edit(first, second);
    game.ship("5 -> 6", "", &[]);
    game.merge(&[(MAYOR, "")]);
    game.savewright("scaffold").exited(0);
    game
}

#[test]
fn a_join_gives_a_field_the_default_that_it_came_with() {
    for (first, value) in [(" = 5", 5), ("", 0)] {
        let [first, second] = [first, " = 9"].map(|own| format!("{HEALTH}    2 mana: u8{own}\n"));
        let game = joined_after("", &first, &second);
        assert_eq!(game.rules("4.1 -> 7"), format!("fill Hero.mana = {value}"));
        assert_eq!(game.verdict(""), CLEAN);
    }
}

#[test]
fn a_join_asks_for_a_hook_where_a_rule_used_an_earlier_default_or_bound() {
    for (rule, first, second) in [
        ("clamp Hero.health", "f32 @range(0..=5)", "f32 @range(0..=9)"),
        ("adapt Hero.health", "list<f32>", "list<f32> = [9.0]"),
    ] {
        let [first, second] = [first, second].map(|own| format!("    1 health: {own}\n"));
        let game = joined_after(rule, &first, &second);
        let hook = game.0.read("src/migrations/v4_1_to_v7.rs");
        assert!(hook.contains("that `Hero.health` had then"), "{hook}");
    }
}
