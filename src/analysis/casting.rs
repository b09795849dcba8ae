//! Where and when the automatic attacker uses its spells and heroes.

use std::collections::BTreeMap;

use crate::{
    lattice::{Class, Point},
    raid::{Raid, Side, Spot, Task, TroopView},
    rules::{Effect, Grade, SpellKind, SpellRule, Ticks, TroopKind},
};

/// The side of the squares that troops are counted in, in points.
const KNOT: i32 = 12;

/// Where a spell would do enough good to be worth casting now.
pub(super) fn best_place(raid: &Raid, kind: SpellKind, grade: Grade) -> Option<Point> {
    let rule = &raid.level().rules[kind];
    if !rule.impact.is_empty() {
        return best_target(raid, rule, grade);
    }
    let is_helped = |troop: &TroopView| match troop.task {
        _ if rule.effects.iter().any(|it| matches!(it, Effect::Heal(_))) => troop.health.is_hurt(),
        _ if rule.is_flag() => *troop.task == Task::March,
        Task::Breach { .. } => true,
        task => !rule.effects.contains(&Effect::BridgeWalls) && task.is_striking(),
    };
    let running = raid.spells().iter().filter(|spell| spell.kind == kind);
    let is_covered =
        |at: Spot| running.clone().any(|spell| at.distance_squared(spell.centre.into()) <= rule.radius.squared());
    let helped = raid.attackers().filter(is_helped).map(|it| it.mover.point).filter(|&point| !is_covered(point.into()));
    // The longer a spell has waited, the fewer troops it is saved for.
    let worthwhile = (raid.attackers().count() as i32 / 8).min(10 - (raid.now().0 / Ticks::secs(5).0) as i32);
    let (_, middle) = largest_knot(helped).filter(|&(count, _)| count >= worthwhile)?;
    if !rule.is_flag() {
        return Some(middle);
    }
    // A flag takes marching troops to a defence that shoots at them.
    let firing = raid.buildings().filter(|it| it.health.is_alive() && it.defence.is_some_and(|it| it.target.is_some()));
    let centres = firing.map(|it| it.placed.footprint(&raid.level().rules).centre());
    let nearest = centres.min_by_key(|&centre| (centre.distance_squared(middle), centre))?;
    rule.radius.reach().covers(2 * nearest.distance_squared(middle)).then_some(nearest)
}

/// How many of the points are in the fullest square, and their middle.
fn largest_knot(points: impl Iterator<Item = Point>) -> Option<(i32, Point)> {
    let mut knots: BTreeMap<Point, (i32, Point)> = BTreeMap::new();
    for point in points {
        let (count, sum) = knots.entry(Point::new(point.x / KNOT, point.y / KNOT)).or_default();
        *count += 1;
        *sum = sum.offset(point.x, point.y);
    }
    knots.into_values().max().map(|(count, sum)| (count, Point::new(sum.x / count, sum.y / count)))
}

/// The place where a spell that hurts or stops the base would silence the most damage a second.
fn best_target(raid: &Raid, rule: &SpellRule, grade: Grade) -> Option<Point> {
    let rules = &raid.level().rules;
    let strike =
        rule.impact.iter().find_map(|it| if let Effect::Damage(damage) = it { Some(damage[grade]) } else { None });
    let worth =
        |fire: f64, left: i64| (fire * strike.map_or(1.0, |it| (it.0 as f64 / left as f64).min(1.0).powi(2))) as i64;
    let defences = raid.buildings().filter(|it| it.health.is_alive() && !it.is_frozen).filter_map(|it| {
        let structure = rules[it.placed.kind].structure().filter(|structure| structure.class == Class::Defense)?;
        let fire = structure.weapon.as_ref()?.damage_a_second(it.placed.grade);
        it.defence?.target.map(|_| (it.placed.footprint(rules).centre(), worth(fire, it.health.left.0)))
    });
    let is_fighting = |it: &TroopView| *it.side == Side::Defender && it.task.is_striking();
    let defenders = raid.troops().filter(is_fighting).map(|it| {
        (it.mover.point, worth(rules[it.troop.kind].weapon.damage_a_second(it.troop.grade), it.health.left.0))
    });
    let mut threats: BTreeMap<Point, i64> = BTreeMap::new();
    defences.chain(defenders).for_each(|(point, worth)| *threats.entry(point).or_default() += worth);
    let reach = rule.radius.reach();
    let silenced = |centre: Point| -> i64 {
        let [first, last] = [-reach.points(), reach.points()].map(|by| centre.offset(by, by));
        threats
            .range(first..=last)
            .filter(|(point, _)| reach.covers(point.distance_squared(centre)))
            .map(|(_, worth)| worth)
            .sum()
    };
    let (worth, place) = threats.keys().map(|&centre| (silenced(centre), centre)).max()?;
    // Its standards fall as the raid goes on.
    (worth >= 90 - 2 * i64::from(raid.now().0 / Ticks::PER_SECOND)).then_some(place)
}

/// Whether a hero has lost enough health to be glad of its ability.
pub(super) fn needs_ability(raid: &Raid, hero: TroopKind) -> bool {
    raid.ledger().has_ability(hero) && raid.hero(hero).is_some_and(|it| 5 * it.health.left.0 < 3 * it.health.full.0)
}
