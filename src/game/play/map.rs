//! Draws the map during a raid.

use bevy::prelude::{App, Deref, DerefMut, IntoScheduleConfigs, MessageReader, Res, ResMut, Resource, Update};
use bevy_egui::egui::*;

use super::{
    Follow, cards,
    debugger::Debugger,
    pointer::Hand,
    reset,
    tooltip::{building_at, describe},
};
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
    lattice::Point,
    level::Squad,
    raid::Raid,
    rules::Unit,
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
    if matches!(opened.read().last(), Some(RaidOpened::Afresh { .. })) {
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
        let opacity = if view.flat && is_covered { 0.9 } else { GHOST };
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
    playback.motion().draw(stage, raid, time, playback.fraction(), |id| debugger.opacity_of(id));
    draw_shots(stage, raid, time);
    stage.flush();
    if debugger.is_open {
        debugger.draw_over(stage, &playback);
    }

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
            if shows_route && !rules[kind].weapon.heals() {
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
