//! What to raid.

use std::{path::PathBuf, sync::Arc};

use crate::{
    level::{DIFFICULTIES, Level, campaign},
    rules::Ticks,
    source::Source,
};

/// Where a level comes from.
#[derive(Clone)]
pub enum LevelChoice {
    Campaign(Source),
    File(PathBuf),
    Generated {
        seed: u64,
        difficulty: u8,
    },
    /// The editor.
    Draft(Arc<Level>),
}

impl LevelChoice {
    /// A generated base that has not been seen before.
    pub fn random(difficulty: u8) -> Self {
        let seed = jiff::Timestamp::now().as_millisecond().unsigned_abs() % 1_000_000_000;
        Self::Generated { seed, difficulty: difficulty.min(*DIFFICULTIES.end()) }
    }

    /// What to play after winning this.
    pub fn next(&self) -> Option<Self> {
        match self {
            Self::Campaign(this) => {
                campaign::levels().into_iter().find(|it| it.name() > this.name()).map(Self::Campaign)
            }
            Self::Generated { difficulty, .. } => Some(Self::random(difficulty + 1)),
            Self::File(_) | Self::Draft(_) => None,
        }
    }
}

/// All that it takes to start a raid, or to start it again.
#[derive(Clone)]
pub struct RaidRequest {
    pub level: LevelChoice,
    pub plan: Option<PathBuf>,
    pub seed: u64,
    /// Whether the debugger starts open.
    pub overlay: bool,
    /// For a screenshot: the tick to stop at. Such a raid is not recorded, and the pointer has no part in it.
    pub posed_at: Option<Ticks>,
}

impl RaidRequest {
    pub fn of(level: LevelChoice) -> Self {
        Self { level, plan: None, seed: 0, overlay: false, posed_at: None }
    }

    /// The files that it is read from, the rules aside.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let level = if let LevelChoice::File(path) = &self.level { Some(path) } else { None };
        level.into_iter().chain(&self.plan)
    }

    /// The name that its stars are kept under, if it is on a campaign level.
    pub fn campaign_key(&self) -> Option<&str> {
        if let LevelChoice::Campaign(level) = &self.level { Some(campaign::key(level)) } else { None }
    }

    pub fn is_playtest(&self) -> bool {
        matches!(self.level, LevelChoice::Draft(_))
    }
}
