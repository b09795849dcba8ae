//! Keeps a copy of unsaved work on disk, from another thread, so that a killed editor can offer it back.

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread::JoinHandle,
};

use bevy::platform::cell::SyncCell;

use crate::{
    game::shell::Waker,
    level::Draft,
    source::{Error, create_folder, write_atomic},
};

pub(super) struct Keeper {
    pub path: PathBuf,
    /// Each is the work to keep, or `None` once there is none.
    drafts: Option<Sender<Option<Draft>>>,
    errors: SyncCell<Receiver<Error>>,
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    pub fn new(path: PathBuf, waker: Waker) -> Self {
        let ((drafts, inbox), (complaints, errors), file) =
            (mpsc::channel::<Option<Draft>>(), mpsc::channel(), path.clone());
        let thread = std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let Some(draft) = inbox.try_iter().last().unwrap_or(first) else {
                    let _ = std::fs::remove_file(&file);
                    continue;
                };
                let kept = file
                    .parent()
                    .map_or(Ok(()), create_folder)
                    .and_then(|()| write_atomic(&file, &draft.level()?.source.encode()));
                if let Err(error) = kept {
                    let _ = complaints.send(error);
                    waker.wake();
                }
            }
        });
        Self { path, drafts: Some(drafts), errors: SyncCell::new(errors), thread: Some(thread) }
    }

    pub fn keep(&self, draft: Option<Draft>) {
        let _ = self.drafts.as_ref().map(|drafts| drafts.send(draft));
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
