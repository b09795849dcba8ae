//! The terrain and the flow fields as resources, and the one system that rebuilds the fields.

use bevy::ecs::prelude::*;

use super::{
    Event, Mover, Setup,
    events::Journal,
    troops::{Breaker, Muster, Troop},
};
use crate::{
    field::{FieldSet, Prefers, TieBreak},
    lattice::{BuildingId, Point, Terrain, Tile},
};

/// Why the fields must be rebuilt.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerrainChanged {
    /// A building fell.
    BuildingFell(BuildingId),
    /// A wall tile fell.
    WallFell(Tile),
    /// A jump spell started.
    JumpStarted(Point),
    /// A jump spell ended.
    JumpEnded(Point),
    /// The sandbox put up a wall tile.
    WallRaised(Tile),
    /// The sandbox changed what walls cost.
    WallCostSet,
}

/// What stands where.
#[derive(Resource)]
pub(super) struct Map {
    pub terrain: Terrain,
}

/// Derived from the terrain and outside the state hash, so looking at a field changes nothing.
#[derive(Resource)]
pub(super) struct Fields {
    pub set: FieldSet,
    /// How this raid breaks ties.
    pub ties: TieBreak,
    /// Whether the terrain changed in this tick.
    pub changed: bool,
}

/// Rebuilds each field that a living troop follows, once however many things changed.
pub(super) fn rebuild_fields(
    mut changes: MessageReader<TerrainChanged>,
    mut fields: ResMut<Fields>,
    mut journal: ResMut<Journal>,
    (setup, map, muster): (Res<Setup>, Res<Map>, Res<Muster>),
    breakers: Query<(&Troop, &Mover), With<Breaker>>,
) {
    fields.changed = !changes.is_empty();
    if !fields.changed {
        return;
    }
    let Fields { set, ties, .. } = &mut *fields;
    for &change in changes.read() {
        journal.note(Event::Terrain(change));
        match change {
            TerrainChanged::BuildingFell(_) => set.invalidate_buildings(),
            _ => set.invalidate_walls(),
        }
    }
    let rules = &setup.level.rules;
    let in_use =
        rules.troops().filter(|(kind, rule)| muster.alive[kind.index()] > 0 && rule.aim.prefers != Prefers::Walls);
    let by_region = breakers.iter().map(|(troop, mover)| (rules[troop.kind].aim, mover.point));
    for (aim, from) in in_use.map(|(_, rule)| (rule.aim, Point::default())).chain(by_region) {
        set.lookup(&map.terrain, aim, from, *ties);
    }
}
