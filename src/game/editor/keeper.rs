//! Keeps a copy of unsaved work on disk, from another thread, so that a killed editor can offer it back.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread::JoinHandle,
};

use bevy::platform::cell::SyncCell;

use crate::{
    game::shell::Waker,
    level::Draft,
    source::{Error, create_folder},
};

/// The most editors that keep work on one level at a time.
const SLOTS: u32 = 8;

/// Unsaved work, after the line that says what it is based on.
type Work = (String, Draft);

pub(super) struct Keeper {
    pub path: PathBuf,
    /// Each is the work to keep, or `None` once there is none.
    drafts: Option<Sender<Option<Work>>>,
    errors: SyncCell<Receiver<Error>>,
    thread: Option<JoinHandle<()>>,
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

impl Keeper {
    pub fn new(stem: &Path, is_to_offer: bool, waker: Waker) -> Result<Self, Error> {
        let (path, lock) = claim(stem, is_to_offer)?;
        let ((drafts, inbox), (complaints, errors), file) =
            (mpsc::channel::<Option<Work>>(), mpsc::channel(), path.clone());
        let thread = std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let Some((stamp, draft)) = inbox.try_iter().last().unwrap_or(first) else {
                    let _ = fs::remove_file(&file);
                    continue;
                };
                let stamped = draft.level().map(|level| level.source.with_text(&(stamp + level.source.text())));
                if let Err(error) = stamped.and_then(|copy| copy.save(&file)) {
                    let _ = complaints.send(error);
                    waker.wake();
                }
            }
        });
        Ok(Self { path, drafts: Some(drafts), errors: SyncCell::new(errors), thread: Some(thread), _lock: lock })
    }

    pub fn keep(&self, work: Option<Work>) {
        let _ = self.drafts.as_ref().map(|drafts| drafts.send(work));
    }

    pub fn take_error(&mut self) -> Option<Error> {
        self.errors.get().try_iter().last()
    }
}

/// Waits for the last write, so that closing leaves the copy neither stale nor behind.
impl Drop for Keeper {
    fn drop(&mut self) {
        self.drafts = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
