//! Orders in files: plans that script a raid, and replays that record one.

mod orders;
mod plan;
mod recording;
mod solution;

pub use plan::Plan;
pub use recording::{Divergence, Replay};
pub use solution::{SOLUTION_SEED, check_level, solution_faults};
