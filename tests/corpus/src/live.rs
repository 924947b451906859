//! The saves of a live game: its branches, its retired versions and its mods.

use savewright::storage::MemoryStorage;
use savewright::{Compression, Error, Format, Options, Store};

use crate::game::{Quest, Tuning};
use crate::values::*;
use crate::{old, twin};

/// Saves that stand alone.
pub fn single_files() -> Result<MemoryStorage, Error> {
    let folder = MemoryStorage::new();
    let hotfix = old::Quest { gold: 7, name: "Ada".into(), stamina: 3 };
    let twin = twin::Quest { gold: 7, name: "Ada".into(), pet: "owl".into() };
    for (format, ending) in [(Format::Binary, "sav"), (Format::Json, "json")] {
        let plain = Options::new().compression(Compression::None).format(format);
        let stamped = plain.clone().stamp(stamp()).attachments(attachments());
        let modded = stamped.clone().attach_mod("vault", &old_vault());
        let files = [
            // With no stamp, the playthrough begins with the hotfix.
            ("quest-v1.1", plain.to_bytes(&hotfix)?),
            ("quest-v2b", stamped.to_bytes(&twin)?),
            ("tuning-v1", stamped.to_bytes(&old::Tuning { speed: 0 })?),
            ("tuning-v2", stamped.to_bytes(&Tuning::default())?),
            ("vault-v1", stamped.to_bytes(&old_vault())?),
            ("vault-emptied", stamped.to_bytes(&emptied_vault())?),
            ("mods", modded.attach_mod("Zoë's/profile", &profile()).to_bytes(&world())?),
        ];
        files.into_iter().for_each(|(name, file)| folder.insert(format!("{name}.{ending}"), file));
    }
    Ok(folder)
}

/// A signed store with deltas, whose last save changed one mod and carried the other.
pub fn modded_store() -> Result<MemoryStorage, Error> {
    let folder = MemoryStorage::new();
    let options = Options::new().key(KEY).compression(Compression::None);
    let mut slot = Store::new(folder.clone()).with_options(options).with_deltas().slot("world")?;
    slot.attach_mod("vault", &old_vault());
    for (cents, world) in (1..).zip(growing_world()) {
        slot.attach_mod("quest", &Quest { cents, ..Quest::default() });
        slot.save(&world)?;
    }
    Ok(folder)
}
