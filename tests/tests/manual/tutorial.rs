//! Follows the tutorials. A `console` block is run, and a block whose fence names a file is
//! written there, or with `append` added to it.

use std::fs;

use savewright_tests::{Ran, Scratch, repository};

use super::markdown::Page;

struct Reader {
    scratch: Scratch,
    /// Where `cd` has led: empty, or ending in a slash.
    dir: String,
}

impl Reader {
    fn follow(page: &str) -> Self {
        let mut reader = Self { scratch: Scratch::empty(), dir: String::new() };
        for block in Page::read(page).blocks {
            match block.fence.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                // .ci/jobs/command tests installing; here the command is built in place.
                ["sh"] => assert_eq!(block.text, "cargo install --locked --path cli\n"),
                ["console"] => reader.console(&block.text),
                [_, file] => reader.write(file, &block.text),
                [_, file, "append"] => {
                    reader.write(file, &(reader.read(file) + "\n" + &block.text))
                }
                _ => panic!("this test cannot follow:\n{}", block.text),
            }
        }
        reader
    }

    fn write(&self, file: &str, text: &str) {
        self.scratch.write(&format!("{}{file}", self.dir), text);
    }

    fn read(&self, file: &str) -> String {
        self.scratch.read(&format!("{}{file}", self.dir))
    }

    fn run(&self, line: &str) -> Ran {
        let mut command = match line.split_once(' ') {
            Some(("cargo", words)) => self.scratch.command(env!("CARGO"), words),
            Some(("savewright", words)) => self.scratch.savewright_command(words),
            Some(("dotnet", words)) => self.scratch.command("dotnet", words),
            _ => panic!("this test cannot run `{line}`"),
        };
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
            let fails = shown.contains("error[") || shown.contains(": error ");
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
    Reader::follow("docs/csharp-tutorial.md");
}

#[test]
#[ignore = "compiles a game several times; .ci/jobs/manual runs it"]
fn every_step_goes_as_the_page_says() {
    let reader = Reader::follow("docs/tutorial.md");
    let step = "src/migrations/v1_to_v2.rs";
    reader.write(step, &reader.read(step).replace(".unwrap_or((&name, \"\"))", ".unwrap()"));
    reader.run("cargo test").exited(101).said("version 1 does not load").said("\"name\": \"\"");
}
