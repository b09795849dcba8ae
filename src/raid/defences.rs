//! Defences choose a troop and fire, and their shots fly and land.

use bevy::ecs::prelude::*;

use super::{
    Building, Event, Mover, Now, Setup, Spot, TroopId,
    crowd::{Crowd, Victims},
    events::Journal,
    troops::Turn,
};
use crate::{
    lattice::{BuildingId, Point},
    rules::{Hits, Ticks, Weapon},
};

/// The state of a building's weapon.
#[derive(Component, Clone, Copy, Debug)]
pub struct Defence {
    centre: Spot,
    target: Option<Turn>,
    /// Where its target is, or its last one was.
    pub aimed_at: Option<Spot>,
    /// When it last fired.
    pub fired_at: Option<Ticks>,
}

impl Defence {
    pub(super) fn at(centre: Point) -> Self {
        Self { centre: centre.into(), target: None, aimed_at: None, fired_at: None }
    }

    /// The troop that it holds.
    pub fn target(&self) -> Option<TroopId> {
        self.target.map(|(id, _)| id)
    }

    /// Keeps its troop while that lives and is in range, and otherwise takes the nearest.
    fn aim(&mut self, weapon: &Weapon, crowd: &Crowd, movers: &Query<&Mover>) -> Option<(Turn, Spot)> {
        let held = self.target.and_then(|turn| Some((turn, movers.get(turn.1).ok()?.spot())));
        let aim = held.filter(|(_, at)| weapon.covers(at.distance_squared(self.centre))).or_else(|| {
            let (mut nearest, mut rank) = (None, (i64::MAX, TroopId(0)));
            crowd.each_within(self.centre, weapon.range, weapon.hits, |member, distance| {
                if (distance, member.id) < rank && weapon.covers(distance) {
                    (nearest, rank) = (Some((member.turn(), member.at)), (distance, member.id));
                }
            });
            nearest
        });
        (self.target, self.aimed_at) = (aim.map(|(turn, _)| turn), aim.map(|(_, at)| at).or(self.aimed_at));
        aim
    }
}

/// A shot in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The defence that fired it.
    pub from: BuildingId,
    /// Where it is heading.
    pub to: Spot,
    /// When it was fired.
    pub fired_at: Ticks,
    /// When it comes down.
    pub lands_at: Ticks,
    /// Whether its target is on the ground or in the air.
    pub layer: Hits,
    target: Turn,
}

/// The shots in flight, by the time and then the defence that they were fired from.
#[derive(Resource, Default)]
pub(super) struct Shots(pub Vec<Shot>);

pub(super) fn fire_defences(
    (setup, now, crowd): (Res<Setup>, Res<Now>, Res<Crowd>),
    mut shots: ResMut<Shots>,
    mut journal: ResMut<Journal>,
    mut defences: Query<(&Building, &mut Defence)>,
    movers: Query<&Mover>,
) {
    let (now, earlier) = (now.0, shots.0.len());
    for (building, mut defence) in defences.iter_mut().filter(|(building, _)| building.health.is_alive()) {
        let Some(weapon) = setup.level.rules[building.placed.kind].weapon() else { continue };
        let Some((target, to)) = defence.aim(weapon, &crowd, &movers) else { continue };
        if defence.fired_at.is_none_or(|last| now >= last + weapon.interval) {
            let flight = (to.distance_squared(defence.centre).isqrt() as u32).div_ceil(weapon.shot_speed.0 as u32);
            let layer = movers.get(target.1).map_or(Hits::Ground, |mover| mover.layer);
            defence.fired_at = Some(now);
            shots.0.push(Shot {
                from: building.id,
                to,
                fired_at: now,
                lands_at: now + Ticks(flight.max(1)),
                layer,
                target,
            });
        }
    }
    shots.0[earlier..].sort_unstable_by_key(|shot| shot.from);
    shots.0[earlier..].iter().for_each(|shot| journal.note(Event::Fired(shot.from)));
}

pub(super) fn land_shots(
    (setup, now, crowd): (Res<Setup>, Res<Now>, Res<Crowd>),
    mut shots: ResMut<Shots>,
    mut journal: ResMut<Journal>,
    mut victims: Victims,
    movers: Query<&Mover>,
) {
    shots.0.retain_mut(|shot| {
        let placed = setup.level.layout.buildings[shot.from.index()];
        let Some(weapon) = setup.level.rules[placed.kind].weapon() else { return false };
        let mover = movers.get(shot.target.1).ok();
        shot.to = mover.filter(|_| !weapon.lobbed).map_or(shot.to, Mover::spot);
        if now.0 < shot.lands_at {
            return true;
        }
        let blow = weapon.blow[placed.grade];
        if weapon.splash.0 > 0 {
            crowd.each_within(shot.to, weapon.splash, weapon.hits, |member, _| victims.hurt(member.turn(), blow));
        } else {
            victims.hurt(shot.target, blow);
        }
        journal.note(Event::Landed(*shot));
        false
    });
}
