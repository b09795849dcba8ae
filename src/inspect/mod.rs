//! Questions about a field, answered alike for the overlay, the editor and the commands.

mod changes;
mod explain;
mod layers;
mod route;
mod table;

pub use changes::{Change, ChangeLog};
pub use explain::{describe_action, describe_targets, explain_route, explain_troop};
pub use layers::{Distances, coverage, destinations};
pub use route::{Neighbour, Route, neighbours};
pub use table::{field_json, field_table};
