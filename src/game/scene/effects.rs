//! Dust, flashes and blasts. They are made from a raid's events, and the raid knows nothing of them.

use bevy_egui::egui::{Color32, Vec2, vec2};

use super::{Place, Pose, Stage, scatter, troops::ALTITUDE};
use crate::{
    game::hud::theme::veil,
    lattice::Moves,
    raid::{Event, Raid, TerrainChanged},
    rules::{Hits, Length, TroopKind, Unit},
};

/// More than this at once would cost frames and add nothing.
const MOST_EFFECTS: usize = 500;

#[derive(Clone, Copy)]
enum Look {
    /// A pose of the effects picture that swells and fades, at this size.
    Puff(&'static str, f32),
    /// A ring that spreads on the ground.
    Ripple,
    /// A troop toppling.
    Fall(TroopKind),
    /// A troop sailing out of the raid.
    Thrown(TroopKind),
}

struct Effect {
    look: Look,
    at: Place,
    height: f32,
    /// How far it moves over its life, in lattice points.
    drift: Vec2,
    /// In ticks.
    born: f32,
    life: f32,
}

#[derive(Default)]
pub struct Effects(Vec<Effect>);

impl Effects {
    /// Starts the effects for the raid's latest tick.
    pub fn observe(&mut self, raid: &Raid) {
        let (level, born) = (raid.level(), raid.now().0 as f32 - 1.0);
        self.0.retain(|effect| born < effect.born + effect.life);
        let centre =
            |id: crate::lattice::BuildingId| level.layout.buildings[id.index()].footprint(&level.rules).centre();
        for event in raid.events() {
            let mut add = |look, at: Place, height, drift, life| {
                self.0.extend((self.0.len() < MOST_EFFECTS).then_some(Effect { look, at, height, drift, born, life }));
            };
            let mut burst = |at: Place, fire: f32, puffs: u32, spread: f32| {
                for nth in 0..puffs {
                    let roll = scatter((at.point(), nth));
                    let drift = Vec2::angled((nth as f32 + roll) / puffs as f32 * 6.3) * spread * (0.6 + 0.4 * roll);
                    add(
                        Look::Puff("dust", 0.7 + spread * 0.3),
                        Place(at.0 + drift * 0.4),
                        10.0 + 30.0 * roll,
                        drift * 0.7,
                        14.0 + 10.0 * roll,
                    );
                }
                if fire > 0.0 {
                    add(Look::Puff("blast", fire), at, 45.0 * fire, Vec2::ZERO, 9.0);
                }
            };
            match *event {
                Event::Terrain(TerrainChanged::BuildingFell(id)) => burst(centre(id).into(), 1.4, 9, 3.2),
                Event::Terrain(TerrainChanged::WallFell(tile)) => burst(tile.centre().into(), 0.0, 4, 1.2),
                Event::Blast(point) => burst(point.into(), 1.4, 5, 2.0),
                Event::TrapWentOff(id) => {
                    let placed = level.layout.buildings[id.index()];
                    let explodes = level.rules[placed.kind].trap().is_some_and(|trap| trap.blow[placed.grade].0 > 0);
                    let size = level.rules[placed.kind].size as f32;
                    if explodes {
                        burst(centre(id).into(), 1.0 + size * 0.6, 8, 5.0)
                    } else {
                        burst(centre(id).into(), 0.0, 4, 1.0)
                    }
                }
                Event::Landed(shot) => match level.rules[level.layout.buildings[shot.from.index()].kind].weapon() {
                    Some(weapon) if weapon.splash.0 > 0 && shot.layer == Hits::Ground => {
                        burst(
                            shot.to.into(),
                            weapon.splash.tiles() as f32 * 0.7,
                            if weapon.lobbed { 5 } else { 0 },
                            2.0,
                        );
                    }
                    _ => {
                        let height = if shot.layer == Hits::Air { ALTITUDE + 70.0 } else { 45.0 };
                        add(Look::Puff("flash", 0.9), shot.to.into(), height, Vec2::ZERO, 4.0);
                    }
                },
                Event::Deployed(point) => add(Look::Ripple, point.into(), 0.0, Vec2::ZERO, 8.0),
                Event::TroopLost { kind, at, thrown: true } => {
                    add(Look::Thrown(kind), at.into(), 0.0, vec2(-9.0, 6.0), 22.0)
                }
                Event::TroopLost { kind, at, .. } => {
                    let height = if level.rules[kind].aim.moves == Moves::Flies { ALTITUDE } else { 0.0 };
                    add(Look::Fall(kind), at.into(), height, Vec2::ZERO, 12.0);
                    add(Look::Puff("dust", 0.6), at.into(), 30.0, Vec2::ZERO, 10.0);
                }
                _ => {}
            }
        }
    }

    /// Queues the effects alive at `time`, in ticks.
    pub fn draw(&self, stage: &mut Stage, raid: &Raid, time: f32) {
        let effects = stage.art.built_in("effects");
        for effect in &self.0 {
            let age = ((time - effect.born) / effect.life).max(0.0);
            let (eased, left) = (age * (2.0 - age), 1.0 - age);
            let pose = Pose::at(Place(effect.at.0 + effect.drift * eased));
            if age >= 1.0 || !stage.shows(pose.at, 400.0) {
                continue;
            }
            let mut troop = |kind| stage.art.of_unit(Unit::Troop(kind), &raid.level().rules).pose("front-walk0");
            let (sprite, pose) = match effect.look {
                Look::Puff(name, size) => {
                    let pose = Pose { size, squash: Vec2::splat(0.5 + 0.6 * eased), nearer: 3.0, ..pose };
                    (effects.pose(name), pose.lifted(effect.height + 25.0 * eased))
                }
                Look::Fall(kind) => {
                    (troop(kind), Pose { angle: -1.5 * eased, ..pose.lifted(effect.height * (1.0 - age * age)) })
                }
                Look::Thrown(kind) => {
                    (troop(kind), Pose { angle: 14.0 * age, nearer: 600.0, ..pose.lifted(800.0 * eased) })
                }
                Look::Ripple => {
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
