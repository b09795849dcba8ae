//! Noticing that a file was saved, and waking the window for it.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, SystemTime},
};

use crate::game::messages::Background;

/// How often a file is looked at. Editors save in several steps, so it is read only once two looks agree.
const PERIOD: Duration = Duration::from_millis(80);

/// Watches whatever file a path names. It polls, because a system's notifications stop for good when the folder is
/// replaced, miss a link that is pointed elsewhere, and never come from some network drives.
#[derive(Default)]
pub struct Watch {
    saved: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(path: &Path, background: &Background) -> Self {
        let background = background.clone();
        let watch = Self::default();
        let saved = Arc::downgrade(&watch.saved);
        let path = path.to_owned();
        let mut reported = version(&path);
        let mut latest = reported;
        thread::spawn(move || {
            while let Some(saved) = saved.upgrade() {
                thread::sleep(PERIOD);
                let before = std::mem::replace(&mut latest, version(&path));
                if latest == before && latest != reported {
                    reported = latest;
                    saved.store(true, Ordering::Relaxed);
                    background.wake();
                }
            }
        });
        watch
    }

    /// Whether the file was touched since this was last asked.
    pub fn was_saved(&self) -> bool {
        self.saved.swap(false, Ordering::Relaxed)
    }
}

/// A file's length, and when it was made and last changed.
fn version(path: &Path) -> Option<(u64, [Option<SystemTime>; 2])> {
    path.metadata().ok().map(|it| (it.len(), [it.created().ok(), it.modified().ok()]))
}
