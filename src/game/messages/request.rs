//! What to raid.

use std::{path::PathBuf, sync::Arc};

use crate::{
    expedition::RaidUnderWay,
    lattice::Tile,
    level::{Campaign, DIFFICULTIES, Level, Squad, campaign::Entry},
    rules::Ticks,
};

/// Where a level comes from.
#[derive(Clone)]
pub enum LevelChoice {
    /// With its place in it.
    Campaign(Arc<Campaign>, usize),
    File(PathBuf),
    Generated {
        seed: u64,
        difficulty: u8,
    },
    /// The editor.
    Draft(Arc<Level>),
    /// That of a replay which was taken over.
    Replayed(Arc<Level>),
    /// A raid of the expedition, which cannot be tried twice, with as much of it as has been played.
    Expedition(RaidUnderWay),
}

/// A seed that is short enough to pass on, and that has not come up before.
pub fn fresh_seed() -> u64 {
    jiff::Timestamp::now().as_millisecond().unsigned_abs() % 1_000_000_000
}

impl LevelChoice {
    /// A generated base that has not been seen before.
    pub fn random(difficulty: u8) -> Self {
        Self::Generated { seed: fresh_seed(), difficulty: difficulty.min(*DIFFICULTIES.end()) }
    }

    pub fn entry(&self) -> Option<&Entry> {
        if let Self::Campaign(campaign, place) = self { campaign.levels.get(*place) } else { None }
    }

    /// What to play after winning this.
    pub fn next(&self) -> Option<Self> {
        match self {
            Self::Campaign(campaign, place) => {
                (place + 1 < campaign.levels.len()).then(|| Self::Campaign(campaign.clone(), place + 1))
            }
            Self::Generated { difficulty, .. } => Some(Self::random(difficulty + 1)),
            Self::File(_) | Self::Draft(_) | Self::Replayed(_) | Self::Expedition(_) => None,
        }
    }
}

/// All that it takes to start a raid, or to start it again.
#[derive(Clone)]
pub struct RaidRequest {
    pub level: LevelChoice,
    /// What the player has chosen, on a level with `housing`.
    pub army: Option<Vec<Squad>>,
    pub plan: Option<PathBuf>,
    pub seed: u64,
    /// Whether the debugger starts open.
    pub overlay: bool,
    /// For a screenshot: the tick to stop at. Such a raid is not recorded, and the pointer has no part in it.
    pub posed_at: Option<Ticks>,
    /// The earlier tries that fell short of three stars, and the traps that they found.
    pub failures: u32,
    pub known_traps: Vec<Tile>,
}

impl RaidRequest {
    pub fn of(level: LevelChoice) -> Self {
        Self {
            level,
            army: None,
            plan: None,
            seed: 0,
            overlay: false,
            posed_at: None,
            failures: 0,
            known_traps: Vec::new(),
        }
    }

    /// The files that it is read from, the rules aside.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let level = if let LevelChoice::File(path) = &self.level {
            Some(path)
        } else {
            self.level.entry().and_then(Entry::path)
        };
        level.into_iter().chain(&self.plan)
    }

    /// The name that its stars are kept under, if it is on a campaign level.
    pub fn campaign_key(&self) -> Option<&str> {
        self.level.entry().map(|entry| entry.key.as_str())
    }

    pub fn is_expedition(&self) -> bool {
        matches!(self.level, LevelChoice::Expedition(_))
    }

    pub fn is_playtest(&self) -> bool {
        matches!(self.level, LevelChoice::Draft(_))
    }
}
