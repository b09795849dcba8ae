//! A value that is brought up to date when it is next read, through a shared reference.

use std::sync::{Mutex, OnceLock};

pub(super) struct Lazy<T> {
    fresh: OnceLock<Box<T>>,
    /// The value from before, to be repaired or to have its memory reused.
    stale: Mutex<Option<Box<T>>>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { fresh: OnceLock::new(), stale: Mutex::new(None) }
    }
}

impl<T> Lazy<T> {
    /// The value. If it is not up to date, `update` makes it, from the stale one if there is one.
    #[inline(always)]
    pub fn get(&self, update: impl FnOnce(Option<Box<T>>) -> Box<T>) -> &T {
        self.fresh.get_or_init(|| update(self.stale.lock().ok().and_then(|mut stale| stale.take())))
    }

    /// The value, up to date or not.
    pub fn peek(&mut self) -> Option<&T> {
        self.fresh.get().or(self.stale.get_mut().ok()?.as_ref()).map(Box::as_ref)
    }

    /// Marks it out of date, and returns it if there is one.
    pub fn expire(&mut self) -> Option<&mut T> {
        let stale = self.stale.get_mut().ok()?;
        if let Some(value) = self.fresh.take() {
            *stale = Some(value);
        }
        stale.as_deref_mut()
    }
}
