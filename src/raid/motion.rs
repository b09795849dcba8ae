//! Where a troop is. Its place follows from the clock, so nothing has to be done for it between two points.

use bevy::ecs::prelude::*;

use crate::{
    lattice::{Dir, Point},
    rules::{Hits, Length, Percent, Ticks},
};

/// An exact place, in [`Length`] units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    pub x: i32,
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

/// The progress that a straight step takes: hundredths of a [`Length`], so that a spell's factor leaves no remainder.
const STRAIGHT_STEP: i32 = Length::POINT.0 * Percent::WHOLE.0 as i32;

/// A troop on a point, or on its way from one to the next.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mover {
    /// The last point that it reached.
    pub point: Point,
    /// The step that it is taking, if any.
    pub step: Option<Dir>,
    pub layer: Hits,
    /// Its progress in one tick.
    pace: i32,
    /// What its progress would have been at tick 0, at that pace. It wraps.
    baseline: i32,
}

impl Mover {
    pub(super) fn standing(point: Point, layer: Hits, speed: Length) -> Self {
        Self { point, step: None, layer, pace: speed.0 * i32::from(Percent::WHOLE.0), baseline: 0 }
    }

    #[inline(always)]
    fn progress(&self, tick: Ticks) -> i32 {
        self.baseline.wrapping_add(self.pace.wrapping_mul(tick.0 as i32))
    }

    /// The ground that it covers in a tick, rounded up.
    #[inline(always)]
    pub(super) fn speed(&self) -> Length {
        Length(self.pace / i32::from(Percent::WHOLE.0) + 1)
    }

    /// Where it is exactly, once it has moved in a tick.
    #[inline(always)]
    pub(super) fn spot(&self, tick: Ticks) -> Spot {
        let dir = self.step.unwrap_or_default();
        let along = (self.progress(tick) / i32::from(Percent::WHOLE.0)) >> u8::from(dir.is_diagonal());
        let along = along.min(Length::POINT.0) * i32::from(self.step.is_some());
        let from = Spot::from(self.point);
        Spot { x: from.x + dir.offset().0 * along, y: from.y + dir.offset().1 * along }
    }

    /// The tick in which its step ends: this one at the earliest.
    #[inline(always)]
    pub(super) fn arrival(&self, now: Ticks) -> Ticks {
        let Some(dir) = self.step else { return Ticks::NEVER };
        let left = (STRAIGHT_STEP * dir.cost() as i32 - self.progress(now)).max(0);
        Ticks(now.0 + (left + self.pace - 1) as u32 / self.pace as u32)
    }

    /// Ends its step and carries the remainder, or if it was standing, starts from none.
    #[inline(always)]
    pub(super) fn arrive(&mut self, now: Ticks) {
        let done = self.step.map_or(self.progress(now), |dir| STRAIGHT_STEP * dir.cost() as i32);
        self.baseline = self.baseline.wrapping_sub(done);
        self.point = self.step.take().map_or(self.point, |dir| self.point.step(dir));
    }

    /// Stops at the nearer end of its step.
    pub(super) fn halt(&mut self, now: Ticks) {
        if let Some(dir) = self.step.take()
            && 2 * self.progress(now) >= STRAIGHT_STEP * dir.cost() as i32
        {
            self.point = self.point.step(dir);
        }
    }

    /// Changes its speed from the next tick on, and returns whether that made a difference.
    pub(super) fn set_speed(&mut self, speed: Length, haste: Percent, now: Ticks) -> bool {
        let pace = speed.0 * i32::from(haste.0);
        self.baseline = self.progress(now).wrapping_sub(pace.wrapping_mul(now.0 as i32));
        std::mem::replace(&mut self.pace, pace) != pace
    }
}
