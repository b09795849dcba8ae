//! The user's data folder: progress, replays and the editor's unsaved work.

use std::{
    fs,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use super::Notices;
use crate::{
    progress::Progress,
    replay::Replay,
    source::{Error, create_folder},
};

pub const REPLAY_SUFFIX: &str = ".replay.ron";

pub struct Store {
    folder: Result<PathBuf, Error>,
    pub progress: Progress,
}

impl Store {
    pub fn open(notices: &mut Notices) -> Self {
        let folder = etcetera::choose_base_strategy().map(|base| base.data_dir().join("flowraid"));
        let folder = folder.map_err(|cause| Error::new(format!("there is no data folder to save in: {cause}")));
        let mut store = Self { folder, progress: Progress::default() };
        let loaded = store.path("progress.ron").and_then(|path| Progress::load(&path));
        let damage = loaded.map(|(progress, damage)| {
            store.progress = progress;
            damage
        });
        report(damage, notices);
        store
    }

    fn path(&self, name: &str) -> Result<PathBuf, Error> {
        self.folder.clone().map(|folder| folder.join(name))
    }

    pub fn save_progress(&mut self, notices: &mut Notices) {
        report(self.path("progress.ron").and_then(|path| self.progress.save(&path)), notices);
    }

    /// Saves a replay under the time and the level's name.
    pub fn save_replay(&self, replay: &Replay) -> Result<(), Error> {
        let folder = self.path("replays")?;
        create_folder(&folder)?;
        let title: String =
            replay.level().title().chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let stem = format!("{}_{title}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d_%H%M%S"));
        let names = (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}-{nth}") });
        let free = names.map(|name| folder.join(name + REPLAY_SUFFIX)).find(|path| !path.exists());
        replay.save(&free.unwrap_or_default())
    }

    /// The saved replays, newest first.
    pub fn replays(&self) -> Vec<PathBuf> {
        let entries =
            self.path("replays").ok().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let mut paths: Vec<_> =
            entries.map(|it| it.path()).filter(|it| it.to_string_lossy().ends_with(REPLAY_SUFFIX)).collect();
        paths.sort_by(|a, b| b.cmp(a));
        paths
    }

    /// The start of the names under which the editor keeps its unsaved changes to a level file, or to a level that has none yet.
    pub fn recovery_stem(&self, level: Option<&Path>) -> Result<PathBuf, Error> {
        let whole = level.map(|path| crate::source::resolved(path).into_os_string()).unwrap_or_default();
        let name = level.and_then(Path::file_stem).unwrap_or("new-level".as_ref()).to_string_lossy();
        let name: String = name.chars().take(40).collect();
        self.path(&format!("recovery/{name}-{:016x}", xxhash_rust::xxh3::xxh3_64(whole.as_encoded_bytes())))
    }
}

fn report(outcome: Result<Option<String>, Error>, notices: &mut Notices) {
    if let Some(error) = outcome.map_or_else(Some, |damage| damage.map(Error::new)) {
        notices.error(&error);
    }
}
