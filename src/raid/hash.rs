//! A fingerprint of a raid's state, the same on every platform.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use xxhash_rust::xxh3::xxh3_64;

/// Equal for two raids in the same state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateHash(pub u64);

impl StateHash {
    /// Takes in one more part of the state.
    pub(super) fn and(self, part: impl Hash) -> Self {
        let mut hasher = Portable(self.0);
        part.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// Takes in a set of parts, whatever their order.
    pub(super) fn and_all(self, parts: impl Iterator<Item = impl Hash>) -> Self {
        self.and(parts.map(|part| Self::default().and(part).0).fold(0, u64::wrapping_add))
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

/// Takes integers by value, so that neither byte order nor the width of `usize` matters.
struct Portable(u64);

impl Hasher for Portable {
    fn finish(&self) -> u64 {
        xxh3_64(&self.0.to_le_bytes())
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        // Each step can be undone, so no single change to the state can be missed.
        self.0 = (self.0.rotate_left(29) ^ number).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_u16(&mut self, number: u16) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }
}
