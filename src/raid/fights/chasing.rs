//! What a troop that chases something does next: keep its target, take one that is in range, or follow its field.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{Chase, ChaseFields, Goal, Presence, Pursuit, Quarry, Survey};
use crate::{
    field::Action,
    lattice::{Point, Tile},
    plugin::Map,
    raid::{
        Activity, Condition, Health, Mover, Setup, Side, Steering, Target, Task, Troop, TroopId,
        alarms::{NextBlow, NextDecision, ringing},
        combat::Battle,
        only_table,
        structures::wall_struck_at,
    },
    rules::{Ticks, TroopRule},
};

/// How often a chaser that stands still looks round.
const RECHECK: Ticks = Ticks(4);
/// A troop looks for someone in range once its field gives no more than this, less its reach. So a melee troop sees one
/// that comes to meet it, and an archer, for whom looking costs more, waits until its field says that it is there.
const NEAR: u32 = 8;

type Columns = (
    &'static Troop,
    &'static Side,
    &'static Steering,
    &'static Condition,
    &'static mut Pursuit,
    &'static mut Mover,
    &'static mut Task,
    &'static mut NextDecision,
    &'static mut NextBlow,
);

#[derive(SystemParam)]
pub(super) struct Chasers<'w, 's> {
    setup: Res<'w, Setup>,
    map: Res<'w, Map>,
    survey: Res<'w, Survey>,
    fields: Res<'w, ChaseFields>,
    battle: ResMut<'w, Battle>,
    presence: ResMut<'w, Presence>,
    healths: Query<'w, 's, &'static Health>,
}

/// One troop's state, copied out of the table.
struct Chaser<'a> {
    troop: Troop,
    rule: &'a TroopRule,
    side: Side,
    steering: Steering,
    pursuit: Pursuit,
    mover: Mover,
    task: Task,
    next_blow: Ticks,
}

/// They see each other move, so they go in id order. One that goes back to the buildings is left with its alarm ringing.
pub(super) fn chase(mut chasers: Chasers, mut troops: Query<Columns>, mut rows: Local<Vec<usize>>) {
    let Some((troops, sides, steerings, conditions, mut pursuits, mut movers, mut tasks, mut decisions, mut blows)) =
        only_table(&mut troops)
    else {
        return;
    };
    // Any other write would mark every row as changed.
    let pursuits = pursuits.bypass_change_detection();
    let movers = movers.bypass_change_detection();
    let tasks = tasks.bypass_change_detection();
    let decisions = decisions.bypass_change_detection();
    let blows = blows.bypass_change_detection();
    let now = chasers.battle.now;
    ringing(decisions, now, &mut rows);
    rows.retain(|&row| pursuits[row].goal != Goal::Buildings);
    if chasers.battle.last_frozen_at == Some(now) {
        rows.extend((0..troops.len()).filter(|&row| conditions[row].is_frozen(now) && decisions[row].0 != now));
    }
    if rows.is_empty() {
        return;
    }
    rows.sort_unstable_by_key(|&row| troops[row].id);
    let rules = chasers.setup.level.rules.clone();
    for &row in &rows {
        let mut chaser = Chaser {
            troop: troops[row],
            rule: &rules[troops[row].kind],
            side: sides[row],
            steering: steerings[row],
            pursuit: pursuits[row],
            mover: movers[row],
            task: tasks[row],
            next_blow: blows[row].0,
        };
        decisions[row].0 = if conditions[row].is_frozen(now) {
            chaser.mover.halt(now);
            chasers.take_up(&mut chaser, Task::Wait);
            conditions[row].thaws_at
        } else {
            chasers.decide(&mut chaser)
        };
        chasers.battle.crowd.follow(chaser.troop.id, chaser.side, chaser.mover);
        pursuits[row] = chaser.pursuit;
        movers[row] = chaser.mover;
        tasks[row] = chaser.task;
        blows[row].0 = chaser.next_blow;
    }
}

impl Chasers<'_, '_> {
    /// Decides at each point that the troop has reached, and returns when it must next.
    fn decide(&mut self, chaser: &mut Chaser) -> Ticks {
        let now = self.battle.now;
        loop {
            chaser.mover.arrive(now);
            let Some(task) = self.next_task(chaser) else {
                let usual = Goal::usual(chaser.side, chaser.rule);
                chaser.pursuit.goal = usual;
                if usual != Goal::Buildings {
                    continue;
                }
                chaser.change_task(Task::March, now);
                return now;
            };
            self.take_up(chaser, task);
            match chaser.mover.arrival(now) {
                Ticks::NEVER => return now + RECHECK,
                arrival if arrival > now => return arrival,
                _ => {}
            }
        }
    }

    fn take_up(&mut self, chaser: &mut Chaser, task: Task) {
        let before = chaser.task.activity();
        chaser.change_task(task, self.battle.now);
        if before == Activity::Move || before != task.activity() {
            self.battle.journal.note_decision(chaser.troop, chaser.side, chaser.mover.point, task.activity());
        }
    }

    /// `None` once what called it away is over.
    fn next_task(&mut self, chaser: &mut Chaser) -> Option<Task> {
        let now = self.battle.now;
        let point = chaser.mover.point;
        let chase = Chase::of(chaser.pursuit.goal, chaser.side, chaser.rule)?;
        let has_quarry = !self.survey.lacks(chase.quarry);
        if let Some(target) = chaser.task.troop().filter(|&target| self.can_keep(chaser, chase.quarry, target)) {
            return Some(chaser.task_on(target));
        }
        match chaser.pursuit.goal {
            Goal::Enemies { until } | Goal::Flag { until, .. }
                if until != Ticks::NEVER && (now >= until || !has_quarry) =>
            {
                return None;
            }
            _ if !has_quarry => return Some(Task::Wait),
            _ => {}
        }
        let field = self.fields.of(chase);
        let lookup = field.lookup(&self.survey, &self.map, chaser.steering.ties(self.setup.ties));
        let distance = lookup.field.distance(point);
        let can_stand = !lookup.is_stopped_by_wall(point);
        if let Quarry::Flag(_) = chase.quarry {
            distance.filter(|&distance| distance > 0 || !can_stand)?;
        } else if can_stand
            && distance.is_none_or(|distance| distance <= NEAR.saturating_sub(chase.reach.points() as u32))
        {
            self.presence.update(chase.quarry, &self.survey, &self.battle.crowd, self.map.size(), now);
            let nearest = self.presence.nearest(chase.quarry, point, &field.striking, chaser.steering.own_ties());
            if let Some(target) = nearest.filter(|&target| self.can_keep(chaser, chase.quarry, target)) {
                return Some(chaser.task_on(target));
            }
        }
        Some(match lookup.action(point) {
            Some(Action::Move(dir)) => {
                chaser.mover.step = Some(dir);
                Task::March
            }
            Some(Action::AttackWall(dir)) if !chaser.rule.weapon.heals() => {
                self.wall_at(point.step(dir)).map_or(Task::Wait, |tile| Task::Breach { dir, tile })
            }
            // Its quarry has moved on, and the next survey will say where to.
            _ => Task::Wait,
        })
    }

    fn can_keep(&self, chaser: &Chaser, quarry: Quarry, target: TroopId) -> bool {
        let is_in_range = |mover: &Mover| {
            chaser.rule.weapon.holds(mover.spot(self.battle.now).distance_squared(chaser.mover.point.into()))
        };
        self.battle.crowd.mover(target).is_some_and(is_in_range)
            && match quarry {
                Quarry::Troops(..) => true,
                Quarry::Patients(_) => self.health(Target::Troop(target)).is_some_and(Health::is_hurt),
                Quarry::Flag(_) => false,
            }
    }

    fn health(&self, target: Target) -> Option<Health> {
        self.healths.get(self.battle.roster.entity(target)?).ok().copied()
    }

    fn wall_at(&self, point: Point) -> Option<Tile> {
        wall_struck_at(point, self.setup.ties, |tile| self.health(Target::Wall(tile))).map(|(tile, _)| tile)
    }
}

impl Chaser<'_> {
    fn task_on(&self, target: TroopId) -> Task {
        if self.rule.weapon.heals() { Task::Heal { target } } else { Task::Fight { target } }
    }

    /// Changing targets never makes a troop strike more often than its weapon allows.
    fn change_task(&mut self, task: Task, now: Ticks) {
        if self.next_blow != Ticks::NEVER {
            self.pursuit.ready_at = self.next_blow;
        }
        self.next_blow = match task {
            Task::Fight { .. } | Task::Heal { .. } => self.pursuit.ready_at.max(now + Ticks(1)),
            Task::Breach { .. } if self.task.is_striking() => self.next_blow,
            Task::Breach { .. } => now + self.rule.weapon.interval,
            _ => Ticks::NEVER,
        };
        self.task = task;
    }
}
