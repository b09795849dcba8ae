//! Sets a raid's world up from a level.

use std::sync::Arc;

use bevy::{
    app::App,
    ecs::{
        prelude::*,
        schedule::{LogLevel, ScheduleBuildSettings, ScheduleBuilt, ScheduleLabel, SingleThreadedExecutor},
        system::RunSystemOnce,
    },
};
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    RaidRng, Score, Setup,
    combat::Battle,
    decisions::TroopAims,
    fights::{ChaseFields, Presence, Survey, spawn_gates},
    orders::{Due, OccupiedTiles, Reserve},
    spells::Spells,
    state::Tables,
    structures::{WallCostOverride, spawn_buildings, spawn_walls},
    traps::spawn_traps,
    troops::{Headcount, Posts},
};
use crate::{
    field::TieBreak,
    lattice::Grid,
    level::Level,
    plugin::{FlowFieldPlugin, Map},
};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Tick;

/// The world at tick 0, the queries on it, and the schedule of one tick.
pub(super) fn start(level: Arc<Level>, seed: u64) -> (World, Tables, Schedule) {
    let mut app = App::empty();
    app.init_schedule(Tick).add_plugins(FlowFieldPlugin::in_schedule(Tick)).add_systems(Tick, super::tick());
    let mut world = std::mem::take(app.world_mut());
    let mut tick = world.resource_mut::<Schedules>().remove(Tick).expect("it was just added");
    tick.set_executor(SingleThreadedExecutor::new());
    let ambiguity_detection = if cfg!(debug_assertions) { LogLevel::Error } else { LogLevel::Ignore };
    tick.set_build_settings(ScheduleBuildSettings { ambiguity_detection, ..Default::default() });

    let mut tables = Tables::new(&mut world);
    // Bevy keeps the event that it sends on building a schedule among the components.
    world.register_event_key::<ScheduleBuilt>();
    let declared = world.components().len();
    insert_resources(&mut world, level, seed);
    let spawned = world
        .run_system_once(spawn_buildings)
        .and(world.run_system_once(spawn_walls))
        .and(world.run_system_once(spawn_traps))
        .and(world.run_system_once(spawn_gates));
    spawned.expect("the resources are in place");
    tick.initialize(&mut world).expect("the tick's order is sound");
    assert_eq!(world.components().len(), declared, "a component or resource is missing from raid/state.rs");
    tables.update(&world);
    (world, tables, tick)
}

fn insert_resources(world: &mut World, level: Arc<Level>, seed: u64) {
    let layout = &level.layout;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let ties = TieBreak::new(rng.next_u32());
    let strength = layout.army.iter().filter(|it| level.rules.does_damage(it.unit)).map(|it| it.count).sum();
    world.insert_resource(RaidRng(rng));
    world.insert_resource(Map(layout.bare_terrain()));
    world.insert_resource(WallCostOverride(layout.wall_cost));
    world.insert_resource(Battle::new(layout.size));
    world.insert_resource(Posts(Grid::new(layout.size, 0)));
    world.insert_resource(Reserve { strength, surrendered: false });
    world.insert_resource(Score::new(layout.structures(&level.rules).count() as u32, layout.time_limit));
    world.insert_resource(Setup { occupied: Arc::new(OccupiedTiles::new(&level)), level, seed, ties });
    world.init_resource::<TroopAims>();
    world.init_resource::<Due>();
    world.init_resource::<Headcount>();
    world.init_resource::<Spells>();
    world.init_resource::<Survey>();
    world.init_resource::<ChaseFields>();
    world.init_resource::<Presence>();
}
