//! The window: menus, raids, the field debugger and the editor. Nothing here affects a raid except by giving it orders.
//!
//! Everything is drawn by egui, the map as a few batched meshes, so one input model covers the map and the panels.

mod editor;
mod hud;
mod overlay;
mod play;
mod scene;
mod screens;
mod shell;

use std::{panic, path::PathBuf};

use bevy::{
    asset::AssetEventSystems, core_pipeline::tonemapping::Tonemapping, ecs::schedule::SingleThreadedExecutor,
    log::LogPlugin, prelude::*, render::RenderPlugin, window::WindowResolution, winit::WinitSettings,
};
use bevy_egui::{EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};

use self::shell::{Screen, Shell};
use crate::{lattice::WallCost, rules::Ticks, source::Error};

/// What the window shows first.
pub enum Start {
    Menu,
    Play { level: PathBuf, plan: Option<PathBuf>, seed: u64, overlay: bool, screenshot: Option<(PathBuf, Ticks)> },
    Edit(PathBuf),
    Watch(PathBuf),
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

/// The order in which a frame is drawn.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Paint {
    Prepare,
    Screen,
    Above,
}

/// Runs until the window is closed. `complain` shows an error on the terminal as well as in the window.
pub fn run(launch: Launch, complain: fn(&Error)) -> Result<(), Failure> {
    let (shell, capture) = Shell::new(launch, complain).map_err(Failure::Other)?;
    let mut app = open_window()?;
    let outcome = capture.as_ref().map(shell::Capture::outcome);
    app.insert_resource(shell)
        .insert_resource(WinitSettings::desktop_app())
        .init_state::<Screen>()
        // Otherwise a new glyph or sprite would reach the renderer a frame after the mesh that uses it.
        .configure_sets(PostUpdate, AssetEventSystems.after(EguiPostUpdateSet::PostProcessOutput))
        .configure_sets(EguiPrimaryContextPass, (Paint::Prepare, Paint::Screen, Paint::Above).chain())
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off, Tonemapping::None)))
        .add_plugins((shell::plugin, screens::plugin, play::plugin, editor::plugin));
    // These systems are few and short, so handing them to other threads costs more than it saves.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    if let Some(capture) = capture {
        app.insert_resource(capture);
    }
    let exit = app.run();
    match outcome.map(|outcome| outcome.get().cloned()) {
        Some(Some(result)) => result.map_err(Failure::Other),
        Some(None) => Err(Failure::Other(Error::new("the window closed before the screenshot was taken"))),
        None if exit.is_error() => Err(Failure::Other(Error::new("the window closed on an error"))),
        None => Ok(()),
    }
}

/// Bevy panics when it finds no display or no graphics adapter, and offers no way to ask first.
fn open_window() -> Result<App, Failure> {
    let window = Window { title: "Flowraid".into(), resolution: WindowResolution::new(1280, 720), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { level: bevy::log::Level::ERROR, filter: "wgpu_hal=off".into(), ..default() });
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let app = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let mut app = App::new();
        app.add_plugins((plugins, EguiPlugin { bindless_mode_array_size: None }));
        app
    }));
    panic::set_hook(usual_hook);
    app.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Failure::NoWindow(match message.unwrap_or_default() {
            it if it.contains("GPU") => {
                "no graphics adapter was found; install a Vulkan, Metal or DirectX driver".into()
            }
            it if it.contains("event loop") => "no display was found".into(),
            it => it.into(),
        })
    })
}
