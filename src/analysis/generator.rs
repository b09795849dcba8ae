//! Makes up a level, and sizes its army by playing it.

use std::sync::Arc;

use rayon::prelude::*;

use super::Attacker;
use crate::{
    level::{Layout, Level, army_of, generate_base},
    raid::Raid,
    rules::{Grade, Rules, Unit},
    source::Error,
};

/// An army is *even* with a base if the automatic attacker destroys this much of it, in percent. A good plan then
/// takes it all.
const EVEN_DESTRUCTION: f64 = 84.0;
/// The army as a percentage of an even one, for each difficulty.
const GENEROSITY: [u32; 10] = [200, 172, 153, 139, 128, 120, 113, 107, 102, 97];
/// The raids played on a map of up to the standard size. A larger one has fewer, since each costs more.
const RAIDS: i32 = 96;
const FEWEST_RAIDS: i32 = 10;

/// A new square level. The same arguments and rules always give the same one, on any number of threads.
pub fn generate(seed: u64, side: i32, difficulty: u8, rules: &Arc<Rules>) -> Result<Level, Error> {
    let base = generate_base(seed, side, difficulty, rules)?;
    let troops = || {
        base.layout.army.iter().filter_map(|it| if let Unit::Troop(kind) = it.unit { Some((kind, it)) } else { None })
    };
    let grade = base.layout.army.first().map_or(Grade::default(), |squad| squad.grade);
    let has_heroes = troops().any(|(kind, _)| rules[kind].ability.is_some());
    let with_army = |size: f64| Layout {
        army: army_of(size.round().max(1.0) as u32, grade, has_heroes, rules),
        ..base.layout.clone()
    };
    if base.layout.structures(rules).next().is_none() {
        return Ok(base);
    }

    let raids = (RAIDS * 44 * 44 / (side * side)).clamp(FEWEST_RAIDS, RAIDS);
    let together = if raids >= 48 { 4 } else { 2 };
    let rounds = raids / together;
    // Each round moves the size toward an even one, by less and less.
    let mut size = f64::from(troops().map(|(_, squad)| squad.count).sum::<u32>());
    let mut turns = 0.0;
    let mut was_short = None;
    for round in 0..rounds {
        let level = Arc::new(Level { layout: with_army(size), ..base.clone() });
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
    let generosity = f64::from(GENEROSITY[usize::from(difficulty - 1)]) / 100.0;
    let heading = base.source.text().lines().next().unwrap_or_default();
    let text = format!("{heading}\n{}", with_army(size * generosity).to_ron(rules));
    Level::parse(&base.source.with_text(&text), rules)
}
