//! `savewright lsp`, driven as an editor drives it.

mod errors;
mod fixes;
mod reading;
mod rename;

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use savewright_compiler::driver;
use savewright_compiler::project::Project;
use serde_json::{Value, json};

use crate::front::{Folder, SAVEWRIGHT, SCHEMA};

const HISTORY: &str = "schemas/game.history";
const HOOKS: &str = "src/migrations/v1_to_v2.rs";

const VERSION_1: &str = "\
save Game version 1 {
    1 player: Player
    2 pets: list<Pet>
}

struct Player {
    1 hp: u16
    2 mana: u16
    3 gold: u32
    4 weapon: Weapon = Sling
    5 pet: ref<Pet>?
    6 perks: Perks = [Swim]
    7 tags: list<u8>
}

struct Pet {
    1 id: u32 @key
}

enum Weapon {
    0 Fists
    1 Sling
    2 Sword { 1 edge: u8 }
    3 Club
}

flags Perks {
    0 Swim
}
";

/// An editor with a running server.
struct Editor {
    folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The text and the version of each open file.
    open: BTreeMap<String, (String, u32)>,
    /// The latest diagnostics of each file.
    published: BTreeMap<String, Value>,
    /// What the server asked to show.
    shown: Vec<String>,
}

/// A folder in which these schemas were released in turn.
fn released(versions: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    for schema in versions {
        folder.write(SCHEMA, schema);
        folder.savewright("release").exited(0);
    }
    folder
}

impl Editor {
    fn start(folder: Folder) -> Self {
        let mut command = folder.command(SAVEWRIGHT, "lsp");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (open, published, shown) = Default::default();
        let mut editor = Self { folder, server, output, open, published, shown };
        let edits = json!({ "documentChanges": true, "resourceOperations": ["create"] });
        let capabilities = json!({ "workspace": { "workspaceEdit": edits } });
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        editor.request("initialize", params).unwrap();
        editor
    }

    /// Starts with the schema of the released [`VERSION_1`] open.
    fn game() -> Self {
        let mut editor = Self::start(released(&[VERSION_1]));
        editor.set(SCHEMA, VERSION_1);
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).to_str().unwrap().replace('\\', "/");
        let path = utf8_percent_encode(path.trim_start_matches('/'), NON_ALPHANUMERIC);
        format!("file:///{}", path.to_string().replace("%2F", "/"))
    }

    fn name(&self, uri: &Value) -> String {
        let decoded = |uri: &str| percent_decode_str(uri).decode_utf8().unwrap().into_owned();
        decoded(uri.as_str().unwrap()).strip_prefix(&decoded(&self.uri(""))).unwrap().into()
    }

    fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification { method: method.into(), params });
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// Takes note of the next message, and returns it if it is a response.
    fn receive(&mut self) -> Option<Result<Value, String>> {
        match Message::read(&mut self.output).unwrap().expect("the server runs") {
            Message::Response(own) => return Some(own.response_result.map_err(|own| own.message)),
            Message::Notification(Notification { method, params })
                if method.ends_with("Diagnostics") =>
            {
                self.published.insert(self.name(&params["uri"]), params["diagnostics"].clone());
            }
            Message::Notification(own) => self.shown.push(own.params["message"].to_string()),
            Message::Request(own) => panic!("{own:?}"),
        }
        None
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        let message = Message::from(Request { id: 1.into(), method: method.into(), params });
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    /// Asks about a file, at the `|` in a piece of its text.
    fn ask(
        &mut self,
        method: &str,
        name: &str,
        at: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        let text = self.text(name);
        let start = text.find(&at.replace('|', "")).unwrap_or_else(|| panic!("no {at} in {text}"));
        let before = &text[..start + at.find('|').unwrap_or_default()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        self.request(&format!("textDocument/{method}"), params)
    }

    fn text(&self, name: &str) -> String {
        self.open.get(name).map_or_else(|| self.folder.read(name), |(text, _)| text.clone())
    }

    /// Gives a file a text that is not saved, and opens it if need be.
    fn set(&mut self, name: &str, text: &str) {
        let version = self.open.get(name).map_or(1, |(_, version)| version + 1);
        self.open.insert(name.into(), (text.into(), version));
        let document = json!({ "uri": self.uri(name), "version": version, "text": text });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify(
            if version == 1 { "textDocument/didOpen" } else { "textDocument/didChange" },
            params,
        );
    }

    /// Replaces the first of each piece of the schema.
    fn edit(&mut self, changes: &[(&str, &str)]) {
        let text = changes.iter().fold(self.text(SCHEMA), |text, (old, new)| {
            assert!(text.contains(old), "no {old} in {text}");
            text.replacen(old, new, 1)
        });
        self.set(SCHEMA, &text);
    }

    fn close(&mut self, name: &str) {
        self.open.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Gives a file's diagnostics, once the server has caught up.
    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request(
            "textDocument/formatting",
            json!({ "textDocument": { "uri": self.uri(name) } }),
        )
        .unwrap();
        self.published.get(name).map_or(Vec::new(), |all| all.as_array().unwrap().clone())
    }

    fn codes(&mut self, name: &str) -> Vec<String> {
        strings(&self.diagnostics(name).into(), "code")
    }

    fn apply(&mut self, edit: &Value) {
        for change in edit["documentChanges"].as_array().unwrap() {
            if change["kind"] == "create" {
                self.folder.write(&self.name(&change["uri"]), "");
                continue;
            }
            let name = self.name(&change["textDocument"]["uri"]);
            assert_eq!(
                change["textDocument"]["version"],
                json!(self.open.get(&name).map(|own| own.1))
            );
            self.set(&name, &edited(&self.text(&name), &change["edits"]));
        }
    }

    fn save(&self) {
        self.open.iter().for_each(|(name, (text, _))| self.folder.write(name, text));
    }

    /// Saves, and gives the rules that the compiler accepts for the steps to each root's last version.
    #[track_caller]
    fn plan(&self) -> Vec<String> {
        self.save();
        let project = Project::read(self.folder.path("")).unwrap();
        let outcome = driver::check(&project, &driver::Options::default());
        let checked = outcome.checked.unwrap_or_else(|| panic!("{:#?}", outcome.diagnostics));
        let last = checked.roots.iter().map(|root| root.timeline.current());
        last.flat_map(|own| own.rules.iter().chain(own.joins.iter().flat_map(|join| &join.rules)))
            .cloned()
            .collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // This closes stdin, which ends the server.
        self.server.wait().unwrap();
    }
}

fn strings(list: &Value, key: &str) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|own| own[key].as_str().unwrap().into()).collect()
}

/// Finds the bytes of a range whose columns count UTF-16.
fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units = Vec::from_iter(text[start..].encode_utf16().take(column));
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

fn edited(text: &str, edits: &Value) -> String {
    edits.as_array().unwrap().iter().rev().fold(text.into(), |mut new: String, edit| {
        new.replace_range(bytes(text, &edit["range"]), edit["newText"].as_str().unwrap());
        new
    })
}
