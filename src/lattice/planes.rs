//! Numbers for every point of a map, laid out for the vector sweeps.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::Size;

/// Points in one vector of the sweeps.
pub(crate) const LANES: usize = 32;
/// What a blocked point adds.
pub(crate) const BLOCKED: u8 = u8::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// A buffer of numbers that starts on a cache line.
#[derive(Clone, Default)]
pub(crate) struct Plane<T>(Vec<CacheLine>, PhantomData<T>);

impl<T: Pod> Plane<T> {
    /// Grows to at least `len` numbers. The new ones have every bit set.
    pub fn grow(&mut self, len: usize) {
        let lines = (len * size_of::<T>()).div_ceil(size_of::<CacheLine>());
        self.0.resize(self.0.len().max(lines), CacheLine([u8::MAX; 64]));
    }

    #[inline(always)]
    pub fn cells(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// The most tiles on a side that costs and fields are made for. A level has far fewer.
const LARGEST: i32 = 2_048;

/// A map padded to whole vectors and whole patches. Every row ends in padding, so no step leads from one into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub columns: usize,
    pub rows: usize,
    /// Padded columns.
    pub across: usize,
    /// Padded rows.
    pub down: usize,
    /// The side of the square patches that the sweeps work on. Each shares its edge points with its neighbours.
    pub patch: usize,
    /// Patches across and down.
    pub patches: (usize, usize),
}

impl Shape {
    pub fn new(columns: usize, rows: usize, patch: usize) -> Self {
        let count = |points: usize| (points - 1).div_ceil(patch - 1).max(1);
        let padded = |points: usize| (count(points) * (patch - 1) + 1).max(points + 1).next_multiple_of(LANES);
        Self {
            columns,
            rows,
            across: padded(columns),
            down: padded(rows),
            patch,
            patches: (count(columns), count(rows)),
        }
    }

    /// That of a lattice. Up to 63 tiles, it is one patch.
    pub fn of(size: Size) -> Self {
        let Size { width, height } = size;
        assert!(
            (1..=LARGEST).contains(&width) && (1..=LARGEST).contains(&height),
            "a map has 1 to {LARGEST} tiles a side, not {width} by {height}"
        );
        let (columns, rows) = size.lattice();
        let (columns, rows) = (columns as usize, rows as usize);
        let whole = columns.max(rows).next_multiple_of(LANES);
        Self::new(columns, rows, if whole <= 4 * LANES { whole } else { 2 * LANES })
    }
}

/// What each point adds to a step, which is one less than its cost, or [`BLOCKED`].
#[derive(Clone)]
pub(crate) struct Extras {
    pub shape: Shape,
    pub by_row: Plane<u8>,
    /// The same, transposed, for the sweeps that run left and right.
    pub by_column: Plane<u8>,
}

impl Extras {
    pub fn blocked(shape: Shape) -> Self {
        let mut plane = Plane::default();
        plane.grow(shape.across * shape.down);
        Self { shape, by_row: plane.clone(), by_column: plane }
    }
}
