//! The shapes of base, each of which asks something else of an attacker.

use rand::{RngExt, seq::SliceRandom};

use super::{BaseBuilder, Use};
use crate::{
    lattice::{Obstacle, Tile, TileBox, WallCost},
    rules::Grade,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Shape {
    /// Many small walled rooms
    #[default]
    Compartments,
    /// Walls within walls
    Rings,
    /// A keep behind a moat, and towers on islets
    Islands,
    /// Hard walls, and a long way in through their gates
    Maze,
    /// No walls at all
    Village,
    /// Several castles full of defenders
    Garrisons,
}

/// How well a base is defended against flyers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum AirCover {
    #[default]
    Usual,
    /// Every defence can hit them
    Strong,
    /// No defence can
    Weak,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub shape: Shape,
    pub air: AirCover,
}

impl Shape {
    pub const ALL: [Self; 6] =
        [Self::Compartments, Self::Rings, Self::Islands, Self::Maze, Self::Village, Self::Garrisons];

    pub fn name(self) -> &'static str {
        ["compartments", "rings", "islands", "maze", "village", "garrisons"][self as usize]
    }
}

/// From one ring of wall to the next, in tiles: room for a building, and the wall.
const BAND: i32 = 4;

impl BaseBuilder<'_> {
    /// The top-left quarter of the map. Its images are the rest.
    fn quarter(&self, radius: i32) -> TileBox {
        TileBox::spanning(self.square(radius).min, Tile::new(self.middle - 1, self.middle - 1))
    }

    /// Walls in squares round the hall, and returns the inside of each, outermost first.
    fn lay_rings(&mut self, radius: i32, tougher: i32) -> Vec<TileBox> {
        let rings: Vec<_> = (2..radius.max(3)).step_by(BAND as usize).map(|half| self.square(half)).collect();
        rings.iter().for_each(|&ring| self.wall_in(ring, tougher));
        rings.into_iter().rev().collect()
    }

    fn furnish_rings(&mut self, rings: &[TileBox]) {
        self.seat_town_hall();
        for (nth, ring) in rings.iter().rev().enumerate().skip(1) {
            let top_band = TileBox::spanning(ring.min, Tile::new(ring.max.x, ring.min.y + BAND - 2));
            self.furnish(top_band, nth == 1);
        }
    }

    pub(super) fn build_rings(&mut self, radius: i32) {
        let rings = self.lay_rings(radius + 1, 1);
        self.furnish_rings(&rings);
    }

    /// Each ring has one gate, across the base from the last, and troops would rather walk than break a wall.
    pub(super) fn build_maze(&mut self, radius: i32) {
        let rings = self.lay_rings(radius + 1, 4);
        self.furnish_rings(&rings);
        let first = self.rng.random_range(0..4u32) as usize;
        for (nth, ring) in rings.into_iter().enumerate() {
            let gate =
                TileBox::spanning(Tile::new(self.middle - 1, ring.min.y - 1), Tile::new(self.middle, ring.min.y - 1));
            self.layout.walls.fill(self.images(gate)[(first + 2 * nth) % 4], None);
        }
        self.layout.wall_cost = WallCost::new(120);
    }

    /// One wall round everything. The castles are added later.
    pub(super) fn build_stockade(&mut self, radius: i32) {
        let half = (radius - 1).max(2) / 3 * 3 - 1;
        self.wall_in(self.square(half.max(2)), 0);
        self.seat_town_hall();
        self.furnish(TileBox::spanning(self.square(half).min, Tile::new(self.middle + half, self.middle - 1)), false);
    }

    /// Buildings a tile or more apart, the defences among the rest.
    pub(super) fn build_village(&mut self, radius: i32) {
        self.seat_town_hall();
        let mut sites: Vec<_> = self.quarter(radius + 3).iter().collect();
        sites.shuffle(&mut self.rng);
        sites.sort_by_key(|&at| self.extent(TileBox::of(at)) / 2);
        let mut purposes =
            [Use::Defence, Use::Store, Use::Defence, Use::Outbuilding, Use::Outbuilding].into_iter().cycle().peekable();
        for at in sites {
            let Some(&purpose) = purposes.peek() else { break };
            let is_built = self.build_four(purpose, &self.kinds(purpose), |base, size| {
                let area = base.free_site(at, size, 1, false)?;
                area.grown(1).outline().all(|tile| base.taken.get(tile) != Some(true)).then_some(area)
            });
            purposes.next_if(|_| is_built);
        }
    }

    /// A round moat with two barred causeways, and in the corners towers that only shots and flyers reach.
    pub(super) fn build_islands(&mut self, radius: i32) {
        let shore = radius.max(4);
        let middle = Tile::new(self.middle, self.middle).centre().offset(-1, -1);
        let crosses_x = self.rng.random_bool(0.5);
        let grade = Grade::clamped((self.difficulty + 2) / 2);
        for tile in self.layout.buildable().iter() {
            let [x, y] = [tile.centre().x - middle.x, tile.centre().y - middle.y].map(|it| (it.abs() + 1) / 2);
            let out = x.max(y).max((x + y) * 2 / 3);
            let is_causeway = if crosses_x { y } else { x } == 1;
            self.indoors[tile] = out < shore;
            self.taken[tile] = (shore..shore + 2).contains(&out);
            match (self.taken[tile], is_causeway) {
                (true, false) => self.layout.obstacles[tile] = Some(Obstacle::Water),
                (true, true) if out == shore => self.layout.walls[tile] = Some(grade),
                _ => {}
            }
        }
        self.seat_town_hall();
        self.furnish(TileBox::spanning(self.square(shore).min, Tile::new(self.middle + shore, self.middle - 1)), false);
        let corner = self.layout.buildable().min.offset(1, 1);
        let islet = |base: &Self, size| {
            let area = base.free_site(corner, size, 3, false)?;
            area.grown(1).iter().all(|tile| !base.taken[tile] && !base.indoors[tile]).then_some(area)
        };
        let built = self.layout.buildings.len();
        self.build_four(Use::Defence, &self.kinds(Use::Defence), islet);
        for placed in self.layout.buildings[built..].iter().copied() {
            for tile in placed.footprint(self.rules).tiles().grown(1).outline() {
                self.taken[tile] = true;
                self.layout.obstacles[tile] = Some(Obstacle::Water);
            }
        }
    }
}
