//! Messages on stdin and stdout.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{Message, Notification};
use serde_json::{Value, json};

use crate::output;

/// Reads messages until stdin ends. It skips one that is malformed, where `lsp-server`'s own reader
/// would stop.
pub fn listen() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(Some(body)) = next_body(&mut io::stdin().lock()) {
            match serde_json::from_slice(&body) {
                Ok(message) => _ = sender.send(message),
                Err(error) => output::status(format_args!("ignored a malformed message: {error}")),
            }
        }
    });
    receiver
}

/// Reads the body after the next header that has a length. That header may follow the rest of a
/// message whose own length was wrong.
fn next_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    /// A longer message would hold a file that the compiler refuses.
    const LONGEST: u64 = 4 * savewright_compiler::project::MAX_SOURCE_LEN;
    let (mut len, mut bytes) = (None, Vec::new());
    while input.read_until(b'\n', &mut bytes)? > 0 {
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        bytes.clear();
        if let Some((_, digits)) = line.rsplit_once("content-length:") {
            len = digits.trim().parse().ok().filter(|len| *len <= LONGEST);
        } else if let Some(len) = len.filter(|_| line.trim().is_empty()) {
            input.take(len).read_to_end(&mut bytes)?;
            return Ok(Some(bytes));
        }
    }
    Ok(None)
}

/// Writes a message.
pub fn send(message: impl Into<Message>) {
    // An editor that has gone away closes stdin too, which ends the server.
    let _ = message.into().write(&mut io::stdout().lock());
}

/// Writes a notification.
pub fn notify(method: &str, params: Value) {
    send(Notification { method: method.into(), params });
}

/// Shows the user a problem that has no place in a file.
pub fn warn(message: &str) {
    notify("window/showMessage", json!({ "type": 2, "message": format!("Savewright: {message}") }));
}
