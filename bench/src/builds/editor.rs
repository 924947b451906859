//! What a person waits for after a keystroke, beside `lint`, and the server's memory over a long day.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::schema::Change;
use super::{project, run, savewright, write};
use crate::table;

const ROUNDS: usize = 100;
const EDITS: usize = 10_000;

/// What is typed at the start of a type, and how many errors it gives.
const TYPED: [(&str, &str, usize); 3] = [
    ("an edit that adds a field", "99 added: u8", 0),
    ("an edit that breaks the syntax", "99 added:", 1),
    ("an edit that repeats an ID", "1 added: u8", 1),
];

pub fn print() {
    let savewright = savewright();
    let (dir, mut tree) = project(&savewright, "editor", 1000, &[Change::AddField; 99]);
    tree.change(Change::AddField);
    let schema = tree.schema();
    write(&dir, "schemas/game.saveschema", &schema);
    let mut server = Server::start(&savewright, &dir, &schema);
    // Each round edits another type, which takes one edit to get there.
    let mut round = |number: usize| {
        let head = format!("struct T{} {{", 1 + number * 7919 % 999);
        server.edit(&schema, 0);
        TYPED.map(|(_, typed, errors)| {
            server.edit(&schema.replace(&head, &format!("{head} {typed} ;")), errors)
        })
    };

    let mut samples: [Vec<Duration>; 4] = Default::default();
    for number in 0..ROUNDS {
        let start = Instant::now();
        run(&dir, &savewright, "lint");
        let times = [start.elapsed()].into_iter().chain(round(number));
        samples.iter_mut().zip(times).for_each(|(all, time)| all.push(time));
    }
    samples.iter_mut().for_each(|all| all.sort());
    let at = |row: usize, percent: usize| samples[row][ROUNDS * percent / 100].as_secs_f64();
    table::head(
        "editor",
        &["1,000 types, 100 versions", "median", "95th percentile", "median ÷ `lint`'s"],
    );
    for (row, name) in ["`savewright lint`"].into_iter().chain(TYPED.map(|own| own.0)).enumerate() {
        let ratio = table::ratio(at(row, 50) / at(0, 50));
        table::row(&[name.into(), table::time(at(row, 50)), table::time(at(row, 95)), ratio]);
    }

    table::head("the server's memory", &["edits", "resident"]);
    let mut server = Server::start(&savewright, &dir, &schema);
    for count in 1..=EDITS {
        let (head, (_, typed, errors)) =
            (format!("struct T{} {{", 1 + count / 30 % 999), TYPED[count % 3]);
        server.edit(&schema.replace(&head, &format!("{head} {typed} ; /* {count} */")), errors);
        if [100, 1000, 5000, EDITS].contains(&count) {
            table::row(&[table::count(count), server.memory()]);
        }
    }
}

/// A server with one open schema.
struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    version: usize,
}

impl Server {
    fn start(savewright: &Path, dir: &Path, text: &str) -> Self {
        let mut command = Command::new(savewright);
        command.env_remove("MALLOC_TRIM_THRESHOLD_").env_remove("MALLOC_MMAP_MAX_");
        let mut process =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let uri = format!("file://{}/schemas/game.saveschema", dir.display());
        let mut server = Self { process, output, uri, version: 0 };
        server.exchange(
            &json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        );
        let document = json!({ "uri": server.uri, "version": 0, "text": text });
        server.exchange(
            &json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
        server
    }

    /// Sends a message, and gives the next one from the server with the time that it took.
    fn exchange(&mut self, message: &Value) -> (Value, Duration) {
        let (body, mut header) = (message.to_string(), String::new());
        let start = Instant::now();
        let input = self.process.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        (0..2).for_each(|_| _ = self.output.read_line(&mut header).unwrap());
        let mut answer = vec![0; header.split_whitespace().nth(1).unwrap().parse().unwrap()];
        self.output.read_exact(&mut answer).unwrap();
        (serde_json::from_slice(&answer).unwrap(), start.elapsed())
    }

    /// Gives the time from an edit to its errors. The server is idle before it, as between two keystrokes.
    fn edit(&mut self, text: &str, errors: usize) -> Duration {
        self.exchange(&json!({ "id": 1, "method": "are you there" }));
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        let (answer, time) =
            self.exchange(&json!({ "method": "textDocument/didChange", "params": params }));
        assert_eq!(answer["params"]["version"], self.version);
        assert_eq!(answer["params"]["diagnostics"].as_array().unwrap().len(), errors, "{answer}");
        time
    }

    fn memory(&self) -> String {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
        let kibibytes: f64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
        format!("{:.1} MiB", kibibytes / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This closes stdin, which ends the server.
        self.process.wait().unwrap();
    }
}
