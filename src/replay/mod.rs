//! Orders in files: plans that script a raid, and replays that record one.

mod orders;
mod plan;
mod recording;

pub use plan::Plan;
pub use recording::{Divergence, Replay};
