//! The shapes of buildings, and how far a blow reaches.

use super::{Point, Tile, TileBox};

/// The most tiles that a building may have on a side.
pub const MAX_BUILDING_TILES: i32 = 8;

/// The square of tiles that a building or trap covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Footprint {
    /// The top-left tile.
    pub at: Tile,
    /// Tiles on a side.
    pub side: i32,
}

impl Footprint {
    /// Its tiles.
    pub const fn tiles(self) -> TileBox {
        TileBox { min: self.at, max: self.at.offset(self.side - 1, self.side - 1) }
    }

    /// The point in its middle.
    pub const fn centre(self) -> Point {
        Point::new(2 * self.at.x + self.side, 2 * self.at.y + self.side)
    }
}

/// The points that a building blocks: those strictly inside a square of tiles, less the four corner ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    /// The middle point.
    pub centre: Point,
    /// Tiles on a side of the square, from 2 to [`MAX_BUILDING_TILES`].
    pub side: i32,
}

impl Body {
    /// Points from the centre to the outermost row.
    pub const fn radius(self) -> i32 {
        self.side - 1
    }

    /// The body's point that is nearest to `from`.
    #[inline]
    pub fn nearest(self, from: Point) -> Point {
        let radius = self.radius();
        let (far_x, far_y) = (from.x - self.centre.x, from.y - self.centre.y);
        let (mut x, mut y) = (far_x.clamp(-radius, radius), far_y.clamp(-radius, radius));
        if x.abs() == radius && y.abs() == radius {
            if far_x.abs() < far_y.abs() { x -= x.signum() } else { y -= y.signum() }
        }
        self.centre.offset(x, y)
    }

    /// The square of the distance from a point to the body; 0 on the body.
    #[inline(always)]
    pub fn distance_squared(self, from: Point) -> i32 {
        // How far outside the square it is on each axis. Off a cut corner, the lesser is one more.
        let (x, y) = ((from.x - self.centre.x).abs() - self.radius(), (from.y - self.centre.y).abs() - self.radius());
        x.max(y).max(0).pow(2) + (x.min(y) + 1).max(0).pow(2)
    }

    /// Its points.
    pub fn points(self) -> impl Iterator<Item = Point> {
        self.centre.around(self.radius()).filter(move |&point| self.distance_squared(point) == 0)
    }
}

/// A straight-line distance on the lattice, kept as its square in points so that comparing is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reach(i32);

impl Reach {
    /// Next to the body along an axis.
    pub const MELEE: Self = Self(1);
    /// The longest reach, in tiles.
    pub const MAX_TILES: f64 = 20.0;

    /// So many tiles, to the nearest hundredth and at most [`MAX_TILES`](Self::MAX_TILES).
    pub fn tiles(tiles: f64) -> Self {
        let hundredths = (tiles.clamp(0.0, Self::MAX_TILES) * 100.0).round() as i32;
        Self(hundredths * hundredths / 2_500)
    }

    /// Whether a squared distance in points is within it.
    pub const fn covers(self, distance_squared: i32) -> bool {
        distance_squared <= self.0
    }

    /// The largest squared distance, in points, that is within it.
    pub const fn squared(self) -> i32 {
        self.0
    }

    /// The whole points that it spans along an axis.
    pub const fn points(self) -> i32 {
        self.0.isqrt()
    }

    /// The offsets within it, nearest first.
    pub fn offsets(self) -> Vec<Point> {
        let origin = Point::default();
        let mut offsets: Vec<_> = self.disc(origin).collect();
        offsets.sort_unstable_by_key(|&point| (point.distance_squared(origin), point));
        offsets
    }

    /// The points within it of `centre`.
    pub fn disc(self, centre: Point) -> impl Iterator<Item = Point> {
        centre.around(self.points()).filter(move |point| self.covers(point.distance_squared(centre)))
    }
}
