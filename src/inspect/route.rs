//! The way that a troop would go, found by making the lookups that it would make.

use crate::{
    field::{Action, Aim, Lookup},
    lattice::{BuildingId, Dir, Point, Tile},
    raid::{Raid, Steering, TroopView},
};

/// Enough that a branch which a tenth of a squad takes is hardly ever missed.
const SAMPLED_TROOPS: u32 = 48;

/// A route to a goal, on the terrain as it is now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// Every point, the start first.
    pub points: Vec<Point>,
    /// The wall tiles to be broken on the way.
    pub walls: Vec<Tile>,
    /// The building that it leads to. A wall breaker's route stops short of that, at the wall that it opens.
    pub target: Option<BuildingId>,
}

impl Route {
    /// The route that the field gives from a point. `struck` names the wall that a blow at a point would hit.
    pub fn from_point(lookup: &Lookup, start: Point, struck: impl Fn(Point) -> Option<Tile>) -> Self {
        let choose =
            |point| if lookup.is_stopped_by_wall(point) { through_wall(lookup, point) } else { lookup.action(point) };
        Self::follow(lookup, start, choose, struck)
    }

    /// The ways that troops deployed at a point may go, the commonest first. Those that only run side by side are one.
    pub fn branches(raid: &Raid, aim: Aim, start: Point) -> Vec<Self> {
        let lookup = raid.lookup(aim, start);
        let struck = |point| raid.wall_struck_at(point);
        let mut branches: Vec<(Self, u32)> = Vec::new();
        for mut steering in (0..SAMPLED_TROOPS).map(Steering::new) {
            let lookup = lookup.with_ties(steering.ties(lookup.ties));
            let choose = |point| steering.choose(&lookup, point, |wall| Some(struck(wall)?.health));
            let route = Self::follow(&lookup, start, choose, |point| struck(point).map(|wall| wall.tile));
            match branches.iter_mut().find(|(known, _)| known.runs_beside(&route, &lookup)) {
                Some((_, count)) => *count += 1,
                None => branches.push((route, 1)),
            }
        }
        branches.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        branches.into_iter().map(|(route, _)| route).collect()
    }

    /// Whether both break the same walls to reach the same target, with nothing between them on the way.
    fn runs_beside(&self, other: &Self, lookup: &Lookup) -> bool {
        let is_parted = |point: &Point| {
            let abreast = other.points.iter().min_by_key(|it| it.distance_squared(*point)).unwrap_or(point);
            let steps = (abreast.x - point.x).abs().max((abreast.y - point.y).abs());
            let between = |nth| point.offset((abreast.x - point.x) * nth / steps, (abreast.y - point.y) * nth / steps);
            (1..steps).any(|nth| !lookup.terrain.admits(lookup.aim.moves, between(nth)))
        };
        (&self.walls, self.target) == (&other.walls, other.target)
            && !self.points.iter().step_by(self.points.len() / 40 + 1).any(is_parted)
    }

    /// What is left of a troop's own route, with its own way of breaking ties.
    pub fn of_troop(lookup: &Lookup, troop: TroopView, raid: &Raid) -> Self {
        let here = troop.mover.point;
        let mut steering = *troop.steering;
        if troop.task.target().is_some() || troop.task.troop().is_some() {
            return Self { points: vec![here], walls: Vec::new(), target: troop.task.target() };
        }
        let lookup = lookup.with_ties(steering.ties(lookup.ties));
        let struck = |point| raid.wall_struck_at(point);
        let start = troop.mover.step.map_or(here, |dir| here.step(dir));
        let choose = |point| {
            if lookup.targets.can_move() {
                lookup.action(point)
            } else {
                steering.choose(&lookup, point, |wall| Some(struck(wall)?.health))
            }
        };
        let mut route = Self::follow(&lookup, start, choose, |point| struck(point).map(|wall| wall.tile));
        route.points.splice(..0, (start != here).then_some(here));
        route
    }

    fn follow(
        lookup: &Lookup,
        start: Point,
        mut choose: impl FnMut(Point) -> Option<Action>,
        struck: impl Fn(Point) -> Option<Tile>,
    ) -> Self {
        let mut route = Self { points: vec![start], ..Self::default() };
        let mut point = start;
        loop {
            let is_in_breach = route.points.len() > 1 && lookup.is_stopped_by_wall(point);
            match if is_in_breach { through_wall(lookup, point) } else { choose(point) } {
                Some(Action::Move(dir)) => point = point.step(dir),
                Some(Action::AttackWall(dir)) => {
                    point = point.step(dir);
                    route.walls.extend(struck(point).filter(|tile| route.walls.last() != Some(tile)));
                    if lookup.aim.seeks_walls() {
                        route.points.push(point);
                        route.target = end_of_route(lookup, point);
                        return route;
                    }
                }
                Some(Action::AttackBuilding(target)) => return Self { target: Some(target), ..route },
                None => return route,
            }
            route.points.push(point);
        }
    }
}

/// The building that the usual route from a point leads to, through any walls.
fn end_of_route(lookup: &Lookup, mut point: Point) -> Option<BuildingId> {
    loop {
        match through_wall(lookup, point)? {
            Action::Move(dir) | Action::AttackWall(dir) => point = point.step(dir),
            Action::AttackBuilding(target) => return Some(target),
        }
    }
}

/// What a troop does from a wall point once it has broken it.
pub(super) fn through_wall(lookup: &Lookup, point: Point) -> Option<Action> {
    lookup.field.distance(point)?;
    if lookup.field.is_goal(point) {
        return lookup.nearest_target(point).map(Action::AttackBuilding);
    }
    lookup.step_among(point, lookup.options(point))
}

/// One of the eight sums that a point's distance is the least of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighbour {
    /// Which way it lies.
    pub dir: Dir,
    /// Its distance, if it has one. The sum is this plus the step's cost.
    pub distance: Option<u32>,
    /// Whether the sum is the least, and a troop here would move on.
    pub is_best: bool,
}

/// A point's eight neighbours.
pub fn neighbours(lookup: &Lookup, point: Point) -> [Neighbour; 8] {
    let best = lookup.field.least_steps(point);
    Dir::ALL.map(|dir| Neighbour { dir, distance: lookup.field.distance(point.step(dir)), is_best: best.has(dir) })
}
