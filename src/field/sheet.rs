//! A field's distances in one width of number, and the passes over them that come before and after the sweeps.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    cell::Cell,
    goals::Goals,
    patches::{Job, Patches},
    steps::LatticeSteps,
    stored::Stored,
};
use crate::lattice::{Costs, Dir, Dirs, LANES, Plane, Point, PointBox, Shape};

/// Rows of distances between two rows of padding, so that every point has eight neighbours to read.
#[derive(Clone)]
pub(super) struct Sheet<T: Stored> {
    pub plane: Plane<T>,
    patches: Patches<T>,
    shape: Shape,
    /// Each row's distance from the goals that are being forgotten, kept for its memory.
    upright: Vec<T>,
}

/// A point's place in a sheet.
#[inline(always)]
pub(super) fn index_of(point: Point, shape: Shape) -> usize {
    (point.y as usize + 1) * shape.across + point.x as usize + LANES
}

impl<T: Stored> Sheet<T> {
    pub fn new(shape: Shape) -> Self {
        let mut plane = Plane::default();
        plane.grow((shape.down + 2) * shape.across + 2 * LANES);
        plane.cells_mut().fill(T::NO_VALUE);
        Self { plane, patches: Patches::new(shape), shape, upright: Vec::new() }
    }

    fn first(&self) -> usize {
        index_of(Point::default(), self.shape)
    }

    pub fn settle(&mut self, level: Level, costs: &Costs, unsettled: &[PointBox]) {
        let first = self.first();
        let distances = &mut self.plane.cells_mut()[first..];
        self.patches.settle_boxes(Job { level, rule: LatticeSteps, extras: &costs.extras, distances }, unsettled);
    }

    /// Takes the distances of a sheet of narrower numbers.
    pub fn widen<U: Stored + Into<T>>(&mut self, narrow: &Sheet<U>) {
        for (wide, &narrow) in self.plane.cells_mut().iter_mut().zip(narrow.plane.cells()) {
            *wide = if narrow == U::NO_VALUE { T::NO_VALUE } else { narrow.into() };
        }
    }

    #[inline(always)]
    pub fn distance(&self, index: usize) -> Option<u32> {
        Some(self.plane.cells()[index]).filter(|&it| it != T::NO_VALUE).map(Into::into)
    }

    #[inline(always)]
    pub fn least_steps(&self, index: usize) -> Dirs {
        least_sums(self.plane.cells(), index, self.shape.across, T::NO_VALUE)
    }
}

impl<T: Cell + Stored> Sheet<T> {
    /// Leaves only the goals with a distance.
    pub fn start_afresh(&mut self, level: Level, costs: &Costs, goals: &Goals) {
        let first = self.first();
        let cells = &mut self.plane.cells_mut()[first..];
        dispatch!(level, simd => goals.seed::<_, T, false>(simd, costs, cells, 0..=2 * costs.size().height));
    }

    /// Gives the goals in the rows of a box their distances, and leaves all others.
    pub fn reseed(&mut self, level: Level, costs: &Costs, goals: &Goals, area: PointBox) {
        let first = self.first();
        let cells = &mut self.plane.cells_mut()[first..];
        dispatch!(level, simd => goals.seed::<_, T, true>(simd, costs, cells, area.min.y..=area.max.y));
    }

    /// Takes the distance from every point whose route may have ended in a box, and returns a box round them and it.
    ///
    /// No route is shorter than its steps across and down, so a point with less than that to go led elsewhere.
    pub fn forget_routes_into(&mut self, level: Level, area: PointBox) -> PointBox {
        let first = self.first();
        let Shape { across, rows, .. } = self.shape;
        let cells = &mut self.plane.cells_mut()[first..][..across * rows];
        dispatch!(level, simd => {
            self.upright.clear();
            self.upright.extend((0..rows).map(|y| apart::<T>(y, area.min.y, area.max.y)));
            forget_routes_into(simd, cells, across, &self.upright, area)
        })
    }

    /// Whether any point that is not blocked is further than `limit`, or without a distance.
    pub fn exceeds(&self, level: Level, costs: &Costs, limit: T) -> bool {
        let cells = &self.plane.cells()[self.first()..][..self.shape.across * self.shape.rows];
        dispatch!(level, simd => exceeds(simd, cells, costs.extras.by_row.cells(), limit))
    }

    /// The largest distance, points without one aside.
    pub fn largest(&self, level: Level) -> u32 {
        dispatch!(level, simd => largest_plus_one(simd, self.plane.cells())).into().saturating_sub(1)
    }
}

/// The steps along one axis from a place to a span.
#[inline(always)]
fn apart<T: Cell>(at: usize, min: i32, max: i32) -> T {
    T::saturating((min - at as i32).max(at as i32 - max).max(0) as u32)
}

#[inline(always)]
fn forget_routes_into<S: Simd, T: Cell>(
    simd: S,
    cells: &mut [T],
    across: usize,
    upright: &[T],
    area: PointBox,
) -> PointBox {
    const BAND: usize = 8;
    let none = T::Vector::<S>::splat(simd, T::NONE);
    let zero = T::Vector::<S>::splat(simd, T::from(0));
    let PointBox { mut min, mut max } = area;
    for x in (0..across).step_by(LANES) {
        let sideways = T::Vector::<S>::from_fn(simd, |lane| apart(x + lane, area.min.x, area.max.x));
        let mut columns = zero;
        // Rows are judged in bands, since asking a vector whether anything changed is slow.
        for (top, upright) in (0..).step_by(BAND).zip(upright.chunks(BAND)) {
            let mut forgotten = zero;
            for (y, &upright) in (top..).zip(upright) {
                let row = &mut cells[y * across + x..][..LANES];
                let old = T::Vector::<S>::from_slice(simd, row);
                let new = old.simd_ge(sideways.saturating_add(upright)).select(none, old);
                new.store_slice(row);
                forgotten |= new ^ old;
            }
            columns |= forgotten;
            let is_untouched = forgotten.simd_eq(zero).all_true();
            min.y = min.y.min(if is_untouched { i32::MAX } else { top as i32 });
            max.y = max.y.max(if is_untouched { 0 } else { (top + upright.len() - 1) as i32 });
        }
        let columns = columns.simd_ne(zero).to_bitmask();
        if columns != 0 {
            min.x = min.x.min((x as u32 + columns.trailing_zeros()) as i32);
            max.x = max.x.max((x as u32 + columns.ilog2()) as i32);
        }
    }
    PointBox { min, max }
}

#[inline(always)]
fn exceeds<S: Simd, T: Cell>(simd: S, cells: &[T], extras: &[u8], limit: T) -> bool {
    let none = T::Vector::<S>::splat(simd, T::NONE);
    let zero = T::Vector::<S>::splat(simd, T::from(0));
    let mut largest = zero;
    for (cells, extras) in cells.as_chunks::<LANES>().0.iter().zip(extras.as_chunks::<LANES>().0) {
        let is_blocked = T::extras(simd, extras).simd_eq(none);
        largest = largest.max(is_blocked.select(zero, T::Vector::<S>::from_slice(simd, cells)));
    }
    largest.reduce_max() > limit
}

#[inline(always)]
fn largest_plus_one<S: Simd, T: Cell>(simd: S, cells: &[T]) -> T {
    let mut largest = T::Vector::<S>::splat(simd, T::from(0));
    for vector in cells.as_chunks::<LANES>().0 {
        // Adding 1 wraps "no value" round to 0.
        largest = largest.max(T::Vector::<S>::from_slice(simd, vector) + T::from(1));
    }
    largest.reduce_max()
}

/// The directions from a cell in which step plus distance is least. `none` marks a cell without a distance.
#[inline(always)]
fn least_sums<T: Copy + Into<u32>>(cells: &[T], index: usize, across: usize, none: T) -> Dirs {
    let row = |middle: usize| -> &[T] { &cells[middle - 1..middle + 2] };
    let above = row(index - across);
    let level = row(index);
    let below = row(index + across);
    let around = [level[2], below[2], below[1], below[0], level[0], above[0], above[1], above[2]];
    let sums = Dir::ALL.map(|dir| around[dir.index()].into() + dir.cost());
    let least = sums.into_iter().fold(u32::MAX, u32::min);
    let has_way_on = level[1].into() != 0 && least <= none.into();
    Dirs::from_bits((0..8).fold(0, |bits, nth| bits | u8::from(sums[nth] == least) << nth) * u8::from(has_way_on))
}
