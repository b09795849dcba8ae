//! Is this base any good? A careless attacker and batches of its raids, a search for the best attack, and a generator
//! that plays what it makes.

mod attacker;
mod batch;
mod casting;
mod estimate;
mod generator;
mod report;
mod solver;

pub use attacker::{Attacker, MapSide};
pub use batch::{Batch, Heat, Outcome};
pub use estimate::{Estimate, Moments};
pub(crate) use generator::even_army;
pub use generator::generate;
pub use report::{Breach, Findings, IdleDefence, Luckiest, SideFinding};
pub use solver::{Objective, Search, Solution, Solved};
