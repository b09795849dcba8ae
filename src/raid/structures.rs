//! Buildings and walls, and spawning them from the level. They stay as rubble once they have fallen.

use bevy::ecs::prelude::*;

use super::{Boost, Condition, Defence, Health, Setup, Side, Target, combat::Battle, roster::Roster};
use crate::{
    field::TieBreak,
    lattice::{BuildingId, Point, Tile, WallCost},
    plugin::Map,
    rules::{BuildingKind, Grade, Rules},
};

/// A building that is not a trap.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Building {
    /// Its place in the level.
    pub id: BuildingId,
    pub kind: BuildingKind,
}

/// One tile of wall.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wall {
    pub tile: Tile,
    pub grade: Grade,
}

/// The cost that replaces that of every wall level, if any does.
#[derive(Resource, Clone, Copy)]
pub(super) struct WallCostOverride(pub Option<WallCost>);

impl Wall {
    pub(super) fn cost(self, all: WallCostOverride, rules: &Rules) -> WallCost {
        all.0.unwrap_or(rules.wall_cost[self.grade])
    }

    /// Puts it up, in place of any wall or rubble on its tile.
    pub(super) fn raise(
        self,
        cost: WallCostOverride,
        rules: &Rules,
        commands: &mut Commands,
        roster: &mut Roster,
        map: &mut Map,
    ) {
        let parts = (self, Side::Defender, Health::new(rules.wall_hit_points[self.grade]), Boost::NONE);
        match roster.entity(Target::Wall(self.tile)) {
            Some(entity) => _ = commands.entity(entity).insert(parts),
            None => roster.set(Target::Wall(self.tile), Some(commands.spawn(parts).id())),
        }
        map.set_wall(self.tile, Some(self.cost(cost, rules)));
    }
}

/// The tile that a blow at a wall point hits: of a link's two, the one with fewer hit points left.
pub(super) fn wall_struck_at(
    point: Point,
    ties: TieBreak,
    health: impl Fn(Tile) -> Option<Health>,
) -> Option<(Tile, Health)> {
    let mut tiles = point.tiles();
    tiles.rotate_left(ties.roll(point) as usize % 2);
    tiles.into_iter().filter_map(|tile| Some((tile, health(tile)?))).min_by_key(|(_, health)| health.left)
}

pub(super) fn spawn_buildings(
    mut commands: Commands,
    setup: Res<Setup>,
    mut map: ResMut<Map>,
    mut battle: ResMut<Battle>,
) {
    let rules = &setup.level.rules;
    for (id, placed) in setup.level.layout.placed() {
        let Some((structure, standing)) = rules[placed.kind].structure().zip(placed.standing(id, rules)) else {
            continue;
        };
        let parts = (
            Building { id, kind: placed.kind },
            Side::Defender,
            Health::new(structure.hit_points[placed.grade]),
            Boost::NONE,
        );
        let entity = match structure.weapon {
            Some(_) => commands.spawn((parts, Defence::at(standing.body.centre), Condition::default())).id(),
            None => commands.spawn(parts).id(),
        };
        battle.roster.set(Target::Building(id), Some(entity));
        map.add_building(standing);
    }
}

pub(super) fn spawn_walls(
    mut commands: Commands,
    setup: Res<Setup>,
    cost: Res<WallCostOverride>,
    mut map: ResMut<Map>,
    mut battle: ResMut<Battle>,
) {
    for (tile, grade) in setup.level.layout.wall_tiles() {
        Wall { tile, grade }.raise(*cost, &setup.level.rules, &mut commands, &mut battle.roster, &mut map);
    }
}
