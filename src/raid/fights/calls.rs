//! What calls an attacker away from the buildings: a defender's blow nearby, or a flag.

use std::collections::BTreeSet;

use super::{Goal, Pursuit};
use crate::{
    field::Prefers,
    lattice::{Grid, Moves, Point, Terrain},
    level::Level,
    raid::{Blow, Cause, Side, Spell, TroopId, crowd::Crowd},
    rules::{Hits, Length, Ticks, TroopRule},
};

/// How far from its victim a defender's blow is noticed, in points.
const ALARM_RADIUS: i32 = 14;
/// How long an attacker hunts defenders after the last such blow. It is long enough to walk to any that struck it.
const ALARM_TIME: Ticks = Ticks::secs(8);

/// Where defenders have struck since the last survey, and who did.
#[derive(Clone, Default)]
pub(super) struct Alarms(Vec<(Point, TroopId)>);

impl Alarms {
    pub fn note(&mut self, blow: &Blow, level: &Level) {
        if let (Cause::Troop(defender), Side::Defender) = (blow.by, blow.side)
            && !level.rules[defender.kind].weapon.heals()
        {
            self.0.push((blow.to.point(), defender.id));
        }
    }
}

/// The calls of one survey, in a form that each troop can look up.
#[derive(Default)]
pub(super) struct Calls {
    /// The points within earshot of a defender on the ground, and of one in the air.
    earshot: [Option<Grid<Point, bool>>; 2],
    /// The same for defenders that obstacles part from their victims. Only troops that shoot or fly heed those.
    earshot_across: [Option<Grid<Point, bool>>; 2],
    /// Oldest first, with each one's radius and end.
    flags: Vec<(Spell, Length, Ticks)>,
}

impl Calls {
    pub fn gather(&mut self, alarms: &mut Alarms, spells: &[Spell], crowd: &Crowd, level: &Level, terrain: &Terrain) {
        let size = level.layout.size;
        let (columns, rows) = size.lattice();
        self.earshot = [None, None];
        self.earshot_across = [None, None];
        // A defender that has died since is no reason to stop work.
        let live = alarms.0.drain(..).filter_map(|(victim, id)| {
            let defender = crowd.mover(id)?;
            let is_across = terrain.lands().is_some_and(|lands| lands.at(victim) != lands.at(defender.point));
            Some((victim, defender.layer == Hits::Air, is_across))
        });
        for (victim, is_from_air, is_across) in live.collect::<BTreeSet<_>>() {
            let earshots = if is_across { &mut self.earshot_across } else { &mut self.earshot };
            let earshot = earshots[usize::from(is_from_air)].get_or_insert_with(|| Grid::new(size, false));
            for y in (victim.y - ALARM_RADIUS).max(0)..=(victim.y + ALARM_RADIUS).min(rows - 1) {
                let half = (ALARM_RADIUS.pow(2) - (y - victim.y).pow(2)).isqrt();
                let [first, last] =
                    [-half, half].map(|x| (y * columns + (victim.x + x).clamp(0, columns - 1)) as usize);
                earshot.values_mut()[first..=last].fill(true);
            }
        }
        let flags = spells.iter().filter(|spell| level.rules[spell.kind].is_flag());
        self.flags = flags.map(|&flag| (flag, level.rules[flag.kind].radius, flag.ends_at(&level.rules))).collect();
    }

    /// Has an attacker answer any call that reaches it, and returns whether it now goes for something else.
    pub fn answer(&self, pursuit: &mut Pursuit, rule: &TroopRule, point: Point, now: Ticks) -> bool {
        let unheard = self.flags.iter().rev().take_while(|(flag, ..)| flag.cast_at >= pursuit.heeds_flags_from);
        let mut near = unheard.filter(|(flag, radius, _)| radius.reach().covers(flag.centre.distance_squared(point)));
        if let Some(&(flag, _, until)) = near.next() {
            pursuit.goal = Goal::Flag { at: flag.centre, until };
            pursuit.heeds_flags_from = flag.cast_at + Ticks(1);
            return true;
        }
        let hears = |(earshot, layer): (&Option<Grid<Point, bool>>, Hits)| {
            earshot.as_ref().is_some_and(|it| it[point]) && rule.weapon.hits.include(layer)
        };
        let is_free =
            matches!(pursuit.goal, Goal::Buildings | Goal::Enemies { .. }) && rule.aim.prefers == Prefers::Any;
        let reaches_across = rule.weapon.shot.is_some() || rule.aim.moves == Moves::Flies;
        let hears_any = |earshots: &[_; 2]| earshots.iter().zip([Hits::Ground, Hits::Air]).any(hears);
        is_free
            && (hears_any(&self.earshot) || (reaches_across && hears_any(&self.earshot_across)))
            && std::mem::replace(&mut pursuit.goal, Goal::Enemies { until: now + ALARM_TIME }) == Goal::Buildings
    }
}
