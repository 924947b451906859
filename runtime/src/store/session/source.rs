//! Finds the `@split` entries that a game has not loaded, in the save that it last loaded or wrote.

use std::sync::{Arc, OnceLock};

use crate::file::format::Name;
use crate::file::split::{KeyIndex, SplitSave, in_entry};
use crate::store::errors::quoted;
use crate::store::folder::{Folder, OpenFile, Prefix};
use crate::{Error, ErrorKind, Header, Options, Root, Store};

/// The save that a playthrough last loaded or wrote, which has the parts that the game has not.
pub(crate) struct PartSource {
    folder: Folder,
    /// The name of its slot.
    pub(crate) name: String,
    header: Header,
    /// The open file. On demand it is open from the start, so that it outlasts its name in the
    /// folder.
    split: OnceLock<Arc<SplitSave>>,
    /// Whether the game's value may lack parts.
    pub(crate) is_partial: bool,
    pub(crate) keys: Arc<KeyIndex>,
}

impl PartSource {
    pub(crate) fn new(
        store: &Store,
        slot: &str,
        header: &Header,
        split: Option<Arc<SplitSave>>,
    ) -> Self {
        Self {
            folder: store.folder.clone(),
            name: slot.into(),
            header: header.clone(),
            split: split.map_or_else(OnceLock::new, OnceLock::from),
            is_partial: store.is_on_demand,
            keys: Arc::default(),
        }
    }

    pub(super) fn partial_split(&self) -> Option<&SplitSave> {
        self.split.get().filter(|_| self.is_partial).map(|split| &**split)
    }

    /// Returns the parts that cannot be read, each with its error.
    pub(crate) fn damaged_parts<T: Root>(&self, options: &Options) -> Vec<(Name, Error)> {
        let Ok(split) = self.split::<T>(options) else { return Vec::new() };
        let parts = split.stack.names().filter(|name| name.is_part());
        let failures = parts.filter_map(|name| Some((name, split.stack.get(name).err()?)));
        let damaged = failures.filter(|(_, error)| error.kind() == ErrorKind::Corrupt);
        damaged.map(|(name, error)| (name.clone(), in_entry::<T>(error, name))).collect()
    }

    pub(crate) fn split<T: Root>(&self, options: &Options) -> Result<Arc<SplitSave>, Error> {
        if let Some(split) = self.split.get() {
            return Ok(split.clone());
        }
        // It has been admitted before, and may be a backup by now.
        let options = &options.clone().min_generation(0);
        let file = self.find(options)?;
        let split = match SplitSave::open::<T>(file.clone().held(), options)? {
            Some(split) => Arc::new(split),
            None => SplitSave::detach(&mut options.load_from::<T>(&file, None)?.value, options)?,
        };
        Ok(self.split.get_or_init(|| split).clone())
    }

    fn find(&self, options: &Options) -> Result<OpenFile, Error> {
        let prefix = Prefix::of(&self.name);
        let try_file = |name: &str| {
            let Some(file) = self.folder.open(name)? else { return Ok(None) };
            match options.header_from(&file) {
                Err(error) if error.kind() == ErrorKind::Io => Err(error),
                header => Ok(header.is_ok_and(|header| header == self.header).then_some(file)),
            }
        };
        if let Some(file) = try_file(&prefix.current_file())? {
            return Ok(file);
        }
        let (own, others): (Vec<_>, Vec<_>) =
            self.folder.list()?.into_iter().partition(|file| prefix.owns(file));
        // The slot may have been renamed, or copied and then deleted.
        let moved = others.iter().filter(|file| Prefix::of_file(file).is_some());
        let moved = moved.filter_map(|file| try_file(file).ok().flatten().map(Ok));
        own.iter().filter_map(|file| try_file(file).transpose()).chain(moved).next().unwrap_or_else(|| {
            let message = format!(
                "the save that holds the entries which are not loaded is gone from the slot {}; \
                 `load` again, or `follow` the playthrough of the handle that saved last",
                quoted(&self.name)
            );
            Err(Error::new(ErrorKind::Stale, message))
        })
    }
}
