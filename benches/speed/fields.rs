//! A full rebuild, goals included.

use flowraid::{
    field::{Field, InstructionSet},
    inspect::{Route, Why},
    lattice::{Moves, Point, Reach},
    level::Level,
    raid::Raid,
    rules::TroopRule,
};

use crate::{Workload, generated, maps, peers::Lattice, time};

fn rebuild(level: &Level, reach: Reach, set: InstructionSet) -> f64 {
    let terrain = level.layout.terrain(&level.rules);
    let mut field = Field::new(level.layout.size, reach).with_instructions(set);
    time(40, || field.rebuild(terrain.costs(Moves::Walks), terrain.standing().iter().map(|it| it.body)))
}

pub fn real_bases(workload: &Workload) {
    let mean = |each: &dyn Fn(&Level) -> f64| {
        workload.bases.iter().map(|it| each(it)).sum::<f64>() / workload.bases.len() as f64 * 1e6
    };
    let peer = mean(&|level| {
        let lattice = Lattice::of(level);
        time(100, || lattice.bracket())
    });
    println!("| method | melee, µs | times faster | archer, µs | times faster |\n|---|--:|--:|--:|--:|");
    println!("| bracket-pathfinding | {peer:.0} | 1 | | |");
    for set in InstructionSet::available() {
        let [melee, archer] = [Reach::MELEE, Reach::tiles(3.5)].map(|reach| mean(&|level| rebuild(level, reach, set)));
        println!("| sweeps, {} | {melee:.2} | {:.0} | {archer:.2} | {:.0} |", set.name(), peer / melee, peer / archer);
    }
}

pub fn mazes(_: &Workload) {
    println!(
        "| map | tiles | wall cost | sweeps, µs | times the bucket queue | times bracket-pathfinding |\n|---|--:|--:|--:|--:|--:|"
    );
    let rng = &mut maps::seeded(2027);
    for side in [44, 128, 256] {
        for cost in [20, 200] {
            compare("maze", &maps::level_of(&maps::maze(side, cost, rng)));
            compare("spiral", &maps::level_of(&maps::spiral(side, cost)));
            compare("random walls", &maps::level_of(&maps::noise(side, cost, rng)));
        }
    }
    [12, 44, 128, 256].into_iter().for_each(|side| compare("generated base", &generated(99, side)));
}

fn compare(name: &str, level: &Level) {
    let lattice = Lattice::of(level);
    let size = level.layout.size;
    let mut distances = Vec::new();
    let mut buckets = std::array::from_fn(|_| Vec::new());
    let bucket = time(40, || lattice.bucket_queue(&mut distances, &mut buckets));
    assert!(
        size.points().all(|point| lattice.field.distance(point).unwrap_or(u32::MAX) == distances[lattice.index(point)])
    );
    let ours = rebuild(level, Reach::MELEE, crate::instructions());
    let peer = time(40, || lattice.bracket());
    let cost = level.layout.wall_cost.map_or("by level".into(), |cost| cost.to_string());
    println!("| {name} | {} | {cost} | {:.1} | {:.1} | {:.0} |", size.width, ours * 1e6, bucket / ours, peer / ours);
}

/// What hovering costs the debugger: a route and its alternatives, from points all over a base.
pub fn explanations(workload: &Workload) {
    println!("| tiles | mean, ms | slowest, ms |\n|--:|--:|--:|");
    for level in [workload.bases[0].clone(), generated(99, 256)] {
        let raid = Raid::new(level.clone(), 0).unwrap();
        let points: Vec<_> = level.layout.size.points().collect();
        let explain = |(&start, (_, troop)): (&Point, (_, &TroopRule))| {
            let lookup = raid.lookup(troop.aim, start);
            time(3, || Why::of(&lookup, Route::from_point(&lookup, start, |wall| Some(wall.tiles()[0])))) * 1e3
        };
        let times: Vec<_> =
            points.iter().step_by(points.len() / 200).zip(level.rules.troops().cycle()).map(explain).collect();
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        println!("| {} | {mean:.2} | {:.2} |", level.layout.size.width, times.into_iter().fold(0.0, f64::max));
    }
}
