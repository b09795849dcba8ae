//! Who a field is for: how wide they are, and how they take diagonals.

use super::GridError;
use crate::field::steps::GridSteps;

/// The longest step that the kernel is given. Times the dearest cell, it leaves most of 16 bits for distances.
const LONGEST_STEP: f64 = 100.0;
/// A diagonal may be this much off what was asked for, as a fraction, if that makes the numbers smaller.
const NEAR_ENOUGH: f64 = 0.002;

/// By default one cell wide, with true diagonals that never cut a corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    pub(super) steps: GridSteps,
    pub(super) width: i32,
}

impl Default for Agent {
    fn default() -> Self {
        Self { steps: GridSteps { straight: 12, diagonal: 17, cuts_corners: false }, width: 1 }
    }
}

impl Agent {
    pub const MAX_WIDTH: u32 = 64;

    /// A square so many cells wide, which pays for the dearest cell under it.
    pub fn with_width(self, cells: u32) -> Result<Self, GridError> {
        let is_sound = (1..=Self::MAX_WIDTH).contains(&cells);
        is_sound.then_some(Self { width: cells as i32, ..self }).ok_or(GridError::AgentWidth(cells))
    }

    /// With a diagonal that costs from 1 to 3 straight steps. It is held as a fraction, within 0.6% of this.
    pub fn with_diagonal(self, cost: f64) -> Result<Self, GridError> {
        if !(1.0..=3.0).contains(&cost) {
            return Err(GridError::Diagonal(cost));
        }
        let diagonal = |straight: u8| (cost * f64::from(straight)).round();
        let error = |straight: u8| (diagonal(straight) / f64::from(straight) / cost - 1.0).abs().max(NEAR_ENOUGH);
        let straights = 1..=(LONGEST_STEP / cost) as u8;
        let straight = straights.min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(1);
        Ok(Self { steps: GridSteps { straight, diagonal: diagonal(straight) as u8, ..self.steps }, ..self })
    }

    /// Whether a diagonal may pass a blocked corner, or between two.
    pub fn cutting_corners(self, cuts_corners: bool) -> Self {
        Self { steps: GridSteps { cuts_corners, ..self.steps }, ..self }
    }

    pub fn width(self) -> u32 {
        self.width as u32
    }

    /// The cost of a diagonal, exactly as it is used: 17/12 by default.
    pub fn diagonal(self) -> f64 {
        f64::from(self.steps.diagonal) / f64::from(self.steps.straight)
    }

    /// How far its square reaches from the cell that it stands on, towards lower and towards higher coordinates.
    pub(super) fn reach(self) -> (i32, i32) {
        ((self.width - 1) / 2, self.width / 2)
    }
}
