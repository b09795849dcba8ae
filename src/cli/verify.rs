//! `flowraid verify`

use std::path::PathBuf;

use super::{print, sim::RaidResult};
use crate::{
    replay::Replay,
    source::{Error, Source},
};

/// Rerun a replay, and fail at the first tick found to differ
#[derive(clap::Args)]
#[command(after_help = "A replay holds its own level and rules.\n\nExample:\n  flowraid verify raid.replay.ron")]
pub struct Args {
    /// The replay file
    replay: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<(), Error> {
        let name = self.replay.display();
        match Replay::parse(&Source::read(&self.replay)?)?.verify()? {
            (_, Some(divergence)) => Err(Error::new(format!("{name}: {divergence}"))),
            (raid, None) => print(format_args!("{name}: ok, it plays out as recorded\n{}", RaidResult::of(&raid))),
        }
    }
}
