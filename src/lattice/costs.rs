//! What it costs to step onto each point of a lattice.

use super::{BLOCKED, Extras, Point, Shape, Size, TileBox};

/// The cost of a straight step onto each point, for one way of moving.
#[derive(Clone)]
pub struct Costs {
    size: Size,
    pub(crate) extras: Extras,
}

impl Costs {
    /// Open ground: every step costs 1.
    ///
    /// # Panics
    /// Unless each side has 1 to 2,048 tiles.
    pub fn open(size: Size) -> Self {
        let mut extras = Extras::blocked(Shape::of(size));
        let Shape { columns, rows, across, down, .. } = extras.shape;
        extras.by_row.cells_mut().chunks_mut(across).take(rows).for_each(|row| row[..columns].fill(0));
        extras.by_column.cells_mut().chunks_mut(down).take(columns).for_each(|column| column[..rows].fill(0));
        Self { size, extras }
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
        let Extras { shape, by_row, by_column } = &mut self.extras;
        by_row.cells_mut()[y * shape.across + x] = extra;
        by_column.cells_mut()[x * shape.down + y] = extra;
    }

    /// The cost of a straight step onto a point; `None` if it is blocked or off the map.
    pub fn get(&self, point: Point) -> Option<u8> {
        let at = self.size.holds(point).then(|| point.y as usize * self.extras.shape.across + point.x as usize)?;
        self.extras.by_row.cells()[at].checked_add(1)
    }

    /// Becomes a copy of a part of another map, which is as large as this one, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self, part: TileBox) {
        let Shape { columns, rows, across, down, .. } = self.extras.shape;
        let (left, top) = (2 * part.min.x as usize, 2 * part.min.y as usize);
        for y in 0..rows {
            let row = &other.extras.by_row.cells()[(top + y) * other.extras.shape.across + left..][..columns];
            self.extras.by_row.cells_mut()[y * across..][..columns].copy_from_slice(row);
        }
        for x in 0..columns {
            let column = &other.extras.by_column.cells()[(left + x) * other.extras.shape.down + top..][..rows];
            self.extras.by_column.cells_mut()[x * down..][..rows].copy_from_slice(column);
        }
    }
}
