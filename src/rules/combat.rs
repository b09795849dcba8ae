//! What blows, traps and spells do. Troops and defences share one kind of weapon, and all of them one list of effects.

use super::{Grade, Graded, Hp, Length, Missile, Percent, Ticks};
use crate::lattice::Moves;

/// Which troops something can hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hits {
    /// Those that walk or jump.
    Ground,
    Air,
    Both,
}

impl Hits {
    /// The layer that a troop is in.
    pub fn layer_of(moves: Moves) -> Self {
        if moves == Moves::Flies { Self::Air } else { Self::Ground }
    }

    pub fn include(self, layer: Self) -> bool {
        self == Self::Both || self == layer
    }
}

/// One thing that a blow, trap or spell does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Damage(Graded<Hp>),
    /// Instead of `Damage` to a wall: this much to the tile struck and the four beside it, whatever spells there are.
    Demolish(Graded<Hp>),
    /// The one who strikes dies of it.
    SelfDestruct,
    /// Throws so many of the nearest troops out of the raid.
    Throw(Graded<u32>),
    Heal(Graded<Hp>),
    /// A healer's blow. Each further healer on one troop gives `falloff` times what the one before did.
    Mend {
        amount: Graded<Hp>,
        falloff: Percent,
    },
    /// Stops defences and troops for so long.
    Freeze(Graded<Ticks>),
    Haste(Graded<Percent>),
    Might(Graded<Percent>),
    /// Lets ground troops stand on walls.
    BridgeWalls,
    /// Calls troops to the middle of the spell.
    Rally,
}

/// What a troop or a defence strikes with.
#[derive(Debug)]
pub struct Weapon {
    /// What one blow or shot does.
    pub effects: Vec<Effect>,
    /// The time between blows.
    pub interval: Ticks,
    /// Its blind spot's radius.
    pub min_range: Length,
    /// From a troop, or from a building's centre.
    pub range: Length,
    /// The radius of the burst; zero for a single target.
    pub splash: Length,
    pub hits: Hits,
    /// The picture of what it throws, if anything.
    pub shot: Option<Missile>,
    /// The ground that a shot covers in a tick. Without it, a blow lands at once.
    pub shot_speed: Option<Length>,
    /// Whether a shot lands where its target stood instead of following it.
    pub lobbed: bool,
}

impl Weapon {
    /// Whether it is used on friends.
    pub fn heals(&self) -> bool {
        matches!(self.effects[..], [Effect::Mend { .. }])
    }

    pub fn self_destructs(&self) -> bool {
        self.effects.contains(&Effect::SelfDestruct)
    }

    /// In hit points, before any bonus; none for a weapon that strikes only once.
    pub fn damage_a_second(&self, grade: Grade) -> f64 {
        let damage = |effect: &Effect| if let Effect::Damage(it) = effect { it[grade].points() } else { 0.0 };
        if self.self_destructs() { 0.0 } else { self.effects.iter().map(damage).sum::<f64>() / self.interval.seconds() }
    }

    /// Whether a troop can go on striking another at this squared distance: a little past its range, since both move.
    pub fn holds(&self, distance_squared: i64) -> bool {
        distance_squared <= Length(self.range.0 + Length::POINT.0 * 5 / 4).squared()
    }

    /// Whether it can strike something whose squared distance is this.
    pub fn covers(&self, distance_squared: i64) -> bool {
        (self.min_range.squared()..=self.range.squared()).contains(&distance_squared)
    }
}
