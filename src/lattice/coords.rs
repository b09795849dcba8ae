//! Tiles, points and boxes of them.

use std::fmt;

use super::Dir;

/// The most tiles that a map may have on a side.
pub const MAX_SIDE: i32 = 256;

/// A map's extent in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Tiles across.
    pub width: i32,
    /// Tiles down.
    pub height: i32,
}

impl Size {
    /// `width` by `height` tiles.
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    /// Points across and down.
    pub const fn lattice(self) -> (i32, i32) {
        (2 * self.width + 1, 2 * self.height + 1)
    }

    /// Whether the point is on the map.
    pub const fn holds(self, point: Point) -> bool {
        point.x as u32 <= 2 * self.width as u32 && point.y as u32 <= 2 * self.height as u32
    }

    /// The point of the map that is nearest to any point.
    pub fn nearest(self, point: Point) -> Point {
        Point::new(point.x.clamp(0, 2 * self.width), point.y.clamp(0, 2 * self.height))
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let (columns, rows) = self.lattice();
        (0..rows).flat_map(move |y| (0..columns).map(move |x| Point::new(x, y)))
    }

    /// The points along the map's edge, clockwise from the origin.
    pub fn edge(self) -> impl Iterator<Item = Point> {
        let right = 2 * self.width;
        let bottom = 2 * self.height;
        let top = (0..right).map(|x| Point::new(x, 0)).chain((0..bottom).map(move |y| Point::new(right, y)));
        top.clone().chain(top.map(move |it| Point::new(right - it.x, bottom - it.y)))
    }

    /// Every tile.
    pub const fn tiles(self) -> TileBox {
        TileBox { min: Tile::new(0, 0), max: Tile::new(self.width - 1, self.height - 1) }
    }
}

/// A square of the map, on which buildings and walls are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tile {
    /// Column.
    pub x: i32,
    /// Row.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x`, row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The point in its middle.
    pub const fn centre(self) -> Point {
        Point::new(2 * self.x + 1, 2 * self.y + 1)
    }

    /// The tile `x` across and `y` down from this one.
    pub const fn offset(self, x: i32, y: i32) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    /// Its nine points, those on its edge included.
    pub fn points(self) -> impl Iterator<Item = Point> {
        self.centre().around(1)
    }

    /// The four tiles that share a side with it.
    pub fn beside(self) -> [Self; 4] {
        [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| self.offset(x, y))
    }
}

/// A rectangle of tiles, ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileBox {
    /// The top-left tile.
    pub min: Tile,
    /// The bottom-right tile.
    pub max: Tile,
}

impl TileBox {
    /// The box with these opposite corners, in either order.
    pub fn spanning(a: Tile, b: Tile) -> Self {
        Self { min: Tile::new(a.x.min(b.x), a.y.min(b.y)), max: Tile::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    pub const fn size(self) -> Size {
        Size::new(self.max.x - self.min.x + 1, self.max.y - self.min.y + 1)
    }

    /// Its points, those on its edge included.
    pub const fn points(self) -> PointBox {
        PointBox { min: self.min.centre().offset(-1, -1), max: self.max.centre().offset(1, 1) }
    }

    /// The box with `by` more tiles on every side.
    pub const fn grown(self, by: i32) -> Self {
        Self { min: self.min.offset(-by, -by), max: self.max.offset(by, by) }
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: Self::spanning(self.min, other.min).min, max: Self::spanning(self.max, other.max).max }
    }

    /// The tiles in both, which may be none.
    pub fn within(self, other: Self) -> Self {
        Self { min: Self::spanning(self.min, other.min).max, max: Self::spanning(self.max, other.max).min }
    }

    /// Whether the tile is in it.
    pub const fn holds(self, tile: Tile) -> bool {
        self.min.x <= tile.x && tile.x <= self.max.x && self.min.y <= tile.y && tile.y <= self.max.y
    }

    /// The box round one tile.
    pub const fn of(tile: Tile) -> Self {
        Self { min: tile, max: tile }
    }

    /// Whether any tile is in both.
    pub fn meets(self, other: Self) -> bool {
        let shared = self.within(other);
        shared.holds(shared.min)
    }

    /// Whether all of `other` is in it.
    pub const fn encloses(self, other: Self) -> bool {
        self.holds(other.min) && self.holds(other.max)
    }

    /// Its tiles, row by row.
    pub fn iter(self) -> impl Iterator<Item = Tile> + Clone {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Tile::new(x, y)))
    }

    /// The tiles along its sides, each once.
    pub fn outline(self) -> impl Iterator<Item = Tile> + Clone {
        (self.min.y..=self.max.y).flat_map(move |y| {
            let stride = if y == self.min.y || y == self.max.y { 1 } else { (self.max.x - self.min.x).max(1) };
            (self.min.x..=self.max.x).step_by(stride as usize).map(move |x| Tile::new(x, y))
        })
    }
}

/// A place where a troop can stand. Points are half a tile apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// Column.
    pub x: i32,
    /// Row.
    pub y: i32,
}

impl Point {
    /// The point in column `x`, row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The point `x` across and `y` down from this one.
    pub const fn offset(self, x: i32, y: i32) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    /// The neighbour in that direction.
    pub const fn step(self, dir: Dir) -> Self {
        let (x, y) = dir.offset();
        self.offset(x, y)
    }

    /// The square of the straight-line distance, in points.
    pub const fn distance_squared(self, other: Self) -> i32 {
        (self.x - other.x).pow(2) + (self.y - other.y).pow(2)
    }

    /// The points at most `radius` away on both axes.
    pub fn around(self, radius: i32) -> impl Iterator<Item = Self> {
        (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| self.offset(x, y)))
    }

    /// The two tiles that a link point joins; for a tile's centre, that tile twice.
    pub const fn tiles(self) -> [Tile; 2] {
        [Tile::new((self.x - 1) >> 1, (self.y - 1) >> 1), Tile::new(self.x >> 1, self.y >> 1)]
    }
}

/// A rectangle of points, ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointBox {
    pub min: Point,
    pub max: Point,
}

impl PointBox {
    /// The points at most `radius` from `centre` on both axes.
    pub const fn around(centre: Point, radius: i32) -> Self {
        Self { min: centre.offset(-radius, -radius), max: centre.offset(radius, radius) }
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        let min = Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y));
        Self { min, max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)) }
    }

    /// The part of it that is on a map, given that some is.
    pub fn on(self, size: Size) -> Self {
        Self { min: size.nearest(self.min), max: size.nearest(self.max) }
    }

    /// Its points, row by row.
    pub fn iter(self) -> impl Iterator<Item = Point> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Point::new(x, y)))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({}, {})", self.x, self.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({}, {})", self.x, self.y)
    }
}
