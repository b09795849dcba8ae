//! `--screenshot`: saves a picture of the window and exits.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::RequestRedraw,
};
use bevy_egui::EguiContexts;

use crate::{
    game::scene::Art,
    source::{Error, write_atomic},
};

/// Frames for fonts to load and panels to find their size.
const SETTLING_FRAMES: u32 = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, capture.run_if(resource_exists::<Capture>));
}

type Outcome = Arc<OnceLock<Result<(), Error>>>;

#[derive(Resource)]
pub struct Capture {
    path: PathBuf,
    frames: u32,
    outcome: Outcome,
}

impl Capture {
    pub fn new(path: PathBuf) -> Self {
        Self { path, frames: 0, outcome: default() }
    }

    /// Holds the result once there is one, and outlives the window.
    pub fn outcome(&self) -> Outcome {
        self.outcome.clone()
    }
}

fn capture(mut commands: Commands, mut capture: ResMut<Capture>, art: Res<Art>, mut contexts: EguiContexts) {
    // Otherwise the picture could catch a panel fading in.
    if let Ok(ctx) = contexts.ctx_mut() {
        ctx.all_styles_mut(|style| style.animation_time = 0.0);
    }
    commands.write_message(RequestRedraw);
    if !art.is_sharp() {
        return;
    }
    capture.frames += 1;
    if capture.frames == SETTLING_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(
            |shot: On<ScreenshotCaptured>, capture: Res<Capture>, mut commands: Commands| {
                capture.outcome.get_or_init(|| save(&shot.image, &capture.path));
                commands.write_message(AppExit::Success);
            },
        );
    }
}

fn save(image: &Image, path: &Path) -> Result<(), Error> {
    let failed = || Error::new(format!("cannot make a PNG of the window for {}", path.display()));
    let mut pixels = image.clone().try_into_dynamic().map_err(|_| failed())?.into_rgba8();
    pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    let (width, height) = pixels.dimensions();
    let png = tiny_skia::PixmapRef::from_bytes(&pixels, width, height).and_then(|it| it.encode_png().ok());
    write_atomic(path, &png.ok_or_else(failed)?)
}
