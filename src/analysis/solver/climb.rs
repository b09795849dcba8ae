//! Improves one sketch by trying changes to it, on seeds that keep changing so that none can be lucky for long.

use std::{collections::VecDeque, sync::Arc};

use rayon::prelude::*;

use super::{
    sketch::Sketch,
    trial::{Arena, Start, Trial},
};
use crate::raid::Snapshot;

/// A change has to do better than the sketch on this many seeds together.
const SEEDS: usize = 6;
/// The lead that a change needs, in all, to be tried on another seed, as a part of how much the sketch's own values
/// scatter. Where raids are chancy most leads are luck, and most changes go after the first seed.
const NEEDED_LEAD: f64 = 0.3;
/// So that a change which only makes the plan shorter is tried too.
const SLACK: f64 = 0.3;

/// A sketch, and how it did on its latest seeds.
pub(super) struct Climber {
    /// On the newest seed.
    pub trial: Trial,
    /// Newest first.
    values: VecDeque<(Arc<Snapshot>, f64)>,
    /// A running mean of its values on seeds that had no part in choosing it.
    pub form: f64,
}

impl Climber {
    /// Returns it with the work that it took.
    pub fn new(sketch: &Sketch, seeds: &[Arc<Snapshot>], arena: &Arena) -> (Self, u64) {
        let trial = arena.play(sketch, Start::Seed(&seeds[0]), f64::MIN, true);
        let others: Vec<_> =
            seeds[1..].iter().map(|seed| arena.play(&trial.sketch, Start::Seed(seed), f64::MIN, false)).collect();
        let all = || [&trial].into_iter().chain(&others);
        let values: VecDeque<_> = seeds.iter().cloned().zip(all().map(|it| it.value)).collect();
        let work = all().map(|it| it.work).sum();
        let form = values.iter().map(|(_, value)| value).sum::<f64>() / values.len() as f64;
        (Self { trial, values, form }, work)
    }

    /// Takes the best of the changes if it is better, and then moves on to a new seed. Returns the work that it took.
    pub fn advance(&mut self, changes: &[Sketch], new_seed: &Arc<Snapshot>, arena: &Arena) -> u64 {
        let races: Vec<_> = changes.par_iter().with_max_len(1).map(|sketch| self.race(sketch, arena)).collect();
        let work: u64 = races.iter().map(|race| race.work).sum();
        let total = |race: &Race| race.values.iter().sum::<f64>();
        let winner = races.into_iter().filter(|race| race.has_won).max_by(|a, b| total(a).total_cmp(&total(b)));
        if let Some(winner) = winner {
            self.trial.sketch = winner.sketch;
            self.values.iter_mut().zip(winner.values).for_each(|((_, value), new)| *value = new);
        }
        self.trial = arena.play(&self.trial.sketch, Start::Seed(new_seed), f64::MIN, true);
        self.values.push_front((new_seed.clone(), self.trial.value));
        self.values.truncate(SEEDS);
        self.form += (self.trial.value - self.form) / 5.0;
        work + self.trial.work
    }

    fn race(&self, change: &Sketch, arena: &Arena) -> Race {
        let mut race = Race { sketch: change.clone(), values: Vec::new(), work: 0, has_won: false };
        let count = self.values.len() as f64;
        let mean = self.values.iter().map(|(_, value)| value).sum::<f64>() / count;
        let scatter = self.values.iter().map(|(_, value)| (value - mean).abs()).sum::<f64>() / count;
        let needed = NEEDED_LEAD * scatter - SLACK;
        let mut lead = 0.0;
        for (nth, (seed, value)) in self.values.iter().enumerate() {
            let start = if nth == 0 { Start::Like(&self.trial) } else { Start::Seed(seed) };
            let trial = arena.play(&race.sketch, start, value - lead + needed, false);
            lead += trial.value - value;
            race.values.push(trial.value);
            race.work += trial.work;
            race.sketch = trial.sketch;
            if lead < needed {
                return race;
            }
        }
        // A longer plan has to earn its length.
        let added = race.sketch.0.len() as f64 - self.trial.sketch.0.len() as f64;
        Race { has_won: lead >= 0.3 * added, ..race }
    }
}

struct Race {
    sketch: Sketch,
    values: Vec<f64>,
    work: u64,
    has_won: bool,
}
