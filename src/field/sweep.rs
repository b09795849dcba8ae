//! The kernel: exact distances on one square patch, by vector sweeps.
//!
//! A sweep relaxes each whole row from the three neighbours in the row before, which stays in registers:
//!
//! ```text
//!   row before    a   b   c        d = min(d, a + step, b + step, c + step)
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

use super::{cell::Cell, steps::StepRule};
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
    pub unsettled: Lines,
}

/// The columns of a patch from which a step across may lower a distance, and the rows from which one up or down may.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    /// Each is the first, and the one after the last.
    columns: (u8, u8),
    rows: (u8, u8),
}

impl Lines {
    pub const NONE: Self = Self { columns: (u8::MAX, 0), rows: (u8::MAX, 0) };

    pub fn columns(first: usize, last: usize) -> Self {
        Self { columns: (first as u8, last as u8 + 1), ..Self::NONE }
    }

    pub fn rows(first: usize, last: usize) -> Self {
        Self { rows: (first as u8, last as u8 + 1), ..Self::NONE }
    }

    pub fn and(self, other: Self) -> Self {
        let both = |a: (u8, u8), b: (u8, u8)| (a.0.min(b.0), a.1.max(b.1));
        Self { columns: both(self.columns, other.columns), rows: both(self.rows, other.rows) }
    }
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
pub(super) fn settle<T: Cell>(level: Level, rule: impl StepRule, side: usize, patch: Patch<T>, scratch: &mut [T]) {
    match side / LANES {
        1 => dispatch!(level, simd => settle_vectors::<_, _, _, 1>(simd, rule, patch, scratch)),
        2 => dispatch!(level, simd => settle_vectors::<_, _, _, 2>(simd, rule, patch, scratch)),
        3 => dispatch!(level, simd => settle_vectors::<_, _, _, 3>(simd, rule, patch, scratch)),
        _ => dispatch!(level, simd => settle_vectors::<_, _, _, 4>(simd, rule, patch, scratch)),
    }
}

/// [`settle`] for rows of `N` vectors.
#[inline(always)]
fn settle_vectors<S: Simd, T: Cell, R: StepRule, const N: usize>(simd: S, rule: R, patch: Patch<T>, scratch: &mut [T]) {
    let Patch { distances, extras_by_row, across, extras_by_column, down, used: (columns, rows), unsettled } = patch;
    let mut view = View::<T, N>::new(distances, extras_by_row, across, rows);
    let mut other = View::new(scratch, extras_by_column, down, columns);
    let first_columns = usize::from(unsettled.columns.0)..unsettled.columns.1.into();
    let mut lines = usize::from(unsettled.rows.0)..unsettled.rows.1.into();
    for round in 0.. {
        let (mut swept, changed) =
            if lines.is_empty() { (0..0, 0) } else { sweep_both_ways(simd, rule, &mut view, lines) };
        lines = changed.trailing_zeros() as usize..(u128::BITS - changed.leading_zeros()) as usize;
        let mut to_copy = lines.clone();
        if round == 0 && !(lines.is_empty() && first_columns.is_empty()) {
            lines = lines.start.min(first_columns.start)..lines.end.max(first_columns.end);
            swept = 0..N * LANES;
            to_copy = 0..N * LANES;
        } else if changed == 0 {
            return;
        }
        match T::Row::<S>::LEN {
            8 => transpose::<S, T::Row<S>, N, 8>(simd, &view, &mut other, to_copy, swept),
            _ => transpose::<S, T::Row<S>, N, 16>(simd, &view, &mut other, to_copy, swept),
        }
        std::mem::swap(&mut view, &mut other);
    }
}

/// Sweeps down and up over some lines. Returns the lines reached, and a bit for each column in which a distance fell.
///
/// A row must wait for the one before it, so the two sweeps run side by side to keep the processor busy.
#[inline(always)]
fn sweep_both_ways<S: Simd, T: Cell, R: StepRule, const N: usize>(
    simd: S,
    rule: R,
    view: &mut View<T, N>,
    lines: Range<usize>,
) -> (Range<usize>, u128) {
    let zero = T::Vector::<S>::splat(simd, T::from(0));
    let mut above = [R::no_offer::<S, T>(simd); N];
    let mut below = above;
    let mut changes = [zero; N];
    let mut swept = lines.start.saturating_sub(1)..(lines.end + 1).min(view.lines);
    for (down, up) in swept.clone().zip(swept.clone().rev()) {
        above = relax(simd, rule, above, view, down, &mut changes);
        below = relax(simd, rule, below, view, up, &mut changes);
    }
    while swept.end < view.lines && relax_on(simd, rule, &mut above, view, swept.end, &mut changes) {
        swept.end += 1;
    }
    while swept.start > 0 && relax_on(simd, rule, &mut below, view, swept.start - 1, &mut changes) {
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
fn relax_on<S: Simd, T: Cell, R: StepRule, const N: usize>(
    simd: S,
    rule: R,
    before: &mut [R::Offer<S, T>; N],
    view: &mut View<T, N>,
    line: usize,
    changes: &mut [T::Vector<S>; N],
) -> bool {
    let zero = T::Vector::<S>::splat(simd, T::from(0));
    let mut own = [zero; N];
    *before = relax(simd, rule, *before, view, line, &mut own);
    let mut any = zero;
    for i in 0..N {
        changes[i] |= own[i];
        any |= own[i];
    }
    any.simd_ne(zero).any_true()
}

/// Relaxes one line from the line `before` it, and returns what it offers the next.
#[inline(always)]
fn relax<S: Simd, T: Cell, R: StepRule, const N: usize>(
    simd: S,
    rule: R,
    before: [R::Offer<S, T>; N],
    view: &mut View<T, N>,
    line: usize,
    changes: &mut [T::Vector<S>; N],
) -> [R::Offer<S, T>; N] {
    let row = &mut view.cells[line];
    let extras = &view.extras[line * view.extras_stride..][..N * LANES];
    let mut old = *changes;
    for i in 0..N {
        old[i] = T::Vector::<S>::from_slice(simd, &row[i]);
    }
    let mut new = old;
    let after = rule.relax::<S, T, N>(simd, before, &mut new, extras);
    for i in 0..N {
        changes[i] |= old[i] ^ new[i];
        new[i].store_slice(&mut row[i]);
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
