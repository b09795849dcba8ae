//! The widths of number in which a map's distances are kept.

use bytemuck::Pod;
use fearless_simd::{prelude::*, u16x32, u32x16};

use super::cell::Cell;
use crate::lattice::LANES;

pub(super) type Lent<T, S> = <<T as Stored>::Cell as Cell>::Vector<S>;

/// A distance as a field keeps it.
pub(super) trait Stored: Pod + Default + Ord + Into<u32> + TryFrom<u32> {
    /// That of a point without a value.
    const NO_VALUE: Self;
    /// Whether the kernel sees only a window of the range, from a base up.
    const IS_WINDOWED: bool;
    /// What the kernel works in.
    type Cell: Cell;

    /// The same cells, if the kernel can work on them where they lie.
    fn in_place(cells: &mut [Self]) -> Option<&mut [Self::Cell]>;

    /// As the kernel sees them.
    fn lend<S: Simd>(simd: S, cells: &[Self; LANES], base: u32) -> Lent<Self, S>;

    /// Stores those that have fallen. The others are [`Cell::NONE`] in `news`.
    fn take_back<S: Simd>(simd: S, cells: &mut [Self; LANES], news: Lent<Self, S>, base: u32);
}

impl<T: Cell + TryFrom<u32>> Stored for T {
    const NO_VALUE: Self = T::NONE;
    const IS_WINDOWED: bool = false;
    type Cell = T;

    fn in_place(cells: &mut [T]) -> Option<&mut [T]> {
        Some(cells)
    }

    #[inline(always)]
    fn lend<S: Simd>(simd: S, cells: &[T; LANES], _: u32) -> T::Vector<S> {
        T::Vector::<S>::from_slice(simd, cells)
    }

    #[inline(always)]
    fn take_back<S: Simd>(simd: S, cells: &mut [T; LANES], news: T::Vector<S>, _: u32) {
        T::Vector::<S>::from_slice(simd, cells).min(news).store_slice(cells);
    }
}

/// The window has 16 bits, so the kernel runs as fast however long the routes are.
impl Stored for u32 {
    /// Leaves room to add any window or step.
    const NO_VALUE: Self = Self::MAX - (1 << 17);
    const IS_WINDOWED: bool = true;
    type Cell = u16;

    fn in_place(_: &mut [Self]) -> Option<&mut [u16]> {
        None
    }

    /// Those that stop at 0 are too high for what they are, so they cannot lower a neighbour wrongly.
    #[inline(always)]
    fn lend<S: Simd>(simd: S, cells: &[Self; LANES], base: u32) -> u16x32<S> {
        let base = u32x16::splat(simd, base);
        let (low, high) = cells.split_at(LANES / 2);
        simd.saturating_narrow_u32x16(
            u32x16::from_slice(simd, low).max(base) - base,
            u32x16::from_slice(simd, high).max(base) - base,
        )
    }

    #[inline(always)]
    fn take_back<S: Simd>(simd: S, cells: &mut [Self; LANES], news: u16x32<S>, base: u32) {
        let (low, high) = simd.widen_u16x32(news);
        for (cells, news) in cells.chunks_exact_mut(LANES / 2).zip([low, high]) {
            let old = u32x16::from_slice(simd, cells);
            news.simd_eq(Self::from(u16::NONE)).select(old, news + base).min(old).store_slice(cells);
        }
    }
}
