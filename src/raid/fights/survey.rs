//! A few times a second, notes where everyone is. Between two surveys the moving fields stay as they are.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{
    ChaseFields, Goal, Pursuit, Quarry,
    calls::{Alarms, Calls},
    patients::{Candidate, worth_following},
};
use crate::{
    lattice::Point,
    plugin::Map,
    raid::{
        Event, Health, Mover, Setup, Side, Task, Troop, TroopId,
        alarms::NextDecision,
        combat::Battle,
        only_table,
        spells::Spells,
        troops::{Headcount, Posts},
    },
    rules::{Hits, Ticks},
};

/// The time from one survey to the next.
const PERIOD: Ticks = Ticks(7);

/// Some troops as the latest survey found them.
#[derive(Clone, Default)]
pub(super) struct Group {
    /// Those that may be struck or healed, in order.
    pub ids: Vec<TroopId>,
    /// Where a field to them leads.
    pub points: Vec<Point>,
}

#[derive(Resource, Clone, Default)]
pub(in crate::raid) struct Survey {
    pub taken_at: Option<Ticks>,
    /// By [`group_of`].
    pub(super) groups: [Group; Self::GROUPS],
    alarms: Alarms,
    /// Whether any troop had been called away from its usual goal.
    has_called: bool,
}

/// A side has three groups: its troops on the ground, those in the air, and its patients.
fn group_of(side: Side, layer: Option<Hits>) -> usize {
    3 * side as usize + layer.map_or(2, |layer| usize::from(layer == Hits::Air))
}

impl Survey {
    pub(super) const GROUPS: usize = 6;

    /// The places in [`groups`](Self::groups) that make up a quarry.
    pub(super) fn groups_of(quarry: Quarry) -> std::ops::Range<usize> {
        let (first, count) = match quarry {
            Quarry::Troops(side, Hits::Both) => (group_of(side, Some(Hits::Ground)), 2),
            Quarry::Troops(side, layer) => (group_of(side, Some(layer)), 1),
            Quarry::Patients(side) => (group_of(side, None), 1),
            Quarry::Flag(_) => (0, 0),
        };
        first..first + count
    }

    /// Whether there is nobody to go to.
    pub(super) fn lacks(&self, quarry: Quarry) -> bool {
        !matches!(quarry, Quarry::Flag(_)) && self.groups[Self::groups_of(quarry)].iter().all(|it| it.points.is_empty())
    }
}

pub(super) fn is_needed(survey: Res<Survey>, headcount: Res<Headcount>, spells: Res<Spells>) -> bool {
    headcount.alive[Side::Defender as usize] > 0 || headcount.healers != [0; 2] || survey.has_called || spells.has_flag
}

type Columns = (
    &'static Troop,
    &'static Side,
    &'static Health,
    &'static Mover,
    &'static mut Pursuit,
    &'static mut Task,
    &'static mut NextDecision,
);

#[derive(SystemParam)]
pub(super) struct RaidState<'w> {
    setup: Res<'w, Setup>,
    battle: Res<'w, Battle>,
    spells: Res<'w, Spells>,
    headcount: Res<'w, Headcount>,
}

#[expect(clippy::too_many_arguments, reason = "a Bevy system")]
pub(super) fn take_survey(
    RaidState { setup, battle, spells, headcount }: RaidState,
    mut survey: ResMut<Survey>,
    mut fields: ResMut<ChaseFields>,
    mut posts: ResMut<Posts>,
    map: Res<Map>,
    mut troops: Query<Columns>,
    mut calls: Local<Calls>,
    mut order: Local<Vec<usize>>,
) {
    let level = &*setup.level;
    let now = battle.now;
    let mut is_due = survey.taken_at.is_none_or(|last| now >= last + PERIOD);
    for event in &battle.journal.events {
        match event {
            Event::Struck(blow) => survey.alarms.note(blow, level),
            Event::Cast(_) => is_due = true,
            Event::Terrain(_) => fields.expire(),
            _ => {}
        }
    }
    if !is_due {
        return;
    }
    fields.expire();
    let Survey { taken_at, groups, alarms, has_called } = &mut *survey;
    *taken_at = Some(now);
    *has_called = false;
    for group in groups.iter_mut() {
        group.ids.clear();
        group.points.clear();
    }
    calls.gather(alarms, &spells.active, &battle.crowd, level, &map);
    let Some((troops, sides, healths, movers, mut pursuits, mut tasks, mut decisions)) = only_table(&mut troops) else {
        return;
    };
    let pursuits = pursuits.bypass_change_detection();
    let tasks = tasks.bypass_change_detection();
    let decisions = decisions.bypass_change_detection();
    order.clear();
    order.extend(0..troops.len());
    order.sort_by_key(|&row| troops[row].id);
    let mut candidates =
        headcount.healers.map(|healers| Vec::with_capacity(if healers > 0 { troops.len() } else { 0 }));
    for &row in &order {
        let troop = troops[row];
        let side = sides[row];
        let mover = movers[row];
        let rule = &level.rules[troop.kind];
        let point = mover.spot(now).point();
        let group = &mut groups[group_of(side, Some(mover.layer))];
        group.ids.push(troop.id);
        group.points.push(point);
        let can_be_healed = mover.layer == Hits::Ground && !rule.weapon.heals() && !rule.weapon.self_destructs();
        if headcount.healers[side as usize] > 0 && can_be_healed {
            candidates[side as usize].push(Candidate { id: troop.id, point, health: healths[row] });
        }
        if side == Side::Attacker && calls.answer(&mut pursuits[row], rule, point, now) {
            // It finishes the step that it is taking, and then thinks again.
            if let Some(post) = tasks[row].post(mover.point) {
                posts.0[post] -= 1;
                tasks[row] = Task::March;
            }
            decisions[row].0 = if mover.step.is_some() { decisions[row].0 } else { now };
        }
        *has_called |= pursuits[row].goal != Goal::usual(side, rule);
    }
    for (side, candidates) in [Side::Attacker, Side::Defender].into_iter().zip(candidates) {
        worth_following(&candidates, level.layout.size, &mut groups[group_of(side, None)]);
    }
}
