//! What a load menu shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::errors::{is_passed_over, missing};
use super::folder::Prefix;
use crate::file::format::{LayerId, Source, missing_layer};
use crate::{Error, ErrorKind, Header, Kept, KeptKind, Preview, Root, Store, Timestamp};

/// One line of a load menu.
#[non_exhaustive]
pub struct SlotInfo<T: Root> {
    /// The name to pass to [`Store::slot`].
    pub name: String,
    /// Whether it can be loaded, as far as its first bytes tell.
    pub state: SlotState,
    /// When it was saved, by the clock of the device that saved it.
    pub saved_at: Option<Timestamp>,
    /// The size of its current file, in bytes.
    pub size: u64,
    /// Its header, if that can be read. A save that is too new has one.
    pub header: Option<Header>,
    /// Its `@summary` section, at the current version.
    pub summary: Option<T::Summary>,
    /// Its attachment [`THUMBNAIL`](crate::THUMBNAIL).
    pub thumbnail: Option<Vec<u8>>,
}

/// What a listing can tell without reading a slot's sections.
#[derive(Debug)]
#[non_exhaustive]
pub enum SlotState {
    /// Nothing is wrong with its header, table, length, summary or thumbnail.
    Ready,
    /// Its current file has this damage. The listing describes the backup that a load would try.
    FromBackup(Error),
    /// A load would fail with this error.
    Unreadable(Error),
}

/// A slot with a current file, or with one that may stand in for it.
struct Listed {
    prefix: Prefix,
    name: String,
    /// The files that may stand in, newest first.
    earlier: Vec<Kept>,
}

impl Store {
    /// Lists every slot but those of other roots, latest first, even if the clock has gone back. Of
    /// each it reads only the header, the table, the summary and the thumbnail.
    pub fn list<T: Root>(&self) -> Result<Vec<SlotInfo<T>>, Error> {
        let (slots, layers) = self.listed()?;
        let mut infos: Vec<_> =
            slots.iter().filter_map(|slot| self.describe(slot, &layers)).collect();
        infos.sort_by(SlotInfo::by_order);
        Ok(infos)
    }

    /// Lists the saves that made way for a new game, or for a game that went on from an earlier save,
    /// latest first. [`Slot::load_kept`](crate::Slot::load_kept) and
    /// [`Autosave::load_kept`](crate::Autosave::load_kept) bring one back.
    pub fn list_superseded<T: Root>(&self) -> Result<Vec<(Kept, SlotInfo<T>)>, Error> {
        let ((slots, layers), mut all) = (self.listed()?, Vec::new());
        for slot in
            slots.iter().filter(|slot| slot.earlier.iter().any(|old| old.kind != KeptKind::Backup))
        {
            let current = self.header_in(&slot.prefix.current_file())?;
            let mut newer = BTreeSet::from_iter(current.map(|header| header.playthrough));
            newer.insert(crate::Uuid::NIL);
            for kept in slot.earlier.iter().filter(|kept| kept.kind != KeptKind::Backup) {
                let Some(info) = self.describe_file::<T>(&slot.name, &kept.file, &layers) else {
                    continue;
                };
                let Some(header) = &info.header else { continue };
                // A game of another version that was replaced is kept as an original.
                if newer.insert(header.playthrough) || kept.kind == KeptKind::Superseded {
                    all.push((kept.clone(), info));
                }
            }
        }
        all.sort_by(|a, b| a.1.by_order(&b.1));
        Ok(all)
    }

    /// Lists the slots, and all the layers in the folder.
    fn listed(&self) -> Result<(Vec<Listed>, BTreeSet<LayerId>), Error> {
        let (files, mut slots) = (self.folder.list()?, BTreeMap::<_, Vec<Kept>>::new());
        for file in &files {
            let Some((prefix, name)) = Prefix::of_file(file) else { continue };
            let earlier = Kept::parse(file).filter(|kept| kept.kind.is_fallback());
            if earlier.is_some() || *file == prefix.current_file() {
                slots.entry((prefix, name)).or_default().extend(earlier);
            }
        }
        let slots = slots.into_iter().map(|((prefix, name), mut earlier)| {
            earlier.sort_by_key(|kept| Reverse(kept.number));
            Listed { name: self.full_name(&prefix).unwrap_or(name), prefix, earlier }
        });
        Ok((slots.collect(), files.iter().filter_map(|file| LayerId::of_file(file)).collect()))
    }

    fn describe<T: Root>(&self, slot: &Listed, layers: &BTreeSet<LayerId>) -> Option<SlotInfo<T>> {
        let info = self.describe_file::<T>(&slot.name, &slot.prefix.current_file(), layers)?;
        let SlotState::Unreadable(error) = info.state else { return Some(info) };
        let error = self.blame::<T>(error, &slot.name, || Ok(slot.earlier.clone()));
        // Other programs call their files `.sav` too.
        if error.kind() == ErrorKind::NotASave && self.folder.name_by_hand(&slot.prefix).is_some() {
            return None;
        }
        let earlier = slot.earlier.iter().take_while(|_| error.kind() == ErrorKind::Corrupt);
        let mut earlier =
            earlier.filter_map(|kept| self.describe_file::<T>(&slot.name, &kept.file, layers));
        let is_spoilt = |info: &SlotInfo<T>| matches!(&info.state, SlotState::Unreadable(own) if is_passed_over(own));
        Some(match earlier.find(|backup| !is_spoilt(backup)) {
            Some(backup @ SlotInfo { state: SlotState::Ready, .. }) => {
                SlotInfo { state: SlotState::FromBackup(error), size: info.size, ..backup }
            }
            _ => SlotInfo { state: SlotState::Unreadable(error), ..info },
        })
    }

    /// Describes one file of a slot, unless it is a save of another root.
    fn describe_file<T: Root>(
        &self,
        slot: &str,
        file: &str,
        layers: &BTreeSet<LayerId>,
    ) -> Option<SlotInfo<T>> {
        let file = self.folder.open(file).and_then(|file| file.ok_or_else(missing));
        let (size, mut header) = (file.as_ref().map_or(0, Source::size), None);
        let previewed = file.and_then(|file| {
            let previewed = self.options.preview_from::<T>(&file).and_then(|preview| {
                let lost = self.layers_below(&file)?.into_iter().find(|id| !layers.contains(id));
                lost.map_or(Ok(preview), |id| Err(missing_layer(id)))
            });
            previewed.inspect_err(|_| header = self.options.header_from(&file).ok())
        });
        let (state, header, summary, thumbnail) = match previewed {
            Ok(Preview { header, summary, thumbnail }) => {
                (SlotState::Ready, Some(header), summary, thumbnail)
            }
            Err(error) if error.kind() == ErrorKind::WrongRoot => return None,
            Err(error) => (SlotState::Unreadable(error), header, None, None),
        };
        let saved_at = header.as_ref().map(|header| header.saved_at);
        Some(SlotInfo { name: slot.into(), state, saved_at, size, header, summary, thumbnail })
    }

    /// Returns the name of the slot that keeps a file.
    pub(super) fn slot_of(&self, kept: &Kept) -> String {
        let named = |(prefix, name)| self.full_name(&prefix).unwrap_or(name);
        Prefix::of_file(&kept.file).map(named).unwrap_or_default()
    }

    /// Looks up a slot's name, where the prefix of its files is too short to hold it.
    pub(crate) fn full_name(&self, prefix: &Prefix) -> Option<String> {
        prefix.name_file()?;
        self.folder.name_by_hand(prefix).or_else(|| self.recorded_name(prefix))
    }

    fn recorded_name(&self, prefix: &Prefix) -> Option<String> {
        let file = self.folder.open(&prefix.name_file()?).ok()??;
        let bytes = file.part(0, file.size().min(self.options.limits.file_size as u64)).ok()?;
        String::from_utf8(bytes.into_owned()).ok().filter(|name| Prefix::of(name) == *prefix)
    }
}

impl<T: Root> SlotInfo<T> {
    fn by_order(&self, other: &Self) -> std::cmp::Ordering {
        let rank = |info: &Self| info.header.as_ref().map(|own| (own.order(), own.generation));
        (Reverse(rank(self)), &self.name).cmp(&(Reverse(rank(other)), &other.name))
    }
}

impl<T: Root<Summary: fmt::Debug>> fmt::Debug for SlotInfo<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlotInfo")
            .field("name", &self.name)
            .field("state", &self.state)
            .field("saved_at", &self.saved_at)
            .field("size", &self.size)
            .field("summary", &self.summary)
            .finish_non_exhaustive()
    }
}
