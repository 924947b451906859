//! The only source of chance in a sample, recorded so that it can be replayed and shrunk.

/// A sequence of decisions. A lower number always means a simpler value, so a shorter or lower
/// [record](Self::record) replays as a simpler sample, and any record replays as a valid one.
#[derive(Clone, Debug)]
pub struct Choices {
    source: Source,
    record: Vec<u64>,
}

#[derive(Clone, Debug)]
enum Source {
    Random { state: u64 },
    Replay(std::vec::IntoIter<u64>),
}

impl Choices {
    /// Makes random decisions, the same for one seed on every machine.
    pub fn seeded(seed: u64) -> Self {
        Self { source: Source::Random { state: seed }, record: Vec::new() }
    }

    /// Makes the decisions of a record, and after its end the simplest ones.
    pub fn replay(record: Vec<u64>) -> Self {
        Self { source: Source::Replay(record.into_iter()), record: Vec::new() }
    }

    /// Returns every decision so far.
    pub fn record(&self) -> &[u64] {
        &self.record
    }

    /// Draws a number from 0 to `max`, both included.
    pub fn up_to(&mut self, max: u64) -> u64 {
        let choice = match &mut self.source {
            Source::Random { state } => {
                ((u128::from(split_mix(state)) * (u128::from(max) + 1)) >> 64) as u64
            }
            Source::Replay(rest) => rest.next().unwrap_or(0).min(max),
        };
        self.record.push(choice);
        choice
    }

    /// Says yes about once in `n` times. False is the simpler answer.
    pub fn one_in(&mut self, n: u64) -> bool {
        let last = n.saturating_sub(1);
        self.up_to(last) == last
    }

    /// Draws one of the items, of which the first is the simplest.
    ///
    /// # Panics
    /// If there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.up_to(items.len().saturating_sub(1) as u64) as usize]
    }
}

/// Steps SplitMix64, which is spelled out because a library's stream may change between its
/// versions.
fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
