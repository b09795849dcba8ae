//! What a troop is after, which decides the field that it follows.

use crate::lattice::{Class, Moves, Reach, Region, Regions, Standing, WallCost};

/// What a troop goes for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefers {
    /// The nearest building.
    Any,
    /// The nearest of a class, while one stands.
    Class(Class),
    /// The wall that shuts it off from buildings.
    Walls,
    /// The same, but a wall with its own region on both sides costs at least this instead of being impassable. Where
    /// no building is shut off, it goes the way that other troops go.
    WallsOrDetours(WallCost),
}

/// All that decides which field a troop follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Aim {
    pub prefers: Prefers,
    /// How far from its target it stops.
    pub reach: Reach,
    pub moves: Moves,
}

impl Aim {
    /// Whether its field depends on the region that the troop is in.
    pub fn seeks_walls(self) -> bool {
        matches!(self.prefers, Prefers::Walls | Prefers::WallsOrDetours(_))
    }
}

/// What a field leads to, once its preference has met the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Targets {
    Any,
    /// The buildings of one class.
    Class(Class),
    /// The buildings outside a region.
    Outside(Region),
    Walls,
    /// The other side's troops.
    Enemies,
    /// The troops that a healer looks after.
    Patients,
    Flag,
}

impl Targets {
    /// Whether they are those of a [`MovingField`](super::MovingField).
    pub fn can_move(self) -> bool {
        matches!(self, Self::Enemies | Self::Patients | Self::Flag)
    }

    /// `regions` are needed only for [`Outside`](Self::Outside).
    #[inline]
    pub(super) fn include(self, building: &Standing, regions: Option<&Regions>) -> bool {
        match self {
            Self::Any => true,
            Self::Class(class) => building.class == class,
            Self::Outside(region) => regions.is_some_and(|regions| regions.at(building.body.centre) != region),
            Self::Walls | Self::Enemies | Self::Patients | Self::Flag => false,
        }
    }
}
