//! The list of recorded raids.

use std::path::PathBuf;

use bevy::prelude::{App, IntoScheduleConfigs, OnEnter, Res, ResMut, Resource, in_state};
use bevy_egui::{EguiPrimaryContextPass, egui::*};

use super::{body, header};
use crate::game::{
    hud::{Paint, RootUi, WindowTitle, theme},
    messages::{Go, Menu, Outbox, Screen},
    storage::DataFolder,
};

const ROW: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    let screen = Screen::Menu(Menu::Replays);
    app.init_resource::<ReplayList>()
        .add_systems(OnEnter(screen), |folder: Res<DataFolder>, mut list: ResMut<ReplayList>| list.0 = folder.replays())
        .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(screen)));
}

/// The files, newest first.
#[derive(Resource, Default)]
struct ReplayList(Vec<PathBuf>);

fn show(mut ui: ResMut<RootUi>, list: Res<ReplayList>, mut title: ResMut<WindowTitle>, mut outbox: Outbox) {
    header(&mut ui, &mut title, &mut outbox, "Replays");
    body(&mut ui, |ui| {
        ui.vertical_centered(|ui| {
            let Some(folder) = list.0.first().and_then(|first| first.parent()) else {
                ui.heading("Every raid that you play is recorded here.");
                return;
            };
            ui.weak(format!("Kept in {}", folder.display()));
            ui.set_max_width(ui.available_width().min(640.0));
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, list.0.len(), |ui, rows| {
                for path in &list.0[rows] {
                    let (level, time) = describe(&path.file_name().unwrap_or_default().to_string_lossy());
                    let row = Button::new(RichText::new(level).size(16.0))
                        .right_text(RichText::new(time).color(theme::FAINT));
                    if ui.add_sized([ui.available_width(), ROW], row).clicked() {
                        outbox.go(Go::Open(path.clone()));
                    }
                }
            });
        });
    });
}

/// The level and the time in a name like `2027-01-02_134500_First-raid.replay.ron`.
fn describe(file: &str) -> (String, String) {
    let stem = file.split('.').next().unwrap_or(file);
    let dated = stem
        .split_at_checked(18)
        .and_then(|(time, level)| Some((jiff::civil::DateTime::strptime("%Y-%m-%d_%H%M%S_", time).ok()?, level)));
    dated.map_or((stem.into(), String::new()), |(time, level)| {
        (level.replace('-', " "), time.strftime("%-d %b %Y, %H:%M").to_string())
    })
}
