//! Who the S3 remote says it is.

use std::fmt;

/// An access key. Whatever a game ships, a player can read, so have your server hand each player
/// temporary credentials that reach only their own prefix.
#[derive(Clone)]
pub struct Credentials(pub(super) rusty_s3::Credentials);

impl Credentials {
    /// Makes a key's ID and its secret.
    pub fn new(key_id: impl Into<String>, secret: impl Into<String>) -> Self {
        Self(rusty_s3::Credentials::new(key_id, secret))
    }

    /// Adds the session token of temporary credentials.
    #[must_use]
    pub fn with_token(self, token: impl Into<String>) -> Self {
        Self(rusty_s3::Credentials::new_with_token(self.0.key(), self.0.secret(), token))
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Credentials(..)")
    }
}
