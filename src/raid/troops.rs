//! Troops: what they are, entering the raid, getting on with their task, and leaving.

use bevy::ecs::{prelude::*, system::SystemParam};
use rand::Rng;

use super::{Dice, Event, Health, Setup, Spot, Steering, events::Journal};
use crate::{
    field::Prefers,
    lattice::{BuildingId, Dir, Grid, Point, Tile},
    rules::{Grade, Hits, Length, Percent, Ticks, TroopKind},
};

/// A troop's number, in order of deployment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TroopId(pub u32);

/// An attacker.
#[derive(Component, Clone, Copy, Debug, Hash)]
pub struct Troop {
    /// Its number.
    pub id: TroopId,
    /// What it is.
    pub kind: TroopKind,
    /// Its level.
    pub grade: Grade,
}

/// Where a troop is: on a point, or on its way from one to the next.
#[derive(Component, Clone, Copy, Debug, Hash)]
pub struct Mover {
    /// The last point that it reached.
    pub point: Point,
    /// The step that it is taking, if any.
    pub step: Option<Dir>,
    /// How far it has come, in hundredths of a [`Length`] so that a spell's factor leaves no remainder.
    progress: i32,
    speed: Length,
    /// Whether it is on the ground or in the air.
    pub layer: Hits,
    /// What spells do to its speed in the next tick.
    pub haste: Percent,
    /// What spells do to its damage in the next tick.
    pub might: Percent,
}

impl Mover {
    const STRAIGHT_STEP: i32 = Length::POINT.0 * Percent::WHOLE.0 as i32;

    /// Where it is exactly.
    #[inline]
    pub fn spot(&self) -> Spot {
        // A troop without a step has no progress either, so any direction will do, and saves a branch.
        let dir = self.step.unwrap_or_default();
        let ((x, y), from) = (dir.offset(), Spot::from(self.point));
        let along = ((self.progress / i32::from(Percent::WHOLE.0)) >> u8::from(dir.is_diagonal())).min(Length::POINT.0);
        Spot { x: from.x + x * along, y: from.y + y * along }
    }

    #[inline]
    pub(super) fn has_arrived(&self) -> bool {
        self.step.is_some_and(|dir| self.progress >= Self::STRAIGHT_STEP * dir.cost() as i32)
    }

    /// Finishes its step if it has come far enough, carrying the remainder.
    #[inline]
    pub(super) fn arrive(&mut self) {
        if let Some(dir) = self.step.filter(|_| self.has_arrived()) {
            self.progress -= Self::STRAIGHT_STEP * dir.cost() as i32;
            (self.point, self.step) = (self.point.step(dir), None);
        }
    }

    pub(super) fn halt(&mut self) {
        (self.step, self.progress) = (None, 0);
    }
}

/// What a troop is busy with.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// Following its field.
    March,
    /// Going round its target to a less crowded place.
    Shift {
        /// The building.
        target: BuildingId,
        /// The place.
        post: Point,
        /// Which way round.
        clockwise: bool,
        /// The steps left after the one that it is taking.
        steps: u8,
    },
    /// Attacking a building.
    Attack {
        /// The building.
        target: BuildingId,
        /// The time since its last blow.
        swing: Ticks,
    },
    /// Attacking a wall.
    Breach {
        /// The way to the wall point.
        dir: Dir,
        /// The tile that its blows hit.
        tile: Tile,
        /// The time since its last blow.
        swing: Ticks,
    },
    /// Nothing, since no building stands.
    Idle,
}

impl Task {
    /// The building that it is set on.
    pub fn target(self) -> Option<BuildingId> {
        match self {
            Self::Shift { target, .. } | Self::Attack { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The time since the last blow, if it is striking.
    pub fn swing(self) -> Option<Ticks> {
        match self {
            Self::Attack { swing, .. } | Self::Breach { swing, .. } => Some(swing),
            _ => None,
        }
    }

    /// The place to attack from that a troop standing at `point` has taken.
    pub(super) fn post(self, point: Point) -> Option<Point> {
        match self {
            Self::Shift { post, .. } => Some(post),
            Self::Attack { .. } => Some(point),
            _ => None,
        }
    }
}

/// Marks the troops whose field depends on their region.
#[derive(Component)]
pub(super) struct Breaker;

/// A living troop.
#[derive(Clone, Copy, Debug, Hash)]
pub struct TroopView<'a> {
    /// What it is.
    pub troop: &'a Troop,
    /// Its hit points.
    pub health: &'a Health,
    /// Where it is.
    pub mover: &'a Mover,
    /// What it does.
    pub task: &'a Task,
    /// How it breaks ties.
    pub steering: &'a Steering,
}

/// A troop in a list that is worked through in id order, since a query's order is not guaranteed.
pub(super) type Turn = (TroopId, Entity);

/// The troops in the raid, and those that need attention in this tick.
#[derive(Resource)]
pub(super) struct Muster {
    /// By kind.
    pub alive: Vec<u32>,
    pub deployed: u32,
    /// How many troops attack from each point, or are shifting to it.
    pub posts: Grid<Point, u32>,
    /// Those whose blow is due.
    pub striking: Vec<(Turn, Percent)>,
    /// Those that are out of the raid, and whether each was thrown.
    pub lost: Vec<(Turn, bool)>,
}

impl Muster {
    pub fn new(Setup { level, .. }: &Setup) -> Self {
        let (alive, posts) = (vec![0; level.rules.troops().count()], Grid::new(level.layout.size, 0));
        Self { alive, deployed: 0, posts, striking: Vec::new(), lost: Vec::new() }
    }

    pub fn total_alive(&self) -> u32 {
        self.alive.iter().sum()
    }
}

/// The means to bring troops into the raid.
#[derive(SystemParam)]
pub(super) struct Recruiter<'w> {
    setup: Res<'w, Setup>,
    muster: ResMut<'w, Muster>,
    dice: ResMut<'w, Dice>,
}

impl Recruiter<'_> {
    pub fn deploy(&mut self, commands: &mut Commands, kind: TroopKind, grade: Grade, point: Point, count: u32) {
        let rule = &self.setup.level.rules[kind];
        let (layer, whole) = (Hits::layer_of(rule.aim.moves), Percent::WHOLE);
        let mover = Mover { point, step: None, progress: 0, speed: rule.speed, layer, haste: whole, might: whole };
        for id in (self.muster.deployed..).take(count as usize).map(TroopId) {
            let (troop, health) = (Troop { id, kind, grade }, Health::new(rule.hit_points[grade]));
            let parts = (troop, health, mover, Task::March, Steering::new(self.dice.0.next_u32()));
            commands.spawn(parts).insert_if(Breaker, || rule.aim.prefers == Prefers::Walls);
        }
        self.muster.deployed += count;
        self.muster.alive[kind.index()] += count;
    }
}

/// Walks and swings, and lists the troops whose blow is due.
pub(super) fn advance_troops(
    setup: Res<Setup>,
    mut muster: ResMut<Muster>,
    mut troops: Query<(Entity, &Troop, &mut Mover, &mut Task)>,
) {
    let (rules, muster) = (&*setup.level.rules, &mut *muster);
    for (entities, troops, mut movers, mut tasks) in troops.contiguous_iter_mut().expect("troops are kept in tables") {
        // Nothing here asks what has changed, and noting it would only be more memory to touch.
        let rows = movers.bypass_change_detection().iter_mut().zip(tasks.bypass_change_detection());
        for ((mover, task), (troop, &entity)) in rows.zip(troops.iter().zip(entities)) {
            if let Task::Attack { swing, .. } | Task::Breach { swing, .. } = task {
                swing.0 += 1;
                if *swing >= rules[troop.kind].interval {
                    *swing = Ticks(0);
                    muster.striking.push(((troop.id, entity), mover.might));
                }
            } else if mover.step.is_some() {
                mover.progress += mover.speed.0 * i32::from(mover.haste.0);
            }
            (mover.haste, mover.might) = (Percent::WHOLE, Percent::WHOLE);
        }
    }
}

pub(super) fn remove_dead_troops(
    mut commands: Commands,
    mut muster: ResMut<Muster>,
    mut journal: ResMut<Journal>,
    troops: Query<(&Troop, &Mover, &Task)>,
) {
    let Muster { lost, alive, posts, .. } = &mut *muster;
    for ((_, entity), thrown) in lost.drain(..) {
        let Ok((troop, mover, task)) = troops.get(entity) else { continue };
        alive[troop.kind.index()] -= 1;
        task.post(mover.point).into_iter().for_each(|post| posts[post] -= 1);
        journal.note(Event::TroopLost { kind: troop.kind, at: mover.spot(), thrown });
        commands.entity(entity).despawn();
    }
}
