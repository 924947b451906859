//! `savewright lsp`: the compiler behind the Language Server Protocol.
//!
//! Messages are served one at a time. A check runs when none is waiting, or before a request is
//! answered, so a burst of edits costs one check.

mod analysis;
mod colours;
mod completion;
mod diagnostics;
mod disk;
mod editor;
mod fixes;
mod hooks;
mod hover;
mod mentions;
mod navigation;
mod projects;
mod protocol;
mod rename;
mod reparse;
mod steps;
mod transport;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use savewright_compiler::front;
use serde_json::{Value, json};

use self::analysis::File;
use self::diagnostics::Published;
use self::editor::Editor;
use self::projects::Projects;
use self::protocol::{Answer, Refusal};
use crate::error::{Error, Result};
use crate::output;

/// How often an idle server looks for files that changed on disk. Not every editor can watch them.
const POLL: Duration = Duration::from_secs(1);

/// Serves one editor on stdin and stdout, until it says `exit` or goes away.
pub fn run() -> Result {
    Server::default().serve()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    editor: Editor,
    projects: Projects,
    published: Published,
}

impl Server {
    fn serve(mut self) -> Result {
        let messages = transport::listen();
        let mut wait = POLL;
        loop {
            wait = match messages.recv_timeout(wait) {
                Ok(Message::Notification(own)) if own.method == "exit" => {
                    let is_orderly = self.phase == Phase::ShutDown;
                    return if is_orderly { Ok(()) } else { Err(Error::Findings) };
                }
                Ok(Message::Notification(notification)) => {
                    if let Err(Refusal(_, why)) = guarded(|| self.take_note(&notification)) {
                        output::status(format_args!("ignored {}: {why}", notification.method));
                    }
                    Duration::ZERO
                }
                Ok(Message::Request(request)) => {
                    transport::send(match guarded(|| self.answer(&request)) {
                        Ok(result) => Response::new_ok(request.id, result),
                        Err(Refusal(code, why)) => Response::new_err(request.id, code as i32, why),
                    });
                    wait
                }
                Ok(Message::Response(_)) => wait,
                Err(RecvTimeoutError::Timeout) => {
                    // The panic has been printed, and there is nobody to answer.
                    let _ = guarded(|| {
                        self.check();
                        Ok(())
                    });
                    POLL
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }

    /// Checks what has changed, in the editor or on disk, and publishes the errors.
    fn check(&mut self) {
        if self.phase == Phase::Running {
            // Freeing the earlier results takes time, so the errors go out first.
            if let Some(outdated) = self.projects.refresh(&self.editor) {
                self.published.update(&self.projects, &self.editor);
                drop(outdated);
                // glibc tidies up after small frees at the next large request, so that comes now too.
                drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 16)));
            }
        }
    }

    fn take_note(&mut self, Notification { method, params }: &Notification) -> Answer<()> {
        let document = &params["textDocument"];
        let path = match method.as_str() {
            _ if self.phase != Phase::Running => None,
            "textDocument/didOpen" => self.editor.put(document, &document["text"])?,
            "textDocument/didChange" => {
                let last = params["contentChanges"].as_array().and_then(|all| all.last());
                let whole = last.filter(|change| change["range"].is_null());
                self.editor.put(document, whole.map_or(&Value::Null, |change| &change["text"]))?
            }
            "textDocument/didClose" => self.editor.close(document)?,
            "textDocument/didSave" => protocol::document_path(document)?,
            "workspace/didChangeWorkspaceFolders" => {
                let [added, removed] = ["added", "removed"].map(|key| &params["event"][key]);
                protocol::folders(removed).for_each(|dir| self.projects.leave(&dir, &self.editor));
                protocol::folders(added).for_each(|dir| self.projects.enter(&dir));
                None
            }
            _ => None,
        };
        if let Some(path) = path {
            if matches!(method.as_str(), "textDocument/didOpen" | "textDocument/didSave") {
                self.projects.find(&path);
            }
            self.projects.touch(&path);
        }
        Ok(())
    }

    fn answer(&mut self, Request { method, params, .. }: &Request) -> Answer {
        let refuse = |code, why: &str| Err(Refusal(code, why.into()));
        let feature: fn(&File<'_>, &Value) -> Answer = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => return Ok(self.initialize(params)),
            (Phase::Starting, _) => {
                return refuse(ErrorCode::ServerNotInitialized, "send `initialize` first");
            }
            (Phase::ShutDown, _) => {
                return refuse(ErrorCode::InvalidRequest, "only `exit` is left");
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                return Ok(Value::Null);
            }
            (_, "textDocument/codeAction") => fixes::actions,
            (_, "textDocument/completion") => completion::items,
            (_, "textDocument/definition") => navigation::definition,
            (_, "textDocument/documentSymbol") => navigation::outline,
            (_, "textDocument/formatting") => formatting,
            (_, "textDocument/hover") => hover::hover,
            (_, "textDocument/prepareRename") => rename::prepare,
            (_, "textDocument/references") => navigation::references,
            (_, "textDocument/rename") => rename::rename,
            (_, "textDocument/semanticTokens/full") => colours::tokens,
            _ => return refuse(ErrorCode::MethodNotFound, &format!("there is no `{method}`")),
        };
        let Some(path) = protocol::document_path(&params["textDocument"])? else {
            return Ok(Value::Null);
        };
        self.check();
        let mut files = self.projects.analyses().filter_map(|own| own.file(&path, &self.editor));
        let Some(file) = files.next() else { return Ok(Value::Null) };
        if method != "textDocument/codeAction" {
            // All else in a Rust file is for Rust's own server.
            return if file.is_rust() { Ok(Value::Null) } else { feature(&file, params) };
        }
        // Several crates can hold one derived type, and each root needs its own rule.
        let mut all = Vec::new();
        for file in [file].into_iter().chain(files) {
            let is_new = |action: &&Value| fixes::is_new(action, &all);
            let own = feature(&file, params)?;
            let new = Vec::from_iter(own.as_array().into_iter().flatten().filter(is_new).cloned());
            all.extend(new);
        }
        Ok(all.into())
    }

    fn initialize(&mut self, params: &Value) -> Value {
        (self.phase, self.editor) = (Phase::Running, Editor::new(&params["capabilities"]));
        let root = params["rootUri"].as_str().and_then(protocol::path);
        let folders = protocol::folders(&params["workspaceFolders"]).chain(root);
        std::collections::BTreeSet::from_iter(folders)
            .iter()
            .for_each(|dir| self.projects.enter(dir));
        json!({
            "serverInfo": { "name": "savewright", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                // Whole texts, so that one lost message cannot leave the two sides apart.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "completionProvider": { "triggerCharacters": ["@", ".", "<"] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "semanticTokensProvider": { "legend": colours::legend(), "full": true },
                "workspace": {
                    "workspaceFolders": { "supported": true, "changeNotifications": true },
                },
            },
        })
    }
}

/// Turns a panic into a refusal, so that a bug costs one answer and not the session.
fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    // Otherwise this thread would keep each Rust text that it ever read.
    proc_macro2::extra::invalidate_current_thread_spans();
    let why = "this is a bug in Savewright; the server's log has the details";
    result.unwrap_or_else(|_| Err(Refusal(ErrorCode::InternalError, why.into())))
}

/// Does what `savewright fmt` does, which leaves histories and files with syntax errors alone.
fn formatting(file: &File<'_>, _: &Value) -> Answer {
    let new = file.is_schema().then(|| front::format(&file.analysis.project.sources, file.id).ok());
    Ok(new.flatten().map(|new| editor::text_edits(file.source(), &new)).into())
}
