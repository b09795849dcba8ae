//! Troops, drawn smoothly between ticks.

use bevy_egui::egui::{Color32, Pos2, Vec2, pos2, vec2};

use super::{Place, Pose, Stage, View, missiles, scatter};
use crate::{
    game::hud::theme,
    lattice::Moves,
    raid::{Health, Raid, Side, Spot, Task, Troop, TroopId, TroopView},
    rules::{Percent, Unit},
};

const WALK: [[&str; 4]; 2] = [
    ["front-walk0", "front-walk1", "front-walk2", "front-walk3"],
    ["back-walk0", "back-walk1", "back-walk2", "back-walk3"],
];
const STRIKE: [[&str; 2]; 2] = [["front-strike0", "front-strike1"], ["back-strike0", "back-strike1"]];
/// How high flying troops float, in the art's own pixels.
pub const ALTITUDE: f32 = 120.0;
/// The tint of whatever is frozen.
pub(super) const FROZEN: Color32 = Color32::from_rgb(130, 205, 255);
/// Ticks that a shot with no speed of its own is seen in the air before its blow lands.
const SHOT_TICKS: f32 = 6.0;
/// Above this many troops in view, shadows and bars would only be noise.
const THRONG: usize = 1_500;

/// Where each troop was a tick ago, by id.
#[derive(Default)]
pub struct Motion(Vec<Option<Spot>>);

impl Motion {
    /// Notes where the troops are, before a tick.
    pub fn remember(&mut self, raid: &Raid) {
        for troop in raid.troops() {
            let index = troop.troop.id.0 as usize;
            self.0.resize(self.0.len().max(index + 1), None);
            self.0[index] = Some(troop.spot());
        }
    }

    /// Where a troop is drawn: `fraction` of the way through its last move, and a little aside from its fellows.
    pub fn place(&self, troop: TroopView, fraction: f32) -> Place {
        let id = troop.troop.id;
        let now = troop.spot();
        let before = self.0.get(id.0 as usize).copied().flatten().unwrap_or(now);
        // Two irrational steps spread any run of ids evenly over the square.
        let [across, down] =
            [0.754_877_666, 0.569_840_291].map(|step: f64| (f64::from(id.0) * step).fract() as f32 - 0.5);
        // Big ones spread mostly across the screen, where one would otherwise hide the next.
        let (x, y) = if is_bulky(*troop.health) {
            (2.5 * across + 0.5 * down, 0.5 * down - 2.5 * across)
        } else {
            (0.9 * across, 0.9 * down)
        };
        Place::from(before).toward(now.into(), fraction).offset(x, y)
    }

    /// The troops that are drawn at a place on the screen, nearest first.
    pub fn troops_at(&self, raid: &Raid, view: &View, pointer: Pos2) -> Vec<Troop> {
        let scale = view.scale * sprite_size(view);
        let apart = |troop: TroopView| {
            let lift = if raid.level().rules[troop.troop.kind].aim.moves == Moves::Flies { ALTITUDE } else { 0.0 };
            // Anywhere from its feet to its head counts.
            let feet = view.screen(self.place(troop, 1.0)) - vec2(0.0, lift * scale);
            let head = feet.y - (90.0 + lift * 0.6) * scale;
            (pos2(feet.x, pointer.y.clamp(head, feet.y)).distance(pointer), *troop.troop)
        };
        let mut near: Vec<_> =
            raid.troops().map(apart).filter(|&(distance, _)| distance < (36.0 * scale).max(10.0)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, troop)| troop).collect()
    }

    /// Queues every troop in view. `time` is in ticks, and `fraction` the part of it since the last.
    pub fn draw(&self, stage: &mut Stage, raid: &Raid, time: f32, fraction: f32, opacity: impl Fn(TroopId) -> f32) {
        let rules = &*raid.level().rules;
        let effects = stage.art.built_in("effects");
        let pictures: Vec<_> = rules.troops().map(|(kind, _)| stage.art.of_unit(Unit::Troop(kind), rules)).collect();
        let placed = raid.troops().map(|troop| (troop, self.place(troop, fraction)));
        let visible: Vec<_> = placed.filter(|&(_, at)| stage.shows(at, 320.0)).collect();
        let is_throng = visible.len() > THRONG;
        let size = sprite_size(&stage.view);
        for (view, at) in visible {
            let TroopView { troop, health, mover, task, .. } = view;
            let rule = &rules[troop.kind];
            let phase = scatter(troop.id) * 4.0;
            let target = match *task {
                Task::Attack { target, .. } => raid.terrain().building(target).map(|it| it.body.centre),
                Task::Fight { target } | Task::Heal { target } => raid.troop(target).map(|it| it.mover.point),
                Task::Breach { dir, .. } => Some(mover.point.step(dir)),
                _ => mover.step.map(|dir| mover.point.step(dir)),
            };
            let heading =
                target.map_or(Vec2::X, |it| stage.view.stretch(Place::from(it).0 - Place::from(mover.point).0));
            let side = usize::from(heading.y < -0.01);
            let swing = view.next_blow().map(|due| (rule.weapon.interval.0 as f32 + time - due.0 as f32).max(0.0));
            // A thrower lets go early, so that its shot arrives as the blow lands.
            let instant_shot = rule.weapon.shot.filter(|_| rule.weapon.shot_speed.is_none());
            let lead = if instant_shot.is_some() { SHOT_TICKS.min(rule.weapon.interval.0 as f32) } else { 2.0 };
            let since_release = swing.map(|swing| (swing + lead) % rule.weapon.interval.0 as f32);
            let pose = match since_release {
                Some(since) if since < 5.0 => STRIKE[side][1],
                Some(since) if since > rule.weapon.interval.0 as f32 * 0.5 => STRIKE[side][0],
                Some(_) => WALK[side][0],
                None if raid.is_over() || (*task == Task::Wait && rule.aim.moves != Moves::Flies) => WALK[0][0],
                None => WALK[side][(time * (0.2 + rule.speed.0 as f32 / 1_200.0) + phase) as usize % 4],
            };
            let lift = match rule.aim.moves {
                Moves::Flies => ALTITUDE + 7.0 * (time * 0.12 + phase * 2.0).sin(),
                _ if raid.is_over() && *view.side == Side::Attacker => 26.0 * (time * 0.4 + phase).sin().max(0.0),
                _ => 70.0 * hop(raid, view),
            } * size;
            let stance = Pose { size, nearer: if lift > 80.0 { 500.0 } else { lift / 40.0 }, ..Pose::at(at) };
            let is_defender = *view.side == Side::Defender;
            let bulk = if is_bulky(*health) { 1.3 } else { 0.8 };
            let head = lift + size * if bulk > 1.0 { 165.0 } else { 118.0 };
            if is_defender {
                stage.put(effects.pose("guard-ring"), Pose { size: size * (bulk + 0.2), nearer: -1.0, ..Pose::at(at) });
            }
            let opacity = opacity(troop.id);
            if !is_throng && opacity > 0.5 {
                stage.put(effects.pose("shadow"), Pose { size: size * bulk, nearer: -1.0, ..Pose::at(at) });
                stage.bar(at, head, 56.0, *health, if is_defender { theme::BAD } else { theme::GOOD });
                if is_defender {
                    guard_badge(stage, at, head + 10.0, 1.0);
                }
            }
            let flash = health.hurt_at.map_or(0.0, |hurt| (0.8 - (time - hurt.0 as f32) / 4.0).max(0.0));
            let tint = if view.condition.is_frozen(raid.now()) {
                FROZEN
            } else if view.boost().might > Percent::WHOLE {
                Color32::from_rgb(255, 190, 255)
            } else {
                Color32::WHITE
            };
            let squash = vec2(if heading.x < -0.01 { -1.0 } else { 1.0 }, 1.0);
            stage.put(
                pictures[troop.kind.index()].graded(pose, troop.grade),
                Pose { squash, flash: flash * opacity, tint, ..stance.lifted(lift) }.faded(opacity),
            );
            let in_flight = swing
                .map(|swing| (swing - rule.weapon.interval.0 as f32) / lead + 1.0)
                .filter(|&part| part >= 0.0 && !is_throng);
            if let Some(((shot, target), part)) = instant_shot.zip(target).zip(in_flight) {
                let to = at.toward(target.into(), 0.85);
                missiles::Flight { from: (at, lift + 50.0), to: (to, 45.0), arc: 0.12 }
                    .draw(stage, effects, shot, part, 0.8);
            }
        }
    }
}

fn sprite_size(view: &View) -> f32 {
    // From afar, troops are drawn larger than life.
    if view.flat { 0.62 } else { (0.4 / view.scale).clamp(1.0, 1.35) }
}

fn is_bulky(health: Health) -> bool {
    health.full.points() > 200.0
}

/// Queues the shield that marks a defender by its shape, and so for colour-blind eyes too. Zooming out never hides it.
pub(super) fn guard_badge(stage: &mut Stage, at: Place, height: f32, size: f32) {
    let badge = stage.art.built_in("effects").pose("guard-badge");
    let size = size * (0.3 / stage.view.scale).clamp(1.0, 3.0);
    stage.put(badge, Pose { size, nearer: 700.0, ..Pose::at(at).lifted(height + 14.0 * size) });
}

/// How far up a wall a troop is, from 0 on the ground to 1 on top.
fn hop(raid: &Raid, troop: TroopView) -> f32 {
    let on_wall = |point| {
        let ground = raid.terrain().ground(point);
        f32::from(u8::from(matches!(ground, crate::lattice::Ground::Wall(_) | crate::lattice::Ground::Bridged)))
    };
    let here = troop.mover.point;
    let Some(dir) = troop.mover.step else { return on_wall(here) };
    let along = (Place::from(troop.spot()).0 - Place::from(here).0).abs().max_elem();
    let height = on_wall(here) * (1.0 - along) + on_wall(here.step(dir)) * along;
    height * (2.0 - height)
}
