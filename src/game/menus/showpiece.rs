//! The raid behind the title: the last shipped level, won by its solution.

use std::sync::Arc;

use bevy_egui::egui::{Context, Ui};

use crate::{
    game::scene::{Art, Base, Effects, Motion, Stage, Turf, View, draw_shots, draw_spells},
    level::{Level, campaign},
    raid::Raid,
    replay::{Plan, SOLUTION_SEED},
    rules::{Rules, Ticks},
};

/// The seconds that it runs on after the last input. It then stands still, so that an idle menu draws nothing.
const ATTENTION: f64 = 3.0;
/// Where it starts, by when the troops are in.
const OPENING: Ticks = Ticks::secs(6);

pub(super) struct Showpiece {
    raid: Raid,
    turf: Turf,
    motion: Motion,
    effects: Effects,
    /// The part of the latest tick that is shown.
    fraction: f32,
    /// On egui's clock.
    last_input: f64,
}

impl Showpiece {
    pub fn new(ctx: &Context) -> Self {
        let start = || {
            let level = Arc::new(Level::parse(&campaign::levels().pop()?, &Rules::built_in()).ok()?);
            let mut raid = Raid::new(level.clone(), SOLUTION_SEED).ok()?;
            Plan::solution_of(&level).ok()??.then_stand_down().give_to(&mut raid).ok().map(|()| raid)
        };
        let mut raid = start().expect("the shipped levels and their solutions are sound");
        raid.seek(OPENING);
        let turf = Turf::new(ctx, &raid.level().layout, raid.ledger().zone());
        let last_input = ctx.input(|input| input.time);
        Self { raid, turf, motion: Motion::default(), effects: Effects::default(), fraction: 1.0, last_input }
    }

    fn advance(&mut self, ctx: &Context) {
        let (now, seconds, has_input, is_focused) =
            ctx.input(|input| (input.time, input.unstable_dt, !input.events.is_empty(), input.focused));
        if has_input {
            self.last_input = now;
        }
        if now - self.last_input > ATTENTION || !is_focused {
            return;
        }
        ctx.request_repaint();
        self.fraction += seconds.min(0.1) * Ticks::PER_SECOND as f32;
        while self.fraction > 1.0 && !self.raid.is_over() {
            let tick = self.raid.now();
            self.motion.remember(&self.raid);
            self.raid.step();
            self.raid.events().iter().for_each(|&event| self.effects.start(tick, event, self.raid.level()));
            self.fraction -= 1.0;
        }
        if self.fraction > 3.0 * Ticks::PER_SECOND as f32 {
            *self = Self { last_input: self.last_input, ..Self::new(ctx) };
        }
    }

    pub fn draw(&mut self, ui: &Ui, art: &mut Art) {
        self.advance(ui.ctx());
        let Self { raid, turf, motion, effects, fraction, .. } = self;
        let time = raid.now().0 as f32 - 1.0 + *fraction;
        let window = ui.max_rect();
        let mut view = View::showing(window, raid.level().layout.size, 1.2);
        view.rect.max.x += window.width() * 0.3;
        let stage = &mut Stage::new(ui.painter(), view, art);
        let base = Base::raided(raid, time);
        turf.draw(stage);
        base.draw_ground(stage);
        draw_spells(stage, raid, time, false);
        turf.draw_woods(stage);
        base.draw_upright(stage);
        effects.draw(stage, raid, time);
        motion.draw(stage, raid, time, fraction.min(1.0), |_| 1.0);
        draw_shots(stage, raid, time);
        stage.flush();
    }
}
