//! Dust, flashes and blasts. They are made from a raid's events, and the raid knows nothing of them.

use bevy_egui::egui::{Color32, Vec2, vec2};

use super::{Place, Pose, Stage, scatter, troops::ALTITUDE};
use crate::{
    field::TerrainChanged,
    game::hud::theme::veil,
    lattice::Moves,
    level::Level,
    raid::{Blow, Cause, Event, Raid},
    rules::{Effect, Hits, Length, Ticks, TroopKind, Unit},
};

/// More than this at once would cost frames and add nothing.
const MOST_EFFECTS: usize = 500;

#[derive(Clone, Copy)]
enum Animation {
    /// A pose of the effects picture that swells and fades, at this size.
    Puff(&'static str, f32),
    /// Lightning, which stays its size and fades.
    Bolt,
    /// A ring that spreads on the ground.
    Ripple,
    /// A troop toppling.
    Fall(TroopKind),
    /// A troop sailing out of the raid.
    Thrown(TroopKind),
}

struct Playing {
    look: Animation,
    at: Place,
    height: f32,
    /// How far it moves over its life, in lattice points.
    drift: Vec2,
    /// In ticks.
    born: f32,
    life: f32,
}

#[derive(Default)]
pub struct Effects {
    alive: Vec<Playing>,
    /// The tick of the latest event.
    latest: Ticks,
}

impl Effects {
    /// Starts the effects for something that happened in a tick.
    pub fn start(&mut self, tick: Ticks, event: Event, level: &Level) {
        if std::mem::replace(&mut self.latest, tick) != tick {
            self.alive.retain(|effect| (tick.0 as f32) < effect.born + effect.life);
        }
        match event {
            Event::Terrain(TerrainChanged::BuildingFell(building)) => {
                self.burst(building.body.centre.into(), 1.4, 9, 3.2)
            }
            Event::Terrain(TerrainChanged::WallFell(tile)) => self.burst(tile.centre().into(), 0.0, 4, 1.2),
            Event::Exploded(point) => self.burst(point.into(), 1.4, 5, 2.0),
            Event::TrapWentOff(id) => {
                let placed = level.layout.buildings[id.index()];
                let rule = &level.rules[placed.kind];
                let centre = placed.footprint(&level.rules).centre().into();
                if rule.trap().is_some_and(|trap| trap.effects.iter().any(|it| matches!(it, Effect::Damage(_)))) {
                    self.burst(centre, 1.0 + rule.size as f32 * 0.6, 8, 5.0);
                } else {
                    self.burst(centre, 0.0, 4, 1.0);
                }
            }
            Event::Cast(spell) if level.rules[spell.kind].does_damage() => {
                self.add(Animation::Bolt, spell.centre.into(), 0.0, Vec2::ZERO, 10.0);
                self.burst(spell.centre.into(), 1.2, 6, 3.0);
            }
            Event::Struck(blow) if blow.by.weapon(level).is_some_and(|weapon| weapon.heals()) => {
                self.add(Animation::Puff("cross", 1.5), blow.to.into(), 110.0, Vec2::ZERO, 13.0);
                self.add(Animation::Ripple, blow.to.into(), 0.0, Vec2::ZERO, 10.0);
            }
            Event::Landed(shot) => self.impact(shot, level),
            Event::Deployed { point, .. } => self.add(Animation::Ripple, point.into(), 0.0, Vec2::ZERO, 8.0),
            Event::TroopLost { troop, at, is_thrown: true, .. } => {
                self.add(Animation::Thrown(troop.kind), at.into(), 0.0, vec2(-9.0, 6.0), 22.0);
            }
            Event::TroopLost { troop, at, .. } => {
                let height = if level.rules[troop.kind].aim.moves == Moves::Flies { ALTITUDE } else { 0.0 };
                self.add(Animation::Fall(troop.kind), at.into(), height, Vec2::ZERO, 12.0);
                self.add(Animation::Puff("dust", 0.6), at.into(), 30.0, Vec2::ZERO, 10.0);
            }
            _ => {}
        }
    }

    fn impact(&mut self, shot: Blow, level: &Level) {
        let Some(weapon) = shot.by.weapon(level) else { return };
        if weapon.splash.0 > 0 && shot.layer == Hits::Ground {
            self.burst(shot.to.into(), weapon.splash.tiles() as f32 * 0.7, if weapon.lobbed { 5 } else { 0 }, 2.0);
        } else {
            let height = if shot.layer == Hits::Air { ALTITUDE + 70.0 } else { 45.0 };
            let size = if matches!(shot.by, Cause::Troop(_)) { 0.4 } else { 0.9 };
            self.add(Animation::Puff("flash", size), shot.to.into(), height, Vec2::ZERO, 4.0);
        }
    }

    fn add(&mut self, look: Animation, at: Place, height: f32, drift: Vec2, life: f32) {
        if self.alive.len() < MOST_EFFECTS {
            self.alive.push(Playing { look, at, height, drift, born: self.latest.0 as f32, life });
        }
    }

    /// A ball of fire of this size, and so many puffs of dust that fly `spread` lattice points.
    fn burst(&mut self, at: Place, fire: f32, puffs: u32, spread: f32) {
        for nth in 0..puffs {
            let roll = scatter((at.point(), nth));
            let drift = Vec2::angled((nth as f32 + roll) / puffs as f32 * 6.3) * spread * (0.6 + 0.4 * roll);
            let look = Animation::Puff("dust", 0.7 + spread * 0.3);
            self.add(look, Place(at.0 + drift * 0.4), 10.0 + 30.0 * roll, drift * 0.7, 14.0 + 10.0 * roll);
        }
        if fire > 0.0 {
            self.add(Animation::Puff("blast", fire), at, 45.0 * fire, Vec2::ZERO, 9.0);
        }
    }

    /// Queues the effects alive at `time`, in ticks.
    pub fn draw(&self, stage: &mut Stage, raid: &Raid, time: f32) {
        let effects = stage.art.built_in("effects");
        for effect in &self.alive {
            let age = ((time - effect.born) / effect.life).max(0.0);
            let eased = age * (2.0 - age);
            let left = 1.0 - age;
            let pose = Pose::at(Place(effect.at.0 + effect.drift * eased));
            if age >= 1.0 || !stage.shows(pose.at, 400.0) {
                continue;
            }
            let mut troop = |kind| stage.art.of_unit(Unit::Troop(kind), &raid.level().rules).pose("front-walk0");
            let (sprite, pose) = match effect.look {
                Animation::Puff(name, size) => {
                    let pose = Pose { size, squash: Vec2::splat(0.5 + 0.6 * eased), nearer: 3.0, ..pose };
                    (effects.pose(name), pose.lifted(effect.height + 25.0 * eased))
                }
                Animation::Bolt => (effects.pose("bolt"), Pose { size: 1.8, nearer: 600.0, ..pose }),
                Animation::Fall(kind) => {
                    (troop(kind), Pose { angle: -1.5 * eased, ..pose.lifted(effect.height * (1.0 - age * age)) })
                }
                Animation::Thrown(kind) => {
                    (troop(kind), Pose { angle: 14.0 * age, nearer: 600.0, ..pose.lifted(800.0 * eased) })
                }
                Animation::Ripple => {
                    stage.ring(
                        pose.at,
                        Length::from_tiles(f64::from(0.2 + eased)),
                        Color32::TRANSPARENT,
                        (2.5, veil(Color32::WHITE, left)),
                    );
                    continue;
                }
            };
            stage.put(sprite, pose.faded(left * 2.0));
        }
    }
}
