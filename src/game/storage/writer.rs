//! Keeps one file up to date without holding up a frame.

use std::sync::{Arc, Mutex};

use bevy::tasks::IoTaskPool;

use crate::{game::messages::Background, source::Error};

type Job = Box<dyn FnOnce() -> Result<(), Error> + Send>;

/// Runs the latest job that it was given, and skips any that were still waiting. Dropping it finishes the work, and
/// Bevy drops every resource however the app exits.
pub struct BackgroundWriter(Arc<Queue>);

struct Queue {
    next: Mutex<Option<Job>>,
    /// Locked while a job runs. Only the first failure is reported, since every later write would repeat it.
    has_failed: Mutex<bool>,
    consequence: &'static str,
    background: Background,
}

impl BackgroundWriter {
    /// `consequence` tells the user what a failure means to them.
    pub fn new(consequence: &'static str, background: &Background) -> Self {
        let background = background.clone();
        Self(Arc::new(Queue { next: Mutex::default(), has_failed: Mutex::default(), consequence, background }))
    }

    pub fn submit(&self, job: impl FnOnce() -> Result<(), Error> + Send + 'static) {
        if let Ok(mut next) = self.0.next.lock() {
            *next = Some(Box::new(job));
        }
        let queue = self.0.clone();
        IoTaskPool::get().spawn(async move { queue.work() }).detach();
    }

    /// Waits until the file is up to date.
    pub fn finish(&self) {
        self.0.work();
    }
}

impl Drop for BackgroundWriter {
    fn drop(&mut self) {
        self.finish();
    }
}

impl Queue {
    fn work(&self) {
        let Ok(mut has_failed) = self.has_failed.lock() else { return };
        let Some(job) = self.next.lock().ok().and_then(|mut next| next.take()) else { return };
        if let Err(error) = job()
            && !std::mem::replace(&mut *has_failed, true)
        {
            self.background.report(Error::new(format!("{}.\n{error}", self.consequence)));
        }
    }
}
