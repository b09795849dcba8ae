//! The game's own logic, a frame at a time and with no display.

mod editor;
mod expedition;
mod input;
mod playback;
mod sound;

use std::{path::PathBuf, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use flowraid::game::{
    Launch, Start,
    parts::{Go, Screen},
    without_window,
};
use tempfile::TempDir;

struct Game {
    app: App,
    folder: TempDir,
}

impl Game {
    /// Each frame lasts a fifth of a second.
    fn new() -> Self {
        Self::in_folder(tempfile::tempdir().unwrap())
    }

    fn in_folder(folder: TempDir) -> Self {
        let launch = Launch { start: Start::Menu, rules: None, wall_cost: None };
        let mut app = without_window(launch, folder.path()).unwrap();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));
        app.update();
        Self { app, folder }
    }

    fn go(&mut self, to: Go) {
        self.app.world_mut().write_message(to);
        self.app.update();
    }

    fn screen(&self) -> Screen {
        *self.app.world().resource::<State<Screen>>().get()
    }

    /// What Bevy does on Cmd-Q or a lost GPU: no further frame, and no message.
    fn quit_abruptly(&mut self) {
        self.app.world_mut().clear_all();
    }

    fn files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.folder.path().join(folder)).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == "ron"));
        paths.sort();
        paths
    }
}
