//! What troops, buildings and walls have in common: a side, health, and what spells have done to them.

use bevy::ecs::prelude::*;

use super::TroopId;
use crate::{
    lattice::{BuildingId, Tile},
    rules::{Hp, Percent, Ticks},
};

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Attacker,
    /// The base, and all that it holds.
    Defender,
}

impl Side {
    pub fn enemy(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

/// Anything that can be struck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Troop(TroopId),
    Building(BuildingId),
    Wall(Tile),
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    pub left: Hp,
    pub full: Hp,
    pub hurt_at: Option<Ticks>,
}

impl Health {
    pub(super) fn new(full: Hp) -> Self {
        Self { left: full, full, hurt_at: None }
    }

    pub fn is_alive(self) -> bool {
        self.left.0 > 0
    }

    pub(super) fn gain(&mut self, amount: Hp) {
        self.left = Hp(self.left.0 + amount.0).min(self.full);
    }

    pub fn is_hurt(self) -> bool {
        self.left < self.full
    }
}

/// What spells do to something in one tick. Where they overlap, the largest factors count.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boost {
    tick: Ticks,
    pub haste: Percent,
    pub might: Percent,
}

impl Boost {
    pub(super) const NONE: Self = Self { tick: Ticks::NEVER, haste: Percent::WHOLE, might: Percent::WHOLE };

    /// Itself if it is for this tick, and otherwise none.
    #[inline]
    pub(super) fn at(self, tick: Ticks) -> Self {
        if self.tick == tick { self } else { Self { tick, ..Self::NONE } }
    }
}

/// What lingers on a troop or a defence.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    /// The first tick in which it is not frozen.
    pub thaws_at: Ticks,
    /// Until this tick, a heal is worth only `heal_factor` of itself.
    care_ends_at: Ticks,
    heal_factor: Option<Percent>,
}

impl Condition {
    pub fn is_frozen(self, now: Ticks) -> bool {
        now < self.thaws_at
    }

    /// The part of a heal that counts. A healer heals once in an `interval`, so any other in that time is another's.
    pub(super) fn take_heal(&mut self, now: Ticks, interval: Ticks, falloff: Percent) -> Percent {
        if now >= self.care_ends_at {
            self.care_ends_at = now + interval;
            self.heal_factor = None;
        }
        let factor = self.heal_factor.unwrap_or(Percent::WHOLE);
        self.heal_factor = Some(Percent(factor.0 * falloff.0 / Percent::WHOLE.0));
        factor
    }
}
