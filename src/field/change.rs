//! The changes of terrain that fields follow.

use super::{Targets, distances::Difference};
use crate::lattice::{Moves, Point, PointBox, Reach, Standing, Tile};

/// What has been done to a [`Terrain`](crate::lattice::Terrain).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerrainChanged {
    BuildingFell(Standing),
    WallFell(Tile),
    /// With its centre and radius.
    JumpStarted(Point, Reach),
    JumpEnded(Point),
    WallRaised(Tile),
    WallCostSet,
    /// Anything else, such as a new building or a new map of the same size.
    Replaced,
}

/// What a change means for one field.
pub(super) enum Upkeep {
    None,
    Repair(Difference),
    Rebuild,
}

impl TerrainChanged {
    /// Whether the regions may be other than they were.
    pub(super) fn touches_walls(self) -> bool {
        !matches!(self, Self::BuildingFell(_))
    }

    pub(super) fn upkeep(self, moves: Moves, targets: Targets) -> Upkeep {
        let eased = |centre, radius| Upkeep::Repair(Difference::Eased(PointBox::around(centre, radius)));
        match self {
            Self::Replaced => Upkeep::Rebuild,
            Self::BuildingFell(it) if targets.include(&it, None) => Upkeep::Repair(Difference::LostTarget(it.body)),
            Self::BuildingFell(it) if moves != Moves::Flies => eased(it.body.centre, it.body.radius()),
            _ if moves != Moves::Walks => Upkeep::None,
            Self::WallFell(tile) => eased(tile.centre(), 1),
            Self::JumpStarted(centre, radius) => eased(centre, radius.points()),
            _ => Upkeep::Rebuild,
        }
    }
}
