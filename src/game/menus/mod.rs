//! The menus.

mod broken;
mod help;
mod levels;
mod replays;
mod showpiece;
mod title;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Key, Ui};

use super::{
    hud::{
        WindowTitle, pressed,
        theme::{self, Tone},
    },
    messages::{Go, Menu, Outbox},
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((broken::plugin, help::plugin, levels::plugin, replays::plugin, title::plugin));
}

/// A menu's top bar, with its name and the way back. Returns the bar.
fn header(ui: &mut Ui, title: &mut WindowTitle, outbox: &mut Outbox, name: &str) -> egui::Rect {
    let bar = egui::Panel::top("header").frame(theme::panel()).resizable(false).show(ui, |ui| {
        if theme::button(ui, "Back", Tone::Plain).clicked() || pressed(ui.ctx(), Key::Escape) {
            outbox.go(Go::Menu(Menu::Title));
        }
    });
    theme::outlined(ui.painter(), bar.response.rect.center(), Align2::CENTER_CENTER, name, 28.0, theme::GOLD);
    title.0 = name.into();
    bar.response.rect
}

/// The rest of a menu.
fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().fill(theme::WELL).inner_margin(16);
    egui::CentralPanel::no_frame().frame(frame).show(ui, contents);
}
