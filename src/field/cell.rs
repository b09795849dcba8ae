//! The two widths of number that the kernel works in. Most maps fit in bytes, which go twice as fast.

use bytemuck::Pod;
use fearless_simd::{SimdInt, SimdIntElement, prelude::*, u8x16, u8x32, u16x8, u16x32};

use crate::lattice::{BLOCKED, LANES};

/// A distance as the kernel holds it.
pub(super) trait Cell: Pod + Ord + Default + From<u8> + Into<u32> + SimdIntElement {
    /// The distance of a point without a value. Saturating adds keep it so.
    const NONE: Self;
    /// [`LANES`] of them.
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    /// One row of the squares that are transposed at once.
    type Row<S: Simd>: SimdInt<S, Element = Self>;

    /// The first [`LANES`] bytes.
    fn widened<S: Simd>(simd: S, bytes: &[u8]) -> Self::Vector<S>;

    /// What the first [`LANES`] points add to a step, with [`NONE`](Self::NONE) for a blocked one.
    fn extras<S: Simd>(simd: S, extras: &[u8]) -> Self::Vector<S>;

    /// The number, or [`NONE`](Self::NONE) if it is too large.
    fn saturating(number: u32) -> Self;
}

impl Cell for u8 {
    const NONE: Self = Self::MAX;
    type Vector<S: Simd> = u8x32<S>;
    type Row<S: Simd> = u8x16<S>;

    #[inline(always)]
    fn widened<S: Simd>(simd: S, bytes: &[u8]) -> u8x32<S> {
        u8x32::from_slice(simd, &bytes[..LANES])
    }

    #[inline(always)]
    fn extras<S: Simd>(simd: S, extras: &[u8]) -> u8x32<S> {
        Self::widened(simd, extras)
    }

    #[inline(always)]
    fn saturating(number: u32) -> Self {
        number.min(Self::MAX.into()) as Self
    }
}

impl Cell for u16 {
    const NONE: Self = Self::MAX;
    type Vector<S: Simd> = u16x32<S>;
    type Row<S: Simd> = u16x8<S>;

    #[inline(always)]
    fn widened<S: Simd>(simd: S, bytes: &[u8]) -> u16x32<S> {
        let (low, high) = simd.widen_u8x32(u8::widened(simd, bytes));
        simd.combine_u16x16(low, high)
    }

    #[inline(always)]
    fn extras<S: Simd>(simd: S, extras: &[u8]) -> u16x32<S> {
        let extras = Self::widened(simd, extras);
        extras.simd_eq(Self::from(BLOCKED)).select(u16x32::splat(simd, Self::NONE), extras)
    }

    #[inline(always)]
    fn saturating(number: u32) -> Self {
        number.min(Self::MAX.into()) as Self
    }
}
