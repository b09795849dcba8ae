//! A grid of cells, what each costs to enter, and where it lies in the world.

use std::fmt;

use bevy::{
    math::{IVec2, Vec2},
    prelude::Resource,
};

/// The map that a [`GridField`](super::GridField) is built on. Columns run along the world's x, and rows along its y.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct GridCosts {
    size: IVec2,
    /// The corner of cell (0, 0) with the least x and y.
    pub(super) origin: Vec2,
    pub(super) cell_size: f32,
    /// Row by row, with 0 for a blocked cell.
    pub(super) cells: Vec<u8>,
}

/// A setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridError {
    Size { width: usize, height: usize },
    Placement { origin: Vec2, cell_size: f32 },
    Diagonal(f64),
    AgentWidth(u32),
}

impl fmt::Display for GridError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Size { width, height } => {
                write!(out, "a grid has 1 to {} cells a side, not {width} by {height}", GridCosts::MAX_SIDE)
            }
            Self::Placement { origin, cell_size } => {
                write!(out, "a grid needs a finite origin and a cell size above 0, not {origin} and {cell_size}")
            }
            Self::Diagonal(cost) => write!(out, "a diagonal costs from 1 to 3 straight steps, not {cost}"),
            Self::AgentWidth(width) => {
                write!(out, "an agent is 1 to {} cells wide, not {width}", super::Agent::MAX_WIDTH)
            }
        }
    }
}

impl std::error::Error for GridError {}

impl GridCosts {
    /// The most cells on a side.
    pub const MAX_SIDE: usize = 4_096;

    /// Open ground, with cells one unit wide from the world's origin.
    pub fn open(width: usize, height: usize) -> Result<Self, GridError> {
        if !(1..=Self::MAX_SIDE).contains(&width) || !(1..=Self::MAX_SIDE).contains(&height) {
            return Err(GridError::Size { width, height });
        }
        let size = IVec2::new(width as i32, height as i32);
        Ok(Self { size, origin: Vec2::ZERO, cell_size: 1.0, cells: vec![1; width * height] })
    }

    /// The same cells, `cell_size` units wide, with the grid's corner of least x and y at `origin`.
    pub fn placed(self, origin: Vec2, cell_size: f32) -> Result<Self, GridError> {
        let is_sound = origin.is_finite() && cell_size.is_normal() && cell_size > 0.0;
        is_sound.then_some(Self { origin, cell_size, ..self }).ok_or(GridError::Placement { origin, cell_size })
    }

    /// Columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    #[inline]
    pub fn holds(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    #[inline]
    fn index(&self, cell: IVec2) -> Option<usize> {
        self.holds(cell).then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// What a step onto a cell is multiplied by; `None` if it is blocked or off the map.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<u8> {
        Some(self.cells[self.index(cell)?]).filter(|&cost| cost > 0)
    }

    /// Sets that, to at least 1, or with `None` blocks the cell. Off the map it does nothing, so a brush may overhang.
    #[inline]
    pub fn set(&mut self, cell: IVec2, cost: Option<u8>) {
        if let Some(index) = self.index(cell) {
            self.cells[index] = cost.map_or(0, |cost| cost.max(1));
        }
    }

    /// The open cell that is nearest to any cell, such as the one under the pointer; `None` if all are blocked.
    pub fn nearest_open(&self, cell: IVec2) -> Option<IVec2> {
        let centre = cell.clamp(IVec2::ZERO, self.size - 1);
        let mut best: Option<IVec2> = None;
        for radius in 0..self.size.max_element() {
            if best.is_some_and(|best| best.distance_squared(centre) <= radius * radius) {
                break;
            }
            let side = (-radius..=radius).map(|along| IVec2::new(radius, along));
            let ring = side.flat_map(|out| [out, out.perp(), -out, -out.perp()]).map(|out| centre + out);
            best = best
                .into_iter()
                .chain(ring.filter(|&it| self.get(it).is_some()))
                .min_by_key(|it| it.distance_squared(centre));
        }
        best
    }

    /// The cell that a place in the world lies in. It may be off the map, as it is for a place that is not a number.
    #[inline]
    pub fn cell_at(&self, place: Vec2) -> IVec2 {
        ((place - self.origin) / self.cell_size)
            .map(|along| if along.is_nan() { -1.0 } else { along.floor() })
            .as_ivec2()
    }

    /// The middle of a cell, in the world.
    #[inline]
    pub fn centre_of(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell_size
    }
}
