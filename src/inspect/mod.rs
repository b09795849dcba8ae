//! Questions about a field, answered alike for the overlay, the editor and the commands.

mod changes;
mod debrief;
mod explain;
mod history;
mod layers;
mod route;
mod table;
mod why;

pub use changes::{Change, ChangeLog};
pub use debrief::{Debrief, Killer, Loss};
pub use explain::{Explanation, building_name, describe_action, describe_targets, explain_route, explain_task};
pub use history::{Moment, TroopLog};
pub use layers::{Distances, coverage, destinations};
pub use route::{Neighbour, Route, neighbours};
pub use table::{field_json, field_table};
pub use why::{Alternative, Why};
