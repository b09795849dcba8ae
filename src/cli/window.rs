//! The commands that open a window: the bare `flowraid`, `play`, `edit`, `watch` and `grid --view`.

use std::path::{Path, PathBuf};

use bevy::math::IVec2;
use clap::builder::TypedValueParser;

use super::Common;
use crate::{field::GridField, raid::LAST_TICK, rules::Ticks, source::Error};

/// Raid a level, or a folder of them, in a window
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flowraid play base.ron\n  flowraid play base.ron --plan attack.ron --overlay --screenshot shot.png --at 20"
)]
pub struct Play {
    /// The level, or a campaign's folder; saving a level or its rules reloads it
    level: PathBuf,
    /// Carry out this plan; you may deploy what it leaves
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Decides ties between routes, as in `sim`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Start with the field debugger open
    #[arg(long)]
    overlay: bool,
    /// Save a picture of the window and exit
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// The moment of the raid to picture
    #[arg(long, value_name = "SECONDS", requires = "screenshot", default_value = "0")]
    #[arg(value_parser = clap::builder::StringValueParser::new().try_map(moment))]
    at: Ticks,
}

fn moment(text: String) -> Result<Ticks, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LAST_TICK.seconds()).contains(seconds));
    seconds.map(Ticks::from_seconds).ok_or_else(|| format!("expected seconds from 0 to {}", LAST_TICK.seconds()))
}

/// What a command asks the window to show.
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window reads it"))]
pub enum Request<'a> {
    Menu,
    Play(&'a Play),
    Edit(&'a Path),
    Watch { replay: &'a Path, overlay: bool },
    Grid { name: &'a str, field: Box<GridField>, goals: Vec<IVec2> },
}

const WINDOWLESS: &str = "These commands need no window: check, rules, levels, field, why, grid, sim, verify, plan, solve, analyze and generate.";

#[cfg(feature = "window")]
pub fn open(request: Request, common: &Common) -> Result<(), Error> {
    use crate::game::{self, Failure, Launch, Start};

    if let Request::Play(Play { level, plan, screenshot: Some(path), .. }) = request {
        common.check_outputs(level, plan.as_deref(), &[crate::source::Output::plain(path)])?;
    }
    let start = match request {
        Request::Menu => Start::Menu,
        Request::Play(play) => Start::Play {
            level: play.level.clone(),
            plan: play.plan.clone(),
            seed: play.seed,
            overlay: play.overlay,
            screenshot: play.screenshot.clone().map(|path| (path, play.at)),
        },
        Request::Edit(level) => Start::Edit(level.into()),
        Request::Watch { replay, overlay } => Start::Watch { replay: replay.into(), overlay },
        Request::Grid { name, field, goals } => Start::Grid { name: name.into(), field, goals },
    };
    let launch = Launch { start, rules: common.rules.clone(), wall_cost: common.wall_cost };
    game::run(launch, super::complain).map_err(|failure| match failure {
        Failure::NoWindow(cause) => Error::new(format!("cannot open a window: {cause}.\n{WINDOWLESS}")),
        Failure::Other(error) => error,
    })
}

#[cfg(not(feature = "window"))]
pub fn open(_: Request, _: &Common) -> Result<(), Error> {
    Err(Error::new(format!("this build has no window: its `window` feature is off.\n{WINDOWLESS}")))
}
