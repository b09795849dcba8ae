//! How a run ended, and its score.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::*;

use super::{Journey, journey::Page, road::road};
use crate::{
    expedition::{Expedition, Fate},
    game::{
        hud::{
            RootUi, WindowTitle,
            page::{body, header},
            theme::{self, Tone},
        },
        messages::Outbox,
        scene::{Art, icons},
        storage::SavedProgress,
    },
};

const WIDTH: f32 = 560.0;

pub(super) fn show(
    mut ui: ResMut<RootUi>,
    progress: Res<SavedProgress>,
    mut journey: ResMut<Journey>,
    mut art: ResMut<Art>,
    mut title: ResMut<WindowTitle>,
    mut outbox: Outbox,
) {
    let Some(run) = journey.run().filter(|_| journey.page == Page::Ending).cloned() else { return };
    let Some(fate) = run.fate() else { return };
    header(&mut ui, &mut title, &mut outbox, &format!("Expedition {}", run.seed()));
    title.0 = format!("Expedition {}: score {}", run.seed(), run.total_score());
    body(&mut ui, |ui| {
        theme::centred_card(ui, WIDTH, |ui| {
            ui.vertical_centered(|ui| verdict(ui, fate, &mut art));
            road(ui, &run, WIDTH, &mut art);
            ui.separator();
            score(ui, &run, progress.best_expedition());
            ui.horizontal(|ui| {
                let mut button =
                    |text, tone| theme::sized_button(ui, text, tone, vec2(WIDTH / 3.0 - 5.0, 46.0)).clicked();
                match [
                    button("Copy the result", Tone::Plain),
                    button("Same seed again", Tone::Plain),
                    button("New expedition", Tone::Go),
                ] {
                    [true, ..] => {
                        ui.ctx().copy_text(format!("Flowraid expedition {}: {} points", run.seed(), run.total_score()))
                    }
                    [_, true, _] => journey.set_out(run.seed()).unwrap_or_else(|error| outbox.error(error)),
                    [.., true] => journey.put_aside(),
                    _ => {}
                }
            });
        })
    });
}

fn verdict(ui: &mut Ui, fate: Fate, art: &mut Art) {
    let (icon, headline, story) = match fate {
        Fate::Won => (
            "trophy",
            "The fortress has fallen!",
            "The carts are full, and the long road home is downhill all the way.",
        ),
        Fate::Repulsed => ("fortress", "The fortress stands", "You came the whole way, and its town hall held."),
        Fate::Routed => {
            ("flag", "The army turns for home", "Too many raids have won nothing, and no one will march further.")
        }
        Fate::Spent => ("skull", "No one is left", "The last troops have fallen, and there is no loot to hire more."),
    };
    icons::inline(ui, art, icon, 84.0);
    ui.label(RichText::new(headline).size(32.0).color(if fate == Fate::Won { theme::GOLD } else { theme::BAD }));
    ui.weak(story);
}

fn score(ui: &mut Ui, run: &Expedition, best: u32) {
    let mut row = |name: &str, points: u32, size: f32| {
        let text = |text: String| RichText::new(text).size(size);
        Sides::new().show(
            ui,
            |ui| ui.label(text(name.into())),
            |ui| ui.label(text(points.to_string()).color(theme::GOLD)),
        );
    };
    run.score().into_iter().filter(|&(_, points)| points > 0).for_each(|(name, points)| row(name, points, 16.0));
    let total = run.total_score();
    row(
        &if total >= best && total > 0 { "Score: your best".into() } else { format!("Score (your best is {best})") },
        total,
        24.0,
    );
}
