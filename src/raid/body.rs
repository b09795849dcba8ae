//! What troops, buildings and walls have in common: a side, health, and what spells have done to them.

use bevy::ecs::prelude::*;

use super::TroopId;
use crate::{
    lattice::{BuildingId, Tile},
    rules::{Hp, Percent, Ticks},
};

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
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
    /// When it was last hurt.
    pub hurt_at: Option<Ticks>,
}

impl Health {
    pub(super) fn new(full: Hp) -> Self {
        Self { left: full, full, hurt_at: None }
    }

    pub fn is_alive(self) -> bool {
        self.left.0 > 0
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
