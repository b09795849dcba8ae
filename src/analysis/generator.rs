//! Makes up a level, and sizes its army by playing it.

use std::sync::Arc;

use rayon::prelude::*;

use super::Attacker;
use crate::{
    level::{Layout, Level, Style, army_of, generate_base},
    raid::Raid,
    rules::{Grade, Rules, Unit},
    source::Error,
};

/// An army is *even* with a base if the automatic attacker destroys this much of it, in percent. A good plan then
/// takes it all.
const EVEN_DESTRUCTION: f64 = 84.0;
/// The army as a percentage of an even one, for each difficulty.
const GENEROSITY: [u32; 10] = [160, 143, 132, 124, 118, 113, 109, 106, 103, 100];
/// The raids played on a map of up to the standard size. A larger one has fewer, since each costs more.
const RAIDS: i32 = 96;
const FEWEST_RAIDS: i32 = 10;

/// A raid on a larger map than this takes many seconds, so its army is scaled up from one of this size.
const LARGEST_PLAYED: i32 = 128;

/// A new square level. The same arguments and rules always give the same one, on any number of threads.
pub fn generate(seed: u64, side: i32, difficulty: u8, style: Style, rules: &Arc<Rules>) -> Result<Level, Error> {
    let base = generate_base(seed, side, difficulty, style, rules)?;
    if base.layout.structures(rules).next().is_none() {
        return Ok(base);
    }
    let even = if side <= LARGEST_PLAYED {
        even_army(&base, RAIDS)?
    } else {
        // More than the area, since a larger crowd loses more to each splash. It was fitted at 256 tiles.
        let ratio = f64::from(side) / f64::from(LARGEST_PLAYED);
        even_army(&generate_base(seed, LARGEST_PLAYED, difficulty, style, rules)?, RAIDS)?
            * ratio
            * ratio
            * (0.4 + 0.6 * ratio)
    };
    let generosity = f64::from(GENEROSITY[usize::from(difficulty - 1)]) / 100.0;
    let heading = base.source.text().lines().next().unwrap_or_default();
    let text = format!("{heading}\n{}", with_army(&base, even * generosity).to_ron(rules));
    Level::parse(&base.source.with_text(&text), rules)
}

/// The layout, with an army like its own but of this size.
fn with_army(base: &Level, size: f64) -> Layout {
    let Level { layout, rules, .. } = base;
    let grade = layout.army.first().map_or(Grade::default(), |squad| squad.grade);
    let has_heroes = layout.army.iter().any(|it| matches!(it.unit, Unit::Troop(kind) if rules[kind].ability.is_some()));
    Layout { army: army_of(size.round().max(1.0) as u32, grade, has_heroes, rules), ..layout.clone() }
}

/// How many troops like those of its own army are even with a base, by at most so many raids.
pub(crate) fn even_army(base: &Level, most_raids: i32) -> Result<f64, Error> {
    let side = base.layout.size.width;
    let raids = (most_raids * 44 * 44 / (side * side)).clamp(FEWEST_RAIDS, most_raids);
    let together = if raids >= 48 { 4 } else { 2 };
    let rounds = raids / together;
    // Each round moves the size toward an even one, by less and less.
    let mut size = f64::from(base.layout.army.iter().map(|squad| squad.count).sum::<u32>());
    let mut turns = 0.0;
    let mut was_short = None;
    for round in 0..rounds {
        let level = Arc::new(Level { layout: with_army(base, size), ..base.clone() });
        let destruction = |nth: i32| {
            let mut raid = Raid::new(level.clone(), (round * together + nth) as u64)?;
            Attacker::play(&mut raid);
            Ok(raid.score().destruction())
        };
        let total: u32 = (0..together).into_par_iter().map(destruction).sum::<Result<_, Error>>()?;
        let shortfall = (EVEN_DESTRUCTION - f64::from(total) / f64::from(together)) / 100.0;
        turns += f64::from(was_short.replace(shortfall > 0.0) == Some(shortfall <= 0.0));
        size = (size * (1.0 + 2.0 * shortfall / (1.0 + turns))).clamp(1.0, 20.0 * f64::from(side * side));
    }
    Ok(size)
}
