//! The simulation: ECS systems on one tick schedule, which the window, the commands and the tests all run.
//!
//! Orders go in. Read-only state and [`Event`]s come out. The state is all integers and draws on one seeded
//! generator, so the same level, rules, seed and orders always play out the same.

mod blows;
mod crowd;
mod decisions;
mod defences;
mod driver;
mod events;
mod fields;
mod hash;
mod orders;
mod score;
mod spells;
mod steering;
mod structures;
mod traps;
mod troops;

use bevy::ecs::{
    prelude::*,
    schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor},
};

pub use crowd::Spot;
pub use defences::{Defence, Shot};
pub use driver::{HASH_PERIOD, Raid};
pub use events::{Activity, Event};
pub use fields::TerrainChanged;
pub use hash::StateHash;
pub use orders::{Ledger, Order, Refusal, Timed};
pub use score::{Ending, LAST_TICK, LATEST_START, Score, TIME_LIMIT};
pub use spells::Spell;
pub use steering::Steering;
pub use structures::{Building, Health, Wall};
pub use traps::{Trap, TrapState};
pub use troops::{Mover, Task, Troop, TroopId, TroopView};

/// Runs once, as the raid is loaded.
fn setup_schedule() -> Schedule {
    schedule((structures::spawn_buildings, structures::spawn_walls, traps::spawn_traps).chain())
}

/// One tick, top to bottom. Deciding comes last, so between ticks every field is current and no troop is
/// busy with something that has fallen.
fn tick_schedule() -> Schedule {
    schedule(
        (
            troops::advance_troops,
            blows::land_blows,
            crowd::sort_crowd,
            spells::work_spells,
            traps::spring_traps,
            defences::fire_defences,
            defences::land_shots,
            troops::remove_dead_troops,
            orders::carry_out_orders,
            structures::remove_fallen,
            fields::rebuild_fields,
            decisions::decide,
            score::keep_score,
        )
            .chain(),
    )
}

fn schedule<M>(systems: impl IntoScheduleConfigs<bevy::ecs::system::ScheduleSystem, M>) -> Schedule {
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    schedule.add_systems(systems);
    schedule
}

/// What the raid was started with.
#[derive(Resource, Clone)]
struct Setup {
    level: std::sync::Arc<crate::level::Level>,
    seed: u64,
}

/// The tick being run; between ticks, the next one.
#[derive(Resource, Default)]
struct Now(crate::rules::Ticks);

/// The raid's only source of chance. Nothing cosmetic draws from it.
#[derive(Resource)]
struct Dice(rand::rngs::Xoshiro256PlusPlus);
