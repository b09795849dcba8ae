//! Saving, restoring and seeking change nothing about a raid, and its events tell all that happens in it.

use std::{collections::HashMap, sync::Arc};

use flowraid::{
    analysis::Attacker,
    level::generate_base,
    raid::{Blow, Cause, Event, Raid, StateHash},
    rules::{Rules, Ticks},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

fn scripted(seed: u64) -> Raid {
    let level =
        generate_base(seed, 30 + seed as i32 % 15, 4 + seed as u8 % 7, Default::default(), &Rules::built_in()).unwrap();
    let mut raid = Raid::recorded(Arc::new(level), seed).unwrap();
    Attacker::play(&mut raid);
    let orders = raid.orders().0.to_vec();
    let mut fresh = Raid::recorded(raid.level().clone(), seed).unwrap();
    orders.into_iter().for_each(|timed| fresh.schedule(timed).unwrap());
    fresh
}

/// The hash and the events of each tick from here to the end.
fn rest_of(raid: &mut Raid) -> Vec<(StateHash, Vec<Event>)> {
    let mut ticks = Vec::new();
    while !raid.is_over() {
        raid.step();
        ticks.push((raid.hash(), raid.events().to_vec()));
    }
    ticks
}

#[test]
fn a_raid_restored_at_any_tick_runs_on_the_same_even_in_another_raids_place() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut other = scripted(99);
    for seed in 0..6 {
        let whole = rest_of(&mut scripted(seed));
        let mut raid = scripted(seed);
        for _ in 0..3 {
            let tick = rng.random_range(0..whole.len());
            raid.seek(Ticks(tick as u32));
            let snapshot = raid.snapshot();
            raid.seek(Ticks(rng.random_range(0..4_000)));
            for raid in [&mut raid, &mut other] {
                raid.restore(&snapshot);
                assert!(rest_of(raid) == whole[tick..], "seed {seed}, tick {tick}");
            }
        }
    }
}

#[test]
fn seeking_back_and_forth_finds_each_tick_as_it_was_and_leaks_no_entities() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut raid = scripted(7);
    let whole = rest_of(&mut raid);
    let at_end = raid.entity_count();
    for _ in 0..60 {
        let tick = rng.random_range(0..whole.len());
        raid.seek(Ticks(tick as u32 + 1));
        assert_eq!(raid.hash(), whole[tick].0, "tick {tick}");
    }
    raid.finish();
    assert_eq!(raid.entity_count(), at_end);
}

#[test]
fn events_account_for_every_wound_arrival_loss_and_spell() {
    for seed in 10..14 {
        let mut raid = scripted(seed);
        let mut troops = 0;
        let mut spells = 0;
        let mut blows = 0;
        let mut health: HashMap<_, _> = raid.buildings().map(|it| (it.id, it.health.left)).collect();
        while !raid.is_over() {
            let had_spells = !raid.spells().is_empty();
            raid.step();
            let mut was_struck = had_spells;
            for event in raid.events() {
                match *event {
                    Event::Deployed { count, .. } => troops += count as usize,
                    Event::TroopLost { .. } => troops -= 1,
                    Event::Cast(_) => spells += 1,
                    Event::SpellEnded(_) => spells -= 1,
                    Event::Struck(Blow { by: Cause::Troop(_), .. }) | Event::Landed(_) => was_struck = true,
                    _ => {}
                }
            }
            assert_eq!((raid.troops().count(), raid.spells().len()), (troops, spells));
            for building in raid.buildings() {
                let was_hurt = health.insert(building.id, building.health.left) != Some(building.health.left);
                assert!(was_struck || !was_hurt, "seed {seed}, tick {}", raid.now().0);
                blows += u32::from(was_hurt);
            }
        }
        assert!(blows > 100);
    }
}
