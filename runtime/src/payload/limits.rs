//! Bounds that keep a damaged or hostile save from exhausting the machine.

/// How much a save may ask for. Writing checks the same limits as reading, so what saves, loads.
///
/// ```
/// let mut limits = savewright::Limits::default();
/// limits.memory = 2 << 30;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Limits {
    /// The most bytes in a file, and in all its entries once they are decompressed. 256 MiB by
    /// default.
    pub file_size: usize,
    /// The most bytes that a decoded value may allocate, counted by `size_of`. 512 MiB by default.
    pub memory: usize,
    /// The most messages nested in one another. 128 by default.
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_size: 256 << 20, memory: 512 << 20, depth: 128 }
    }
}
