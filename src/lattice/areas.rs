//! The parts into which barriers cut the lattice.

use super::{Dir, Grid, Point, Size};

/// For each open point, a number that it shares with exactly the points that can be walked to from it.
#[derive(Clone, Debug)]
pub struct Areas {
    numbers: Grid<Point, u32>,
    count: u32,
}

impl Areas {
    const CLOSED: u32 = u32::MAX;
    const UNSEEN: u32 = u32::MAX - 1;

    /// They are numbered in the order of their first points, row by row.
    pub fn new(size: Size, is_open: impl Fn(Point) -> bool) -> Self {
        let mut numbers = Grid::from_fn(size, |point| if is_open(point) { Self::UNSEEN } else { Self::CLOSED });
        let mut count = 0;
        let mut frontier = Vec::new();
        for start in size.points() {
            if numbers[start] != Self::UNSEEN {
                continue;
            }
            numbers[start] = count;
            frontier.push(start);
            while let Some(point) = frontier.pop() {
                for next in Dir::ALL.map(|dir| point.step(dir)) {
                    if numbers.get(next) == Some(Self::UNSEEN) {
                        numbers[next] = count;
                        frontier.push(next);
                    }
                }
            }
            count += 1;
        }
        Self { numbers, count }
    }

    /// `None` on a barrier or off the map.
    pub fn at(&self, point: Point) -> Option<u32> {
        self.numbers.get(point).filter(|&number| number != Self::CLOSED)
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// A test for whether a point can be walked to from any of these.
    pub fn reached_from<I: Iterator<Item = Point>>(&self, starts: I) -> impl Fn(Point) -> bool + use<'_, I> {
        let mut is_reached = vec![false; self.count()];
        starts.filter_map(|start| self.at(start)).for_each(|number| is_reached[number as usize] = true);
        move |point| self.at(point).is_some_and(|number| is_reached[number as usize])
    }
}
