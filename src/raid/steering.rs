//! How a troop chooses among equally short steps, so that a crowd looks like one. It never takes a longer way.
//!
//! With diagonals at cost 2, every staircase between two points ties. The lookup takes the diagonal part first and the
//! straight part after, which is at most 8.3% longer than the straight line. A troop may take some of the straight
//! part first instead, so a group spreads over parallel lanes that are just as long and that meet again:
//!
//! ```text
//!   S > > > .
//!     \ \ \ \
//!       \ \ \ \
//!         > > > > > G
//! ```

use bevy::ecs::prelude::*;

use super::Health;
use crate::{
    field::{Action, Lookup, TieBreak},
    lattice::{Dir, Dirs, Point},
};

/// The most straight steps that a troop takes early.
const LONGEST_LEAD: i32 = 14;
/// The most diagonal steps that it looks along: the whole of a standard map.
const LOOK_AHEAD: i32 = 96;

/// A troop's own way of breaking ties.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steering {
    seed: u32,
    /// The straight steps still to take early.
    lead: Option<(Dir, u8)>,
    /// The distance that the next point had when this troop chose its lane. Any other means the route has changed.
    expected: Option<u32>,
}

impl Steering {
    pub(crate) fn new(seed: u32) -> Self {
        Self { seed, lead: None, expected: None }
    }

    /// The raid's way of breaking ties, or its twin. With only two, a group splits at a fork but starts on no more
    /// than two walls.
    pub fn ties(&self, raid: TieBreak) -> TieBreak {
        if self.seed & 1 == 0 { raid } else { raid.twin() }
    }

    /// A way of choosing that no other troop has.
    pub(super) fn own_ties(&self) -> TieBreak {
        TieBreak::new(self.seed)
    }

    pub(super) fn roll(&self, point: Point) -> u32 {
        self.own_ties().roll(point)
    }

    /// What to do at a point. `struck` gives the health of the wall that a blow at a wall point would hit.
    #[inline(always)]
    pub fn choose(
        &mut self,
        lookup: &Lookup,
        point: Point,
        struck: impl Fn(Point) -> Option<Health>,
    ) -> Option<Action> {
        let distance = lookup.field.distance(point);
        let options = lookup.options(point);
        let has_lane = self.expected.take().is_some_and(|expected| Some(expected) == distance);
        let action = lookup.action_among(point, options)?;
        if lookup.is_stopped_by_wall(point) {
            return Some(action);
        }
        if !options.walls.is_empty()
            && let Some(dir) = most_damaged(point, options.walls, struck)
        {
            return Some(Action::AttackWall(dir));
        }
        let Action::Move(usual) = action else { return Some(action) };
        if !has_lane && !usual.is_diagonal() {
            return Some(action);
        }
        if !has_lane {
            self.lead = self.choose_lane(lookup, point, usual);
        }
        let lead = self.lead.filter(|&(dir, steps)| steps > 0 && options.open.has(dir));
        self.lead = lead.map(|(dir, steps)| (dir, steps - 1));
        let dir = lead.map_or(usual, |(dir, _)| dir);
        self.expected = distance.map(|distance| distance.saturating_sub(dir.cost()));
        Some(Action::Move(dir))
    }

    fn choose_lane(&self, lookup: &Lookup, point: Point, diagonal: Dir) -> Option<(Dir, u8)> {
        let (diagonals, bend) = run(lookup, point, diagonal, LOOK_AHEAD);
        let axes = [diagonal.turned(-1), diagonal.turned(1)];
        let [first, second] = axes.map(|axis| run(lookup, bend, axis, LOOK_AHEAD).0);
        // A nearly pure diagonal has no straight part to move, but is short enough to afford a small dog-leg.
        let arrives = lookup.field.distance(bend) == Some(first.max(second) as u32);
        let slack = if arrives && 4 * first.max(second) <= diagonals { diagonals / 8 } else { 0 };
        let [first, second] = [first, second].map(|straight| (straight + slack).min(LONGEST_LEAD));
        let lead = (self.roll(point) % (first + second + 1) as u32) as i32 - first;
        (diagonals < LOOK_AHEAD).then(|| (axes[usize::from(lead > 0)], lead.unsigned_abs() as u8))
    }
}

/// The way to the weakest of the walls that someone has started on, so that a group finishes one tile.
fn most_damaged(point: Point, walls: Dirs, struck: impl Fn(Point) -> Option<Health>) -> Option<Dir> {
    let healths = walls.iter().filter_map(|dir| Some((dir, struck(point.step(dir))?)));
    let damaged = healths.filter(|(_, health)| health.is_hurt());
    damaged.min_by_key(|(dir, health)| (health.left, dir.is_diagonal())).map(|(dir, _)| dir)
}

/// How many best steps over open ground lead on in one direction, up to `most`, and where they end.
fn run(lookup: &Lookup, mut point: Point, dir: Dir, most: i32) -> (i32, Point) {
    let mut distance = lookup.field.distance(point);
    for steps in 0..most {
        distance = distance.and_then(|distance| distance.checked_sub(dir.cost()));
        let next = point.step(dir);
        if distance.is_none() || lookup.field.distance(next) != distance || lookup.is_stopped_by_wall(next) {
            return (steps, point);
        }
        point = next;
    }
    (most, point)
}
