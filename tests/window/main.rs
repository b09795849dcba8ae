//! The real window, at 1280 by 720 under Xvfb. Run with `cargo test --release --test window -- --ignored --test-threads 1`.

#[path = "../support/desktop.rs"]
mod desktop;
mod editing;
mod playing;
mod sturdiness;

use desktop::Desktop;
use flowraid::{replay::Replay, source::Source};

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

    /// Waits for the first replay, and checks that it plays out the same without a window.
    fn replay(&mut self) -> flowraid::raid::Raid {
        self.wait("a replay", |it| !it.data("replays").is_empty());
        let (raid, divergence) =
            Replay::parse(&Source::read(&self.data("replays")[0]).unwrap()).unwrap().verify().unwrap();
        assert_eq!(divergence, None);
        raid
    }
}
