//! What a slot remembers between syncs. None of it decides who wins: without it a sync downloads
//! again, or asks the player where it would have added up a sum.

use std::cmp::Reverse;

use super::local::Local;
use crate::file::format;
use crate::file::format::Source;
use crate::store::edit::Edit;
use crate::store::name::Stem;
use crate::store::{Slot, Store, unless_unreadable};
use crate::sync::Tag;
use crate::sync::combine::has_sums;
use crate::sync::version::{Version, hash};
use crate::{Error, Header, Root};

/// Ends the name of the file with the revision that both sides last had, and its tag.
pub(crate) const RECORD: &str = "synced";
/// Ends the name of the file that records a slot's deletion.
pub(crate) const TOMBSTONE: &str = "deleted";
/// Ends the name of the file with the tag of the last notice of damage that was acted on.
const NOTICED: &str = "noticed";
/// Ends the name of the file with the revision and a hash of the JSON save that both sides last had.
const DIGEST: &str = "digest";
/// Ends the name of a copy of a save that the remote has, or may have: the base of a later sum.
const COMMON: &str = ".common";
/// How many uploads of unknown fate keep their copies.
const MAX_UNCONFIRMED: usize = 4;
const MAX_SMALL_FILE: u64 = 1 << 17;

impl<T: Root> Slot<T> {
    /// Whether someone has changed a JSON save's text since it synced, and left its revision ID.
    pub(crate) fn was_edited(&self, save: &Version) -> Result<bool, Error> {
        let Some(now) = digest(save)? else { return Ok(false) };
        let then = self.store.small_file(&self.home().file(DIGEST))?.unwrap_or_default();
        Ok(then.starts_with(save.header.revision.as_bytes()) && then != now)
    }

    /// The remote file's tag at the last sync, if the slot has not changed since, and no device has
    /// reported damage.
    pub(crate) fn agreed_tag(
        &self,
        local: &Local,
        notice: Option<&Tag>,
    ) -> Result<Option<Tag>, Error> {
        let Some(version) = local.version.as_ref().filter(|_| local.is_plain()) else {
            return Ok(None);
        };
        let is_news = |notice: &Tag| {
            let known = self.store.small_file(&self.home().file(NOTICED))?;
            Ok::<_, Error>(known.as_deref() != Some(notice.0.as_bytes()))
        };
        if notice.map_or(Ok(false), is_news)? || self.was_edited(version)? {
            return Ok(None);
        }
        let record = self.store.small_file(&self.home().file(RECORD))?.unwrap_or_default();
        let tag = record.strip_prefix(version.header.revision.as_bytes());
        Ok(tag.and_then(|tag| str::from_utf8(tag).ok()).map(|tag| Tag(tag.into())))
    }

    /// An upload may arrive though its reply does not, so all that it implies is written first.
    pub(crate) fn before_upload(
        &self,
        ours: &Version,
        theirs: Option<&Version>,
    ) -> Result<(), Error> {
        let edit = Edit::begin(&self.store.folder)?;
        self.remember(&edit, ours)?;
        let theirs = theirs.filter(|theirs| !theirs.is_tombstone());
        if let Some(theirs) = theirs {
            self.keep_common(&edit, theirs)?;
        }
        let mut others = self.commons()?;
        others
            .retain(|(_, own)| theirs.is_none_or(|theirs| theirs.header.revision != own.revision));
        others.sort_by_key(|(_, own)| Reverse(own.generation));
        for (index, (file, own)) in others.iter().enumerate() {
            if index >= MAX_UNCONFIRMED || theirs.is_some_and(|theirs| theirs.header.includes(own))
            {
                edit.remove(file)?;
            }
        }
        Ok(())
    }

    /// Notes that the slot syncs, and that the remote has or may have this version.
    pub(crate) fn remember(&self, edit: &Edit<'_>, version: &Version) -> Result<(), Error> {
        if !edit.has(&self.home().file(RECORD)) {
            edit.write(&self.home().file(RECORD), &[])?;
        }
        self.keep_common(edit, version)
    }

    /// Both sides have had this version.
    pub(crate) fn settle(
        &self,
        agreed: &Version,
        tag: Option<&Tag>,
        notice: Option<&Tag>,
    ) -> Result<(), Error> {
        let edit = Edit::begin(&self.store.folder)?;
        if let Some(digest) = digest(agreed)? {
            edit.write(&self.home().file(DIGEST), &digest)?;
        }
        if let Some(notice) = notice {
            edit.write(&self.home().file(NOTICED), notice.0.as_bytes())?;
        }
        self.keep_common(&edit, agreed)?;
        let tag = tag.map_or("", |tag| &tag.0).as_bytes();
        edit.write(&self.home().file(RECORD), &[agreed.header.revision.as_bytes(), tag].concat())?;
        let own = self.common_file(&agreed.header);
        for file in self.common_files()?.iter().filter(|file| **file != own) {
            edit.remove(file)?;
        }
        let is_past = |old: Version| !agreed.is_tombstone() && agreed.header.includes(&old.header);
        if self.store.tombstone(&self.home())?.is_some_and(is_past) {
            edit.remove(&self.home().file(TOMBSTONE))?;
        }
        Ok(())
    }

    /// The saves at hand that both sides descend from.
    pub(crate) fn bases_for(&self, sides: [&Header; 2]) -> Result<Vec<Vec<u8>>, Error> {
        if !has_sums::<T>() {
            return Ok(Vec::new());
        }
        let earlier = self.fallbacks()?.into_iter().map(|kept| kept.file);
        let members = self.own_members()?.into_iter().map(|own| Stem::of(&own.name).current_file());
        let files = self.common_files()?.into_iter().chain(earlier).chain(members);
        let mut bases = Vec::new();
        for (file, header) in self.headers_of(files)? {
            if sides.iter().all(|side| side.includes(&header)) {
                let base = unless_unreadable(self.first_sound([file]))?.flatten();
                bases.extend(base.map(|base| base.bytes));
            }
        }
        Ok(bases)
    }

    fn keep_common(&self, edit: &Edit<'_>, version: &Version) -> Result<(), Error> {
        let file = self.common_file(&version.header);
        let is_needed = has_sums::<T>() && !version.is_tombstone() && !edit.has(&file);
        if is_needed { edit.write(&file, &version.bytes) } else { Ok(()) }
    }

    fn common_file(&self, header: &Header) -> String {
        self.home().file(&format!("{:032x}{COMMON}", header.revision.as_u128()))
    }

    fn common_files(&self) -> Result<Vec<String>, Error> {
        let (files, home) = (self.store.folder.list()?.into_iter(), self.home());
        Ok(files.filter(|file| home.owns(file) && file.ends_with(COMMON)).collect())
    }

    fn commons(&self) -> Result<Vec<(String, Header)>, Error> {
        self.headers_of(self.common_files()?.into_iter())
    }

    fn headers_of(
        &self,
        files: impl Iterator<Item = String>,
    ) -> Result<Vec<(String, Header)>, Error> {
        let mut headers = Vec::new();
        for name in files {
            let Some(header) = self.store.header_in(&name)? else { continue };
            let header = self.store.identified(&name, header)?;
            headers.push((name, header));
        }
        Ok(headers)
    }
}

/// `None` for what has checksums, and so cannot be edited as text.
fn digest(version: &Version) -> Result<Option<Vec<u8>>, Error> {
    let is_text = !version.is_tombstone() && !format::is_binary(&version.bytes)?;
    let ids = || [version.header.revision, hash(&[&version.bytes])].map(|id| *id.as_bytes());
    Ok(is_text.then(|| ids().concat()))
}

impl Store {
    pub(crate) fn has_synced(&self, slot: &str) -> Result<bool, Error> {
        Ok(self.folder.open(&Stem::of(slot).file(RECORD))?.is_some())
    }

    pub(crate) fn small_file(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(file) = self.folder.open(name)? else { return Ok(None) };
        Ok(Some(file.part(0, file.size().min(MAX_SMALL_FILE))?.into_owned()))
    }
}
