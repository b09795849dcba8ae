//! The title screen.

use bevy::prelude::{Local, ResMut};
use bevy_egui::{EguiContexts, egui::*};

use super::Gallery;
use crate::game::{
    hud::{
        pressed,
        theme::{self, Tone},
        widgets::Picker,
    },
    play::{Quarry, Request},
    scene::View,
    shell::{Go, Shell, root_ui},
};

const WIDTH: f32 = 300.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    mut shell: ResMut<Shell>,
    mut gallery: ResMut<Gallery>,
    mut picker: Local<Picker<()>>,
) {
    let (Some(ui), shell) = (root_ui(&mut contexts), &mut *shell) else { return };
    let (ctx, window) = (ui.ctx(), ui.max_rect());
    let exhibits = gallery.exhibits(ctx);
    if let Some(last) = exhibits.last() {
        let mut view = View::showing(window, last.level.layout.size, 1.45);
        view.rect.max.x += window.width() * 0.36;
        last.draw(ui.painter(), view, &mut shell.art);
    }
    let next = exhibits
        .iter()
        .find(|it| it.stars(shell) == 0)
        .or(exhibits.iter().find(|it| it.stars(shell) < 3))
        .or(exhibits.last());
    let won = exhibits.iter().filter(|it| it.stars(shell) > 0).count();
    let middle = pos2(window.left() + (window.width() * 0.2).max(WIDTH * 0.78), window.center().y);
    let logo = shell.art.built_in("logo").pose("body");
    shell.art.paint(ui.painter(), logo, middle - vec2(0.0, 222.0), 0.5, Color32::WHITE);

    Area::new("title".into()).pivot(Align2::CENTER_TOP).fixed_pos(middle - vec2(0.0, 130.0)).show(ctx, |ui| {
        theme::card().inner_margin(16).corner_radius(18).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
            let play = theme::sized_button(ui, if won == 0 { "Play" } else { "Continue" }, Tone::Go, vec2(WIDTH, 72.0));
            if let Some(next) = next.filter(|_| play.clicked() || pressed(ctx, Key::Enter)) {
                shell.go(Go::Play(Request::of(Quarry::Campaign(next.level.source.clone()))));
            }
            let item =
                |ui: &mut Ui, text, width| theme::sized_button(ui, text, Tone::Plain, vec2(width, 44.0)).clicked();
            if item(ui, "Campaign", WIDTH) {
                shell.go(Go::Levels);
            }
            if item(ui, "Random raid", WIDTH) {
                shell.go(Go::Play(Request::of(Quarry::random((2 + won / 2).min(10) as u8))));
            }
            if item(ui, "Level editor", WIDTH) {
                shell.go(Go::Edit(None));
            }
            let half = (WIDTH - 8.0) / 2.0;
            ui.horizontal(|ui| {
                if item(ui, "Open a file", half) {
                    picker.ask((), "Open a level or a replay", None);
                }
                if item(ui, "Replays", half) {
                    shell.go(Go::Replays);
                }
            });
            ui.horizontal(|ui| {
                shell.shows_help |= item(ui, "Help", half);
                if item(ui, "Quit", half) {
                    shell.go(Go::Quit);
                }
            });
        })
    });
    if let Some(((), path)) = picker.show(ctx) {
        shell.go(Go::Open(path));
    }
    if let Some(error) = &shell.rules_error {
        let area = Area::new("rules".into()).anchor(Align2::RIGHT_TOP, [-8.0, 8.0]);
        area.show(ctx, |ui| theme::card().show(ui, |ui| theme::error_text(ui, &error.to_string())));
    }
}
