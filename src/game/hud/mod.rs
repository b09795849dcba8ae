//! The look of the interface, the frame that screens draw in, and their input.

mod clipboard;
mod fonts;
mod frame;
mod input;
mod keyboard;
mod notices;
pub mod page;
mod pointer;
pub mod theme;
pub mod widgets;

use bevy::prelude::App;

pub use self::{
    clipboard::Clipboard,
    frame::{Backdrop, FullScreen, Paint, RootUi, USUAL_SIZE, WindowTitle},
    input::{Gestures, Touch, is_behind_dialog, pressed, presses, shortcut, times_pressed},
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((clipboard::plugin, frame::plugin, fonts::plugin, notices::plugin));
}

/// Mends what bevy_egui passes on from a real window.
pub(super) fn input_plugin(app: &mut App) {
    app.add_plugins((keyboard::plugin, pointer::plugin));
}
