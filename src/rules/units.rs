//! The fixed-point units of the simulation. Floats stop here, at reading and display.

use std::{fmt, ops};

use bytemuck::{Pod, Zeroable};

use crate::lattice::Reach;

/// A time or a duration, in twentieths of a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ticks(pub u32);

impl Ticks {
    pub const PER_SECOND: u32 = 20;

    /// Later than any raid ends.
    pub const NEVER: Self = Self(u32::MAX);

    pub const fn secs(seconds: u32) -> Self {
        Self(seconds * Self::PER_SECOND)
    }

    /// The nearest tick.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * f64::from(Self::PER_SECOND)).round() as u32)
    }

    pub fn seconds(self) -> f64 {
        f64::from(self.0) / f64::from(Self::PER_SECOND)
    }
}

impl ops::Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// Stops at zero.
impl ops::Sub for Ticks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// As `minutes:seconds`.
impl fmt::Display for Ticks {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.0 / Self::PER_SECOND;
        write!(out, "{}:{:02}", seconds / 60, seconds % 60)
    }
}

/// Hit points, in units so fine that a hundredth of a point a second is a whole number each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hp(pub i64);

impl Hp {
    const UNITS: f64 = 100.0 * Ticks::PER_SECOND as f64;

    pub fn new(points: f64) -> Self {
        Self((points * Self::UNITS).round() as i64)
    }

    /// What a rate a second comes to in `time`.
    pub fn over(per_second: f64, time: Ticks) -> Self {
        Self((per_second * 100.0).round() as i64 * i64::from(time.0))
    }

    pub fn points(self) -> f64 {
        self.0 as f64 / Self::UNITS
    }

    pub fn times(self, factor: Percent) -> Self {
        Self(self.0 * i64::from(factor.0) / 100)
    }
}

/// A factor, in hundredths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percent(pub u16);

impl Percent {
    pub const WHOLE: Self = Self(100);

    /// The nearest to `factor`.
    pub fn new(factor: f64) -> Self {
        Self((factor * 100.0).round() as u16)
    }
}

/// A distance, in thousandths of the gap between two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Length(pub i32);

impl Length {
    /// From one point to the next.
    pub const POINT: Self = Self(1_000);

    pub fn from_tiles(tiles: f64) -> Self {
        Self((tiles * f64::from(2 * Self::POINT.0)).round() as i32)
    }

    /// What is covered in one tick at so many tiles a second.
    pub fn per_tick(tiles_a_second: f64) -> Self {
        Self::from_tiles(tiles_a_second / f64::from(Ticks::PER_SECOND))
    }

    pub fn tiles(self) -> f64 {
        f64::from(self.0) / f64::from(2 * Self::POINT.0)
    }

    /// The points within it of a point.
    pub fn reach(self) -> Reach {
        Reach::tiles(self.tiles())
    }

    /// Its square, to compare with squared distances.
    pub const fn squared(self) -> i64 {
        (self.0 as i64).pow(2)
    }
}

/// The level of a troop, building, wall or spell, from 1 to 5. ("Level" alone is a map.)
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grade(u8);

impl Grade {
    /// Levels 1 to 5.
    pub const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    /// The nearest level to `number`.
    pub fn clamped(number: i32) -> Self {
        Self(number.clamp(1, 5) as u8 - 1)
    }

    /// From 1 to 5.
    pub const fn number(self) -> i32 {
        self.0 as i32 + 1
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.number().fmt(out)
    }
}

/// A figure for each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Graded<T>(pub [T; 5]);

impl<T> Graded<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Graded<U> {
        Graded(self.0.map(convert))
    }
}

impl<T> ops::Index<Grade> for Graded<T> {
    type Output = T;

    fn index(&self, grade: Grade) -> &T {
        &self.0[grade.0 as usize]
    }
}
