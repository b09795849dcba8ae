//! The ground that troops stand on: tiles, half-tile points, bodies, walls and regions.
//!
//! A map of `w` by `h` tiles has `2w + 1` by `2h + 1` points. x runs right and y down.

mod areas;
mod body;
mod coords;
mod costs;
mod dirs;
mod grid;
mod planes;
mod regions;
mod terrain;
mod zone;

pub use areas::Areas;
pub use body::{Body, Footprint, MAX_BUILDING_TILES, Reach};
pub use coords::{MAX_SIDE, Point, PointBox, Size, Tile, TileBox};
pub use costs::Costs;
pub use dirs::{Dir, Dirs};
pub use grid::{Grid, GridKey};
pub(crate) use planes::{BLOCKED, Extras, LANES, Plane, Shape};
pub use regions::{Region, Regions};
pub use terrain::{BuildingId, Class, Ground, Moves, Obstacle, Standing, Terrain, WallCost};
pub use zone::{Ban, DeployZone};
