//! Traps lie hidden until a troop comes near.

use bevy::ecs::prelude::*;

use super::{
    Cause, Event, Setup, Side, Spot,
    combat::Combat,
    crowd::{Circle, Lookout},
};
use crate::{
    lattice::BuildingId,
    level::Placed,
    rules::{Length, Ticks},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrapState {
    Hidden,
    /// Set off, and due to take effect at this tick.
    Lit(Ticks),
    /// Used up at this tick.
    Spent(Ticks),
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trap {
    /// Its place in the level.
    pub id: BuildingId,
    pub placed: Placed,
    pub state: TrapState,
    centre: Spot,
    lookout: Lookout,
}

pub(super) fn spawn_traps(mut commands: Commands, setup: Res<Setup>) {
    let rules = &setup.level.rules;
    for (id, placed) in setup.level.layout.placed().filter(|(_, placed)| rules[placed.kind].trap().is_some()) {
        let centre = placed.footprint(rules).centre().into();
        commands.spawn(Trap { id, placed, state: TrapState::Hidden, centre, lookout: Lookout::default() });
    }
}

pub(super) fn spring_traps(mut combat: Combat, setup: Res<Setup>, mut traps: Query<&mut Trap>) {
    let now = combat.battle.now;
    let mut due = Vec::new();
    for mut trap in &mut traps {
        let trap = trap.bypass_change_detection();
        let Some(rule) = setup.level.rules[trap.placed.kind].trap() else { continue };
        let trigger = Circle { centre: trap.centre, radius: rule.trigger, side: Side::Attacker, hits: rule.hits };
        if trap.state == TrapState::Hidden
            && trap.lookout.nearest(&combat.battle.crowd, trigger, Length(0), now).is_some()
        {
            trap.state = TrapState::Lit(now + rule.fuse);
            combat.battle.journal.note(Event::TrapLit(trap.id));
        }
        if trap.state == TrapState::Lit(now) {
            trap.state = TrapState::Spent(now);
            due.push((trap.id, rule, Circle { radius: rule.radius, ..trigger }));
        }
    }
    due.sort_unstable_by_key(|&(id, ..)| id);
    for (id, rule, blast) in due {
        combat.battle.journal.note(Event::TrapWentOff(id));
        combat.apply_within(&setup.level, &rule.effects, Cause::Building(id), blast);
    }
}
