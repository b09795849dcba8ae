//! The bases that a stage offers. They follow from the seed alone, so they can be made while the stage before is played.

use rand::{
    Rng, RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};

use super::Terms;
use crate::{
    analysis::even_army,
    level::{AirCover, Layout, Level, Shape, Squad, Style, army_of, generate_base, housing_of},
    raid::Raid,
    rules::{Grade, Rules, StructureRule, Unit},
    source::Error,
};

/// The raids by which a base's threat is measured.
const RAIDS: i32 = 32;
/// The threats of a stage's bases, as parts of the stage's own.
const SPREAD: [f64; 3] = [0.72, 1.0, 1.3];
const TRIES: usize = 6;
const NEAR_ENOUGH: f64 = 0.12;
/// In tiles a side.
const SMALLEST: f64 = 20.0;
const LARGEST: f64 = 48.0;
/// Threat and strength are in housing of troops of this level.
const REFERENCE: Grade = Grade::ALL[2];

/// A base to raid.
#[derive(Clone, Debug)]
pub struct Target {
    pub level: Level,
    pub style: Style,
    /// All that its mines and stores hold.
    pub loot: u32,
    /// The [`strength`] with which a careless attacker destroys most of it.
    pub threat: f64,
}

/// A generator for one purpose of one stage.
pub(super) fn rng_for(seed: u64, stage: usize, purpose: &str) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(xxhash_rust::xxh3::xxh3_64_with_seed(
        format!("{purpose} {stage}").as_bytes(),
        seed,
    ))
}

/// Those of a stage, counted from 0, with the easiest first.
pub fn targets(seed: u64, stage: usize, terms: &Terms) -> Result<Vec<Target>, Error> {
    let rng = &mut rng_for(seed, stage, "bases");
    let Some(plan) = terms.stages.get(stage) else { return Ok(Vec::new()) };
    let mut shapes = Shape::ALL;
    shapes.shuffle(rng);
    let airs = [AirCover::Usual, AirCover::Usual, AirCover::Strong, AirCover::Weak];
    let designs: Vec<_> = if stage + 1 == terms.stages.len() {
        vec![(1.0, Style::default())]
    } else {
        let air = |rng: &mut Xoshiro256PlusPlus| airs.choose(rng).copied().unwrap_or_default();
        SPREAD.into_iter().zip(shapes).map(|(factor, shape)| (factor, Style { shape, air: air(rng) })).collect()
    };
    let target = |(factor, style)| nearest(f64::from(plan.threat) * factor, plan.difficulty, style, rng);
    let mut targets = designs.into_iter().map(target).collect::<Result<Vec<_>, _>>()?;
    targets.sort_by(|a, b| a.threat.total_cmp(&b.threat));
    let mean = targets.iter().map(|it| it.threat).sum::<f64>() / targets.len() as f64;
    for target in &mut targets {
        // Half is for the risk, so that a hard base pays more but an easy one is no trap.
        target.loot = (f64::from(plan.loot) * (0.5 + 0.5 * target.threat / mean) / 10.0).round() as u32 * 10;
    }
    Ok(targets)
}

/// The base nearest to a threat, of a few whose sizes close in on it. A size alone says little, since shapes differ so much.
fn nearest(threat: f64, difficulty: u8, style: Style, rng: &mut impl Rng) -> Result<Target, Error> {
    let miss = |target: &Target| (target.threat / threat).ln().abs();
    let mut size = 16.0 + threat.sqrt();
    let mut best: Option<Target> = None;
    for _ in 0..TRIES {
        let next = measured(size.round() as i32, difficulty, style, rng)?;
        size = (f64::from(next.level.layout.size.width) * (threat / next.threat).powf(0.3)).clamp(SMALLEST, LARGEST);
        best = best.filter(|best| miss(best) < miss(&next)).or(Some(next));
        if best.as_ref().is_some_and(|best| miss(best) < NEAR_ENOUGH) {
            break;
        }
    }
    Ok(best.expect("there is at least one try"))
}

fn measured(mut size: i32, difficulty: u8, style: Style, rng: &mut impl Rng) -> Result<Target, Error> {
    let rules = Rules::built_in();
    loop {
        let base = generate_base(rng.random::<u32>().into(), size, difficulty, style, &rules)?;
        let count = |is_it: fn(&StructureRule) -> bool| {
            base.layout.buildings.iter().filter_map(|it| rules[it.kind].structure()).filter(|it| is_it(it)).count()
        };
        // Some shapes leave a small map no room for both.
        if count(|it| it.holds.is_some()) < 2 || count(|it| it.weapon.is_some()) < 2 {
            size += 1;
            continue;
        }
        let army = |troops: f64| army_of(troops.round().max(1.0) as u32, REFERENCE, false, &rules);
        let guess = f64::from(size * size) / 25.0;
        let even =
            even_army(&Level { layout: Layout { army: army(guess), ..base.layout.clone() }, ..base.clone() }, RAIDS)?;
        return Ok(Target { threat: strength(&army(even), &rules), loot: 0, style, level: base });
    }
}

/// An army's housing, with each troop counted by how it compares with its kind at the reference level.
pub fn strength(army: &[Squad], rules: &Rules) -> f64 {
    let worth = |squad: &Squad| {
        let factor = match squad.unit {
            Unit::Troop(kind) => {
                let might =
                    |grade| rules[kind].hit_points[grade].points() * rules[kind].weapon.damage_a_second(grade).max(1.0);
                (might(squad.grade) / might(REFERENCE)).sqrt()
            }
            Unit::Spell(_) => 1.0,
        };
        factor * f64::from(housing_of([*squad], rules))
    };
    army.iter().map(worth).sum()
}

/// How much of a base's loot a raid has taken. Each mine and store holds a share by its hit points, and gives it up as it falls.
pub fn loot_taken(raid: &Raid, loot: u32) -> u32 {
    let rules = &raid.level().rules;
    let holders = raid.buildings().filter(|it| rules[it.placed.kind].structure().is_some_and(|it| it.holds.is_some()));
    let (all, fallen) = holders.fold((0, 0), |(all, fallen), it| {
        (all + it.health.full.0, fallen + if it.health.is_alive() { 0 } else { it.health.full.0 })
    });
    (i64::from(loot) * fallen / all.max(1)) as u32
}
