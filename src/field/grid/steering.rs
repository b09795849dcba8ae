//! Reading a field at any place in the world, for agents that move freely.
//!
//! Over open ground a cheapest route is a straight run and a diagonal run, in any order. The distances say how long
//! each is, so they say where the route ends or turns a corner, and an agent can head straight for that.

use bevy::math::{IVec2, Vec2};

use super::{GridField, field::Built, routes::offset};
use crate::{field::Halt, lattice::Dir};

impl GridField {
    /// An agent of even width stands on a corner of cells, half a cell on from the middle of the one that it counts as on.
    fn shift(&self, built: &Built) -> Vec2 {
        Vec2::splat(if self.agent.width % 2 == 0 { built.footing.costs.cell_size / 2.0 } else { 0.0 })
    }

    /// The cell that an agent with its middle at a place counts as standing on.
    #[inline]
    pub fn cell_at(&self, place: Vec2) -> IVec2 {
        self.built.as_ref().map_or(IVec2::NEG_ONE, |built| built.footing.costs.cell_at(place - self.shift(built)))
    }

    /// Where the middle of an agent is when it stands on a cell.
    #[inline]
    pub fn centre_of(&self, cell: IVec2) -> Vec2 {
        self.built.as_ref().map_or(Vec2::ZERO, |built| built.footing.costs.centre_of(cell) + self.shift(built))
    }

    /// The way to go from a place in the world, of length 1. A move of up to one cell along it enters no blocked cell.
    pub fn direction(&self, place: Vec2) -> Result<Vec2, Halt> {
        let cell = self.cell_at(place);
        let here = self.look(cell)?;
        let (diagonals, steps) = (here.best.diagonal(), self.agent.steps);
        // The run that could stand in for the other goes second, so that it takes only what is left.
        let firsts = if 2 * u32::from(steps.diagonal) < 3 * u32::from(steps.straight) {
            here.best.without(diagonals)
        } else {
            diagonals
        };
        let first = firsts.or(here.best).iter().next().ok_or(Halt::Arrived)?;
        let aim = if here.spot.passes_corner(first) {
            self.centre_of(cell).midpoint(self.centre_of(cell + offset(first)))
        } else {
            let turn = self.run(here.built, cell, first);
            let seconds = [first.turned(1), first.turned(-1)].into_iter();
            let ends = seconds.filter(|&dir| here.best.has(dir) && !here.spot.passes_corner(dir));
            self.centre_of(ends.map(|dir| self.run(here.built, turn, dir)).find(|&end| end != turn).unwrap_or(turn))
        };
        Ok((aim - place).normalize_or(offset(first).as_vec2().normalize()))
    }

    /// The last cell in a direction up to which the distance falls as fast as it can. It takes a few lookups for any length.
    fn run(&self, built: &Built, from: IVec2, dir: Dir) -> IVec2 {
        let along = offset(dir);
        let Some((start, next)) = built.index(from).zip(built.open_index(from + along)) else { return from };
        let length = if dir.is_diagonal() { self.agent.steps.diagonal } else { self.agent.steps.straight };
        let step = u64::from(length) * (u64::from(built.spot(next).extra()) + 1);
        let holds = |steps: i32| {
            let rest = built.index(from + along * steps).map(|index| u64::from(built.distances[index]));
            rest.is_some_and(|rest| rest + step * steps as u64 == u64::from(built.distances[start]))
        };
        let (mut reached, mut stride) = (0, 1);
        while holds(reached + stride) {
            reached += stride;
            stride *= 2;
        }
        while stride > 1 {
            stride /= 2;
            reached += if holds(reached + stride) { stride } else { 0 };
        }
        from + along * reached
    }
}
