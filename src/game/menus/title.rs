//! The title screen.

use bevy::prelude::{Local, Res, ResMut};
use bevy_egui::egui::*;

use super::Gallery;
use crate::game::{
    hud::{
        RootUi, pressed,
        theme::{self, Tone},
        widgets::Picker,
    },
    messages::{Go, LevelChoice, Menu, Outbox, RaidRequest},
    scene::{Art, View},
    storage::{LoadedRules, SavedProgress},
};

const WIDTH: f32 = 300.0;

pub(super) fn show(
    ui: Res<RootUi>,
    progress: Res<SavedProgress>,
    rules: Res<LoadedRules>,
    mut art: ResMut<Art>,
    mut outbox: Outbox,
    mut gallery: ResMut<Gallery>,
    mut picker: Local<Picker<()>>,
) {
    let ctx = ui.ctx();
    let window = ui.max_rect();
    let exhibits = gallery.exhibits(ctx);
    if let Some(last) = exhibits.last() {
        let mut view = View::showing(window, last.level.layout.size, 1.45);
        view.rect.max.x += window.width() * 0.36;
        last.draw(ui.painter(), view, &mut art);
    }
    let next = exhibits
        .iter()
        .find(|it| it.stars(&progress) == 0)
        .or(exhibits.iter().find(|it| it.stars(&progress) < 3))
        .or(exhibits.last());
    let won = exhibits.iter().filter(|it| it.stars(&progress) > 0).count();
    let middle = pos2(window.left() + (window.width() * 0.2).max(WIDTH * 0.78), window.center().y);
    let logo = art.built_in("logo").pose("body");
    art.paint(ui.painter(), logo, middle - vec2(0.0, 222.0), 0.5, Color32::WHITE);

    Area::new("title".into()).pivot(Align2::CENTER_TOP).fixed_pos(middle - vec2(0.0, 130.0)).show(ctx, |ui| {
        theme::card().inner_margin(16).corner_radius(18).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
            let play = theme::sized_button(ui, if won == 0 { "Play" } else { "Continue" }, Tone::Go, vec2(WIDTH, 72.0));
            if let Some(next) = next.filter(|_| play.clicked() || pressed(ctx, Key::Enter)) {
                outbox.go(Go::Play(RaidRequest::of(LevelChoice::Campaign(next.level.source.clone()))));
            }
            let item =
                |ui: &mut Ui, text, width| theme::sized_button(ui, text, Tone::Plain, vec2(width, 44.0)).clicked();
            if item(ui, "Campaign", WIDTH) {
                outbox.go(Go::Menu(Menu::Levels));
            }
            if item(ui, "Random raid", WIDTH) {
                outbox.go(Go::Play(RaidRequest::of(LevelChoice::random((2 + won / 2).min(10) as u8))));
            }
            if item(ui, "Level editor", WIDTH) {
                outbox.go(Go::Edit(None));
            }
            let half = (WIDTH - 8.0) / 2.0;
            ui.horizontal(|ui| {
                if item(ui, "Open a file", half) {
                    picker.ask((), "Open a level or a replay", None);
                }
                if item(ui, "Replays", half) {
                    outbox.go(Go::Menu(Menu::Replays));
                }
            });
            ui.horizontal(|ui| {
                if item(ui, "Help", half) {
                    outbox.show_help();
                }
                if item(ui, "Quit", half) {
                    outbox.go(Go::Quit);
                }
            });
        })
    });
    if let Some(((), path)) = picker.show(ctx) {
        outbox.go(Go::Open(path));
    }
    if let Some(error) = &rules.error {
        let area = Area::new("rules".into()).anchor(Align2::RIGHT_TOP, [-8.0, 8.0]);
        area.show(ctx, |ui| theme::card().show(ui, |ui| theme::error_text(ui, &error.to_string())));
    }
}
