//! The keys, and the settings.

use bevy::prelude::{App, IntoScheduleConfigs, Local, MessageReader, MessageWriter, Res, ResMut};
use bevy_egui::{EguiPrimaryContextPass, egui::*};

use crate::{
    game::{
        hud::{
            FullScreen, Paint, RootUi, shortcut,
            theme::{self, Tone},
        },
        messages::{Notice, ShowHelp},
        storage::SavedProgress,
    },
    progress::Settings,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Paint::Above));
}

/// A key that starts with `^` goes with the system's modifier for commands.
const KEYS: [(&str, &[(&str, &str)]); 3] = [
    (
        "Raiding",
        &[
            ("Click", "Deploy; hold or drag to pour"),
            ("1 to 0, X", "Pick a card, or the next"),
            ("H", "The hero's ability"),
            ("Right drag", "Pan; also W A S D, trackpad"),
            ("Wheel", "Zoom; also pinch, PgUp, PgDn"),
            ("C", "Frame the base"),
            ("Space", "Pause"),
            ("- and +", "Speed"),
            ("Esc", "Surrender, retry or leave"),
            ("F1, F11", "This page, full screen"),
        ],
    ),
    (
        "Fields and replays",
        &[
            ("F", "The field debugger"),
            ("V", "Isometric or top-down"),
            ("Hover", "A point's sums and route"),
            ("Click", "Ask a troop why"),
            (", and .", "One tick back or on"),
            ("N", "To the next change"),
            ("T", "Take a replay over"),
        ],
    ),
    (
        "Editor",
        &[
            ("Q, E", "Select, erase"),
            ("B, L, O", "Brush, line, rectangle"),
            ("T, Z", "Wall, rock or water; zone"),
            ("1 to 5, - +", "Level"),
            ("X, Y, R", "Flip, flip, rotate"),
            ("M", "Mirror symmetry"),
            ("^Z, Y", "Undo, redo"),
            ("^X, C, V", "Cut, copy, paste"),
            ("^S", "Save"),
            ("P", "Playtest, and come back"),
        ],
    ),
];

/// Shows the help over any screen, if it has been asked for.
fn show(
    ui: Res<RootUi>,
    mut requests: MessageReader<ShowHelp>,
    mut progress: ResMut<SavedProgress>,
    mut full_screen: ResMut<FullScreen>,
    mut notices: MessageWriter<Notice>,
    mut is_open: Local<bool>,
) {
    if ui.input(|input| input.key_pressed(Key::F8)) {
        let mut settings = progress.settings();
        settings.volumes.muted ^= true;
        progress.set_settings(settings);
        notices.write(Notice::Passing(if settings.volumes.muted { "Sound off" } else { "Sound on" }.into()));
    }
    *is_open |= requests.read().count() > 0;
    if !*is_open {
        return;
    }
    let ctx = ui.ctx();
    let mut settings = progress.settings();
    let dialog = theme::dialog(ctx, "help", |ui| {
        ui.set_width((ctx.content_rect().width() - 80.0).clamp(100.0, 830.0));
        ui.heading("Keys and settings");
        ui.label(
            "Half the buildings, the town hall and all the buildings earn a star each. The clock starts with your first troop.",
        );
        let room = ctx.content_rect().size() - vec2(80.0, 250.0);
        ScrollArea::both().max_width(room.x).max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                KEYS.into_iter().for_each(|(title, keys)| _ = ui.vertical(|ui| key_table(ui, title, keys)))
            })
        });
        ui.separator();
        ui.horizontal(|ui| {
            ui.label("Interface size");
            for scale in [*Settings::SCALES.start(), 1.0, 1.25, *Settings::SCALES.end()] {
                ui.selectable_value(&mut settings.interface_scale, scale, format!("{:.0}%", scale * 100.0));
            }
            ui.checkbox(&mut settings.route_preview, "Preview routes");
            ui.checkbox(&mut full_screen.0, "Full screen");
        });
        ui.horizontal(|ui| {
            for (name, volume) in [("Effects", &mut settings.volumes.effects), ("Music", &mut settings.volumes.music)] {
                ui.label(name);
                ui.add(Slider::new(volume, 0..=100).step_by(10.0).suffix("%"));
            }
            ui.checkbox(&mut settings.volumes.muted, "Mute (F8)");
            ui.checkbox(&mut settings.shakes, "Shake the map");
        });
        theme::button(ui, "Close", Tone::Go).clicked()
    });
    *is_open = !dialog.inner && !dialog.should_close();
    progress.set_settings(settings);
}

fn key_table(ui: &mut Ui, title: &str, keys: &[(&str, &str)]) {
    theme::section(ui, title);
    Grid::new(title).spacing([10.0, 2.0]).show(ui, |ui| {
        for (key, meaning) in keys {
            ui.colored_label(theme::SKY, key.strip_prefix('^').map_or((*key).into(), shortcut));
            ui.label(format!("{meaning}    "));
            ui.end_row();
        }
    });
}
