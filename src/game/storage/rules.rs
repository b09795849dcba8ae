//! The rules that raids are played by, read again whenever their file is saved: those of `--rules`, or else the
//! ones that the level in use names.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use bevy::prelude::*;

use super::Watch;
use crate::{
    game::messages::Background,
    lattice::WallCost,
    level::{RuleBook, RulesFor},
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
    /// The last of `--rules` that loaded.
    last_good: Arc<Rules>,
    /// What is wrong with that file now.
    pub error: Option<Error>,
    /// From the command line.
    pub wall_cost: Option<WallCost>,
    path: Option<PathBuf>,
    watch: Watch,
    book: RuleBook,
    /// The file that a level last named.
    named: Mutex<Option<(PathBuf, Watch)>>,
    background: Background,
}

impl LoadedRules {
    pub fn new(path: Option<PathBuf>, wall_cost: Option<WallCost>, background: &Background) -> Self {
        let watch = path.as_ref().map(|path| Watch::new(path, background)).unwrap_or_default();
        let mut rules = Self {
            last_good: Rules::built_in(),
            error: None,
            wall_cost,
            path,
            watch,
            book: default(),
            named: default(),
            background: background.clone(),
        };
        rules.read();
        rules
    }

    /// The rules for a level that names none, unless their file has errors.
    pub fn current(&self) -> Result<Arc<Rules>, Error> {
        self.error.clone().map_or_else(|| Ok(self.last_good.clone()), Err)
    }

    /// Whether raids are played by their levels' own rules, so that their stars count.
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

impl RulesFor for LoadedRules {
    fn rules_for(&self, level: &Source) -> Result<Arc<Rules>, Error> {
        if self.path.is_some() {
            return self.current();
        }
        let mut named = self.named.lock().expect("no holder of the lock panics");
        if let Some((path, _)) =
            RuleBook::file_of(level)?.filter(|(path, _)| named.as_ref().is_none_or(|it| it.0 != *path))
        {
            // It was not being watched, so what is known of it may be old.
            self.book.forget(&path);
            *named = Some((path.clone(), Watch::new(&path, &self.background)));
        }
        self.book.rules_for(level)
    }
}

fn reload(mut rules: ResMut<LoadedRules>, mut changes: MessageWriter<RulesChanged>) {
    if let Ok(named) = rules.named.lock()
        && let Some((path, _)) = named.as_ref().filter(|(_, watch)| watch.was_saved())
    {
        rules.book.forget(path);
        changes.write(RulesChanged);
    }
    if rules.watch.was_saved() {
        rules.read();
        changes.write(RulesChanged);
    }
}
