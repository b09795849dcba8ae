//! Choosing an army within a budget, and the figures that earn medals.

use super::{Layout, Level, MAX_SPELLS, MAX_TROOPS, Squad};
use crate::{
    rules::{Grade, Rules, Ticks, Unit},
    source::Error,
};

/// A kind and level that a player may put in the army.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recruit {
    pub unit: Unit,
    pub grade: Grade,
}

/// What three stars must be earned within, for a medal each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Par {
    /// From the first deployment.
    pub time: Option<Ticks>,
    /// Of all that is deployed.
    pub housing: Option<u32>,
}

/// The room that some troops and spells take.
pub fn housing_of(squads: impl IntoIterator<Item = Squad>, rules: &Rules) -> u32 {
    squads.into_iter().fold(0, |sum, squad| sum.saturating_add(squad.count.saturating_mul(rules.housing(squad.unit))))
}

impl Recruit {
    pub fn times(self, count: u32) -> Squad {
        Squad { unit: self.unit, grade: self.grade, count }
    }
}

impl Layout {
    /// A card for all that the player could have, each with how many of it the level's own army holds.
    pub fn choices(&self) -> Vec<Squad> {
        let roster = self.roster.iter().filter(|_| self.housing.is_some()).map(|recruit| recruit.times(0));
        let mut cards = Vec::new();
        self.army.iter().copied().chain(roster).for_each(|squad| squad.join(&mut cards));
        cards.retain(|card| card.count > 0 || self.housing.is_some());
        cards
    }

    /// How many more of a kind a chosen army has room for.
    pub fn room_for(&self, unit: Unit, army: &[Squad], rules: &Rules) -> u32 {
        let held =
            |is_counted: &dyn Fn(Unit) -> bool| army.iter().filter(|it| is_counted(it.unit)).map(|it| it.count).sum();
        let limit = match unit {
            _ if rules.is_hero(unit) => 1_u32.saturating_sub(held(&|other| other == unit)),
            Unit::Troop(_) => MAX_TROOPS,
            Unit::Spell(_) => MAX_SPELLS.saturating_sub(held(&|other| matches!(other, Unit::Spell(_)))),
        };
        let free = self.housing.unwrap_or(0).saturating_sub(housing_of(army.iter().copied(), rules));
        limit.min(free / rules.housing(unit))
    }
}

impl Level {
    /// The same level with an army that the player has chosen. Kinds left out stay as empty cards, to choose again.
    pub fn with_army(&self, chosen: &[Squad]) -> Result<Self, Error> {
        let mut army: Vec<_> = self.layout.choices().into_iter().map(|card| Squad { count: 0, ..card }).collect();
        for &squad in chosen {
            let is_offered = army.iter().any(|card| card.shares_card(squad));
            if !is_offered || squad.count > self.layout.room_for(squad.unit, &army, &self.rules) {
                return Err(Error::new(format!("that army is not one that {} allows", self.title())));
            }
            squad.join(&mut army);
        }
        self.edited(&Layout { army, ..self.layout.clone() })
    }
}
