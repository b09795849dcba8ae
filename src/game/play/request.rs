//! What to raid, and loading it.

use std::{path::PathBuf, sync::Arc};

use super::Session;
use crate::{
    game::shell::Shell,
    level::{Level, campaign, generate},
    raid::Raid,
    replay::Plan,
    source::{Error, Source},
};

/// Where a level comes from.
#[derive(Clone)]
pub enum Quarry {
    Campaign(Source),
    File(PathBuf),
    /// The generator, with this seed and difficulty.
    Random(u64, u8),
    /// The editor.
    Draft(Arc<Level>),
}

impl Quarry {
    /// A generated base that has not been seen before.
    pub fn random(difficulty: u8) -> Self {
        Self::Random(jiff::Timestamp::now().as_millisecond().unsigned_abs() % 1_000_000_000, difficulty)
    }

    /// What to play after winning this.
    pub fn next(&self) -> Option<Self> {
        match self {
            Self::Campaign(this) => {
                campaign::levels().into_iter().find(|it| it.name() > this.name()).map(Self::Campaign)
            }
            Self::Random(_, difficulty) => Some(Self::random((difficulty + 1).min(*crate::level::DIFFICULTIES.end()))),
            Self::File(_) | Self::Draft(_) => None,
        }
    }
}

/// All that it takes to start a raid, or to start it again.
#[derive(Clone)]
pub struct Request {
    pub quarry: Quarry,
    pub plan: Option<PathBuf>,
    pub seed: u64,
    pub overlay: bool,
}

impl Request {
    pub fn of(quarry: Quarry) -> Self {
        Self { quarry, plan: None, seed: 0, overlay: false }
    }

    /// The files that it is read from, the rules aside.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let level = if let Quarry::File(path) = &self.quarry { Some(path) } else { None };
        level.into_iter().chain(&self.plan)
    }

    fn raid(&self, shell: &Shell) -> Result<Raid, Error> {
        let rules = shell.sound_rules()?;
        let level = match &self.quarry {
            Quarry::Campaign(source) => Level::parse(source, &rules),
            Quarry::Draft(level) => Level::parse(&level.source, &rules),
            Quarry::File(path) => Level::parse(&Source::read(path)?, &rules),
            Quarry::Random(seed, difficulty) => generate(*seed, 34 + i32::from(*difficulty), *difficulty, &rules),
        };
        let mut raid = Raid::recorded(Arc::new(level?.with_wall_cost(shell.wall_cost)?), self.seed)?;
        if let Some(path) = &self.plan {
            Plan::parse(&Source::read(path)?, raid.level())?.give_to(&mut raid)?;
        }
        Ok(raid)
    }

    pub fn start(&self, shell: &mut Shell) -> Result<Box<Session>, Error> {
        // Watching starts first, so that a save during loading is not missed.
        let watches = self.files().map(|path| shell.watch(path)).collect();
        Ok(Session::playing(self.raid(shell)?, self.clone(), watches))
    }
}
