//! What a recorded raid keeps of its past: a hash every second, and saved states to seek from.

use std::sync::Arc;

use super::{StateHash, state::State};
use crate::rules::Ticks;

/// How often a raid that is being recorded notes its state's hash.
pub const HASH_PERIOD: Ticks = Ticks::secs(1);
/// How often it saves its state, until the states would take more than [`MOST_BYTES`].
const FIRST_PERIOD: Ticks = Ticks::secs(3);
const MOST_BYTES: usize = 64 << 20;

/// Both lists reach as far as the raid has ever been run with its present orders.
#[derive(Clone)]
pub(super) struct History {
    pub hashes: Vec<StateHash>,
    /// Oldest first.
    states: Vec<Arc<State>>,
    period: Ticks,
}

impl Default for History {
    fn default() -> Self {
        Self { hashes: Vec::new(), states: Vec::new(), period: FIRST_PERIOD }
    }
}

impl History {
    pub fn wants_hash(&self, now: Ticks) -> bool {
        now.0 == (self.hashes.len() as u32 + 1) * HASH_PERIOD.0
    }

    pub fn wants_state(&self, now: Ticks) -> bool {
        now.0.is_multiple_of(self.period.0) && self.states.last().is_none_or(|last| last.now() < now)
    }

    /// Keeps a state, and every other one only if there would be too many.
    pub fn keep(&mut self, state: State) {
        self.states.push(Arc::new(state));
        while self.states.iter().map(|state| state.bytes()).sum::<usize>() > MOST_BYTES {
            self.period = self.period + self.period;
            self.states.retain(|state| state.now().0.is_multiple_of(self.period.0));
        }
    }

    /// The last state saved no later than a tick.
    pub fn state_before(&self, tick: Ticks) -> Option<Arc<State>> {
        self.states.iter().rfind(|state| state.now() <= tick).cloned()
    }

    /// Drops what a new order for this tick would change.
    pub fn forget_after(&mut self, tick: Ticks) {
        self.hashes.truncate((tick.0 / HASH_PERIOD.0) as usize);
        self.states.truncate(self.states.partition_point(|state| state.now() <= tick));
    }
}
