//! Troops by coarse cell, so that defences, traps and spells look only at those nearby.

use std::ops::RangeInclusive;

use super::{Mover, Side, Spot, TroopId};
use crate::{
    lattice::{PointBox, Size},
    rules::{Hits, Length, Ticks},
};

/// A cell's side is 2 to this power, in points.
const CELL_BITS: u32 = 3;
/// How far past its range a lookout sees. The further, the longer it can sleep and the more it costs to wake.
const FORESIGHT: Length = Length(7 * Length::POINT.0);

/// One troop in the crowd.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub id: TroopId,
    pub mover: Mover,
}

/// Where a troop's [`Member`] is kept.
#[derive(Clone, Copy)]
struct Seat {
    cell: u32,
    place: u32,
}

impl Seat {
    const NONE: Self = Self { cell: u32::MAX, place: 0 };
}

/// Whom a query is for.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub centre: Spot,
    pub radius: Length,
    pub side: Side,
    pub hits: Hits,
}

/// Every troop, in the cell of the last point that it reached. Each side has a layer on the ground and one in the air.
#[derive(Clone)]
pub(super) struct Crowd {
    columns: usize,
    rows: usize,
    cells: Vec<Vec<Member>>,
    /// A bit for each cell of a row that holds anyone.
    occupied: Vec<u128>,
    /// By troop.
    seats: Vec<Seat>,
    /// The greatest speed that any troop has had.
    top_speed: Length,
    /// A box round the attackers that joined in some tick, and that tick.
    newcomers: Option<(PointBox, Ticks)>,
}

impl Crowd {
    pub fn new(size: Size) -> Self {
        let [columns, rows] = [size.width, size.height].map(|tiles| ((2 * tiles) >> CELL_BITS) as usize + 1);
        Self {
            columns,
            rows,
            cells: vec![Vec::new(); 4 * rows * columns],
            occupied: vec![0; 4 * rows],
            seats: Vec::new(),
            top_speed: Length(0),
            newcomers: None,
        }
    }

    #[inline(always)]
    fn first_row(&self, side: Side, layer: Hits) -> usize {
        (2 * side as usize + usize::from(layer == Hits::Air)) * self.rows
    }

    /// Takes in the troop with the next number.
    pub fn join(&mut self, id: TroopId, side: Side, mover: Mover, now: Ticks) {
        let here = PointBox::around(mover.point, 0);
        let others = self.newcomers.filter(|&(_, tick)| tick == now);
        if side == Side::Attacker {
            self.newcomers = Some((others.map_or(here, |(others, _)| others.union(here)), now));
        }
        self.seats.push(Seat::NONE);
        self.follow(id, side, mover);
    }

    /// Notes a troop's new step or speed.
    #[inline(always)]
    pub fn follow(&mut self, id: TroopId, side: Side, mover: Mover) {
        let row = self.first_row(side, mover.layer) + (mover.point.y >> CELL_BITS) as usize;
        let column = (mover.point.x >> CELL_BITS) as usize;
        let cell = row * self.columns + column;
        let seat = self.seats[id.index()];
        self.top_speed = self.top_speed.max(mover.speed());
        if seat.cell as usize == cell {
            self.cells[cell][seat.place as usize].mover = mover;
            return;
        }
        self.leave(id);
        self.seats[id.index()] = Seat { cell: cell as u32, place: self.cells[cell].len() as u32 };
        self.cells[cell].push(Member { id, mover });
        self.occupied[row] |= 1 << column;
    }

    pub fn leave(&mut self, id: TroopId) {
        let Seat { cell, place } = std::mem::replace(&mut self.seats[id.index()], Seat::NONE);
        let Some(members) = self.cells.get_mut(cell as usize) else { return };
        members.swap_remove(place as usize);
        if let Some(moved) = members.get(place as usize) {
            self.seats[moved.id.index()].place = place;
        }
        if members.is_empty() {
            self.occupied[cell as usize / self.columns] &= !(1 << (cell as usize % self.columns));
        }
    }

    /// A troop's motion, while it is in the raid.
    #[inline]
    pub fn mover(&self, id: TroopId) -> Option<&Mover> {
        let Seat { cell, place } = self.seats[id.index()];
        Some(&self.cells.get(cell as usize)?[place as usize].mover)
    }

    /// Calls `visit` with the members of each cell that may have some in the circle, and with a squared distance that
    /// none of them is nearer than.
    #[inline(always)]
    fn each_cell(&self, Circle { centre, radius, side, hits }: Circle, mut visit: impl FnMut(&[Member], i64)) {
        // A troop is up to a point beyond its cell.
        let span = |middle: i32, cells: usize| -> RangeInclusive<usize> {
            let cell = |at: i32| (((at.max(0) / Length::POINT.0) >> CELL_BITS) as usize).min(cells - 1);
            cell(middle - radius.0 - 1)..=cell(middle + radius.0 + Length::POINT.0)
        };
        let gap = |cell: usize, middle: i32| {
            let first = (((cell as i32) << CELL_BITS) - 1) * Length::POINT.0;
            let last = ((cell as i32 + 1) << CELL_BITS) * Length::POINT.0;
            i64::from((first - middle).max(middle - last).max(0)).pow(2)
        };
        let columns = span(centre.x, self.columns);
        let rows = span(centre.y, self.rows);
        let in_span = (2 << columns.end()) - (1 << columns.start());
        for layer in [Hits::Ground, Hits::Air] {
            if !hits.include(layer) {
                continue;
            }
            let first_row = self.first_row(side, layer);
            for row in *rows.start()..rows.end() + 1 {
                let mut occupied = self.occupied[first_row + row] & in_span;
                while occupied != 0 {
                    let column = occupied.trailing_zeros() as usize;
                    occupied &= occupied - 1;
                    visit(
                        &self.cells[(first_row + row) * self.columns + column],
                        gap(column, centre.x) + gap(row, centre.y),
                    );
                }
            }
        }
    }

    /// Calls `visit` with each troop in a circle and its squared distance, in no set order.
    #[inline]
    pub fn each_within(&self, circle: Circle, now: Ticks, mut visit: impl FnMut(TroopId, i64)) {
        self.each_cell(circle, |members, least| {
            for member in if least <= circle.radius.squared() { members } else { &[] } {
                let distance = member.mover.spot(now).distance_squared(circle.centre);
                if distance <= circle.radius.squared() {
                    visit(member.id, distance);
                }
            }
        });
    }
}

/// Watches a circle for attackers, and sleeps for as long as none could get there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Lookout {
    wakes_at: Ticks,
    /// The top speed that it reckoned with.
    speed: Length,
}

impl Lookout {
    /// The nearest troop in the circle and outside the blind spot; on a tie, the earliest deployed.
    #[inline(always)]
    pub fn nearest(&mut self, crowd: &Crowd, circle: Circle, blind_spot: Length, now: Ticks) -> Option<TroopId> {
        let sight = Circle { radius: Length(circle.radius.0 + FORESIGHT.0), ..circle };
        let has_newcomers = crowd.newcomers.is_some_and(|(PointBox { min, max }, joined_at)| {
            let min = Spot::from(min);
            let max = Spot::from(max);
            let centre = circle.centre;
            let nearest = || Spot { x: centre.x.clamp(min.x, max.x), y: centre.y.clamp(min.y, max.y) };
            joined_at.0 + 1 >= now.0 && nearest().distance_squared(centre) <= sight.radius.squared()
        });
        if now < self.wakes_at && self.speed == crowd.top_speed && !has_newcomers {
            return None;
        }
        self.look(crowd, sight, blind_spot, now)
            .filter(|&(distance, _)| distance <= circle.radius.squared())
            .map(|(_, id)| id)
    }

    fn look(&mut self, crowd: &Crowd, sight: Circle, blind_spot: Length, now: Ticks) -> Option<(i64, TroopId)> {
        // One number orders them by distance and then by id.
        const ID_BITS: u32 = 24;
        let nobody = (sight.radius.squared() + 1) << ID_BITS;
        let mut best = nobody;
        let mut any_in_blind_spot = false;
        crowd.each_cell(sight, |members, least| {
            for member in if least <= best >> ID_BITS { members } else { &[] } {
                let distance = member.mover.spot(now).distance_squared(sight.centre);
                let is_too_near = distance < blind_spot.squared();
                any_in_blind_spot |= is_too_near;
                best = best.min(if is_too_near { nobody } else { distance << ID_BITS | i64::from(member.id.0) });
            }
        });
        // A troop is seen up to a tick behind, since its spot never passes the end of its step.
        let clearance = ((best >> ID_BITS) as f64).sqrt() as i32 - (sight.radius.0 - FORESIGHT.0) - 2;
        let safe_ticks = if any_in_blind_spot { 0 } else { clearance / crowd.top_speed.0.max(1) - 1 };
        *self = Self { wakes_at: now + Ticks(safe_ticks.max(0) as u32), speed: crowd.top_speed };
        (best < nobody).then_some((best >> ID_BITS, TroopId(best as u32 & ((1 << ID_BITS) - 1))))
    }
}
