//! A store's files in IndexedDB: blobs that never change, and one head that names them.
//!
//! A commit deletes the head that it started from and adds its own. A unique index allows only one
//! head, so the browser aborts the commit if another tab came first. That needs no read before the
//! write, which a page that is closing would not live to see answered.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use js_sys::{Array, Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::bindings::{self, Connection, Request, Target, Transaction, object, property, text};
use crate::storage::Files;
use crate::store::errors::{io_kind, quoted};
use crate::{Error, ErrorKind, Uuid};

const LAYOUT_VERSION: u32 = 1;
const HEAD: &str = "head";
const BLOBS: &str = "blobs";

/// All files, as one commit left them.
#[derive(Default)]
pub(super) struct Commit {
    /// Empty before the first commit.
    revision: String,
    pub(super) files: Files,
    /// The key of each file's blob.
    keys: BTreeMap<String, String>,
}

impl Commit {
    pub(super) fn has_exactly(&self, files: &Files) -> bool {
        let mut pairs = self.files.iter().zip(files);
        self.files.len() == files.len() && pairs.all(|(a, b)| a.0 == b.0 && Arc::ptr_eq(a.1, b.1))
    }

    fn blobs(&self) -> impl Iterator<Item = (&String, &Arc<Vec<u8>>)> {
        self.keys.values().zip(self.files.values())
    }

    /// Makes the commit that follows. A file that was only renamed or linked keeps its blob.
    fn next(&self, files: Files) -> Self {
        let new_key = || Uuid::random().to_string();
        let mut known: BTreeMap<_, _> =
            self.blobs().map(|(key, bytes)| (Arc::as_ptr(bytes), key.clone())).collect();
        let mut key_of = |bytes| known.entry(Arc::as_ptr(bytes)).or_insert_with(new_key).clone();
        let keys = files.iter().map(|(name, bytes)| (name.clone(), key_of(bytes))).collect();
        Self { revision: new_key(), keys, files }
    }
}

pub(super) struct Database {
    connection: Connection,
    name: String,
    /// The newest state that this tab has seen. It belongs to the connection, since a browser closes
    /// that when it clears the data.
    newest: RefCell<Rc<Commit>>,
}

impl Database {
    /// Connects, and reads all files.
    pub(super) async fn open(name: &str) -> Result<Self, Error> {
        let opened = async {
            let request = bindings::open_database(&format!("savewright/{name}"), LAYOUT_VERSION)?;
            let upgrading = request.clone();
            let upgrade = Closure::once_into_js(move || lay_out(&upgrading.result().into()));
            request.listen("upgradeneeded", upgrade.unchecked_ref());
            ending(&request, "success", "error").await?;
            Ok(Connection::from(request.result()))
        };
        let connection = opened.await.map_err(|cause| failure("open", name, &cause))?;
        // An open connection would block a tab that deletes the database.
        let close = Function::from(property(&connection, "close")).bind0(&connection);
        connection.listen("versionchange", close.unchecked_ref());
        let database = Self { connection, name: name.into(), newest: RefCell::default() };
        database.catch_up(&Commit::default()).await?;
        Ok(database)
    }

    pub(super) fn newest(&self) -> Rc<Commit> {
        self.newest.borrow().clone()
    }

    /// Reads the newest state, and returns whether it is another than `known`. Blobs that `known`
    /// has are not read again.
    pub(super) async fn catch_up(&self, known: &Commit) -> Result<bool, Error> {
        let newer =
            self.try_read(known).await.map_err(|cause| failure("read", &self.name, &cause))?;
        Ok(newer.map(|newer| self.newest.replace(Rc::new(newer))).is_some())
    }

    /// Returns `true` once the files are on disk. If `base` is no longer the newest state, it
    /// catches up instead.
    pub(super) async fn commit(&self, base: &Commit, files: Files) -> Result<bool, Error> {
        let next = base.next(files);
        match self.try_commit(base, &next).await {
            Ok(()) => {
                self.newest.replace(Rc::new(next));
                Ok(true)
            }
            Err(cause) if text(&cause, "name") == "ConstraintError" => {
                self.catch_up(base).await.map(|_| false)
            }
            Err(cause) => Err(failure("write", &self.name, &cause)),
        }
    }

    async fn try_read(&self, known: &Commit) -> Result<Option<Commit>, JsValue> {
        let mut blobs: BTreeMap<_, _> =
            known.blobs().map(|(key, bytes)| (key.clone(), bytes.clone())).collect();
        let mut head = self.head().await?;
        while text(&head, "revision") != known.revision {
            let (revision, lines) = (text(&head, "revision"), text(&head, "files"));
            let pairs = lines.lines().filter_map(|line| line.split_once(' '));
            let keys: BTreeMap<String, String> =
                pairs.map(|(key, name)| (name.into(), key.into())).collect();
            let wanted: Vec<_> = keys.values().filter(|key| !blobs.contains_key(*key)).collect();
            blobs.extend(self.blobs(wanted).await?);
            // A blob is missing if another tab has replaced it meanwhile, or else it is damaged.
            if keys.values().any(|key| !blobs.contains_key(key)) {
                head = self.head().await?;
                if text(&head, "revision") != revision {
                    continue;
                }
            }
            let mut bytes_of = |key: &String| blobs.entry(key.clone()).or_default().clone();
            let files = keys.iter().map(|(name, key)| (name.clone(), bytes_of(key))).collect();
            return Ok(Some(Commit { revision, files, keys }));
        }
        Ok(None)
    }

    async fn head(&self) -> Result<JsValue, JsValue> {
        let request = self.begin("readonly")?.table(HEAD)?.get_all()?;
        Ok(Array::from(&answer(request).await?).get(0))
    }

    /// Reads those of these blobs that are there.
    async fn blobs(&self, keys: Vec<&String>) -> Result<Vec<(String, Arc<Vec<u8>>)>, JsValue> {
        // A transaction for each, since a request that fails aborts the others of its own.
        let answers =
            keys.iter().map(|key| self.begin("readonly")?.table(BLOBS)?.get(key).map(answer));
        let mut blobs = Vec::new();
        for (key, answer) in keys.iter().zip(answers.collect::<Result<Vec<_>, _>>()?) {
            let value = match answer.await {
                Err(cause) if is_lost(&cause) => continue,
                value => value?,
            };
            if let Some(bytes) = value.dyn_ref::<Uint8Array>() {
                blobs.push(((*key).clone(), Arc::new(bytes.to_vec())));
            }
        }
        Ok(blobs)
    }

    async fn try_commit(&self, base: &Commit, next: &Commit) -> Result<(), JsValue> {
        let transaction = self.begin("readwrite")?;
        if let Err(cause) = write(&transaction, base, next) {
            // Left alone, it would commit the requests that it has.
            let _ = transaction.abort();
            return Err(cause);
        }
        // Without this call a browser commits by itself, a little later.
        if can_commit_early() {
            let _ = transaction.commit();
        }
        ending(&transaction, "complete", "abort").await
    }

    fn begin(&self, mode: &str) -> Result<Transaction, JsValue> {
        let tables = Array::of2(&HEAD.into(), &BLOBS.into());
        self.connection.transaction(&tables, mode, &object(&[("durability", "strict".into())]))
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.connection.close();
    }
}

fn lay_out(connection: &Connection) {
    connection.create_table(HEAD).create_index("only", "only", &object(&[("unique", true.into())]));
    connection.create_table(BLOBS);
}

fn write(transaction: &Transaction, base: &Commit, next: &Commit) -> Result<(), JsValue> {
    let (head, blobs) = (transaction.table(HEAD)?, transaction.table(BLOBS)?);
    let files: String = next.keys.iter().map(|(name, key)| format!("{key} {name}\n")).collect();
    let revision = next.revision.as_str();
    let record = [("only", 0.into()), ("revision", revision.into()), ("files", files.into())];
    head.delete(&base.revision)?;
    head.add(&object(&record), revision)?;
    let [old, new] = [base, next].map(|state| state.blobs().collect::<BTreeMap<_, _>>());
    old.keys().filter(|key| !new.contains_key(*key)).try_for_each(|key| blobs.delete(key))?;
    let mut added = new.iter().filter(|(key, _)| !old.contains_key(*key));
    added.try_for_each(|(key, bytes)| blobs.add(&Uint8Array::from(&bytes[..]), key))
}

/// After `commit()`, Firefox aborts only if the last request fails. It would write half of a commit
/// that lost a race or met the quota, and no feature test shows that.
fn can_commit_early() -> bool {
    !text(&property(&js_sys::global(), "navigator"), "userAgent").contains("Gecko/")
}

/// Says whether the browser has lost a blob. A large value has a file of its own, which a disk
/// cleaner may have removed. Chromium 130 and 131 use the second name.
fn is_lost(cause: &JsValue) -> bool {
    matches!(&*text(cause, "name"), "NotReadableError" | "NotFoundError")
}

/// Listens from this call on, not from the first poll.
fn ending(
    target: &Target,
    good: &'static str,
    bad: &'static str,
) -> impl Future<Output = Result<(), JsValue>> + use<> {
    let event = Promise::new(&mut |resolve, _| {
        target.listen(good, &resolve);
        target.listen(bad, &resolve);
    });
    let target = target.clone();
    async move {
        let is_good = text(&JsFuture::from(event).await?, "type") == good;
        if is_good { Ok(()) } else { Err(property(&target, "error")) }
    }
}

fn answer(request: Request) -> impl Future<Output = Result<JsValue, JsValue>> {
    let ended = ending(&request, "success", "error");
    async move { ended.await.map(|()| request.result()) }
}

/// Says whether a new connection may succeed where this one failed.
pub(super) fn is_closed(error: &Error) -> bool {
    io_kind(error) == Some(io::ErrorKind::NotConnected)
}

fn failure(verb: &str, store: &str, cause: &JsValue) -> Error {
    let (name, mut kind) = (text(cause, "name"), io::ErrorKind::Other);
    let detail = format!("{name}: {}", text(cause, "message"));
    // A closed connection refuses new transactions, and aborts those under way. Safari reports one
    // whose server process has died as unknown.
    if matches!(&*name, "InvalidStateError" | "AbortError" | "UnknownError") {
        kind = io::ErrorKind::NotConnected;
    }
    let reason = match &*name {
        "QuotaExceededError" => {
            kind = io::ErrorKind::QuotaExceeded;
            "the browser's storage quota for this site is full; \
             delete a save or free some disk space, and save again"
        }
        "ReferenceError" | "SecurityError" => "the browser gives this page no IndexedDB",
        "InvalidStateError" => "the browser keeps closing its database; reload the page",
        "VersionError" => "a newer build has changed its layout; update the game",
        "" => "the browser aborted the transaction",
        _ => &detail,
    };
    let message = format!("cannot {verb} the store {}: {reason}", quoted(store));
    Error::new(ErrorKind::Io, message).with_source(io::Error::new(kind, detail))
}
