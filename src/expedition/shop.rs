//! What loot buys between raids.

use rand::seq::SliceRandom;

use super::{Expedition, targets::rng_for};
use crate::{
    level::{MAX_SPELLS, Squad},
    rules::{Grade, Rules, Unit},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purchase {
    /// One more of a kind that the army has.
    Recruit(Unit),
    /// The next level, for the whole of a kind.
    Promote(Unit),
    /// A kind that is on offer, with its first few.
    Learn(Unit),
}

impl Expedition {
    /// The price of one at a level.
    pub(super) fn unit_price(&self, unit: Unit, grade: Grade) -> u32 {
        let prices = if matches!(unit, Unit::Troop(_)) { self.terms.troop_price } else { self.terms.spell_price };
        Rules::built_in().housing(unit) * prices[grade.number() as usize - 1]
    }

    /// The kinds that can be learnt at this stage, each with how many come with it. Learning one does not bring another.
    pub fn offers(&self) -> Vec<Squad> {
        let rules = Rules::built_in();
        let mut units: Vec<_> = rules.unit_names().map(|(_, unit)| unit).collect();
        units.shuffle(&mut rng_for(self.seed, self.stage(), "kinds"));
        let was_known = |unit: &Unit| self.army[..self.kinds_at_camp].iter().any(|squad| squad.unit == *unit);
        let offered = units.into_iter().filter(|unit| !was_known(unit)).take(self.terms.kinds_on_offer);
        let most = |unit| if matches!(unit, Unit::Spell(_)) { 2 } else { u32::MAX };
        let count = |unit| (self.terms.kind_housing / rules.housing(unit)).clamp(1, most(unit));
        let squad = |unit| Squad { unit, grade: Grade::default(), count: count(unit) };
        offered.filter(|&unit| self.squad(unit).is_none()).map(squad).collect()
    }

    fn squad(&self, unit: Unit) -> Option<Squad> {
        self.army.iter().copied().find(|squad| squad.unit == unit)
    }

    /// What a purchase costs and the squad that it leaves; `None` if it is not to be had at any price.
    fn quote(&self, purchase: Purchase) -> Option<(u32, Squad)> {
        match purchase {
            Purchase::Recruit(unit) => {
                let most = if Rules::built_in().is_hero(unit) {
                    1
                } else if matches!(unit, Unit::Spell(_)) {
                    MAX_SPELLS / 10
                } else {
                    9_999
                };
                let squad = self.squad(unit).filter(|squad| squad.count < most)?;
                Some((self.unit_price(unit, squad.grade), Squad { count: squad.count + 1, ..squad }))
            }
            Purchase::Promote(unit) => {
                let squad = self.squad(unit)?;
                let fee = self.terms.level_price.get(squad.grade.number() as usize - 1)?;
                let grade = Grade::clamped(squad.grade.number() + 1);
                let rise = self.unit_price(unit, grade).saturating_sub(self.unit_price(unit, squad.grade));
                Some((fee + rise * squad.count, Squad { grade, ..squad }))
            }
            Purchase::Learn(unit) => {
                let squad = self.offers().into_iter().find(|squad| squad.unit == unit)?;
                Some((self.terms.kind_price + squad.count * self.unit_price(unit, squad.grade), squad))
            }
        }
    }

    pub fn price(&self, purchase: Purchase) -> Option<u32> {
        self.quote(purchase).map(|(price, _)| price)
    }

    /// Returns whether there was the loot for it, and no raid under way.
    pub fn buy(&mut self, purchase: Purchase) -> bool {
        let Some((price, squad)) = self.quote(purchase).filter(|&(price, _)| price <= self.loot && self.raid.is_none())
        else {
            return false;
        };
        self.loot -= price;
        match self.army.iter_mut().find(|it| it.unit == squad.unit) {
            Some(own) => *own = squad,
            None => self.army.push(squad),
        }
        true
    }
}
