//! The bases that a stage offers. They follow from the seed alone, so they can be made while the stage before is played.

use rand::{
    Rng, RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};

use super::{Stage, Terms};
use crate::{
    analysis::even_army,
    level::{AirCover, Layout, Level, Shape, Squad, Style, army_of, generate_base, housing_of},
    raid::Raid,
    rules::{Grade, Hits, Rules, StructureRule, Unit},
    source::Error,
};

/// The raids by which a base's threat is measured.
const RAIDS: i32 = 32;
/// The threats of a stage's bases, as parts of the stage's own.
const SPREAD: [f64; 3] = [0.72, 1.0, 1.3];
/// As the logarithm of a ratio.
const NEAR_ENOUGH: f64 = 0.12;
/// The tiles that may be added to a side of a base that is too weak as it is.
const MOST_GROWTH: i32 = 8;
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
    let target = |(factor, style)| nearest(f64::from(plan.threat) * factor, *plan, style, rng);
    let mut targets = designs.into_iter().map(target).collect::<Result<Vec<_>, _>>()?;
    targets.sort_by(|a, b| a.threat.total_cmp(&b.threat));
    let mean = targets.iter().map(|it| it.threat).sum::<f64>() / targets.len() as f64;
    for target in &mut targets {
        // Loot rises faster than threat, or always taking the easiest base would cost nothing.
        target.loot = (f64::from(plan.loot) * (target.threat / mean).powf(1.3) / 10.0).round() as u32 * 10;
    }
    Ok(targets)
}

/// A base near a threat. It is made large enough to show its shape, and then disarmed by as much as it takes.
fn nearest(threat: f64, plan: Stage, style: Style, rng: &mut impl Rng) -> Result<Target, Error> {
    let rules = Rules::built_in();
    let miss = |target: &Target| (target.threat / threat).ln().abs();
    let mut size = plan.size;
    let (base, defences, mut latest) = loop {
        let base = generate_base(rng.random::<u32>().into(), size, plan.difficulty, style, &rules)?;
        let whole = measured(base.clone(), style.shape, threat)?;
        let has_loot =
            base.layout.buildings.iter().any(|it| rules[it.kind].structure().is_some_and(|it| it.holds.is_some()));
        if has_loot && (whole.threat >= threat || miss(&whole) < NEAR_ENOUGH || size >= plan.size + MOST_GROWTH) {
            let defences = opposite_defences(&base, rng);
            break (base, defences, whole);
        }
        size += 2;
    };
    let mut best = latest.clone();
    // Too few pairs, and enough.
    let (mut few, mut enough) = (0, defences.len());
    while miss(&best) >= NEAR_ENOUGH && enough - few > 1 && (latest.threat > threat || few > 0) {
        let kept = few.midpoint(enough);
        latest = measured(disarmed(&base, defences[kept..].as_flattened()), style.shape, threat)?;
        *(if latest.threat < threat { &mut few } else { &mut enough }) = kept;
        if miss(&latest) < miss(&best) {
            best = latest.clone();
        }
    }
    Ok(best)
}

/// The places of the defences among the buildings, in pairs that face each other, shuffled.
fn opposite_defences(base: &Level, rng: &mut impl Rng) -> Vec<[usize; 2]> {
    let is_defence = |&place: &usize| {
        base.rules[base.layout.buildings[place].kind].structure().is_some_and(|it| it.weapon.is_some())
    };
    let places: Vec<_> = (0..base.layout.buildings.len()).filter(is_defence).collect();
    // The generator builds four at a time, a quarter turn apart.
    let mut pairs: Vec<_> = places.as_chunks().0.iter().flat_map(|&[a, b, c, d]| [[a, c], [b, d]]).collect();
    pairs.shuffle(rng);
    pairs
}

/// With harmless buildings of the same size in some places.
fn disarmed(base: &Level, places: &[usize]) -> Level {
    let mut layout = base.layout.clone();
    for (nth, &place) in places.iter().enumerate() {
        let size = base.rules[layout.buildings[place].kind].size;
        let is_harmless = |it: &StructureRule| it.weapon.is_none() && it.gate.is_none() && !it.star;
        let kinds =
            base.rules.buildings().filter(|(_, rule)| rule.size == size && rule.structure().is_some_and(is_harmless));
        let kinds: Vec<_> = kinds.map(|(kind, _)| kind).collect();
        if let Some(&kind) = kinds.iter().cycle().nth(nth / 2) {
            layout.buildings[place].kind = kind;
        }
    }
    Level { layout, ..base.clone() }
}

/// Its loot is left at 0. The search for its threat starts from a guess.
fn measured(base: Level, shape: Shape, guess: f64) -> Result<Target, Error> {
    let rules = &base.rules;
    let army = |troops: f64| army_of(troops.round().max(1.0) as u32, REFERENCE, false, rules);
    let troops = guess * 100.0 / strength(&army(100.0), rules);
    let even =
        even_army(&Level { layout: Layout { army: army(troops), ..base.layout.clone() }, ..base.clone() }, RAIDS)?;
    let weapons = base.layout.buildings.iter().filter_map(|it| rules[it.kind].structure()?.weapon.as_ref());
    let air = match [true, false].map(|is_ground| weapons.clone().any(|it| (it.hits == Hits::Ground) == is_ground)) {
        [_, false] => AirCover::Weak,
        [false, true] => AirCover::Strong,
        [true, true] => AirCover::Usual,
    };
    Ok(Target { threat: strength(&army(even), rules), loot: 0, style: Style { shape, air }, level: base })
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
