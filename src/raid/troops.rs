//! Troops: what they are, what they can be busy with, and how they enter the raid.

use bevy::ecs::{prelude::*, system::SystemParam};
use rand::Rng;

use super::{
    Activity, Boost, Condition, Event, Health, Mover, Pursuit, RaidRng, Side, Steering, Target,
    alarms::{NextBlow, NextDecision},
    combat::Combat,
};
use crate::{
    lattice::{BuildingId, Dir, Grid, Point, Tile},
    rules::{Grade, Hits, Rules, Ticks, TroopKind},
};

/// A troop's number, in order of entering the raid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TroopId(pub u32);

impl TroopId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Troop {
    pub id: TroopId,
    pub kind: TroopKind,
    pub grade: Grade,
}

/// What a troop is busy with.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Following its field.
    March,
    /// Going round its target to a less crowded place.
    Shift {
        target: BuildingId,
        post: Point,
        clockwise: bool,
        /// The steps left after the one that it is taking.
        steps: u8,
    },
    Attack {
        target: BuildingId,
    },
    Breach {
        /// The way to the wall point.
        dir: Dir,
        /// The tile that its blows hit.
        tile: Tile,
    },
    Fight {
        target: TroopId,
    },
    Heal {
        target: TroopId,
    },
    /// Standing until it thaws, or has someone to go for.
    Wait,
    /// Nothing, since no building stands.
    Idle,
}

impl Task {
    /// The building that it is set on.
    pub fn target(self) -> Option<BuildingId> {
        match self {
            Self::Shift { target, .. } | Self::Attack { target } => Some(target),
            _ => None,
        }
    }

    /// The troop that it fights or heals.
    pub fn troop(self) -> Option<TroopId> {
        match self {
            Self::Fight { target } | Self::Heal { target } => Some(target),
            _ => None,
        }
    }

    pub fn is_striking(self) -> bool {
        matches!(self, Self::Attack { .. } | Self::Breach { .. } | Self::Fight { .. } | Self::Heal { .. })
    }

    /// The place to attack from that a troop standing at `point` has taken.
    pub(super) fn post(self, point: Point) -> Option<Point> {
        match self {
            Self::Shift { post, .. } => Some(post),
            Self::Attack { .. } => Some(point),
            _ => None,
        }
    }

    pub(super) fn activity(self) -> Activity {
        match self {
            Self::March | Self::Shift { .. } => Activity::Move,
            Self::Attack { target } => Activity::Attack(target),
            Self::Breach { tile, .. } => Activity::AttackWall(tile),
            Self::Fight { target } => Activity::AttackTroop(target),
            Self::Heal { target } => Activity::Heal(target),
            Self::Wait | Self::Idle => Activity::Idle,
        }
    }
}

#[derive(Resource, Clone, Default)]
pub(super) struct Headcount {
    /// How many troops have entered the raid, which is the next one's number.
    pub entered: u32,
    /// By [`Side`].
    pub alive: [u32; 2],
    /// Of those, the ones that heal.
    pub healers: [u32; 2],
    /// The attacking heroes that have entered, dead or alive.
    pub heroes: Vec<Troop>,
}

/// How many troops attack from each point, or are shifting to it.
#[derive(Resource, Clone)]
pub(super) struct Posts(pub Grid<Point, u32>);

/// So many troops of one kind, entering at one point.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub kind: TroopKind,
    pub grade: Grade,
    pub side: Side,
    pub count: u32,
    pub point: Point,
}

/// The means to bring troops into the raid.
#[derive(SystemParam)]
pub(super) struct TroopSpawner<'w> {
    pub headcount: ResMut<'w, Headcount>,
    rng: ResMut<'w, RaidRng>,
}

impl TroopSpawner<'_> {
    pub fn spawn(&mut self, arrival: Arrival, rules: &Rules, commands: &mut Commands, combat: &mut Combat) {
        let Arrival { kind, grade, side, count, point } = arrival;
        let rule = &rules[kind];
        let now = combat.battle.now;
        let mover = Mover::standing(point, Hits::layer_of(rule.aim.moves), rule.speed);
        for id in (self.headcount.entered..).take(count as usize).map(TroopId) {
            let body = (side, Health::new(rule.hit_points[grade]), Boost::NONE, Condition::default());
            let mind = (
                Task::March,
                Steering::new(self.rng.0.next_u32()),
                NextDecision(now),
                NextBlow(Ticks::NEVER),
                Pursuit::new(side, rule),
            );
            let entity = commands.spawn((Troop { id, kind, grade }, mover, body, mind)).id();
            combat.battle.roster.set(Target::Troop(id), Some(entity));
            combat.battle.crowd.join(id, side, mover, now);
        }
        if side == Side::Attacker && rule.ability.is_some() && count > 0 {
            let id = TroopId(self.headcount.entered);
            self.headcount.heroes.push(Troop { id, kind, grade });
        }
        self.headcount.healers[side as usize] += if rule.weapon.heals() { count } else { 0 };
        self.headcount.entered += count;
        self.headcount.alive[side as usize] += count;
        combat.battle.journal.note(Event::Deployed { kind, grade, side, count, point });
    }
}
