//! A level as a picture, for a card in a menu.

use bevy_egui::egui::{Context, Painter, Rect};

use super::{Art, Base, Stage, Turf, View};
use crate::{game::hud::theme::MEADOW, level::Level};

pub struct Exhibit {
    pub level: Level,
    turf: Turf,
}

impl Exhibit {
    pub fn new(ctx: &Context, level: Level) -> Self {
        Self { turf: Turf::new(ctx, &level.layout, &level.layout.deploy_zone(&level.rules)), level }
    }

    /// Fills a rectangle, `zoom` times as close as shows the whole map. Traps stay hidden.
    pub fn draw(&self, painter: &Painter, rect: Rect, zoom: f32, art: &mut Art) {
        painter.rect_filled(rect, 7.0, MEADOW);
        let mut stage = Stage::new(painter, View::showing(rect, self.level.layout.size, zoom), art);
        let base = Base { shows_traps: false, ..Base::planned(&self.level.layout, &self.level.rules) };
        self.turf.draw(&mut stage);
        base.draw_ground(&mut stage);
        self.turf.draw_woods(&mut stage);
        base.draw_upright(&mut stage);
        stage.flush();
    }
}
