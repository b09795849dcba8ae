//! The loot taken so far, shown during an expedition's raid.

use bevy::prelude::{App, IntoScheduleConfigs, Local, Res, ResMut, resource_exists};
use bevy_egui::{EguiPrimaryContextPass, egui::*};

use super::Journey;
use crate::{
    expedition::loot_taken,
    game::{
        hud::{Paint, RootUi, theme},
        playback::Playback,
        scene::{Art, icons},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Paint::Above).run_if(resource_exists::<Playback>));
}

fn show(ui: Res<RootUi>, playback: Res<Playback>, journey: Res<Journey>, mut art: ResMut<Art>, mut all: Local<u32>) {
    // The run has moved on by the time that the result is shown.
    *all = journey.run().and_then(|run| run.raid()).map_or(*all, |raid| raid.loot);
    if playback.is_final() {
        Area::new("takings".into()).fixed_pos([8.0, 92.0]).interactable(false).show(ui.ctx(), |ui| {
            theme::card().inner_margin(Margin::symmetric(10, 3)).show(ui, |ui| {
                ui.horizontal(|ui| {
                    icons::inline(ui, &mut art, "loot", 28.0);
                    ui.label(
                        RichText::new(loot_taken(playback.raid(), *all).to_string()).size(21.0).color(theme::GOLD),
                    );
                    ui.weak(format!("of {}", *all));
                })
            })
        });
    }
}
