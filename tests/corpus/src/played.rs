//! The folders of a game that was played carelessly: bad values, a new game, and a damaged remote.

use savewright::storage::MemoryStorage;
use savewright::{AutosaveOptions, Error, Format, Options, Store};

use crate::MemoryRemote;
use crate::game::World;
use crate::values::*;

/// A ring that has a name of its own, and writes at once.
pub fn ring_options() -> AutosaveOptions {
    AutosaveOptions::new().name("Auto").slots(2).use_thread(false).min_interval(Default::default())
}

/// A device and its remote.
pub fn device() -> Result<[MemoryStorage; 2], Error> {
    let (folder, remote) = (MemoryStorage::new(), MemoryRemote(MemoryStorage::new()));
    let store = Store::new(folder.clone());

    let mut autosave = store.autosave(ring_options());
    for place in ["old game", "hall", "tower"] {
        if place == "hall" {
            autosave.new_game();
        }
        autosave.save(world_at(place));
        autosave.flush(Default::default())?;
    }

    for (name, format) in [("binary", Format::Binary), ("json", Format::Json)] {
        let mut slot = store.slot(name)?.with_options(Options::new().format(format));
        slot.new_game();
        assert_eq!(slot.save(&world_with_level(200))?.warnings.len(), 1);
    }
    store.sync::<World>(&remote)?;

    // Another device finds damage, and this one mends it.
    remote.0.insert("binary.sav", [0; 16]);
    Store::in_memory().sync::<World>(&remote)?;
    store.sync::<World>(&remote)?;
    Ok([folder, remote.0])
}
