//! Loads the data that mods keep in a game's save.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Mutex;

use twox_hash::XxHash64;

use super::format::{self, Name, Source, Stack, mods};
use super::panics::catch_panic;
use crate::payload::host;
use crate::{
    Attachments, Compression, Error, ErrorKind, Header, Loaded, Options, Root, Warning,
    WarningKind, Warnings,
};

/// The data that mods have in a loaded save. Each has a `save` of its own, under its name.
///
/// ```
/// # fn example<Game: savewright::Root, Fishing: savewright::Root + Default>(
/// #     mut slot: savewright::Slot<Game>,
/// # ) -> Result<(), savewright::Error> {
/// let loaded = slot.load()?;
/// let fishing: Fishing = loaded.mods.load("fishing").value;
/// slot.attach_mod("fishing", &fishing);
/// slot.save(&loaded.value)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct Mods {
    saves: BTreeMap<String, Vec<u8>>,
    options: Options,
}

/// What [`Mods::load`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedMod<T> {
    /// The mod's data at its current version, or else its default.
    pub value: T,
    /// The header of the mod's data, from before any migration. `None` if nothing was loaded.
    pub header: Option<Header>,
    /// Why the mod's data did not load. That data stays in the game's saves.
    pub error: Option<Error>,
    /// What the load got past, or else the error as a warning of the kind [`WarningKind::Mod`].
    pub warnings: Warnings,
}

/// Whether a mod's save loaded in this process, where a second try might not say the same: hooks
/// can depend on the game's state. A save that loaded with no migration is not listed.
static OUTCOMES: Mutex<BTreeMap<(TypeId, u64), bool>> = Mutex::new(BTreeMap::new());

impl Mods {
    pub(crate) fn of(attachments: &Attachments, options: &Options) -> Self {
        let saves = mods::all(attachments).map(|(name, save)| (name.into(), save.into())).collect();
        Self { saves, options: options.for_mods() }
    }

    /// Lists the mods that have data in the save, installed or not.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.saves.keys().map(String::as_str)
    }

    /// Loads and migrates one mod's data. Where the save has none, or it fails to load, the mod
    /// gets its default. A hook that panics is such a failure.
    pub fn load<T: Root + Default>(&self, name: &str) -> LoadedMod<T> {
        let nothing = |error, warnings: Vec<Warning>| LoadedMod {
            value: T::default(),
            header: None,
            error,
            warnings: warnings.into(),
        };
        let Some(save) = self.saves.get(name) else { return nothing(None, Vec::new()) };
        // Newer data that could not be written back is refused here, as a slot would.
        let result = guarded(|| self.options.load_from::<T>(save, Some(&mut None)));
        let (key, mut outcomes) = (key_of::<T>(save), host::lock(&OUTCOMES));
        match &result {
            Ok(loaded) if loaded.header.schema_version() == T::VERSION_ID => outcomes.remove(&key),
            _ => outcomes.insert(key, result.is_ok()),
        };
        drop(outcomes);
        match result {
            Ok(Loaded { value, header, mut warnings, .. }) => {
                warnings.iter_mut().for_each(|warning| mods::move_under(name, &mut warning.path));
                LoadedMod { value, header: Some(header), error: None, warnings: warnings.into() }
            }
            Err(error) => {
                let error = with_advice_for_mod(error);
                let warning = failure(name, "was not loaded, and stays in the save", &error);
                nothing(Some(mods::in_mod(name, error)), vec![warning])
            }
        }
    }
}

impl std::fmt::Debug for Mods {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

impl Options {
    /// Returns the options for a mod's save. The game's file compresses and signs it, and a delta
    /// can patch it only uncompressed.
    pub(super) fn for_mods(&self) -> Self {
        let (limits, context) = (self.limits, self.context.clone());
        Self { limits, context, compression: Compression::None, ..Self::default() }
    }

    /// Says whether a load failed only on damage to the blocks of mods, so that a salvage gives all
    /// of the game's own data.
    pub(crate) fn has_only_damaged_mods(&self, source: &dyn Source, error: &Error) -> bool {
        let is_mod = |name: &Name| name.key().text().is_ok_and(|name| mods::mod_of(name).is_some());
        error.kind() == ErrorKind::Corrupt
            && Stack::open(source, self.policy()).is_ok_and(|stack| stack.names().any(is_mod))
            && format::salvage(source, self.policy()).is_ok_and(|remains| {
                !remains.damaged.is_empty() && remains.damaged.keys().all(is_mod)
            })
    }
}

/// Says whether this save has loaded as `T` in this process, if that was noted.
pub(super) fn has_loaded<T: Root>(save: &[u8]) -> Option<bool> {
    let key = key_of::<T>(save);
    host::lock(&OUTCOMES).get(&key).copied()
}

fn key_of<T: Root>(save: &[u8]) -> (TypeId, u64) {
    (TypeId::of::<T>(), XxHash64::oneshot(0, save))
}

/// Makes the warning of a mod's failure. `outcome` says what became of its data.
pub(super) fn failure(name: &str, outcome: &str, cause: &Error) -> Warning {
    let (message, mut path) = (format!("the mod's data {outcome}: {cause}"), Default::default());
    mods::move_under(name, &mut path);
    Warning { kind: WarningKind::Mod, path, message }
}

/// Data that is too new needs a later build of the mod, whatever the game's version.
pub(super) fn with_advice_for_mod(error: Error) -> Error {
    let Some(cause) = error.message().strip_suffix("update the game") else { return error };
    Error::new(error.kind(), format!("{cause}update the mod")).at(error.path().clone())
}

/// Turns a panic in a mod's hooks or conversions into an error.
pub(super) fn guarded<R>(work: impl FnOnce() -> Result<R, Error>) -> Result<R, Error> {
    catch_panic("the mod", work).flatten()
}
