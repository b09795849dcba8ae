//! What floats along the top of a raid: stars, the clock, buttons, and a guide for the first moves.

use bevy_egui::egui::*;

use super::{
    Quarry, Session, cards,
    session::{Mode, SPEEDS},
};
use crate::{
    game::{
        hud::{
            theme::{self, Tone},
            widgets,
        },
        shell::{Go, Shell},
    },
    level::campaign,
    rules::Ticks,
};

pub(super) fn show(ctx: &Context, session: &mut Session, shell: &mut Shell) {
    let room = session.view.rect.shrink(8.0);
    let float = |name: &str, pivot: Align2, down: f32| {
        Area::new(Id::new(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&room) + vec2(0.0, down))
    };
    float("score", Align2::LEFT_TOP, 0.0).show(ctx, |ui| theme::card().show(ui, |ui| score(ui, session, shell)));
    float("buttons", Align2::RIGHT_TOP, 0.0).show(ctx, |ui| ui.horizontal(|ui| buttons(ui, session, shell)));
    if let Some(error) = &session.broken {
        float("broken", Align2::LEFT_TOP, 84.0).show(ctx, |ui| {
            theme::card().show(ui, |ui| {
                ui.colored_label(theme::GOLD, "The saved file has errors. This is the last good version.");
                theme::error_text(ui, &error.to_string());
            })
        });
    } else if let Some((advice, colour)) = advice(session) {
        let is_wide = room.width() > 1_000.0;
        float("advice", Align2::CENTER_TOP, if is_wide { 0.0 } else { 84.0 }).interactable(false).show(ctx, |ui| {
            let width = (room.width() - if is_wide { 620.0 } else { 60.0 }).clamp(60.0, 520.0);
            let text =
                ui.painter().layout(advice.chars().take(400).collect(), FontId::proportional(15.0), colour, width);
            theme::card().show(ui, |ui| ui.label(text))
        });
    }
    guide(ctx, session, shell);
}

fn score(ui: &mut Ui, session: &Session, shell: &mut Shell) {
    let (score, now) = (session.raid.score(), session.raid.now());
    let (rect, _) = ui.allocate_exact_size(vec2(250.0, 58.0), Sense::hover());
    let mut name =
        text::LayoutJob::simple_singleline(session.raid.level().title(), FontId::proportional(15.0), theme::TEXT);
    name.wrap = text::TextWrapping::truncate_at_width(rect.width());
    let painter = ui.painter();
    painter.galley(rect.min - vec2(0.0, 2.0), painter.layout_job(name), theme::TEXT);
    let row = rect.bottom() - 18.0;
    let popping = ((session.time() - session.starred_at.0 as f32 + 2.0) / 10.0).clamp(0.1, 1.0);
    let earned = f32::from(session.stars()) - 1.0 + if session.paused { 1.0 } else { popping };
    widgets::stars(painter, &mut shell.art, pos2(rect.left() + 46.0, row), 30.0, earned);
    let big = FontId::proportional(23.0);
    painter.text(
        pos2(rect.left() + 160.0, row),
        Align2::RIGHT_CENTER,
        format!("{}%", score.destruction()),
        big.clone(),
        theme::GOLD,
    );
    // Rounded up, so that the clock starts at 3:00 and the raid ends at 0:00.
    let left = score.time_left(now) + Ticks(Ticks::PER_SECOND - 1);
    shell.art.icon(painter, "clock", pos2(rect.left() + 186.0, row), 24.0);
    painter.text(
        pos2(rect.right(), row),
        Align2::RIGHT_CENTER,
        left,
        big,
        if left < Ticks::secs(31) { theme::BAD } else { theme::TEXT },
    );
}

fn buttons(ui: &mut Ui, session: &mut Session, shell: &mut Shell) {
    let text_button = |ui: &mut Ui, text: &str, width: f32, tone: Tone, tip: &str| {
        theme::sized_button(ui, text, tone, vec2(width, 34.0)).on_hover_text(tip).clicked()
    };
    ui.spacing_mut().item_spacing.x = 4.0;
    if !super::timeline::is_shown(session) {
        let (icon, tone) = if session.paused { ("play", Tone::Go) } else { ("pause", Tone::Plain) };
        session.paused ^= widgets::icon_button(ui, &mut shell.art, icon, tone, "Pause (Space)");
        if text_button(ui, &format!("{}×", SPEEDS[session.speed]), 52.0, Tone::Plain, "Speed (- and +)") {
            session.speed = if (2..4).contains(&session.speed) { session.speed + 1 } else { 2 };
        }
    }
    if text_button(
        ui,
        "Field",
        60.0,
        if session.debugger.is_open { Tone::Go } else { Tone::Plain },
        "The flow-field debugger (F)",
    ) {
        session.toggle_debugger();
    }
    if session.is_from_editor() && text_button(ui, "Edit", 54.0, Tone::Go, "Back to the editor (P)") {
        shell.go(Go::Back);
    }
    session.shows_menu |= text_button(ui, "Menu", 62.0, Tone::Plain, "Surrender, retry or leave (Esc)");
}

fn is_first_raid(session: &Session) -> bool {
    matches!(session.request().map(|it| &it.quarry), Some(Quarry::Campaign(level)) if campaign::key(level) == "first-raid")
}

fn advice(session: &Session) -> Option<(String, Color32)> {
    let (raid, deployed) = (&session.raid, session.raid.troops_deployed());
    let text = match &session.mode {
        Mode::Watching { .. } => {
            let divergence = session.divergence()?;
            let tense =
                if raid.now() < divergence.0 { "From the red mark on, this will not be" } else { "This is no longer" };
            return Some((format!("{tense} the raid that was recorded: {divergence}."), theme::BAD));
        }

        _ if session.debugger.is_open || raid.is_over() || session.hand.is_posed => return None,
        _ if raid.orders() == (&[][..], &[][..]) => raid.level().layout.hint.clone(),
        _ if !is_first_raid(session) => return None,
        _ if deployed < 5 => "Hold the button, or drag, to pour troops.".into(),
        _ if session.hand.card == 0 => "Press 2, or click the next card, for archers.".into(),
        _ => "Half the base, the town hall and all of it earn a star each.".into(),
    };
    (!text.is_empty()).then_some((text, theme::TEXT))
}

/// A hand that taps where the very first troop could go.
fn guide(ctx: &Context, session: &Session, shell: &mut Shell) {
    let has_begun = session.raid.orders() != (&[][..], &[][..]);
    if has_begun
        || !is_first_raid(session)
        || session.hand.is_posed
        || session.debugger.is_open
        || cards::in_hand(session).is_none()
    {
        return;
    }
    let size = session.raid.level().layout.size;
    let at = session.view.screen(crate::lattice::Point::new(size.width, 2 * size.height - 2));
    // It taps for a while after the pointer last moved, and then lets the window rest.
    let (time, idle) =
        ctx.input(|input| (input.time as f32, input.pointer.time_since_last_movement().min(input.time as f32)));
    let (painter, beat) =
        (ctx.layer_painter(LayerId::background()), if idle < 20.0 { (time * 0.9).fract() } else { 0.5 });
    painter.circle_stroke(at, 8.0 + 30.0 * beat, (3.0, theme::veil(Color32::WHITE, 1.0 - beat)));
    shell.art.icon(&painter, "pointer", at + Vec2::splat(10.0 * (beat * std::f32::consts::PI).sin()), 62.0);
    theme::outlined(
        &painter,
        at + vec2(-16.0, 14.0),
        Align2::RIGHT_TOP,
        "Click to send in your troops",
        20.0,
        Color32::WHITE,
    );
    if idle < 20.0 {
        ctx.request_repaint();
    }
}
