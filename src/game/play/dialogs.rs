//! The menu within a raid, and the result at its end.

use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut, Resource, Update};
use bevy_egui::egui::*;

use super::{Follow, debugger::Debugger, reset, way_back};
use crate::{
    game::{
        hud::{
            RootUi, pressed,
            theme::{self, Tone},
        },
        messages::{Go, Outbox, RaidRequest},
        playback::{AFTERGLOW, Playback},
        scene::{Art, icons},
    },
    raid::{Ending, Order::Surrender},
    replay::Replay,
};

/// Ticks from the end of a raid until its result shows, and then between its stars.
const RESULT_DELAY: f32 = 24.0;
const STAR_DELAY: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>().add_systems(Update, reset::<Dialogs>.in_set(Follow));
}

#[derive(Resource, Default)]
pub(super) struct Dialogs {
    pub shows_menu: bool,
    /// Whether the result has been put away, to look at the map.
    hides_result: bool,
}

pub(super) fn show(
    ui: Res<RootUi>,
    mut playback: ResMut<Playback>,
    mut dialogs: ResMut<Dialogs>,
    debugger: Res<Debugger>,
    mut art: ResMut<Art>,
    mut outbox: Outbox,
) {
    let ctx = ui.ctx();
    let retry = playback.request().map(|request| RaidRequest { overlay: debugger.is_open, ..request.clone() });
    let has_result = playback.raid().is_over() && retry.is_some();
    dialogs.hides_result &= has_result;
    if dialogs.shows_menu && has_result {
        *dialogs = Dialogs::default();
        playback.skip_afterglow();
    }
    let afterglow = playback.afterglow().filter(|&ticks| ticks >= RESULT_DELAY && !dialogs.hides_result);
    if dialogs.shows_menu {
        let dialog = theme::dialog(ctx, "raid menu", |ui| menu(ui, &mut playback, retry, &mut outbox));
        dialogs.shows_menu = !dialog.inner && !dialog.should_close();
    } else if let Some((afterglow, retry)) = afterglow.zip(retry) {
        let dialog = theme::dialog(ctx, "result", |ui| result(ui, &playback, afterglow, retry, &mut art, &mut outbox));
        dialogs.hides_result = dialog.should_close() && afterglow >= AFTERGLOW;
    } else if pressed(ctx, Key::Escape) {
        dialogs.shows_menu = true;
        ctx.request_repaint();
    }
}

/// Returns whether it should close.
fn menu(ui: &mut Ui, playback: &mut Playback, retry: Option<RaidRequest>, outbox: &mut Outbox) -> bool {
    ui.set_width(230.0);
    let column = ui.vertical_centered(|ui| {
        ui.heading("Paused");
        let item = |ui: &mut Ui, text, tone| theme::sized_button(ui, text, tone, vec2(230.0, 42.0)).clicked();
        let mut closes = item(ui, "Resume", Tone::Go);
        if let Some(retry) = retry {
            if item(ui, "Retry", Tone::Plain) || theme::answered(ui, Key::R) {
                outbox.go(Go::Play(retry));
            }
            if item(ui, "Surrender", Tone::Danger) {
                closes = playback.give(Surrender).is_ok();
            }
        }
        if item(ui, "Keys and settings", Tone::Plain) {
            outbox.show_help();
        }
        if item(ui, "Leave", Tone::Plain) {
            outbox.go(way_back(playback));
        }
        closes
    });
    column.inner
}

fn result(ui: &mut Ui, playback: &Playback, afterglow: f32, retry: RaidRequest, art: &mut Art, outbox: &mut Outbox) {
    let raid = playback.raid();
    let score = raid.score();
    let next = retry.level.next().filter(|_| playback.stars() > 0);
    let width = if next.is_some() { 4.0 } else { 3.0 } * 127.0 - 7.0;
    ui.set_width(width);
    ui.vertical_centered(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(width, 160.0), Sense::hover());
        let (verdict, colour) = match score.stars() {
            _ if playback.is_altered() => ("Sandbox raid", theme::SKY),
            0 => ("Defeat", theme::BAD),
            3 => ("Total victory!", theme::GOLD),
            _ => ("Victory!", theme::GOLD),
        };
        theme::outlined(ui.painter(), rect.center_top(), Align2::CENTER_TOP, verdict, 38.0, colour);
        let earned = ((afterglow - RESULT_DELAY) / STAR_DELAY).min(playback.stars().into());
        icons::stars(ui.painter(), art, rect.center_bottom() - vec2(0.0, 52.0), 92.0, earned);
        let time = raid.now() - score.started_at.unwrap_or(raid.now());
        ui.heading(format!("{}% destroyed in {time}", score.destruction()));
        ui.weak(match score.ending {
            _ if playback.is_altered() => "Once a raid is rewound or altered, it earns no more stars.",
            _ if !playback.stars_count() => "With a plan, other rules or another wall cost, stars are not kept.",
            Some(Ending::OutOfTime) => "Time ran out.",
            Some(Ending::OutOfTroops) => "No troop that can fight is left.",
            Some(Ending::Surrendered) => "You surrendered.",
            Some(Ending::CutOff) => "Your troops cannot reach what is left.",
            _ => "Not a building stands.",
        });
    });
    ui.add_space(10.0);
    if playback.is_playtest()
        && playback.stars() == 3
        && theme::sized_button(ui, "Keep as the solution", Tone::Go, vec2(width, 44.0)).clicked()
    {
        Replay::of(raid).to_plan().map(|plan| outbox.keep_solution(plan)).unwrap_or_else(|error| outbox.error(error));
        outbox.go(way_back(playback));
    }
    ui.horizontal(|ui| {
        let item = |ui: &mut Ui, text, tone, key| {
            theme::sized_button(ui, text, tone, vec2(120.0, 44.0)).clicked() || theme::answered(ui, key)
        };
        if item(
            ui,
            if playback.is_playtest() { "Edit" } else { "Leave" },
            Tone::Plain,
            if playback.is_playtest() { Key::P } else { Key::M },
        ) {
            outbox.go(way_back(playback));
        }
        if item(ui, "Replay", Tone::Plain, Key::W) {
            outbox.go(Go::watch(Replay::of(raid)));
        }
        if item(ui, "Retry", if next.is_some() { Tone::Plain } else { Tone::Go }, Key::R) {
            outbox.go(Go::Play(retry));
        }
        if let Some(next) = next.filter(|_| item(ui, "Next level", Tone::Go, Key::Enter)) {
            outbox.go(Go::Play(RaidRequest::of(next)));
        }
    });
}
