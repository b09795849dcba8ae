//! Keeps a raid's replay on disk as it is played.

use std::path::PathBuf;

use crate::{
    game::{
        messages::Background,
        storage::{BackgroundWriter, DataFolder},
    },
    raid::Raid,
    replay::Replay,
    source::{Error, create_folder},
};

pub(super) struct Recorder {
    folder: DataFolder,
    writer: BackgroundWriter,
    /// The file of the raid in progress. A finished raid's is left alone, even if the player goes back and plays on.
    path: Option<Result<PathBuf, Error>>,
    /// Whether the raid has gone further than the file.
    pub is_behind: bool,
}

impl Recorder {
    pub fn new(folder: &DataFolder, background: &Background) -> Self {
        let writer = BackgroundWriter::new("the raid's replay cannot be saved", background);
        Self { folder: folder.clone(), writer, path: None, is_behind: false }
    }

    /// Brings the file up to date, unless no order has been given yet.
    pub fn save(&mut self, raid: &Raid) {
        if !std::mem::take(&mut self.is_behind) || raid.orders().0.is_empty() {
            return;
        }
        let path = self.path.take().unwrap_or_else(|| {
            self.writer.finish();
            self.folder.new_replay_path(&raid.level().title())
        });
        self.path = (!raid.is_over()).then(|| path.clone());
        let replay = Replay::of(raid);
        self.writer.submit(move || {
            let path = path?;
            path.parent().map_or(Ok(()), create_folder)?;
            replay.save(&path)
        });
    }
}
