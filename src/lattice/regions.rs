//! The areas into which walls and obstacles cut the map.
//!
//! Tile corners are never wall points, every other point is next to one, and there is always a lane round a body.
//! So it is enough to flood the corners, a quarter of the points, and to ignore bodies. Obstacles cover corners, so
//! a map that has any is flooded point by point.

use super::{Areas, Dir, Ground, Point, PointBox, Size, Terrain, Tile, TileBox};

/// One area, within which a troop can walk anywhere without breaking a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(pub u32);

impl Region {
    /// The one that holds the map's edge, or if obstacles cut that up, its top left.
    pub const BORDER: Self = Self(0);
    const UNSEEN: Self = Self(u32::MAX);
}

/// The region of every point.
#[derive(Clone, Default)]
pub struct Regions {
    corners: Vec<Region>,
    columns: i32,
    /// The box round the tile corners of each.
    extents: Vec<PointBox>,
    frontier: Vec<Point>,
    /// In place of `corners`, on a map with obstacles.
    points: Option<Areas>,
}

impl Regions {
    /// Finds the regions, in the memory that it has if that is enough.
    pub fn refresh(&mut self, terrain: &Terrain) {
        self.points = None;
        if terrain.lands().is_some() {
            return self.flood_points(terrain);
        }
        let Size { width, height } = terrain.size();
        self.columns = width + 1;
        self.corners.clear();
        self.corners.resize((self.columns * (height + 1)) as usize, Region::UNSEEN);
        self.frontier.reserve(self.corners.len());
        self.extents.clear();
        for start in 0..self.corners.len() as i32 {
            if self.corners[start as usize] == Region::UNSEEN {
                self.flood(terrain, Point::new(start % self.columns * 2, start / self.columns * 2));
            }
        }
    }

    fn flood_points(&mut self, terrain: &Terrain) {
        let size = terrain.size();
        let areas = Areas::new(size, |point| !matches!(terrain.ground(point), Ground::Wall(_) | Ground::Obstacle));
        self.extents.clear();
        for (point, number) in size.points().filter_map(|point| Some((point, areas.at(point)?))) {
            // Out to the tile corners, which is what an extent is made of.
            let corners =
                PointBox { min: Point::new(point.x & !1, point.y & !1), max: point.offset(point.x & 1, point.y & 1) };
            match self.extents.get_mut(number as usize) {
                Some(extent) => *extent = extent.union(corners),
                None => self.extents.push(corners),
            }
        }
        if self.extents.is_empty() {
            self.extents.push(size.tiles().points());
        }
        self.points = Some(areas);
    }

    fn flood(&mut self, terrain: &Terrain, start: Point) {
        let region = Region(self.extents.len() as u32);
        let first = self.corner(start);
        let mut extent = PointBox::around(start, 0);
        self.corners[first] = region;
        self.frontier.push(start);
        while let Some(corner) = self.frontier.pop() {
            extent = extent.union(PointBox::around(corner, 0));
            let mut spread = |dir: Dir| {
                let between = corner.step(dir);
                let next = corner.step(dir).step(dir);
                let at = self.corner(next);
                if terrain.size().holds(next) && self.corners[at] == Region::UNSEEN && !terrain.is_wall(between) {
                    self.corners[at] = region;
                    self.frontier.push(next);
                }
            };
            [0, 2, 4, 6].into_iter().for_each(|index| spread(Dir::ALL[index]));
            // Only a jump spell can open a tile's centre while its sides stay shut.
            if terrain.has_bridges() {
                [1, 3, 5, 7].into_iter().for_each(|index| spread(Dir::ALL[index]));
            }
        }
        self.extents.push(extent);
    }

    /// The tiles that a region has points in or on the edge of, which may reach off the map. Its walls are among them.
    pub(crate) fn tiles(&self, region: Region) -> TileBox {
        let PointBox { min, max } = self.extents[region.0 as usize];
        TileBox { min: min.tiles()[0], max: Tile::new(max.x / 2, max.y / 2) }
    }

    #[inline]
    fn corner(&self, point: Point) -> usize {
        ((point.y >> 1) * self.columns + (point.x >> 1)) as usize
    }

    /// The region of a point on the map. A wall point counts to the region at its top left.
    #[inline]
    pub fn at(&self, point: Point) -> Region {
        match &self.points {
            None => self.corners[self.corner(point)],
            Some(areas) => {
                areas.at(point).or_else(|| point.around(1).find_map(|it| areas.at(it))).map_or(Region::BORDER, Region)
            }
        }
    }

    /// Whether every open point next to this wall point is in `region`.
    pub fn surrounds(&self, region: Region, wall: Point) -> bool {
        if let Some(areas) = &self.points {
            return wall.around(1).filter_map(|it| areas.at(it)).all(|number| number == region.0);
        }
        [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().all(|(x, y)| self.at(wall.offset(x, y)) == region)
    }

    pub fn count(&self) -> usize {
        self.extents.len()
    }
}
