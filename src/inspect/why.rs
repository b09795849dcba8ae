//! A route beside its alternatives: the same building without a wall or through one, and the next building.

use super::Route;
use crate::{
    field::{Field, Lookup},
    lattice::{BuildingId, Costs, Moves, Point, Standing, Tile},
};

/// A way that a troop does not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alternative {
    pub cost: u32,
    pub route: Route,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Why {
    /// The field's value where the route starts.
    pub cost: u32,
    pub route: Route,
    /// The cheapest way to the route's building that breaks no wall, if there is one.
    pub round: Option<Alternative>,
    /// If the route breaks no wall and walls make it longer: the cheapest way to its building through one of those.
    pub through: Option<Alternative>,
    /// The cheapest way to any other target.
    pub runner_up: Option<Alternative>,
}

impl Why {
    /// `None` if the field has no value where the route starts.
    pub fn of(lookup: &Lookup, route: Route) -> Option<Self> {
        let start = *route.points.first()?;
        let cost = lookup.field.distance(start)?;
        let Some(target) = route.target.and_then(|id| lookup.terrain.building(id)) else {
            return Some(Self { cost, route, round: None, through: None, runner_up: None });
        };
        let costs = lookup.costs();
        let others: Vec<_> = lookup.target_buildings().filter(|it| it.id != target.id).copied().collect();
        let runner_up = way(lookup, &costs, &others, start);
        let round = if route.walls.is_empty() && !lookup.is_stopped_by_wall(start) {
            Some(Alternative { cost, route: route.clone() })
        } else {
            let mut solid = costs.clone();
            lookup.terrain.wall_points().for_each(|wall| solid.set(wall, None));
            way(lookup, &solid, &[*target], start)
        };
        let through = route.walls.is_empty().then(|| short_cut(lookup, &costs, *target, start, cost)).flatten();
        Some(Self { cost, route, round, through, runner_up })
    }
}

fn field_to(lookup: &Lookup, costs: &Costs, targets: &[Standing]) -> Field {
    let mut field = Field::new(costs.size(), lookup.aim.reach);
    field.rebuild(costs, targets.iter().map(|it| it.body));
    field
}

/// The points from one down to a goal of a field.
fn descent(field: &Field, start: Point) -> Vec<Point> {
    let next = |&point: &Point| {
        let steps = field.best_steps(point);
        steps.diagonal().or(steps).iter().next().map(|dir| point.step(dir))
    };
    std::iter::successors(Some(start), next).collect()
}

fn route_along(lookup: &Lookup, points: Vec<Point>, target: Option<BuildingId>) -> Route {
    let mut walls: Vec<Tile> =
        points[1..].iter().filter(|&&it| lookup.is_stopped_by_wall(it)).map(|it| it.tiles()[0]).collect();
    walls.dedup();
    Route { points, walls, target }
}

fn way(lookup: &Lookup, costs: &Costs, targets: &[Standing], start: Point) -> Option<Alternative> {
    let field = field_to(lookup, costs, targets);
    let cost = field.distance(start)?;
    let points = descent(&field, start);
    let nearest = targets.iter().min_by_key(|it| (it.body.distance_squared(points[points.len() - 1]), it.id));
    Some(Alternative { cost, route: route_along(lookup, points, nearest.map(|it| it.id)) })
}

/// The cheapest way through a wall point that would be on a shorter route if walls were free.
fn short_cut(lookup: &Lookup, costs: &Costs, target: Standing, start: Point, cost: u32) -> Option<Alternative> {
    if lookup.aim.moves != Moves::Walks {
        return None;
    }
    let free = lookup.terrain.costs(Moves::Jumps);
    let freely_to_target = field_to(lookup, free, &[target]);
    freely_to_target.distance(start).filter(|&freely| freely < cost)?;
    let to_target = field_to(lookup, costs, &[target]);
    let [from_start, freely_from_start] = [costs, free].map(|costs| {
        let mut field = Field::new(costs.size(), lookup.aim.reach);
        field.rebuild_to_goals(costs, [start]);
        field
    });
    let through = |wall: Point| {
        let is_short_cut = freely_from_start.distance(wall)? + freely_to_target.distance(wall)? < cost;
        // Both halves include the wall point's own extra cost.
        let total = from_start.distance(wall)? + to_target.distance(wall)? + 1 - u32::from(costs.get(wall)?);
        (is_short_cut && wall != start).then_some((total, wall))
    };
    let (cost, wall) = lookup.terrain.wall_points().filter_map(through).min()?;
    let points = descent(&from_start, wall).into_iter().rev().chain(descent(&to_target, wall).into_iter().skip(1));
    Some(Alternative { cost, route: route_along(lookup, points.collect(), Some(target.id)) })
}
