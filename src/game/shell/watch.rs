//! Noticing that a file was saved, and waking the window for it.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Shell;
use crate::source::Error;

/// Editors save in several steps, so a file is read only once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(60);

/// Has an idle window draw a frame. Any thread may use it.
#[derive(Clone, Default)]
pub struct Waker(Arc<OnceLock<EventLoopProxy<WinitUserEvent>>>);

impl Waker {
    pub fn wake(&self) {
        let _ = self.0.get().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp));
    }
}

pub fn connect_waker(shell: Res<Shell>, proxy: Res<EventLoopProxyWrapper>) {
    shell.waker.0.get_or_init(|| (**proxy).clone());
}

/// Watches one file, through its folder so that a save by renaming is seen too.
#[derive(Default)]
pub struct Watch {
    saved: Arc<AtomicBool>,
    _watcher: Option<RecommendedWatcher>,
}

impl Watch {
    pub fn new(path: &Path, waker: Waker) -> Result<Self, Error> {
        let (file, saved, (sender, events)) = (resolved(path), Arc::new(AtomicBool::new(false)), mpsc::channel());
        let folder = file.parent().unwrap_or(&file).to_owned();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&file)) {
                let _ = sender.send(());
            }
        });
        let watcher =
            watcher.and_then(|mut watcher| watcher.watch(&folder, RecursiveMode::NonRecursive).map(|()| watcher));
        let watcher =
            watcher.map_err(|cause| Error::new(format!("cannot watch {} for changes: {cause}", path.display())))?;
        let flag = saved.clone();
        std::thread::spawn(move || {
            while events.recv().is_ok() {
                while events.recv_timeout(QUIET).is_ok() {}
                flag.store(true, Ordering::Relaxed);
                waker.wake();
            }
        });
        Ok(Self { saved, _watcher: Some(watcher) })
    }

    /// Whether the file was touched since this was last asked.
    pub fn was_saved(&self) -> bool {
        self.saved.swap(false, Ordering::Relaxed)
    }
}

/// A file's full path with links followed, whether or not the file exists yet.
pub fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(in_folder).unwrap_or(whole.clone())
}
