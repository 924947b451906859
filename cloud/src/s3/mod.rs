//! A remote in any S3-compatible store that honours conditional writes.

mod credentials;
mod reply;
mod transport;

use std::collections::BTreeSet;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use credentials::Credentials;
use reply::Failure;
use rusty_s3::actions::ListObjectsV2;
use rusty_s3::{Bucket, UrlStyle};
use savewright::sync::{Object, Put, Remote, Tag};
use savewright::{Error, ErrorKind};
use transport::Transport;

/// The limit on one page of a listing. A thousand of the longest keys fit several times.
const MAX_PAGE_LEN: usize = 16 << 20;
/// Ends a listing that never would.
const MAX_PAGES: usize = 10_000;
/// The file that shows whether a store honours conditions. In its own folder, no listing has it.
const PROBE: &str = "savewright/probe";

/// One player's saves in a bucket.
///
/// It talks to the given endpoint alone, with the given credentials alone: it follows no redirect,
/// uses no proxy, and asks no file, environment variable or metadata service for credentials.
///
/// ```no_run
/// use savewright_cloud::{Credentials, S3Remote};
///
/// let credentials = Credentials::new("key ID", "secret").with_token("session token");
/// let remote = S3Remote::new("https://s3.example.com", "eu-west-1", "saves", credentials)?
///     .with_prefix("players/42");
/// # Ok::<(), savewright::Error>(())
/// ```
///
/// Before its first upload it tries `If-Match` and `If-None-Match` on the file `savewright/probe` under
/// its prefix. A service that ignores either gets no save.
///
/// When the credentials have expired, the error's source is an `io::Error` of the kind
/// `PermissionDenied`. TLS trusts only the public roots that are compiled in, and needs a clock within
/// the certificate's dates.
///
/// | event | the remote | Amazon's documents say |
/// | --- | --- | --- |
/// | 412 | reads the file again, and decides anew | the condition failed (`PutObject`) |
/// | 409 `ConditionalRequestConflict` | repeats the request, which ends in 412 if the file has changed | fetch the ETag and retry (`PutObject`) |
/// | 500, 502 to 504, 408, 429, a time-out or a broken connection | repeats it 3 times, after random pauses of up to 0.25, 0.5 and 1 s (`with_retries`) | retry `InternalError`, and slow down on `SlowDown` (error best practices) |
/// | a lost reply to an upload | meets 412 on the repeat, and finds its own save | after `InternalError` a PUT may or may not have taken effect (error best practices) |
/// | a long or broken listing | follows the continuation token; repeats a page that does not parse | up to 1,000 keys a page, and a 200 can hold invalid XML (`ListObjectsV2`) |
/// | 403 `AccessDenied` for a download | lists that key, and takes it as missing if the listing works and lacks it | |
/// | a refusal while the device's clock is wrong | signs once more, with the time of the server's `Date` | |
/// | 15 s with no progress | times out (`with_timeout`) | |
#[derive(Debug)]
pub struct S3Remote {
    bucket: Bucket,
    prefix: String,
    credentials: Credentials,
    transport: Transport,
    honours_conditions: AtomicBool,
}

impl S3Remote {
    /// Checks the arguments, and sends nothing. The bucket must exist.
    pub fn new(
        endpoint: &str,
        region: &str,
        bucket: &str,
        credentials: Credentials,
    ) -> Result<Self, Error> {
        let unusable = |cause: &dyn std::fmt::Display| {
            let message = format!(
                "cannot use the bucket {bucket:?} at {endpoint:?}: {cause}; \
                 an endpoint looks like \"https://s3.example.com\", and a bucket like \"saves\""
            );
            Error::new(ErrorKind::Invalid, message)
        };
        let url = endpoint.parse().map_err(|cause| unusable(&cause))?;
        let bucket = Bucket::new(url, UrlStyle::Path, bucket.to_owned(), region.to_owned())
            .map_err(|cause| unusable(&cause))?;
        let (prefix, honours_conditions) = Default::default();
        Ok(Self { bucket, prefix, credentials, transport: Transport::new(), honours_conditions })
    }

    /// Keeps the saves in this folder of the bucket. Give each player their own.
    #[must_use]
    pub fn with_prefix(self, prefix: &str) -> Self {
        let parts = prefix.split('/').filter(|part| !part.is_empty());
        // A URL drops these two, and would lead out of the player's folder.
        let escape = |part: &str| match part {
            "." | ".." => part.replace('.', "%2e") + "/",
            _ => format!("{part}/"),
        };
        Self { prefix: parts.map(escape).collect(), ..self }
    }

    /// Sets how long a request may take to connect, or go without progress. 15 seconds by default.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.transport.timeout = timeout;
        self
    }

    /// Sets how often a request is repeated after a transient failure, and the longest first pause,
    /// which doubles each time up to 20 seconds. 3 times and 250 ms by default.
    #[must_use]
    pub fn with_retries(mut self, retries: u32, first_pause: Duration) -> Self {
        (self.transport.retries, self.transport.first_pause) = (retries, first_pause);
        self
    }

    /// Replaces credentials that are about to expire.
    pub fn set_credentials(&mut self, credentials: Credentials) {
        self.credentials = credentials;
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn signer(&self) -> Option<&rusty_s3::Credentials> {
        Some(&self.credentials.0)
    }

    /// Fails if the store lets an upload through whose condition is false, as it would a racing one.
    fn probe(&self) -> io::Result<()> {
        if self.honours_conditions.load(Ordering::Relaxed) {
            return Ok(());
        }
        let is_refused = |expected: Option<&Tag>| {
            self.upload(PROBE, b"probe", expected).map(|own| own == Put::Refused)
        };
        // The very first upload makes the file.
        if (is_refused(None)? || is_refused(None)?) && is_refused(Some(&Tag("0".repeat(32))))? {
            self.honours_conditions.store(true, Ordering::Relaxed);
            return Ok(());
        }
        let message = "this server ignores the conditions of an upload, so one device's save could \
                       replace another's; sync needs a server with conditional writes";
        Err(io::Error::new(io::ErrorKind::Unsupported, message))
    }

    fn upload(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        let (key, quoted) = (self.key(name), expected.map(|tag| format!("\"{}\"", tag.0)));
        let condition = quoted.as_deref().map_or(("if-none-match", "*"), |tag| ("if-match", tag));
        let digest = reply::content_md5(bytes);
        let headers = [condition, ("content-md5", &digest)];
        let action = self.bucket.put_object(self.signer(), &key);
        self.transport.send(action, &headers, bytes, 0, |reply| {
            if reply.status == 412 || reply.is_missing_key() {
                return Ok(Put::Refused);
            }
            reply.success()?.tag().map(Put::Stored)
        })
    }

    fn list_starting_with(&self, start: &str) -> io::Result<Vec<(String, Tag)>> {
        let mut action = self.bucket.list_objects_v2(self.signer());
        action.with_prefix(self.key(start));
        action.with_delimiter("/");
        let (mut files, mut tokens) = (Vec::new(), BTreeSet::new());
        loop {
            let page = self.transport.send(action.clone(), &[], &[], MAX_PAGE_LEN, |reply| {
                let text = String::from_utf8_lossy(&reply.success()?.body).into_owned();
                ListObjectsV2::parse_response(&text)
                    .map_err(|_| Failure::new(io::ErrorKind::Other, "the listing is broken", true))
            })?;
            files.extend(page.contents.into_iter().filter_map(|entry| {
                let name = entry.key.strip_prefix(&self.prefix)?.to_owned();
                Some((name, reply::tag(&entry.etag.unwrap_or_default())))
            }));
            let Some(token) = page.next_continuation_token else { return Ok(files) };
            if !tokens.insert(token.clone()) || tokens.len() > MAX_PAGES {
                return Err(io::Error::other("the server's listing does not end"));
            }
            action.with_continuation_token(token);
        }
    }
}

impl Remote for S3Remote {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        self.list_starting_with("")
    }

    fn get(&self, name: &str, limit: usize) -> io::Result<Option<Object>> {
        let key = self.key(name);
        self.transport.send(self.bucket.get_object(self.signer(), &key), &[], &[], limit, |reply| {
            // Some stores deny a missing key to a player who may list only their own prefix.
            if reply.is_missing_key() || reply.is_denied() && matches!(self.tag(name), Ok(None)) {
                return Ok(None);
            }
            let reply = reply.success()?;
            Ok(Some(Object { tag: reply.tag()?, bytes: reply.body }))
        })
    }

    /// If the reply to an upload is lost, its repeat is refused, and sync then finds its own save.
    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        self.probe()?;
        self.upload(name, bytes, expected)
    }

    /// Uses a listing, since a reply to HEAD cannot tell a missing key from a missing bucket.
    fn tag(&self, name: &str) -> io::Result<Option<Tag>> {
        let mut files = self.list_starting_with(name)?.into_iter();
        Ok(files.find(|(listed, _)| listed == name).map(|(_, tag)| tag))
    }
}
