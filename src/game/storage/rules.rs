//! The rules that raids are played by, read again whenever their file is saved.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

use super::Watch;
use crate::{
    game::messages::Background,
    lattice::WallCost,
    rules::Rules,
    source::{Error, Source},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<RulesChanged>().add_systems(First, reload);
}

/// The rules file was saved, with or without errors.
#[derive(Message)]
pub struct RulesChanged;

#[derive(Resource)]
pub struct LoadedRules {
    /// The last that loaded.
    pub last_good: Arc<Rules>,
    /// What is wrong with the file now.
    pub error: Option<Error>,
    /// From the command line.
    pub wall_cost: Option<WallCost>,
    path: Option<PathBuf>,
    watch: Watch,
}

impl LoadedRules {
    pub fn new(path: Option<PathBuf>, wall_cost: Option<WallCost>, background: &Background) -> Self {
        let watch = path.as_ref().map(|path| Watch::new(path, background)).unwrap_or_default();
        let mut rules = Self { last_good: Rules::built_in(), error: None, wall_cost, path, watch };
        rules.read();
        rules
    }

    /// The rules, unless their file has errors.
    pub fn current(&self) -> Result<Arc<Rules>, Error> {
        self.error.clone().map_or_else(|| Ok(self.last_good.clone()), Err)
    }

    /// Whether raids are played by the usual rules, so that their stars count.
    pub fn are_standard(&self) -> bool {
        self.path.is_none() && self.wall_cost.is_none()
    }

    /// Where the rules' own pictures are.
    pub fn folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }

    fn read(&mut self) {
        let Some(path) = &self.path else { return };
        let loaded = Source::read(path).and_then(|source| Rules::parse(&source));
        self.error = loaded.map(|rules| self.last_good = rules).err();
    }
}

fn reload(mut rules: ResMut<LoadedRules>, mut changes: MessageWriter<RulesChanged>) {
    if rules.watch.was_saved() {
        rules.read();
        changes.write(RulesChanged);
    }
}
