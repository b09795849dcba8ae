//! Each troop that has reached a point, or whose surroundings have changed, looks up what to do next.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{
    Activity, Event, Health, Mover, Setup, Side, Steering, Target, Task, Troop,
    alarms::{NextBlow, NextDecision, ringing},
    circling::{Circling, Shift},
    combat::Battle,
    crowd::Crowd,
    events::Journal,
    roster::Roster,
    structures::wall_struck_at,
    troops::Posts,
};
use crate::{
    field::{Action, AimId, FieldSet, Lookup, TerrainChanged},
    lattice::{Moves, Point, Terrain, Tile},
    plugin::{Fields, FlowFields, Map},
    rules::Ticks,
};

type Columns = (
    &'static Troop,
    &'static Side,
    &'static mut Mover,
    &'static mut Task,
    &'static mut Steering,
    &'static mut NextDecision,
    &'static mut NextBlow,
);

/// What the fields know each kind of troop's aim by.
#[derive(Resource)]
pub(super) struct TroopAims(Vec<AimId>);

impl FromWorld for TroopAims {
    fn from_world(world: &mut World) -> Self {
        let fields = world.resource::<Fields>();
        Self(world.resource::<Setup>().level.rules.troops().map(|(_, rule)| fields.id_of(rule.aim)).collect())
    }
}

/// All that decisions draw on, besides the troops themselves.
#[derive(SystemParam)]
pub(super) struct Surroundings<'w, 's> {
    setup: Res<'w, Setup>,
    battle: ResMut<'w, Battle>,
    fields: FlowFields<'w>,
    aims: Res<'w, TroopAims>,
    healths: Query<'w, 's, &'static Health>,
    posts: ResMut<'w, Posts>,
    circling: Local<'s, Circling>,
}

/// After a change of terrain, a troop at a wall looks again. One at a building does if that fell, or a wall rose under it.
pub(super) fn wake_the_disturbed(
    mut changes: MessageReader<TerrainChanged>,
    setup: Res<Setup>,
    battle: Res<Battle>,
    map: Res<Map>,
    mut troops: Query<(&Troop, &Mover, &Task, &NextBlow, &mut NextDecision)>,
) {
    if changes.read().count() == 0 {
        return;
    }
    let Some((troops, movers, tasks, blows, mut decisions)) = super::only_table(&mut troops) else { return };
    let decisions = decisions.bypass_change_detection();
    // What has fallen may have been all that plugged a way between obstacles.
    if map.lands().is_some() {
        (0..tasks.len()).filter(|&row| tasks[row] == Task::Idle).for_each(|row| decisions[row].0 = battle.now);
    }
    for (row, _) in blows.iter().enumerate().filter(|(_, blow)| blow.0 != Ticks::NEVER) {
        let is_on_wall =
            || map.is_wall(movers[row].point) && setup.level.rules[troops[row].kind].aim.moves == Moves::Walks;
        if tasks[row].target().is_none_or(|target| map.building(target).is_none() || is_on_wall()) {
            decisions[row].0 = battle.now;
        }
    }
}

/// Troops on the march affect nobody, and decide in whatever order they are stored in. Those at a goal take places
/// from each other, so they wait and go in id order.
pub(super) fn decide(mut around: Surroundings, mut troops: Query<Columns>, mut rows: Local<Vec<usize>>) {
    let Some((troops, sides, mut movers, mut tasks, mut steerings, mut decisions, mut blows)) =
        super::only_table(&mut troops)
    else {
        return;
    };
    let mut table = Table {
        troops,
        sides,
        movers: movers.bypass_change_detection(),
        tasks: tasks.bypass_change_detection(),
        steerings: steerings.bypass_change_detection(),
        decisions: decisions.bypass_change_detection(),
        blows: blows.bypass_change_detection(),
    };
    let Battle { now, crowd, roster, journal, .. } = &mut *around.battle;
    let mut decider = Decider {
        setup: &around.setup,
        now: *now,
        terrain: &around.fields.map,
        fields: &around.fields.fields,
        aims: &around.aims.0,
        roster,
        healths: &around.healths,
        posts: &mut around.posts,
        crowd,
        journal,
        circling: &mut around.circling,
    };

    let first_event = decider.journal.events.len();
    ringing(table.decisions, decider.now, &mut rows);
    rows.retain(|&row| !decider.decide::<false>(&mut table, row));
    rows.sort_unstable_by_key(|&row| table.troops[row].id);
    rows.iter().for_each(|&row| _ = decider.decide::<true>(&mut table, row));
    decider.journal.events[first_event..]
        .sort_by_key(|event| if let Event::Decided { troop, .. } = event { Some(troop.id) } else { None });
}

/// The troops, a slice for each component.
struct Table<'a> {
    troops: &'a [Troop],
    sides: &'a [Side],
    movers: &'a mut [Mover],
    tasks: &'a mut [Task],
    steerings: &'a mut [Steering],
    decisions: &'a mut [NextDecision],
    blows: &'a mut [NextBlow],
}

struct Decider<'a, 'w, 's> {
    setup: &'a Setup,
    now: Ticks,
    terrain: &'a Terrain,
    fields: &'a FieldSet,
    aims: &'a [AimId],
    roster: &'a Roster,
    healths: &'a Query<'w, 's, &'static Health>,
    posts: &'a mut Posts,
    crowd: &'a mut Crowd,
    journal: &'a mut Journal,
    circling: &'a mut Circling,
}

impl Decider<'_, '_, '_> {
    /// Has a troop decide at each point that it has reached. Returns false if it must wait to be `IN_TURN`.
    #[inline(always)]
    fn decide<const IN_TURN: bool>(&mut self, table: &mut Table, row: usize) -> bool {
        let troop = table.troops[row];
        let aim = self.aims[troop.kind.index()];
        // A copy stays in registers.
        let mut mover = table.movers[row];
        let steering = &mut table.steerings[row];
        if !IN_TURN {
            mover.arrive(self.now);
        }
        loop {
            let before = table.tasks[row];
            let point = mover.point;
            let lookup = self.fields.lookup_nearby(self.terrain, aim, point, steering.ties(self.setup.ties));
            if !IN_TURN && (before.target().is_some() | (lookup.field.distance(point) == Some(0))) {
                table.movers[row] = mover;
                return false;
            }
            let task = self.next_task::<IN_TURN>(&lookup, before, &mut mover, steering);
            table.tasks[row] = task;
            if self.journal.follows_troops
                && (before.activity() == Activity::Move || before.activity() != task.activity())
            {
                self.journal.note_decision(troop, table.sides[row], point, task.activity());
            }
            // One that can turn to a new target without moving keeps its rhythm.
            if task.is_striking() != before.is_striking() {
                let interval = self.setup.level.rules[troop.kind].weapon.interval;
                table.blows[row].0 = if task.is_striking() { self.now + interval } else { Ticks::NEVER };
            }
            let arrival = mover.arrival(self.now);
            if arrival != self.now {
                table.decisions[row].0 = arrival;
                self.crowd.follow(troop.id, table.sides[row], mover);
                table.movers[row] = mover;
                return true;
            }
            mover.arrive(self.now);
        }
    }

    /// What a troop that stands on a point does next. It is given its step, if it takes one.
    #[inline(always)]
    fn next_task<const IN_TURN: bool>(
        &mut self,
        lookup: &Lookup,
        before: Task,
        mover: &mut Mover,
        steering: &mut Steering,
    ) -> Task {
        if !IN_TURN {
            return self.look_up::<false>(lookup, before, mover, steering);
        }
        if let Some(post) = before.post(mover.point) {
            self.posts.0[post] -= 1;
        }
        let task = self
            .keep_shifting(lookup, before, mover)
            .unwrap_or_else(|| self.look_up::<true>(lookup, before, mover, steering));
        if let Some(post) = task.post(mover.point) {
            self.posts.0[post] += 1;
        }
        task
    }

    /// Takes the next step round the target, or starts on it, unless it has fallen.
    #[inline(always)]
    fn keep_shifting(&mut self, lookup: &Lookup, task: Task, mover: &mut Mover) -> Option<Task> {
        let Task::Shift { target, post, clockwise, steps } = task else { return None };
        let body = self.terrain.building(target).filter(|_| !lookup.is_stopped_by_wall(mover.point))?.body;
        mover.step = (steps > 0).then(|| self.circling.step(lookup, body, mover.point, clockwise)).flatten();
        Some(match mover.step {
            Some(_) => Task::Shift { target, post, clockwise, steps: steps - 1 },
            None => Task::Attack { target },
        })
    }

    #[inline(always)]
    fn look_up<const IN_TURN: bool>(
        &mut self,
        lookup: &Lookup,
        before: Task,
        mover: &mut Mover,
        steering: &mut Steering,
    ) -> Task {
        let point = mover.point;
        match steering.choose(lookup, point, |wall| self.wall_struck_at(wall).map(|(_, health)| health)) {
            Some(Action::Move(dir)) => {
                mover.step = Some(dir);
                Task::March
            }
            Some(Action::AttackWall(dir)) => {
                self.wall_struck_at(point.step(dir)).map_or(Task::Idle, |(tile, _)| Task::Breach { dir, tile })
            }
            Some(Action::AttackBuilding(target)) if IN_TURN => {
                // A troop that already stands and strikes turns to its next target where it is.
                let may_shift = !before.is_striking() && !lookup.aim.seeks_walls();
                let body = self.terrain.building(target).filter(|_| may_shift).map(|it| it.body);
                let shift = body.and_then(|body| self.circling.roomier_post(lookup, body, point, steering, self.posts));
                let shift =
                    shift.map(|Shift { post, clockwise, steps }| Task::Shift { target, post, clockwise, steps });
                shift.and_then(|shift| self.keep_shifting(lookup, shift, mover)).unwrap_or(Task::Attack { target })
            }
            _ => Task::Idle,
        }
    }

    fn wall_struck_at(&self, point: Point) -> Option<(Tile, Health)> {
        let health = |tile| self.healths.get(self.roster.entity(Target::Wall(tile))?).ok().copied();
        wall_struck_at(point, self.setup.ties, health)
    }
}
