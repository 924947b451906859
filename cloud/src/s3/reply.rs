//! What a server's reply means.

use std::io::{self, ErrorKind};

use base64::Engine;
use md5::{Digest, Md5};
use savewright::sync::Tag;

pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) etag: Option<String>,
    pub(super) body: Vec<u8>,
}

pub(super) struct Failure {
    pub(super) error: io::Error,
    /// Whether the same request may work when it is repeated.
    pub(super) is_transient: bool,
}

impl Failure {
    pub(super) fn new(kind: ErrorKind, message: &str, is_transient: bool) -> Self {
        Self { error: io::Error::new(kind, message), is_transient }
    }
}

impl Reply {
    /// Passes a successful reply on, and turns any other into an error with advice.
    pub(super) fn success(self) -> Result<Self, Failure> {
        if self.status == 200 {
            return Ok(self);
        }
        let (status, code) = (self.status, self.element("Code"));
        let is_transient = matches!(status, 408 | 429 | 500 | 502..=504)
            || ["ConditionalRequestConflict", "RequestTimeout", "BadDigest"].contains(&&*code);
        let (kind, advice) = match status {
            300..=399 => (ErrorKind::Other, "; check the endpoint and the region"),
            400 if code == "ExpiredToken" => {
                (ErrorKind::PermissionDenied, "; pass new credentials to `set_credentials`")
            }
            401 | 403 => (
                ErrorKind::PermissionDenied,
                "; check the credentials, and that they may get, put and list under the prefix",
            ),
            404 => (ErrorKind::NotFound, "; check the endpoint, and that the bucket exists"),
            501 => (ErrorKind::Unsupported, "; sync needs a server with conditional writes"),
            _ => (ErrorKind::Other, ""),
        };
        let said = format!("{status} {code} {}", self.element("Message"));
        let message = format!("the server answered {}{advice}", said.trim_end_matches([' ', '.']));
        Err(Failure::new(kind, &message, is_transient))
    }

    /// Says whether the key is missing. A 404 for any other reason must not pass for an empty
    /// remote.
    pub(super) fn is_missing_key(&self) -> bool {
        self.status == 404 && self.element("Code") == "NoSuchKey"
    }

    pub(super) fn is_denied(&self) -> bool {
        self.status == 403 && self.element("Code") == "AccessDenied"
    }

    pub(super) fn tag(&self) -> Result<Tag, Failure> {
        let why = "the server sent no ETag, which sync needs";
        self.etag.as_deref().map(tag).ok_or_else(|| Failure::new(ErrorKind::Other, why, false))
    }

    /// Returns the text of an element of an error's body, fit to print.
    fn element(&self, name: &str) -> String {
        let body = String::from_utf8_lossy(&self.body);
        let rest = body.split_once(&format!("<{name}>")).map_or("", |(_, rest)| rest);
        rest.chars().take_while(|c| *c != '<').filter(|c| !c.is_control()).take(200).collect()
    }
}

/// Strips an ETag's quotes, since headers and listings do not always agree on them.
pub(super) fn tag(etag: &str) -> Tag {
    Tag(etag.trim_matches('"').into())
}

/// Makes the server refuse an upload that was damaged on its way.
pub(super) fn content_md5(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(Md5::digest(bytes))
}
