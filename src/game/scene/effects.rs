//! Dust, flashes and blasts. They are made from a raid's events, and the raid knows nothing of them.

use bevy_egui::egui::{Color32, Vec2, vec2};

use super::{Place, Pose, Stage, scatter, troops::ALTITUDE};
use crate::{
    field::TerrainChanged,
    game::hud::theme::veil,
    lattice::{Moves, Standing},
    level::Level,
    raid::{Blow, Cause, Event, Raid, Target},
    rules::{Effect, Hits, Length, Ticks, Treasure, TroopKind, Unit},
};

/// More than this at once would cost frames and add nothing.
const MOST_EFFECTS: usize = 500;
/// The ticks for which the map shakes.
const QUAKE: f32 = 26.0;

#[derive(Clone, Copy)]
enum Animation {
    /// A pose of the effects picture that swells and fades, at this size.
    Puff(&'static str, f32),
    /// Lightning, which stays its size and fades.
    Bolt,
    /// A ring that spreads on the ground.
    Ripple,
    /// A ring of dust that races outward, to this many tiles.
    Shock(f32),
    /// A pose that is flung up this high, and comes down turning.
    Tossed(&'static str, f32),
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
    /// When a town hall last fell.
    quake: Option<Ticks>,
}

impl Effects {
    /// Starts the effects for something that happened in a tick.
    pub fn start(&mut self, tick: Ticks, event: Event, level: &Level) {
        if std::mem::replace(&mut self.latest, tick) != tick {
            self.alive.retain(|effect| (tick.0 as f32) < effect.born + effect.life);
        }
        match event {
            Event::Terrain(TerrainChanged::BuildingFell(building)) => self.collapse(building, level),
            Event::Terrain(TerrainChanged::WallFell(tile)) => {
                self.burst(tile.centre().into(), 0.0, 4, 1.2);
                self.toss(tile.centre().into(), &["chip0"], 3, 2.0);
            }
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
            Event::Struck(blow) if blow.by.weapon(level).is_some_and(|it| it.shot_speed.is_none()) => {
                self.spill(blow, level)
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

    fn collapse(&mut self, building: Standing, level: &Level) {
        let at = Place::from(building.body.centre);
        let Some(rule) = level.rules[level.layout.buildings[building.id.index()].kind].structure() else { return };
        self.burst(at, 1.4, 9, 3.2);
        self.toss(at, &["chip0", "chip1", "chip2"], if rule.star { 24 } else { 7 }, if rule.star { 10.0 } else { 5.0 });
        if let Some(treasure) = rule.holds {
            self.toss(at, &[pose_of(treasure)], 14, 6.0);
        }
        if rule.star {
            self.quake = Some(self.latest);
            self.add(Animation::Shock(9.0), at, 0.0, Vec2::ZERO, 16.0);
            // Blasts go off one after another, all through the collapse.
            for nth in 0..5_u8 {
                let first = self.alive.len();
                let aside = Vec2::angled(f32::from(nth) * 2.4) * if nth < 4 { 2.4 } else { 0.0 };
                self.burst(
                    Place(at.0 + aside),
                    if nth < 4 { 1.5 } else { 3.0 },
                    if nth < 4 { 3 } else { 12 },
                    if nth < 4 { 2.0 } else { 6.0 },
                );
                self.alive[first..].iter_mut().for_each(|effect| effect.born += 3.5 * f32::from(nth + 1));
            }
        }
    }

    /// A blow at what holds treasure may knock some out.
    fn spill(&mut self, blow: Blow, level: &Level) {
        let Target::Building(id) = blow.target else { return };
        let placed = level.layout.buildings[id.index()];
        if let Some(treasure) =
            level.rules[placed.kind].structure().and_then(|it| it.holds).filter(|_| self.alive.len() < MOST_EFFECTS / 3)
        {
            self.toss(placed.footprint(&level.rules).centre().into(), &[pose_of(treasure)], 1, 4.0);
        }
    }

    /// Flings so many pieces up to `spread` lattice points.
    fn toss(&mut self, at: Place, poses: &[&'static str], count: usize, spread: f32) {
        for nth in 0..count {
            let [turn, reach, lift] = [0, 1, 2].map(|salt| scatter((at.point(), self.latest, self.alive.len(), salt)));
            let look = Animation::Tossed(poses[nth % poses.len()], 90.0 + 26.0 * spread * lift);
            self.add(look, at, 70.0, Vec2::angled(turn * 6.3) * spread * (0.45 + 0.55 * reach), 15.0 + 9.0 * lift);
        }
    }

    /// How far the map is shaken at a time in ticks, in screen points.
    pub fn shake(&self, time: f32) -> Vec2 {
        let left = self.quake.map_or(0.0, |start| (1.0 - (time - start.0 as f32) / QUAKE).clamp(0.0, 1.0));
        vec2((time * 2.9).sin(), (time * 3.7).cos()) * 9.0 * left * left
    }

    fn impact(&mut self, shot: Blow, level: &Level) {
        self.spill(shot, level);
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
            if time + 1.0 < effect.born {
                continue;
            }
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
                Animation::Tossed(name, peak) => {
                    let spin = if name.starts_with("chip") { 9.0 * age * effect.drift.x.signum() } else { 0.0 };
                    let flying = Pose {
                        size: 1.25,
                        angle: spin,
                        nearer: 6.0,
                        ..Pose::at(Place(effect.at.0 + effect.drift * age))
                    };
                    stage.put(
                        effects.pose(name),
                        flying.lifted(effect.height * left + 4.0 * peak * age * left).faded(left * 6.0),
                    );
                    continue;
                }
                Animation::Shock(tiles) => {
                    let radius = Length::from_tiles(f64::from(tiles * eased));
                    stage.halo(pose.at, radius, 0.72, veil(Color32::from_rgb(255, 244, 214), 0.75 * left));
                    continue;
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

fn pose_of(treasure: Treasure) -> &'static str {
    match treasure {
        Treasure::Gold => "coin",
        Treasure::Elixir => "elixir",
    }
}
