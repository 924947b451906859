//! The data of mods, on its way through a slot.

use super::Slot;
use crate::{Error, Loaded, ModChanges, Playthrough, Root};

impl<T: Root> Slot<T> {
    /// Gives a mod this value, from the next save on. [`Loaded::mods`] has it after a load.
    ///
    /// Data that this build of the mod cannot load is never replaced. That, or any other failure,
    /// is a [warning](crate::WarningKind::Mod) of the game's save.
    pub fn attach_mod<M: Root>(&mut self, name: impl Into<String>, value: &M) {
        self.change_mods(ModChanges::attaching(name, value));
    }

    /// Removes a mod's data, readable or not, from the next save on.
    pub fn detach_mod(&mut self, name: impl Into<String>) {
        self.change_mods(ModChanges::detaching(name));
    }

    /// Makes these changes to the mods' data, from the next save on.
    pub fn change_mods(&mut self, changes: ModChanges) {
        self.changes.mods.append(changes);
    }

    /// Reads the game from a current file in which only mods are damaged, or else returns the
    /// `cause`. An earlier save has those mods too, so this is for when there is none.
    pub(crate) fn read_without_damaged_mods(
        &mut self,
        cause: Error,
    ) -> Result<(Loaded<T>, Playthrough), Error> {
        match self.current() {
            Ok(Some(file)) if self.store.options.has_only_damaged_mods(&file, &cause) => {
                self.read_salvaged()
            }
            _ => Err(cause),
        }
    }
}
