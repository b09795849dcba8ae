//! Tiles, points and the eight directions.

use std::fmt;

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
        0 <= point.x && point.x <= 2 * self.width && 0 <= point.y && point.y <= 2 * self.height
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let (columns, rows) = self.lattice();
        (0..rows).flat_map(move |y| (0..columns).map(move |x| Point::new(x, y)))
    }

    /// The points along the map's edge, clockwise from the origin.
    pub fn edge(self) -> impl Iterator<Item = Point> {
        let (right, bottom) = (2 * self.width, 2 * self.height);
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

/// One of the eight steps, numbered clockwise from +x, so the diagonals are odd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dir(u8);

impl Dir {
    /// All eight.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The change in x and y.
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        OFFSETS[self.index()]
    }

    /// Its place in [`ALL`](Self::ALL).
    pub const fn index(self) -> usize {
        (self.0 & 7) as usize
    }

    /// Whether it changes both x and y.
    pub const fn is_diagonal(self) -> bool {
        self.0 & 1 == 1
    }

    /// 1 straight and 2 diagonally, in distance and in time alike.
    pub const fn cost(self) -> u32 {
        1 + self.is_diagonal() as u32
    }

    /// The direction so many eighths of a turn clockwise.
    pub const fn turned(self, eighths: i32) -> Self {
        Self((self.0 as i32 + eighths) as u8 & 7)
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dirs(u8);

impl Dirs {
    /// The directions that pass the test.
    #[inline(always)]
    pub fn matching(mut test: impl FnMut(Dir) -> bool) -> Self {
        let mut bits = 0;
        for index in 0..8 {
            bits |= u8::from(test(Dir(index))) << index;
        }
        Self(bits)
    }

    /// Whether the direction is in the set.
    pub const fn has(self, dir: Dir) -> bool {
        self.0 >> dir.0 & 1 == 1
    }

    /// Whether the set has no direction.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The diagonal ones.
    pub const fn diagonal(self) -> Self {
        Self(self.0 & 0b1010_1010)
    }

    /// Those that are not in `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// With this direction added if it was missing, and otherwise removed.
    pub const fn toggled(self, dir: Dir) -> Self {
        Self(self.0 ^ 1 << dir.0)
    }

    /// This set, or `other` if it is empty.
    pub const fn or(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }

    /// Its members, clockwise.
    pub fn iter(mut self) -> impl Iterator<Item = Dir> {
        std::iter::from_fn(move || {
            let dir = (self.0 != 0).then(|| Dir(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(dir)
        })
    }

    /// The member that a roll of any size lands on. The dice are only rolled if there is a choice.
    #[inline]
    pub fn pick(self, roll: impl FnOnce() -> u32) -> Option<Dir> {
        let tied = self.0 & self.0.wrapping_sub(1) != 0;
        self.iter().nth(if tied { (roll() % self.0.count_ones()) as usize } else { 0 })
    }
}
