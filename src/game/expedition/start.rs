//! Choosing the seed of a new expedition.

use bevy::prelude::{Local, Res, ResMut};
use bevy_egui::egui::*;

use super::{Journey, journey::Page, scouts::todays_seed};
use crate::game::{
    hud::{
        RootUi, WindowTitle,
        page::{body, header},
        theme::{self, Tone},
    },
    messages::{Outbox, fresh_seed},
    scene::{Art, icons},
    storage::SavedProgress,
};

const WIDTH: f32 = 560.0;

pub(super) fn show(
    mut ui: ResMut<RootUi>,
    progress: Res<SavedProgress>,
    mut journey: ResMut<Journey>,
    mut art: ResMut<Art>,
    mut title: ResMut<WindowTitle>,
    mut outbox: Outbox,
    mut typed: Local<String>,
) {
    if journey.page != Page::Start {
        return;
    }
    header(&mut ui, &mut title, &mut outbox, "Expedition");
    let mut chosen = None;
    body(&mut ui, |ui| {
        theme::centred_card(ui, WIDTH, |ui| {
            explain(ui, &journey, &mut art);
            ui.add_space(10.0);
            chosen = seeds(ui, &mut typed);
            if progress.best_expedition() > 0 {
                ui.horizontal(|ui| {
                    icons::inline(ui, &mut art, "trophy", 26.0);
                    ui.label(format!("Your best score is {}.", progress.best_expedition()));
                });
            }
        })
    });
    if let Some(Err(error)) = chosen.map(|seed| journey.set_out(seed)) {
        outbox.error(error);
    }
}

fn explain(ui: &mut Ui, journey: &Journey, art: &mut Art) {
    let terms = &journey.terms;
    let lines = [
        (
            "fortress",
            format!("Lead one army through {} raids. The last is a fortress: take its town hall.", terms.stages.len()),
        ),
        ("skull", "The dead stay dead. Troops that you keep back, or pull out by retreating, march on.".into()),
        ("loot", "Break mines and stores for loot, and spend it on recruits, levels and new kinds.".into()),
        (
            "flag",
            format!(
                "{} raids without a star end the run. There are no retries, but you can stop at any time.",
                terms.defeats
            ),
        ),
    ];
    for (icon, text) in lines {
        ui.horizontal(|ui| {
            icons::inline(ui, art, icon, 42.0);
            ui.add(Label::new(RichText::new(text).size(16.0)).wrap());
        });
    }
}

/// Returns the seed that was chosen.
fn seeds(ui: &mut Ui, typed: &mut String) -> Option<u64> {
    let today = theme::sized_button(ui, "Today's expedition", Tone::Go, vec2(WIDTH, 60.0))
        .on_hover_text(format!("Seed {}: everyone has the same bases today.", todays_seed()));
    let mut chosen = today.clicked().then(todays_seed);
    ui.horizontal(|ui| {
        if theme::sized_button(ui, "A random one", Tone::Plain, vec2(210.0, 44.0)).clicked() {
            chosen = Some(fresh_seed());
        }
        ui.add_space(10.0);
        let field = TextEdit::singleline(typed).hint_text("A friend's seed").char_limit(30).margin(8);
        let is_entered = ui.add_sized([200.0, 38.0], field).lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        let seed = typed.trim().parse().ok();
        let go = ui.add_enabled_ui(seed.is_some(), |ui| {
            theme::sized_button(ui, "Set out", Tone::Plain, vec2(ui.available_width(), 44.0))
        });
        if go.inner.clicked() || is_entered {
            chosen = seed;
        }
    });
    if !typed.trim().is_empty() && typed.trim().parse::<u64>().is_err() {
        ui.colored_label(theme::BAD, format!("A seed is a whole number, such as {}.", todays_seed()));
    }
    chosen
}
