//! `flowraid analyze`

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Common, json, note, print, shown_path};
use crate::{
    analysis::{Batch, Heat},
    level::Level,
    picture::heat_png,
    source::{Error, FileKind, Output, create_folder, write_atomic},
};

const BEST_REPLAY: &str = "best.replay.ron";

/// Run many automatic raids and report on the base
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
    /// How many threads; the result is the same [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    jobs: Option<u16>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Save heat maps and the best attack's replay in this folder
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
            let replay = folder.join(BEST_REPLAY);
            let mut outputs: Vec<_> = pictures.iter().map(|path| Output::plain(path)).collect();
            outputs.push(Output::of_kind(&replay, FileKind::Replay));
            common.check_outputs([&self.level], &outputs)?;
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build();
        let pool = pool.map_err(|cause| Error::new(format!("cannot start the threads: {cause}")))?;
        let style =
            ProgressStyle::with_template("{bar:40} {pos}/{len} raids, {eta} left").expect("the template is valid");
        let bar = ProgressBar::new(self.raids.into()).with_style(style);
        let mut batch = Batch::new(level.clone(), self.seed);
        let outcome = pool.install(|| batch.run(0..self.raids, || bar.inc(1), || false));
        bar.finish_and_clear();
        outcome?;
        let findings = batch.findings();
        if self.json { print(json(&findings)) } else { print(format_args!("{}: {findings}", level.title())) }?;
        self.out.map_or(Ok(()), |folder| save(&folder, &level, &batch))
    }
}

fn picture_path(folder: &Path, heat: Heat) -> PathBuf {
    folder.join(format!("{}.png", heat.name()))
}

fn save(folder: &Path, level: &Level, batch: &Batch) -> Result<(), Error> {
    for heat in Heat::ALL {
        let title = format!("{}: {} in {} raids", level.title(), heat.name(), batch.raids());
        write_atomic(&picture_path(folder, heat), &heat_png(level, &batch.heat(heat), &title, heat.unit())?)?;
    }
    batch.best_replay()?.save(&folder.join(BEST_REPLAY))?;
    note(format_args!("Saved traffic.png, deaths.png, breaches.png and {BEST_REPLAY} in {}", shown_path(folder)));
    Ok(())
}
