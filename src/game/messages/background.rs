//! Work on other threads: where it runs, and how it reaches the window.

use std::{
    sync::{Arc, LazyLock, Mutex, OnceLock},
    thread::available_parallelism,
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Notice;
use crate::source::Error;

/// For long simulations, which would hold up the sprites in Bevy's own pools. One core is left to the window.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
});

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, connect).add_systems(Update, pass_on_errors);
}

/// A handle that any thread may hold.
#[derive(Resource, Clone)]
pub struct Background {
    window: Arc<OnceLock<EventLoopProxy<WinitUserEvent>>>,
    errors: Arc<Mutex<Vec<Error>>>,
    complain: fn(&Error),
}

impl Background {
    pub fn new(complain: fn(&Error)) -> Self {
        Self { window: default(), errors: default(), complain }
    }

    /// Runs a long job. Parallel iterators within it use the same pool.
    pub fn spawn(&self, job: impl FnOnce(&Self) + Send + 'static) {
        let handle = self.clone();
        POOL.spawn(move || job(&handle));
    }

    /// Has an idle window draw a frame.
    pub fn wake(&self) {
        if let Some(window) = self.window.get() {
            // This fails only once the window has closed.
            let _ = window.send_event(WinitUserEvent::WakeUp);
        }
    }

    /// Shows an error on the terminal only.
    pub fn log(&self, error: &Error) {
        (self.complain)(error);
    }

    /// Shows an error on the terminal now, and in the window if that draws another frame.
    pub fn report(&self, error: Error) {
        self.log(&error);
        if let Ok(mut errors) = self.errors.lock() {
            errors.push(error);
        }
        self.wake();
    }
}

fn connect(background: Res<Background>, proxy: If<Res<EventLoopProxyWrapper>>) {
    background.window.get_or_init(|| (***proxy).clone());
}

fn pass_on_errors(background: Res<Background>, mut notices: MessageWriter<Notice>) {
    if let Ok(mut errors) = background.errors.lock() {
        notices.write_batch(errors.drain(..).map(Notice::Error));
    }
}
