//! What the commands that run many raids share: their threads and their progress bar.

use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::source::Error;

#[derive(clap::Args)]
pub struct Jobs {
    /// How many threads; the result is the same [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn pool(&self) -> Result<ThreadPool, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build();
        pool.map_err(|cause| Error::new(format!("cannot start the threads: {cause}")))
    }
}

/// It shows only on a terminal.
pub fn progress_bar(raids: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} raids, {eta} left").expect("the template is valid");
    ProgressBar::new(raids).with_style(style)
}
