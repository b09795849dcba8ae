//! Keeps a copy of unsaved work on disk, from another thread, so that a killed editor can offer it back.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use super::BackgroundWriter;
use crate::{
    game::messages::Background,
    level::Draft,
    source::{Error, create_folder},
};

/// The most editors that keep work on one level at a time.
const SLOTS: u32 = 8;

pub struct RecoveryWriter {
    pub path: PathBuf,
    /// Declared before the lock, so that its last write comes before the lock is let go.
    writer: BackgroundWriter,
    /// Held while this editor lives, so that no other takes its copy for one left behind.
    _lock: File,
}

/// A copy's path and its lock. One that a dead editor left behind comes first if it `is_to_offer`, and otherwise last.
fn claim(stem: &Path, is_to_offer: bool) -> Result<(PathBuf, File), Error> {
    stem.parent().map_or(Ok(()), create_folder)?;
    let mut paths: Vec<_> = (1..=SLOTS).map(|slot| stem.with_added_extension(format!("{slot}.ron"))).collect();
    paths.sort_by_key(|path| path.exists() != is_to_offer);
    for path in paths {
        let lock = File::create(path.with_extension("lock")).map_err(|cause| Error::io("write", &path, &cause))?;
        if lock.try_lock().is_ok() {
            return Ok((path, lock));
        }
    }
    Err(Error::new(format!("{SLOTS} other editors have this level open")))
}

impl RecoveryWriter {
    /// What a failure means to the designer.
    pub const CONSEQUENCE: &str = "no recovery copy is being kept, so save often";

    pub fn new(stem: &Path, is_to_offer: bool, background: &Background) -> Result<Self, Error> {
        let (path, lock) = claim(stem, is_to_offer)?;
        Ok(Self { path, writer: BackgroundWriter::new(Self::CONSEQUENCE, background), _lock: lock })
    }

    /// `stamp` is the line that says what the work is based on.
    pub fn keep(&self, stamp: String, draft: Draft) {
        let path = self.path.clone();
        self.writer.submit(move || {
            let level = draft.level()?;
            level.source.with_text(&(stamp + level.source.text())).save(&path)
        });
    }

    /// Removes the copy, if there is one.
    pub fn discard(&self) {
        let path = self.path.clone();
        self.writer.submit(move || {
            let _ = fs::remove_file(path);
            Ok(())
        });
    }
}
