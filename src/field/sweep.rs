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

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use crate::lattice::{BLOCKED, LANES};

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    pub(super) level: Level,
}

impl InstructionSet {
    /// Every set that this processor has, fastest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let sets = [
            ("AVX-512", best.as_avx512().map(Level::Avx512)),
            ("AVX2", best.as_avx2().map(Level::Avx2)),
            ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let sets = [("native", Some(best))];
        sets.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// A square of distances, and its costs both ways round. Each slice starts at the square's top left.
pub(super) struct Patch<'a> {
    pub distances: &'a mut [u16],
    pub costs_by_row: &'a [u16],
    /// The stride of `distances` and `costs_by_row`.
    pub across: usize,
    pub costs_by_column: &'a [u16],
    /// The stride of `costs_by_column`.
    pub down: usize,
    /// The columns and rows that are not padding.
    pub used: (usize, usize),
}

/// Lowers the patch's distances until none can be lowered from within it. `scratch` holds `side` squared.
pub(super) fn settle(level: Level, side: usize, patch: Patch, scratch: &mut [u16]) {
    match side / LANES {
        1 => dispatch!(level, simd => settle_vectors::<_, 1>(simd, patch, scratch)),
        2 => dispatch!(level, simd => settle_vectors::<_, 2>(simd, patch, scratch)),
        3 => dispatch!(level, simd => settle_vectors::<_, 3>(simd, patch, scratch)),
        _ => dispatch!(level, simd => settle_vectors::<_, 4>(simd, patch, scratch)),
    }
}

/// [`settle`] for rows of `N` vectors.
#[inline(always)]
fn settle_vectors<S: Simd, const N: usize>(simd: S, patch: Patch, scratch: &mut [u16]) {
    let Patch { distances, costs_by_row, across, costs_by_column, down, used: (columns, rows) } = patch;
    let side = N * LANES;
    let mut views = [(distances, across, costs_by_row, across, rows), (scratch, side, costs_by_column, down, columns)];
    for round in 0.. {
        let [(cells, stride, costs, cost_stride, lines), (other, other_stride, ..)] = &mut views;
        let changed = sweep_both_ways::<S, N>(simd, cells, *stride, costs, *cost_stride, *lines);
        if round > 0 && changed.iter().all(|&lanes| lanes == 0) {
            return;
        }
        for (strip, _) in changed.iter().enumerate().filter(|&(_, &lanes)| round == 0 || lanes != 0) {
            let x = strip * LANES;
            transpose_strip(simd, &cells[x..], *stride, &mut other[x * *other_stride..], *other_stride, side);
        }
        views.swap(0, 1);
    }
}

/// Sweeps down and up, and returns a bit for each column in which a distance fell.
///
/// A row must wait for the one before it, so the two sweeps run side by side to keep the processor busy.
#[inline(always)]
fn sweep_both_ways<S: Simd, const N: usize>(
    simd: S,
    cells: &mut [u16],
    stride: usize,
    costs: &[u16],
    cost_stride: usize,
    rows: usize,
) -> [u64; N] {
    let mut above = [u16x32::splat(simd, BLOCKED); N];
    let mut below = above;
    let mut changes = [u16x32::splat(simd, 0); N];
    for down in 0..rows {
        let up = rows - 1 - down;
        above = relax(simd, above, &mut cells[down * stride..], &costs[down * cost_stride..], &mut changes);
        below = relax(simd, below, &mut cells[up * stride..], &costs[up * cost_stride..], &mut changes);
    }
    let mut columns = [0; N];
    for i in 0..N {
        columns[i] = changes[i].simd_ne(0).to_bitmask();
    }
    columns
}

/// Relaxes one row from the row `before` it, and returns it.
#[inline(always)]
fn relax<S: Simd, const N: usize>(
    simd: S,
    before: [u16x32<S>; N],
    row: &mut [u16],
    costs: &[u16],
    changes: &mut [u16x32<S>; N],
) -> [u16x32<S>; N] {
    let (row, costs) = (&mut row[..N * LANES], &costs[..N * LANES]);
    let outside = u16x32::splat(simd, BLOCKED);
    let mut after = before;
    for i in 0..N {
        let left = if i > 0 { before[i - 1] } else { outside }.slide::<{ LANES - 1 }>(before[i]);
        let right = before[i].slide::<1>(if i + 1 < N { before[i + 1] } else { outside });
        let cells = &mut row[i * LANES..][..LANES];
        let (old, cost) = (u16x32::from_slice(simd, cells), u16x32::from_slice(simd, &costs[i * LANES..][..LANES]));
        let straight = old.min(before[i].saturating_add(cost));
        after[i] = straight.min(left.min(right).saturating_add(cost.saturating_add(1)));
        changes[i] |= old ^ after[i];
        after[i].store_slice(cells);
    }
    after
}

/// Turns [`LANES`] columns of `from`, each `length` long, into as many rows of `to`.
#[inline(always)]
fn transpose_strip<S: Simd>(
    simd: S,
    from: &[u16],
    from_stride: usize,
    to: &mut [u16],
    to_stride: usize,
    length: usize,
) {
    let lanes = S::u16s::LEN;
    for y in (0..length).step_by(lanes) {
        for x in (0..LANES).step_by(lanes) {
            let (from, to) = (&from[y * from_stride + x..], &mut to[x * to_stride + y..]);
            let mut block = [S::u16s::splat(simd, 0); LANES];
            for i in 0..lanes {
                block[i] = S::u16s::from_slice(simd, &from[i * from_stride..][..lanes]);
            }
            // Each perfect shuffle of the rows moves one bit of the row number into the column number.
            block = shuffle::<S>(shuffle::<S>(shuffle::<S>(block)));
            if lanes > 8 {
                block = shuffle::<S>(block);
            }
            if lanes > 16 {
                block = shuffle::<S>(block);
            }
            for i in 0..lanes {
                block[i].store_slice(&mut to[i * to_stride..][..lanes]);
            }
        }
    }
}

#[inline(always)]
fn shuffle<S: Simd>(rows: [S::u16s; LANES]) -> [S::u16s; LANES] {
    let half = S::u16s::LEN / 2;
    let mut shuffled = rows;
    for i in 0..half {
        (shuffled[2 * i], shuffled[2 * i + 1]) = rows[i].interleave(rows[i + half]);
    }
    shuffled
}
