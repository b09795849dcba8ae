//! Troops sorted into coarse cells each tick, so that defences, traps and spells look only at those nearby.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{
    Health, Mover, Now, Troop, TroopId,
    troops::{Muster, Turn},
};
use crate::{
    lattice::{Point, Size},
    rules::{Hits, Hp, Length},
};

/// A cell's side is 2 to this power in [`Length`] units: about four tiles.
const CELL_BITS: u32 = 13;

/// An exact place, in [`Length`] units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    /// Across.
    pub x: i32,
    /// Down.
    pub y: i32,
}

impl Spot {
    /// The square of the straight-line distance.
    #[inline]
    pub const fn distance_squared(self, other: Self) -> i64 {
        ((self.x - other.x) as i64).pow(2) + ((self.y - other.y) as i64).pow(2)
    }

    /// The nearest point.
    pub const fn point(self) -> Point {
        Point::new((self.x + Length::POINT.0 / 2) / Length::POINT.0, (self.y + Length::POINT.0 / 2) / Length::POINT.0)
    }
}

impl From<Point> for Spot {
    #[inline]
    fn from(point: Point) -> Self {
        Self { x: point.x * Length::POINT.0, y: point.y * Length::POINT.0 }
    }
}

/// One troop in the crowd.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub at: Spot,
    pub id: TroopId,
    pub entity: Entity,
    cell: u32,
}

impl Member {
    pub fn turn(self) -> Turn {
        (self.id, self.entity)
    }
}

/// Every troop by cell: the ground layer row by row, then the air layer.
#[derive(Resource)]
pub(super) struct Crowd {
    columns: usize,
    rows: usize,
    /// Where each cell's troops start in `order`, and then where the last ends.
    starts: Vec<u32>,
    members: Vec<Member>,
    /// Places in `members`, by cell.
    order: Vec<u32>,
}

impl Crowd {
    pub fn new(size: Size) -> Self {
        let cells = |tiles: i32| ((2 * tiles * Length::POINT.0) >> CELL_BITS) as usize + 1;
        let (columns, rows) = (cells(size.width), cells(size.height));
        Self { columns, rows, starts: vec![0; 2 * columns * rows + 1], members: Vec::new(), order: Vec::new() }
    }

    /// Calls `visit` with each troop within `radius` and its squared distance, in no set order.
    #[inline]
    pub fn each_within(&self, centre: Spot, radius: Length, hits: Hits, mut visit: impl FnMut(Member, i64)) {
        let span = |middle: i32, cells: usize| {
            let cell = |at: i32| ((at.max(0) >> CELL_BITS) as usize).min(cells - 1);
            (cell(middle - radius.0), cell(middle + radius.0))
        };
        let ((left, right), (top, bottom)) = (span(centre.x, self.columns), span(centre.y, self.rows));
        for layer in usize::from(hits == Hits::Air)..=usize::from(hits != Hits::Ground) {
            for row in layer * self.rows + top..layer * self.rows + bottom + 1 {
                let (first, end) =
                    (self.starts[row * self.columns + left], self.starts[row * self.columns + right + 1]);
                for &place in &self.order[first as usize..end as usize] {
                    let member = self.members[place as usize];
                    let distance = member.at.distance_squared(centre);
                    if distance <= radius.squared() {
                        visit(member, distance);
                    }
                }
            }
        }
    }
}

/// A counting sort.
pub(super) fn sort_crowd(mut crowd: ResMut<Crowd>, troops: Query<(Entity, &Troop, &Mover)>) {
    let Crowd { columns, rows, starts, members, order } = &mut *crowd;
    members.clear();
    for (entities, troops, movers) in troops.contiguous_iter().expect("troops are kept in tables") {
        members.extend(entities.iter().zip(troops).zip(movers).map(|((&entity, troop), mover)| {
            let at = mover.spot();
            let row = usize::from(mover.layer == Hits::Air) * *rows + (at.y >> CELL_BITS) as usize;
            Member { at, id: troop.id, entity, cell: (row * *columns + (at.x >> CELL_BITS) as usize) as u32 }
        }));
    }
    order.resize(members.len(), 0);
    let (starts, order) = (&mut starts[..], &mut order[..]);
    starts.fill(0);
    members.iter().for_each(|member| starts[member.cell as usize] += 1);
    let mut end = 0;
    for start in starts.iter_mut() {
        end += *start;
        *start = end;
    }
    for (place, member) in (0..).zip(&*members) {
        starts[member.cell as usize] -= 1;
        order[starts[member.cell as usize] as usize] = place;
    }
}

/// The means to hurt troops.
#[derive(SystemParam)]
pub(super) struct Victims<'w, 's> {
    muster: ResMut<'w, Muster>,
    troops: Query<'w, 's, &'static mut Health>,
    now: Res<'w, Now>,
}

impl Victims<'_, '_> {
    pub fn hurt(&mut self, turn: Turn, damage: Hp) {
        if self.troops.get_mut(turn.1).is_ok_and(|mut health| health.hurt(damage, self.now.0)) {
            self.muster.lost.push((turn, false));
        }
    }

    /// Throws a troop out of the raid, and returns whether it was still in it.
    pub fn throw(&mut self, turn: Turn) -> bool {
        let thrown = self.troops.get_mut(turn.1).is_ok_and(|mut health| health.hurt(Hp(i64::MAX), self.now.0));
        self.muster.lost.extend(thrown.then_some((turn, true)));
        thrown
    }
}
