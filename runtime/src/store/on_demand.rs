//! Slots whose `@split` sections stay on disk until they are asked for.

use std::sync::{Arc, OnceLock};

use super::folder::Folder;
use super::name::Stem;
use super::open_file::OpenFile;
use super::session::tick;
use super::{Playthrough, Slot, quoted};
use crate::file::format::Name;
use crate::file::split;
use crate::file::split::{KeyIndex, SplitSave, in_entry};
use crate::payload::migrate::timeline_of;
use crate::{Error, ErrorKind, Header, Options, Root, Save, Split};

/// The save that a playthrough last loaded or wrote, which has the parts that the game has not.
pub(crate) struct Origin {
    folder: Folder,
    /// Its slot.
    pub(crate) name: String,
    header: Header,
    /// On demand it is open from the start, so that it outlasts its name in the folder.
    world: OnceLock<Arc<SplitSave>>,
    /// Whether the game's value may lack parts.
    pub(crate) is_partial: bool,
    pub(crate) keys: Arc<KeyIndex>,
}

impl Origin {
    pub(crate) fn with_keys(self, keys: Arc<KeyIndex>) -> Self {
        Self { keys: keys.handed_on(), ..self }
    }

    pub(crate) fn partial_world(&self) -> Option<&SplitSave> {
        self.world.get().filter(|_| self.is_partial).map(|world| &**world)
    }

    /// The parts that cannot be read, each with its error.
    pub(crate) fn damaged_parts<T: Root>(&self, options: &Options) -> Vec<(Name, Error)> {
        let Ok(world) = self.world::<T>(options) else { return Vec::new() };
        let parts = world.stack.names().filter(|name| name.is_part());
        let failures = parts.filter_map(|name| Some((name, world.stack.get(name).err()?)));
        let damaged = failures.filter(|(_, error)| error.kind() == ErrorKind::Corrupt);
        damaged.map(|(name, error)| (name.clone(), in_entry::<T>(error, name))).collect()
    }

    pub(crate) fn world<T: Root>(&self, options: &Options) -> Result<Arc<SplitSave>, Error> {
        if let Some(world) = self.world.get() {
            return Ok(world.clone());
        }
        // It has been admitted before, and may be a backup by now.
        let options = &options.clone().min_generation(0);
        let file = self.find(options)?;
        let world = match SplitSave::open::<T>(file.clone().held(), options)? {
            Some(world) => Arc::new(world),
            None => SplitSave::detach(&mut options.load_from::<T>(&file, None)?.value, options)?,
        };
        Ok(self.world.get_or_init(|| world).clone())
    }

    fn find(&self, options: &Options) -> Result<OpenFile, Error> {
        let stem = Stem::of(&self.name);
        let try_file = |name: &str| {
            let Some(file) = self.folder.open(name)? else { return Ok(None) };
            match options.header_from(&file) {
                Err(error) if error.kind() == ErrorKind::Io => Err(error),
                header => Ok(header.is_ok_and(|header| header == self.header).then_some(file)),
            }
        };
        if let Some(file) = try_file(&stem.current_file())? {
            return Ok(file);
        }
        let (own, others): (Vec<_>, Vec<_>) =
            self.folder.list()?.into_iter().partition(|file| stem.owns(file));
        // The slot may have been renamed, or copied and then deleted.
        let moved = others.iter().filter(|file| Stem::of_file(file).is_some());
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

/// What the file calls the entry with this key.
pub(crate) fn part_name<T: Root, M>(section: Split<T, M>, key: &impl Save) -> Result<Name, Error> {
    split::name_of(&timeline_of::<T>().current().schema, section.id, key)
}

impl<T: Root> Slot<T> {
    /// Makes this one handle what [`Store::on_demand`](crate::Store::on_demand) makes all.
    #[must_use]
    pub fn on_demand(mut self) -> Self {
        self.store = self.store.on_demand();
        self
    }

    /// Reads one entry of a `@split` section, and no other, from the save that the handle's
    /// playthrough last loaded or wrote. A handle with no playthrough reads the slot's.
    pub fn fetch<K: Save, V, M>(
        &mut self,
        section: Split<T, M>,
        key: &K,
    ) -> Result<Option<V>, Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        let name = part_name(section, key)?;
        let Some(world) = self.loaded_world()?.filter(|_| !self.changes.removals.contains(&name))
        else {
            return Ok(None);
        };
        let holder = world.holder::<T>(&name).map_err(|error| in_entry::<T>(error, &name));
        let map = holder?.map(section.take);
        Ok(map.and_then(|map| map.into_iter().next()).map(|(_, value)| value))
    }

    /// The keys that [`fetch`](Self::fetch) would find, read from the file's table alone.
    pub fn keys<K: Save, V, M>(&mut self, section: Split<T, M>) -> Result<Vec<K>, Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        let Some(world) = self.loaded_world()? else { return Ok(Vec::new()) };
        let names = world.stack.names().filter(|name| name.is_part() && name.id == section.id);
        let names = names.filter(|name| !self.changes.removals.contains(name));
        names.map(|name| split::key_of(&timeline_of::<T>().current().schema, name)).collect()
    }

    /// Deletes an entry of a `@split` section at the next save, unless the value holds it then.
    pub fn remove<K: Save, V, M>(&mut self, section: Split<T, M>, key: &K) -> Result<(), Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        self.changes.removals.insert(part_name(section, key)?);
        Ok(())
    }

    fn loaded_world(&mut self) -> Result<Option<Arc<SplitSave>>, Error> {
        self.catch_up()?;
        if self.playthrough.is_none() && self.browsed.is_none() {
            self.browsed = self.browse()?;
        }
        let playthrough = self.playthrough.as_ref().or(self.browsed.as_ref());
        let origin = playthrough.and_then(|playthrough| playthrough.origin.as_ref());
        origin.map(|origin| origin.world::<T>(&self.store.options)).transpose()
    }

    /// Entries alone do not make the game's value this slot's: a new game fetches too.
    fn browse(&mut self) -> Result<Option<Playthrough>, Error> {
        let clues = self.store.session.clues::<T>(false, |slot| slot == self.name);
        if let Some(start) = clues.certain::<T>(&self.store)? {
            return Ok(Some(start.playthrough));
        }
        match self.read_current() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => {
                let (_, playthrough) = read?;
                self.note(&playthrough, tick(), |note| note.is_whole = false);
                Ok(Some(playthrough))
            }
        }
    }

    /// Opens the save that was just written. After a failure, it is opened when it is needed.
    pub(crate) fn hold(&self, playthrough: &Playthrough) {
        if let Ok(Some(file)) = self.current() {
            let _ = self.add_sound(&file);
        }
        if let Some(origin) = playthrough.origin.as_ref().filter(|_| self.store.is_on_demand) {
            let _ = origin.world::<T>(&self.store.options);
        }
    }

    pub(crate) fn origin(&self, header: &Header, world: Option<Arc<SplitSave>>) -> Origin {
        Origin {
            folder: self.store.folder.clone(),
            name: self.name.clone(),
            header: header.clone(),
            world: world.map_or_else(OnceLock::new, OnceLock::from),
            is_partial: self.store.is_on_demand,
            keys: Arc::default(),
        }
    }
}
