//! A plain grid that is being painted, with its goals and its field.

use bevy::math::{IVec2, Vec2};

use crate::field::{GridCosts, GridField};

pub struct Board {
    pub name: String,
    costs: GridCosts,
    /// The map as it is in a file.
    saved: GridCosts,
    goals: Vec<IVec2>,
    field: GridField,
    is_stale: bool,
    /// For each stroke, the cells that it changed and what they were.
    strokes: Vec<Vec<(IVec2, Option<u8>)>>,
}

impl Board {
    /// `None` if the field has not been built. With no goal given, there is one in the middle.
    pub fn new(name: String, field: GridField, mut goals: Vec<IVec2>) -> Option<Self> {
        let costs = field.costs()?.clone();
        let is_stale = goals.is_empty();
        goals.extend(costs.nearest_open(costs.size() / 2).filter(|_| is_stale));
        Some(Self { name, saved: costs.clone(), costs, goals, field, is_stale, strokes: Vec::new() })
    }

    pub fn costs(&self) -> &GridCosts {
        &self.costs
    }

    pub fn goals(&self) -> &[IVec2] {
        &self.goals
    }

    /// Brought up to date first. It keeps any error for the panel to show.
    pub fn field(&mut self) -> &GridField {
        if std::mem::take(&mut self.is_stale) {
            let _ = self.field.rebuild(&self.costs, self.goals.iter().copied());
        }
        &self.field
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.costs != self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.costs.clone();
    }

    /// To the open cell nearest to a place.
    pub fn move_goal(&mut self, nth: usize, place: Vec2) {
        if let Some(cell) = self.costs.nearest_open(self.costs.cell_at(place)) {
            self.is_stale |= std::mem::replace(&mut self.goals[nth], cell) != cell;
        }
    }

    pub fn begin_stroke(&mut self) {
        self.strokes.retain(|stroke| !stroke.is_empty());
        self.strokes.push(Vec::new());
    }

    /// Paints a line with no gap at its corners, sparing the goals.
    pub fn paint(&mut self, from: Vec2, to: Vec2, cost: Option<u8>) {
        let Some(stroke) = self.strokes.last_mut() else { return };
        let steps = (from.distance(to) * 2.0).ceil().clamp(1.0, 1e5);
        let mut last = self.costs.cell_at(from);
        for step in 0..=steps as u32 {
            let next = self.costs.cell_at(from.lerp(to, step as f32 / steps));
            for cell in [IVec2::new(next.x, last.y), next] {
                if self.costs.holds(cell)
                    && self.costs.get(cell) != cost
                    && (cost.is_some() || !self.goals.contains(&cell))
                {
                    stroke.push((cell, self.costs.get(cell)));
                    self.costs.set(cell, cost);
                    self.is_stale = true;
                }
            }
            last = next;
        }
    }

    pub fn can_undo(&self) -> bool {
        self.strokes.iter().any(|stroke| !stroke.is_empty())
    }

    pub fn undo(&mut self) {
        self.strokes.retain(|stroke| !stroke.is_empty());
        self.strokes.pop().into_iter().flatten().for_each(|(cell, cost)| self.costs.set(cell, cost));
        self.is_stale = true;
    }
}
