//! The trailer of a signed save: a digest of each block, and a MAC over the header, the table
//! and those digests. So one entry can be verified without reading the others.

use std::fmt;

use super::header::{CHECKSUM_LEN, check_checksum};
use crate::{Error, ErrorKind};

const DIGEST_LEN: usize = 32;

pub(super) type Digest = [u8; DIGEST_LEN];

/// A signing key. Without the feature `signing` there can be none.
#[derive(Clone)]
pub(crate) enum SigningKey {
    #[cfg(feature = "signing")]
    HmacSha256(Box<hmac::Hmac<sha2::Sha256>>),
}

#[cfg(feature = "signing")]
impl SigningKey {
    pub(crate) fn new(key: &[u8]) -> Self {
        let mac = hmac::KeyInit::new_from_slice(key).expect("HMAC takes a key of any length");
        Self::HmacSha256(Box::new(mac))
    }

    pub(super) fn digest(&self, stored: &[u8]) -> Digest {
        <sha2::Sha256 as sha2::Digest>::digest(stored).into()
    }

    fn over(&self, parts: [&[u8]; 3]) -> hmac::Hmac<sha2::Sha256> {
        let Self::HmacSha256(mac) = self;
        parts.into_iter().fold((**mac).clone(), hmac::Mac::chain_update)
    }

    pub(super) fn trailer(&self, header: &[u8], table: &[u8], digests: &[Digest]) -> Vec<u8> {
        let mut trailer = digests.concat();
        trailer.extend(hmac::Mac::finalize(self.over([header, table, &trailer])).into_bytes());
        trailer.extend(crc32fast::hash(&trailer).to_le_bytes());
        trailer
    }

    fn has_signed(&self, parts: [&[u8]; 3], mac: &[u8]) -> bool {
        hmac::Mac::verify_slice(self.over(parts), mac).is_ok()
    }
}

#[cfg(not(feature = "signing"))]
impl SigningKey {
    pub(super) fn digest(&self, _: &[u8]) -> Digest {
        match *self {}
    }

    pub(super) fn trailer(&self, _: &[u8], _: &[u8], _: &[Digest]) -> Vec<u8> {
        match *self {}
    }

    fn has_signed(&self, _: [&[u8]; 3], _: &[u8]) -> bool {
        match *self {}
    }
}

/// Keeps the key out of logs.
impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SigningKey(..)")
    }
}

pub(super) fn trailer_len(blocks: usize) -> u64 {
    (blocks as u64 + 1) * DIGEST_LEN as u64 + CHECKSUM_LEN as u64
}

/// The digests of a file whose MAC is right.
#[derive(Debug)]
pub(super) struct Signature {
    pub(super) key: SigningKey,
    digests: Vec<Digest>,
}

impl Signature {
    /// Checks the signature of a file's header and table. `trailer` has the length that
    /// [`trailer_len`] gives.
    #[cfg_attr(not(feature = "signing"), allow(unreachable_code))]
    pub(super) fn verify(
        key: &SigningKey,
        header: &[u8],
        table: &[u8],
        trailer: &[u8],
    ) -> Result<Self, Error> {
        check_checksum(trailer, "signature")?;
        let (digests, rest) = trailer.split_at(trailer.len() - DIGEST_LEN - CHECKSUM_LEN);
        if !key.has_signed([header, table, digests], &rest[..DIGEST_LEN]) {
            return Err(wrong());
        }
        Ok(Self { digests: digests.as_chunks().0.to_vec(), key: key.clone() })
    }

    pub(super) fn check_block(&self, index: usize, stored: &[u8]) -> Result<(), Error> {
        if self.key.digest(stored) == self.digests[index] { Ok(()) } else { Err(wrong()) }
    }
}

fn wrong() -> Error {
    let message = "the save's signature is wrong: it was edited, or signed with another key";
    Error::new(ErrorKind::Tampered, message)
}

pub(super) fn unsigned() -> Error {
    Error::new(ErrorKind::Tampered, "the save is not signed, and this game loads only signed saves")
}
