//! Where troops may be deployed.

use super::{Grid, Point, Size, TileBox};

/// Why troops may not be deployed at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ban {
    NearBase,
    OnObstacle,
    /// The level has boxes to deploy in, and it is in none.
    OutsideBoxes,
}

/// The points at which troops may enter a raid.
#[derive(Clone, Debug)]
pub struct DeployZone(Grid<Point, Option<Ban>>);

impl DeployZone {
    /// The border, and every other point that is not strictly inside one of `built` grown by a tile.
    pub fn new(size: Size, border: i32, built: impl Iterator<Item = TileBox>) -> Self {
        let mut bans = Grid::new(size, None);
        let inside = size.tiles().grown(-border);
        for area in built.map(|area| area.grown(1).within(inside)) {
            let (first, last) = (area.min.centre(), area.max.centre());
            for y in first.y..=last.y {
                (first.x..=last.x).for_each(|x| bans[Point::new(x, y)] = Some(Ban::NearBase));
            }
        }
        Self(bans)
    }

    pub fn ban(&mut self, points: impl Iterator<Item = Point>, reason: Ban) {
        points.for_each(|point| self.0.set(point, Some(reason)));
    }

    /// Whether a troop may be deployed at the point.
    pub fn allows(&self, point: Point) -> bool {
        self.0.get(point) == Some(None)
    }

    /// What forbids a point on the map, if anything.
    pub fn ban_at(&self, point: Point) -> Option<Ban> {
        self.0.get(point).flatten()
    }

    /// Every allowed point, row by row.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.0.keys_where(Option::is_none)
    }

    /// The allowed point nearest to another, if one is within `radius` points of it.
    pub fn nearest(&self, point: Point, radius: i32) -> Option<Point> {
        let near = point.around(radius).filter(|&it| self.allows(it) && it.distance_squared(point) <= radius * radius);
        near.min_by_key(|it| it.distance_squared(point))
    }
}
