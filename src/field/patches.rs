//! Runs the kernel over a map of any size.
//!
//! A map of up to 63 tiles is one patch. A larger one is cut into patches that share their edge points. The patch
//! with the lowest news on its edge is settled next, so a winding route costs rounds only where it winds, and the
//! work stays in the first-level cache.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::sweep::{Patch, settle};
use crate::lattice::{BLOCKED, Costs, LANES, Plane, Shape};

/// The working memory of a rebuild.
#[derive(Clone)]
pub(super) struct Patches {
    shape: Shape,
    /// Patches across and down.
    count: (usize, usize),
    /// For each patch, the lowest distance that has changed since it was last settled.
    news: Vec<u16>,
    /// The edge of the patch being settled, as it was before.
    edge: Vec<u16>,
    scratch: Plane,
}

impl Patches {
    pub fn new(shape: Shape) -> Self {
        let count = |points: usize| (points - 1).div_ceil(shape.patch - 1);
        let count = (count(shape.columns), count(shape.rows));
        let scratch = Plane::blocked(shape.patch * shape.patch);
        Self { shape, count, news: vec![BLOCKED; count.0 * count.1], edge: vec![0; 4 * shape.patch], scratch }
    }

    /// Lowers every distance to its final value.
    pub fn settle_all(&mut self, level: Level, costs: &Costs, distances: &mut [u16]) {
        if self.news.len() == 1 {
            return self.settle_one(level, costs, distances, 0);
        }
        let Shape { across, patch, .. } = self.shape;
        for index in 0..self.news.len() {
            let (x, y) = self.origin(index);
            self.news[index] = dispatch!(level, simd => lowest(simd, &distances[y * across + x..], across, patch));
        }
        while let Some(index) = self.most_urgent() {
            self.news[index] = BLOCKED;
            let sides = self.sides(index);
            for (old, &(start, stride)) in self.edge.chunks_exact_mut(patch).zip(&sides) {
                old.iter_mut().enumerate().for_each(|(i, old)| *old = distances[start + i * stride]);
            }
            self.settle_one(level, costs, distances, index);
            self.tell_neighbours(distances, index);
        }
    }

    fn most_urgent(&self) -> Option<usize> {
        let lowest = self.news.iter().copied().min().filter(|&lowest| lowest != BLOCKED)?;
        self.news.iter().position(|&news| news == lowest)
    }

    /// The last patch of a row or column overlaps more, so that it ends with the padding.
    fn origin(&self, index: usize) -> (usize, usize) {
        let Shape { across, down, patch, .. } = self.shape;
        let start = |nth: usize, padded: usize| (nth * (patch - 1)).min(padded - patch);
        (start(index % self.count.0, across), start(index / self.count.0, down))
    }

    /// The first cell and the stride of the top, bottom, left and right side.
    fn sides(&self, index: usize) -> [(usize, usize); 4] {
        let (Shape { across, patch, .. }, (x, y)) = (self.shape, self.origin(index));
        let first = y * across + x;
        [(first, 1), (first + (patch - 1) * across, 1), (first, across), (first + patch - 1, across)]
    }

    fn tell_neighbours(&mut self, distances: &[u16], index: usize) {
        let (column, row, last) = (index % self.count.0, index / self.count.0, self.shape.patch - 1);
        let outward = [(0, -1), (0, 1), (-1, 0), (1, 0)];
        for ((old, (start, stride)), (x, y)) in self.edge.chunks_exact(last + 1).zip(self.sides(index)).zip(outward) {
            let news = |i: usize| Some(distances[start + i * stride]).filter(|&new| new < old[i]).unwrap_or(BLOCKED);
            let mut tell = |x: isize, y: isize, news: u16| {
                let (column, row) = (column.wrapping_add_signed(x), row.wrapping_add_signed(y));
                if column < self.count.0 && row < self.count.1 {
                    let known = &mut self.news[row * self.count.0 + column];
                    *known = news.min(*known);
                }
            };
            tell(x, y, (0..=last).map(news).fold(BLOCKED, u16::min));
            if x == 0 {
                tell(-1, y, news(0));
                tell(1, y, news(last));
            }
        }
    }

    fn settle_one(&mut self, level: Level, costs: &Costs, distances: &mut [u16], index: usize) {
        let (Shape { columns, rows, across, down, patch: side }, (x, y)) = (self.shape, self.origin(index));
        let patch = Patch {
            distances: &mut distances[y * across + x..],
            costs_by_row: &costs.by_row.cells()[y * across + x..],
            across,
            costs_by_column: &costs.by_column.cells()[x * down + y..],
            down,
            used: ((columns - x).min(side), (rows - y).min(side)),
        };
        settle(level, side, patch, self.scratch.cells_mut());
    }
}

/// The lowest distance in the square of `side` that `cells` start with.
#[inline(always)]
fn lowest<S: Simd>(simd: S, cells: &[u16], stride: usize, side: usize) -> u16 {
    let mut lowest = u16x32::splat(simd, BLOCKED);
    for row in cells.chunks(stride).take(side) {
        for vector in row[..side].as_chunks::<LANES>().0 {
            lowest = lowest.min(u16x32::from_slice(simd, vector));
        }
    }
    lowest.reduce_min()
}
