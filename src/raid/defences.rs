//! Defences choose a troop and fire.

use bevy::ecs::prelude::*;

use super::{
    Blow, Building, Cause, Mover, Setup, Side, Spot, Target, TroopId,
    combat::Combat,
    crowd::{Circle, Crowd, Lookout},
};
use crate::{
    lattice::Point,
    rules::{Percent, Ticks, Weapon},
};

/// The state of a building's weapon.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Defence {
    centre: Spot,
    lookout: Lookout,
    /// Whether its building has fallen.
    pub(super) is_ruined: bool,
    /// The troop that it holds.
    pub target: Option<TroopId>,
    /// Where its target is, or its last one was.
    pub aimed_at: Option<Spot>,
    pub fired_at: Option<Ticks>,
}

impl Defence {
    pub(super) fn at(centre: Point) -> Self {
        Self {
            centre: centre.into(),
            lookout: Lookout::default(),
            is_ruined: false,
            target: None,
            aimed_at: None,
            fired_at: None,
        }
    }

    /// Keeps its troop while that lives and is in range, and otherwise takes the nearest.
    #[inline(always)]
    fn aim(&mut self, weapon: &Weapon, side: Side, crowd: &Crowd, now: Ticks) -> Option<(TroopId, Mover)> {
        let is_in_range = |mover: &Mover| weapon.covers(mover.spot(now).distance_squared(self.centre));
        let range = Circle { centre: self.centre, radius: weapon.range, side: side.enemy(), hits: weapon.hits };
        let held = self.target.filter(|&id| crowd.mover(id).is_some_and(is_in_range));
        self.target = held.or_else(|| self.lookout.nearest(crowd, range, weapon.min_range, now));
        let mover = *crowd.mover(self.target?)?;
        self.aimed_at = Some(mover.spot(now));
        Some((self.target?, mover))
    }
}

pub(super) fn fire_defences(
    mut combat: Combat,
    setup: Res<Setup>,
    mut defences: Query<(&Building, &Side, &mut Defence)>,
    mut due: Local<Vec<(Building, Blow)>>,
) {
    let now = combat.battle.now;
    for (building, &side, mut defence) in &mut defences {
        let defence = defence.bypass_change_detection();
        let weapon = setup.level.rules[building.kind].weapon().filter(|_| !defence.is_ruined);
        let Some(weapon) = weapon else { continue };
        if combat.is_frozen(Target::Building(building.id)) {
            // It must look afresh when it thaws.
            defence.lookout = Lookout::default();
            continue;
        }
        let Some((target, mover)) = defence.aim(weapon, side, &combat.battle.crowd, now) else { continue };
        let is_loaded = defence.fired_at.is_none_or(|last| now >= last + weapon.interval);
        // One that was knocked down earlier in this tick is not yet ruined.
        if is_loaded && combat.health(Target::Building(building.id)).is_some_and(|it| it.is_alive()) {
            defence.fired_at = Some(now);
            let blow = Blow {
                by: Cause::Building(building.id),
                side,
                target: Target::Troop(target),
                from: defence.centre,
                to: mover.spot(now),
                layer: mover.layer,
                might: Percent::WHOLE,
                struck_at: now,
                lands_at: now,
            };
            due.push((*building, blow));
        }
    }
    due.sort_unstable_by_key(|(building, _)| building.id);
    due.drain(..).for_each(|(_, blow)| combat.strike(&setup.level, blow));
}
