//! What the pointer does on the map during a raid.

use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut, Resource, Update};
use bevy_egui::egui::Pos2;

use super::{
    Follow, cards,
    debugger::Debugger,
    map::{MapView, Scenery},
    reset,
};
use crate::{
    game::{
        hud::{Gestures, RootUi, Touch},
        messages::Outbox,
        playback::Playback,
        scene::{Framing, View},
        sound::{Cue, Speaker},
    },
    lattice::{Ban, Point},
    level::Squad,
    raid::{Order, Raid, Refusal},
    rules::Unit,
};

/// Seconds that a press is held before it starts to pour, and then between troops.
const POUR_DELAY: f64 = 0.28;
const POUR_INTERVAL: f64 = 0.08;
/// Screen points that a drag covers between troops.
const POUR_SPACING: f32 = 22.0;
/// How many points a click may miss the allowed ground by.
const FORGIVEN: i32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hand>().add_systems(Update, reset::<Hand>.in_set(Follow));
}

/// What the player is holding and doing.
#[derive(Resource, Default)]
pub(super) struct Hand {
    /// A place in the row of cards.
    pub card: usize,
    /// Where the pointer rests on the map.
    pub hover: Option<Pos2>,
    /// When a click was last refused, on egui's clock.
    pub refused_at: Option<f64>,
    pour: Option<Pour>,
    /// Whether the press in progress began on something that takes it, so that dragging does not pan.
    is_busy: bool,
    last_drop: Option<Point>,
}

/// A press that keeps deploying.
#[derive(Clone, Copy)]
struct Pour {
    last_at: Pos2,
    next_due: f64,
}

/// Where a troop that is aimed at a point lands: a click just inside the line is meant for the nearest allowed point.
pub(super) fn landing_point(raid: &Raid, point: Point) -> Option<Point> {
    raid.ledger().zone().nearest(point, FORGIVEN)
}

#[expect(clippy::too_many_arguments, reason = "a Bevy system")]
pub(super) fn use_pointer(
    mut ui: ResMut<RootUi>,
    mut playback: ResMut<Playback>,
    mut view: ResMut<MapView>,
    mut hand: ResMut<Hand>,
    mut debugger: ResMut<Debugger>,
    mut scenery: ResMut<Scenery>,
    speaker: Res<Speaker>,
    mut outbox: Outbox,
) {
    let gestures = Gestures::of_rest(&mut ui);
    let now = ui.input(|input| input.time);
    let inset = match (view.flat, playback.request().is_some()) {
        (true, true) => (76.0, 84.0),
        (true, false) => (76.0, 0.0),
        (false, true) => (20.0, 76.0),
        (false, false) => (20.0, 10.0),
    };
    let size = playback.raid().level().layout.size;
    // A field covers the whole map.
    let framing = if debugger.is_open { Framing::whole(size) } else { scenery.framing(&playback) };
    view.steer(&gestures, framing, inset, !hand.is_busy, true);
    for &touch in &gestures.touches {
        match (touch, hand.pour) {
            (Touch::Press(at), _) => {
                // Clicking again where troops were just deployed means more of them.
                let is_near = |last: Point| last.distance_squared(view.place(at).point()) <= 8;
                let is_repeat = !playback.paused && hand.last_drop.is_some_and(is_near);
                let is_taken = debugger.press(&mut playback, &view, at, is_repeat, &mut outbox);
                let pours = !is_taken && hand.click(&mut playback, &view, at, now, &mut outbox);
                if hand.refused_at == Some(now) {
                    speaker.play(Cue::Refusal);
                }
                hand.pour = pours.then_some(Pour { last_at: at, next_due: now + POUR_DELAY });
                hand.is_busy = is_taken || pours;
            }
            (Touch::Move(at), Some(Pour { last_at, .. }))
                if at.distance(last_at) > POUR_SPACING && gestures.hover.is_some() =>
            {
                let drops = (at.distance(last_at) / POUR_SPACING).floor();
                for nth in 1..=drops as u32 {
                    hand.pour_at(&mut playback, &view, last_at.lerp(at, nth as f32 / drops));
                }
                hand.pour = Some(Pour { last_at: at, next_due: now + POUR_DELAY });
            }
            (Touch::Release(_), _) => {
                hand.pour = None;
                hand.is_busy = false;
            }
            (Touch::Move(_), _) => {}
        }
    }
    if let Some((pour, at)) = hand.pour.zip(gestures.hover) {
        if now >= pour.next_due {
            hand.pour_at(&mut playback, &view, at);
            hand.pour = Some(Pour { last_at: at, next_due: now + POUR_INTERVAL });
        }
        ui.ctx().request_repaint();
    }
    hand.hover = gestures.hover.filter(|_| !playback.is_posed() && !gestures.response.dragged());
}

impl Hand {
    pub fn is_pouring(&self) -> bool {
        self.pour.is_some()
    }

    /// The card in hand, and the point that a place on the screen means. One just off the map is meant for its edge.
    fn aim(&self, playback: &Playback, view: &View, at: Pos2) -> Option<(Squad, Point)> {
        let point = view.place(at).point();
        let nearest = playback.raid().level().layout.size.nearest(point);
        let is_meant = nearest.distance_squared(point) <= 16 && !playback.is_at_end();
        let card = cards::in_hand(playback, self).filter(|_| is_meant)?;
        let landing = landing_point(playback.raid(), nearest).filter(|_| matches!(card.unit, Unit::Troop(_)));
        Some((card, landing.unwrap_or(nearest)))
    }

    /// Deploys one from the card in hand, or says why not. Returns whether it did.
    fn click(&mut self, playback: &mut Playback, view: &View, at: Pos2, now: f64, outbox: &mut Outbox) -> bool {
        let Some((card, point)) = self.aim(playback, view, at) else { return false };
        let outcome = playback.give(Order::Deploy(Squad { count: 1, ..card }, point));
        match outcome {
            Ok(()) => self.last_drop = Some(point),
            Err(Refusal::Forbidden(_, ban)) => {
                self.refused_at = Some(now);
                outbox.say(match ban {
                    Ban::NearBase => "Too close to the base: deploy outside the line",
                    Ban::OnObstacle => "Troops cannot land on rock or water",
                    Ban::OutsideBoxes => "Here troops can land only on the bright ground",
                });
            }
            Err(_) if card.count > 0 => outbox.say("The plan deploys the rest of those"),
            Err(_) => outbox.say("None of those are left: pick another card"),
        }
        outcome.is_ok()
    }

    fn pour_at(&mut self, playback: &mut Playback, view: &View, at: Pos2) {
        let is_troops = |(card, _): &(Squad, Point)| matches!(card.unit, Unit::Troop(_)) && card.count > 0;
        let Some((card, point)) = self.aim(playback, view, at).filter(is_troops) else { return };
        // A huge army would take hours to pour one by one.
        if playback.give(Order::Deploy(Squad { count: (card.count / 200).max(1), ..card }, point)).is_ok() {
            self.last_drop = Some(point);
        }
    }
}
