//! What it costs to step onto each point, laid out for the vector sweeps.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{Point, Size, TileBox};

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

/// The lattice padded to whole vectors. A lattice has an odd side, so every row ends in padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub columns: usize,
    pub rows: usize,
    /// Padded columns.
    pub across: usize,
    /// Padded rows.
    pub down: usize,
    /// The side of the square patches that the sweeps work on.
    pub patch: usize,
}

impl Shape {
    pub fn of(size: Size) -> Self {
        let (columns, rows) = size.lattice();
        let (columns, rows) = (columns as usize, rows as usize);
        let whole = columns.max(rows).next_multiple_of(LANES);
        let patch = if whole <= 4 * LANES { whole } else { 2 * LANES };
        let padded = |side: usize| side.next_multiple_of(LANES).max(patch);
        Self { columns, rows, across: padded(columns), down: padded(rows), patch }
    }
}

/// The cost of a straight step onto each point, for one way of moving.
#[derive(Clone)]
pub struct Costs {
    size: Size,
    pub(crate) shape: Shape,
    /// What each point adds to a step, which is one less than its cost, or [`BLOCKED`].
    pub(crate) by_row: Plane<u8>,
    /// The same, transposed, for the sweeps that run left and right.
    pub(crate) by_column: Plane<u8>,
}

impl Costs {
    /// Open ground: every step costs 1.
    pub fn open(size: Size) -> Self {
        let shape = Shape::of(size);
        let plane = |stride: usize, used: usize, lines: usize| {
            let mut plane = Plane::default();
            plane.grow(shape.across * shape.down);
            plane.cells_mut().chunks_mut(stride).take(lines).for_each(|line| line[..used].fill(0));
            plane
        };
        let by_row = plane(shape.across, shape.columns, shape.rows);
        Self { size, shape, by_row, by_column: plane(shape.down, shape.rows, shape.columns) }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Sets the cost of a straight step onto a point, at least 1; `None` blocks it.
    ///
    /// # Panics
    /// If the point is off the map.
    #[inline]
    pub fn set(&mut self, point: Point, cost: Option<u8>) {
        assert!(self.size.holds(point), "{point} is off the map");
        let (x, y) = (point.x as usize, point.y as usize);
        let extra = cost.map_or(BLOCKED, |cost| cost.saturating_sub(1));
        self.by_row.cells_mut()[y * self.shape.across + x] = extra;
        self.by_column.cells_mut()[x * self.shape.down + y] = extra;
    }

    /// The cost of a straight step onto a point; `None` if it is blocked or off the map.
    pub fn get(&self, point: Point) -> Option<u8> {
        let at = self.size.holds(point).then(|| point.y as usize * self.shape.across + point.x as usize)?;
        self.by_row.cells()[at].checked_add(1)
    }

    /// Becomes a copy of a part of another map, which is as large as this one, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self, part: TileBox) {
        let Shape { columns, rows, across, down, .. } = self.shape;
        let (left, top) = (2 * part.min.x as usize, 2 * part.min.y as usize);
        for y in 0..rows {
            let row = &other.by_row.cells()[(top + y) * other.shape.across + left..][..columns];
            self.by_row.cells_mut()[y * across..][..columns].copy_from_slice(row);
        }
        for x in 0..columns {
            let column = &other.by_column.cells()[(left + x) * other.shape.down + top..][..rows];
            self.by_column.cells_mut()[x * down..][..rows].copy_from_slice(column);
        }
    }
}
