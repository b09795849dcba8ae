//! Traps lie hidden until a troop comes near.

use bevy::ecs::prelude::*;

use super::{
    Event, Now, Setup, Spot,
    crowd::{Crowd, Victims},
    events::Journal,
};
use crate::{lattice::BuildingId, level::Placed, rules::Ticks};

/// How far along a trap is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrapState {
    /// Waiting, unseen.
    Hidden,
    /// Set off, and due to take effect at this tick.
    Lit(Ticks),
    /// Used up at this tick.
    Spent(Ticks),
}

/// A trap.
#[derive(Component, Clone, Copy, Debug, Hash)]
pub struct Trap {
    /// Its place in the level.
    pub id: BuildingId,
    /// Its kind, tile and level.
    pub placed: Placed,
    /// How far along it is.
    pub state: TrapState,
}

pub(super) fn spawn_traps(mut commands: Commands, setup: Res<Setup>) {
    let traps = setup.level.layout.placed().filter(|(_, placed)| setup.level.rules[placed.kind].trap().is_some());
    commands.spawn_batch(traps.map(|(id, placed)| Trap { id, placed, state: TrapState::Hidden }).collect::<Vec<_>>());
}

pub(super) fn spring_traps(
    (setup, now, crowd): (Res<Setup>, Res<Now>, Res<Crowd>),
    mut journal: ResMut<Journal>,
    mut victims: Victims,
    mut traps: Query<&mut Trap>,
) {
    let (rules, now, mut due) = (&*setup.level.rules, now.0, Vec::new());
    for mut trap in &mut traps {
        let Some(rule) = rules[trap.placed.kind].trap() else { continue };
        let centre = Spot::from(trap.placed.footprint(rules).centre());
        if trap.state == TrapState::Hidden {
            crowd.each_within(centre, rule.trigger, rule.hits, |_, _| trap.state = TrapState::Lit(now + rule.fuse));
        }
        if trap.state == TrapState::Lit(now) {
            trap.state = TrapState::Spent(now);
            due.push((trap.id, trap.placed.grade, centre, rule));
        }
    }
    due.sort_unstable_by_key(|&(id, ..)| id);
    for (id, grade, centre, rule) in due {
        let mut caught = Vec::new();
        crowd.each_within(centre, rule.radius, rule.hits, |member, distance| caught.push((distance, member.turn())));
        caught.sort_unstable();
        let mut throws = rule.throws[grade];
        for (_, turn) in caught {
            throws -= u32::from(throws > 0 && victims.throw(turn));
            victims.hurt(turn, rule.blow[grade]);
        }
        journal.note(Event::TrapWentOff(id));
    }
}
