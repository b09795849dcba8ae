//! `flowraid solve`

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{
    Common,
    jobs::{Jobs, progress_bar},
    note, print, shown_path,
};
use crate::{
    analysis::{Objective, Search},
    level::{Document, Layout, SaveError},
    replay::{Plan, SOLUTION_SEED},
    source::Error,
};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Search for the best attack, and print it as a plan
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flowraid solve base.ron > attack.ron\n  flowraid play base.ron --plan attack.ron\n  flowraid solve base.ron --goal smallest\n\nCtrl-C ends the search, and prints the best plan so far."
)]
pub struct Args {
    /// The level
    level: PathBuf,
    /// What to look for
    #[arg(long, value_enum, default_value_t)]
    goal: Objective,
    /// How much to simulate, in whole raids
    #[arg(long, value_name = "N", default_value_t = Search::USUAL_EFFORT, value_parser = clap::value_parser!(u32).range(1..))]
    effort: u32,
    /// Decides what is tried
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the plan into the level as its `solution`, if it earns three stars
    #[arg(long)]
    keep: bool,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let level = common.level(&self.level)?;
        let document = self.keep.then(|| open_to_keep(&self.level, common)).transpose()?;
        // Without a handler, Ctrl-C still ends the program. So does a second one.
        let _ = ctrlc::set_handler(|| {
            if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        let search = Search { objective: self.goal, effort: self.effort, seed: self.seed, start: None };
        let bar = progress_bar(self.effort.into());
        let go_on = |spent: u32| {
            bar.set_position(spent.into());
            !IS_INTERRUPTED.load(Ordering::Relaxed)
        };
        let solution = self.jobs.pool()?.install(|| search.run(&level, go_on));
        bar.finish_and_clear();
        let solution = solution?;
        print(solution.plan.to_ron(&level.rules).trim_end())?;
        if IS_INTERRUPTED.load(Ordering::Relaxed) {
            note("The search was interrupted.");
        }
        note(solution.results);
        document.map_or(Ok(()), |document| keep(&solution.plan, document, &self.level))
    }
}

fn open_to_keep(path: &Path, common: &Common) -> Result<Document, Error> {
    if !path.is_file() || common.rules.is_some() || common.wall_cost.is_some() {
        return Err(Error::new("--keep needs a level file, played by its own rules and wall cost"));
    }
    Document::open(Some(path.into()), &common.rule_book()?)
}

fn keep(plan: &Plan, mut document: Document, path: &Path) -> Result<(), Error> {
    let stars = plan.play(&Arc::new(document.draft().level()?), SOLUTION_SEED)?.score().stars();
    if stars < 3 {
        return Err(Error::new(format!("the plan was not kept: on seed {SOLUTION_SEED} it earns {stars} of 3 stars")));
    }
    document.change(Layout { solution: plan.entries(document.rules()), ..Layout::clone(document.layout()) }, false);
    match document.save(path, false) {
        Ok(()) => note(format_args!("Kept as the solution of {}", shown_path(path))),
        Err(SaveError::ChangedOnDisk) => {
            return Err(Error::new("the plan was not kept: the level changed during the search"));
        }
        Err(SaveError::Failed(error)) => return Err(error),
    }
    Ok(())
}
