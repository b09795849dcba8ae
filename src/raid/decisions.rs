//! Each troop that has reached a point, or whose surroundings have changed, looks up what to do next.

use bevy::ecs::prelude::*;

use super::{
    Activity, Event, Mover, Setup, Steering, Task, Troop, Wall,
    events::Journal,
    fields::{Fields, Map},
    steering::step_round,
    structures::Structures,
    troops::{Muster, Turn},
};
use crate::{
    field::{Action, Lookup, Prefers},
    lattice::{Body, Grid, Moves, Point, Terrain},
    rules::Rules,
};

/// The most steps that a troop goes round its target for a place of its own.
const LONGEST_SHIFT: u32 = 9;
/// The steps that it is worth to have one troop fewer on one's point.
const ELBOW_ROOM: u32 = 8;
/// Troops on one point.
const THRONG: u32 = 4;

/// Troops on the march affect nobody, and decide in whatever order the query gives. Those at a goal take places from
/// each other, so they wait and go in id order.
pub(super) fn decide(
    (setup, map, structures): (Res<Setup>, Res<Map>, Structures),
    mut fields: ResMut<Fields>,
    mut muster: ResMut<Muster>,
    mut journal: ResMut<Journal>,
    mut troops: Query<(Entity, &Troop, &mut Mover, &mut Task, &mut Steering)>,
    mut waiting: Local<Vec<Turn>>,
) {
    let (changed, first_event) = (fields.changed, journal.events.len());
    let (rules, terrain) = (&*setup.level.rules, &map.terrain);
    let (fields, posts, journal) = (&mut *fields, &mut muster.posts, &mut *journal);
    let mut council = Council { rules, terrain, structures: &structures, fields, posts, journal };
    for (entities, troops, mut movers, mut tasks, mut steerings) in
        troops.contiguous_iter_mut().expect("troops are kept in tables")
    {
        let (tasks, steerings) = (tasks.bypass_change_detection(), steerings.bypass_change_detection());
        for (row, (mover, task)) in movers.bypass_change_detection().iter_mut().zip(tasks).enumerate() {
            let is_due = match *task {
                Task::March | Task::Shift { .. } => mover.step.is_none() || mover.has_arrived(),
                Task::Attack { target, .. } => {
                    changed
                        && (terrain.building(target).is_none()
                            || (terrain.is_wall(mover.point) && rules[troops[row].kind].aim.moves == Moves::Walks))
                }
                Task::Breach { .. } => changed,
                Task::Idle => false,
            };
            if is_due && !council.hear(&troops[row], mover, task, &mut steerings[row], false) {
                waiting.push((troops[row].id, entities[row]));
            }
        }
    }
    waiting.sort_unstable_by_key(|&(id, _)| id);
    for (_, entity) in waiting.drain(..) {
        if let Ok((_, troop, mut mover, mut task, mut steering)) = troops.get_mut(entity) {
            council.hear(troop, &mut mover, &mut task, &mut steering, true);
        }
    }
    council.journal.events[first_event..]
        .sort_by_key(|event| if let Event::Decided { troop, .. } = event { Some(*troop) } else { None });
}

/// All that decisions draw on.
struct Council<'a, 'w, 's> {
    rules: &'a Rules,
    terrain: &'a Terrain,
    structures: &'a Structures<'w, 's>,
    fields: &'a mut Fields,
    posts: &'a mut Grid<Point, u32>,
    journal: &'a mut Journal,
}

impl Council<'_, '_, '_> {
    /// Has a troop decide at each point that it has reached. Returns false if it must wait to be `in_turn`.
    #[inline(always)]
    fn hear(
        &mut self,
        troop: &Troop,
        mover: &mut Mover,
        task: &mut Task,
        steering: &mut Steering,
        in_turn: bool,
    ) -> bool {
        let (aim, ties) = (self.rules[troop.kind].aim, self.fields.ties);
        loop {
            mover.arrive();
            let (before, point) = (*task, mover.point);
            let lookup = self.fields.set.lookup(self.terrain, aim, point, steering.ties(ties));
            if !in_turn && (before.target().is_some() || lookup.field.distance(point) == Some(0)) {
                return false;
            }
            let struck = |point| Wall::struck_at(point, ties.roll(point), |tile| self.structures.wall(tile));
            Decision { lookup, mover, steering, posts: self.posts }.make(task, struck);
            if self.journal.follows_troops
                && (activity(before) == Activity::Move || activity(before) != activity(*task))
            {
                self.journal.note(Event::Decided {
                    troop: troop.id,
                    kind: troop.kind,
                    point,
                    activity: activity(*task),
                });
            }
            if !mover.has_arrived() {
                return true;
            }
        }
    }
}

fn activity(task: Task) -> Activity {
    match task {
        Task::March | Task::Shift { .. } => Activity::Move,
        Task::Attack { target, .. } => Activity::Attack(target),
        Task::Breach { tile, .. } => Activity::AttackWall(tile),
        Task::Idle => Activity::Idle,
    }
}

/// One troop, standing on a point.
struct Decision<'a> {
    lookup: Lookup<'a>,
    mover: &'a mut Mover,
    steering: &'a mut Steering,
    posts: &'a mut Grid<Point, u32>,
}

impl Decision<'_> {
    #[inline(always)]
    fn make(mut self, task: &mut Task, struck: impl Fn(Point) -> Option<Wall>) {
        let point = self.mover.point;
        task.post(point).into_iter().for_each(|post| self.posts[post] -= 1);
        *task = self.keep_shifting(*task).unwrap_or_else(|| self.look_up(*task, struck));
        task.post(point).into_iter().for_each(|post| self.posts[post] += 1);
        if self.mover.step.is_none() {
            self.mover.halt();
        }
    }

    /// Takes the next step round the target, or starts on it, unless it has fallen.
    #[inline]
    fn keep_shifting(&mut self, task: Task) -> Option<Task> {
        let Task::Shift { target, post, clockwise, steps } = task else { return None };
        let point = self.mover.point;
        let body = self.lookup.terrain.building(target).filter(|_| !self.lookup.is_stopped_by_wall(point))?.body;
        self.mover.step = (steps > 0).then(|| step_round(&self.lookup, body, point, clockwise)).flatten();
        Some(match self.mover.step {
            Some(_) => Task::Shift { target, post, clockwise, steps: steps - 1 },
            None => Task::Attack { target, swing: Default::default() },
        })
    }

    #[inline(always)]
    fn look_up(&mut self, before: Task, struck: impl Fn(Point) -> Option<Wall>) -> Task {
        let (point, swing) = (self.mover.point, before.swing().unwrap_or_default());
        match self.steering.choose(&self.lookup, point, &struck) {
            None => Task::Idle,
            Some(Action::Move(dir)) => {
                self.mover.step = Some(dir);
                Task::March
            }
            Some(Action::AttackWall(dir)) => {
                struck(point.step(dir)).map_or(Task::Idle, |wall| Task::Breach { dir, tile: wall.tile, swing })
            }
            Some(Action::AttackBuilding(target)) => {
                // A troop that already stands and strikes turns to its next target where it is.
                let may_shift = before.swing().is_none() && self.lookup.aim.prefers != Prefers::Walls;
                let body = self.lookup.terrain.building(target).filter(|_| may_shift).map(|it| it.body);
                let shift = body.and_then(|body| self.roomier_post(body));
                let shift = shift.map(|(post, clockwise, steps)| Task::Shift { target, post, clockwise, steps });
                shift.and_then(|shift| self.keep_shifting(shift)).unwrap_or(Task::Attack { target, swing })
            }
        }
    }

    /// A better place than this one to attack from, which way round it is and in how many steps.
    fn roomier_post(&self, target: Body) -> Option<(Point, bool, u8)> {
        let start = self.mover.point;
        let (mut best, mut least) = (None, self.posts[start] * ELBOW_ROOM);
        let first = least > 0 && self.steering.roll(start) & 1 == 0;
        // In a throng one way round is as good as the other.
        for clockwise in [first, !first].into_iter().take(if self.posts[start] < THRONG { 2 } else { 1 }) {
            let mut point = start;
            for steps in 1..=LONGEST_SHIFT {
                let Some(dir) = (steps < least).then(|| step_round(&self.lookup, target, point, clockwise)).flatten()
                else {
                    break;
                };
                point = point.step(dir);
                let crowding = self.posts[point] * ELBOW_ROOM + steps;
                if crowding < least {
                    (best, least) = (Some((point, clockwise, steps as u8)), crowding);
                }
            }
        }
        best
    }
}
