//! Follows the guide. A `console` block is run. A block whose fence names a file is written there,
//! or with `append` added to it, or as a `diff` applied to it.

use std::fs;

use savewright_tests::{Ran, Scratch, repository};

use super::markdown::Page;

/// The pages that build one game, in their order.
const DUNGEON: [&str; 9] = [
    "first-save",
    "change-the-schema",
    "write-a-hook",
    "release",
    "load-menu",
    "autosave",
    "cloud",
    "hotfix",
    "help-a-player",
];

/// What the guide calls the reader's checkout.
const CHECKOUT: &str = "../savewright/";

/// Says whether a test here compiles and runs the page's blocks that name a file.
pub fn follows(page: &Page) -> bool {
    let is_page = |name: &&str| page.name.ends_with(format!("guide/{name}.md"));
    DUNGEON.iter().chain(&["move-in"]).any(is_page)
}

struct Reader {
    scratch: Scratch,
    /// Where `cd` has led: empty, or ending in a slash.
    dir: String,
}

impl Reader {
    fn new() -> Self {
        Self { scratch: Scratch::empty(), dir: String::new() }
    }

    fn follow(&mut self, page: &str) {
        for block in Page::read(format!("docs/guide/{page}.md")).blocks {
            match block.fence.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                // .ci/jobs/install tests installing; here the command is built in place.
                ["sh"] => assert_eq!(block.text, "cargo install --locked --path cli\n"),
                ["console"] => self.console(&block.text),
                // `pages` finds it in compiled code.
                ["rust"] => {}
                ["diff", file] => self.patch(file, &block.text),
                [_, file] => self.write(file, &block.text),
                [_, file, "append"] => self.write(file, &(self.read(file) + "\n" + &block.text)),
                _ => panic!("this test cannot follow:\n{}", block.text),
            }
        }
    }

    fn write(&self, file: &str, text: &str) {
        self.scratch.write(&format!("{}{file}", self.dir), text);
    }

    fn read(&self, file: &str) -> String {
        self.scratch.read(&format!("{}{file}", self.dir))
    }

    fn patch(&self, file: &str, diff: &str) {
        let without = |sign| {
            let kept = diff.split_inclusive('\n').filter(|line| !line.starts_with(sign));
            kept.map(|line| &line[1..]).collect::<String>()
        };
        self.scratch.replace(&format!("{}{file}", self.dir), &without('+'), &without('-'));
    }

    /// Runs `[NAME=VALUE] PROGRAM WORD… ["TEXT"]`.
    fn run(&self, line: &str) -> Ran {
        let (line, text) = line.split_once('"').unwrap_or((line, ""));
        let mut words = line.split_whitespace().peekable();
        let variable = words.next_if(|word| word.contains('=')).and_then(|w| w.split_once('='));
        let mut command = match words.next().unwrap() {
            "cargo" => self.scratch.command(env!("CARGO"), ""),
            "savewright" => self.scratch.savewright_command(""),
            program @ ("dotnet" | "git") => self.scratch.command(program, ""),
            _ => panic!("this test cannot run `{line}`"),
        };
        for word in words {
            command.arg(word.strip_prefix(CHECKOUT).map_or(word.into(), |c| repository().join(c)));
        }
        command.args(text.strip_suffix('"')).envs(variable);
        for who in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{who}_NAME"), "reader");
            command.env(format!("GIT_{who}_EMAIL"), "reader@example.com");
        }
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        Ran::of(command.current_dir(self.scratch.path(&self.dir)))
    }

    fn console(&mut self, block: &str) {
        for entry in format!("\n{block}").split("\n$ ").skip(1) {
            let (line, shown) = entry.split_once('\n').unwrap_or((entry, ""));
            if let Some(dir) = line.strip_prefix("cd ") {
                self.dir += &format!("{dir}/");
                // The versions that the other scratch crates have built already.
                self.write(
                    "Cargo.lock",
                    &fs::read_to_string(repository().join("Cargo.lock")).unwrap(),
                );
                continue;
            }
            let ran = self.run(line);
            let output = format!("{}{}", ran.stderr, ran.stdout);
            let fails = ["error[", ": error ", "CONFLICT"].iter().any(|sign| shown.contains(sign));
            assert_eq!(ran.status == Some(0), !fails, "`{line}`:\n{output}");
            assert!(
                shown.is_empty() || shows(&lines(shown), &lines(&output)),
                "`{line}`:\n{output}"
            );
        }
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).collect()
}

/// A line of `…` stands for any number of lines, and `…` in a line for any text.
fn shows(shown: &[&str], output: &[&str]) -> bool {
    match shown.split_first() {
        None => output.is_empty(),
        Some((&"…", rest)) => (0..=output.len()).any(|skip| shows(rest, &output[skip..])),
        Some((line, rest)) => {
            output.first().is_some_and(|own| reads(line, own)) && shows(rest, &output[1..])
        }
    }
}

fn reads(shown: &str, line: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return shown == line };
    let goes_on = |line: &str| {
        (0..=line.len()).any(|skip| line.get(skip..).is_some_and(|end| reads(rest, end)))
    };
    line.strip_prefix(start).is_some_and(goes_on)
}

#[test]
#[ignore = "needs the .NET SDK; .ci/jobs/csharp runs it"]
fn csharp_goes_as_its_page_says() {
    Reader::new().follow("csharp");
}

#[test]
#[ignore = "compiles a game; .ci/jobs/manual runs it"]
fn rust_moves_in_as_its_page_says() {
    Reader::new().follow("move-in");
}

#[test]
#[ignore = "compiles a game many times; .ci/jobs/manual runs it"]
fn rust_goes_as_its_pages_say() {
    let mut reader = Reader::new();
    DUNGEON.iter().for_each(|page| reader.follow(page));

    // What the pages say in words alone.
    reader.run("cargo run -q --example autosave").exited(0).said("250 gold");
    reader.run("savewright show saves/recovered.sav").exited(0).said("\"sessions\": 4");
    let step = "src/migrations/v2_to_v3.rs";
    reader.write(step, &reader.read(step).replace(".unwrap_or((&name, \"\"))", ".unwrap()"));
    let ran = reader.run("cargo test --bins random").exited(101);
    ran.said("version 2 does not load").said("\"name\": \"\"");
}
