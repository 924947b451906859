//! Keeps a `@key` unique across parts that are not in memory.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use twox_hash::XxHash64;

use super::SplitSave;
use crate::file::format::{Name, Sections, unless_damaged};
use crate::file::mend::rewrite::{Identity, identity};
use crate::payload::host;
use crate::payload::migrate::current_transcoder;
use crate::payload::transcoder::{NameId, RawValue};
use crate::{Error, ErrorKind, Limits, Root};

/// Sorted hashes of every key that a playthrough's saves hold, and of some that they held. It is
/// built when a save first has a new key, and spares later saves from reading the world.
#[derive(Default)]
pub(crate) struct KeyIndex(Mutex<Option<Vec<u64>>>);

impl KeyIndex {
    /// Returns the index for the next save. One that is not built yet is not shared: it would be
    /// built from one of the two saves, and lack the other's keys.
    pub(crate) fn handed_on(self: Arc<Self>) -> Arc<Self> {
        let is_built = host::lock(&self.0).is_some();
        if is_built { self } else { Arc::default() }
    }

    /// Returns the keys of `payload` that are also in one of the `kept` parts of `world`, and the
    /// error for a save that may not mend them.
    pub(crate) fn clashes<T: Root>(
        &self,
        payload: &[u8],
        world: &SplitSave,
        kept: &[&Name],
        sections: &Sections,
        limits: &Limits,
    ) -> Result<Option<(HashSet<Identity>, Error)>, Error> {
        let root = current_transcoder::<T>();
        let mut new = HashSet::new();
        root.value(payload)
            .each_key(limits.depth, &mut |ty, key| _ = new.insert(hash(ty, key.bytes)));
        let scan = |names: &mut dyn Iterator<Item = &Name>,
                    visit: &mut dyn FnMut(NameId, RawValue<'_>)| {
            for name in names {
                // A damaged entry must not stop every later save.
                let records =
                    unless_damaged(world.part::<T>(name, sections))?.flatten().unwrap_or_default();
                if let Some(part) = root.section(name.id, &records).filter(|_| !records.is_empty())
                {
                    part.each_key(limits.depth, visit);
                }
            }
            Ok::<_, Error>(())
        };
        let all = || world.stack.names().filter(|name| name.is_payload());
        // A key that the replaced entries held was unique, so no kept part has it.
        if !new.is_empty() {
            let mut replaced = all().filter(|name| kept.binary_search(name).is_err());
            scan(&mut replaced, &mut |ty, key| _ = new.remove(&hash(ty, key.bytes)))?;
        }
        let mut index = host::lock(&self.0);
        if new.is_empty() || kept.is_empty() && index.is_none() {
            return Ok(None);
        }
        if index.is_none() {
            let mut known = Vec::new();
            scan(&mut all(), &mut |ty, key| known.push(hash(ty, key.bytes)))?;
            known.sort_unstable();
            known.shrink_to_fit();
            *index = Some(known);
        }
        let known = index.get_or_insert_default();
        let (seen, unseen): (HashSet<_>, HashSet<_>) =
            new.iter().partition(|hash| known.binary_search(hash).is_ok());
        let (mut keys, mut example) = (HashSet::new(), None);
        if !seen.is_empty() {
            scan(&mut kept.iter().copied(), &mut |ty, key| {
                if seen.contains(&hash(ty, key.bytes)) {
                    keys.insert(identity(ty, key));
                    example =
                        Some(format!("`{}` with the key {}", key.table.names[ty], key.brief()));
                }
            })?;
        }
        known.reserve_exact(unseen.len());
        known.extend::<HashSet<u64>>(unseen);
        known.sort();
        Ok(example.map(|example| {
            let message = format!(
                "an entry that is not in the value holds another {example}; \
                 to move a record, save the entry that it left in the same save"
            );
            (keys, Error::new(ErrorKind::Invalid, message))
        }))
    }
}

fn hash(ty: NameId, key: &[u8]) -> u64 {
    XxHash64::oneshot(ty as u64, key)
}
