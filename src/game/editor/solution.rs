//! The level's stored solution: keeping one, and telling when an edit has broken it.

use std::sync::Arc;

use bevy::prelude::{MessageReader, MessageWriter, ResMut};
use bevy_egui::egui::*;

use super::{Editor, EditorIo, analyst::News};
use crate::{
    game::{
        hud::theme,
        messages::{Go, KeepSolution, Notice, Outbox},
    },
    level::{Document, Layout},
    replay::{Plan, Replay, SOLUTION_SEED},
    source::Error,
};

pub(super) fn keep_playtests(
    mut requests: MessageReader<KeepSolution>,
    mut editor: ResMut<Editor>,
    mut notices: MessageWriter<Notice>,
) {
    for KeepSolution(plan) in requests.read() {
        let document = &mut editor.document;
        document.change(Layout { solution: plan.entries(document.rules()), ..Layout::clone(document.layout()) }, false);
        notices.write(Notice::Passing("Kept as the level's solution".into()));
    }
}

/// The solution's orders with the map moved under them by so many tiles; as they were, if they are broken anyway.
pub(super) fn shifted(document: &Document, (x, y): (i32, i32)) -> Vec<String> {
    let plan = document
        .draft()
        .level()
        .and_then(|level| Plan::solution_of(&level))
        .ok()
        .flatten()
        .filter(|_| (x, y) != (0, 0));
    plan.map_or_else(|| document.layout().solution.clone(), |plan| plan.shifted(x, y).entries(document.rules()))
}

fn watch(document: &Document, outbox: &mut Outbox) -> Result<(), Error> {
    let level = Arc::new(document.draft().level()?);
    if let Some(plan) = Plan::solution_of(&level)? {
        outbox.go(Go::watch(Replay::of(&plan.play(&level, SOLUTION_SEED)?)));
    }
    Ok(())
}

/// How the solution fares, and what can be done with it.
pub(super) fn panel(ui: &mut Ui, layout: &mut Layout, document: &Document, news: &News, io: &mut EditorIo) {
    if layout.solution.is_empty() {
        ui.weak("None yet. Win a playtest and keep it, or keep the best attack from Analysis.");
        return;
    }
    match news.solution_faults.as_deref().map(|faults| faults.first()) {
        None => ui.weak("Running it.."),
        Some(None) => ui.colored_label(theme::GOOD, format!("Its {} orders earn three stars.", layout.solution.len())),
        Some(Some(fault)) => ui.colored_label(theme::BAD, theme::sentence(fault)),
    };
    ui.horizontal(|ui| {
        if ui.button("Watch it").clicked() {
            watch(document, &mut io.outbox).unwrap_or_else(|error| io.outbox.error(error));
        }
        if ui.button("Remove it").clicked() {
            layout.solution.clear();
        }
    });
}
