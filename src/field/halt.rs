//! Why an agent has no step to take, and why a goal cannot be used.

use std::fmt;

use bevy::math::IVec2;

/// Why a field gives no step from a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It is a goal, and no other is worth going on to.
    Arrived,
    /// It is open, but no route leads from it to a goal.
    CutOff,
    /// It is in an obstacle, or too near one for a wide agent.
    Blocked,
    OffMap,
}

impl fmt::Display for Halt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Arrived => "at a goal",
            Self::CutOff => "cut off from every goal",
            Self::Blocked => "blocked",
            Self::OffMap => "off the map",
        })
    }
}

impl std::error::Error for Halt {}

/// What was wrong with the goals of a rebuild.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoalError {
    OffMap(IVec2),
    Blocked(IVec2),
    /// The cell is open, but an agent this wide cannot stand over it.
    TooTight(IVec2),
    /// Its starting value is not a number, or is past [`Goal::MAX_START`](super::Goal::MAX_START).
    BadStart(IVec2),
    /// Some routes cost more than a field can count, and the cells on them read as cut off.
    TooFar,
}

impl fmt::Display for GoalError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (IVec2 { x, y }, trouble) = match *self {
            Self::OffMap(cell) => (cell, "is off the map"),
            Self::Blocked(cell) => (cell, "is blocked"),
            Self::TooTight(cell) => (cell, "has no room round it for an agent this wide"),
            Self::BadStart(cell) => (cell, "needs a starting value between -10 and 10 million"),
            Self::TooFar => return out.write_str("some routes cost more than a field can count; use lower costs"),
        };
        write!(out, "the goal at ({x}, {y}) {trouble}")
    }
}

impl std::error::Error for GoalError {}
