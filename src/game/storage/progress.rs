//! Keeps the player's stars and settings. A star is saved as it is earned, so no way of leaving can lose it.

use bevy::prelude::*;

use super::DataFolder;
use crate::{
    game::messages::{Background, StarsEarned},
    progress::{Feat, Progress, Settings},
    source::Error,
};

const FILE: &str = "progress.ron";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SavedProgress>().add_systems(Last, keep_stars);
}

#[derive(Resource)]
pub struct SavedProgress {
    progress: Progress,
    folder: DataFolder,
    background: Background,
}

impl FromWorld for SavedProgress {
    fn from_world(world: &mut World) -> Self {
        let folder = world.resource::<DataFolder>().clone();
        let background = world.resource::<Background>().clone();
        let (progress, trouble) = match folder.path(FILE).and_then(|path| Progress::load(&path)) {
            Ok((progress, damage)) => (progress, damage.map(Error::new)),
            Err(error) => (Progress::default(), Some(error)),
        };
        if let Some(error) = trouble {
            background.report(error);
        }
        Self { progress, folder, background }
    }
}

impl SavedProgress {
    pub fn stars(&self, level: &str) -> u8 {
        self.progress.stars.get(level).copied().unwrap_or(0)
    }

    pub fn feat(&self, level: &str) -> Option<Feat> {
        self.progress.feats.get(level).copied()
    }

    pub fn best_expedition(&self) -> u32 {
        self.progress.best_expedition
    }

    pub fn note_expedition(&mut self, score: u32) {
        if score > self.progress.best_expedition {
            self.progress.best_expedition = score;
            self.save();
        }
    }

    /// Whether no level has been won yet.
    pub fn is_new_player(&self) -> bool {
        self.progress.stars.is_empty()
    }

    pub fn settings(&self) -> Settings {
        self.progress.settings
    }

    pub fn set_settings(&mut self, settings: Settings) {
        if std::mem::replace(&mut self.progress.settings, settings) != settings {
            self.save();
        }
    }

    fn save(&mut self) {
        match self.folder.path(FILE).and_then(|path| self.progress.save(&path)) {
            Ok(None) => {}
            Ok(Some(damage)) => self.background.report(Error::new(damage)),
            Err(error) => self.background.report(error),
        }
    }
}

fn keep_stars(mut earned: MessageReader<StarsEarned>, mut saved: ResMut<SavedProgress>) {
    for StarsEarned { level, stars, feat } in earned.read() {
        saved.progress.earn(level, *stars);
        if let Some(feat) = *feat {
            saved.progress.achieve(level, feat);
        }
        saved.save();
    }
}
