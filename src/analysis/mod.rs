//! Is this base any good? The automatic attacker, batches of its raids, and what they show.

mod attacker;
mod batch;
mod casting;
mod report;

pub use attacker::{Attacker, MapSide};
pub use batch::{Batch, Heat, Outcome};
pub use report::{Best, Breach, Estimate, Findings, IdleDefence, SideFinding};
