//! The simulation: ECS systems on one tick schedule, which the window, the commands and the tests all run.
//!
//! Orders go in. Read-only state and [`Event`]s come out. The state is all integers and draws on one seeded
//! generator, so the same level, rules, seed and orders always play out the same.

mod alarms;
mod blows;
mod body;
mod casualties;
mod circling;
mod combat;
mod crowd;
mod decisions;
mod defences;
mod driver;
mod events;
mod fights;
mod hash;
mod history;
mod ledger;
mod motion;
mod orders;
mod roster;
mod score;
mod spells;
mod start;
mod state;
mod steering;
mod structures;
mod traps;
mod troops;
mod views;

use std::sync::Arc;

use bevy::ecs::{prelude::*, query::ContiguousQueryData, schedule::ScheduleConfigs, system::ScheduleSystem};

use self::structures::{Building, Wall};
pub use self::{
    body::{Boost, Condition, Health, Side, Target},
    combat::{Blow, Cause},
    defences::Defence,
    driver::{Raid, Snapshot},
    events::{Activity, Event},
    fights::{Chase, Goal, Pursuit, Quarry},
    hash::StateHash,
    history::HASH_PERIOD,
    ledger::{Ledger, Refusal},
    motion::{Mover, Spot},
    orders::{Order, Timed},
    score::{Ending, LAST_TICK, LATEST_START, Score},
    spells::Spell,
    steering::Steering,
    traps::{Trap, TrapState},
    troops::{Task, Troop, TroopId},
    views::{BuildingView, TroopView, WallView},
};
use crate::{field::TieBreak, level::Level, plugin::FlowFieldSystems};

/// One tick, top to bottom. Deciding comes last, so between ticks no troop is busy with something that has fallen.
fn tick() -> ScheduleConfigs<ScheduleSystem> {
    let before_fields = (
        blows::strike_blows,
        spells::work_spells.run_if(spells::any_at_work),
        traps::spring_traps,
        defences::fire_defences,
        combat::land_shots,
        orders::carry_out_orders.run_if(orders::any_due),
        casualties::remove_fallen.run_if(casualties::any_fallen),
        fights::open_gates(),
    );
    let after_fields = (decisions::wake_the_disturbed, fights::pursue(), decisions::decide, score::keep_score);
    // Troops are spawned and despawned once, between the two.
    (before_fields.chain_ignore_deferred().before(FlowFieldSystems), after_fields.chain().after(FlowFieldSystems))
        .into_configs()
}

/// A slice for each component of the troops. They all have the same components, and so share one table.
fn only_table<'a, 's, D: ContiguousQueryData>(troops: &'a mut Query<'_, 's, D>) -> Option<D::Contiguous<'a, 's>> {
    troops.contiguous_iter_mut().expect("components are kept in tables").next()
}

/// What the raid was started with.
#[derive(Resource, Clone)]
struct Setup {
    level: Arc<Level>,
    occupied: Arc<orders::OccupiedTiles>,
    seed: u64,
    ties: TieBreak,
}

/// The raid's only source of chance. Nothing cosmetic draws from it.
#[derive(Resource, Clone)]
struct RaidRng(rand::rngs::Xoshiro256PlusPlus);
