//! Finds the entity of a troop, building or wall. The raid's state names them by id, never by entity.

use bevy::ecs::prelude::*;

use super::Target;
use crate::lattice::{Grid, Size, Tile};

#[derive(Clone)]
pub(super) struct Roster {
    /// By id.
    troops: Vec<Option<Entity>>,
    buildings: Vec<Option<Entity>>,
    walls: Grid<Tile, Option<Entity>>,
}

impl Roster {
    pub fn new(size: Size) -> Self {
        Self { troops: Vec::new(), buildings: Vec::new(), walls: Grid::new(size, None) }
    }

    #[inline(always)]
    pub fn entity(&self, target: Target) -> Option<Entity> {
        match target {
            Target::Troop(id) => *self.troops.get(id.index())?,
            Target::Building(id) => *self.buildings.get(id.index())?,
            Target::Wall(tile) => self.walls.get(tile)?,
        }
    }

    #[inline]
    pub fn set(&mut self, target: Target, entity: Option<Entity>) {
        let (list, index) = match target {
            Target::Troop(id) => (&mut self.troops, id.index()),
            Target::Building(id) => (&mut self.buildings, id.index()),
            Target::Wall(tile) => return self.walls.set(tile, entity),
        };
        list.resize(list.len().max(index + 1), None);
        list[index] = entity;
    }
}
