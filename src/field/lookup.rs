//! What a troop does at a point. Its time depends on neither the number of troops nor of buildings.

use super::{Aim, Field, Targets, breakers::Enclosure};
use crate::lattice::{BuildingId, Costs, Dir, Dirs, Moves, Point, Reach, Regions, Standing, Terrain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Step to the neighbour that way.
    Move(Dir),
    /// Attack the wall at the neighbour that way.
    AttackWall(Dir),
    /// Attack a building from here.
    AttackBuilding(BuildingId),
}

/// The equally good steps from a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Those that can be taken now.
    pub open: Dirs,
    /// Those that a wall is in the way of.
    pub walls: Dirs,
}

/// Chooses among equally good options: the same way at the same point, and with no favourite direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TieBreak {
    seed: u32,
    other: bool,
}

impl TieBreak {
    pub const fn new(seed: u32) -> Self {
        Self { seed, other: false }
    }

    /// Its twin, which takes another option at every tie.
    pub const fn twin(self) -> Self {
        Self { other: !self.other, ..self }
    }

    /// A well-mixed number for this point.
    #[inline]
    pub fn roll(self, point: Point) -> u32 {
        let key = [self.seed, point.x as u32, point.y as u32].map(u32::to_le_bytes);
        (xxhash_rust::xxh3::xxh3_64(key.as_flattened()) >> 40) as u32 + u32::from(self.other)
    }
}

/// The offsets within a reach, nearest first.
#[derive(Clone)]
pub(super) struct Ring(Vec<Point>);

impl Ring {
    pub fn new(reach: Reach) -> Self {
        Self(reach.offsets())
    }
}

/// A field together with the terrain that it was built on. Troops and the overlay both read it.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub terrain: &'a Terrain,
    pub field: &'a Field,
    pub aim: Aim,
    pub targets: Targets,
    pub ties: TieBreak,
    pub(super) regions: Option<&'a Regions>,
    pub(super) ring: &'a Ring,
}

impl Lookup<'_> {
    /// The same field, with ties broken another way.
    pub fn with_ties(self, ties: TieBreak) -> Self {
        Self { ties, ..self }
    }

    /// The action at a point; `None` where no troop of this kind can be, or when nothing stands.
    #[inline]
    pub fn action(&self, point: Point) -> Option<Action> {
        self.action_among(point, self.options(point))
    }

    /// The steps from a point that start a cheapest route.
    #[inline(always)]
    pub fn options(&self, point: Point) -> Options {
        let best = self.field.least_steps(point);
        let open = if self.aim.moves == Moves::Walks { best.without(self.terrain.walls_round(point)) } else { best };
        Options { open, walls: best.without(open) }
    }

    /// [`action`](Self::action), for a caller that already has the point's [`options`](Self::options).
    #[inline(always)]
    pub fn action_among(&self, point: Point, options: Options) -> Option<Action> {
        if self.is_stopped_by_wall(point) {
            return self.way_off_wall(point).map(Action::Move);
        }
        if self.field.distance(point)? == 0 {
            return self.nearest_target(point).map(Action::AttackBuilding);
        }
        self.step_among(point, options)
    }

    /// The usual one of a point's best steps.
    #[inline(always)]
    pub fn step_among(&self, point: Point, Options { open, walls }: Options) -> Option<Action> {
        let roll = || self.ties.roll(point);
        // Diagonals first keep a route near the straight line. Walls last make troops slide along a wall to the
        // end of the tie, where they all meet at the same tile.
        match open.diagonal().or(open).pick(roll) {
            Some(dir) => Some(Action::Move(dir)),
            None => walls.without(walls.diagonal()).or(walls).pick(roll).map(Action::AttackWall),
        }
    }

    /// Whether a wall at this point is in this troop's way.
    #[inline]
    pub fn is_stopped_by_wall(&self, point: Point) -> bool {
        self.aim.moves == Moves::Walks && self.terrain.is_wall(point)
    }

    /// A walker is on a wall point when a jump spell ends under it.
    fn way_off_wall(&self, point: Point) -> Option<Dir> {
        let sum = |dir: Dir| {
            let next = point.step(dir);
            self.field.distance(next).filter(|_| !self.terrain.is_wall(next)).map(|rest| rest + dir.cost())
        };
        let best = Dir::ALL.into_iter().filter_map(sum).min()?;
        Dirs::matching(|dir| sum(dir) == Some(best)).pick(|| self.ties.roll(point))
    }

    /// The costs that a field to buildings was built on.
    pub fn costs(&self) -> Costs {
        let mut costs = self.terrain.costs(self.aim.moves).clone();
        if let (Targets::Outside(region), Some(regions)) = (self.targets, self.regions) {
            Enclosure { terrain: self.terrain, regions, region, aim: self.aim }
                .lay_costs(&mut costs, self.terrain.size().tiles());
        }
        costs
    }

    /// Whether a breaker's field counts this wall point as one that opens no other region.
    pub fn is_inner_wall(&self, point: Point) -> bool {
        let is_inner =
            |regions: &Regions| matches!(self.targets, Targets::Outside(own) if regions.surrounds(own, point));
        self.terrain.is_wall(point) && self.regions.is_some_and(is_inner)
    }

    /// The buildings that the field leads to.
    pub fn target_buildings(&self) -> impl Iterator<Item = &Standing> {
        self.terrain.standing().iter().filter(|building| self.targets.include(building, self.regions))
    }

    /// The nearest target within reach of a point.
    pub fn nearest_target(&self, point: Point) -> Option<BuildingId> {
        let wanted = |id| self.terrain.building(id).filter(|it| self.targets.include(it, self.regions));
        let nearest = &self.ring.0[self.terrain.first_body(point, &self.ring.0, |id| wanted(id).is_some())?..];
        let length = |offset: Point| offset.distance_squared(Point::default());
        let tied = nearest.iter().take_while(|&&offset| length(offset) == length(nearest[0]));
        let tied = tied.filter_map(|offset| wanted(self.terrain.body_at(point.offset(offset.x, offset.y))?));
        tied.min_by_key(|building| self.ties.roll(building.body.centre)).map(|building| building.id)
    }
}
