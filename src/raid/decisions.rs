//! Each troop that has reached a point, or whose surroundings have changed, looks up what to do next.

use bevy::ecs::prelude::*;

use super::{
    Activity, Event, Mover, Setup, Steering, Task, Troop, Wall,
    events::Journal,
    fields::{Fields, Map},
    steering::step_round,
    structures::Structures,
    troops::Muster,
};
use crate::{
    field::{Action, Lookup, Prefers},
    lattice::{Body, Grid, Point},
};

/// The most steps that a troop goes round its target for a place of its own.
const LONGEST_SHIFT: u32 = 9;
/// The steps that it is worth to have one troop fewer on one's point.
const ELBOW_ROOM: u32 = 8;

pub(super) fn decide(
    (setup, map, structures): (Res<Setup>, Res<Map>, Structures),
    mut fields: ResMut<Fields>,
    mut muster: ResMut<Muster>,
    mut journal: ResMut<Journal>,
    mut troops: Query<(Entity, &Troop, &mut Mover, &mut Task, &mut Steering)>,
) {
    let (Muster { undecided, posts, .. }, Fields { set, ties, changed }) = (&mut *muster, &mut *fields);
    let (rules, terrain, journal) = (&*setup.level.rules, &map.terrain, &mut *journal);
    if *changed {
        for (entities, troops, movers, tasks, _) in troops.contiguous_iter().expect("troops are kept in tables") {
            for ((task, mover), (troop, &entity)) in tasks.iter().zip(movers).zip(troops.iter().zip(entities)) {
                let disturbed = match *task {
                    Task::Attack { target, .. } => {
                        terrain.building(target).is_none() || !terrain.admits(rules[troop.kind].aim.moves, mover.point)
                    }
                    Task::Breach { .. } => true,
                    Task::March | Task::Shift { .. } | Task::Idle => false,
                };
                if disturbed {
                    undecided.push((troop.id, entity));
                }
            }
        }
    }
    // Mostly in order already, which this sort makes use of.
    undecided.sort_by_key(|&(id, _)| id);
    for (_, entity) in undecided.drain(..) {
        let Ok((_, troop, mut mover, mut task, mut steering)) = troops.get_mut(entity) else { continue };
        let (mover, task) = (mover.bypass_change_detection(), task.bypass_change_detection());
        let steering = steering.bypass_change_detection();
        let mut arrived = mover.arrive();
        loop {
            let before = (activity(*task), mover.point);
            let lookup = set.lookup(terrain, rules[troop.kind].aim, mover.point, steering.ties(*ties));
            let struck = |point| Wall::struck_at(point, ties.roll(point), |tile| structures.wall(tile));
            Decision { lookup, mover, steering, posts }.make(task, struck);
            let is_news = arrived || before.0 == Activity::Move || before.0 != activity(*task);
            if journal.follows_troops && is_news {
                journal.note(Event::Decided {
                    troop: troop.id,
                    kind: troop.kind,
                    point: before.1,
                    activity: activity(*task),
                });
            }
            arrived = mover.arrive();
            if !arrived {
                break;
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
    #[inline]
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

    #[inline]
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
        for clockwise in [first, !first] {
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
