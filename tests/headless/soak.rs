//! Seeded automatic raids on varied bases, with what must always hold checked at every tick.
//!
//! `FLOWRAID_SOAK=10000 cargo test --release soak` runs that many.

use std::sync::Arc;

use flowraid::{
    analysis::Attacker,
    lattice::{Moves, Point, Size, WallCost},
    level::{Guards, Layout, Level, Squad, generate_base},
    raid::{Raid, Task},
    replay::Replay,
    rules::{Rules, Unit},
    source::Source,
};
use rand::RngExt;
use rayon::prelude::*;

use crate::maps;

/// The slowest troop takes 16 ticks over a diagonal.
const LONGEST_STEP: u32 = 16;

fn level(seed: u64) -> Arc<Level> {
    let rng = &mut maps::seeded(seed);
    let rules = Rules::built_in();
    let mut layout =
        generate_base(seed, rng.random_range(12..=56), rng.random_range(1..=10), Default::default(), &rules)
            .unwrap()
            .layout;
    if seed % 4 == 3 {
        let scattered = maps::scatter(
            Size::new(rng.random_range(8..40), rng.random_range(8..40)),
            30,
            rng.random_range(0.0..0.7),
            rng,
        );
        layout = Layout { wall_cost: WallCost::new(rng.random_range(0..40)), ..scattered };
    }
    let most = rng.random_range(2..25);
    let squad = |(_, unit)| Squad { unit, grade: maps::random_grade(rng), count: rng.random_range(0..most) };
    layout.army = rules.unit_names().map(squad).collect();
    for squad in &mut layout.army {
        match squad.unit {
            Unit::Troop(kind) if rules[kind].ability.is_some() => squad.count = squad.count.min(1),
            Unit::Spell(_) => squad.count /= 4,
            Unit::Troop(_) => {}
        }
    }
    for placed in layout.buildings.iter_mut().filter(|it| rules[it.kind].trap().is_none()).step_by(17) {
        let guards = |(kind, _)| Guards {
            kind,
            grade: maps::random_grade(rng),
            count: rng.random_range(0..5u16).saturating_sub(2),
        };
        placed.garrison = rules.troops().map(guards).collect();
    }
    maps::level_of(&layout)
}

/// What was last seen of a troop: its point, the one before, the ticks it has been there, and the tick it came.
#[derive(Clone, Copy, Default)]
struct Watched {
    point: Point,
    before: Option<Point>,
    idle: u32,
    came_at: u32,
    chased_at: u32,
}

fn check_tick(raid: &Raid, watched: &mut Vec<Watched>, changed_at: u32) {
    let terrain = raid.terrain();
    let now = raid.now().0;
    watched.resize(raid.troops_deployed() as usize, Watched::default());
    for view in raid.troops().filter(|_| !terrain.standing().is_empty()) {
        let aim = raid.level().rules[view.troop.kind].aim;
        let point = view.mover.point;
        let seen = &mut watched[view.troop.id.0 as usize];
        let is_chasing = view.chase(&raid.level().rules).is_some();
        let may_pass = if aim.moves == Moves::Flies { Moves::Flies } else { Moves::Jumps };
        assert!(terrain.admits(may_pass, point), "inside a body: {view:?}");
        match *view.task {
            Task::March | Task::Shift { .. } => assert!(view.mover.step.is_some(), "stalled: {view:?}"),
            Task::Attack { target } => {
                let target = terrain.building(target).unwrap_or_else(|| panic!("hitting rubble: {view:?}"));
                assert!(
                    aim.reach.covers(target.body.distance_squared(point)) && terrain.admits(aim.moves, point),
                    "{view:?}"
                );
            }
            Task::Breach { dir, tile, .. } => {
                assert!(terrain.is_wall(point.step(dir)) && terrain.wall(tile).is_some(), "{view:?}")
            }
            Task::Fight { .. } | Task::Heal { .. } | Task::Wait => {
                assert!(is_chasing && view.mover.step.is_none(), "{view:?}")
            }
            Task::Idle => panic!("idle while buildings stand: {view:?}"),
        }
        if is_chasing {
            seen.chased_at = now;
        }
        if seen.point != point {
            // Turning back is right only if the terrain has changed since it set out, its goal has moved, or to find room at its target.
            let is_excused =
                changed_at.max(seen.chased_at) + 2 * LONGEST_STEP >= seen.came_at || view.task.target().is_some();
            assert!(seen.before != Some(point) || is_excused, "flipping between two points: {view:?}");
            *seen = Watched {
                point,
                before: Some(seen.point).filter(|_| seen.came_at > 0),
                idle: 0,
                came_at: now,
                ..*seen
            };
        }
        // A troop may wait only where its field gives it no step to take.
        let has_no_step = |chase| raid.chase_lookup(chase).field.distance(point).is_none_or(|it| it == 0);
        let may_wait = *view.task == Task::Wait
            && (view.condition.is_frozen(raid.now())
                || raid.level().rules[view.troop.kind].weapon.heals()
                || view.chase(&raid.level().rules).is_some_and(has_no_step));
        seen.idle = if view.task.is_striking() || may_wait { 0 } else { seen.idle + 1 };
        assert!(seen.idle <= LONGEST_STEP + 6, "stuck: {view:?}");
    }
}

fn soak(seed: u64) {
    let mut raid = Raid::recorded(level(seed), seed).unwrap();
    let mut attacker = Attacker::new(&mut raid);
    let mut watched = Vec::new();
    let mut changed_at = 0;
    while !raid.is_over() {
        attacker.step(&mut raid);
        if raid.events().iter().any(|event| matches!(event, flowraid::raid::Event::Terrain(_))) {
            changed_at = raid.now().0;
        }
        check_tick(&raid, &mut watched, changed_at);
    }
    let replay = Replay::parse(&Source::new("soak.replay.ron", &Replay::of(&raid).to_ron())).unwrap();
    let (rerun, divergence) = replay.verify().unwrap();
    assert_eq!((divergence, rerun.hash()), (None, raid.hash()));
}

#[test]
fn no_troop_is_stuck_or_inside_a_body_and_every_replay_verifies() {
    let raids: u64 = std::env::var("FLOWRAID_SOAK").map_or(150, |count| count.parse().unwrap());
    (0..raids).into_par_iter().for_each(|seed| {
        assert!(std::panic::catch_unwind(|| soak(seed)).is_ok(), "seed {seed}");
    });
}

#[test]
fn fifty_raids_in_a_row_leak_nothing() {
    let level = level(0);
    let play = |seed| {
        let mut raid = Raid::new(level.clone(), seed).unwrap();
        raid.step();
        let before = raid.entity_count();
        Attacker::play(&mut raid);
        assert_eq!(raid.entity_count(), before + raid.troops().count());
    };
    // The first fills Bevy's tables of interned labels.
    play(0);
    assert_eq!(allocation_counter::measure(|| (0..50).for_each(play)).bytes_current, 0);
}
