//! Whole raids, seeking, great crowds and batches.

use std::{sync::Arc, time::Instant};

use flowraid::{
    analysis::{Attacker, Batch},
    lattice::Point,
    level::{Layout, Level, Squad},
    raid::{Order, Raid},
    replay::Replay,
    rules::{Grade, Rules, Ticks, Unit},
    source::Source,
};

use crate::{Workload, generated, maps, time};

const SEEDS: u64 = 8;

fn play(level: &Arc<Level>, seed: u64) -> Raid {
    let mut raid = Raid::new(level.clone(), seed).unwrap();
    Attacker::play(&mut raid);
    raid
}

fn with_army(level: &Level, army: Vec<Squad>) -> Arc<Level> {
    maps::level_of(&Layout { army, ..level.layout.clone() })
}

pub fn whole_raids(workload: &Workload) {
    let army = &workload.bases[0].layout.army;
    let row =
        |name: &str, seconds: f64| println!("| {name} | {:.2} | {:.2} |", seconds * 1e3, seconds / workload.yardstick);
    let mean = |levels: &[Arc<Level>]| {
        let each = |level: &Arc<Level>| {
            let level = with_army(level, army.clone());
            time(200, || (0..SEEDS).for_each(|seed| drop(play(&level, seed)))) / SEEDS as f64
        };
        levels.iter().map(each).sum::<f64>() / levels.len() as f64
    };
    println!("| work | ms | yardsticks |\n|---|--:|--:|");
    row("a raid on the benchmark base, set-up included", mean(&workload.bases[..1]));
    row("the same army on the other bases, mean", mean(&workload.bases[1..]));
    row("the same army on 4 generated bases, mean", mean(&[100, 101, 102, 103].map(|seed| generated(seed, 44))));

    // Giants that survive and a town hall that does not fall keep 200 troops busy for all three minutes.
    let tough = Rules::built_in().source.text().replace("(450, 2400)", "1000000").replace("(300, 720)", "9000");
    let rules = Rules::parse(&Source::new("tough", &tough)).unwrap();
    let giants = Squad { unit: Unit::Troop(rules.troop("giant").unwrap()), grade: Grade::default(), count: 200 };
    for (name, army) in [("its army", army.clone()), ("200 giants that survive", vec![giants])] {
        let mut raid =
            Raid::recorded(Arc::new(Level::parse(&with_army(&workload.bases[0], army).source, &rules).unwrap()), 0)
                .unwrap();
        Attacker::play(&mut raid);
        let end = raid.now();
        let mut raid = Replay::of(&raid).raid().unwrap();
        assert_eq!(end, Layout::STANDARD_TIME_LIMIT);
        raid.finish();
        // Each comes from the far end of the raid, whose troops are all others.
        let seek_to = |tick: u32| {
            let mut once = || {
                raid.seek(if tick < end.0 / 2 { end } else { Ticks(0) });
                let start = Instant::now();
                raid.seek(Ticks(tick));
                start.elapsed().as_secs_f64()
            };
            let mut times = [(); 3].map(|()| once());
            times.sort_by(f64::total_cmp);
            times[1]
        };
        let seek = (0..end.0).step_by(7).map(seek_to).fold(0.0, f64::max);
        row(&format!("the slowest seek in a 3-minute replay, with {name}"), seek);
    }

    let mut raid = Raid::new(workload.bases[0].clone(), 0).unwrap();
    Attacker::new(&mut raid);
    raid.seek(Ticks::secs(25));
    let mut other = Raid::new(workload.bases[0].clone(), 0).unwrap();
    row("saving a raid in mid-fight, and restoring it", time(200, || other.restore(&raid.snapshot())));
}

pub fn crowds(workload: &Workload) {
    println!(
        "| troops | mean tick, µs | yardsticks | ns a troop | slowest tick, ms | peak memory, MB |\n|--:|--:|--:|--:|--:|--:|"
    );
    reset_peak_memory();
    let base = generated(3, 128);
    let edge: Vec<_> = base.layout.size.edge().collect();
    let kinds = ["barbarian", "archer", "giant", "goblin"].map(|name| Unit::Troop(base.rules.troop(name).unwrap()));
    for troops in [1_000, 10_000, 100_000] {
        let squad = |unit, count| Squad { unit, grade: Grade::ALL[4], count };
        let mut raid = Raid::new(with_army(&base, kinds.map(|unit| squad(unit, troops / 4)).into()), 1).unwrap();
        for drop in 0..1_000 {
            raid.give(Order::Deploy(squad(kinds[drop % 4], troops / 1_000), edge[drop * edge.len() / 1_000])).unwrap();
        }
        raid.step();
        let mut total = 0.0;
        let mut slowest = 0.0f64;
        let mut ticks = 0.0;
        let mut alive = 0;
        while raid.now() < Ticks::secs(20) && !raid.is_over() {
            let start = Instant::now();
            raid.step();
            let seconds = start.elapsed().as_secs_f64();
            total += seconds;
            slowest = slowest.max(seconds);
            ticks += 1.0;
            alive += raid.troops().count();
        }
        let mean = total / ticks;
        let each = total / alive as f64 * 1e9;
        println!(
            "| {troops} | {:.0} | {:.2} | {each:.0} | {:.2} | {} |",
            mean * 1e6,
            mean / workload.yardstick,
            slowest * 1e3,
            peak_memory()
        );
    }
}

/// A breaker in each compartment of a grid of them, each of which holds a hut.
pub fn breakers(_: &Workload) {
    println!("| compartments | tiles | the raid, s | µs a breaker | peak memory, MB |\n|--:|--:|--:|--:|--:|");
    for (across, side) in [(27, 256), (54, 256), (81, 256)] {
        let lines = (0..=across).map(|nth| {
            let at = 2 + 3 * nth;
            let end = 2 + 3 * across;
            format!("Line(from: (2, {at}), to: ({end}, {at})), Line(from: ({at}, 2), to: ({at}, {end})),")
        });
        let corners: Vec<_> = (0..across * across).map(|nth| (3 + nth % across * 3, 3 + nth / across * 3)).collect();
        let huts: String = corners.iter().map(|at| format!("(kind: builder_hut, at: {at:?}),")).collect();
        let level = maps::parse(&format!(
            "(size: ({side}, {side}), buildings: [{huts}], walls: [{}])",
            lines.collect::<String>()
        ));
        let breaker =
            Squad { unit: Unit::Troop(level.rules.troop("wall_breaker").unwrap()), grade: Grade::default(), count: 1 };
        reset_peak_memory();
        let start = Instant::now();
        let mut raid = Raid::new(level, 0).unwrap();
        for (x, y) in &corners {
            raid.give(Order::Drop(breaker, Point::new(2 * x, 2 * y))).unwrap();
        }
        raid.give(Order::StandDown).unwrap();
        raid.finish();
        let seconds = start.elapsed().as_secs_f64();
        let each = seconds * 1e6 / corners.len() as f64;
        println!("| {} | {side} | {seconds:.2} | {each:.0} | {} |", corners.len(), peak_memory());
    }
}

pub fn analysis(workload: &Workload) {
    println!("| threads | raids | raids a second | peak memory, MB |\n|--:|--:|--:|--:|");
    for (threads, raids) in [(1, 1_000), (2, 1_000), (2, 4_000)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        reset_peak_memory();
        let start = Instant::now();
        pool.install(|| Batch::new(workload.bases[0].clone(), 0).run(0..raids, || (), || false)).unwrap();
        println!(
            "| {threads} | {raids} | {:.0} | {} |",
            f64::from(raids) / start.elapsed().as_secs_f64(),
            peak_memory()
        );
    }
}

fn reset_peak_memory() {
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

/// Of the whole process, where the system tells.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.map_or("unknown".into(), |it| (it / 1_024).to_string())
}
