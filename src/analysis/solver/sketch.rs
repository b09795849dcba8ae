//! A plan in the form that the search changes.

use crate::{
    lattice::Point,
    level::{Level, Squad, housing_of},
    raid::{Order, Timed},
    rules::{Rules, Ticks, TroopKind, Unit},
};

/// Times are whole numbers of this, so that a person can follow them.
pub(super) const BEAT: Ticks = Ticks(10);
/// The most orders in a plan, unless the army has more cards than this.
pub(super) const MOST_STEPS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deed {
    Deploy(Squad, Point),
    Ability(TroopKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub tick: Ticks,
    pub deed: Deed,
    /// For a spell or an ability: the first trial is to choose its moment, from `tick` on, and its place, as the
    /// automatic attacker would. Moving the troops would otherwise leave every spell in the wrong place.
    pub is_open: bool,
}

impl Step {
    pub fn deploy(tick: Ticks, squad: Squad, point: Point) -> Self {
        Self { tick, deed: Deed::Deploy(squad, point), is_open: false }
    }

    pub fn is_troops(&self) -> bool {
        matches!(self.deed, Deed::Deploy(Squad { unit: Unit::Troop(_), .. }, _))
    }

    fn deploys(&self, unit: Unit) -> bool {
        matches!(self.deed, Deed::Deploy(squad, _) if squad.unit == unit)
    }

    pub fn point(&self) -> Option<Point> {
        if let Deed::Deploy(_, point) = self.deed { Some(point) } else { None }
    }

    pub fn order(&self) -> Order {
        match self.deed {
            Deed::Deploy(squad, point) => Order::Deploy(squad, point),
            Deed::Ability(hero) => Order::Ability(hero),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sketch(pub Vec<Step>);

impl Sketch {
    /// Puts it in the form of a plan: in order, on the beat, from tick 0, and with nothing idle or twice over.
    pub fn tidied(self, level: &Level) -> Self {
        let mut steps = self.within_housing(level).0;
        steps.retain(|step| !matches!(step.deed, Deed::Deploy(Squad { count: 0, .. }, _)));
        let first = steps.iter().filter(|step| !step.is_open).map(|step| step.tick).min().unwrap_or_default();
        let last = level.layout.time_limit - BEAT;
        steps.iter_mut().for_each(|step| step.tick = Ticks((step.tick - first).min(last).0 / BEAT.0 * BEAT.0));
        steps.sort_by_key(|step| (step.tick, !step.is_troops()));
        let mut tidy: Vec<Step> = Vec::new();
        for step in steps {
            match step.deed {
                Deed::Deploy(squad, point) if !step.is_open => {
                    let twin = tidy.iter_mut().filter(|it| it.tick == step.tick && !it.is_open).find_map(|it| {
                        match &mut it.deed {
                            Deed::Deploy(other, at) if other.shares_card(squad) && *at == point => Some(other),
                            _ => None,
                        }
                    });
                    match twin {
                        Some(twin) => twin.count += squad.count,
                        None => tidy.push(step),
                    }
                }
                Deed::Ability(hero) if !step.is_open && !tidy.iter().any(|it| it.deploys(Unit::Troop(hero))) => {}
                _ => tidy.push(step),
            }
        }
        Self(tidy)
    }

    /// Where the army is chosen, the last steps give way until all fit.
    fn within_housing(mut self, level: &Level) -> Self {
        let mut army = Vec::new();
        for step in self.0.iter_mut().filter(|_| level.layout.housing.is_some()) {
            if let Deed::Deploy(squad, _) = &mut step.deed {
                squad.count = squad.count.min(level.layout.room_for(squad.unit, &army, &level.rules));
                squad.join(&mut army);
            }
        }
        self
    }

    /// The cards of the army, each with how many more of it the sketch could use.
    pub fn unused(&self, level: &Level) -> Vec<Squad> {
        let mut cards = level.layout.cards();
        if level.layout.housing.is_some() {
            let army: Vec<_> = self.squads().collect();
            cards.iter_mut().for_each(|card| card.count = level.layout.room_for(card.unit, &army, &level.rules));
            return cards;
        }
        for squad in self.squads() {
            let card = cards.iter_mut().find(|card| card.shares_card(squad));
            if let Some(card) = card {
                card.count = card.count.saturating_sub(squad.count);
            }
        }
        cards
    }

    /// All that it deploys.
    pub fn squads(&self) -> impl Iterator<Item = Squad> {
        self.0.iter().filter_map(|step| if let Deed::Deploy(squad, _) = step.deed { Some(squad) } else { None })
    }

    pub fn housing(&self, rules: &Rules) -> u32 {
        housing_of(self.squads(), rules)
    }

    /// The first tick in which a raid by this could differ from one by the other.
    pub fn parts_from(&self, other: &Self) -> Ticks {
        let same = self.0.iter().zip(&other.0).take_while(|(ours, theirs)| ours == theirs && !ours.is_open).count();
        // A plan also gives up the rest of the army with its last order.
        [self, other]
            .map(|it| it.0.get(same).or(it.0.last()).map_or(Ticks(0), |step| step.tick))
            .into_iter()
            .min()
            .unwrap_or_default()
    }

    pub fn orders(&self) -> Vec<Timed> {
        self.0.iter().map(|step| Timed { tick: step.tick, order: step.order() }).collect()
    }
}
