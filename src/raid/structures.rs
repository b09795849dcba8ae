//! Buildings and walls: spawning them from the level, hurting them, and taking them off the terrain.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{Defence, Now, Setup, TerrainChanged, fields::Map, score::Score};
use crate::{
    lattice::{BuildingId, Grid, Point, Tile, WallCost},
    level::Placed,
    rules::{Grade, Hp, Rules, Ticks},
};

/// Hit points. A troop's are a component of their own, which keeps the parts read every tick small.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Health {
    /// What is left.
    pub left: Hp,
    /// What it started with.
    pub full: Hp,
    /// When it was last hurt.
    pub hurt_at: Option<Ticks>,
}

impl Health {
    pub(super) fn new(full: Hp) -> Self {
        Self { left: full, full, hurt_at: None }
    }

    /// Whether any is left.
    pub fn is_alive(self) -> bool {
        self.left.0 > 0
    }

    /// Returns whether this blow was the one that took the last of it.
    pub(super) fn hurt(&mut self, damage: Hp, now: Ticks) -> bool {
        let was_alive = self.is_alive();
        (self.left, self.hurt_at) = (Hp((self.left.0 - damage.0).max(0)), Some(now));
        was_alive && !self.is_alive()
    }
}

/// A building that is not a trap. It stays as rubble once it has fallen.
#[derive(Component, Clone, Copy, Debug, Hash)]
pub struct Building {
    /// Its place in the level.
    pub id: BuildingId,
    /// Its kind, tile and level.
    pub placed: Placed,
    /// Its hit points.
    pub health: Health,
}

/// A wall tile. It stays as rubble once it has fallen.
#[derive(Component, Clone, Copy, Debug, Hash)]
pub struct Wall {
    /// Where it is.
    pub tile: Tile,
    /// Its level.
    pub grade: Grade,
    /// Its hit points.
    pub health: Health,
}

/// Finds structures by id or tile, and holds those that have fallen in this tick.
#[derive(Resource)]
pub(super) struct Register {
    pub buildings: Vec<Option<Entity>>,
    pub walls: Grid<Tile, Option<Entity>>,
    /// Replaces the cost of every wall level.
    pub wall_cost: Option<WallCost>,
    pub fallen_buildings: Vec<BuildingId>,
    pub fallen_walls: Vec<Tile>,
}

impl Register {
    pub fn new(Setup { level, .. }: &Setup) -> Self {
        Self {
            buildings: vec![None; level.layout.buildings.len()],
            walls: Grid::new(level.layout.size, None),
            wall_cost: level.layout.wall_cost,
            fallen_buildings: Vec::new(),
            fallen_walls: Vec::new(),
        }
    }

    pub fn cost_of(&self, grade: Grade, rules: &Rules) -> WallCost {
        self.wall_cost.unwrap_or(rules.wall_cost[grade])
    }

    /// Puts up a wall, in place of any wall or rubble on its tile.
    pub fn raise_wall(&mut self, commands: &mut Commands, map: &mut Map, rules: &Rules, tile: Tile, grade: Grade) {
        let wall = Wall { tile, grade, health: Health::new(rules.wall_hit_points[grade]) };
        match self.walls[tile] {
            Some(entity) => _ = commands.entity(entity).insert(wall),
            None => self.walls[tile] = Some(commands.spawn(wall).id()),
        }
        self.fallen_walls.retain(|&fallen| fallen != tile);
        map.terrain.set_wall(tile, Some(self.cost_of(grade, rules)));
    }
}

/// The means to hurt buildings and walls.
#[derive(SystemParam)]
pub(super) struct Structures<'w, 's> {
    pub register: ResMut<'w, Register>,
    buildings: Query<'w, 's, &'static mut Building>,
    pub walls: Query<'w, 's, &'static mut Wall>,
    now: Res<'w, Now>,
}

impl Structures<'_, '_> {
    pub fn hurt_building(&mut self, id: BuildingId, damage: Hp) {
        let building = self.register.buildings[id.index()].and_then(|entity| self.buildings.get_mut(entity).ok());
        if building.is_some_and(|mut building| building.health.hurt(damage, self.now.0)) {
            self.register.fallen_buildings.push(id);
        }
    }

    pub fn hurt_wall(&mut self, tile: Tile, damage: Hp) {
        let entity = self.register.walls.get(tile).flatten();
        let Some(mut wall) = entity.and_then(|entity| self.walls.get_mut(entity).ok()) else { return };
        if wall.health.hurt(damage, self.now.0) {
            self.register.fallen_walls.push(tile);
        }
    }

    pub fn wall(&self, tile: Tile) -> Option<Wall> {
        self.walls.get(self.register.walls.get(tile)??).ok().copied()
    }
}

impl Wall {
    /// The tile that a blow at a wall point hits: of a link's two, the one with fewer hit points left.
    pub(super) fn struck_at(point: Point, roll: u32, wall: impl Fn(Tile) -> Option<Self>) -> Option<Self> {
        let mut tiles = point.tiles();
        tiles.rotate_left(roll as usize % 2);
        tiles.into_iter().filter_map(wall).min_by_key(|wall| wall.health.left)
    }
}

pub(super) fn spawn_buildings(
    mut commands: Commands,
    setup: Res<Setup>,
    mut map: ResMut<Map>,
    mut register: ResMut<Register>,
) {
    let (layout, rules) = (&setup.level.layout, &setup.level.rules);
    for (id, placed) in layout.placed() {
        let Some((structure, standing)) = rules[placed.kind].structure().zip(placed.standing(id, rules)) else {
            continue;
        };
        let mut entity =
            commands.spawn(Building { id, placed, health: Health::new(structure.hit_points[placed.grade]) });
        if structure.weapon.is_some() {
            entity.insert(Defence::at(standing.body.centre));
        }
        register.buildings[id.index()] = Some(entity.id());
        map.terrain.add_building(standing);
    }
}

pub(super) fn spawn_walls(
    mut commands: Commands,
    setup: Res<Setup>,
    mut map: ResMut<Map>,
    mut register: ResMut<Register>,
) {
    for (tile, grade) in setup.level.layout.wall_tiles() {
        register.raise_wall(&mut commands, &mut map, &setup.level.rules, tile, grade);
    }
}

pub(super) fn remove_fallen(
    setup: Res<Setup>,
    mut register: ResMut<Register>,
    mut map: ResMut<Map>,
    mut score: ResMut<Score>,
    mut changes: MessageWriter<TerrainChanged>,
) {
    for id in register.fallen_buildings.drain(..) {
        let rule = &setup.level.rules[setup.level.layout.buildings[id.index()].kind];
        map.terrain.remove_building(id);
        score.buildings_destroyed += 1;
        score.town_hall_destroyed |= rule.structure().is_some_and(|it| it.star);
        changes.write(TerrainChanged::BuildingFell(id));
    }
    for tile in register.fallen_walls.drain(..) {
        map.terrain.set_wall(tile, None);
        score.walls_destroyed += 1;
        changes.write(TerrainChanged::WallFell(tile));
    }
}
