//! `flowraid plan`

use std::path::PathBuf;

use super::print;
use crate::{
    replay::Replay,
    source::{Error, Source},
};

/// Print a replay's orders as a plan
#[derive(clap::Args)]
#[command(after_help = "Example:\n  flowraid plan raid.replay.ron > attack.plan.ron")]
pub struct Args {
    /// The replay file
    replay: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<(), Error> {
        let replay = Replay::parse(&Source::read(&self.replay)?)?;
        let plan = replay.to_plan()?.to_ron(&replay.level().rules);
        print(format_args!("// Played with --seed {}.\n{}", replay.seed(), plan.trim_end()))
    }
}
