//! The start and the end of each frame of the interface.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use super::{pressed, theme};
use crate::game::{
    messages::{Go, Outbox},
    storage::SavedProgress,
};

/// The size that screens are laid out for, in logical pixels.
pub const USUAL_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

pub(super) fn plugin(app: &mut App) {
    let painting = (Paint::Prepare, Paint::Screen, Paint::Above, Paint::Finish).chain();
    app.init_resource::<WindowTitle>()
        .init_resource::<Backdrop>()
        .init_resource::<FullScreen>()
        .configure_sets(EguiPrimaryContextPass, painting.run_if(resource_exists::<RootUi>))
        .add_systems(EguiPrimaryContextPass, begin.before(Paint::Prepare))
        .add_systems(EguiPrimaryContextPass, (window_input.in_set(Paint::Above), end.after(Paint::Finish)));
}

/// The order in which a frame is drawn.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    Prepare,
    Screen,
    /// What may lie over any screen.
    Above,
    /// Once all is drawn.
    Finish,
}

/// The whole window, for a screen to lay its panels out in. It exists only during [`Paint`].
#[derive(Resource, Deref, DerefMut)]
pub struct RootUi(egui::Ui);

/// What the title bar says before the game's name. A screen sets it in every frame.
#[derive(Resource, Default)]
pub struct WindowTitle(pub String);

/// The colour behind all that is drawn, if not the meadow's. A screen sets it in every frame.
#[derive(Resource, Default)]
pub struct Backdrop(pub Option<egui::Color32>);

#[derive(Resource, Default)]
pub struct FullScreen(pub bool);

fn begin(
    mut commands: Commands,
    mut contexts: EguiContexts,
    progress: Res<SavedProgress>,
    window: Single<&Window>,
    mut has_theme: Local<bool>,
) {
    let Ok(ctx) = contexts.ctx_mut() else { return };
    if !std::mem::replace(&mut *has_theme, true) {
        theme::apply(ctx);
    }
    // Scaled in steps, so that resizing does not redraw every glyph at every size.
    let fit = (window.size() / USUAL_SIZE).min_element();
    let fit = if fit > 1.0 { 1.0 + (fit - 1.0) * 0.7 } else { fit.max(0.8) };
    ctx.set_zoom_factor((fit * progress.settings().interface_scale * 10.0).round() / 10.0);
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    commands.insert_resource(RootUi(egui::Ui::new(ctx.clone(), "window".into(), builder)));
}

fn window_input(ui: Res<RootUi>, mut full_screen: ResMut<FullScreen>, mut outbox: Outbox) {
    if let Some(file) = ui.input(|input| input.raw.dropped_files.first().cloned()) {
        outbox.go(Go::Open(file.path().into()));
    }
    if pressed(ui.ctx(), egui::Key::F1) {
        outbox.show_help();
    }
    if ui.input(|input| input.key_pressed(egui::Key::F11)) {
        full_screen.0 = !full_screen.0;
        ui.ctx().request_repaint();
    }
}

fn end(
    mut commands: Commands,
    mut title: ResMut<WindowTitle>,
    mut backdrop: ResMut<Backdrop>,
    mut window: Single<&mut Window>,
    mut clear: ResMut<ClearColor>,
) {
    commands.remove_resource::<RootUi>();
    let [red, green, blue, _] = backdrop.0.take().unwrap_or(theme::MEADOW).to_array();
    clear.0 = Color::srgb_u8(red, green, blue);
    let title = std::mem::take(&mut title.0);
    let title = if title.is_empty() { "Flowraid".into() } else { format!("{title} - Flowraid") };
    if window.title != title {
        window.title = title;
    }
}
