//! The frame of a menu: a bar along the top, and the rest.

use bevy_egui::egui::{self, Align2, Key, Ui};

use super::{
    WindowTitle, pressed,
    theme::{self, Tone},
};
use crate::game::messages::{Go, Menu, Outbox};

/// A menu's top bar, with its name and the way back. Returns the bar.
pub fn header(ui: &mut Ui, title: &mut WindowTitle, outbox: &mut Outbox, name: &str) -> egui::Rect {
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
pub fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().fill(theme::WELL).inner_margin(16);
    egui::CentralPanel::no_frame().frame(frame).show(ui, contents);
}
