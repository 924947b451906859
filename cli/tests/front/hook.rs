//! The pre-commit hook of docs/reference/ci.md, in a real repository.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{DUPLICATE_ID, Folder, Ran, SAVEWRIGHT, SCHEMA, VALID, code_blocks, manual, run};

fn git(game: &Folder, words: &str) -> Ran {
    let tools = Path::new(SAVEWRIGHT).parent().unwrap().display();
    let mut git = game.command("git", "-c user.name=Test -c user.email=test@example.com");
    git.env("PATH", format!("{tools}:{}", std::env::var("PATH").unwrap()));
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    run(git.args(words.split_whitespace()))
}

#[test]
fn the_hook_judges_what_is_staged() {
    let game = Folder::with(&[(SCHEMA, DUPLICATE_ID)]);
    git(&game, "init").exited(0);
    let page = manual("ci.md");
    let (_, hook) = code_blocks(&page).find(|(_, text)| text.starts_with("#!/bin/sh")).unwrap();
    game.write(".git/hooks/pre-commit", hook);
    fs::set_permissions(game.path(".git/hooks/pre-commit"), Permissions::from_mode(0o755)).unwrap();

    git(&game, "add .").exited(0);
    game.write(SCHEMA, VALID);
    git(&game, "commit -m mended-but-not-staged").exited(1).said("id-duplicate");

    game.savewright("release").exited(0);
    git(&game, "add .").exited(0);
    game.write(SCHEMA, DUPLICATE_ID);
    git(&game, "commit -m broken-but-not-staged").exited(0);

    game.write(SCHEMA, VALID);
    git(&game, "rm --cached schemas/game.history").exited(0);
    git(&game, "commit -m history-removed").exited(1).said("history-edited");
}
