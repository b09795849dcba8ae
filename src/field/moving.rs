//! A field to points that its owner moves, such as the places of troops.

use super::{Aim, Field, Lookup, Targets, TieBreak, lazy::Lazy, lookup::Ring};
use crate::lattice::{Point, Terrain};

/// Built when it is first read after each [`expire`](Self::expire).
pub struct MovingField {
    aim: Aim,
    targets: Targets,
    ring: Ring,
    field: Lazy<Field>,
}

impl MovingField {
    /// The aim's preference plays no part. `targets` only names what the points are.
    pub fn new(aim: Aim, targets: Targets) -> Self {
        Self { aim, targets, ring: Ring::new(aim.reach), field: Lazy::default() }
    }

    /// To be called whenever the points or the terrain have changed.
    pub fn expire(&mut self) {
        self.field.expire();
    }

    /// The field to within reach of the points, which are asked for only if it has to be built.
    pub fn lookup<'a, I: IntoIterator<Item = Point>>(
        &'a self,
        terrain: &'a Terrain,
        ties: TieBreak,
        points: impl FnOnce() -> I,
    ) -> Lookup<'a> {
        let field = self.field.get(|stale| {
            let mut field = stale.unwrap_or_else(|| Box::new(Field::new(terrain.size(), self.aim.reach)));
            field.rebuild_around(terrain.costs(self.aim.moves), points());
            field
        });
        Lookup { terrain, field, aim: self.aim, targets: self.targets, ties, regions: None, ring: &self.ring }
    }
}
