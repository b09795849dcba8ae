//! Intervals hold the truth as often as they claim to.

use flowraid::analysis::{Batch, Estimate};
use rand::seq::IndexedRandom;

use crate::maps;

#[test]
fn an_interval_of_a_mean_holds_the_true_one_at_any_number_of_raids_however_lopsided_they_are() {
    let rng = &mut maps::seeded(4);
    let populations =
        [[1, 1, 1, 1], [0, 0, 1, 9], [1, 0, 0, 49], [30, 1, 0, 1], [0, 12, 1, 0], [1, 0, 0, 1], [0, 3, 5, 2]];
    for weights in populations {
        let stars: Vec<u32> = (0..4).flat_map(|stars| vec![stars; weights[stars as usize]]).collect();
        let truth = f64::from(stars.iter().sum::<u32>()) / stars.len() as f64;
        for raids in [1, 2, 5, 20, 100, 400] {
            let estimates: Vec<_> = (0..1_000)
                .map(|_| Estimate::mean((0..raids).map(|_| *stars.choose(rng).unwrap()).collect(), 3))
                .collect();
            let held = estimates.iter().filter(|it| (it.low..=it.high).contains(&truth)).count();
            assert!(held >= 930, "{held} of 1,000 at {raids} raids of {weights:?}");
            assert!(raids < 400 || estimates.iter().all(|it| it.high - it.low < 0.31), "{weights:?}");
        }
    }
}

#[test]
fn a_symmetric_base_seldom_has_sides_that_differ_and_its_intervals_hold_its_mean() {
    let level = maps::load("tests/cases/symmetric.ron");
    let findings = |seed| {
        let mut batch = Batch::new(level.clone(), seed);
        batch.run(0..20, || (), || false).unwrap();
        batch.findings()
    };
    let all: Vec<_> = (0..100).map(findings).collect();
    assert!(all.iter().filter(|it| it.sides_differ).count() <= 5);
    assert!(all.iter().all(|it| it.sides_differ || it.weakest_side.is_none()));
    let truth = all.iter().map(|it| it.mean_stars.mean).sum::<f64>() / 100.0;
    assert!(all.iter().filter(|it| (it.mean_stars.low..=it.mean_stars.high).contains(&truth)).count() >= 93);
}
