//! The real window, at 1280 by 720 under Xvfb. Run with `cargo test --release --test window -- --ignored --test-threads 1`.

#[path = "../support/desktop.rs"]
mod desktop;
mod desktops;
mod editing;
mod expedition;
mod grid;
mod playing;
mod sturdiness;

use desktop::Desktop;
use flowraid::{raid::Raid, replay::Replay, source::Source};

impl Desktop {
    fn click(&self, x: i32, y: i32) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.25 click 1 sleep 0.3"));
    }

    fn drag(&self, from: (i32, i32), to: (i32, i32)) {
        let [from, to] = [from, to].map(|(x, y)| format!("mousemove {x} {y} sleep 0.25"));
        self.xdotool(&format!("{from} mousedown 1 sleep 0.25 {to} mouseup 1 sleep 0.3"));
    }

    /// The files in one of the program's data folders, by name.
    fn data(&self, folder: &str) -> Vec<std::path::PathBuf> {
        let entries = std::fs::read_dir(self.path("data/flowraid").join(folder)).into_iter().flatten();
        let mut paths: Vec<_> = entries
            .map(|entry| entry.unwrap().path())
            .filter(|it| it.extension().is_some_and(|it| it == "ron"))
            .collect();
        paths.sort();
        paths
    }

    /// The raid of each replay, checked to play out the same without a window.
    fn replays(&self) -> Vec<Raid> {
        let rerun = |path: &_| Replay::parse(&Source::read(path).unwrap()).unwrap().verify().unwrap();
        let reruns = self.data("replays").into_iter().map(|path| rerun(&path));
        reruns.map(|(raid, divergence)| if divergence.is_none() { raid } else { panic!("{divergence:?}") }).collect()
    }

    /// Waits for the first replay to reach the end of its raid.
    fn replay(&mut self) -> Raid {
        self.wait("a finished replay", |it| it.replays().first().is_some_and(Raid::is_over));
        self.replays().remove(0)
    }
}
