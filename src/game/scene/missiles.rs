//! Shots in the air and spells on the ground.

use bevy_egui::egui::{Color32, vec2};

use super::{Place, Pose, Stage, art::Picture, scatter, troops::ALTITUDE};
use crate::{
    game::hud::theme::veil,
    lattice::Moves,
    raid::{Cause, Raid},
    rules::{Effect, Hits, Length, Missile, SpellRule},
};

/// More than this at once would cost frames and add nothing.
const MOST_SHOTS: usize = 1_500;

/// A path through the air between two places, each with a height in the art's own pixels.
pub(super) struct Flight {
    pub from: (Place, f32),
    pub to: (Place, f32),
    /// The height of its arc, as a part of its length.
    pub arc: f32,
}

impl Flight {
    fn at(&self, part: f32) -> (Place, f32) {
        let length = (self.to.0.0 - self.from.0.0).length() * 32.0;
        (
            self.from.0.toward(self.to.0, part),
            self.from.1 + (self.to.1 - self.from.1) * part + 4.0 * self.arc * length * part * (1.0 - part),
        )
    }

    /// Queues a shot, `part` of the way along and pointing where it goes.
    pub fn draw(&self, stage: &mut Stage, effects: Picture, missile: Missile, part: f32, size: f32) {
        let part = part.clamp(0.0, 1.0);
        let [(at, height), (next, next_height)] = [part, part + 0.02].map(|part| self.at(part));
        let heading = stage.view.stretch(next.0 - at.0) - vec2(0.0, (next_height - height) * stage.view.scale);
        stage.put(
            effects.pose(missile.name()),
            Pose { size, angle: heading.angle(), nearer: 600.0, ..Pose::at(at).lifted(height) },
        );
    }
}

/// Queues the shots in flight. `time` is in ticks.
pub fn draw_shots(stage: &mut Stage, raid: &Raid, time: f32) {
    let level = raid.level();
    let effects = stage.art.built_in("effects");
    for shot in raid.shots().iter().take(MOST_SHOTS).filter(|_| !raid.is_over()) {
        let Some(weapon) = shot.by.weapon(level).filter(|_| stage.shows(shot.to.into(), 1_500.0)) else { continue };
        let Some(missile) = weapon.shot else { continue };
        let (muzzle, size) = match shot.by {
            Cause::Building(id) => {
                let (picture, size) = stage.art.of_building(&level.rules[level.layout.buildings[id.index()].kind]);
                (stage.art.muzzle(picture) * size, 1.3)
            }
            Cause::Troop(troop) if level.rules[troop.kind].aim.moves == Moves::Flies => (ALTITUDE + 50.0, 0.8),
            _ => (50.0, 0.8),
        };
        let (landing, arc) = match (shot.layer, weapon.lobbed) {
            (Hits::Air, lobbed) => (ALTITUDE + 70.0, if lobbed { 0.6 } else { 0.08 }),
            (_, true) => (0.0, 0.6),
            (_, false) => (40.0, 0.08),
        };
        let flight = Flight { from: (shot.from.into(), muzzle), to: (shot.to.into(), landing), arc };
        let part = (time - shot.struck_at.0 as f32) / (shot.lands_at - shot.struck_at).0 as f32;
        flight.draw(stage, effects, missile, part, size);
        if weapon.lobbed {
            stage.put(effects.pose("shadow"), Pose { size: 0.7, ..Pose::at(flight.at(part).0) });
        }
    }
}

/// The colour that a spell glows in, by what it does.
pub fn spell_colour(rule: &SpellRule) -> Color32 {
    let colour = |effect: &Effect| match effect {
        Effect::BridgeWalls => Some(Color32::from_rgb(90, 255, 200)),
        Effect::Heal(_) => Some(Color32::from_rgb(255, 226, 90)),
        Effect::Freeze(_) => Some(Color32::from_rgb(150, 220, 255)),
        Effect::Damage(_) => Some(Color32::from_rgb(90, 150, 255)),
        Effect::Rally => Some(Color32::from_rgb(245, 128, 31)),
        _ => None,
    };
    rule.impact.iter().chain(&rule.effects).find_map(colour).unwrap_or(Color32::from_rgb(206, 84, 255))
}

/// Draws each spell's glow, and queues its rising sparks. Over a field, `is_plain` leaves only the rim.
pub fn draw_spells(stage: &mut Stage, raid: &Raid, time: f32, is_plain: bool) {
    let rules = &*raid.level().rules;
    let mote = stage.art.built_in("effects").pose("mote");
    for spell in raid.spells().iter().rev().take(32) {
        let rule = &rules[spell.kind];
        let age = time - spell.cast_at.0 as f32;
        let left = spell.ends_at(rules).0 as f32 - time;
        let colour = spell_colour(rule);
        let strength = (left / 15.0).clamp(0.25, 1.0);
        let is_flag = rule.is_flag();
        if is_flag {
            let flag = stage.art.built_in("effects").pose("flag");
            let squash = vec2(1.0 + 0.06 * (age / 3.0).sin(), (age / 4.0).min(1.0));
            stage.put(flag, Pose { size: 1.6, squash, nearer: 8.0, ..Pose::at(spell.centre) }.faded(strength));
        }
        if is_plain || is_flag {
            stage.ring(spell.centre, rule.radius, Color32::TRANSPARENT, (if is_plain { 3.0 } else { 1.5 }, colour));
            continue;
        }
        let radius = rule.radius.0 as f32 * (0.3 + age / 6.0).min(1.0);
        stage.halo(
            spell.centre.into(),
            Length(radius as i32),
            0.68 + 0.06 * (age / 5.0).sin(),
            veil(colour, 0.85 * strength),
        );
        stage.ring(
            spell.centre,
            Length(radius as i32),
            Color32::TRANSPARENT,
            (2.5, veil(colour.lerp_to_gamma(Color32::WHITE, 0.4), strength)),
        );
        for nth in 0..16 {
            let life = age / 30.0 + scatter(nth);
            let rise = life.fract();
            let spark = (spell.centre, nth, life as u32);
            let away = bevy_egui::egui::Vec2::angled(scatter(spark) * 6.3) * scatter((spark, 1)).sqrt() * radius
                / Length::POINT.0 as f32;
            let pose = Pose {
                tint: colour.lerp_to_gamma(Color32::WHITE, 0.5),
                size: 1.2,
                ..Pose::at(Place::from(spell.centre).offset(away.x, away.y))
            };
            stage.put(mote, pose.lifted(110.0 * rise).faded((1.0 - rise) * strength));
        }
    }
}
