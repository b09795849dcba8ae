//! The menu within a raid, and the result at its end.

use bevy::{
    ecs::system::SystemParam,
    prelude::{App, IntoScheduleConfigs, Res, ResMut, Resource, Update},
};
use bevy_egui::egui::*;

use super::{Follow, debugger::Debugger, reset, result, show_a_way::WayFinder, way_back};
use crate::{
    game::{
        hud::{
            RootUi, pressed,
            theme::{self, Tone},
        },
        messages::{Background, Go, Outbox, RaidRequest},
        playback::{AFTERGLOW, Origin, Playback},
        scene::Art,
    },
    raid::Order::Surrender,
};

/// After this many tries that fell short, the player is offered a way to win.
const PATIENCE: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>().add_systems(Update, reset::<Dialogs>.in_set(Follow));
}

#[derive(Resource, Default)]
pub(super) struct Dialogs {
    pub shows_menu: bool,
    /// Whether the result has been put away, to look at the map.
    hides_result: bool,
}

/// The ways out of a raid, which both dialogs offer.
#[derive(SystemParam)]
pub(super) struct Exits<'w> {
    pub outbox: Outbox<'w>,
    debugger: Res<'w, Debugger>,
    origin: Res<'w, Origin>,
    finder: ResMut<'w, WayFinder>,
    background: Res<'w, Background>,
}

impl Exits<'_> {
    pub fn leave(&mut self, playback: &Playback) {
        self.outbox.go(way_back(playback, &self.origin));
    }

    pub fn retry(&mut self, request: RaidRequest) {
        self.outbox.go(Go::Play(RaidRequest { overlay: self.debugger.is_open, ..request }));
    }

    /// A button to be shown a way, once the player has earned it by failing.
    pub fn offer_a_way(&mut self, ui: &mut Ui, playback: &Playback, size: Vec2) {
        if playback.retry().is_some_and(|retry| retry.failures >= PATIENCE) && playback.raid().score().stars() < 3 {
            let text = if self.finder.is_searching() { "Looking for a way.." } else { "Show me a way" };
            if theme::sized_button(ui, text, Tone::Plain, size).clicked() && !self.finder.is_searching() {
                self.finder.start(playback.raid().level().clone(), &self.background);
            }
        }
    }
}

pub(super) fn show(
    ui: Res<RootUi>,
    mut playback: ResMut<Playback>,
    mut dialogs: ResMut<Dialogs>,
    mut art: ResMut<Art>,
    mut exits: Exits,
) {
    let ctx = ui.ctx();
    let has_result = playback.raid().is_over() && playback.request().is_some();
    dialogs.hides_result &= has_result;
    if dialogs.shows_menu && has_result {
        *dialogs = Dialogs::default();
        playback.skip_afterglow();
    }
    let afterglow = playback.afterglow().filter(|&ticks| ticks >= result::DELAY && has_result && !dialogs.hides_result);
    if dialogs.shows_menu {
        let dialog = theme::dialog(ctx, "raid menu", |ui| menu(ui, &mut playback, &mut exits));
        dialogs.shows_menu = !dialog.inner && !dialog.should_close();
    } else if let Some(afterglow) = afterglow {
        let dialog = theme::dialog(ctx, "result", |ui| result::show(ui, &playback, afterglow, &mut art, &mut exits));
        dialogs.hides_result = dialog.should_close() && afterglow >= AFTERGLOW;
    } else if pressed(ctx, Key::Escape) {
        dialogs.shows_menu = true;
        ctx.request_repaint();
    }
}

/// Returns whether it should close.
fn menu(ui: &mut Ui, playback: &mut Playback, exits: &mut Exits) -> bool {
    let size = vec2(230.0, 42.0);
    ui.set_width(size.x);
    let column = ui.vertical_centered(|ui| {
        ui.heading("Paused");
        let item = |ui: &mut Ui, text, tone| theme::sized_button(ui, text, tone, size).clicked();
        let mut closes = item(ui, "Resume", Tone::Go);
        if let Some(retry) = playback.retry().filter(|_| item(ui, "Retry", Tone::Plain) || theme::answered(ui, Key::R))
        {
            exits.retry(retry);
        }
        if playback.request().is_some()
            && item(ui, if playback.is_final() { "Retreat" } else { "Surrender" }, Tone::Danger)
        {
            closes = playback.give(Surrender).is_ok();
        }
        exits.offer_a_way(ui, playback, size);
        if item(ui, "Keys and settings", Tone::Plain) {
            exits.outbox.show_help();
        }
        if item(ui, if playback.is_final() { "Save and leave" } else { "Leave" }, Tone::Plain) {
            exits.leave(playback);
        }
        closes
    });
    column.inner
}
