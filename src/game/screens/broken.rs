//! What shows when a file does not load, until a save puts it right.

use bevy::prelude::{ResMut, Resource};
use bevy_egui::EguiContexts;

use super::{body, header};
use crate::{
    game::{
        hud::theme,
        shell::{Go, Shell, Watch, root_ui},
    },
    source::Error,
};

#[derive(Resource)]
pub struct Broken {
    retry: Option<Go>,
    error: String,
    watches: Vec<Watch>,
}

impl Broken {
    pub fn new(retry: Go, error: Error, shell: &mut Shell) -> Self {
        let watches = match &retry {
            Go::Play(request) => request.files().map(|path| shell.watch(path)).collect(),
            Go::Edit(Some(path)) => vec![shell.watch(path)],
            _ => Vec::new(),
        };
        Self { retry: Some(retry), error: error.to_string(), watches }
    }
}

pub(super) fn retry_on_save(mut broken: ResMut<Broken>, mut shell: ResMut<Shell>) {
    let was_saved = shell.rules_changed || broken.watches.iter().any(Watch::was_saved);
    if let Some(retry) = broken.retry.take_if(|_| was_saved) {
        shell.go(retry);
    }
}

pub(super) fn show(mut contexts: EguiContexts, mut shell: ResMut<Shell>, broken: ResMut<Broken>) {
    let Some(mut ui) = root_ui(&mut contexts) else { return };
    header(&mut ui, &mut shell, "The file has errors");
    body(&mut ui, |ui| {
        ui.heading("Fix them in your text editor and save: it opens here by itself.");
        theme::error_text_within(ui, &broken.error, ui.available_height() - 20.0);
    });
}
