//! The menus.

mod broken;
mod help;
mod levels;
mod replays;
mod title;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Key, Ui},
};

use super::{
    hud::{
        Paint, WindowTitle, pressed,
        theme::{self, Tone},
    },
    messages::{Go, Menu, Outbox, Screen},
    scene::{Art, Base, Stage, Turf, View},
    storage::SavedProgress,
};
use crate::{
    level::{Level, campaign},
    rules::Rules,
};

pub(super) fn plugin(app: &mut App) {
    let screens = (
        title::show.run_if(in_state(Screen::Menu(Menu::Title))),
        levels::show.run_if(in_state(Screen::Menu(Menu::Levels))),
    );
    app.init_resource::<Gallery>()
        .add_plugins((broken::plugin, help::plugin, replays::plugin))
        .add_systems(EguiPrimaryContextPass, screens.in_set(Paint::Screen));
}

/// The campaign's levels, loaded for showing when a menu first needs them.
#[derive(Resource, Default)]
struct Gallery(Vec<Exhibit>);

struct Exhibit {
    level: Level,
    turf: Turf,
}

impl Gallery {
    fn exhibits(&mut self, ctx: &egui::Context) -> &[Exhibit] {
        if self.0.is_empty() {
            let levels =
                campaign::levels().into_iter().filter_map(|source| Level::parse(&source, &Rules::built_in()).ok());
            let turf = |level: &Level| Turf::new(ctx, &level.layout, &level.layout.deploy_zone(&level.rules));
            self.0 = levels.map(|level| Exhibit { turf: turf(&level), level }).collect();
        }
        &self.0
    }
}

impl Exhibit {
    fn draw(&self, painter: &egui::Painter, view: View, art: &mut Art) {
        let mut stage = Stage::new(painter, view, art);
        let base = Base { shows_traps: false, ..Base::planned(&self.level.layout, &self.level.rules) };
        self.turf.draw(&mut stage);
        base.draw_ground(&mut stage);
        self.turf.draw_woods(&mut stage);
        base.draw_upright(&mut stage);
        stage.flush();
    }

    fn stars(&self, progress: &SavedProgress) -> u8 {
        progress.stars(campaign::key(&self.level.source))
    }
}

/// A menu's top bar, with its name and the way back. Returns the bar.
fn header(ui: &mut Ui, title: &mut WindowTitle, outbox: &mut Outbox, name: &str) -> egui::Rect {
    let bar = egui::Panel::top("header").frame(theme::panel()).resizable(false).show(ui, |ui| {
        if theme::button(ui, "Back", Tone::Plain).clicked() || pressed(ui.ctx(), Key::Escape) {
            outbox.go(Go::Menu(Menu::Title));
        }
    });
    theme::outlined(ui.painter(), bar.response.rect.center(), Align2::CENTER_CENTER, name, 28.0, theme::GOLD);
    title.0 = name.into();
    bar.response.rect
}

/// The rest of a menu.
fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().fill(theme::WELL).inner_margin(16);
    egui::CentralPanel::no_frame().frame(frame).show(ui, contents);
}
