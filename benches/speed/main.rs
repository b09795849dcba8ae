//! Prints each speed figure beside its peer from the same run, as Markdown.
//!
//! `cargo bench` runs every part, and `cargo bench -- fields raids` only those named. The parts that time the window
//! need Xvfb and xdotool; `--no-default-features` leaves them out.

mod astar;
#[cfg(feature = "window")]
#[path = "../../tests/support/desktop.rs"]
#[expect(dead_code, reason = "the window tests use the rest")]
mod desktop;
mod expeditions;
#[path = "../../tests/support/explorers.rs"]
mod explorers;
mod fields;
mod fights;
mod files;
#[cfg(feature = "window")]
mod frames;
#[path = "../../tests/support/grids.rs"]
mod grid_maps;
mod grids;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/maps.rs"]
mod maps;
mod peers;
mod raids;
mod solver;

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use flowraid::{
    field::InstructionSet,
    level::{Level, generate_base},
    rules::Rules,
};

/// What every part measures on and against.
pub struct Workload {
    /// The first is the benchmark base.
    bases: Vec<Arc<Level>>,
    /// The peer's time for the barbarian field of the first base, in seconds.
    yardstick: f64,
}

/// The median time of `work` in seconds, over batches that take about `budget` milliseconds in all.
pub fn time<T>(budget: u64, mut work: impl FnMut() -> T) -> f64 {
    let mut batch = |runs: u32| {
        let start = Instant::now();
        (0..runs).for_each(|_| drop(black_box(work())));
        start.elapsed().as_secs_f64() / f64::from(runs)
    };
    let budget = Duration::from_millis(budget).as_secs_f64();
    let once = batch(1);
    let runs = (budget / 9.0 / once).clamp(1.0, 10_000.0) as u32;
    let mut times: Vec<_> = (0..((budget / once) as u32).clamp(3, 9)).map(|_| batch(runs)).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// AVX2, which most players have, even where something faster is at hand.
pub fn instructions() -> InstructionSet {
    let available = InstructionSet::available();
    available.iter().copied().find(|set| set.name() == "AVX2").unwrap_or(available[0])
}

pub fn generated(seed: u64, side: i32) -> Arc<Level> {
    Arc::new(generate_base(seed, side, 7, Default::default(), &Rules::built_in()).unwrap())
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    #[cfg(feature = "window")]
    if wanted == ["empty-window"] {
        return frames::empty_window();
    }
    let mut bases = maps::real_bases();
    instructions().prefer();
    println!("{} real bases; {}", bases.len(), instructions().name());
    if bases.is_empty() {
        println!("Generated bases stand in for them, so the figures are not comparable with the documented ones.");
        bases.extend((0..12).map(|seed| generated(seed, 44)));
    }
    let peer = peers::Lattice::of(&bases[0]);
    let workload = Workload { yardstick: time(500, || peer.bracket()), bases };
    println!("One yardstick: {:.0} µs", workload.yardstick * 1e6);

    let parts = [
        ("fields", fields::real_bases as fn(&Workload)),
        ("mazes", fields::mazes),
        ("grids", grids::against_peers),
        ("why", fields::explanations),
        ("raids", raids::whole_raids),
        ("crowds", raids::crowds),
        ("breakers", raids::breakers),
        ("fights", fights::fights),
        ("analyze", raids::analysis),
        ("solver", solver::against_the_peer),
        ("expeditions", expeditions::runs),
        ("files", files::load_and_save),
        ("editor", files::editor_strokes),
        ("astar", astar::against_search),
        #[cfg(feature = "window")]
        ("frames", frames::crowds),
        #[cfg(feature = "window")]
        ("overlay", frames::overlay),
        #[cfg(feature = "window")]
        ("strokes", frames::editor),
        #[cfg(feature = "window")]
        ("start", frames::start_and_rest),
    ];
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            println!("\n## {name}\n");
            part(&workload);
        }
    }
}
