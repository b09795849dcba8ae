//! What happened in a tick, for traces, effects and statistics. The simulation never reads these.

use bevy::ecs::prelude::*;

use super::{Shot, Spot, TerrainChanged, TroopId};
use crate::{
    lattice::{BuildingId, Point, Tile},
    rules::TroopKind,
};

/// What a troop is doing, as a trace tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Walking.
    Move,
    /// Attacking a building.
    Attack(BuildingId),
    /// Attacking a wall tile.
    AttackWall(Tile),
    /// Nothing, since no building stands.
    Idle,
}

/// Something that happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A troop was deployed, reached a point or changed what it does. Only if [`Raid::follow_troops`](super::Raid::follow_troops) is on.
    Decided {
        /// Which troop.
        troop: TroopId,
        /// Its kind.
        kind: TroopKind,
        /// Where it stands.
        point: Point,
        /// What it does now.
        activity: Activity,
    },
    /// Troops entered the raid at a point.
    Deployed(Point),
    /// A troop left the raid.
    TroopLost {
        /// Its kind.
        kind: TroopKind,
        /// Where it was.
        at: Spot,
        /// Whether a trap threw it out.
        thrown: bool,
    },
    /// A wall breaker blew itself up.
    Blast(Point),
    /// A defence fired.
    Fired(BuildingId),
    /// A shot came down.
    Landed(Shot),
    /// A trap took effect.
    TrapWentOff(BuildingId),
    /// The terrain changed.
    Terrain(TerrainChanged),
    /// A star was earned.
    Star,
}

/// The events of the latest tick.
#[derive(Resource, Default)]
pub(super) struct Journal {
    pub events: Vec<Event>,
    /// Whether to note every decision, which costs time.
    pub follows_troops: bool,
}

impl Journal {
    pub fn note(&mut self, event: Event) {
        self.events.push(event);
    }
}
