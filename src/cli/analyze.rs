//! `flowraid analyze`

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Serialize;

use super::{
    Common,
    jobs::{Jobs, progress_bar},
    json, note, print, shown_path,
};
use crate::{
    analysis::{Batch, Findings, Heat, Search, Solution, Solved},
    level::Level,
    picture::heat_png,
    source::{Error, FileKind, Output, create_folder, write_atomic},
};

const SOLVED_REPLAY: &str = "solved.replay.ron";
const BEST_REPLAY: &str = "best.replay.ron";

/// Report how a careless attacker fares, and the best attack found
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  flowraid analyze base.ron\n  flowraid analyze base.ron --raids 5000 --out report")]
pub struct Args {
    /// The level
    level: PathBuf,
    /// How many raids
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = clap::value_parser!(u32).range(1..))]
    raids: u32,
    /// Decides the seed of each raid
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How much to simulate in the search for the best attack, in whole raids; 0 for no search [default: --raids]
    #[arg(long, value_name = "N")]
    effort: Option<u32>,
    #[command(flatten)]
    jobs: Jobs,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Save heat maps and the best raids' replays in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let level = common.level(&self.level)?;
        // Before the long part, so that a bad folder wastes no time.
        if let Some(folder) = &self.out {
            create_folder(folder)?;
            let pictures = Heat::ALL.map(|heat| picture_path(folder, heat));
            let replays = [BEST_REPLAY, SOLVED_REPLAY].map(|name| folder.join(name));
            let mut outputs: Vec<_> = pictures.iter().map(|path| Output::plain(path)).collect();
            outputs.extend(replays.iter().map(|path| Output::of_kind(path, FileKind::Replay)));
            common.check_outputs(&self.level, None, &outputs)?;
        }
        let pool = self.jobs.pool()?;
        let search = Search { effort: self.effort.unwrap_or(self.raids), seed: self.seed, ..Search::default() };
        let bar = progress_bar(u64::from(self.raids) + u64::from(search.effort));
        let mut batch = Batch::new(level.clone(), self.seed);
        let solution = pool.install(|| {
            batch.run(0..self.raids, || bar.inc(1), || false)?;
            let go_on = |spent: u32| {
                bar.set_position(u64::from(self.raids) + u64::from(spent));
                true
            };
            (search.effort > 0).then(|| search.run(&level, go_on)).transpose()
        });
        bar.finish_and_clear();
        let solution = solution?;
        let report = Report { careless: batch.findings(), solved: solution.as_ref().map(|it| it.results) };
        if self.json {
            print(json(&report))?;
        } else {
            let solved = report.solved.map(|solved| format!("\n\n{solved}")).unwrap_or_default();
            print(format_args!("{}: {}{solved}", level.title(), report.careless))?;
        }
        self.out.map_or(Ok(()), |folder| save(&folder, &level, &batch, solution))
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    careless: Findings,
    #[serde(skip_serializing_if = "Option::is_none")]
    solved: Option<Solved>,
}

fn picture_path(folder: &Path, heat: Heat) -> PathBuf {
    folder.join(format!("{}.png", heat.name()))
}

fn save(folder: &Path, level: &Arc<Level>, batch: &Batch, solution: Option<Solution>) -> Result<(), Error> {
    for heat in Heat::ALL {
        let title = format!("{}: {} in {} raids", level.title(), heat.name(), batch.raids());
        write_atomic(&picture_path(folder, heat), &heat_png(level, &batch.heat(heat), &title, heat.unit())?)?;
    }
    batch.best_replay()?.save(&folder.join(BEST_REPLAY))?;
    note(format_args!("Saved traffic.png, deaths.png, breaches.png and {BEST_REPLAY} in {}", shown_path(folder)));
    if let Some(solution) = solution {
        solution.replay(level)?.save(&folder.join(SOLVED_REPLAY))?;
        note(format_args!("Saved the best plan's raid there as {SOLVED_REPLAY}"));
    }
    Ok(())
}
