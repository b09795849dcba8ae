//! How simulated players fare on the expedition, and how long its bases take to make.

use std::{sync::Arc, time::Instant};

use flowraid::expedition::{Fate, Terms, targets};
use rayon::prelude::*;

use crate::{Workload, explorers::Explorer};

/// The terms were not tuned on these seeds.
const FIRST_SEED: u64 = 1_000;

pub fn runs(_: &Workload) {
    let terms = Arc::new(Terms::built_in());
    println!(
        "| player | runs | won | reached the fortress | raids, median | score, median |\n|---|--:|--:|--:|--:|--:|"
    );
    for (explorer, count) in [(Explorer::Careless, 20), (Explorer::Timid, 20), (Explorer::Planner(200), 12)] {
        let runs: Vec<_> =
            (0..count).into_par_iter().map(|nth| explorer.play(FIRST_SEED + nth, &terms, |_| ())).collect();
        let median = |mut figures: Vec<usize>| *figures.select_nth_unstable(runs.len() / 2).1;
        println!(
            "| {explorer:?} | {count} | {} | {} | {} | {} |",
            runs.iter().filter(|run| run.fate() == Some(Fate::Won)).count(),
            runs.iter().filter(|run| run.stage() == terms.stages.len()).count(),
            median(runs.iter().map(|run| run.stage()).collect()),
            median(runs.iter().map(|run| run.total_score() as usize).collect()),
        );
    }
    let seconds = |stage| {
        let start = Instant::now();
        targets(FIRST_SEED, stage, &terms).unwrap();
        format!("{:.2}", start.elapsed().as_secs_f64())
    };
    println!(
        "\nSeconds to make each stage's bases: {}.",
        (0..terms.stages.len()).map(seconds).collect::<Vec<_>>().join(", ")
    );
}
