//! The window: menus, raids, the field debugger and the editor. Nothing here affects a raid except by giving it orders.
//!
//! Everything is drawn by egui, the map as a few batched meshes, so one input model covers the map and the panels.
//! A folder uses only those before it in [`add_plugins`], and the screens never use each other.

mod desktop;
mod editor;
mod expedition;
mod grid;
mod hud;
mod menus;
mod messages;
mod overlay;
mod play;
mod playback;
mod scene;
mod sound;
mod storage;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{prelude::*, state::app::StatesPlugin, window::ExitCondition};

use self::{
    desktop::Capture,
    messages::{Background, Go, LevelChoice, Menu, RaidRequest, Trip},
    scene::Art,
    storage::{DataFolder, LoadedRules},
};
use crate::{
    field::GridField,
    lattice::WallCost,
    level::Campaign,
    replay::Replay,
    rules::Ticks,
    source::{Error, Source},
};

/// What the tests that run without a display reach into. None of it is a stable interface.
#[doc(hidden)]
pub mod parts {
    pub use super::{
        editor::{Command, Editor, EditorIo},
        expedition::Journey,
        grid::Board,
        hud::{Clipboard, Gestures, presses},
        messages::{Go, KeepSolution, LevelChoice, Menu, RaidRequest, Screen},
        playback::{Playback, RaidEvent, TakeOver},
        sound::{Cue, Mixer, Note, Request, Tune},
    };
}

/// What the window shows first.
pub enum Start {
    Menu,
    Play { level: PathBuf, plan: Option<PathBuf>, seed: u64, overlay: bool, screenshot: Option<(PathBuf, Ticks)> },
    Edit(PathBuf),
    Watch { replay: PathBuf, overlay: bool },
    Grid { name: String, field: Box<GridField>, goals: Vec<IVec2> },
}

/// What the command line asked for.
pub struct Launch {
    pub start: Start,
    pub rules: Option<PathBuf>,
    pub wall_cost: Option<WallCost>,
}

/// Why the window did not do what was asked.
pub enum Failure {
    /// There is no display or no graphics adapter.
    NoWindow(String),
    Other(Error),
}

/// Runs until the window is closed. `complain` shows an error on the terminal as well as in the window.
pub fn run(launch: Launch, complain: fn(&Error)) -> Result<(), Failure> {
    let loaded = Loaded::new(launch, complain).map_err(Failure::Other)?;
    let folder = DataFolder::of_user();
    let capture = loaded.screenshot.clone().map(Capture::new);
    let outcome = capture.as_ref().map(Capture::outcome);
    let mut app = desktop::open_window(&folder, capture, &loaded.background).map_err(Failure::NoWindow)?;
    add_plugins(&mut app, loaded, folder);
    if outcome.is_none() {
        app.insert_resource(sound::Speaker::connected());
    }
    let exit = desktop::run(app);
    match outcome.map(|outcome| outcome.get().cloned()) {
        Some(Some(result)) => result.map_err(Failure::Other),
        Some(None) => Err(Failure::Other(Error::new("the window closed before the screenshot was taken"))),
        None if exit.is_error() => Err(Failure::Other(Error::new("the window closed on an error"))),
        None => Ok(()),
    }
}

/// The whole game but for its drawing, with its data in `data_folder`. Each `update` is a frame.
#[doc(hidden)]
pub fn without_window(launch: Launch, data_folder: &Path) -> Result<App, Error> {
    let loaded = Loaded::new(launch, |_| ())?;
    let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, no_window));
    add_plugins(&mut app, loaded, DataFolder::at(data_folder));
    Ok(app)
}

fn add_plugins(app: &mut App, loaded: Loaded, folder: DataFolder) {
    app.insert_resource(Art::new(loaded.rules.folder()))
        .insert_resource(loaded.rules)
        .insert_resource(loaded.background)
        .insert_resource(Trip::to(loaded.first))
        .insert_resource(folder)
        .add_plugins((messages::plugin, storage::plugin, hud::plugin, sound::plugin, scene::plugin, playback::plugin))
        .add_plugins((menus::plugin, play::plugin, editor::plugin, expedition::plugin, grid::plugin));
}

/// What is read before any window opens.
struct Loaded {
    background: Background,
    rules: LoadedRules,
    first: Go,
    screenshot: Option<PathBuf>,
}

impl Loaded {
    /// Fails on what no later save of a file could put right.
    fn new(Launch { start, rules, wall_cost }: Launch, complain: fn(&Error)) -> Result<Self, Error> {
        let background = Background::new(complain);
        rules.as_deref().map_or(Ok(()), must_exist)?;
        let rules = LoadedRules::new(rules, wall_cost, &background);
        let (first, screenshot) = match start {
            Start::Menu => (Go::Menu(Menu::Title), None),
            Start::Watch { replay, overlay } => {
                (Go::Watch { replay: Box::new(Replay::parse(&Source::read(&replay)?)?), overlay }, None)
            }
            Start::Grid { name, field, goals } => (Go::Grid { name, field, goals }, None),
            Start::Edit(path) => (Go::Edit(Some(path)), None),
            Start::Play { level, plan: None, screenshot: None, .. } if level.is_dir() => {
                (Go::Campaign(Arc::new(Campaign::open(&level)?)), None)
            }
            Start::Play { level, plan, seed, overlay, screenshot } => {
                let shipped = Campaign::shipped();
                let level = match shipped.position_of(&level) {
                    Some(place) => LevelChoice::Campaign(Arc::new(shipped), place),
                    None if level.is_dir() => {
                        return Err(Error::new("--plan and --screenshot need one level, not a folder"));
                    }
                    None => must_exist(&level).map(|()| LevelChoice::File(level))?,
                };
                plan.as_deref().map_or(Ok(()), must_exist)?;
                let (screenshot, posed_at) = screenshot.unzip();
                let request = RaidRequest { plan, seed, overlay, posed_at, ..RaidRequest::of(level) };
                if screenshot.is_some() {
                    playback::load(&request, &rules)?;
                }
                (Go::Play(request), screenshot)
            }
        };
        Ok(Self { background, rules, first, screenshot })
    }
}

fn must_exist(path: &Path) -> Result<(), Error> {
    path.metadata().map(drop).map_err(|cause| Error::io("read", path, &cause))
}
