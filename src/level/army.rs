//! A fitting army and garrison for a generated base.

use rand::{Rng, seq::IndexedRandom};

use super::{Garrison, Guards, Layout, MAX_SPELLS, MAX_TROOPS, Squad};
use crate::{
    field::Prefers,
    lattice::{Moves, Reach},
    rules::{Grade, Rules, TroopRule, Unit},
};

/// Each kind's part of the army, by its job.
fn share(rule: &TroopRule) -> f64 {
    match (rule.aim.prefers, rule.aim.moves) {
        _ if rule.ability.is_some() => 0.0,
        _ if rule.weapon.heals() => 1.5,
        _ if rule.weapon.self_destructs() => 9.0,
        (_, Moves::Jumps | Moves::Flies) => 3.0,
        (Prefers::Class(_), _) => 10.0,
        _ if rule.weapon.splash.0 > 0 => 5.0,
        _ if rule.aim.reach == Reach::MELEE => 32.0,
        _ => 28.0,
    }
}

/// An army sized to the base's strength, less generously the higher the difficulty.
///
/// A side's strength is the root of its hit points times its damage a second, as in Lanchester's square law.
pub(super) fn army_for(layout: &Layout, rules: &Rules, difficulty: i32) -> Vec<Squad> {
    let grade = Grade::clamped((difficulty + 1) / 2);
    let structures = || layout.buildings.iter().filter_map(|it| Some((rules[it.kind].structure()?, it.grade)));
    let walls: f64 = layout.wall_tiles().map(|(_, grade)| rules.wall_hit_points[grade].points()).sum();
    // Only about one wall tile in ten has to be broken.
    let bulk = structures().map(|(it, grade)| it.hit_points[grade].points()).sum::<f64>() + walls / 10.0;
    let fire: f64 = structures().filter_map(|(it, grade)| Some(it.weapon.as_ref()?.damage_a_second(grade))).sum();

    let shares = rules.troops().map(|(_, rule)| share(rule)).sum::<f64>().max(1.0);
    let mean =
        |of: &dyn Fn(&TroopRule) -> f64| rules.troops().map(|(_, rule)| of(rule) * share(rule)).sum::<f64>() / shares;
    let troop = mean(&|rule| rule.hit_points[grade].points()) * mean(&|rule| rule.weapon.damage_a_second(grade));
    // The constants were fitted to the automatic attacker on the standard map.
    let generosity = 0.78 - 0.025 * f64::from(difficulty);
    let reserve = 18.0;
    let fewest = f64::from(34 - difficulty);
    let troops =
        (generosity * ((bulk * fire / troop.max(1.0)).sqrt() + reserve)).clamp(fewest, f64::from(MAX_TROOPS / 2));

    army_of(troops as u32, grade, troops >= 90.0, rules)
}

/// So many troops in the usual mix, with spells to match, and the heroes if it `has_heroes`.
pub(crate) fn army_of(troops: u32, grade: Grade, has_heroes: bool, rules: &Rules) -> Vec<Squad> {
    let troops = troops.min(MAX_TROOPS / 2);
    let shares = rules.troops().map(|(_, rule)| share(rule)).sum::<f64>().max(1.0);
    let spells = (troops / 60).min(MAX_SPELLS / 100);
    // Each kind gets what rounding has left over from those before, so that even a small army has its exact size.
    let mut owed = 0.0;
    let mut count = |unit| match unit {
        Unit::Troop(kind) if rules[kind].ability.is_some() => u32::from(has_heroes),
        Unit::Troop(kind) => {
            owed += f64::from(troops) * share(&rules[kind]) / shares;
            let count = (owed + 0.7_f64).floor();
            owed -= count;
            count as u32
        }
        Unit::Spell(_) => spells,
    };
    let counts = rules.unit_names().map(|(_, unit)| (unit, count(unit)));
    counts.filter(|&(_, count)| count > 0).map(|(unit, count)| Squad { unit, grade, count }).collect()
}

/// Two kinds of the troops that fight whatever is nearest, with more hit points the higher the difficulty.
pub(super) fn garrison_for(rules: &Rules, difficulty: i32, rng: &mut impl Rng) -> Garrison {
    let grade = Grade::clamped((difficulty + 1) / 2);
    let fights = |rule: &TroopRule| rule.aim.prefers == Prefers::Any && !rule.weapon.heals() && rule.ability.is_none();
    let kinds: Vec<_> = rules.troops().filter(|(_, rule)| fights(rule)).collect();
    let guards = |&(kind, rule): &(_, &TroopRule)| {
        let strength = (rule.hit_points[grade].points() * rule.weapon.damage_a_second(grade)).sqrt();
        Guards { kind, grade, count: (25.0 * f64::from(difficulty) / strength).round().clamp(1.0, 20.0) as u16 }
    };
    kinds.sample(rng, 2).map(guards).collect()
}
