//! Whole-map layers that are derived from a field or a level.

use super::route::through_wall;
use crate::{
    field::{Action, Field, Lookup},
    lattice::{BuildingId, Grid, Point, Size, Terrain},
    level::Placed,
    raid::Spot,
    rules::{Hits, Length, Rules},
};

/// A copy of a field's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distances {
    /// Each point's distance, if it has one.
    pub values: Grid<Point, Option<u32>>,
    /// The largest of them.
    pub largest: u32,
}

impl Distances {
    /// Copies a field.
    pub fn of(field: &Field) -> Self {
        let values = Grid::from_fn(field.size(), |point| field.distance(point));
        Self { largest: values.values().iter().flatten().copied().max().unwrap_or(0), values }
    }

    /// The top of the colour scale. Wall points are left out, or their cost would flatten everything else.
    pub fn scale_top(&self, terrain: &Terrain) -> u32 {
        let open = self.values.iter().filter(|&(point, _)| !terrain.is_wall(point));
        open.filter_map(|(_, distance)| distance).max().unwrap_or(0).max(1)
    }

    /// The points whose value differs in `other`, a field of the same map.
    pub fn changes(&self, other: &Self) -> impl Iterator<Item = Point> {
        self.values.iter().zip(other.values.values()).filter(|((_, old), new)| old != *new).map(|((point, _), _)| point)
    }
}

/// The building that each point's route leads to.
pub fn destinations(lookup: &Lookup) -> Grid<Point, Option<BuildingId>> {
    let size = lookup.terrain.size();
    let mut known: Grid<Point, Option<Option<BuildingId>>> = Grid::new(size, None);
    let mut path = Vec::new();
    for mut point in size.points() {
        let end = loop {
            if let Some(end) = known[point] {
                break end;
            }
            path.push(point);
            match if lookup.is_stopped_by_wall(point) { through_wall(lookup, point) } else { lookup.action(point) } {
                Some(Action::Move(dir) | Action::AttackWall(dir))
                    if lookup.field.distance(point.step(dir)) < lookup.field.distance(point) =>
                {
                    point = point.step(dir);
                }
                Some(Action::AttackBuilding(id)) => break Some(id),
                _ => break None,
            }
        };
        path.drain(..).for_each(|point| known[point] = Some(end));
    }
    Grid::from_fn(size, |point| known[point].flatten())
}

/// The damage a second that the defences among `buildings` could deal at each point to a troop in `layer`.
pub fn coverage(size: Size, buildings: impl Iterator<Item = Placed>, rules: &Rules, layer: Hits) -> Grid<Point, f32> {
    let mut damage = Grid::new(size, 0.0);
    for placed in buildings {
        let Some(weapon) = rules[placed.kind].weapon().filter(|it| it.hits == layer || it.hits == Hits::Both) else {
            continue;
        };
        let centre = placed.footprint(rules).centre();
        let rate = weapon.damage_a_second(placed.grade);
        for point in centre.around(weapon.range.0 / Length::POINT.0).filter(|&point| size.holds(point)) {
            if weapon.covers(Spot::from(point).distance_squared(centre.into())) {
                damage[point] += rate as f32;
            }
        }
    }
    damage
}
