//! Reads what the remote holds, and mends it where it is damaged.

use super::Slot;
use super::local::Local;
use crate::file::format;
use crate::file::kept::KeptKind;
use crate::store::edit::Edit;
use crate::store::name::Stem;
use crate::sync::version::Version;
use crate::sync::{Object, Remote, Tag};
use crate::{Error, ErrorKind, Root, Uuid};

/// Ends the name of a remote file whose tag changes whenever a device finds the slot's save damaged.
/// The save's own tag may not show that.
pub(crate) const NOTICE: &str = "damaged";

/// What the remote holds of a slot.
#[derive(Default)]
pub(crate) struct Theirs {
    /// `None` too for a damaged file that an upload may replace.
    pub(crate) version: Option<Version>,
    pub(crate) tag: Option<Tag>,
}

impl<T: Root> Slot<T> {
    /// Even an upload reads the remote file first, so that one which cannot be read is never lost.
    pub(crate) fn download(&self, remote: &dyn Remote, local: &Local) -> Result<Theirs, Error> {
        let mut theirs = self.download_home(remote, local)?;
        if let Some(ring) = &self.ring
            && theirs.version.as_ref().is_none_or(|own| own.header.ring_mark() != ring.mark())
        {
            // Format version 1 has a remote file for each slot of a ring.
            let listed = remote.list().map_err(self.unreachable("list"))?;
            for file in listed.iter().map(|(listed, _)| Stem::unfolded(listed)) {
                let slot = Stem::of_file(&file).filter(|(stem, _)| stem.current_file() == file);
                if slot.is_some_and(|(_, name)| ring.number_of(&name) > Some(1)) {
                    let other = self.get(remote, &file)?.map(|object| self.check(object.bytes));
                    let other = match other {
                        Some(Err(error)) if error.kind() == ErrorKind::TooNew => {
                            return Err(self.left_alone(error));
                        }
                        other => other.and_then(Result::ok).filter(|own| !own.is_tombstone()),
                    };
                    let rank = |own: &Version| (!own.is_tombstone(), own.header.generation);
                    theirs.version = other.into_iter().chain(theirs.version).max_by_key(rank);
                }
            }
        }
        Ok(theirs)
    }

    fn download_home(&self, remote: &dyn Remote, local: &Local) -> Result<Theirs, Error> {
        let (file, mut suspect) = (self.home().current_file(), None);
        for _ in 0..3 {
            let Some(Object { bytes, tag }) = self.get(remote, &file)? else {
                return Ok(Theirs::default());
            };
            let cause = match Version::check::<T>(&bytes, &self.store.options) {
                Ok(header) => {
                    return Ok(Theirs { version: Some(Version { header, bytes }), tag: Some(tag) });
                }
                Err(cause) if matches!(cause.kind(), ErrorKind::Corrupt | ErrorKind::NotASave) => {
                    cause
                }
                Err(cause) => return Err(self.left_alone(cause)),
            };
            // The damage may have happened on the way here.
            if suspect.replace(Tag::of(&bytes)) == suspect {
                self.face_damage(remote, local, &bytes, cause)?;
                return Ok(Theirs { version: None, tag: Some(tag) });
            }
        }
        let message = "each download gave other bytes, and no save";
        Err(self.unreachable("download")(std::io::Error::other(message)))
    }

    /// Keeps the bytes if this device may replace them, and otherwise tells the other devices.
    fn face_damage(
        &self,
        remote: &dyn Remote,
        local: &Local,
        bytes: &[u8],
        cause: Error,
    ) -> Result<(), Error> {
        let header = format::read_lone_header(bytes).ok();
        let is_behind = |own: &Version| {
            header.as_ref().is_some_and(|theirs| {
                theirs.root != own.header.root
                    || theirs.revision != own.header.revision && theirs.includes(&own.header)
            })
        };
        if local.version.as_ref().is_some_and(|own| !is_behind(own)) {
            return self.keep_damaged(bytes);
        }
        let (notice, id) = (self.home().file(NOTICE), Uuid::random().to_string());
        // Refused, another device has just said the same.
        let told =
            remote.tag(&notice).and_then(|tag| remote.put(&notice, id.as_bytes(), tag.as_ref()));
        let _ = told.map_err(self.unreachable("report the damage to"))?;
        let message =
            format!("{}; a device that has this save will mend it when it syncs", cause.message());
        let kind = cause.kind();
        Err(self.left_alone(cause.reworded(kind, message)))
    }

    /// Once, however often the upload then fails.
    fn keep_damaged(&self, bytes: &[u8]) -> Result<(), Error> {
        let (mut edit, home) = (Edit::begin(&self.store.folder)?, self.home());
        let last = edit.kept(&home).into_iter().find(|kept| kept.kind == KeptKind::SetAside);
        let last = last.map(|kept| self.store.folder.open_listed(&kept.file)).transpose()?;
        if last.is_some_and(|file| self.store.export(&file).is_ok_and(|kept| kept == bytes)) {
            return Ok(());
        }
        edit.keep_bytes(&home, KeptKind::SetAside, bytes)
    }

    fn get(&self, remote: &dyn Remote, file: &str) -> Result<Option<Object>, Error> {
        remote.get(file, self.store.options.limits.file_size).map_err(self.unreachable("download"))
    }
}
