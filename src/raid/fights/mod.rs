//! Troops that go for something that moves: defenders, the attackers that turn on them, healers, and a rally.
//!
//! None searches for a path. A few times a second one survey notes where everyone is, and all who [`Chase`] the same
//! thing share one field to those places. `docs/method.md` explains it.

mod calls;
mod chasing;
mod fields;
mod gates;
mod patients;
mod presence;
mod survey;

use bevy::ecs::{prelude::*, schedule::ScheduleConfigs, system::ScheduleSystem};

pub(super) use self::{
    fields::ChaseFields,
    gates::{Gate, spawn_gates},
    presence::Presence,
    survey::Survey,
};
use super::Side;
use crate::{
    lattice::{Moves, Point, Reach},
    rules::{Hits, Ticks, TroopRule},
};

/// Garrisons come out. It runs where troops may be spawned.
pub(super) fn open_gates() -> ScheduleConfigs<ScheduleSystem> {
    gates::open_gates.run_if(any_with_component::<Gate>)
}

/// Everyone who chases something decides, before those who go for buildings do.
pub(super) fn pursue() -> ScheduleConfigs<ScheduleSystem> {
    (survey::take_survey, chasing::chase).chain().run_if(survey::is_needed)
}

/// What a troop is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Buildings,
    /// The other side's troops, until this tick unless something alerts it again.
    Enemies {
        until: Ticks,
    },
    /// Hurt troops of its own side.
    Patients,
    Flag {
        at: Point,
        until: Ticks,
    },
}

impl Goal {
    /// What a troop is after when nothing has called it away.
    fn usual(side: Side, rule: &TroopRule) -> Self {
        match side {
            _ if rule.weapon.heals() => Self::Patients,
            Side::Defender => Self::Enemies { until: Ticks::NEVER },
            Side::Attacker => Self::Buildings,
        }
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pursuit {
    pub goal: Goal,
    /// The earliest tick in which it can strike a troop. Such a blow needs no winding up, or nobody could hit a runner.
    ready_at: Ticks,
    /// It answers only flags cast from this tick on, so one that it has reached does not call it back.
    heeds_flags_from: Ticks,
}

impl Pursuit {
    pub(super) fn new(side: Side, rule: &TroopRule) -> Self {
        Self { goal: Goal::usual(side, rule), ready_at: Ticks(0), heeds_flags_from: Ticks(0) }
    }
}

/// What a moving field leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quarry {
    /// A side's troops in these layers.
    Troops(Side, Hits),
    /// The troops that a side's healers look after.
    Patients(Side),
    Flag(Point),
}

/// All that decides which moving field a troop follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chase {
    pub quarry: Quarry,
    pub reach: Reach,
    pub moves: Moves,
}

impl Chase {
    /// `None` for a troop that goes for buildings.
    pub fn of(goal: Goal, side: Side, rule: &TroopRule) -> Option<Self> {
        let (quarry, reach) = match goal {
            Goal::Buildings => return None,
            Goal::Enemies { .. } => (Quarry::Troops(side.enemy(), rule.weapon.hits), rule.aim.reach),
            Goal::Patients => (Quarry::Patients(side), rule.aim.reach),
            // Any further, and a wall could stand between the troop and its flag.
            Goal::Flag { at, .. } => (Quarry::Flag(at), Reach::MELEE),
        };
        let jumps = side == Side::Defender && rule.aim.moves == Moves::Walks;
        Some(Self { quarry, reach, moves: if jumps { Moves::Jumps } else { rule.aim.moves } })
    }
}
