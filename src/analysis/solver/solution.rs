//! What a search found, and how it does on seeds that the search never saw.

use std::{fmt, sync::Arc};

use serde::Serialize;

use super::trial::Trial;
use crate::{
    analysis::{Estimate, Moments},
    level::Level,
    replay::{Plan, Replay},
    rules::{Rules, Ticks},
    source::Error,
};

pub struct Solution {
    pub plan: Plan,
    pub results: Solved,
    /// The fresh seed whose raid is in the middle of them, from worst to best.
    pub typical_seed: u64,
}

impl Solution {
    /// The plan's raid on its [typical seed](Self::typical_seed).
    pub fn replay(&self, level: &Arc<Level>) -> Result<Replay, Error> {
        Ok(Replay::of(&self.plan.play(level, self.typical_seed)?))
    }
}

/// Means over fresh seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Solved {
    pub stars: f64,
    /// In percent.
    pub destruction: f64,
    pub seconds: f64,
    pub seeds: u32,
    /// On how many of them it earned three stars.
    pub three_stars: u32,
    /// The troops and spells that it deploys.
    pub deployed: u32,
    /// The room that they take.
    pub housing: u32,
    #[serde(skip)]
    intervals: [Estimate; 2],
}

impl Solved {
    pub(super) fn of(trials: &[Trial], rules: &Rules) -> Self {
        let stars: Moments = trials.iter().map(|it| it.score.stars().into()).collect();
        let destruction: Moments = trials.iter().map(|it| it.score.destruction()).collect();
        let ticks: Moments = trials.iter().map(|it| it.length.0).collect();
        Self {
            stars: stars.mean(),
            destruction: destruction.mean(),
            seconds: ticks.mean() / f64::from(Ticks::PER_SECOND),
            seeds: trials.len() as u32,
            three_stars: trials.iter().filter(|it| it.score.stars() == 3).count() as u32,
            deployed: trials.first().map_or(0, |it| it.sketch.squads().map(|squad| squad.count).sum()),
            housing: trials.first().map_or(0, |it| it.sketch.housing(rules)),
            intervals: [Estimate::mean(stars, 3), Estimate::mean(destruction, 100)],
        }
    }

    /// What to say beside the figures, so that nobody takes the best found for the best there is.
    pub fn caveat(&self) -> &'static str {
        if self.three_stars == 0 {
            "No three-star plan was found. That does not show that there is none."
        } else {
            "A longer search may find a better one."
        }
    }
}

impl fmt::Display for Solved {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { seconds, seeds, three_stars, deployed, housing, intervals: [stars, destruction], .. } = self;
        writeln!(out, "The best plan found, on {seeds} seeds that the search never saw\n")?;
        writeln!(out, "Stars a raid     {stars:.2}\nDestruction, %   {destruction}")?;
        writeln!(out, "Three stars      on {three_stars} of {seeds}\nMean time        {seconds:.0} s")?;
        write!(out, "Deployed         {deployed} troops and spells, in {housing} housing\n{}", self.caveat())
    }
}
