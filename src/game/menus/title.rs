//! The title screen.

use std::sync::Arc;

use bevy::prelude::{App, IntoScheduleConfigs, Local, Res, ResMut, in_state};
use bevy_egui::{EguiPrimaryContextPass, egui::*};

use super::showpiece::Showpiece;
use crate::{
    game::{
        hud::{
            Paint, RootUi, pressed,
            theme::{self, Tone},
            widgets::Picker,
        },
        messages::{Go, LevelChoice, Menu, Outbox, RaidRequest, Screen},
        scene::Art,
        storage::{LoadedRules, SavedProgress},
    },
    level::Campaign,
};

const WIDTH: f32 = 300.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(Screen::Menu(Menu::Title))));
}

fn show(
    ui: Res<RootUi>,
    progress: Res<SavedProgress>,
    rules: Res<LoadedRules>,
    mut art: ResMut<Art>,
    mut outbox: Outbox,
    mut showpiece: Local<Option<Showpiece>>,
    mut picker: Local<Picker<()>>,
) {
    let ctx = ui.ctx();
    let window = ui.max_rect();
    showpiece.get_or_insert_with(|| Showpiece::new(ctx)).draw(&ui, &mut art);
    let campaign = Arc::new(Campaign::shipped());
    let stars: Vec<_> = campaign.levels.iter().map(|it| progress.stars(&it.key)).collect();
    let next = stars.iter().position(|&it| it == 0).or(stars.iter().position(|&it| it < 3)).unwrap_or(stars.len() - 1);
    let won = stars.iter().filter(|&&it| it > 0).count();
    let middle = pos2(window.left() + (window.width() * 0.2).max(WIDTH * 0.78), window.center().y);
    let logo = art.built_in("logo").pose("body");
    art.paint(ui.painter(), logo, middle - vec2(0.0, 222.0), 0.5, Color32::WHITE);

    Area::new("title".into()).pivot(Align2::CENTER_TOP).fixed_pos(middle - vec2(0.0, 130.0)).show(ctx, |ui| {
        theme::card().inner_margin(16).corner_radius(18).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
            let play = theme::sized_button(ui, if won == 0 { "Play" } else { "Continue" }, Tone::Go, vec2(WIDTH, 72.0));
            if play.clicked() || pressed(ctx, Key::Enter) {
                outbox.go(Go::Play(RaidRequest::of(LevelChoice::Campaign(campaign.clone(), next))));
            }
            let item =
                |ui: &mut Ui, text, width| theme::sized_button(ui, text, Tone::Plain, vec2(width, 44.0)).clicked();
            let pair = |ui: &mut Ui, texts: [&'static str; 2]| {
                ui.horizontal(|ui| texts.map(|text| item(ui, text, (WIDTH - 8.0) / 2.0))).inner
            };
            if item(ui, "Campaign", WIDTH) {
                outbox.go(Go::Campaign(campaign.clone()));
            }
            match pair(ui, ["Expedition", "Random raid"]) {
                [true, _] => outbox.go(Go::Menu(Menu::Expedition)),
                [_, true] => outbox.go(Go::Play(RaidRequest::of(LevelChoice::random((2 + won / 3).min(10) as u8)))),
                _ => {}
            }
            match pair(ui, ["Level editor", "Replays"]) {
                [true, _] => outbox.go(Go::Edit(None)),
                [_, true] => outbox.go(Go::Menu(Menu::Replays)),
                _ => {}
            }
            match pair(ui, ["Open a file", "Open a folder"]) {
                [true, _] => picker.ask((), "Open a level or a replay", None),
                [_, true] => picker.ask_for_folder((), "Open a folder of levels"),
                _ => {}
            }
            match pair(ui, ["Settings", "Quit"]) {
                [true, _] => outbox.show_help(),
                [_, true] => outbox.go(Go::Quit),
                _ => {}
            }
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
