//! Finds the blocks of a damaged binary save that are still sound.
//!
//! A block's checksum covers what the table says about it, so each record proves itself, even
//! where the table's own checksum fails.

use std::collections::BTreeMap;

use savewright_model::Schema;

use super::entry::{EntryKind, Key, Name, flag};
use super::mac::Signature;
use super::patch::patched;
use super::read::check_block;
use super::source::Source;
use super::table::{Block, Table};
use super::{LayerId, Policy, Reader, bounds, compress, corrupt, header, unless_damaged};
use crate::payload::wire::Records;
use crate::{Attachments, Error, ErrorKind, Header, Limits};

/// What is left of a save.
#[derive(Debug, Default)]
pub(crate) struct Remains {
    pub(crate) header: Option<Header>,
    pub(crate) schema: Option<Schema>,
    /// Sections, parts and attachments. A section has whole records only.
    pub(crate) entries: BTreeMap<Name, Vec<u8>>,
    pub(crate) damaged: BTreeMap<Name, Damage>,
    /// Whether a file that the save lies on could not be read.
    pub(crate) has_lost_layer: bool,
}

/// What became of a damaged entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    Lost,
    /// This many bytes of its records are lost.
    Partly(u64),
    /// It is as it was in an earlier save.
    Reverted,
}

/// One file's header and table, as far as they can be found.
struct Layer<'s> {
    source: &'s dyn Source,
    id: Option<LayerId>,
    header: Option<Header>,
    table: Table,
    signature: Option<Signature>,
}

/// The blocks of one entry, with the bytes of those that are sound.
type Blocks<'t> = Vec<(Block<'t>, Option<Vec<u8>>)>;

/// Collects what can be read of a damaged binary save. With a key, the header, the table and the
/// signature must be whole: else damaging a file would be a way round its signature.
pub(crate) fn salvage(source: &dyn Source, policy: Policy<'_>) -> Result<Remains, Error> {
    let (top, limits) = (Layer::open(source, policy)?, policy.limits);
    let (mut entries, mut remains) = (top.entries(limits)?, Remains::default());
    let below = entries
        .remove(&Key::LAYERS)
        .map(|blocks| LayerId::decode(&whole(blocks).unwrap_or_default()));
    for id in below.transpose()?.unwrap_or_default() {
        let added = source.layer(id).and_then(|source| {
            let layer = Layer::open(&*source, policy)?;
            if layer.id.is_some_and(|own| own != id) {
                return Err(corrupt("its layer holds another save"));
            }
            remains.add(layer.entries(limits)?, limits)
        });
        remains.has_lost_layer |= unless_damaged(added)?.is_none();
    }
    remains.add(entries, limits)?;
    if !remains.entries.keys().any(Name::is_payload) && remains.damaged.keys().any(Name::is_payload)
    {
        return Err(corrupt("none of its sections can be read"));
    }
    Ok(Remains { header: top.header, ..remains })
}

impl<'s> Layer<'s> {
    fn open(source: &'s dyn Source, policy: Policy<'_>) -> Result<Self, Error> {
        let Policy { limits, key } = policy;
        bounds::check_file_size(source.size(), limits)?;
        match Reader::open(source, policy) {
            Ok(reader) => {
                let (id, header) = (Some(reader.id()), Some(reader.header().clone()));
                Ok(Self { source, id, header, table: reader.table, signature: reader.signature })
            }
            Err(error) if error.kind() == ErrorKind::Corrupt && key.is_none() => {
                let header = header::read(source).and_then(|bytes| header::decode(&bytes)).ok();
                let offset = header.as_ref().map(|(_, layout)| layout.table_offset);
                let table =
                    Table::search(&source.part(0, source.size())?, offset, limits).ok_or(error)?;
                let header = header.map(|(header, _)| header);
                Ok(Self { source, id: None, header, table, signature: None })
            }
            Err(error) => Err(error),
        }
    }

    /// Decompresses each block, and gives `None` for a damaged one.
    fn entries(&self, limits: &Limits) -> Result<BTreeMap<Key<'_>, Blocks<'_>>, Error> {
        // Records that overlap could make a small file cost any amount of work.
        let (mut allowance, mut size) = (self.source.size().saturating_mul(4), 0);
        let mut read = |index, block @ Block { label, stored_len, .. }: Block<'_>| {
            let stored = self.source.part(block.offset, stored_len)?;
            allowance = allowance.checked_sub(stored_len).ok_or_else(|| corrupt("overlap"))?;
            check_block(index, block, &stored, self.signature.as_ref())?;
            label.check_known()?;
            size = bounds::check_full_size([size, label.full_len], limits)? as u64;
            let mut full = vec![0; label.full_len as usize];
            compress::decompress(label, &stored, &mut full).map(|()| full)
        };
        let mut entries: BTreeMap<Key<'_>, Vec<_>> = BTreeMap::new();
        for (index, block) in self.table.blocks().enumerate() {
            let full = unless_damaged(read(index, block))?;
            entries.entry(block.label.key).or_default().push((block, full));
        }
        Ok(entries)
    }
}

fn whole(blocks: Blocks<'_>) -> Option<Vec<u8>> {
    blocks.into_iter().map(|(_, full)| full).collect::<Option<Vec<_>>>().map(|parts| parts.concat())
}

/// Returns the records that lie in sound blocks alone, unless all are lost, and what is missing.
fn whole_records(blocks: &Blocks<'_>) -> (Option<Vec<u8>>, Option<Damage>) {
    let mut kept = Vec::new();
    for run in blocks.split(|(_, full)| full.is_none()) {
        let from_record =
            run.iter().skip_while(|(block, _)| block.label.flags & flag::AT_RECORD == 0);
        let run = from_record.filter_map(|(_, full)| full.as_deref()).collect::<Vec<_>>().concat();
        Records::new(&run).flatten().for_each(|record| kept.extend_from_slice(record.raw));
    }
    let written = blocks.iter().map(|(block, _)| block.label.full_len).fold(0, u64::saturating_add);
    if written == kept.len() as u64 && blocks.iter().all(|(_, full)| full.is_some()) {
        return (Some(kept), None);
    }
    let damage = Damage::Partly(written.saturating_sub(kept.len() as u64));
    (Some(kept).filter(|kept| !kept.is_empty()), Some(damage))
}

impl Remains {
    /// Lays one file's entries over those so far.
    fn add(
        &mut self,
        entries: BTreeMap<Key<'_>, Blocks<'_>>,
        limits: &Limits,
    ) -> Result<(), Error> {
        for (key, blocks) in entries {
            let (name, flags) = (Name::from(key), blocks[0].0.label.flags);
            let (bytes, damage) = if flags & flag::PATCH != 0 {
                let patch = whole(blocks).zip(self.entries.get(&name));
                (patch.and_then(|(patch, old)| patched(key, old, &patch, limits).ok()), None)
            } else if key.kind == EntryKind::SECTION && flags & flag::TOMBSTONE == 0 {
                whole_records(&blocks)
            } else {
                (whole(blocks), None)
            };
            let Some(bytes) = bytes else {
                let damage =
                    if self.entries.contains_key(&name) { Damage::Reverted } else { Damage::Lost };
                self.damaged.insert(name, damage);
                continue;
            };
            self.damaged.remove(&name);
            self.damaged.extend(damage.map(|damage| (name.clone(), damage)));
            if flags & flag::TOMBSTONE != 0 {
                self.entries.remove(&name);
            } else if key.kind.is_content() {
                self.entries.insert(name, bytes);
            } else if key == Key::DESCRIPTOR
                && bounds::check_descriptor_size(bytes.len() as u64).is_ok()
            {
                self.schema = Schema::from_descriptor(&bytes).ok().or(self.schema.take());
            }
        }
        bounds::check_full_size(self.entries.values().map(|bytes| bytes.len() as u64), limits)
            .map(drop)
    }

    pub(crate) fn attachments(&self) -> Attachments {
        let named = |(name, bytes): (&Name, &Vec<u8>)| {
            Some((name.key().text().ok()?.into(), bytes.clone()))
        };
        self.entries.iter().filter_map(named).collect()
    }
}
