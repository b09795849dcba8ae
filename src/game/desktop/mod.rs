//! The real window on the user's desktop: opening it, its size, its pace and closing it.

mod capture;
mod geometry;
mod interrupt;
mod timing;

use std::panic;

use bevy::{
    app::TerminalCtrlCHandlerPlugin, asset::AssetEventSystems, core_pipeline::tonemapping::Tonemapping,
    ecs::schedule::SingleThreadedExecutor, log::LogPlugin, prelude::*, render::RenderPlugin, winit::WinitSettings,
};
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};

pub use self::capture::Capture;
use self::geometry::Geometry;
use super::{hud, messages::Background, storage::DataFolder};

/// An app with a window, or why there can be none. A screenshot is always of the usual size.
pub fn open_window(folder: &DataFolder, capture: Option<Capture>, background: &Background) -> Result<App, String> {
    let geometry = capture.is_none().then(|| Geometry::load(folder, background));
    let mut app = with_bevy_plugins(geometry::first_window(geometry.as_ref()))?;
    app.insert_resource(WinitSettings::desktop_app())
        // Otherwise a new glyph or sprite would reach the renderer a frame after the mesh that uses it.
        .configure_sets(PostUpdate, AssetEventSystems.after(EguiPostUpdateSet::PostProcessOutput))
        .add_systems(Startup, spawn_camera)
        .add_plugins((hud::input_plugin, capture::plugin, geometry::plugin, interrupt::plugin, timing::plugin));
    if let Some(geometry) = geometry {
        app.insert_resource(geometry);
    }
    if let Some(capture) = capture {
        app.insert_resource(capture);
    }
    Ok(app)
}

pub fn run(mut app: App) -> AppExit {
    // The systems are few and short, so handing them to other threads costs more than it saves.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.run()
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
}

/// Bevy panics when it finds no display or no graphics adapter, and offers no way to ask first.
fn with_bevy_plugins(window: Window) -> Result<App, String> {
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { level: bevy::log::Level::ERROR, filter: "wgpu_hal=off".into(), ..default() })
        .disable::<TerminalCtrlCHandlerPlugin>();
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
        match message.unwrap_or_default() {
            it if it.contains("GPU") => {
                "no graphics adapter was found; install a Vulkan, Metal or DirectX driver".into()
            }
            it if it.contains("event loop") => "no display was found".into(),
            it => it.into(),
        }
    })
}
