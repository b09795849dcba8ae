//! Searches for the best attack. `docs/solver.md` explains how.
//!
//! All chance is drawn on one thread, and work is counted in ticks, so the answer depends on neither the machine nor
//! the number of threads.

mod armies;
mod climb;
mod ideas;
mod sites;
mod sketch;
mod solution;
mod trial;

use std::sync::Arc;

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

pub use self::solution::{Solution, Solved};
use self::{
    climb::Climber,
    ideas::Ideas,
    sketch::Sketch,
    trial::{Arena, Start, Trial},
};
use crate::{
    level::Level,
    raid::{Raid, Snapshot},
    replay::Plan,
    source::Error,
};

/// The share of the effort that has been spent by the end of scouting, which tries sketches made from nothing.
const SCOUTING: f64 = 0.12;
/// How many sketches climb in each later stage, and the share of the effort that has been spent by its end.
const STAGES: [(usize, f64); 4] = [(8, 0.30), (4, 0.48), (2, 0.66), (1, 0.96)];
/// The sketches that are made before any of them is tried.
const BATCH: usize = 6;
/// How many of the last sketches the best is picked from, and on how many more seeds.
const FINALISTS: usize = 6;
const FINAL_SEEDS: usize = 24;
const FRESH_SEEDS: u64 = 40;

/// What makes one three-star plan better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Objective {
    /// Stars, then destruction, then speed
    #[default]
    Best,
    /// The quickest three stars
    Quickest,
    /// Three stars with the least housing deployed
    Smallest,
}

#[derive(Clone, Debug)]
pub struct Search {
    pub objective: Objective,
    /// How much to simulate, in whole raids.
    pub effort: u32,
    pub seed: u64,
    /// A plan to start from, which may have been made for another version of the level.
    pub start: Option<Plan>,
}

impl Default for Search {
    fn default() -> Self {
        Self { objective: Objective::Best, effort: Self::USUAL_EFFORT, seed: 0, start: None }
    }
}

impl Search {
    pub const USUAL_EFFORT: u32 = 3_600;

    /// Runs on every thread of the current pool. `go_on` is told the effort spent, and can end the search early.
    pub fn run(&self, level: &Arc<Level>, go_on: impl FnMut(u32) -> bool) -> Result<Solution, Error> {
        if Raid::new(level.clone(), 0)?.ledger().zone().points().next().is_none() {
            return Err(Error::new(format!("{}: the level has no room to deploy a troop", level.source.name())));
        }
        let own_army = level.layout.cards();
        let level = &armies::with_every_army(level);
        let mut searcher = Searcher {
            search: self,
            arena: Arena::new(level, self.objective),
            ideas: Ideas::new(level, own_army, Xoshiro256PlusPlus::seed_from_u64(self.seed)),
            work: 0,
            raid_length: None,
            is_stopped: false,
            go_on,
        };
        let climbers = searcher.scout();
        let finalists = searcher.climb(climbers);
        let best = searcher.pick(finalists);
        Ok(searcher.prove(&best))
    }
}

struct Searcher<'a, F> {
    search: &'a Search,
    arena: Arena,
    ideas: Ideas,
    /// The ticks simulated so far.
    work: u64,
    /// The mean ticks of the first raids, which is one unit of effort.
    raid_length: Option<u64>,
    is_stopped: bool,
    go_on: F,
}

impl<F: FnMut(u32) -> bool> Searcher<'_, F> {
    /// Whether less than this share of the effort has been spent.
    fn has_effort(&mut self, share: f64) -> bool {
        let spent = self.work as f64 / self.raid_length.unwrap_or(1).max(1) as f64;
        self.is_stopped = self.is_stopped || !(self.go_on)(spent as u32);
        !self.is_stopped && spent < share * f64::from(self.search.effort)
    }

    /// The search's seeds have their top bit set, and the fresh ones never have.
    fn new_seed(&mut self) -> Arc<Snapshot> {
        self.arena.seed(self.ideas.rng.next_u64() | 1 << 63)
    }

    fn try_all(&mut self, sketches: &[Sketch], seed: &Arc<Snapshot>, floor: f64) -> Vec<Trial> {
        let arena = &self.arena;
        let trials: Vec<_> =
            sketches.par_iter().map(|sketch| arena.play(sketch, Start::Seed(seed), floor, false)).collect();
        self.work += trials.iter().map(|trial| trial.work).sum::<u64>();
        trials
    }

    fn scout(&mut self) -> Vec<Climber> {
        let seed = self.new_seed();
        let known = self.search.start.as_ref().map(|plan| self.ideas.adapted(plan.orders()));
        let kept = (self.search.effort as usize / 150).clamp(1, 2 * STAGES[0].0);
        let mut best: Vec<Trial> = Vec::new();
        while best.is_empty() || self.has_effort(SCOUTING) {
            let count = (self.search.effort as usize).clamp(1, if best.is_empty() { BATCH } else { 2 * BATCH });
            let sketches: Vec<_> = (0..count).map(|_| self.ideas.fresh()).collect();
            let floor = best.get(kept - 1).map_or(f64::MIN, |worst| worst.value);
            best.extend(self.try_all(&sketches, &seed, floor));
            self.raid_length.get_or_insert(self.work / count as u64);
            best.sort_by(|a, b| b.value.total_cmp(&a.value));
            best.truncate(kept);
        }
        let sketches: Vec<_> = known.into_iter().chain(best.into_iter().map(|trial| trial.sketch)).collect();
        let seeds: Vec<_> = (0..if self.has_effort(1.0) { 3 } else { 1 }).map(|_| self.new_seed()).collect();
        let arena = &self.arena;
        let (climbers, work): (Vec<_>, Vec<_>) =
            sketches.par_iter().map(|sketch| Climber::new(sketch, &seeds, arena)).unzip();
        self.work += work.into_iter().sum::<u64>();
        climbers
    }

    /// Halves the climbers stage by stage, and returns the last few sketches that the last one held.
    fn climb(&mut self, mut climbers: Vec<Climber>) -> Vec<Sketch> {
        let is_thrifty = self.search.objective == Objective::Smallest;
        let mut finalists = Vec::new();
        // A small effort is better spent on fewer.
        let most = (self.search.effort as usize / 400).max(1);
        for (count, share) in STAGES {
            climbers.sort_by(|a, b| b.form.total_cmp(&a.form));
            climbers.truncate(count.min(most));
            while self.has_effort(share) {
                let seed = self.new_seed();
                let changes: Vec<Vec<_>> = climbers
                    .iter()
                    .map(|it| (0..BATCH).map(|_| self.ideas.changed(&it.trial, is_thrifty)).collect())
                    .collect();
                let arena = &self.arena;
                self.work += climbers
                    .par_iter_mut()
                    .zip(changes)
                    .map(|(it, changes)| it.advance(&changes, &seed, arena))
                    .sum::<u64>();
                if count == 1 && finalists.last() != Some(&climbers[0].trial.sketch) {
                    finalists.push(climbers[0].trial.sketch.clone());
                    finalists.drain(..finalists.len().saturating_sub(2 * FINALISTS));
                }
            }
        }
        finalists.pop();
        let earlier = finalists.into_iter().rev().skip(1).step_by(2).take(FINALISTS - 1);
        climbers.into_iter().map(|climber| climber.trial.sketch).chain(earlier).collect()
    }

    /// The best of them on the same new seeds: by stars, and then by what else counts.
    fn pick(&mut self, mut finalists: Vec<Sketch>) -> Sketch {
        let mut totals = vec![(0, 0, 0.0); finalists.len()];
        for _ in 0..FINAL_SEEDS {
            if finalists.len() == 1 || !self.has_effort(1.0) {
                break;
            }
            let seed = self.new_seed();
            for ((stars, destroyed, value), trial) in totals.iter_mut().zip(self.try_all(&finalists, &seed, f64::MIN)) {
                *stars += u32::from(trial.score.stars());
                *destroyed += trial.score.buildings_destroyed;
                *value += match self.search.objective {
                    Objective::Best | Objective::Quickest => -f64::from(trial.length.0),
                    Objective::Smallest => -f64::from(trial.sketch.housing(&self.arena.level.rules)),
                };
            }
        }
        let is_better = |&a: &usize, &b: &usize| totals[a].partial_cmp(&totals[b]).expect("the totals are numbers");
        let best = (0..finalists.len()).rev().max_by(is_better).unwrap_or(0);
        finalists.swap_remove(best)
    }

    fn prove(&self, sketch: &Sketch) -> Solution {
        let count = if self.is_stopped { 4 } else { FRESH_SEEDS.min(self.search.effort.max(4).into()) };
        let arena = &self.arena;
        let mut trials: Vec<_> = (0..count)
            .into_par_iter()
            .map(|seed| (seed, arena.play(sketch, Start::Seed(&arena.seed(seed)), f64::MIN, false)))
            .collect();
        trials.sort_by(|(_, a), (_, b)| a.value.total_cmp(&b.value));
        let (seeds, trials): (Vec<_>, Vec<_>) = trials.into_iter().unzip();
        Solution {
            plan: Plan::of(sketch.orders()),
            results: Solved::of(&trials, &arena.level.rules),
            typical_seed: seeds[seeds.len() / 2],
        }
    }
}
