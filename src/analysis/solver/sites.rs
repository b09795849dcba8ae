//! Where troops may go in, and where it looks promising.

use std::{collections::VecDeque, sync::Arc};

use rand::{Rng, RngExt, seq::IndexedRandom};

use crate::{
    field::{FieldSet, TieBreak},
    lattice::{Dir, Grid, Point, Terrain},
    level::Level,
    rules::TroopKind,
};

pub(super) struct Sites {
    level: Arc<Level>,
    terrain: Terrain,
    fields: FieldSet,
    /// Every point where troops may be deployed, inside the walls or out.
    allowed: Vec<Point>,
    /// The allowed point that is the fewest steps from each.
    nearest: Grid<Point, Option<Point>>,
}

impl Sites {
    pub fn new(level: &Arc<Level>) -> Self {
        let zone = level.layout.deploy_zone(&level.rules);
        let allowed: Vec<_> = zone.points().collect();
        let mut nearest = Grid::from_fn(level.layout.size, |point| zone.allows(point).then_some(point));
        let mut frontier = VecDeque::from(allowed.clone());
        while let Some(point) = frontier.pop_front() {
            for next in Dir::ALL.into_iter().filter(|dir| !dir.is_diagonal()).map(|dir| point.step(dir)) {
                if nearest.get(next) == Some(None) {
                    nearest[next] = nearest[point];
                    frontier.push_back(next);
                }
            }
        }
        let terrain = level.layout.terrain(&level.rules);
        Self { level: level.clone(), terrain, fields: FieldSet::default(), allowed, nearest }
    }

    /// The allowed point nearest to any, on the map or off it.
    pub fn snap(&self, point: Point) -> Point {
        self.nearest[self.terrain.size().nearest(point)].unwrap_or_default()
    }

    /// A random allowed point. Most are the best of several by the troop's field, and so near to what it wants.
    pub fn suggest(&self, kind: TroopKind, rng: &mut impl Rng) -> Point {
        let field =
            self.fields.lookup(&self.terrain, self.level.rules[kind].aim, Point::default(), TieBreak::default()).field;
        let tried = rng.random_range(1..=6u32);
        let points = (0..tried).filter_map(|_| self.allowed.choose(rng).copied());
        points.min_by_key(|&point| field.distance(point).unwrap_or(u32::MAX)).unwrap_or_default()
    }

    /// A random allowed point about this many points from another at most.
    pub fn near(&self, point: Point, radius: i32, rng: &mut impl Rng) -> Point {
        self.snap(point.offset(rng.random_range(-radius..=radius), rng.random_range(-radius..=radius)))
    }

    /// The centre of a random building.
    pub fn any_building(&self, rng: &mut impl Rng) -> Point {
        self.terrain.standing().choose(rng).map(|it| it.body.centre).unwrap_or_default()
    }
}
