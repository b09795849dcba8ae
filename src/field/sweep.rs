//! The kernel: exact distances on one square patch, by vector sweeps.
//!
//! A sweep relaxes each whole row from the three neighbours in the row before, which stays in registers:
//!
//! ```text
//!   row before    a   b   c        d = min(d, cost(d) + min(a + 1, b, c + 1))
//!                  \  |  /
//!   this row          d
//! ```
//!
//! Sweeping down and up settles every stretch of a route that keeps rising or falling. The patch is then
//! transposed, so the same code settles the stretches that run left or right. A pair of sweeps that changes
//! nothing, other than the first, proves that every distance is final. The rounds needed grow with the turns
//! in the longest route, not with its length.
//!
//! Each pair covers only the lines in which the pair before it changed something, and goes on beyond them for as long
//! as distances keep falling. So the last rounds are short, and so is every round after a local change.

use std::ops::Range;

use fearless_simd::{Level, SimdInt, dispatch, prelude::*};

use super::cell::Cell;
use crate::lattice::LANES;

/// A square of distances, and its costs both ways round.
pub(super) struct Patch<'a, T> {
    /// Its rows, with nothing between them.
    pub distances: &'a mut [T],
    /// From the square's top left, in rows that are `across` apart.
    pub extras_by_row: &'a [u8],
    pub across: usize,
    /// Likewise, in columns that are `down` apart.
    pub extras_by_column: &'a [u8],
    pub down: usize,
    /// The columns and rows that are not padding.
    pub used: (usize, usize),
    /// The columns and rows outside which no distance or cost has changed since the patch was last settled.
    pub unsettled: (Range<usize>, Range<usize>),
}

/// The patch as it lies, or transposed, in lines of `N` vectors.
struct View<'a, T, const N: usize> {
    cells: &'a mut [[[T; LANES]; N]],
    extras: &'a [u8],
    extras_stride: usize,
    lines: usize,
}

impl<'a, T, const N: usize> View<'a, T, N> {
    #[inline(always)]
    fn new(cells: &'a mut [T], extras: &'a [u8], extras_stride: usize, lines: usize) -> Self {
        Self { cells: &mut cells.as_chunks_mut().0.as_chunks_mut().0[..N * LANES], extras, extras_stride, lines }
    }
}

/// Lowers the patch's distances until none can be lowered from within it. `scratch` holds `side` squared.
pub(super) fn settle<T: Cell>(level: Level, side: usize, patch: Patch<T>, scratch: &mut [T]) {
    match side / LANES {
        1 => dispatch!(level, simd => settle_vectors::<_, _, 1>(simd, patch, scratch)),
        2 => dispatch!(level, simd => settle_vectors::<_, _, 2>(simd, patch, scratch)),
        3 => dispatch!(level, simd => settle_vectors::<_, _, 3>(simd, patch, scratch)),
        _ => dispatch!(level, simd => settle_vectors::<_, _, 4>(simd, patch, scratch)),
    }
}

/// [`settle`] for rows of `N` vectors.
#[inline(always)]
fn settle_vectors<S: Simd, T: Cell, const N: usize>(simd: S, patch: Patch<T>, scratch: &mut [T]) {
    let Patch { distances, extras_by_row, across, extras_by_column, down, used: (columns, rows), unsettled } = patch;
    let mut view = View::<T, N>::new(distances, extras_by_row, across, rows);
    let mut other = View::new(scratch, extras_by_column, down, columns);
    let (first_columns, mut lines) = unsettled;
    for round in 0.. {
        let (mut swept, changed) = sweep_both_ways(simd, &mut view, lines);
        lines = changed.trailing_zeros() as usize..(u128::BITS - changed.leading_zeros()) as usize;
        let mut to_copy = lines.clone();
        if round == 0 {
            lines = lines.start.min(first_columns.start)..lines.end.max(first_columns.end);
            swept = 0..N * LANES;
            to_copy = 0..N * LANES;
        } else if changed == 0 {
            return;
        }
        match T::Row::<S>::LEN {
            8 => transpose::<S, T::Row<S>, N, 8>(simd, &view, &mut other, to_copy, swept),
            16 => transpose::<S, T::Row<S>, N, 16>(simd, &view, &mut other, to_copy, swept),
            _ => transpose::<S, T::Row<S>, N, 32>(simd, &view, &mut other, to_copy, swept),
        }
        std::mem::swap(&mut view, &mut other);
    }
}

/// Sweeps down and up over some lines. Returns the lines reached, and a bit for each column in which a distance fell.
///
/// A row must wait for the one before it, so the two sweeps run side by side to keep the processor busy.
#[inline(always)]
fn sweep_both_ways<S: Simd, T: Cell, const N: usize>(
    simd: S,
    view: &mut View<T, N>,
    lines: Range<usize>,
) -> (Range<usize>, u128) {
    let zero = T::Vector::<S>::splat(simd, T::from(0));
    let mut above = [T::Vector::<S>::splat(simd, T::NONE); N];
    let mut below = above;
    let mut changes = [zero; N];
    let mut swept = lines.start.saturating_sub(1)..(lines.end + 1).min(view.lines);
    for (down, up) in swept.clone().zip(swept.clone().rev()) {
        above = relax(simd, above, view, down, &mut changes);
        below = relax(simd, below, view, up, &mut changes);
    }
    while swept.end < view.lines && relax_on(simd, &mut above, view, swept.end, &mut changes) {
        swept.end += 1;
    }
    while swept.start > 0 && relax_on(simd, &mut below, view, swept.start - 1, &mut changes) {
        swept.start -= 1;
    }
    let mut columns = 0;
    for (nth, lanes) in changes.into_iter().enumerate() {
        columns |= u128::from(lanes.simd_ne(zero).to_bitmask()) << (nth * LANES);
    }
    (swept, columns)
}

/// Takes a sweep one line further, and returns whether that changed anything.
#[inline(always)]
fn relax_on<S: Simd, T: Cell, const N: usize>(
    simd: S,
    before: &mut [T::Vector<S>; N],
    view: &mut View<T, N>,
    line: usize,
    changes: &mut [T::Vector<S>; N],
) -> bool {
    let zero = T::Vector::<S>::splat(simd, T::from(0));
    let mut own = [zero; N];
    *before = relax(simd, *before, view, line, &mut own);
    let mut any = zero;
    for i in 0..N {
        changes[i] |= own[i];
        any |= own[i];
    }
    any.simd_ne(zero).any_true()
}

/// Relaxes one line from the line `before` it, and returns it.
#[inline(always)]
fn relax<S: Simd, T: Cell, const N: usize>(
    simd: S,
    before: [T::Vector<S>; N],
    view: &mut View<T, N>,
    line: usize,
    changes: &mut [T::Vector<S>; N],
) -> [T::Vector<S>; N] {
    let row = &mut view.cells[line];
    let extras = &view.extras[line * view.extras_stride..][..N * LANES];
    let outside = T::Vector::<S>::splat(simd, T::NONE);
    let one = T::Vector::<S>::splat(simd, T::from(1));
    let mut after = before;
    for i in 0..N {
        let left = if i > 0 { before[i - 1] } else { outside }.slide::<{ LANES - 1 }>(before[i]);
        let right = before[i].slide::<1>(if i + 1 < N { before[i + 1] } else { outside });
        let cells = &mut row[i];
        let old = T::Vector::<S>::from_slice(simd, cells);
        let cost = T::extras(simd, &extras[i * LANES..]).saturating_add(one);
        let straight = old.min(before[i].saturating_add(cost));
        after[i] = straight.min(left.min(right).saturating_add(cost.saturating_add(one)));
        changes[i] |= old ^ after[i];
        after[i].store_slice(cells);
    }
    after
}

/// Turns the squares of `SIDE` cells that cover some columns and rows of one view into the other.
#[inline(always)]
fn transpose<S: Simd, V: SimdInt<S>, const N: usize, const SIDE: usize>(
    simd: S,
    from: &View<V::Element, N>,
    to: &mut View<V::Element, N>,
    columns: Range<usize>,
    rows: Range<usize>,
) {
    for y in (rows.start / SIDE..rows.end.div_ceil(SIDE)).map(|nth| nth * SIDE) {
        let source = &from.cells[y..][..SIDE];
        for x in (columns.start / SIDE..columns.end.div_ceil(SIDE)).map(|nth| nth * SIDE) {
            let mut block = [V::from_slice(simd, &source[0].as_flattened()[x..][..SIDE]); SIDE];
            for i in 1..SIDE {
                block[i] = V::from_slice(simd, &source[i].as_flattened()[x..][..SIDE]);
            }
            // Each perfect shuffle of the rows moves one bit of the row number into the column number.
            block = shuffle(shuffle(shuffle(block)));
            if SIDE > 8 {
                block = shuffle(block);
            }
            if SIDE > 16 {
                block = shuffle(block);
            }
            let target = &mut to.cells[x..][..SIDE];
            for i in 0..SIDE {
                block[i].store_slice(&mut target[i].as_flattened_mut()[y..][..SIDE]);
            }
        }
    }
}

#[inline(always)]
fn shuffle<S: Simd, V: SimdInt<S>, const SIDE: usize>(rows: [V; SIDE]) -> [V; SIDE] {
    let mut shuffled = rows;
    for i in 0..SIDE / 2 {
        (shuffled[2 * i], shuffled[2 * i + 1]) = rows[i].interleave(rows[i + SIDE / 2]);
    }
    shuffled
}
