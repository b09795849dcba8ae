//! What became of the attackers in a raid, to tell the player why it went as it did.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    lattice::BuildingId,
    raid::{Cause, Event, Raid, Side, Spot},
    rules::{Ticks, TroopKind},
};

/// An attacker that was lost.
#[derive(Clone, Copy, Debug)]
pub struct Loss {
    pub tick: Ticks,
    pub kind: TroopKind,
    pub at: Spot,
    /// `None` for one that blew itself up.
    pub killer: Option<Killer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Killer {
    /// A defence or a trap.
    Building(BuildingId),
    Defenders(TroopKind),
}

#[derive(Clone, Debug, Default)]
pub struct Debrief {
    losses: Vec<Loss>,
    sprung: Vec<(Ticks, BuildingId)>,
    /// How many ticks it has seen.
    horizon: Ticks,
}

impl Debrief {
    /// To be called after each tick. A tick that is run again is not counted twice.
    pub fn observe(&mut self, raid: &Raid) {
        let tick = raid.now();
        if tick <= self.horizon {
            return;
        }
        self.horizon = tick;
        for &event in raid.events() {
            match event {
                Event::TrapLit(id) => self.sprung.push((tick, id)),
                Event::TroopLost { troop, side: Side::Attacker, at, cause, .. } => {
                    let killer = match cause {
                        Cause::Building(id) => Some(Killer::Building(id)),
                        Cause::Troop(other) if other.id != troop.id => Some(Killer::Defenders(other.kind)),
                        _ => None,
                    };
                    self.losses.push(Loss { tick, kind: troop.kind, at, killer });
                }
                _ => {}
            }
        }
    }

    /// For when the raid takes another course from this tick.
    pub fn forget_after(&mut self, tick: Ticks) {
        self.losses.truncate(self.losses(tick).len());
        self.sprung.retain(|&(at, _)| at <= tick);
        self.horizon = self.horizon.min(tick);
    }

    /// Those of the first so many ticks, oldest first.
    pub fn losses(&self, now: Ticks) -> &[Loss] {
        &self.losses[..self.losses.partition_point(|loss| loss.tick <= now)]
    }

    /// The traps that have been set off.
    pub fn sprung(&self) -> impl Iterator<Item = BuildingId> {
        self.sprung.iter().map(|&(_, id)| id)
    }

    /// Each killer with its number of victims, the deadliest first.
    pub fn killers(&self, now: Ticks) -> Vec<(Killer, u32)> {
        let mut counts = BTreeMap::new();
        self.losses(now)
            .iter()
            .filter_map(|loss| loss.killer)
            .for_each(|killer| *counts.entry(killer).or_default() += 1);
        let mut killers: Vec<_> = counts.into_iter().collect();
        killers.sort_by_key(|&(_, count)| Reverse(count));
        killers
    }
}
