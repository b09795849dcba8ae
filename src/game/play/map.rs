//! Draws the map during a raid.

use bevy::prelude::{App, Deref, DerefMut, IntoScheduleConfigs, MessageReader, Res, ResMut, Resource, Update};
use bevy_egui::egui::*;

use super::{
    Follow, cards,
    debugger::Debugger,
    pointer::{Hand, landing_point},
    preview::Preview,
    reset,
    tooltip::{building_at, describe},
};
use crate::{
    game::{
        hud::{Backdrop, RootUi, theme},
        overlay::GHOST,
        playback::{Playback, RaidEvent, RaidOpened},
        scene::{Art, Base, Effects, Framing, Pose, Stage, Turf, View, draw_graves, draw_shots, draw_spells},
        storage::SavedProgress,
    },
    raid::TrapState,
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
    preview: Preview,
    framing: Option<Framing>,
}

impl Scenery {
    pub fn framing(&mut self, playback: &Playback) -> Framing {
        let level = playback.raid().level();
        *self.framing.get_or_insert_with(|| Framing::base(&level.layout, &level.rules))
    }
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
    let Scenery { turf, effects, preview, .. } = &mut *scenery;
    let turf = turf.get_or_insert_with(|| Turf::new(ui.ctx(), layout, raid.ledger().zone()));
    let shakes = progress.settings().shakes && playback.is_running() && !debugger.is_open;
    let stage =
        &mut Stage::new(ui.painter(), view.shaken(if shakes { effects.shake(time) } else { Vec2::ZERO }), &mut art);

    let is_covered = debugger.is_open && debugger.overlay.layers.covers_ground();
    let can_deploy = !playback.is_at_end() && cards::has_troops(&playback);
    if !is_covered {
        if can_deploy && !debugger.is_open {
            turf.draw_shaded(stage)
        } else {
            turf.draw(stage)
        }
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
    if can_deploy && (!debugger.is_open || alarm > 0.0) {
        turf.draw_zone(stage, alarm);
    }
    let building =
        hand.hover.filter(|_| !debugger.is_open && !hand.is_pouring()).and_then(|at| building_at(raid, stage, at));
    if let Some(id) = building {
        describe(stage, raid, id);
    }

    // Over a field, only what the simulation holds is drawn.
    draw_spells(stage, raid, time, debugger.is_open);
    if !debugger.is_open {
        turf.draw_woods(stage);
        Base::raided(raid, time).draw_upright(stage);
        draw_graves(stage, playback.debrief().losses(raid.now()), time);
        draw_known_traps(stage, &playback);
        effects.draw(stage, raid, time);
    }
    playback.motion().draw(stage, raid, time, playback.fraction(), |id| debugger.opacity_of(id));
    draw_shots(stage, raid, time);
    stage.flush();
    if debugger.is_open {
        debugger.draw_over(stage, &playback);
    }

    let card = cards::in_hand(&playback, &hand)
        .filter(|card| card.count > 0 && !playback.is_at_end() && debugger.lets_clicks_deploy());
    let Some((card, point)) = card.zip(pointed) else { return };
    let point = match card.unit {
        Unit::Spell(_) => Some(point),
        Unit::Troop(_) => landing_point(raid, point).filter(|_| building.is_none() && !debugger.is_open),
    };
    if let Some(point) = point {
        preview.draw(stage, &playback, card, point, progress.settings().route_preview);
    }
}

/// Queues a sign on each trap that an earlier try set off.
fn draw_known_traps(stage: &mut Stage, playback: &Playback) {
    let Some(known) = playback.request().map(|request| &request.known_traps).filter(|known| !known.is_empty()) else {
        return;
    };
    let rules = &playback.raid().level().rules;
    let sign = stage.art.built_in("effects").pose("trap-mark");
    for trap in playback
        .raid()
        .traps()
        .filter(|trap| trap.state == TrapState::Hidden && known.binary_search(&trap.placed.at).is_ok())
    {
        let at = Pose::at(trap.placed.footprint(rules).centre());
        let (picture, size) = stage.art.of_building(&rules[trap.placed.kind]);
        stage.put(picture.graded("body", trap.placed.grade), Pose { size, ..at }.faded(0.75));
        stage.put(sign, Pose { size: 1.2, shift: vec2(26.0, 0.0), nearer: 3.0, ..at });
    }
}
