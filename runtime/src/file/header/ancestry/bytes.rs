//! An ancestry as a file holds it.

use std::sync::Arc;

use super::{Ancestry, Run, Runs};
use crate::file::header::take_id;
use crate::payload::wire::{put_varint, take_varint};

impl Ancestry {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Some(runs) = &self.0 else { return Vec::new() };
        let mut bytes = runs.own.to_le_bytes().to_vec();
        put_varint(&mut bytes, runs.horizon);
        for run in &runs.earlier {
            bytes.extend(run.id.to_le_bytes());
            put_varint(&mut bytes, run.generation);
            put_varint(&mut bytes, run.since.saturating_sub(run.generation));
        }
        bytes
    }

    /// Reads what `to_bytes` wrote, or gives `None` if the bytes are broken.
    pub(crate) fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::NONE);
        }
        let (own, horizon) = (take_id(&mut bytes)?, take_varint(&mut bytes)?);
        let mut earlier = Vec::new();
        while !bytes.is_empty() {
            let (id, generation) = (take_id(&mut bytes)?, take_varint(&mut bytes)?);
            let since = generation.checked_add(take_varint(&mut bytes)?)?;
            earlier.push(Run { id, generation, since });
        }
        Some(Self(Some(Arc::new(Runs { own, horizon, earlier }))))
    }
}
