//! Where troops may be deployed.

use super::{Grid, Point, Size, TileBox};

/// The points at which troops may enter a raid.
#[derive(Clone, Debug)]
pub struct DeployZone(Grid<Point, bool>);

impl DeployZone {
    /// The border, and every other point that is not strictly inside one of `obstacles` grown by a tile.
    pub fn new(size: Size, border: i32, obstacles: impl Iterator<Item = TileBox>) -> Self {
        let mut allowed = Grid::new(size, true);
        let inside = size.tiles().grown(-border);
        for area in obstacles.map(|area| area.grown(1).within(inside)) {
            let (first, last) = (area.min.centre(), area.max.centre());
            for y in first.y..=last.y {
                (first.x..=last.x).for_each(|x| allowed[Point::new(x, y)] = false);
            }
        }
        Self(allowed)
    }

    /// Whether a troop may be deployed at the point.
    pub fn allows(&self, point: Point) -> bool {
        self.0.get(point) == Some(true)
    }
}
