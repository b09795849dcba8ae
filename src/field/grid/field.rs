//! One field on a plain grid: its goals, rebuilding it, and its distances.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::{math::IVec2, prelude::Component};
use fearless_simd::Level;

use super::{Agent, GridCosts, footing::Footing};
use crate::field::{
    GoalError, InstructionSet,
    instructions::preferred_level,
    patches::{Job, Patches},
    steps::Spot,
    stored::Stored,
};

/// What a distance of 0 is kept as, which leaves room for starting values below it.
const ZERO: u32 = 1 << 30;

/// A cell to go to. A plain `IVec2` is one that starts at 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub cell: IVec2,
    /// The distance on it, in cells. A goal that starts lower draws agents from further away.
    pub start: f64,
}

impl Goal {
    /// The most that a starting value may be, either side of 0.
    pub const MAX_START: f64 = 1e7;
}

impl From<IVec2> for Goal {
    fn from(cell: IVec2) -> Self {
        Self { cell, start: 0.0 }
    }
}

/// The exact cost from every cell of a grid to the nearest goal, for one kind of [`Agent`].
///
/// A step costs its length times the cost of the cell that it enters. Until it is built, everywhere is off the map.
#[derive(Component, Clone)]
pub struct GridField {
    pub(super) agent: Agent,
    level: Level,
    pub(super) built: Option<Built>,
    rebuilds: u64,
    version: u64,
    problem: Option<GoalError>,
}

/// What depends on the size of the map.
#[derive(Clone)]
pub(super) struct Built {
    pub footing: Footing,
    /// In steps' lengths from [`ZERO`], and laid out as the footing is.
    pub distances: Vec<u32>,
    patches: Patches<u32>,
}

impl Default for GridField {
    fn default() -> Self {
        Self::new(Agent::default())
    }
}

impl GridField {
    pub fn new(agent: Agent) -> Self {
        Self { agent, level: preferred_level(), built: None, rebuilds: 0, version: 0, problem: None }
    }

    /// Uses these instructions instead of the fastest. The results are the same.
    pub fn with_instructions(self, set: InstructionSet) -> Self {
        Self { level: set.level, ..self }
    }

    /// Works out every distance afresh. It allocates only for a new size of map.
    ///
    /// # Errors
    /// Names the first goal that cannot be used. The field then leads to the others.
    pub fn rebuild(
        &mut self,
        costs: &GridCosts,
        goals: impl IntoIterator<Item = impl Into<Goal>>,
    ) -> Result<(), GoalError> {
        let agent = self.agent;
        self.built.take_if(|built| built.footing.costs.size() != costs.size());
        let built = self.built.get_or_insert_with(|| Built::new(costs, agent));
        built.footing.follow(costs, agent);
        built.distances.fill(u32::NO_VALUE);
        let mut outcome = Ok(());
        for goal in goals {
            outcome = outcome.and(built.add(goal.into(), agent));
        }
        let Built { footing, distances, patches } = built;
        let furthest =
            patches.settle_news(&mut Job { level: self.level, rule: agent.steps, extras: &footing.extras, distances });
        if furthest >= u32::NO_VALUE - u32::from(u16::MAX) {
            outcome = Err(GoalError::TooFar);
        }
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        self.version = VERSIONS.fetch_add(1, Ordering::Relaxed);
        self.rebuilds += 1;
        self.problem = outcome.err();
        outcome
    }

    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The map as it was at the last rebuild.
    pub fn costs(&self) -> Option<&GridCosts> {
        self.built.as_ref().map(|built| &built.footing.costs)
    }

    /// How many times it has been built.
    pub fn rebuilds(&self) -> u64 {
        self.rebuilds
    }

    /// A number that no other build of any field has had, by which to tell that something derived from it is stale.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The error of the last rebuild, if it had one.
    pub fn problem(&self) -> Option<GoalError> {
        self.problem
    }

    /// The cost of the route from a cell, in cells, plus its goal's starting value. [`step`](Self::step) says why one has none.
    #[inline]
    pub fn distance(&self, cell: IVec2) -> Option<f64> {
        let built = self.built.as_ref()?;
        let stored = Some(built.distances[built.index(cell)?]).filter(|&it| it != u32::NO_VALUE)?;
        Some((f64::from(stored) - f64::from(ZERO)) / f64::from(self.agent.steps.straight))
    }

    /// Every cell that has a distance, row by row.
    pub fn distances(&self) -> impl Iterator<Item = (IVec2, f64)> {
        self.costs().into_iter().flat_map(GridCosts::cells).filter_map(|cell| Some((cell, self.distance(cell)?)))
    }

    /// The goals of a field that flees from this one's. With a `fear` above 1, such as 1.2, a cornered agent will
    /// slip past the threat to reach somewhere safer.
    pub fn refuges(&self, fear: f64) -> impl Iterator<Item = Goal> {
        self.distances().map(move |(cell, distance)| Goal { cell, start: -fear * distance })
    }
}

impl Built {
    fn new(costs: &GridCosts, agent: Agent) -> Self {
        let footing = Footing::new(costs, agent);
        let shape = footing.extras.shape;
        Self { footing, distances: vec![0; shape.across * shape.down], patches: Patches::new(shape) }
    }

    #[inline]
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        self.footing.costs.holds(cell).then(|| cell.y as usize * self.footing.extras.shape.across + cell.x as usize)
    }

    #[inline]
    pub fn spot(&self, index: usize) -> Spot<'_> {
        Spot { extras: self.footing.extras.by_row.cells(), across: self.footing.extras.shape.across, index }
    }

    /// The index of a cell that the agent can stand on.
    #[inline]
    pub fn open_index(&self, cell: IVec2) -> Option<usize> {
        self.index(cell).filter(|&index| self.spot(index).is_open())
    }

    /// A wide agent stands on the goal if it fits there, and otherwise anywhere that it covers it.
    fn add(&mut self, Goal { cell, start }: Goal, agent: Agent) -> Result<(), GoalError> {
        self.index(cell).ok_or(GoalError::OffMap(cell))?;
        if !(-Goal::MAX_START..=Goal::MAX_START).contains(&start) {
            return Err(GoalError::BadStart(cell));
        }
        let stored = (f64::from(ZERO) + 0.5 + start * f64::from(agent.steps.straight)) as u32;
        if self.start_at(cell, stored) {
            return Ok(());
        }
        self.footing.costs.get(cell).ok_or(GoalError::Blocked(cell))?;
        let (before, after) = agent.reach();
        let covering = (-after..=before).flat_map(|y| (-after..=before).map(move |x| cell + IVec2::new(x, y)));
        (covering.filter(|&place| self.start_at(place, stored)).count() > 0)
            .then_some(())
            .ok_or(GoalError::TooTight(cell))
    }

    /// Returns whether the agent can stand there.
    fn start_at(&mut self, cell: IVec2, stored: u32) -> bool {
        let Some(index) = self.open_index(cell) else { return false };
        if stored < self.distances[index] {
            self.distances[index] = stored;
            self.patches.tell(index, stored);
        }
        true
    }
}
