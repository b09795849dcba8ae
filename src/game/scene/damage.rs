//! The marks that a raid leaves: cracks, fire and smoke on what still stands, and graves.

use bevy_egui::egui::{Vec2, vec2};

use super::{Place, Pose, Stage, scatter};
use crate::{inspect::Loss, raid::Health};

/// Only the latest are shown, since more would hide the ground.
const MOST_GRAVES: usize = 300;

/// The pose for how damaged something is, from a third of its hit points lost.
pub(super) fn cracks(health: Health) -> Option<&'static str> {
    match 3 * health.left.0 / health.full.0 {
        0 => Some("cracks2"),
        1 => Some("cracks1"),
        _ => None,
    }
}

/// Queues the damage on a building that is drawn in `pose`, with `side` tiles to a side. `time` is in ticks.
pub(super) fn draw_on_building(stage: &mut Stage, pose: Pose, side: f32, health: Health, time: f32) {
    let Some(name) = cracks(health).filter(|_| health.is_alive()) else { return };
    let effects = stage.art.built_in("effects");
    let size = side.min(4.0) / 3.0;
    stage.put(effects.pose(name), Pose { size, flash: 0.0, ..pose });
    let fires = if name == "cracks2" { 3 } else { 1 };
    for nth in 0..fires {
        let roll = scatter((pose.at.point(), nth));
        let hearth = vec2([8.0, -46.0, 50.0][nth] + 20.0 * (roll - 0.5), -[92.0, 44.0, 30.0][nth]) * size;
        let fixed = Pose { shift: hearth, nearer: 1.5, ..Pose::at(pose.at) };
        if fires > 1 {
            let flicker = time / 3.0 + 7.0 * roll;
            let squash = vec2(1.0, 1.0 + 0.15 * (flicker * 2.0).sin());
            stage.put(effects.pose(["flame0", "flame1"][flicker as usize % 2]), Pose { size: 1.05, squash, ..fixed });
        }
        for puff in [0.0, 0.5] {
            let age = (time / 44.0 + roll + puff).fract();
            let rising = Pose {
                shift: hearth + vec2(34.0 * age * age, -36.0 - 120.0 * age),
                squash: Vec2::splat(0.45 + 0.75 * age),
                ..fixed
            };
            stage.put(effects.pose("smoke"), rising.faded(2.6 * age * (1.0 - age)));
        }
    }
}

/// Queues a marker where each attacker fell.
pub fn draw_graves(stage: &mut Stage, losses: &[Loss], time: f32) {
    let grave = stage.art.built_in("effects").pose("grave");
    for (nth, loss) in losses.iter().enumerate().rev().filter(|(_, loss)| loss.killer.is_some()).take(MOST_GRAVES) {
        let at = Place::from(loss.at).offset(1.2 * scatter((nth, 0)) - 0.6, 1.2 * scatter((nth, 1)) - 0.6);
        // It rises as the troop fades.
        let risen = ((time - loss.tick.0 as f32 - 6.0) / 6.0).clamp(0.0, 1.0);
        if stage.shows(at, 64.0) {
            stage.put(grave, Pose { squash: vec2(1.0, risen), nearer: -1.0, ..Pose::at(at) });
        }
    }
}
