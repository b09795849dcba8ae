//! Reads a level's lists of troops: the army, the roster and the garrisons.

use super::{Garrison, Guards, Recruit, Squad};
use crate::{
    rules::{Grade, Rules, Unit, read_grade},
    source::{Node, Record, find_name},
};

/// The most troops that an army may hold.
pub const MAX_TROOPS: u32 = 1_000_000;
/// The most spells that an army may hold.
pub const MAX_SPELLS: u32 = 1_000;
/// The largest `housing`. No troop takes less than 1, so a chosen army keeps within [`MAX_TROOPS`].
pub const MAX_HOUSING: u32 = MAX_TROOPS;
pub(super) const SQUAD_KEYS: [&str; 3] = ["kind", "count", "level"];

/// `in_level` counts the defenders of every building so far.
pub(super) fn garrison(list: Node, in_level: &mut u32, rules: &Rules) -> Garrison {
    let entries = list.list();
    if let Some(extra) = entries.get(Garrison::MAX_ENTRIES) {
        extra.fail::<()>(format!("more than the limit of {} entries in one garrison", Garrison::MAX_ENTRIES));
    }
    let mut inside = 0;
    let guards = |entry: Node| {
        let record = entry.record(&SQUAD_KEYS)?;
        let kind = record.need("kind").and_then(|node| match find_name(&node.word()?, rules.unit_names()) {
            Some(spell @ Unit::Spell(_)) => {
                node.fail(format!("{} is a spell, and a garrison holds only troops", rules[spell].noun()))
            }
            _ => node.choice(rules.troop_names()),
        });
        let grade = read_grade(&record);
        let count = record.or("count", 1, |node| node.int(0..=u32::MAX))?;
        if count > u32::from(Garrison::MAX_TROOPS) - inside {
            return entry.fail("this takes the garrison past the limit of 10,000 defenders in one building");
        }
        if count > MAX_TROOPS - *in_level {
            return entry.fail("this takes the level past the limit of 1,000,000 defenders");
        }
        inside += count;
        *in_level += count;
        Some(Guards { kind: kind?, grade: grade?, count: count as u16 })
    };
    entries.into_iter().filter_map(guards).collect()
}

pub(super) fn army(root: &Record, rules: &Rules) -> Vec<Squad> {
    let Some(list) = root.get("army") else {
        return default_army(rules).unwrap_or_else(|| {
            let problem =
                root.node.problem("`army` is missing, and these rules have no barbarian and archer for the default");
            root.node.reject(problem).unwrap_or_default()
        });
    };
    let mut troops = 0;
    let mut spells = 0;
    let mut heroes = Vec::new();
    let squad = |entry: Node| {
        let record = entry.record(&SQUAD_KEYS)?;
        let unit = record.need("kind").and_then(|node| node.choice(rules.unit_names()));
        let count = record.or("count", 1, |node| node.int(0..=u32::MAX));
        let grade = read_grade(&record);
        let (unit, count) = unit.zip(count)?;
        let (total, limit, what) = match unit {
            Unit::Troop(_) => (&mut troops, MAX_TROOPS, "1,000,000 troops"),
            Unit::Spell(_) => (&mut spells, MAX_SPELLS, "1,000 spells"),
        };
        if count > limit - *total {
            return entry.fail(format!("this takes the army past the limit of {what}"));
        }
        *total += count;
        if rules.is_hero(unit) && count > 0 {
            if count > 1 || heroes.contains(&unit) {
                return entry.fail(format!("the {} is a hero, and an army holds only one", rules[unit].noun()));
            }
            heroes.push(unit);
        }
        Some(Squad { unit, grade: grade?, count })
    };
    list.list().into_iter().filter_map(squad).collect()
}

pub(super) fn default_army(rules: &Rules) -> Option<Vec<Squad>> {
    let squad =
        |(name, count)| Some(Squad { unit: Unit::Troop(rules.troop(name).ok()?), grade: Grade::default(), count });
    [("barbarian", 20), ("archer", 10)].into_iter().map(squad).collect()
}

/// An entry is a kind's name, or a record that gives its level too.
pub(super) fn recruit(entry: Node, rules: &Rules) -> Option<Recruit> {
    if !entry.text().ends_with(')') {
        return Some(Recruit { unit: entry.choice(rules.unit_names())?, grade: Grade::default() });
    }
    let record = entry.record(&["kind", "level"])?;
    let unit = record.need("kind").and_then(|node| node.choice(rules.unit_names()));
    unit.zip(read_grade(&record)).map(|(unit, grade)| Recruit { unit, grade })
}
