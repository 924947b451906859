//! A quick test for repeated keys and dangling refs.
//!
//! It compares 64-bit digests. Two keys that share one only send the save to the transcoder, which
//! compares the keys themselves.

use std::any::TypeId;
use std::collections::HashSet;
use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};

use super::SortKey;

#[derive(Debug, Default)]
pub struct Links {
    /// Most saves have one keyed type that far outnumbers the others.
    pub(super) last: OfType,
    /// Empty until there is a key or a ref, since `last` starts out as a blank.
    pub(super) others: Vec<OfType>,
}

#[derive(Debug)]
pub(crate) struct OfType {
    target: TypeId,
    pub(crate) keys: Vec<u64>,
    pub(crate) refs: Vec<u64>,
    /// The number of each mark by which there were more, and how many keys and refs there were.
    pub(crate) counts: Vec<(usize, [usize; 2])>,
}

impl Default for OfType {
    #[inline]
    fn default() -> Self {
        Self { target: TypeId::of::<()>(), keys: Vec::new(), refs: Vec::new(), counts: Vec::new() }
    }
}

impl OfType {
    /// Returns the keys that repeat; with `refs`, also the refs that have no target.
    pub(crate) fn faults(&self, refs: bool) -> Vec<u64> {
        faults(&self.keys, if refs { &self.refs } else { &[] })
    }
}

impl Links {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add_key(&mut self, target: TypeId, key: &SortKey<'_>) {
        self.of(target).keys.push(digest(key));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add_ref(&mut self, target: TypeId, key: &SortKey<'_>) {
        self.of(target).refs.push(digest(key));
    }

    #[inline]
    pub fn are_sound(&mut self, refs: bool) -> bool {
        self.others.is_empty() || self.all().all(|each| each.faults(refs).is_empty())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &OfType> {
        self.others.iter().chain([&self.last])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(&mut self, target: TypeId) -> &mut OfType {
        if self.last.target != target {
            self.switch_to(target);
        }
        &mut self.last
    }

    #[inline(never)]
    fn switch_to(&mut self, target: TypeId) {
        match self.others.iter_mut().find(|each| each.target == target) {
            Some(found) => std::mem::swap(found, &mut self.last),
            None => self
                .others
                .push(std::mem::replace(&mut self.last, OfType { target, ..OfType::default() })),
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn digest(key: &SortKey<'_>) -> u64 {
    match key {
        SortKey::Number(number) => *number as u64,
        SortKey::Bytes(bytes) => {
            let mut hasher = DefaultHasher::new();
            hasher.write(bytes);
            hasher.finish()
        }
    }
}

pub(super) fn faults(keys: &[u64], refs: &[u64]) -> Vec<u64> {
    // Keys that a counter handed out are often still in order.
    if refs.is_empty() && keys.is_sorted_by(|a, b| a < b) {
        return Vec::new();
    }
    let (low, high) = keys.iter().fold((u64::MAX, 0), |(l, h), &key| (l.min(key), h.max(key)));
    match high.checked_sub(low) {
        None => refs.to_vec(),
        // Keys that a counter handed out fit a bit set no larger than their list.
        Some(span) if span / 64 <= keys.len() as u64 => in_bit_set(keys, refs, low, span),
        Some(_) => in_hash_set(keys, refs),
    }
}

fn in_bit_set(keys: &[u64], refs: &[u64], low: u64, span: u64) -> Vec<u64> {
    let mut words = vec![0u64; (span / 64) as usize + 1];
    let place = |offset: u64| ((offset / 64) as usize, 1 << (offset % 64));
    let mut faults = Vec::from_iter(keys.iter().copied().filter(|key| {
        let (word, bit) = place(key - low);
        let is_repeat = words[word] & bit != 0;
        words[word] |= bit;
        is_repeat
    }));
    let is_key = |offset| offset <= span && words[place(offset).0] & place(offset).1 != 0;
    faults.extend(refs.iter().filter(|key| !is_key(key.wrapping_sub(low))));
    faults
}

fn in_hash_set(keys: &[u64], refs: &[u64]) -> Vec<u64> {
    let seed = Mixer(RandomState::new().hash_one(0));
    let mut set = HashSet::with_capacity_and_hasher(keys.len(), seed);
    let mut faults = Vec::from_iter(keys.iter().copied().filter(|&key| !set.insert(key)));
    faults.extend(refs.iter().filter(|key| !set.contains(*key)));
    faults
}

/// One multiplication per key, where SipHash would take longer than the decoding. The random seed
/// keeps a file from choosing keys that collide.
#[derive(Clone, Copy)]
struct Mixer(u64);

impl BuildHasher for Mixer {
    type Hasher = Self;

    fn build_hasher(&self) -> Self {
        *self
    }
}

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, number: u64) {
        let product = u128::from(number ^ self.0) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
