//! Writes the values of mods into a game's save. No failure of theirs fails that save.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::format::{Body, Extra, mods};
use super::mend;
use super::mods::{failure, guarded, has_loaded, with_advice_for_mod};
use crate::payload::convert;
use crate::payload::migrate::{current_transcoder, timeline_of};
use crate::{Attachments, Error, ErrorKind, Limits, Mend, Options, Root, Stamp, Version, Warning};

const MAX_NAME_LEN: usize = 255;
/// All mods together may fill one part in this many of [`Limits::file_size`].
const SHARE: usize = 4;
const NOT_SAVED: &str = "was not saved";

/// What mods want written with the game's next save. Clones are cheap.
///
/// Each handle's `attach_mod` fills one of its own. Use this where mods cannot be given the handle,
/// and pass it to [`Slot::change_mods`](crate::Slot::change_mods).
#[derive(Clone, Default)]
pub struct ModChanges(BTreeMap<String, Change>);

#[derive(Clone, Default)]
struct Change {
    /// Whether the mod's earlier data goes, readable or not.
    detaches: bool,
    value: Option<Arc<Result<Encoded, Error>>>,
}

/// Makes a mod's save of its value, in place of an earlier save.
type Write = fn(&Encoded, Option<&[u8]>, &Options) -> Result<Vec<u8>, Error>;

struct Encoded {
    payload: Vec<u8>,
    mends: Vec<Mend>,
    /// The warnings about refs to nothing.
    warnings: Vec<Warning>,
    version: Version,
    write: Write,
}

impl ModChanges {
    /// Makes the one change that gives a mod this value.
    pub fn attaching<T: Root>(name: impl Into<String>, value: &T) -> Self {
        let encoded = guarded(|| {
            let (mut payload, mut mends, mut warnings) = Default::default();
            let (dangling, limits) = (Some(&mut warnings), &Limits::default());
            mend::encode_or_mend(value, &mut payload, limits, dangling, Some(&mut mends))?;
            Ok(Encoded { payload, mends, warnings, version: T::VERSION_ID, write: write::<T> })
        });
        Self([(name.into(), Change { detaches: false, value: Some(Arc::new(encoded)) })].into())
    }

    /// Makes the one change that removes a mod's data.
    pub fn detaching(name: impl Into<String>) -> Self {
        Self([(name.into(), Change { detaches: true, value: None })].into())
    }

    /// Adds changes that come after these.
    pub fn append(&mut self, later: Self) {
        for (name, change) in later.0 {
            let own = self.0.entry(name).or_default();
            *own = Change { detaches: own.detaches || change.detaches, ..change };
        }
    }

    pub(crate) fn has_attachment(&self, attachment: &str) -> bool {
        mods::mod_of(attachment).is_some_and(|name| self.0.contains_key(name))
    }

    /// Says whether a mod's `old` save holds more than its new value does: it did not load, it is of
    /// a later version, or the value cannot be written.
    pub(crate) fn needs(&self, attachment: &str, old: &[u8], options: &Options) -> bool {
        let Some((name, change)) =
            mods::mod_of(attachment).and_then(|name| self.0.get_key_value(name))
        else {
            return false;
        };
        let options = options.for_mods();
        let replaces = |value: &Encoded| {
            let save = guarded(|| (value.write)(value, Some(old), &options))?;
            check_room(name, &save, &Attachments::default(), &options.limits)?;
            Ok::<_, Error>(options.header_from(&old)?.schema_version() <= value.version)
        };
        let value = change.value.as_deref().and_then(|value| value.as_ref().ok());
        !change.detaches && !value.is_some_and(|value| replaces(value).unwrap_or(false))
    }

    /// Calls `save` with the changed attachments. If that is past a limit, it calls it again with
    /// none of the new values.
    pub(crate) fn save_with<R>(
        &self,
        attachments: &Arc<Attachments>,
        options: &Options,
        mut save: impl FnMut(Arc<Attachments>) -> Result<R, Error>,
    ) -> Result<(R, Vec<Warning>), Error> {
        let (changed, warnings) = self.apply(attachments, options);
        let has_changed = !Arc::ptr_eq(&changed, attachments);
        match save(changed) {
            Err(error) if error.kind() == ErrorKind::Limit && has_changed => {
                let (mut kept, mut warnings) = (Attachments::clone(attachments), Vec::new());
                for (name, change) in &self.0 {
                    if change.detaches {
                        kept.remove(&mods::attachment_of(name));
                    }
                    warnings.extend(change.value.iter().map(|_| failure(name, NOT_SAVED, &error)));
                }
                Ok((save(kept.into())?, warnings))
            }
            saved => Ok((saved?, warnings)),
        }
    }

    /// Returns the attachments with each change that can be made, and warnings of the others.
    pub(crate) fn apply(
        &self,
        attachments: &Arc<Attachments>,
        options: &Options,
    ) -> (Arc<Attachments>, Vec<Warning>) {
        let (mut all, mut warnings) = (attachments.clone(), Vec::new());
        for (name, Change { detaches, value }) in &self.0 {
            let attachment = mods::attachment_of(name);
            if *detaches && all.contains_key(&attachment) {
                Arc::make_mut(&mut all).remove(&attachment);
            }
            let Some(value) = value else { continue };
            let old = all.get(&attachment).map(Vec::as_slice);
            let written = value.as_ref().as_ref().map_err(Error::duplicate).and_then(|value| {
                let save = guarded(|| (value.write)(value, old, &options.for_mods()))?;
                check_room(name, &save, &all, &options.limits).map(|()| (save, value))
            });
            match written {
                Ok((save, value)) => {
                    let mut own = [value.warnings.clone(), mend::warnings(&value.mends)].concat();
                    own.iter_mut().for_each(|warning| mods::move_under(name, &mut warning.path));
                    warnings.append(&mut own);
                    if old != Some(&save) {
                        Arc::make_mut(&mut all).insert(attachment, save);
                    }
                }
                Err(error) => warnings.push(failure(name, NOT_SAVED, &error)),
            }
        }
        (all, warnings)
    }
}

impl fmt::Debug for ModChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

impl Options {
    /// Writes a mod's value beside the game's, in place of what the
    /// [attachments](Self::attachments) hold of that mod. See [`Mods`](crate::Mods).
    pub fn attach_mod<T: Root>(self, name: impl Into<String>, value: &T) -> Self {
        self.change_mods(ModChanges::attaching(name, value))
    }

    /// Makes these changes to the mods' data in what is written.
    pub fn change_mods(mut self, changes: ModChanges) -> Self {
        self.mods.append(changes);
        self
    }
}

/// Equal values give equal bytes, so that an autosave and a merge see that nothing has changed.
fn write<T: Root>(new: &Encoded, old: Option<&[u8]>, options: &Options) -> Result<Vec<u8>, Error> {
    let (mut payload, limits) = (new.payload.clone(), &options.limits);
    // It was encoded under the default limits, and what stands in for a bad value may not convert.
    if *limits != Limits::default() || !new.mends.is_empty() {
        convert::decode::<T>(&payload, limits, None)?;
    }
    let (mut stamp, mut mends, mut newer) = (Stamp::BLANK, Vec::new(), None);
    if let Some(old) = old {
        let stays = |cause: Error| {
            let cause = with_advice_for_mod(cause);
            let message = format!(
                "it would replace data that this build of the mod cannot load ({cause}); \
                 update the mod, or give that data up with `detach_mod`"
            );
            Error::new(cause.kind(), message)
        };
        let unpacked = options.unpack(&old, timeline_of::<T>(), Some(&mut newer)).map_err(stays)?;
        stamp.created_with = Some(unpacked.header.created_with);
        stamp.created_with_minor = unpacked.header.created_with_minor;
        mends = unpacked.body.mends();
        match has_loaded::<T>(old) {
            Some(true) => {}
            Some(false) => return Err(stays(Error::new(ErrorKind::Migration, "its load failed"))),
            None => drop(guarded(|| options.decode::<T>(unpacked)).map_err(stays)?),
        }
    }
    if let Some(newer) = &newer {
        newer.restore(current_transcoder::<T>(), &mut payload, limits)?;
    }
    mends.iter_mut().for_each(|mend| mend.is_reported = true);
    let extras = Vec::from_iter(Extra::of_mends(&mend::joined(&mends, &new.mends)));
    Ok(options.assemble::<T>(Body { payload, extras, ..Body::default() }, stamp, newer.as_ref())?.0)
}

/// Data that a save holds goes into every later one, so mods must leave the game room to grow.
fn check_room(name: &str, save: &[u8], all: &Attachments, limits: &Limits) -> Result<(), Error> {
    if name.len() > MAX_NAME_LEN {
        let message = format!("its name is longer than {MAX_NAME_LEN} bytes; shorten it");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let others = mods::all(all).filter(|(other, _)| *other != name);
    let size = others.map(|(_, other)| other.len()).sum::<usize>() + save.len();
    let room = limits.file_size / SHARE;
    if size > room && size > mods::all(all).map(|(_, old)| old.len()).sum() {
        let message = format!(
            "the mods would take {size} bytes, past their share of {room}; if that is real, \
             raise `Limits::file_size`"
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
