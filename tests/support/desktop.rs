//! A private X server with the real program on it, driven by real clicks and keys. Needs Xvfb and xdotool.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(40);

/// Killed when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    game: Option<Process>,
    _server: Process,
    display: String,
    folder: TempDir,
    window: String,
}

impl Desktop {
    pub fn new() -> Self {
        Self::of_size(1_280, 720)
    }

    pub fn of_size(width: u32, height: u32) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", &format!("{width}x{height}x24")])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self {
            game: None,
            _server: server,
            display: format!(":{}", number.trim()),
            folder: tempfile::tempdir().unwrap(),
            window: String::new(),
        }
    }

    /// A file in the folder that the program runs in.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flowraid"));
        command.args(line.split_whitespace()).current_dir(self.folder.path()).env_remove("WAYLAND_DISPLAY");
        command
            .env("DISPLAY", &self.display)
            .env("XDG_DATA_HOME", self.path("data"))
            .env("XDG_RUNTIME_DIR", self.folder.path());
        command
    }

    /// Kills any program that is running, starts another, and waits for its window's title to hold `title`.
    pub fn start(&mut self, line: &str, title: &str) {
        self.game = None;
        self.wait("the old window to go", |it| it.xdotool("search --name Flowraid").is_empty());
        let log = fs::File::create(self.path("log")).unwrap();
        let game = self.command(line).env("RUST_LOG", "flowraid=debug").env("NO_COLOR", "1").stderr(log).spawn();
        self.game = Some(Process(game.unwrap()));
        self.wait("a window", |it| {
            it.window = it.xdotool("search --onlyvisible --name Flowraid");
            !it.window.is_empty()
        });
        self.wait_for(title);
        self.xdotool(&format!("windowfocus {} sleep 1", self.window));
    }

    pub fn pid(&self) -> u32 {
        self.game.as_ref().unwrap().0.id()
    }

    /// Sends the program a signal, and gives its exit code and how long it took to end.
    pub fn signal(&mut self, name: &str) -> (Option<i32>, Duration) {
        let start = Instant::now();
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.pid())]).status().unwrap().success());
        (self.game.take().unwrap().0.wait().unwrap().code(), start.elapsed())
    }

    pub fn set_keyboard(&self, layout: &str) {
        assert!(Command::new("setxkbmap").arg(layout).env("DISPLAY", &self.display).status().unwrap().success());
    }

    /// Runs xdotool commands, in which `WINDOW` stands for the program's window.
    pub fn xdotool(&self, line: &str) -> String {
        let words = line.split_whitespace().map(|word| if word == "WINDOW" { &self.window } else { word });
        let output =
            Command::new("xdotool").args(words).env("DISPLAY", &self.display).output().expect("xdotool is installed");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn keys(&self, keys: &str) {
        keys.split(' ').for_each(|key| _ = self.xdotool(&format!("key {key} sleep 0.3")));
    }

    pub fn title(&self) -> String {
        self.xdotool("getwindowname WINDOW")
    }

    /// Panics if the program has ended.
    #[track_caller]
    pub fn assert_running(&mut self) {
        let status = self.game.as_mut().and_then(|game| game.0.try_wait().unwrap());
        assert!(status.is_none(), "the program ended with {status:?}:\n{}", self.read("log"));
    }

    #[track_caller]
    pub fn wait(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            self.assert_running();
            assert!(
                start.elapsed() < PATIENCE,
                "waited in vain for {what}; the title is {:?}\n{}",
                self.title(),
                self.read("log")
            );
            sleep(Duration::from_millis(30));
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, title: &str) {
        self.wait(title, |it| it.title().contains(title));
    }

    /// Each value of one figure in the program's log of frames, oldest first.
    pub fn logged(&self, figure: &str) -> Vec<f64> {
        self.read("log")
            .split_whitespace()
            .filter_map(|word| word.strip_prefix(figure)?.strip_prefix('=')?.parse().ok())
            .collect()
    }
}
