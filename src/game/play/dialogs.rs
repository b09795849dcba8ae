//! The menu within a raid, and the result at its end.

use bevy_egui::egui::*;

use super::{Request, Session, session::AFTERGLOW};
use crate::{
    game::{
        hud::{
            pressed,
            theme::{self, Tone},
            widgets,
        },
        shell::{Go, Shell},
    },
    raid::{Ending, Order::Surrender},
    replay::Replay,
};

/// Ticks from the end of a raid until its result shows, and then between its stars.
const RESULT_DELAY: f32 = 24.0;
const STAR_DELAY: f32 = 8.0;

pub(super) fn show(ctx: &Context, session: &mut Session, shell: &mut Shell) {
    let has_result = session.raid.is_over() && session.request().is_some();
    if session.shows_menu && has_result {
        (session.shows_menu, session.hides_result, session.overrun) = (false, false, AFTERGLOW);
    }
    if session.shows_menu {
        let dialog = theme::dialog(ctx, "raid menu", |ui| menu(ui, session, shell));
        session.shows_menu &= !dialog.should_close();
    } else if has_result && !session.hides_result && session.overrun >= RESULT_DELAY {
        session.hides_result = theme::dialog(ctx, "result", |ui| result(ui, session, shell)).should_close()
            && session.overrun >= AFTERGLOW;
    } else if pressed(ctx, Key::Escape) {
        session.shows_menu = true;
        ctx.request_repaint();
    }
}

fn retry(session: &Session, shell: &mut Shell) {
    if let Some(request) = session.request() {
        shell.go(Go::Play(Request { overlay: session.debugger.is_open, ..request.clone() }));
    }
}

fn menu(ui: &mut Ui, session: &mut Session, shell: &mut Shell) {
    ui.set_width(230.0);
    ui.vertical_centered(|ui| {
        ui.heading("Paused");
        let item = |ui: &mut Ui, text, tone| theme::sized_button(ui, text, tone, vec2(230.0, 42.0)).clicked();
        session.shows_menu &= !item(ui, "Resume", Tone::Go);
        if session.request().is_some() {
            if item(ui, "Retry", Tone::Plain) || theme::answered(ui, Key::R) {
                retry(session, shell);
            }
            if item(ui, "Surrender", Tone::Danger) {
                session.shows_menu = session.give(Surrender).is_err();
            }
        }
        shell.shows_help |= item(ui, "Keys and settings", Tone::Plain);
        if item(ui, "Leave", Tone::Plain) {
            shell.go(Go::Back);
        }
    });
}

fn result(ui: &mut Ui, session: &mut Session, shell: &mut Shell) {
    let (score, raid) = (session.raid.score(), &session.raid);
    let next = session.request().and_then(|it| it.quarry.next()).filter(|_| session.stars() > 0);
    let width = if next.is_some() { 4.0 } else { 3.0 } * 127.0 - 7.0;
    ui.set_width(width);
    ui.vertical_centered(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(width, 160.0), Sense::hover());
        let (verdict, colour) = match score.stars() {
            _ if session.altered => ("Sandbox raid", theme::SKY),
            0 => ("Defeat", theme::BAD),
            3 => ("Total victory!", theme::GOLD),
            _ => ("Victory!", theme::GOLD),
        };
        theme::outlined(ui.painter(), rect.center_top(), Align2::CENTER_TOP, verdict, 38.0, colour);
        let earned = ((session.overrun - RESULT_DELAY) / STAR_DELAY).min(session.stars().into());
        widgets::stars(ui.painter(), &mut shell.art, rect.center_bottom() - vec2(0.0, 52.0), 92.0, earned);
        let time = raid.now() - score.started_at.unwrap_or(raid.now());
        ui.heading(format!("{}% destroyed in {time}", score.destruction()));
        ui.weak(match score.ending {
            _ if session.altered => "A raid that was rewound or altered earns no stars.",
            _ if !session.counts(shell) => "With a plan, other rules or another wall cost, stars are not kept.",
            Some(Ending::OutOfTime) => "Time ran out.",
            Some(Ending::OutOfTroops) => "Your last troop has fallen.",
            Some(Ending::Surrendered) => "You surrendered.",
            _ => "Not a building stands.",
        });
    });
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        let item = |ui: &mut Ui, text, tone, key| {
            theme::sized_button(ui, text, tone, vec2(120.0, 44.0)).clicked() || theme::answered(ui, key)
        };
        if item(
            ui,
            if session.is_from_editor() { "Edit" } else { "Leave" },
            Tone::Plain,
            if session.is_from_editor() { Key::P } else { Key::M },
        ) {
            shell.go(Go::Back);
        }
        if item(ui, "Replay", Tone::Plain, Key::W) {
            shell.go(Go::Watch(Box::new(Replay::of(&session.raid))));
        }
        if item(ui, "Retry", if next.is_some() { Tone::Plain } else { Tone::Go }, Key::R) {
            retry(session, shell);
        }
        if let Some(next) = next.filter(|_| item(ui, "Next level", Tone::Go, Key::Enter)) {
            shell.go(Go::Play(Request::of(next)));
        }
    });
}
