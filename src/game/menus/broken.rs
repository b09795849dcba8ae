//! What shows when a file does not load, until a save puts it right.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::game::{
    hud::{
        Paint, RootUi, WindowTitle,
        page::{body, header},
        theme,
    },
    messages::{Background, Go, LoadFailure, Outbox, Screen},
    storage::{RulesChanged, Watch},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BrokenFiles>()
        .add_systems(Update, retry_on_save.run_if(in_state(Screen::Broken)))
        .add_systems(OnExit(Screen::Broken), |mut files: ResMut<BrokenFiles>| files.0.clear())
        .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(Screen::Broken)));
}

#[derive(Resource, Default)]
struct BrokenFiles(Vec<Watch>);

fn retry_on_save(
    failure: Res<LoadFailure>,
    background: Res<Background>,
    mut files: ResMut<BrokenFiles>,
    mut rules_changes: MessageReader<RulesChanged>,
    mut outbox: Outbox,
) {
    let saves = files.0.iter().filter(|watch| watch.was_saved()).count() + rules_changes.read().count();
    if failure.is_changed() {
        files.0 = match &failure.retry {
            Go::Play(request) => request.files().map(|path| Watch::new(path, &background)).collect(),
            Go::Edit(Some(path)) => vec![Watch::new(path, &background)],
            _ => Vec::new(),
        };
    }
    if saves > 0 {
        outbox.go(failure.retry.clone());
    }
}

fn show(mut ui: ResMut<RootUi>, failure: Res<LoadFailure>, mut title: ResMut<WindowTitle>, mut outbox: Outbox) {
    header(&mut ui, &mut title, &mut outbox, "The file has errors");
    body(&mut ui, |ui| {
        ui.heading("Fix them in your text editor and save: it opens here by itself.");
        theme::error_text_within(ui, &failure.error.to_string(), ui.available_height() - 20.0);
    });
}
