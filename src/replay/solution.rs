//! The plan that a level carries as proof that it can be won.

use std::sync::Arc;

use super::{Plan, orders};
use crate::{
    level::{Level, Lint, RulesFor, root},
    source::{Error, Problem, Reader, Report, Source},
};

/// The seed on which a solution has to earn three stars. The window plays every level with it.
pub const SOLUTION_SEED: u64 = 0;

impl Plan {
    /// A level's `solution`, if it has one, or what keeps the orders from being given.
    pub fn solution_of(level: &Level) -> Result<Option<Self>, Error> {
        if level.layout.solution.is_empty() {
            return Ok(None);
        }
        let reader = Reader::new(&level.source);
        let list = root(&reader).and_then(|root| root.get("solution"));
        Ok(reader.finish(Some(list.map(|list| orders::read(list, level, false))))?.0)
    }
}

/// Why a level's solution does not earn three stars; nothing if it does, or if there is none.
pub fn solution_faults(level: &Arc<Level>) -> Vec<Problem> {
    let outcome =
        Plan::solution_of(level).and_then(|plan| plan.map(|plan| plan.play(level, SOLUTION_SEED)).transpose());
    let message = match outcome.map(|raid| raid.map(|raid| raid.score())) {
        Ok(Some(score)) if score.stars() < 3 => {
            format!("the solution earns {} of 3 stars, and destroys {}%", score.stars(), score.destruction())
        }
        Ok(_) => return Vec::new(),
        Err(Error::Invalid(report)) => {
            return report.problems().iter().map(|problem| problem.clone().within("the solution is broken")).collect();
        }
        Err(Error::Other(cause)) => format!("the solution cannot be run: {cause}"),
    };
    let reader = Reader::new(&level.source);
    let place = root(&reader).and_then(|root| root.as_written("solution")).map(|(key, _)| key);
    vec![
        Problem::warning(place.unwrap_or_default(), message)
            .help("play the level again, or run `flowraid solve --keep`"),
    ]
}

/// Like [`Level::check`], and runs its solution too.
pub fn check_level(source: &Source, rules: &impl RulesFor) -> Result<(Arc<Level>, Report), Error> {
    let (level, warnings) = Level::check(source, rules)?;
    let level = Arc::new(level);
    let faults =
        solution_faults(&level).into_iter().filter_map(|fault| Lint::BrokenSolution.raise(fault, &level.layout));
    let warnings = warnings.with(faults);
    Ok((level, warnings))
}
