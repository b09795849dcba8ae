//! Simulated players of the expedition. They shop alike, and differ in how they choose a base and raid it.

use std::sync::Arc;

use flowraid::{
    analysis::{Attacker, Search},
    expedition::{Expedition, Purchase, Target, Terms, strength, targets},
    level::housing_of,
    rules::{Rules, Unit},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Explorer {
    /// Takes any base, and raids it as the automatic attacker does.
    Careless,
    /// Raids as carelessly, but always takes the easiest base.
    Timid,
    /// Takes the richest base that its army clearly outmatches, and raids it by the solver's plan at this effort.
    Planner(u32),
}

/// The part of the army's housing that each kind should have, in percent. Others are never learnt.
const MIX: [(&str, u32); 8] = [
    ("giant", 24),
    ("archer", 22),
    ("barbarian", 16),
    ("wizard", 16),
    ("hog_rider", 10),
    ("goblin", 4),
    ("wall_breaker", 4),
    ("rage", 4),
];

fn share(unit: Unit) -> u32 {
    MIX.iter().find(|(name, _)| *name == Rules::built_in()[unit].name).map_or(0, |&(_, share)| share)
}

fn shop(run: &mut Expedition) {
    let rules = Rules::built_in();
    for offer in run.offers().into_iter().filter(|offer| share(offer.unit) > 0).take(1) {
        run.buy(Purchase::Learn(offer.unit));
    }
    for squad in run.army().to_vec() {
        // A level is worth it once there are enough of the kind.
        if housing_of([squad], &rules) >= 10 + 6 * squad.grade.number() as u32 {
            run.buy(Purchase::Promote(squad.unit));
        }
    }
    loop {
        let mut squads = run.army().to_vec();
        squads.retain(|squad| share(squad.unit) > 0);
        squads
            .sort_by_key(|&squad| 100 * (housing_of([squad], &rules) + rules.housing(squad.unit)) / share(squad.unit));
        if !squads.into_iter().any(|squad| run.buy(Purchase::Recruit(squad.unit))) {
            return;
        }
    }
}

impl Explorer {
    fn choose<'a>(self, run: &Expedition, targets: &'a [Target]) -> &'a Target {
        let own = strength(run.army(), &Rules::built_in());
        match self {
            Self::Careless => &targets[(run.seed() as usize + run.stage()) % targets.len()],
            Self::Timid => &targets[0],
            Self::Planner(_) => targets.iter().rfind(|target| target.threat <= 0.8 * own).unwrap_or(&targets[0]),
        }
    }

    /// A whole run. `watch` sees it after each step.
    pub fn play(self, seed: u64, terms: &Arc<Terms>, mut watch: impl FnMut(&Expedition)) -> Expedition {
        let mut run = Expedition::new(seed, terms.clone()).unwrap();
        while run.fate().is_none() {
            shop(&mut run);
            let targets = targets(seed, run.stage(), terms).unwrap();
            let so_far = run.attack(self.choose(&run, &targets)).unwrap().so_far.clone();
            watch(&run);
            let mut raid = so_far.raid().unwrap();
            match self {
                Self::Careless | Self::Timid => Attacker::play(&mut raid),
                Self::Planner(effort) => {
                    let plan = Search { effort, ..Search::default() }.run(so_far.level(), |_| true).unwrap().plan;
                    raid = plan.play(so_far.level(), so_far.seed()).unwrap();
                }
            }
            run.follow(&raid);
            watch(&run);
        }
        run
    }
}
