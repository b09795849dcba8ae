//! The expedition: a run of raids with one army, in which the dead stay dead and loot buys the next.
//!
//! It is played by the built-in rules, and everything in it follows from its seed and the player's choices.

mod save;
mod shop;
mod targets;
mod terms;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::{
    shop::Purchase,
    targets::{Target, loot_taken, strength, targets},
    terms::{Stage, Terms},
};
use crate::{
    level::{Layout, Level, Squad},
    raid::Raid,
    replay::Replay,
    rules::{Grade, Rules, Unit},
    source::{Error, find_name},
};

#[derive(Clone, Debug)]
pub struct Expedition {
    pub terms: Arc<Terms>,
    seed: u64,
    loot: u32,
    /// A card for every kind that has been learnt, even if none of it is left.
    army: Vec<Squad>,
    /// How many of those were known on arriving at this stage.
    kinds_at_camp: usize,
    reports: Vec<Report>,
    raid: Option<RaidUnderWay>,
}

/// How one raid went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    pub base: String,
    pub stars: u8,
    pub destruction: u32,
    pub took_hall: bool,
    pub loot: u32,
    /// In troops.
    pub lost: u32,
}

#[derive(Clone, Debug)]
pub struct RaidUnderWay {
    /// As far as it has been played. Going on from here is the only way back in, so quitting is no retry.
    pub so_far: Arc<Replay>,
    /// All that the base holds.
    pub loot: u32,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The fortress's town hall fell.
    Won,
    /// It did not.
    Repulsed,
    /// Too many raids earned no star.
    Routed,
    /// No troop is left, and no loot to buy one.
    Spent,
}

fn unit_named(name: &str) -> Result<Unit, Error> {
    find_name(name, Rules::built_in().unit_names())
        .ok_or_else(|| Error::new(format!("there is no troop or spell \"{name}\"")))
}

impl Expedition {
    pub fn new(seed: u64, terms: Arc<Terms>) -> Result<Self, Error> {
        let squad = |(name, count): &(String, u32)| {
            Ok(Squad { unit: unit_named(name)?, grade: Grade::default(), count: *count })
        };
        let army = terms.army.iter().map(squad).collect::<Result<Vec<_>, Error>>()?;
        Ok(Self { seed, loot: terms.loot, kinds_at_camp: army.len(), army, reports: Vec::new(), raid: None, terms })
    }

    /// The seed that everyone has on a day, such as 20270102.
    pub fn seed_of(day: jiff::civil::Date) -> u64 {
        u64::from(day.year().unsigned_abs()) * 10_000 + day.month() as u64 * 100 + day.day() as u64
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What is in hand to spend.
    pub fn loot(&self) -> u32 {
        self.loot
    }

    pub fn army(&self) -> &[Squad] {
        &self.army
    }

    /// The raids so far, in order.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// Counted from 0.
    pub fn stage(&self) -> usize {
        self.reports.len()
    }

    pub fn raid(&self) -> Option<&RaidUnderWay> {
        self.raid.as_ref()
    }

    /// How many more raids without a star would end the run.
    pub fn defeats_left(&self) -> usize {
        self.terms.defeats.saturating_sub(self.reports.iter().filter(|report| report.stars == 0).count())
    }

    /// Whether any of the army can destroy a building.
    pub fn can_raid(&self) -> bool {
        self.army.iter().any(|squad| squad.count > 0 && Rules::built_in().does_damage(squad.unit))
    }

    /// `None` while the run goes on.
    pub fn fate(&self) -> Option<Fate> {
        let is_affordable = |squad: &Squad| {
            Rules::built_in().does_damage(squad.unit)
                && self.price(Purchase::Recruit(squad.unit)).is_some_and(|price| price <= self.loot)
        };
        if self.stage() >= self.terms.stages.len() {
            Some(if self.reports.last().is_some_and(|last| last.took_hall) { Fate::Won } else { Fate::Repulsed })
        } else if self.defeats_left() == 0 {
            Some(Fate::Routed)
        } else {
            (!self.can_raid() && !self.army.iter().any(is_affordable)).then_some(Fate::Spent)
        }
    }

    /// The parts of the score, each with what it is for.
    pub fn score(&self) -> [(&'static str, u32); 4] {
        let sum = |of: fn(&Report) -> u32| self.reports.iter().map(of).sum::<u32>();
        let has_won = u32::from(self.fate() == Some(Fate::Won));
        let army: u32 = self.army.iter().map(|squad| squad.count * self.unit_price(squad.unit, squad.grade)).sum();
        [
            ("Loot taken", sum(|it| it.loot)),
            ("Stars", sum(|it| it.stars.into()) * self.terms.star_score),
            ("The fortress", has_won * self.terms.fortress_score),
            ("Troops brought home", has_won * army),
        ]
    }

    pub fn total_score(&self) -> u32 {
        self.score().iter().map(|(_, points)| points).sum()
    }

    /// Commits the army to one of this stage's [`targets`].
    pub fn attack(&mut self, target: &Target) -> Result<&RaidUnderWay, Error> {
        if self.raid.is_some() || self.fate().is_some() || !self.can_raid() {
            return Err(Error::new("the expedition cannot start a raid now"));
        }
        let army = self.army.iter().copied().filter(|squad| squad.count > 0).collect();
        let hint = if self.stage() + 1 == self.terms.stages.len() {
            "The fortress. Stars alone will not do: its town hall has to fall.".into()
        } else {
            format!(
                "Its mines and stores hold {} loot. Troops that you keep back, or that live, march on.",
                target.loot
            )
        };
        let layout = Layout { army, hint, ..target.level.layout.clone() };
        let level =
            Level::parse(&target.level.source.with_text(&layout.to_ron(&target.level.rules)), &target.level.rules)?;
        let so_far = Arc::new(Replay::of(&Raid::recorded(Arc::new(level), self.seed)?));
        Ok(self.raid.insert(RaidUnderWay { so_far, loot: target.loot }))
    }

    /// Notes how far the raid under way has got. Once it is over, takes its loot and its losses, and moves on.
    pub fn follow(&mut self, raid: &Raid) {
        let Some(under_way) = &mut self.raid else { return };
        if !raid.is_over() {
            under_way.so_far = Arc::new(Replay::of(raid));
            return;
        }
        let loot = loot_taken(raid, under_way.loot);
        let mut lost = 0;
        // A raid that an older game began has that game's rules, so kinds are matched by name.
        for sent in raid.deployed() {
            let gone =
                sent.count - raid.attackers().filter(|it| Unit::Troop(it.troop.kind) == sent.unit).count() as u32;
            let unit = unit_named(&raid.level().rules[sent.unit].name).ok();
            self.army
                .iter_mut()
                .filter(|own| Some(own.unit) == unit)
                .for_each(|own| own.count = own.count.saturating_sub(gone));
            lost += if matches!(sent.unit, Unit::Troop(_)) { gone } else { 0 };
        }
        let score = raid.score();
        let base = raid.level().title();
        self.reports.push(Report {
            base,
            stars: score.stars(),
            destruction: score.destruction(),
            took_hall: score.town_hall_destroyed,
            loot,
            lost,
        });
        self.loot += loot;
        self.kinds_at_camp = self.army.len();
        self.raid = None;
    }
}
