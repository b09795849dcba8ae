//! What happened in a tick, for traces, effects and statistics. The simulation never reads these.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{Blow, Cause, Ending, Side, Spell, Spot, Troop, TroopId};
use crate::{
    field::TerrainChanged,
    lattice::{BuildingId, Point, Tile},
    rules::{Grade, TroopKind},
};

/// What a troop is doing, as a trace tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Move,
    Attack(BuildingId),
    AttackWall(Tile),
    AttackTroop(TroopId),
    Heal(TroopId),
    /// Nothing: it has no target, or is frozen.
    Idle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A troop was deployed, reached a point or changed what it does. Only if [`Raid::follow_troops`](super::Raid::follow_troops) is on.
    Decided {
        troop: Troop,
        side: Side,
        point: Point,
        activity: Activity,
    },
    /// Troops entered the raid.
    Deployed {
        kind: TroopKind,
        grade: Grade,
        side: Side,
        count: u32,
        point: Point,
    },
    /// A troop or a defence used its weapon.
    Struck(Blow),
    /// A shot that took time came down.
    Landed(Blow),
    /// A troop blew itself up. It is lost in the same tick.
    Exploded(Point),
    TroopLost {
        troop: Troop,
        side: Side,
        at: Spot,
        cause: Cause,
        is_thrown: bool,
    },
    Cast(Spell),
    SpellEnded(Spell),
    TrapLit(BuildingId),
    TrapWentOff(BuildingId),
    Terrain(TerrainChanged),
    Star,
    Ended(Ending),
}

/// The events of the latest tick.
#[derive(Clone, Default)]
pub(super) struct Journal {
    pub events: Vec<Event>,
    /// Whether to note every decision, which costs time.
    pub follows_troops: bool,
}

impl Journal {
    #[inline]
    pub fn note(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn note_decision(&mut self, troop: Troop, side: Side, point: Point, activity: Activity) {
        if self.follows_troops {
            self.note(Event::Decided { troop, side, point, activity });
        }
    }
}

/// Tells the fields, the troops and the journal of a change to the terrain.
#[derive(SystemParam)]
pub(super) struct Changes<'w> {
    messages: MessageWriter<'w, TerrainChanged>,
}

impl Changes<'_> {
    pub fn announce(&mut self, change: TerrainChanged, journal: &mut Journal) {
        self.messages.write(change);
        journal.note(Event::Terrain(change));
    }
}
