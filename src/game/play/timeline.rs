//! Pausing, stepping, speed and scrubbing.

use bevy_egui::egui::*;

use super::{Session, session::SPEEDS};
use crate::{
    game::{
        hud::{
            pressed,
            theme::{self, Tone},
            times_pressed,
            widgets::icon_button,
        },
        shell::Shell,
    },
    rules::Ticks,
};

pub(super) fn is_shown(session: &Session) -> bool {
    session.debugger.is_open || session.request().is_none()
}

impl Session {
    fn step_back(&mut self) {
        self.paused = true;
        self.seek(self.cursor() - Ticks(1));
    }

    fn step_forward(&mut self) {
        self.finish_seeking();
        if !self.is_at_end() {
            self.step(true);
            (self.paused, self.overrun) = (true, 1.0);
        }
    }

    /// Runs until the terrain changes, for as long as anything is happening that could change it.
    fn skip_to_change(&mut self) {
        self.finish_seeking();
        let version = self.version;
        self.paused = false;
        while self.version == version && self.is_running() && !self.is_at_end() && !self.raid.is_quiet() {
            self.step(false);
        }
        self.paused = true;
        self.seek(self.raid.now());
    }

    fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }
}

pub(super) fn keys(ctx: &Context, session: &mut Session) {
    session.paused ^= pressed(ctx, Key::Space);
    session.change_speed(
        (times_pressed(ctx, Key::Plus) + times_pressed(ctx, Key::Equals)) as isize
            - times_pressed(ctx, Key::Minus) as isize,
    );
    let moves = [
        (Key::Comma, Session::step_back as fn(&mut Session)),
        (Key::Period, Session::step_forward),
        (Key::N, Session::skip_to_change),
    ];
    for (key, action) in moves {
        if is_shown(session) {
            (0..times_pressed(ctx, key)).for_each(|_| action(session));
        }
    }
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session, shell: &mut Shell) {
    if !is_shown(session) {
        return;
    }
    Panel::bottom("timeline").frame(theme::panel()).resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let art = &mut shell.art;
            if icon_button(ui, art, "step-back", Tone::Plain, "One tick back (,)") {
                session.step_back();
            }
            session.paused ^=
                icon_button(ui, art, if session.paused { "play" } else { "pause" }, Tone::Go, "Pause (Space)");
            if icon_button(ui, art, "step", Tone::Plain, "One tick on (.)") {
                session.step_forward();
            }
            if icon_button(ui, art, "skip", Tone::Plain, "Run to the next change of terrain (N)") {
                session.skip_to_change();
            }
            let name = |speed: usize| format!("{}×", SPEEDS[speed]);
            ComboBox::from_id_salt("speed").width(66.0).height(400.0).show_index(
                ui,
                &mut session.speed,
                SPEEDS.len(),
                name,
            );
            let now = session.raid.now();
            ui.add_sized([112.0, 30.0], Label::new(format!("{now}, tick {}", now.0)));
            track(ui, session);
        });
    });
}

/// The bar to scrub, with a mark for each change of terrain that the debugger has seen.
fn track(ui: &mut Ui, session: &mut Session) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(30.0), 34.0), Sense::CLICK | Sense::DRAG);
    let (bar, end) = (rect.shrink2(vec2(9.0, 12.0)), session.furthest.0.max(1) as f32);
    if let Some(pointer) = response.interact_pointer_pos() {
        let tick = Ticks((((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0) * end).round() as u32)
            .min(session.furthest);
        session.paused = true;
        if tick != session.cursor() {
            session.seek(tick);
        }
    }
    let (painter, x) = (ui.painter(), |tick: Ticks| bar.left() + bar.width() * (tick.0 as f32 / end).min(1.0));
    let now = x(session.raid.now());
    painter.rect_filled(bar, 5.0, theme::WELL);
    painter.rect_filled(bar.with_max_x(now), 5.0, theme::SKY);
    for change in session.debugger.changes() {
        painter.vline(x(change.tick), bar.top() - 6.0..=bar.top() - 1.0, (1.0, theme::GOLD));
    }
    if let Some(divergence) = session.divergence() {
        painter.rect_filled(bar.with_min_x(x(divergence.0)).with_min_y(bar.center().y), 0.0, theme::BAD);
        painter.vline(x(divergence.0), rect.y_range(), (3.0, theme::BAD));
    }
    painter.circle(pos2(x(session.cursor()), bar.center().y), 8.0, theme::TEXT, (2.0, theme::OUTLINE));
}
