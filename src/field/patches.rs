//! Runs the kernel over a map of any size.
//!
//! A map of up to 63 tiles is one patch. A larger one is cut into patches that share their edge points. The patch
//! with the lowest news on its edge is settled next, so a winding route costs rounds only where it winds, and the
//! work stays in the first-level cache.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    cell::Cell,
    sweep::{Patch, settle},
};
use crate::lattice::{Costs, LANES, Plane, PointBox, Shape};

/// The working memory of a rebuild.
#[derive(Clone)]
pub(super) struct Patches<T> {
    shape: Shape,
    /// Patches across and down.
    count: (usize, usize),
    /// For each patch, the lowest distance that has changed since it was last settled.
    news: Vec<T>,
    /// The edge of the patch being settled, as it was before.
    edge: Vec<T>,
    /// A copy of that patch, unless it is as wide as the map.
    copy: Plane<T>,
    scratch: Plane<T>,
}

impl<T: Cell> Patches<T> {
    pub fn new(shape: Shape) -> Self {
        let count = |points: usize| (points - 1).div_ceil(shape.patch - 1);
        let count = (count(shape.columns), count(shape.rows));
        let mut scratch = Plane::default();
        scratch.grow(shape.patch * shape.patch);
        Self {
            shape,
            count,
            copy: Plane::default(),
            news: vec![T::NONE; count.0 * count.1],
            edge: vec![T::NONE; 4 * shape.patch],
            scratch,
        }
    }

    /// Lowers every distance to its final value. No distance or cost has changed outside the `unsettled` boxes.
    pub fn settle_all(&mut self, level: Level, costs: &Costs, distances: &mut [T], unsettled: &[PointBox]) {
        if self.news.len() == 1 {
            let Some(PointBox { min, max }) = unsettled.iter().copied().reduce(PointBox::union) else { return };
            let lines = (min.x as usize..max.x as usize + 1, min.y as usize..max.y as usize + 1);
            return self.settle_one(level, costs, distances, 0, lines);
        }
        let Shape { across, patch, .. } = self.shape;
        for index in 0..self.news.len() {
            let (x, y) = self.origin(index);
            let overlaps = |first: usize, min: i32, max: i32| first <= max as usize && (min as usize) < first + patch;
            if unsettled.iter().any(|area| overlaps(x, area.min.x, area.max.x) && overlaps(y, area.min.y, area.max.y)) {
                self.news[index] = dispatch!(level, simd => lowest(simd, &distances[y * across + x..], across, patch));
            }
        }
        while let Some(index) = self.most_urgent() {
            self.news[index] = T::NONE;
            let sides = self.sides(index);
            for (old, &(start, stride)) in self.edge.chunks_exact_mut(patch).zip(&sides) {
                old.iter_mut().enumerate().for_each(|(i, old)| *old = distances[start + i * stride]);
            }
            self.settle_one(level, costs, distances, index, (0..patch, 0..patch));
            self.tell_neighbours(distances, index);
        }
    }

    fn most_urgent(&self) -> Option<usize> {
        let lowest = self.news.iter().copied().min().filter(|&lowest| lowest != T::NONE)?;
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
        let Shape { across, patch, .. } = self.shape;
        let (x, y) = self.origin(index);
        let first = y * across + x;
        [(first, 1), (first + (patch - 1) * across, 1), (first, across), (first + patch - 1, across)]
    }

    fn tell_neighbours(&mut self, distances: &[T], index: usize) {
        let column = index % self.count.0;
        let row = index / self.count.0;
        let last = self.shape.patch - 1;
        let outward = [(0, -1), (0, 1), (-1, 0), (1, 0)];
        for ((old, (start, stride)), (x, y)) in self.edge.chunks_exact(last + 1).zip(self.sides(index)).zip(outward) {
            let news = |i: usize| Some(distances[start + i * stride]).filter(|&new| new < old[i]).unwrap_or(T::NONE);
            let mut tell = |x: isize, y: isize, news: T| {
                let (column, row) = (column.wrapping_add_signed(x), row.wrapping_add_signed(y));
                if column < self.count.0 && row < self.count.1 {
                    let known = &mut self.news[row * self.count.0 + column];
                    *known = Ord::min(news, *known);
                }
            };
            tell(x, y, (0..=last).map(news).fold(T::NONE, Ord::min));
            if x == 0 {
                tell(-1, y, news(0));
                tell(1, y, news(last));
            }
        }
    }

    fn settle_one(
        &mut self,
        level: Level,
        costs: &Costs,
        distances: &mut [T],
        index: usize,
        unsettled: (Range<usize>, Range<usize>),
    ) {
        let Shape { columns, rows, across, down, patch: side } = self.shape;
        let (x, y) = self.origin(index);
        let distances = &mut distances[y * across + x..];
        let is_copied = across != side;
        if is_copied {
            self.copy.grow(side * side);
            copy_square(distances, across, self.copy.cells_mut(), side, side);
        }
        let patch = Patch {
            distances: if is_copied { self.copy.cells_mut() } else { distances },
            extras_by_row: &costs.by_row.cells()[y * across + x..],
            across,
            extras_by_column: &costs.by_column.cells()[x * down + y..],
            down,
            used: ((columns - x).min(side), (rows - y).min(side)),
            unsettled,
        };
        settle(level, side, patch, self.scratch.cells_mut());
        if is_copied {
            copy_square(self.copy.cells(), side, distances, across, side);
        }
    }
}

/// The lowest distance in the square of `side` that `cells` start with.
#[inline(always)]
fn lowest<S: Simd, T: Cell>(simd: S, cells: &[T], stride: usize, side: usize) -> T {
    let mut lowest = T::Vector::<S>::splat(simd, T::NONE);
    for row in cells.chunks(stride).take(side) {
        for vector in row[..side].as_chunks::<LANES>().0 {
            lowest = lowest.min(T::Vector::<S>::from_slice(simd, vector));
        }
    }
    lowest.reduce_min()
}

fn copy_square<T: Copy>(from: &[T], from_stride: usize, to: &mut [T], to_stride: usize, side: usize) {
    for (from, to) in from.chunks(from_stride).zip(to.chunks_mut(to_stride)).take(side) {
        // A vector at a time, which needs no call.
        let vectors = from[..side].as_chunks::<LANES>().0.iter().zip(to[..side].as_chunks_mut::<LANES>().0);
        vectors.for_each(|(from, to)| *to = *from);
    }
}
