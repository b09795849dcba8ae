//! The fields of wall breakers: one for each region, which leads to the buildings outside it.

use super::{Aim, Field, Prefers, Targets};
use crate::lattice::{Costs, MAX_BUILDING_TILES, Moves, Point, Region, Regions, Terrain, TileBox};

/// Tiles round a region in the first window tried. Each next one has four times as many.
const FIRST_MARGIN: i32 = 5;

/// One region of one terrain, as a breaker sees it.
#[derive(Clone, Copy)]
pub(super) struct Enclosure<'a> {
    pub terrain: &'a Terrain,
    pub regions: &'a Regions,
    pub region: Region,
    pub aim: Aim,
}

impl Enclosure<'_> {
    pub fn targets(self) -> Targets {
        let outside = Targets::Outside(self.region);
        if self.terrain.standing().iter().any(|it| outside.include(it, Some(self.regions))) {
            outside
        } else if self.aim.prefers == Prefers::Walls
            && !self.terrain.standing().is_empty()
            && self.terrain.wall_points().next().is_some()
        {
            Targets::Walls
        } else {
            Targets::Any
        }
    }

    fn tiles(self) -> TileBox {
        self.regions.tiles(self.region).within(self.terrain.size().tiles())
    }

    /// The walls with the region on every side, where a hole leads to no other region.
    fn inner_walls(self) -> impl Iterator<Item = Point> {
        self.terrain.wall_points_in(self.tiles()).filter(move |&wall| self.regions.surrounds(self.region, wall))
    }

    /// Whether its field is that of any other walker, as it holds no building and no wall.
    pub fn is_bare(self) -> bool {
        let is_own_body = |point| self.terrain.body_at(point).is_some() && self.regions.at(point) == self.region;
        !self.tiles().points().iter().any(is_own_body) && self.inner_walls().next().is_none()
    }

    /// Makes `costs` those of a window on the map, which holds the whole region.
    pub fn lay_costs(self, costs: &mut Costs, window: TileBox) {
        let origin = window.points().min;
        costs.copy_from(self.terrain.costs(Moves::Walks), window);
        for wall in self.inner_walls().map(|wall| wall.offset(-origin.x, -origin.y)) {
            let cost = match self.aim.prefers {
                Prefers::WallsOrDetours(least) => costs.get(wall).max(Some(least.get())),
                _ => None,
            };
            costs.set(wall, cost);
        }
    }

    /// Rebuilds a field of the whole map. `costs` are scratch space of that size.
    pub fn rebuild(self, field: &mut Field, targets: Targets, costs: &mut Costs) {
        if targets == Targets::Walls {
            // The nearest wall is wanted, not the cheapest, so walls cost nothing here.
            return field.rebuild_to_goals(self.terrain.costs(Moves::Jumps), self.terrain.wall_points());
        }
        if targets == Targets::Any {
            return field.rebuild(self.terrain.costs(Moves::Walks), self.terrain.standing().iter().map(|it| it.body));
        }
        self.lay_costs(costs, self.terrain.size().tiles());
        let buildings = self.terrain.standing().iter().filter(|it| targets.include(it, Some(self.regions)));
        field.rebuild(costs, buildings.map(|it| it.body));
    }

    /// The same distances as [`rebuild`](Self::rebuild) gives, only in the region and on its walls, at a cost that
    /// usually depends on the region's size and not the map's.
    ///
    /// A window is solved twice. With its edge shut, no distance is too low. With the edge given the distances of
    /// `plain`, a field to every building through any wall, none is too high. Where the two agree they are exact.
    pub fn nearby(self, plain: &Field) -> Field {
        let map = self.terrain.size().tiles();
        let needed = self.tiles().grown(1).within(map);
        let mut margin = FIRST_MARGIN;
        loop {
            let window = needed.grown(margin).within(map);
            let origin = window.points().min;
            let mut costs = Costs::open(window.size());
            let mut field = Field::new(window.size(), self.aim.reach);
            if window == map {
                self.rebuild(&mut field, Targets::Outside(self.region), &mut costs);
                return field.crop(map.min, needed);
            }
            self.lay_costs(&mut costs, window);
            let goals = self.goals_in(window);
            field.rebuild_to_goals(&costs, goals.iter().copied());
            let upper = field.crop(window.min, needed);
            let edge = window.size().edge().filter_map(|at| Some((at, plain.distance(at.offset(origin.x, origin.y))?)));
            field.rebuild_with_starts(&costs, &goals, edge);
            let lower = |point: Point| field.distance(point.offset(-origin.x, -origin.y));
            if needed.points().iter().all(|point| upper.distance(point) == lower(point)) {
                return upper;
            }
            margin *= 4;
        }
    }

    /// The goals in and round a window, counted from its top left.
    fn goals_in(self, window: TileBox) -> Vec<Point> {
        let origin = window.points().min;
        let reach = self.aim.reach;
        let within_reach = window.grown((reach.points() + MAX_BUILDING_TILES) / 2).points();
        let centred_at =
            |point| self.terrain.building(self.terrain.body_at(point)?).filter(|it| it.body.centre == point);
        let mut goals = Vec::new();
        for body in within_reach.iter().filter_map(centred_at).map(|it| it.body) {
            if self.regions.at(body.centre) != self.region {
                let near = body.centre.around(body.radius() + reach.points());
                let in_reach = near.filter(|&point| reach.covers(body.distance_squared(point)));
                goals.extend(in_reach.map(|point| point.offset(-origin.x, -origin.y)));
            }
        }
        goals
    }
}
