//! The window's size and full-screen mode: fitted to the monitor, and remembered between runs.

use std::path::PathBuf;

use bevy::{
    prelude::*,
    window::{Monitor, PrimaryMonitor, WindowMode, WindowResolution},
};
use serde::{Deserialize, Serialize};

use crate::{
    game::{
        hud::{FullScreen, USUAL_SIZE},
        messages::Background,
        storage::{BackgroundWriter, DataFolder},
    },
    source::{Error, FileKind, Reader, Source, create_folder, to_ron, write_atomic},
};

const FORMAT: u32 = 1;
/// A remembered window is never smaller than this.
const SMALLEST: Vec2 = Vec2::new(640.0, 360.0);
const LARGEST: Vec2 = Vec2::splat(8_192.0);
/// What a title bar and a task bar or dock may take from the monitor.
const FURNITURE: Vec2 = Vec2::new(0.0, 110.0);

pub(super) fn plugin(app: &mut App) {
    let systems = (fit_to_monitor, switch_mode, remember).chain();
    app.add_systems(Update, systems.run_if(resource_exists::<Geometry>));
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Window", deny_unknown_fields)]
struct WindowFile {
    format: u32,
    /// In logical pixels, when not in full screen. `None` until the user resizes the window.
    size: Option<(u32, u32)>,
    full_screen: bool,
}

#[derive(Resource)]
pub struct Geometry {
    saved: WindowFile,
    /// The size that the window was given once the monitor was known.
    fitted: Option<UVec2>,
    path: Result<PathBuf, Error>,
    writer: BackgroundWriter,
}

impl Geometry {
    /// A file that cannot be read holds nothing that would be missed, so it is only logged.
    pub fn load(folder: &DataFolder, background: &Background) -> Self {
        let path = folder.path("window.ron");
        let read = |path: &PathBuf| {
            let source = Source::read(path)?;
            let reader = Reader::new(&source);
            reader.derive::<WindowFile>(FileKind::WindowSettings, FORMAT).ok_or_else(|| reader.error())
        };
        let saved = path.as_ref().ok().filter(|path| path.exists()).map(read);
        let saved = saved.and_then(|it| it.map_err(|error| background.log(&error)).ok());
        Self {
            saved: WindowFile { format: FORMAT, ..saved.unwrap_or_default() },
            fitted: None,
            path,
            writer: BackgroundWriter::new("the window's size cannot be remembered", background),
        }
    }

    fn remembered_size(&self) -> Option<Vec2> {
        self.saved.size.map(|size| UVec2::from(size).as_vec2().clamp(SMALLEST, LARGEST))
    }
}

pub fn first_window(geometry: Option<&Geometry>) -> Window {
    let size = geometry.and_then(Geometry::remembered_size).unwrap_or(USUAL_SIZE).as_uvec2();
    Window { title: "Flowraid".into(), resolution: WindowResolution::new(size.x, size.y), ..default() }
}

/// Only the window manager knows how much of the monitor is free, so a window that may not fit is maximised.
fn fit_to_monitor(
    mut geometry: ResMut<Geometry>,
    mut window: Single<&mut Window>,
    mut full_screen: ResMut<FullScreen>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
) {
    if geometry.fitted.is_some() {
        return;
    }
    let mut size = window.size();
    if let Some((monitor, _)) = monitors.iter().max_by_key(|&(_, is_primary)| is_primary) {
        let room = monitor.physical_size().as_vec2() / window.scale_factor();
        size = geometry.remembered_size().unwrap_or(USUAL_SIZE.max(room * 2.0 / 3.0)).min(room).round();
        window.resolution.set(size.x, size.y);
        if (size + FURNITURE).cmpgt(room).any() {
            window.set_maximized(true);
        }
    }
    geometry.fitted = Some(size.as_uvec2());
    full_screen.0 = geometry.saved.full_screen;
}

fn switch_mode(mut window: Single<&mut Window>, full_screen: Res<FullScreen>) {
    let mode =
        if full_screen.0 { WindowMode::BorderlessFullscreen(MonitorSelection::Current) } else { WindowMode::Windowed };
    if window.mode != mode {
        window.mode = mode;
    }
}

fn remember(mut geometry: ResMut<Geometry>, window: Single<&Window>, full_screen: Res<FullScreen>) {
    let size = window.size().round().as_uvec2();
    let mut now = WindowFile { full_screen: full_screen.0, ..geometry.saved };
    // A minimised window has no size on Windows.
    if !full_screen.0 && size.min_element() > 0 && geometry.fitted.replace(size) != Some(size) {
        now.size = Some(size.into());
    }
    if std::mem::replace(&mut geometry.saved, now) != now {
        let path = geometry.path.clone();
        geometry.writer.submit(move || {
            let path = path?;
            path.parent().map_or(Ok(()), create_folder)?;
            write_atomic(&path, to_ron(&now).as_bytes())
        });
    }
}
