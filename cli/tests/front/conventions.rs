//! Exit status, colour, pipes and help.

use super::{DUPLICATE_ID, Folder, SAVEWRIGHT, SCHEMA, manual, run};

#[test]
fn a_wrong_call_has_status_two() {
    let empty = Folder::with(&[]);
    empty.savewright("-C . lint").exited(2).said("savewright init");
    empty.savewright("-C missing lint").exited(2).said("missing is not a folder");
    empty.savewright("lint --format xml").exited(2);
    empty.savewright("").exited(2);
}

#[test]
fn colour_needs_a_terminal_or_a_request_and_no_color_wins() {
    let game = Folder::with(&[(SCHEMA, DUPLICATE_ID)]);
    let is_coloured = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        run(game.command(SAVEWRIGHT, "lint").envs(variables)).exited(1).stderr.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let game = Folder::with(&[(SCHEMA, DUPLICATE_ID)]);
    for (words, status) in
        [("lint --format json", 1), ("explain --all", 0), ("completions zsh", 0), ("--help", 0)]
    {
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(run(game.command(SAVEWRIGHT, words).stdout(closed)).exited(status).stderr, "");
    }
    let (_, closed) = std::io::pipe().unwrap();
    run(game.command(SAVEWRIGHT, "lint").stderr(closed)).exited(1);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Folder::with(&[]).savewright(&format!("completions {shell}")).exited(0).said("released");
    }
}

#[test]
fn the_manual_names_every_command() {
    let (help, page) = (Folder::with(&[]).savewright("--help").stdout, manual("commands.md"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"lint"));
    for command in commands {
        assert!(
            page.contains(&format!("| `{command}")),
            "docs/reference/commands.md lacks `{command}`"
        );
    }
}
