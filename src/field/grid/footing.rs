//! A map as one agent meets it, laid out for the kernel. It is remade only in the rows that have changed.

use std::ops::Range;

use super::{Agent, GridCosts};
use crate::lattice::{BLOCKED, Extras, LANES, Shape};

/// Sweeps settle a small patch in fewer rounds, which outweighs visiting more of them.
const PATCH: usize = LANES;

#[derive(Clone)]
pub(super) struct Footing {
    /// The map that it was made from.
    pub costs: GridCosts,
    pub extras: Extras,
}

impl Footing {
    pub fn new(costs: &GridCosts, agent: Agent) -> Self {
        let shape = Shape::new(costs.size().x as usize, costs.size().y as usize, PATCH);
        let mut footing = Self { costs: costs.clone(), extras: Extras::blocked(shape) };
        footing.remake(0..shape.rows, agent);
        footing
    }

    /// Catches up with a map of the same size.
    pub fn follow(&mut self, costs: &GridCosts, agent: Agent) {
        let Shape { columns, rows, .. } = self.extras.shape;
        let pairs = || self.costs.cells.chunks(columns).zip(costs.cells.chunks(columns));
        if let Some((first, last)) =
            pairs().position(|(old, new)| old != new).zip(pairs().rposition(|(old, new)| old != new))
        {
            self.costs.cells.copy_from_slice(&costs.cells);
            let width = agent.width as usize;
            self.remake(first.saturating_sub(width)..(last + 1 + width).min(rows), agent);
        }
        (self.costs.origin, self.costs.cell_size) = (costs.origin, costs.cell_size);
    }

    fn remake(&mut self, changed: Range<usize>, agent: Agent) {
        let Extras { shape: Shape { columns, rows, across, down, .. }, by_row, by_column } = &mut self.extras;
        let (columns, rows, across, down) = (*columns, *rows, *across, *down);
        let (before, after) = agent.reach();
        let (before, after) = (before as usize, after as usize);
        for y in changed.clone() {
            let row = &mut by_row.cells_mut()[y * across..][..columns];
            let is_inside = y >= before && y + after < rows && before + after < columns;
            row.fill(if is_inside { 0 } else { BLOCKED });
            if is_inside {
                // A cost of 0 wraps round to the highest extra, which is "blocked".
                for under in self.costs.cells[(y - before) * columns..(y + after + 1) * columns].chunks(columns) {
                    row.iter_mut().zip(under).for_each(|(extra, cost)| *extra = cost.wrapping_sub(1).max(*extra));
                }
                spread(row, before, after);
            }
        }
        // In bands, so that the rows being read stay in the cache.
        for top in changed.clone().step_by(LANES) {
            let band = top..(top + LANES).min(changed.end);
            for (x, column) in by_column.cells_mut().chunks_mut(down).take(columns).enumerate() {
                let cells = by_row.cells()[top * across + x..].iter().step_by(across);
                column[band.clone()].iter_mut().zip(cells).for_each(|(to, from)| *to = *from);
            }
        }
    }
}

/// Gives each cell the highest extra from `before` cells to its left to `after` on its right.
fn spread(row: &mut [u8], before: usize, after: usize) {
    let fitting = row.len() - before - after;
    for _ in 0..before + after {
        (1..row.len()).for_each(|x| row[x - 1] = row[x - 1].max(row[x]));
    }
    row.copy_within(..fitting, before);
    row[..before].fill(BLOCKED);
    row[before + fitting..].fill(BLOCKED);
}
