//! Where troops can get to on a level, before any raid.

use super::{Layout, Placed};
use crate::{
    lattice::{Areas, BuildingId, DeployZone, Grid, Ground, Moves, Point, Terrain, TileBox},
    rules::{Grade, Rules, Unit},
};

/// In tiles.
pub(super) const WIDEST_GATE: i32 = 4;

/// The gaps across which two walls face each other, each as the line from post to post.
pub(super) fn gates(layout: &Layout) -> impl Iterator<Item = TileBox> {
    let is_wall = |tile| layout.walls.get(tile).flatten().is_some();
    let ends = layout.wall_tiles().flat_map(|(tile, _)| [(tile, 1, 0), (tile, 0, 1)]);
    // Only the end of a run has a gate; the side of one merely has a neighbour.
    ends.filter(move |&(tile, x, y)| is_wall(tile.offset(-x, -y))).filter_map(move |(tile, x, y)| {
        let post = (2..=WIDEST_GATE + 1).map(|far| tile.offset(far * x, far * y)).find(|&it| is_wall(it))?;
        is_wall(post.offset(x, y)).then(|| TileBox::spanning(tile, post))
    })
}

/// The places to deploy that walls shut off from the map's edge, each with a number that its yard shares. A gate counts
/// as shut, since landing behind it skips it all the same.
pub(super) fn open_yards(layout: &Layout, rules: &Rules) -> Grid<Point, Option<u32>> {
    let mut shut = layout.clone();
    let mut is_in_gate = Grid::new(layout.size, false);
    for tile in gates(layout).flat_map(TileBox::iter).filter(|&tile| layout.obstacles[tile].is_none()) {
        shut.walls[tile] = Some(Grade::default());
        tile.points().for_each(|point| is_in_gate[point] = true);
    }
    let zone = layout.deploy_zone(rules);
    shut.buildings.clear();
    let terrain = shut.terrain(rules);
    let size = terrain.size();
    let areas = Areas::new(size, |point| !matches!(terrain.ground(point), Ground::Wall(_) | Ground::Obstacle));
    let is_outside = areas.reached_from(size.edge());
    // An island is shut off by water, and breaking walls would not help.
    let is_mainland = terrain.lands().map(|lands| lands.reached_from(size.edge()));
    Grid::from_fn(size, |point| {
        let is_yard = zone.allows(point)
            && !is_in_gate[point]
            && !is_outside(point)
            && is_mainland.as_ref().is_none_or(|test| test(point));
        areas.at(point).filter(|_| is_yard)
    })
}

/// The buildings that no troop which the player could have can get within range of.
pub(super) fn out_of_reach(
    layout: &Layout,
    rules: &Rules,
    terrain: &Terrain,
    zone: &DeployZone,
) -> Vec<(BuildingId, Placed)> {
    let aims = layout.choices().into_iter().filter_map(|card| match card.unit {
        Unit::Troop(kind) if rules.does_damage(card.unit) => Some(rules[kind].aim),
        _ => None,
    });
    let best = aims.max_by_key(|aim| (aim.moves == Moves::Flies, aim.reach.squared()));
    let Some((lands, aim)) = terrain.lands().zip(best.filter(|aim| aim.moves != Moves::Flies)) else {
        return Vec::new();
    };
    let can_stand = lands.reached_from(zone.points());
    let beyond = terrain.standing().iter().filter(|building| {
        let body = building.body;
        let mut near = body.centre.around(body.radius() + aim.reach.points());
        !can_stand(body.centre) && !near.any(|point| can_stand(point) && aim.reach.covers(body.distance_squared(point)))
    });
    beyond.map(|building| (building.id, layout.buildings[building.id.index()])).collect()
}

impl Layout {
    /// The points where troops may be deployed inside the walls.
    pub fn yard_points(&self, rules: &Rules) -> Vec<Point> {
        open_yards(self, rules).keys_where(Option::is_some).collect()
    }
}
