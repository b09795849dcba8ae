//! Lending one patch of a map's distances to the kernel, and taking back what it has lowered.

use fearless_simd::prelude::*;

use super::{
    cell::Cell,
    stored::{Lent, Stored},
};
use crate::lattice::{LANES, Plane, Shape};

/// A patch in the kernel's own numbers, with nothing between its rows.
#[derive(Clone)]
pub(super) struct Loan<T: Stored> {
    side: usize,
    across: usize,
    /// What the kernel's 0 stands for.
    pub base: u32,
    pub cells: Plane<T::Cell>,
    /// The cells as they were lent.
    before: Plane<T::Cell>,
}

/// The distances that have fallen along one side of a patch.
#[derive(Clone, Copy, Default)]
pub(super) struct Fallen {
    pub count: u32,
    pub lowest: u32,
}

pub(super) struct Outcome {
    /// On the top, bottom, left and right.
    pub sides: [Fallen; 4],
    /// No distance that fell is higher.
    pub highest: u32,
}

impl<T: Stored> Loan<T> {
    pub fn new(shape: Shape) -> Self {
        let mut cells = Plane::default();
        cells.grow(shape.patch * shape.patch);
        Self { side: shape.patch, across: shape.across, base: 0, before: cells.clone(), cells }
    }

    /// Takes the patch that `map` starts with. Nothing in it below `lowest` can lower anything.
    #[inline(always)]
    pub fn lend<S: Simd>(&mut self, simd: S, map: &[T], lowest: u32) {
        let Self { side, across, .. } = *self;
        self.base = if T::IS_WINDOWED { lowest } else { 0 };
        let (cells, before) = (self.cells.cells_mut(), self.before.cells_mut());
        for x in (0..side).step_by(LANES) {
            for y in 0..side {
                let lent = T::lend(simd, vector(map, y * across + x), self.base);
                lent.store_slice(&mut cells[y * side + x..][..LANES]);
                lent.store_slice(&mut before[y * side + x..][..LANES]);
            }
        }
    }

    /// A vector's distances, with [`Cell::NONE`] for those that have not fallen.
    #[inline(always)]
    fn news<S: Simd>(simd: S, cells: &[T::Cell], before: &[T::Cell], at: usize) -> Lent<T, S> {
        let now = Lent::<T, S>::from_slice(simd, vector(cells, at));
        now.simd_eq(Lent::<T, S>::from_slice(simd, vector(before, at)))
            .select(Lent::<T, S>::splat(simd, Cell::NONE), now)
    }

    #[inline(always)]
    pub fn take_back<S: Simd>(&self, simd: S, map: &mut [T]) -> Outcome {
        let Self { side, across, base, .. } = *self;
        let (cells, before) = (self.cells.cells(), self.before.cells());
        let none = Lent::<T, S>::splat(simd, Cell::NONE);
        let zero = Lent::<T, S>::splat(simd, 0.into());
        let one = Lent::<T, S>::splat(simd, 1.into());
        let mut sides = [Fallen { count: 0, lowest: u32::MAX }; 4];
        let mut highest = zero;
        for x in (0..side).step_by(LANES) {
            let (mut lowest, mut counts) = (none, zero);
            for y in 0..side {
                let news = Self::news(simd, cells, before, y * side + x);
                let row = map[y * across + x..].first_chunk_mut().expect("the patch is on the map");
                T::take_back(simd, row, news, base);
                lowest = lowest.min(news);
                // Adding 1 wraps "no news" round to 0.
                highest = highest.max(news + one);
                counts += (news + one).min(one);
            }
            for (fallen, y) in sides.iter_mut().zip([0, side - 1]) {
                let news = Self::news(simd, cells, before, y * side + x);
                fallen.count += news.simd_ne(none).to_bitmask().count_ones();
                fallen.lowest = fallen.lowest.min(base + news.reduce_min().into());
            }
            for (nth, lane) in [(2, 0), (3, LANES - 1)] {
                if x + lane == 0 || x + lane == side - 1 {
                    sides[nth] = Fallen { count: counts[lane].into(), lowest: base + lowest[lane].into() };
                }
            }
        }
        Outcome { sides, highest: base + highest.reduce_max().into() }
    }

    /// The new distance of a point of the patch, if it has fallen.
    pub fn fallen(&self, x: usize, y: usize) -> Option<u32> {
        let now = self.cells.cells()[y * self.side + x];
        (now != self.before.cells()[y * self.side + x]).then(|| self.base + now.into())
    }
}

#[inline(always)]
fn vector<T>(cells: &[T], at: usize) -> &[T; LANES] {
    cells[at..at + LANES].first_chunk().expect("the slice has that length")
}

/// The lowest distance from `floor` up in the patch that `map` starts with, if it has one.
#[inline(always)]
pub(super) fn lowest_from<T: Stored>(map: &[T], shape: Shape, floor: T) -> Option<u32> {
    let mut lowest = [T::NO_VALUE; LANES];
    for row in map.chunks(shape.across).take(shape.patch) {
        for cells in row[..shape.patch].as_chunks::<LANES>().0 {
            for (lowest, &cell) in lowest.iter_mut().zip(cells) {
                *lowest = (*lowest).min(if cell < floor { T::NO_VALUE } else { cell });
            }
        }
    }
    lowest.into_iter().min().filter(|&lowest| lowest != T::NO_VALUE).map(Into::into)
}
