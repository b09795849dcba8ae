//! The solver against the peer's search, on the same simulation and 0.1's rules.
//!
//! The peer is the method of cocsim: each squad is split in three, and a group is an angle and a time. A third of the
//! plans are random, and the rest climb from the best with a shrinking step. Each is scored on 4 seeds.

use std::{f64::consts::TAU, sync::Arc, time::Instant};

use flowraid::{
    analysis::{Batch, Search, generate},
    lattice::Point,
    level::{Level, Squad},
    raid::{Order, Raid, Timed},
    rules::{Rules, Ticks, Unit},
    source::Source,
};
use rand::RngExt;
use rayon::prelude::*;

use crate::{Workload, maps};

const PEER_RAIDS: u32 = 20_000;
const PEER_SEEDS: u64 = 4;
const LATEST: f64 = 40.0;

/// Its angle, its time and, for a spell, its distance from the middle: each from 0 to 1.
type Group = [f64; 3];

fn groups_of(level: &Level) -> Vec<Squad> {
    let thirds = |card: Squad| (0..3).map(move |nth| Squad { count: (card.count + nth) / 3, ..card });
    level.layout.cards().into_iter().flat_map(thirds).filter(|squad| squad.count > 0).collect()
}

/// The mean destruction on these seeds.
fn destruction(level: &Arc<Level>, plan: &[Group], seeds: std::ops::Range<u64>) -> f64 {
    let size = level.layout.size;
    let zone = level.layout.deploy_zone(&level.rules);
    let order = |(squad, &[angle, time, distance]): (Squad, &Group)| {
        let (sin, cos) = (angle * TAU).sin_cos();
        let along =
            |far: f64| size.nearest(Point::new(size.width + (far * cos) as i32, size.height + (far * sin) as i32));
        let longest = 2 * size.width.max(size.height);
        let from_outside = (0..=longest).rev().map(|far| along(far.into())).take_while(|&point| zone.allows(point));
        let point = if matches!(squad.unit, Unit::Spell(_)) {
            along(distance * f64::from(size.width))
        } else {
            from_outside.last().unwrap()
        };
        Timed { tick: Ticks::from_seconds(time * LATEST), order: Order::Deploy(squad, point) }
    };
    let orders: Vec<_> = groups_of(level).into_iter().zip(plan).map(order).collect();
    let play = |seed| {
        let mut raid = Raid::new(level.clone(), seed).unwrap();
        orders.iter().for_each(|&timed| raid.schedule(timed).unwrap());
        raid.finish();
        raid.score().destruction()
    };
    f64::from(seeds.clone().into_par_iter().map(play).sum::<u32>()) / (seeds.end - seeds.start) as f64
}

fn peer(level: &Arc<Level>) -> f64 {
    let mut rng = maps::seeded(0);
    let plans = PEER_RAIDS / PEER_SEEDS as u32;
    let mut best = (f64::MIN, vec![[0.0; 3]; groups_of(level).len()]);
    for nth in 0..plans {
        let step = if nth < plans / 3 { 1.0 } else { 0.3 * f64::from(plans - nth) / f64::from(plans) };
        let mut moved = |from: f64| if step == 1.0 { rng.random() } else { from + step * rng.random_range(-1.0..1.0) };
        let plan: Vec<Group> = best
            .1
            .iter()
            .map(|&[angle, time, far]| [moved(angle), moved(time).clamp(0.0, 1.0), moved(far).clamp(0.0, 1.0)])
            .collect();
        let score = destruction(level, &plan, 100..100 + PEER_SEEDS);
        if score > best.0 {
            best = (score, plan);
        }
    }
    destruction(level, &best.1, 0..40)
}

pub fn against_the_peer(workload: &Workload) {
    let rules = Rules::parse(&Source::read("tests/released/0.1-raids/usual.rules.ron".as_ref()).unwrap()).unwrap();
    let hard = ["th9", "th11", "player-max"].into_iter().filter_map(|name| {
        let source = Source::read(format!("../shared/hard/{name}.ron").as_ref()).ok()?;
        Some((name.to_owned(), Level::parse(&source, &rules).unwrap()))
    });
    let generated = [501, 502].map(|seed| {
        let mut level = generate(seed, 36, 9, Default::default(), &rules).unwrap();
        level.layout.army.iter_mut().for_each(|squad| squad.count = (squad.count * 3).div_ceil(5));
        (format!("generated {seed}, with 60% of its army"), level)
    });
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    println!(
        "| level | careless | the peer | the solver, mean of 3 seeds | worst of them | its yardsticks |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, level) in hard.chain(generated) {
        let level = Arc::new(level);
        let mut batch = Batch::new(level.clone(), 0);
        batch.run(0..200, || (), || false).unwrap();
        let solve = |seed| Search { seed, ..Search::default() }.run(&level, |_| true).unwrap().results.destruction;
        let start = Instant::now();
        let first = one_thread.install(|| solve(0));
        let cost = start.elapsed().as_secs_f64() / workload.yardstick;
        let found = [first, solve(1), solve(2)];
        let [careless, peer] = [batch.findings().destruction.mean, peer(&level)];
        let [mean, worst] = [found.iter().sum::<f64>() / 3.0, found.into_iter().fold(f64::MAX, f64::min)];
        println!("| {name} | {careless:.0} | {peer:.0} | {mean:.0} | {worst:.0} | {cost:.0} |");
    }
}
