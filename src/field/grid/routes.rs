//! Reading a field a cell at a time.

use bevy::math::IVec2;

use super::{GridField, field::Built};
use crate::{
    field::{Halt, steps::Spot, stored::Stored},
    lattice::{Dir, Dirs},
};

pub(super) fn offset(dir: Dir) -> IVec2 {
    dir.offset().into()
}

/// A cell that has a way on.
pub(super) struct Outlook<'a> {
    pub built: &'a Built,
    pub spot: Spot<'a>,
    /// The steps that start a cheapest route.
    pub best: Dirs,
}

impl GridField {
    #[inline]
    pub(super) fn look(&self, cell: IVec2) -> Result<Outlook<'_>, Halt> {
        let built = self.built.as_ref().ok_or(Halt::OffMap)?;
        let index = built.index(cell).ok_or(Halt::OffMap)?;
        let (spot, own) = (built.spot(index), built.distances[index]);
        if own == u32::NO_VALUE {
            return Err(if spot.is_open() { Halt::CutOff } else { Halt::Blocked });
        }
        let best = Dirs::matching(|dir| {
            spot.step_cost(self.agent.steps, dir)
                .is_some_and(|step| built.distances[spot.step(dir).index] + step == own)
        });
        if best.is_empty() { Err(Halt::Arrived) } else { Ok(Outlook { built, spot, best }) }
    }

    /// All the steps that start a cheapest route.
    pub fn best_steps(&self, cell: IVec2) -> Dirs {
        self.look(cell).map_or_else(|_| Dirs::default(), |here| here.best)
    }

    /// The next cell of a cheapest route.
    #[inline]
    pub fn step(&self, cell: IVec2) -> Result<IVec2, Halt> {
        let best = self.look(cell)?.best;
        best.diagonal().or(best).iter().next().map(|dir| cell + offset(dir)).ok_or(Halt::Arrived)
    }

    /// What one step costs, in cells; `None` if it cannot be taken.
    pub fn step_cost(&self, cell: IVec2, dir: Dir) -> Option<f64> {
        let built = self.built.as_ref()?;
        let cost = built.spot(built.open_index(cell)?).step_cost(self.agent.steps, dir)?;
        Some(f64::from(cost) / f64::from(self.agent.steps.straight))
    }

    /// The cells of a cheapest route, both ends included; none if there is no route.
    pub fn route(&self, from: IVec2) -> impl Iterator<Item = IVec2> {
        std::iter::successors(self.distance(from).map(|_| from), |&cell| self.step(cell).ok())
    }
}
