//! The rules of a plain grid and a plain Dijkstra, written from the manual and sharing no code with the real ones.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::math::IVec2;
use flowraid::field::{Goal, GridCosts};

/// Distances are counted in so many parts of a cell that rounding never matters.
const PARTS: f64 = 12e9;

#[derive(Clone, Copy, Debug)]
pub struct Plain<'a> {
    pub costs: &'a GridCosts,
    pub diagonal: f64,
    pub cuts_corners: bool,
    pub width: i32,
}

impl<'a> Plain<'a> {
    /// With the square root of 2 for a diagonal.
    pub fn octile(costs: &'a GridCosts) -> Self {
        Self { costs, diagonal: std::f64::consts::SQRT_2, cuts_corners: false, width: 1 }
    }

    fn under(self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        (0..self.width * self.width)
            .map(move |nth| cell + IVec2::new(nth % self.width, nth / self.width) - (self.width - 1) / 2)
    }

    pub fn cost(self, cell: IVec2) -> Option<u8> {
        self.under(cell).try_fold(0, |dearest, cell| Some(self.costs.get(cell)?.max(dearest)))
    }

    /// `None` unless the cells are neighbours and the step is allowed.
    pub fn step(self, from: IVec2, to: IVec2) -> Option<f64> {
        self.cost(from)?;
        let is_clear = || self.cuts_corners || self.cost(from.with_x(to.x)).and(self.cost(from.with_y(to.y))).is_some();
        match from.distance_squared(to) {
            1 => Some(f64::from(self.cost(to)?)),
            2 if is_clear() => Some(f64::from(self.cost(to)?) * self.diagonal),
            _ => None,
        }
    }

    /// Where an agent has arrived at a goal.
    pub fn stands(self, goal: IVec2) -> Vec<IVec2> {
        let covers = |&cell: &IVec2| self.cost(cell).is_some() && self.under(cell).any(|it| it == goal);
        let near = Self { width: 2 * self.width + 1, ..self }.under(goal);
        if self.cost(goal).is_some() { vec![goal] } else { near.filter(covers).collect() }
    }

    /// Row by row.
    pub fn field(self, goals: &[Goal]) -> Vec<Option<f64>> {
        let parts = |cells: f64| (cells * PARTS).round() as i64;
        let index = |cell: IVec2| (cell.y * self.costs.size().x + cell.x) as usize;
        let starts =
            goals.iter().flat_map(|goal| self.stands(goal.cell).into_iter().map(move |cell| (goal.start, cell)));
        let mut queue: BinaryHeap<_> = starts.map(|(start, cell)| Reverse((parts(start), cell.to_array()))).collect();
        let mut distances = vec![None; self.costs.size().element_product() as usize];
        while let Some(Reverse((distance, cell))) = queue.pop() {
            let cell = IVec2::from(cell);
            if distances[index(cell)].is_none() {
                distances[index(cell)] = Some(distance as f64 / PARTS);
                let around = (0..9).map(|nth| cell + IVec2::new(nth % 3, nth / 3) - 1);
                let open = around.filter(|&from| self.costs.holds(from) && distances[index(from)].is_none());
                queue.extend(
                    open.filter_map(|from| Some(Reverse((distance + parts(self.step(from, cell)?), from.to_array())))),
                );
            }
        }
        distances
    }
}
