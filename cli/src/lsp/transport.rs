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
            match serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&as_unicode(body)))
            {
                Ok(message) => _ = sender.send(message),
                Err(error) => output::status(format_args!("ignored a malformed message: {error}")),
            }
        }
    });
    receiver
}

/// Replaces stray bytes and halves of surrogate pairs, which an editor's buffer can hold. To skip
/// its message would leave the server with an old text, and edits would go to the wrong places.
fn as_unicode(mut body: Vec<u8>) -> String {
    let unit = |body: &[u8], at: usize| {
        let digits = body.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(&byte) = body.get(at) {
        at += match (unit(&body, at), unit(&body, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                body[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 1 + usize::from(byte == b'\\'),
        };
    }
    String::from_utf8_lossy(&body).into_owned()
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
