//! `flowraid verify`

use std::path::PathBuf;

use super::{print, shown_path, sim::RaidResult};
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
        let name = shown_path(&self.replay);
        let replay = Replay::parse(&Source::read(&self.replay)?)?;
        let verdict = if replay.has_hashes() {
            "ok, it plays out as recorded"
        } else {
            "ok, it runs for as long as was recorded; nothing more was checked, as its hashes were of format 1"
        };
        match replay.verify()? {
            (_, Some(divergence)) => Err(Error::new(format!("{name}: {divergence}"))),
            (raid, None) => print(format_args!("{name}: {verdict}\n{}", RaidResult::of(&raid))),
        }
    }
}
