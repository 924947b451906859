//! A team whose hooks are C#, which no command can copy or compare for them.

use super::{CLEAN, EDITED, Repository, SCHEMA};

const FIX: &str = "next.Health *= 2;";

impl Repository {
    /// Version 1 on `main`, and on `live`, which is checked out.
    fn in_csharp() -> Self {
        let game = Self::released(1);
        game.0.write("Game.csproj", "");
        game.commit();
        game.git("switch -c live").exited(0);
        game
    }

    /// Makes a draft whose hook is the [`FIX`].
    fn fix_health(&self, step: &str, scaffold: &str, file: &str) {
        self.0.write(
            SCHEMA,
            format!("{}\nmigration {step} {{ custom Hero }}\n", self.0.read(SCHEMA)),
        );
        self.savewright(scaffold).exited(0);
        self.0
            .write(file, self.0.read(file).replace("#error write the hook for `custom Hero`", FIX));
    }
}

#[test]
fn a_released_hook_may_change_only_in_its_comments() {
    let (game, file) = (Repository::in_csharp(), "Migrations/V1ToV2.cs");
    game.fix_health("1 -> 2", "scaffold", file);
    game.release(&game.0.read(SCHEMA));
    game.0.write(file, format!("// More words.\n{}", game.0.read(file)));
    assert_eq!(game.verdict("--against HEAD"), CLEAN);
    game.0.write(file, game.0.read(file).replace("*= 2", "*= 3"));
    assert_eq!(game.verdict("--against HEAD"), EDITED);
}

#[test]
fn a_hotfixs_hook_must_be_copied_by_hand() {
    let game = Repository::in_csharp();
    game.fix_health("1 -> 1.1", "scaffold --hotfix", "Migrations/V1ToV1_1.cs");
    game.release(&game.0.read(SCHEMA));
    game.git("switch main").exited(0);
    game.release(&super::schema(2));
    game.git("merge live");
    game.git(&format!("checkout main -- {SCHEMA}")).exited(0);
    game.savewright("resolve").exited(0);
    game.savewright("scaffold").exited(0);
    let (file, mark) = ("Migrations/V2ToV3.cs", "// Copied from the step 1 -> 1.1: custom Hero.");
    let stub = game.0.read(file);
    assert!(
        stub.contains(mark) && stub.contains("#error the step 1 -> 1.1 has a hook for"),
        "{stub}"
    );
    game.0.write(file, stub.replace(mark, ""));
    assert_eq!(game.verdict(""), ["error no-path"]);
}

#[test]
fn a_draft_keeps_its_hook_when_another_branch_releases_one_for_the_same_rule() {
    let game = Repository::in_csharp();
    game.fix_health("1 -> 2", "scaffold", "Migrations/V1ToV2.cs");
    game.0.write(
        "Migrations/V1ToV2.cs",
        game.0.read("Migrations/V1ToV2.cs").replace(FIX, "next.Health += 1;"),
    );
    game.commit();
    game.git("switch main").exited(0);
    game.fix_health("1 -> 2", "scaffold", "Migrations/V1ToV2.cs");
    game.release(&game.0.read(SCHEMA));
    game.git("merge live");
    game.git(&format!("checkout live -- {SCHEMA}")).exited(0);
    game.savewright("resolve").exited(0);
    assert!(game.0.read("Migrations/V1ToV2.cs").contains(FIX));
    let moved = game.0.read("Migrations/V2ToV3.cs");
    assert!(
        moved.starts_with("#error") && moved.contains("V3.Hero next") && moved.contains("+= 1"),
        "{moved}"
    );
}
