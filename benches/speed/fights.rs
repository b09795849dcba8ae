//! What defenders and healers add to a raid, and how a fight grows with its size.

use std::{sync::Arc, time::Instant};

use flowraid::{
    analysis::Attacker,
    lattice::{Point, Tile},
    level::{Guards, Layout, Level, Squad},
    raid::{Order, Raid, Side},
    rules::{Grade, Rules, Ticks, Unit},
    source::Source,
};

use crate::{Workload, maps, time};

const SEEDS: u64 = 8;

pub fn fights(workload: &Workload) {
    manned_bases(workload);
    println!();
    battles();
}

/// The mean time of a raid, and its mean length in ticks.
fn raids(level: &Arc<Level>) -> (f64, f64) {
    let play = |seed| {
        let mut raid = Raid::new(level.clone(), seed).unwrap();
        Attacker::play(&mut raid);
        f64::from(raid.now().0) / SEEDS as f64
    };
    (time(150, || (0..SEEDS).for_each(|seed| _ = play(seed))) / SEEDS as f64, (0..SEEDS).map(play).sum())
}

/// Each base with the benchmark's army, as it is and with a garrison in the building nearest its middle.
fn manned_bases(workload: &Workload) {
    let rules = Rules::built_in();
    let kind = |name| rules.troop(name).unwrap();
    let grade = Grade::ALL[3];
    println!("| raid | ms | yardsticks | ticks | times the plain raid |\n|---|--:|--:|--:|--:|");
    let mut plain = None;
    for (name, is_manned) in [("200 troops", false), ("with 30 defenders and 4 healers", true)] {
        let each = workload.bases.iter().map(|base| {
            let mut layout = Layout { army: workload.bases[0].layout.army.clone(), ..base.layout.clone() };
            let middle = Tile::new(layout.size.width / 2, layout.size.height / 2).centre();
            let homes = layout.buildings.iter_mut().filter(|it| is_manned && rules[it.kind].trap().is_none());
            if let Some(home) = homes.min_by_key(|it| it.footprint(&rules).centre().distance_squared(middle)) {
                let guards = [("barbarian", 14), ("archer", 12), ("wizard", 4)];
                home.garrison =
                    guards.map(|(name, count)| Guards { kind: kind(name), grade, count }).into_iter().collect();
                layout.army.push(Squad { unit: Unit::Troop(kind("healer")), grade, count: 4 });
            }
            raids(&maps::level_of(&layout))
        });
        let total = each.fold((0.0, 0.0), |sum, (seconds, ticks)| (sum.0 + seconds, sum.1 + ticks));
        let [seconds, ticks] = [total.0, total.1].map(|sum| sum / workload.bases.len() as f64);
        let ratio = seconds / *plain.get_or_insert(seconds);
        println!("| {name} | {:.2} | {:.1} | {ticks:.0} | {ratio:.2} |", seconds * 1e3, seconds / workload.yardstick);
    }
}

/// Barbarians and archers against as many from 100 castles, which empty as fast as the rules can have them.
fn battles() {
    let text = Rules::built_in().source.text().replace("range: 13, interval: 0.3", "range: 64, interval: 0.05");
    let rules = Rules::parse(&Source::new("quick gates", &text)).unwrap();
    println!("| troops a side | ticks of fighting | mean tick, µs | ns a troop |\n|--:|--:|--:|--:|");
    for troops in [1_000, 10_000] {
        let garrison = format!("[(kind: barbarian, count: {0}), (kind: archer, count: {0})]", troops / 200);
        let castle = |nth: i32| {
            format!(
                "(kind: castle, at: ({}, {}), level: 5, garrison: {garrison}),",
                44 + nth % 10 * 4,
                44 + nth / 10 * 4
            )
        };
        let text = format!("(size: (128, 128), buildings: [{}])", (0..100).map(castle).collect::<String>());
        let mut raid = Raid::new(Arc::new(Level::parse(&Source::new("battle", &text), &rules).unwrap()), 0).unwrap();
        for drop in 0..200 {
            let unit = Unit::Troop(rules.troop(["barbarian", "archer"][drop as usize % 2]).unwrap());
            let squad = Squad { unit, grade: Grade::default(), count: troops / 200 };
            raid.give(Order::Drop(squad, Point::new(28 + drop, 50))).unwrap();
        }
        raid.seek(Ticks::secs(5));
        let [mut total, mut ticks, mut alive] = [0.0; 3];
        let living = |raid: &Raid, side| raid.troops().filter(|it| *it.side == side).count() as u32;
        while living(&raid, Side::Attacker).min(living(&raid, Side::Defender)) > troops / 10 && !raid.is_over() {
            let start = Instant::now();
            raid.step();
            total += start.elapsed().as_secs_f64();
            ticks += 1.0;
            alive += raid.troops().count() as f64;
        }
        println!("| {troops} | {ticks} | {:.0} | {:.0} |", total / ticks * 1e6, total / alive * 1e9);
    }
}
