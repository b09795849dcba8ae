//! Plays one sketch on one seed, and says how good it was.

use std::sync::{Arc, Mutex};

use super::{
    Objective,
    sketch::{Deed, Sketch, Step},
};
use crate::{
    analysis::casting::{best_place, needs_ability},
    lattice::Point,
    level::{Level, Squad, housing_of},
    raid::{Order, Raid, Score, Snapshot, Timed},
    rules::{Ticks, Unit},
};

/// How often a trial is looked at: to cast what is open, to note where the troops are, and to give up.
const LOOK_PERIOD: Ticks = Ticks::secs(1);
/// The most states that a trial keeps for others to start from.
const MOST_OPENINGS: u32 = 6;
/// A whole army is hardly ever worth more than this many percent of a base, so a tenth of one cannot add more than a
/// tenth of it.
const ARMY_WORTH: f64 = 250.0;

/// What starting a trial counts as, so that a search among very short raids still ends.
const SET_UP_TICKS: u64 = 30;
/// In percent of destruction.
const STAR_WORTH: f64 = 8.0;

/// One raid by one sketch.
pub(super) struct Trial {
    /// As it was played, with nothing left open.
    pub sketch: Sketch,
    /// Higher is better. A point is about a percent of destruction.
    pub value: f64,
    pub score: Score,
    pub length: Ticks,
    /// The ticks that were simulated for it.
    pub work: u64,
    pub lessons: Lessons,
}

/// What a trial shows about how to change its sketch.
#[derive(Default)]
pub(super) struct Lessons {
    /// States from before its last order, oldest first. The first is tick 0.
    openings: Vec<Arc<Snapshot>>,
    /// Where some of the troops were, second by second.
    pub sightings: Vec<(Ticks, Point)>,
    /// The centres of the buildings that were left.
    pub survivors: Vec<Point>,
}

/// Where a trial begins.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    Seed(&'a Arc<Snapshot>),
    /// On the seed of another trial, as late as the two sketches allow.
    Like(&'a Trial),
}

/// Runs trials on any number of threads, reusing their raids' memory.
pub(super) struct Arena {
    pub level: Arc<Level>,
    objective: Objective,
    spare: Mutex<Vec<Raid>>,
}

impl Arena {
    pub fn new(level: &Arc<Level>, objective: Objective) -> Self {
        Self { level: level.clone(), objective, spare: Mutex::default() }
    }

    fn raid(&self, seed: u64) -> Raid {
        Raid::new(self.level.clone(), seed).expect("the search has checked that there is a raid to run")
    }

    pub fn seed(&self, seed: u64) -> Arc<Snapshot> {
        Arc::new(self.raid(seed).snapshot())
    }

    /// It is cut short once it could hardly reach `floor`. Only a trial that `learns` has lessons.
    pub fn play(&self, sketch: &Sketch, start: Start, floor: f64, learns: bool) -> Trial {
        let mut lessons = Lessons::default();
        match start {
            Start::Seed(state) => lessons.openings.push(state.clone()),
            Start::Like(other) => {
                let parting = sketch.parts_from(&other.sketch);
                lessons.openings.extend(other.lessons.openings.iter().filter(|it| it.now() <= parting).cloned());
                let from = lessons.openings.last().map_or(Ticks(0), |it| it.now());
                lessons.sightings.extend(other.lessons.sightings.iter().filter(|(tick, _)| *tick < from));
            }
        }
        let spare = self.spare.lock().ok().and_then(|mut spare| spare.pop());
        let mut raid = spare.unwrap_or_else(|| self.raid(0));
        raid.restore(lessons.openings.last().expect("tick 0 is always kept"));
        let from = raid.now();
        let played = self.run(&mut raid, sketch, floor, learns.then_some(&mut lessons));
        lessons.survivors = raid.terrain().standing().iter().filter(|_| learns).map(|it| it.body.centre).collect();
        let trial = Trial {
            value: self.value(&raid, &played),
            sketch: played,
            score: raid.score(),
            length: raid.now(),
            work: u64::from((raid.now() - from).0) + SET_UP_TICKS,
            lessons,
        };
        if let Ok(mut spare) = self.spare.lock() {
            spare.push(raid);
        }
        trial
    }

    fn run(&self, raid: &mut Raid, sketch: &Sketch, floor: f64, mut lessons: Option<&mut Lessons>) -> Sketch {
        let (mut open, mut fixed): (Vec<Step>, Vec<Step>) = sketch.0.iter().partition(|step| step.is_open);
        let last = fixed.last().map_or(Ticks(0), |step| step.tick);
        let opening_period = (last.0 / MOST_OPENINGS).next_multiple_of(LOOK_PERIOD.0).max(2 * LOOK_PERIOD.0);
        let from = raid.now();
        let mut next = fixed.partition_point(|step| step.tick < from);
        let planned = fixed.len();
        while !raid.is_over() {
            let now = raid.now();
            if now.0.is_multiple_of(LOOK_PERIOD.0) {
                if now > last && self.is_hopeless(raid, floor) {
                    break;
                }
                if let Some(lessons) = lessons.as_deref_mut() {
                    if now > from && now <= last && now.0.is_multiple_of(opening_period) {
                        lessons.openings.push(Arc::new(raid.snapshot()));
                    }
                    lessons.sightings.extend(sample_of_troops(raid).map(|point| (now, point)));
                }
            }
            while next < planned && fixed[next].tick == now {
                give(raid, fixed[next].order());
                next += 1;
            }
            if now == last {
                give(raid, Order::StandDown);
            }
            if now.0.is_multiple_of(LOOK_PERIOD.0)
                && let Some((place, deed)) =
                    open.iter().enumerate().find_map(|(place, step)| Some((place, close(step, raid)?)))
            {
                open.remove(place);
                fixed.push(Step { tick: now, deed, is_open: false });
                give(raid, fixed[fixed.len() - 1].order());
            }
            raid.step();
        }
        Sketch(fixed).tidied(&self.level)
    }

    fn is_hopeless(&self, raid: &Raid, floor: f64) -> bool {
        let score = raid.score();
        let at_best = f64::from(score.destruction()) + ARMY_WORTH * self.army_left(raid) + 10.0;
        at_best < 100.0 && at_best + STAR_WORTH * (1.0 + f64::from(at_best >= 50.0)) < floor
    }

    /// The part of the army that is still fighting: by its heads or by its hit points, whichever is more.
    fn army_left(&self, raid: &Raid) -> f64 {
        let (heads, health) =
            raid.attackers().fold((0, 0), |(heads, health), it| (heads + 1, health + it.health.left.0));
        let mut all = (0, 0);
        for timed in raid.orders().0 {
            if let Order::Deploy(Squad { unit: Unit::Troop(kind), grade, count }, _) = timed.order {
                all = (all.0 + count, all.1 + i64::from(count) * self.level.rules[kind].hit_points[grade].0);
            }
        }
        (f64::from(heads) / f64::from(all.0.max(1))).max(health as f64 / all.1.max(1) as f64)
    }

    /// Damage to buildings that still stand counts a little, which gives the search a slope to climb.
    fn value(&self, raid: &Raid, sketch: &Sketch) -> f64 {
        let score = raid.score();
        // In thousandths, so that the order of the sum does not matter.
        let damage: i64 = raid
            .buildings()
            .filter(|it| it.health.is_alive())
            .map(|it| 1_000 - 1_000 * it.health.left.0 / it.health.full.0)
            .sum();
        let destroyed = (f64::from(score.buildings_destroyed) + 0.000_5 * damage as f64) / f64::from(score.buildings);
        let achieved = 100.0 * destroyed + STAR_WORTH * f64::from(score.stars());
        if score.stars() < 3 && score.buildings_destroyed < score.buildings {
            return achieved;
        }
        let time_left = f64::from(score.time_left(raid.now()).0) / f64::from(self.level.layout.time_limit.0);
        let Level { layout, rules, .. } = &*self.level;
        let army = layout.housing.unwrap_or_else(|| housing_of(layout.army.iter().copied(), rules));
        achieved
            + match self.objective {
                // Troops to spare are what makes a win hold on other seeds.
                Objective::Best => 12.0 * self.army_left(raid) + 6.0 * time_left,
                Objective::Quickest => 60.0 * time_left,
                Objective::Smallest => {
                    80.0 * (1.0 - f64::from(sketch.housing(rules)) / f64::from(army.max(1)))
                        + 2.0 * self.army_left(raid)
                }
            }
    }
}

fn give(raid: &mut Raid, order: Order) {
    raid.schedule(Timed { tick: raid.now(), order }).expect("a sketch keeps to the army and the zone");
}

/// What an open step does, if now is its moment.
fn close(step: &Step, raid: &Raid) -> Option<Deed> {
    match step.deed {
        _ if raid.now() < step.tick => None,
        Deed::Deploy(squad @ Squad { unit: Unit::Spell(kind), grade, .. }, _) => {
            Some(Deed::Deploy(squad, best_place(raid, kind, grade)?))
        }
        Deed::Ability(hero) => needs_ability(raid, hero).then_some(step.deed),
        Deed::Deploy(..) => Some(step.deed),
    }
}

/// The points of three attackers, and of others each second.
fn sample_of_troops(raid: &Raid) -> impl Iterator<Item = Point> {
    let mut troops: Vec<_> = raid
        .attackers()
        .map(|it| (raid.ties().roll(Point::new(it.troop.id.0 as i32, raid.now().0 as i32)), it.mover.point))
        .collect();
    troops.sort_unstable();
    troops.into_iter().take(3).map(|(_, point)| point)
}
