//! What it costs to step onto each point, laid out for the vector sweeps.

use bytemuck::{Pod, Zeroable};

use super::{Point, Size};

/// Points in one vector of the sweeps.
pub(crate) const LANES: usize = 32;
/// The cost of a blocked point, and the distance of one without a value. Saturating adds keep it so.
pub(crate) const BLOCKED: u16 = u16::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u16; LANES]);

/// A buffer of `u16` that starts on a cache line.
#[derive(Clone)]
pub(crate) struct Plane(Vec<Line>);

impl Plane {
    pub fn blocked(len: usize) -> Self {
        Self(vec![Line([BLOCKED; LANES]); len.div_ceil(LANES)])
    }

    #[inline]
    pub fn cells(&self) -> &[u16] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline]
    pub fn cells_mut(&mut self) -> &mut [u16] {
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
    pub(crate) by_row: Plane,
    /// The same, transposed, for the sweeps that run left and right.
    pub(crate) by_column: Plane,
}

impl Costs {
    /// Open ground: every step costs 1.
    pub fn open(size: Size) -> Self {
        let shape = Shape::of(size);
        let plane = |stride: usize, used: usize, lines: usize| {
            let mut plane = Plane::blocked(shape.across * shape.down);
            plane.cells_mut().chunks_mut(stride).take(lines).for_each(|line| line[..used].fill(1));
            plane
        };
        let by_row = plane(shape.across, shape.columns, shape.rows);
        Self { size, shape, by_row, by_column: plane(shape.down, shape.rows, shape.columns) }
    }

    /// The map's size.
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
        let (x, y, cost) = (point.x as usize, point.y as usize, cost.map_or(BLOCKED, |cost| cost.max(1).into()));
        self.by_row.cells_mut()[y * self.shape.across + x] = cost;
        self.by_column.cells_mut()[x * self.shape.down + y] = cost;
    }

    /// The cost of a straight step onto a point; `None` if it is blocked or off the map.
    pub fn get(&self, point: Point) -> Option<u8> {
        let at = self.size.holds(point).then(|| point.y as usize * self.shape.across + point.x as usize)?;
        self.by_row.cells()[at].try_into().ok()
    }

    /// Becomes a copy of another grid of the same size, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.by_row.0.copy_from_slice(&other.by_row.0);
        self.by_column.0.copy_from_slice(&other.by_column.0);
    }
}
