//! The hash by which a build script and rustc agree that they saw the same derived type.

/// Returns a hash of a label and its parts, in order. It is never stored, and works in constants.
pub const fn shape_digest(label: &str, parts: &[u64]) -> u64 {
    let (mut hash, mut at) = (label.len() as u64, 0);
    while at < label.len() {
        hash = mix_digests(hash, label.as_bytes()[at] as u64);
        at += 1;
    }
    at = 0;
    while at < parts.len() {
        hash = mix_digests(hash, parts[at]);
        at += 1;
    }
    hash
}

/// Adds one more part to a [`shape_digest`].
pub const fn mix_digests(hash: u64, part: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ part).wrapping_add(1) as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
