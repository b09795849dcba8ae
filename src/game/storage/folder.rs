//! The user's data folder, and the names of the files in it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::prelude::Resource;
use etcetera::BaseStrategy;

use crate::{
    replay::Replay,
    source::{Error, resolved, slug},
};

#[derive(Resource, Clone)]
pub struct DataFolder(Result<PathBuf, Error>);

impl DataFolder {
    pub fn of_user() -> Self {
        let folder = etcetera::choose_base_strategy().map(|base| base.data_dir().join("flowraid"));
        Self(folder.map_err(|cause| Error::new(format!("there is no data folder to save in: {cause}"))))
    }

    pub fn at(path: &Path) -> Self {
        Self(Ok(path.into()))
    }

    pub fn path(&self, name: &str) -> Result<PathBuf, Error> {
        self.0.clone().map(|folder| folder.join(name))
    }

    /// A name that is free, made of the time and the level's title.
    pub fn new_replay_path(&self, title: &str) -> Result<PathBuf, Error> {
        let folder = self.path("replays")?;
        let stem = format!("{}_{}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d_%H%M%S"), slug(title));
        let names = (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}-{nth}") });
        Ok(names.map(|name| folder.join(name + Replay::SUFFIX)).find(|path| !path.exists()).unwrap_or_default())
    }

    /// The saved replays, newest first.
    pub fn replays(&self) -> Vec<PathBuf> {
        let entries = self.path("replays").ok().and_then(|folder| fs::read_dir(folder).ok());
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(Replay::SUFFIX)).collect();
        paths.sort_by(|a, b| b.cmp(a));
        paths
    }

    /// The start of the names under which the editor keeps its unsaved changes to a level file, or to a new level.
    pub fn recovery_stem(&self, level: Option<&Path>) -> Result<PathBuf, Error> {
        let whole = level.map(|path| resolved(path).into_os_string()).unwrap_or_default();
        let name = level.and_then(Path::file_stem).unwrap_or("new-level".as_ref()).to_string_lossy();
        let name: String = name.chars().take(40).collect();
        self.path(&format!("recovery/{name}-{:016x}", xxhash_rust::xxh3::xxh3_64(whole.as_encoded_bytes())))
    }
}
