//! One field: rebuilding it, and reading distances and best steps from it.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::{InstructionSet, goals::Goals, patches::Patches};
use crate::lattice::{BLOCKED, Body, Costs, Dir, Dirs, LANES, Plane, Point, Reach, Shape, Size};

/// Below this, no step can have been lost to saturation.
const NEARLY_FULL: u16 = BLOCKED - 260;
/// How far a field that nearly fills its 16 bits is shifted down before the sweeps go on.
const LAP: u16 = NEARLY_FULL - 260;

/// The exact cost from every point to the nearest goal.
///
/// A straight step costs 1 and a diagonal one 2, and a point whose cost is `c` adds `c - 1` to its own distance.
#[derive(Clone)]
pub struct Field {
    size: Size,
    shape: Shape,
    level: Level,
    goals: Goals,
    patches: Patches,
    /// Rows of distances between two rows of padding, so that every point has eight neighbours to read.
    narrow: Plane,
    /// The same in 32 bits, and empty unless a route is too long for 16.
    wide: Vec<u32>,
}

impl Field {
    /// A field without values, whose goals will be the points within `reach` of its targets.
    pub fn new(size: Size, reach: Reach) -> Self {
        let shape = Shape::of(size);
        Self {
            size,
            shape,
            level: Level::new(),
            goals: Goals::new(shape, reach),
            patches: Patches::new(shape),
            narrow: Plane::blocked((shape.down + 2) * shape.across + 2 * LANES),
            wide: Vec::new(),
        }
    }

    /// Uses these instructions instead of the fastest. The results are the same.
    pub fn with_instructions(self, set: InstructionSet) -> Self {
        Self { level: set.level, ..self }
    }

    /// The map's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Works out every distance afresh. It allocates only the first time that one passes 65,000.
    ///
    /// # Panics
    /// If `costs` are for another size of map, or a target is off the map or has a side that no body has.
    pub fn rebuild(&mut self, costs: &Costs, targets: impl IntoIterator<Item = Body>) {
        self.goals.clear();
        dispatch!(self.level, simd => for body in targets {
            assert!(self.size.holds(body.centre), "a target is off the map");
            self.goals.mark_around(simd, body);
        });
        self.solve(costs);
    }

    /// Like [`rebuild`](Self::rebuild), with the goals given point by point. Those off the map are ignored.
    pub fn rebuild_to_points(&mut self, costs: &Costs, goals: impl IntoIterator<Item = Point>) {
        self.goals.clear();
        goals.into_iter().filter(|&goal| self.size.holds(goal)).for_each(|goal| self.goals.mark_point(goal));
        self.solve(costs);
    }

    fn solve(&mut self, costs: &Costs) {
        assert_eq!(costs.size(), self.size, "the costs are for another size of map");
        let first = self.cell(Point::new(0, 0));
        let cells = self.narrow.cells_mut();
        dispatch!(self.level, simd => self.goals.seed(simd, costs, &mut cells[first..]));
        self.wide.clear();
        for shifted in (0..).step_by(LAP.into()) {
            self.patches.settle_all(self.level, costs, &mut cells[first..]);
            let unfinished = dispatch!(self.level, simd => largest(simd, cells)) >= NEARLY_FULL;
            // Only a maze of impassable walls gets this far. Settled distances are kept, then all are shifted down.
            // Those that stop at 0 are too high for what they were, so they cannot lower a neighbour wrongly.
            if unfinished || shifted > 0 {
                self.wide.resize(cells.len(), u32::MAX);
                for (wide, narrow) in self.wide.iter_mut().zip(cells.iter_mut()).filter(|(_, it)| **it != BLOCKED) {
                    *wide = (*wide).min(shifted + u32::from(*narrow));
                    *narrow = narrow.saturating_sub(LAP);
                }
            }
            if !unfinished {
                break;
            }
        }
    }

    #[inline]
    fn cell(&self, point: Point) -> usize {
        (point.y as usize + 1) * self.shape.across + point.x as usize + LANES
    }

    /// The cost from a point to the nearest goal; `None` if it is blocked, cut off or off the map.
    #[inline(always)]
    pub fn distance(&self, point: Point) -> Option<u32> {
        let cell = self.size.holds(point).then(|| self.cell(point))?;
        let narrow = self.narrow.cells()[cell];
        (narrow != BLOCKED).then(|| self.wide.get(cell).copied().unwrap_or(narrow.into()))
    }

    /// Whether a point is one of the goals.
    pub fn is_goal(&self, point: Point) -> bool {
        self.distance(point).is_some() && self.goals.has(point)
    }

    /// The steps that start a cheapest route; none at a distance of 0 or off the map.
    #[inline(always)]
    pub fn best_steps(&self, point: Point) -> Dirs {
        if !self.size.holds(point) {
            return Dirs::default();
        }
        let (cell, across) = (self.cell(point), self.shape.across);
        if self.wide.is_empty() {
            least_sums(self.narrow.cells(), cell, across, BLOCKED)
        } else {
            least_sums(&self.wide, cell, across, u32::MAX)
        }
    }
}

/// The directions from a cell in which step plus distance is least. `none` marks a cell without a distance.
#[inline(always)]
fn least_sums<T: Copy + Into<u64>>(cells: &[T], cell: usize, across: usize, none: T) -> Dirs {
    let row = |middle: usize| -> &[T] { &cells[middle - 1..middle + 2] };
    let (above, level, below) = (row(cell - across), row(cell), row(cell + across));
    let around = [level[2], below[2], below[1], below[0], level[0], above[0], above[1], above[2]];
    let sum = |dir: Dir| around[dir.index()].into() + u64::from(dir.cost());
    let least = Dir::ALL.into_iter().fold(none.into(), |least, dir| least.min(sum(dir)));
    if level[1].into() == 0 { Dirs::default() } else { Dirs::matching(|dir| sum(dir) == least) }
}

/// The largest distance, points without one aside.
#[inline(always)]
fn largest<S: Simd>(simd: S, cells: &[u16]) -> u16 {
    let mut largest = u16x32::splat(simd, 0);
    for vector in cells.as_chunks::<LANES>().0 {
        // Adding 1 wraps "no value" round to 0.
        largest = largest.max(u16x32::from_slice(simd, vector) + 1);
    }
    largest.reduce_max().saturating_sub(1)
}
