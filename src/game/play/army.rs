//! Choosing the army on a level with `housing`, with the base in view.

use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut, Resource, Update};
use bevy_egui::egui::*;

use super::{Follow, map::MapView, pointer::Hand, reset};
use crate::{
    game::{
        hud::{
            RootUi,
            theme::{self, Tone},
        },
        messages::{Go, Outbox, RaidRequest},
        playback::Playback,
        scene::{Art, CARD, CardStyle, card, describe_card, icons},
    },
    level::{Level, Squad, housing_of},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ArmyPanel>().add_systems(Update, reset::<ArmyPanel>.in_set(Follow));
}

#[derive(Resource, Default)]
pub(super) struct ArmyPanel {
    pub is_open: bool,
}

pub(super) fn show(
    ui: Res<RootUi>,
    mut playback: ResMut<Playback>,
    view: Res<MapView>,
    mut panel: ResMut<ArmyPanel>,
    mut hand: ResMut<Hand>,
    mut art: ResMut<Art>,
    mut outbox: Outbox,
) {
    panel.is_open &= playback.offers_choice();
    if !panel.is_open {
        return;
    }
    let level = playback.raid().level().clone();
    let before = level.layout.choices();
    let mut army = before.clone();
    let size = CARD * ((view.rect.width() - 50.0) / (army.len() as f32 * (CARD.x + 6.0))).clamp(0.7, 0.9);
    let area =
        Area::new("army".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(view.rect.center_bottom() - vec2(0.0, 6.0));
    area.show(ui.ctx(), |ui| {
        theme::card().inner_margin(8).show(ui, |ui| {
            ui.set_width((army.len() as f32 * (size.x + 6.0) - 6.0).max(520.0).min(view.rect.width() - 40.0).max(1.0));
            ui.horizontal(|ui| {
                budget(ui, &army, &level, &mut art);
                if ui.button("Clear").clicked() {
                    army.iter_mut().for_each(|squad| squad.count = 0);
                }
                if let Some(request) = playback.request().filter(|_| ui.button("Level's own").clicked()) {
                    outbox.go(Go::Play(RaidRequest { army: None, ..request.clone() }));
                }
                panel.is_open = !theme::sized_button(ui, "Done", Tone::Go, vec2(84.0, 32.0)).clicked();
            });
            ScrollArea::horizontal().show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing = vec2(6.0, 3.0);
                    (0..army.len())
                        .for_each(|place| _ = ui.vertical(|ui| column(ui, &mut army, place, size, &level, &mut art)));
                })
            });
        })
    });
    if army != before {
        playback.choose_army(army).unwrap_or_else(|error| outbox.error(error));
        hand.card = 0;
        ui.ctx().request_repaint();
    }
}

fn budget(ui: &mut Ui, army: &[Squad], level: &Level, art: &mut Art) {
    let taken = housing_of(army.iter().copied(), &level.rules);
    let housing = level.layout.housing.unwrap_or(1);
    icons::inline(ui, art, "housing", 26.0);
    let bar =
        ProgressBar::new(taken as f32 / housing as f32).text(format!("{taken} of {housing} housing")).corner_radius(6);
    ui.add(bar.desired_width((ui.available_width() - 260.0).max(60.0)));
}

/// One choice. A click adds one, a right click takes one away, and Shift makes it ten.
fn column(ui: &mut Ui, army: &mut [Squad], place: usize, size: Vec2, level: &Level, art: &mut Art) {
    let squad = army[place];
    let step = if ui.input(|input| input.modifiers.shift) { 10 } else { 1 };
    let room = level.layout.room_for(squad.unit, army, &level.rules);
    let face = card(ui, art, squad, &level.rules, CardStyle { size, is_on_offer: true, ..CardStyle::default() })
        .on_hover_ui(|ui| {
            describe_card(ui, squad, &level.rules);
            ui.weak("Click for one more, right-click for one fewer. Shift makes it ten.");
        });
    let (takes, adds) = ui
        .horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 0.0;
            let mut button = |text, is_enabled| {
                ui.add_enabled(is_enabled, Button::new(text).min_size(vec2(size.x / 2.0 - 1.0, 24.0))).clicked()
            };
            (button("−", squad.count > 0), button("+", room > 0))
        })
        .inner;
    ui.add_sized(
        [size.x, 12.0],
        Label::new(RichText::new(format!("{} each", level.rules.housing(squad.unit))).small().weak()),
    );
    if adds || face.clicked() {
        army[place].count += room.min(step);
    } else if takes || face.secondary_clicked() {
        army[place].count = squad.count.saturating_sub(step);
    }
    // An army that starts over the budget has to come under it before it can be taken.
    while army[place] != squad && housing_of(army.iter().copied(), &level.rules) > level.layout.housing.unwrap_or(0) {
        army.iter_mut().filter(|it| it.count > 0).take(1).for_each(|it| it.count -= 1);
    }
}
