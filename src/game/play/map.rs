//! Draws the map during a raid.

use bevy::prelude::{App, Deref, DerefMut, IntoScheduleConfigs, MessageReader, Res, ResMut, Resource, Update};
use bevy_egui::egui::*;

use super::{Follow, cards, debugger::Debugger, pointer::Hand, reset};
use crate::{
    game::{
        hud::{
            Backdrop, RootUi,
            theme::{self, veil},
        },
        overlay::{self, GHOST},
        playback::{Playback, RaidEvent, RaidOpened},
        scene::{Art, Base, Effects, Pose, Stage, Turf, View, draw_shots, draw_spells, spell_colour},
        storage::SavedProgress,
    },
    inspect::Route,
    lattice::{BuildingId, Ground, Point},
    level::Squad,
    raid::Raid,
    rules::{Hits, Unit},
};

/// How long the no-deploy zone flashes after a refused click.
const ALARM_SECONDS: f64 = 1.2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapView>()
        .init_resource::<Scenery>()
        .add_systems(Update, (reset_view, reset::<Scenery>, start_effects).chain().in_set(Follow));
}

#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct MapView(View);

/// What is drawn that the raid knows nothing of.
#[derive(Resource, Default)]
pub(super) struct Scenery {
    turf: Option<Turf>,
    effects: Effects,
}

fn reset_view(mut opened: MessageReader<RaidOpened>, mut view: ResMut<MapView>) {
    if opened.read().last() == Some(&RaidOpened::Afresh) {
        *view = MapView::default();
    }
}

fn start_effects(mut events: MessageReader<RaidEvent>, playback: Res<Playback>, mut scenery: ResMut<Scenery>) {
    for &message in events.read() {
        match message {
            RaidEvent::Happened { tick, event } => scenery.effects.start(tick, event, playback.raid().level()),
            RaidEvent::Jumped => scenery.effects = Effects::default(),
        }
    }
}

#[expect(clippy::too_many_arguments, reason = "a Bevy system")]
pub(super) fn draw(
    ui: Res<RootUi>,
    playback: Res<Playback>,
    view: Res<MapView>,
    hand: Res<Hand>,
    progress: Res<SavedProgress>,
    mut scenery: ResMut<Scenery>,
    mut debugger: ResMut<Debugger>,
    mut art: ResMut<Art>,
    mut backdrop: ResMut<Backdrop>,
) {
    let raid = playback.raid();
    let time = playback.time();
    let layout = &raid.level().layout;
    let pointed = hand.hover.map(|at| view.place(at).point()).filter(|&point| layout.size.holds(point));
    let Scenery { turf, effects } = &mut *scenery;
    let turf = turf.get_or_insert_with(|| Turf::new(ui.ctx(), layout, raid.ledger().zone()));
    let stage = &mut Stage::new(ui.painter(), **view, &mut art);

    let is_covered = debugger.is_open && debugger.overlay.layers.covers_ground();
    if !is_covered {
        turf.draw(stage);
        Base::raided(raid, time).draw_ground(stage);
    }
    if debugger.is_open {
        backdrop.0 = Some(theme::WELL);
        let opacity = if view.flat && is_covered { 0.0 } else { GHOST };
        debugger.draw(stage, &playback, pointed, opacity);
    }
    let since_refusal = hand.refused_at.map(|at| ui.input(|input| input.time) - at);
    let alarm = since_refusal.map_or(0.0, |since| (2.0 - 2.0 * since / ALARM_SECONDS).clamp(0.0, 1.0) as f32);
    if alarm > 0.0 {
        ui.ctx().request_repaint();
    }
    if !playback.is_at_end() && cards::has_troops(&playback) && (!debugger.is_open || alarm > 0.0) {
        turf.draw_zone(stage, alarm);
    }
    let building = hand.hover.filter(|_| !debugger.is_open).and_then(|at| Some((at, building_at(raid, stage, at)?)));
    if let Some((pointer, id)) = building {
        describe(stage, pointer, raid, id);
    }

    // Over a field, only what the simulation holds is drawn.
    draw_spells(stage, raid, time, debugger.is_open);
    if !debugger.is_open {
        turf.draw_woods(stage);
        Base::raided(raid, time).draw_upright(stage);
        effects.draw(stage, raid, time);
    }
    playback.motion().draw(stage, raid, time, playback.fraction());
    draw_shots(stage, raid, time);
    stage.flush();

    let is_aiming = building.is_none() && !playback.is_at_end() && debugger.lets_clicks_deploy();
    let card = cards::in_hand(&playback, &hand).filter(|card| card.count > 0 && is_aiming);
    if let Some((card, point)) = card.zip(pointed)
        && (matches!(card.unit, Unit::Spell(_)) || !debugger.is_open)
    {
        preview(stage, raid, card, point, progress.settings().route_preview);
    }
}

/// Shows what the card in hand would do here: a spell's circle, or a troop and its route.
fn preview(stage: &mut Stage, raid: &Raid, card: Squad, point: Point, shows_route: bool) {
    let rules = &raid.level().rules;
    match card.unit {
        Unit::Spell(kind) => {
            let colour = spell_colour(&rules[kind]);
            stage.ring(point, rules[kind].radius, veil(colour, 0.15), (2.0, colour));
        }
        Unit::Troop(kind) if raid.ledger().zone().allows(point) => {
            if shows_route {
                let struck = |point| raid.wall_struck_at(point).map(|wall| wall.tile);
                // An outline drawn over the target would look like a fault in its art.
                let route =
                    Route { target: None, ..Route::from_point(&raid.lookup(rules[kind].aim, point), point, struck) };
                overlay::route(stage, &route, &raid.level().layout, rules, (3.0, Color32::WHITE));
            }
            let ghost = stage.art.of_unit(card.unit, rules).graded("front-walk0", card.grade);
            stage.put(ghost, Pose::at(point).faded(0.75));
            stage.flush();
        }
        Unit::Troop(_) => {}
    }
}

/// The standing building whose footprint or lower walls are under the pointer.
fn building_at(raid: &Raid, stage: &Stage, pointer: Pos2) -> Option<BuildingId> {
    let heights: &[f32] = if stage.view.flat { &[0.0] } else { &[90.0, 45.0, 0.0] };
    heights.iter().find_map(|height| {
        match raid.terrain().ground(stage.view.place(pointer + vec2(0.0, height * stage.view.scale)).point()) {
            Ground::Body(id) if !raid.ledger().zone().allows(stage.view.place(pointer).point()) => Some(id),
            _ => None,
        }
    })
}

/// A building's name, figures and range.
fn describe(stage: &Stage, pointer: Pos2, raid: &Raid, id: BuildingId) {
    let Some(building) = raid.building(id) else { return };
    let (placed, rules) = (building.placed, &raid.level().rules);
    let (rule, footprint) = (&rules[placed.kind], placed.footprint(rules));
    stage.tiles(footprint.tiles(), Color32::TRANSPARENT, (2.0, Color32::WHITE));
    if let Some(weapon) = rule.weapon() {
        stage.ring(footprint.centre(), weapon.range, veil(Color32::WHITE, 0.04), (2.0, Color32::WHITE));
        stage.ring(footprint.centre(), weapon.min_range, veil(theme::BAD, 0.15), (2.0, theme::BAD));
    }
    let area =
        Area::new("building".into()).order(Order::Tooltip).fixed_pos(pointer + vec2(18.0, 18.0)).interactable(false);
    area.show(stage.painter.ctx(), |ui| {
        theme::card().show(ui, |ui| {
            (ui.spacing_mut().item_spacing.y, ui.style_mut().wrap_mode) = (1.0, Some(TextWrapMode::Extend));
            ui.label(
                RichText::new(format!("{}, level {}", rule.label.title(), placed.grade)).size(15.0).color(theme::GOLD),
            );
            ui.label(format!(
                "{:.0} of {:.0} hit points",
                building.health.left.points().ceil(),
                building.health.full.points().ceil()
            ));
            let Some(weapon) = rule.weapon() else { return };
            let splash = if weapon.splash.0 > 0 { ", with splash" } else { "" };
            ui.label(format!("{:.0} damage a second{splash}", weapon.damage_a_second(placed.grade)));
            let from = if weapon.min_range.0 > 0 { format!("{} to ", weapon.min_range.tiles()) } else { String::new() };
            let hits = match weapon.hits {
                Hits::Ground => "ground",
                Hits::Air => "air",
                Hits::Both => "ground and air",
            };
            ui.label(format!("Range {from}{} tiles; {hits}", weapon.range.tiles()));
        })
    });
}
