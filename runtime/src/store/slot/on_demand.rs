//! Slots whose `@split` sections stay on disk until they are asked for.

use std::sync::Arc;

use crate::file::format::Name;
use crate::file::split;
use crate::file::split::{SplitSave, in_entry};
use crate::payload::migrate::timeline_of;
use crate::store::session::AccessKind;
use crate::{Error, ErrorKind, Playthrough, Root, Save, Slot, Split};

/// Returns what the file calls the entry with this key.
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
        let Some(split) = self.loaded_split()?.filter(|_| !self.changes.removals.contains(&name))
        else {
            return Ok(None);
        };
        let holder = split.holder::<T>(&name).map_err(|error| in_entry::<T>(error, &name));
        let map = holder?.map(section.take);
        Ok(map.and_then(|map| map.into_iter().next()).map(|(_, value)| value))
    }

    /// Returns the keys that [`fetch`](Self::fetch) would find, read from the file's table alone.
    pub fn keys<K: Save, V, M>(&mut self, section: Split<T, M>) -> Result<Vec<K>, Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        let Some(split) = self.loaded_split()? else { return Ok(Vec::new()) };
        let names = split.stack.names().filter(|name| name.is_part() && name.id == section.id);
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

    fn loaded_split(&mut self) -> Result<Option<Arc<SplitSave>>, Error> {
        self.catch_up()?;
        if self.playthrough.is_none() && self.browsed.is_none() {
            self.browsed = self.browse()?;
        }
        let playthrough = self.playthrough.as_ref().or(self.browsed.as_ref());
        let source = playthrough.and_then(Playthrough::source);
        source.map(|source| source.split::<T>(&self.store.options)).transpose()
    }

    /// Finds a playthrough to fetch from. Entries alone do not make the game's value this slot's: a
    /// new game fetches too.
    fn browse(&mut self) -> Result<Option<Playthrough>, Error> {
        let candidates = self.store.session.candidates::<T>(false, |slot| slot == self.name);
        if let Some(start) = candidates.certain::<T>(&self.store)? {
            return Ok(Some(start.playthrough));
        }
        match self.read_current() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => {
                let (_, playthrough) = read?;
                self.record(AccessKind::Fetch, &playthrough, |_| {});
                Ok(Some(playthrough))
            }
        }
    }

    /// Opens the save that was just written. After a failure, it is opened when it is needed.
    pub(super) fn hold(&self, playthrough: &Playthrough) {
        if let Ok(Some(file)) = self.current() {
            let _ = self.mark_verified(&file);
        }
        if let Some(source) = playthrough.source().filter(|_| self.store.is_on_demand) {
            let _ = source.split::<T>(&self.store.options);
        }
    }
}
