//! What a slot remembers between syncs. None of it decides who wins: without it a sync downloads
//! again, or asks the player where it would have added up a sum.

use std::cmp::Reverse;

use super::Tag;
use super::local::LocalSide;
use super::merge::has_sums;
use crate::file::format;
use crate::store::errors::unless_unreadable;
use crate::store::folder::{FolderEdit, Prefix};
use crate::store::revision::{Revision, hash};
use crate::{Error, Header, Root, Slot};

/// Ends the name of the file with the tag of the last notice of damage that was acted on.
const NOTICED: &str = "noticed";
/// Ends the name of the file with the revision and a hash of the JSON save that both sides last had.
const DIGEST: &str = "digest";
/// Ends the name of a copy of a save that the remote has, or may have: the base of a later sum.
const COMMON: &str = ".common";
/// How many uploads of unknown fate keep their copies.
const MAX_UNCONFIRMED: usize = 4;

impl<T: Root> Slot<T> {
    /// Says whether someone has changed a JSON save's text since it synced, and left its revision ID.
    pub(super) fn was_edited(&self, save: &Revision) -> Result<bool, Error> {
        let Some(now) = digest(save)? else { return Ok(false) };
        let then = self.store.folder.read_small(&self.home().file(DIGEST))?.unwrap_or_default();
        Ok(then.starts_with(save.header.revision.as_bytes()) && then != now)
    }

    /// Returns the remote file's tag at the last sync, if the slot has not changed since, and no
    /// device has reported damage.
    pub(super) fn agreed_tag(
        &self,
        local: &LocalSide,
        notice: Option<&Tag>,
    ) -> Result<Option<Tag>, Error> {
        let Some(revision) = local.revision.as_ref().filter(|_| local.is_plain()) else {
            return Ok(None);
        };
        let is_news = |notice: &Tag| {
            let known = self.store.folder.read_small(&self.home().file(NOTICED))?;
            Ok::<_, Error>(known.as_deref() != Some(notice.0.as_bytes()))
        };
        if notice.map_or(Ok(false), is_news)? || self.was_edited(revision)? {
            return Ok(None);
        }
        let record =
            self.store.folder.read_small(&self.home().sync_record_file())?.unwrap_or_default();
        let tag = record.strip_prefix(revision.header.revision.as_bytes());
        Ok(tag.and_then(|tag| str::from_utf8(tag).ok()).map(|tag| Tag(tag.into())))
    }

    /// Writes all that an upload implies, since it may arrive though its reply does not.
    pub(super) fn before_upload(
        &self,
        ours: &Revision,
        theirs: Option<&Revision>,
    ) -> Result<(), Error> {
        let edit = FolderEdit::begin(&self.store.folder)?;
        self.remember(&edit, ours)?;
        let theirs = theirs.filter(|theirs| !theirs.is_tombstone());
        if let Some(theirs) = theirs {
            self.keep_common(&edit, theirs)?;
        }
        let mut others = self.headers_of(self.common_files()?)?;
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

    /// Notes that the slot syncs, and that the remote has or may have this revision.
    pub(super) fn remember(&self, edit: &FolderEdit<'_>, revision: &Revision) -> Result<(), Error> {
        if !edit.has(&self.home().sync_record_file()) {
            edit.write(&self.home().sync_record_file(), &[])?;
        }
        self.keep_common(edit, revision)
    }

    /// Records that both sides have had this revision.
    pub(super) fn settle(
        &self,
        agreed: &Revision,
        tag: Option<&Tag>,
        notice: Option<&Tag>,
    ) -> Result<(), Error> {
        let edit = FolderEdit::begin(&self.store.folder)?;
        if let Some(digest) = digest(agreed)? {
            edit.write(&self.home().file(DIGEST), &digest)?;
        }
        if let Some(notice) = notice {
            edit.write(&self.home().file(NOTICED), notice.0.as_bytes())?;
        }
        self.keep_common(&edit, agreed)?;
        let tag = tag.map_or("", |tag| &tag.0).as_bytes();
        edit.write(
            &self.home().sync_record_file(),
            &[agreed.header.revision.as_bytes(), tag].concat(),
        )?;
        let own = self.common_file(&agreed.header);
        for file in self.common_files()?.iter().filter(|file| **file != own) {
            edit.remove(file)?;
        }
        let is_past = |old: Revision| !agreed.is_tombstone() && agreed.header.includes(&old.header);
        if self.store.tombstone(&self.home())?.is_some_and(is_past) {
            edit.remove(&self.home().tombstone_file())?;
        }
        Ok(())
    }

    /// Returns the saves at hand that both sides descend from.
    pub(super) fn bases_for(&self, sides: [&Header; 2]) -> Result<Vec<Vec<u8>>, Error> {
        if !has_sums::<T>() {
            return Ok(Vec::new());
        }
        let earlier = self.fallbacks()?.into_iter().map(|kept| kept.file);
        let members =
            self.own_members()?.into_iter().map(|own| Prefix::of(&own.name).current_file());
        let files = self.common_files()?.into_iter().chain(earlier).chain(members);
        let mut bases = Vec::new();
        for (file, header) in self.headers_of(files)? {
            if sides.iter().all(|side| side.includes(&header)) {
                let base = unless_unreadable(self.first_intact([file]))?.flatten();
                bases.extend(base.map(|base| base.bytes));
            }
        }
        Ok(bases)
    }

    fn keep_common(&self, edit: &FolderEdit<'_>, revision: &Revision) -> Result<(), Error> {
        let file = self.common_file(&revision.header);
        let is_needed = has_sums::<T>() && !revision.is_tombstone() && !edit.has(&file);
        if is_needed { edit.write(&file, &revision.bytes) } else { Ok(()) }
    }

    fn common_file(&self, header: &Header) -> String {
        self.home().file(&format!("{:032x}{COMMON}", header.revision.as_u128()))
    }

    fn common_files(&self) -> Result<Vec<String>, Error> {
        let (files, home) = (self.store.folder.list()?.into_iter(), self.home());
        Ok(files.filter(|file| home.owns(file) && file.ends_with(COMMON)).collect())
    }

    fn headers_of(
        &self,
        files: impl IntoIterator<Item = String>,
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

/// Hashes a JSON save. Any other file has checksums and cannot be edited as text, so it has no
/// digest.
fn digest(revision: &Revision) -> Result<Option<Vec<u8>>, Error> {
    let is_text = !revision.is_tombstone() && !format::is_binary(&revision.bytes)?;
    let ids = || [revision.header.revision, hash(&[&revision.bytes])].map(|id| *id.as_bytes());
    Ok(is_text.then(|| ids().concat()))
}
