//! Fields on a plain grid, for any game.

mod agent;
mod costs;
mod field;
mod footing;
mod routes;
mod steering;
mod text;

pub use agent::Agent;
pub use costs::{GridCosts, GridError};
pub use field::{Goal, GridField};
