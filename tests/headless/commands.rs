//! The program, run as a user would run it, from an empty folder and with no display.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Folder(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for case in ["two-gaps.ron", "decoy.ron", "four-mistakes.ron"] {
            fs::copy(format!("tests/cases/{case}"), folder.path(case)).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `check` passes the file, with a warning of this kind at this line and column.
    #[track_caller]
    pub fn warns(&self, file: &str, place: &str, cause: &str) {
        let outcome = self.run(&format!("check {file}"));
        let warning = outcome.errors.split("warning: ").find(|it| it.contains(cause));
        assert!(
            outcome.status == Some(0) && warning.is_some_and(|it| it.contains(&format!("{file}:{place}"))),
            "{}",
            outcome.errors
        );
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flowraid"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env("XDG_DATA_HOME", self.path("data"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), out, errors }
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.errors);
        outcome.out
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(line)).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, cause: &str) {
        let outcome = self.run(line);
        assert!(
            outcome.status == Some(status) && outcome.errors.contains(cause),
            "{line}: {:?} {}",
            outcome.status,
            outcome.errors
        );
        assert!(!outcome.errors.contains("panicked"), "{}", outcome.errors);
    }
}

#[test]
fn check_passes_warnings_and_fails_errors() {
    let folder = Folder::new();
    let warned = folder.run("check two-gaps.ron first-raid");
    assert_eq!((warned.status, warned.out.as_str()), (Some(0), "two-gaps.ron: ok, with 1 warning\nfirst-raid: ok\n"));
    assert!(warned.errors.starts_with("warning: there is no town hall"));
    folder.fails("check four-mistakes.ron two-gaps.ron", 1, "four-mistakes.ron:8:49");
    folder.fails("check nowhere.ron", 1, "cannot read nowhere.ron");
    folder.fails("check two-gaps.ron --plan decoy.ron", 1, "this is a level, not a plan");
    folder.fails("check", 2, "LEVEL");
}

#[test]
fn field_as_text_json_and_picture() {
    let folder = Folder::new();
    let field = folder.json("field two-gaps.ron --troop Barbarian --json");
    assert_eq!(
        (&field["width"], &field["height"], &field["distance"][3]),
        (&json!(11), &json!(11), &json!([8, 7, 1, 0, null, null, null, 0, 1, 7, 5]))
    );
    assert_eq!(folder.json("field two-gaps.ron --troop barbarian --wall-cost 1 --json")["distance"][4][0], 2);
    assert_eq!(
        folder.ok("field two-gaps.ron --troop barbarian").lines().nth(5),
        Some("  3 |  8  7  1  0  #  #  #  0  1  7  5")
    );
    assert!(
        folder.run("field decoy.ron --troop wall-breaker --repeat 10 --png a.png").errors.starts_with("10 rebuilds in")
    );
    assert!(tiny_skia::Pixmap::load_png(folder.path("a.png")).unwrap().width() > 89 * 20);
    folder.fails("field two-gaps.ron --troop gaint", 1, "did you mean \"giant\"?");
    folder.fails("field two-gaps.ron --troop giant --wall-cost 201", 2, "1 to 200");
}

#[test]
fn sim_traces_records_and_verifies_without_its_files() {
    let folder = Folder::new();
    fs::write(
        folder.path("rules.ron"),
        folder.ok("rules").replace("speed: 3, hit_points: (20, 53)", "speed: 6, hit_points: (20, 53)"),
    )
    .unwrap();
    fs::write(folder.path("plan.ron"), "(orders: [(time: 1.0, kind: \"wall_breaker\", point: (0, 43))])").unwrap();
    let result = folder
        .json("sim decoy.ron --plan plan.ron --rules rules.ron --wall-cost 9 --json --trace t.jsonl --record r.ron");
    assert_eq!(
        (&result["stars"], &result["destruction"], &result["walls_destroyed"]),
        (&json!(0), &json!(0), &json!(3))
    );
    assert!(result["ticks"].as_u64() < folder.json("sim decoy.ron --plan plan.ron --json")["ticks"].as_u64());
    let trace: Vec<Value> = fs::read_to_string(folder.path("t.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(trace[0], json!({"tick": 20, "troop": 0, "kind": "wall_breaker", "point": [0, 43], "action": "move"}));
    assert_eq!(
        (&trace[trace.len() - 1]["action"], &trace[trace.len() - 1]["wall"][0]),
        (&json!("attack_wall"), &json!(12))
    );

    ["decoy.ron", "rules.ron", "plan.ron"].into_iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    assert!(folder.ok("verify r.ron").contains(result["hash"].as_str().unwrap()));
    assert!(folder.run("verify r.ron --wall-cost 1").errors.contains("do not change it"));
    fs::write(
        folder.path("r.ron"),
        fs::read_to_string(folder.path("r.ron")).unwrap().replace("time: 1.00", "time: 1.50"),
    )
    .unwrap();
    folder.fails("verify r.ron", 1, "at tick 40");
}

#[test]
fn generate_then_analyze() {
    let folder = Folder::new();
    fs::write(folder.path("base.ron"), folder.ok("generate --seed 3 --size 24 --difficulty 6")).unwrap();
    let findings = folder.json("analyze base.ron --raids 12 --jobs 3 --json --out report");
    assert_eq!(findings["stars"].as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>(), 12);
    assert_eq!(findings, folder.json("analyze base.ron --raids 12 --jobs 1 --json"));
    assert_eq!(
        folder.json(&format!("sim base.ron --json --seed {}", findings["best"]["seed"]))["ticks"],
        findings["best"]["ticks"]
    );
    folder.ok("verify report/best.replay.ron");
    assert!(
        ["traffic", "deaths", "breaches"]
            .iter()
            .all(|name| tiny_skia::Pixmap::load_png(folder.path(&format!("report/{name}.png"))).is_ok())
    );
    folder.fails("generate --size 257", 2, "12..=256");
}

#[test]
fn help_completions_and_shipped_levels() {
    let folder = Folder::new();
    for command in [
        "",
        "play",
        "edit",
        "watch",
        "check",
        "rules",
        "levels",
        "field",
        "sim",
        "verify",
        "analyze",
        "generate",
        "completions",
    ] {
        assert!(folder.ok(&format!("{command} --help")).contains("Example"), "{command}");
    }
    assert!(folder.ok("completions bash").contains("--wall-cost"));
    assert_eq!(folder.ok("levels").lines().next(), Some("first-raid"));
    assert_eq!(folder.ok("levels first-raid"), include_str!("../../levels/01-first-raid.ron"));
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;

    #[test]
    fn without_a_display_it_points_to_the_other_commands() {
        let folder = Folder::new();
        for line in ["", "play first-raid", "edit new.ron"] {
            folder.fails(line, 1, "These commands need no window");
        }
    }

    #[test]
    fn a_closed_pipe_is_quiet_and_a_full_disk_or_missing_folder_is_an_error() {
        let folder = Folder::new();
        let mut child =
            folder.command("generate --size 200").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
        let full = folder.command("rules").stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert!(full.status.code() == Some(1) && String::from_utf8_lossy(&full.stderr).contains("No space left"));
        folder.fails("sim first-raid --trace /dev/full", 1, "cannot write /dev/full: No space left");
        folder.fails("sim first-raid --record missing/r.ron", 1, "cannot write missing/r.ron");
        folder.fails("analyze first-raid --out decoy.ron/report", 1, "cannot create the folder");
    }

    #[test]
    fn a_trace_can_go_to_standard_output() {
        let folder = Folder::new();
        fs::write(folder.path("log"), "earlier\n").unwrap();
        let line = "sim first-raid --json --trace /dev/stdout";
        let log = fs::File::options().append(true).open(folder.path("log")).unwrap();
        assert!(folder.command(line).stdout(log).status().unwrap().success());
        let log = fs::read_to_string(folder.path("log")).unwrap();
        assert!(log.starts_with("earlier\n{\"tick\":0") && log.lines().last().unwrap().contains("\"stars\":3"));
        let mut child = folder.command(line).stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert!(child.wait().unwrap().success());
    }

    #[test]
    fn an_interrupted_write_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        fs::write(folder.path("big.ron"), "(size: (200, 200), buildings: [(kind: \"town_hall\", at: (99, 99))], army: [(kind: \"giant\", count: 200000)])").unwrap();
        fs::write(folder.path("t.jsonl"), "old").unwrap();
        let mut child = folder.command("sim big.ron --trace t.jsonl").spawn().unwrap();
        let has_written =
            || fs::read_to_string(format!("/proc/{}/io", child.id())).is_ok_and(|it| !it.contains("wchar: 0\n"));
        (0..600).take_while(|_| !has_written()).for_each(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
        // Not SIGINT, which a script's background jobs ignore.
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(
            (
                fs::read_to_string(folder.path("t.jsonl")).unwrap().as_str(),
                fs::read_dir(folder.0.path()).unwrap().count()
            ),
            ("old", 5)
        );
    }

    #[test]
    fn each_limit_is_refused_within_little_memory() {
        let folder = Folder::new();
        let hall = "buildings: [(kind: \"town_hall\", at: (9, 9))]";
        let cases = [
            (format!("(size: (2000000000, 2000000000), {hall})"), "limit of 256 tiles a side"),
            (format!("(wall_cost: 4000000000, {hall})"), "from 1 to 200"),
            (format!("(army: [(kind: \"giant\", count: 4000000000)], {hall})"), "limit of 1,000,000 troops"),
            (" ".repeat((16 << 20) + 1), "limit of 16 MiB"),
        ];
        for (name, (text, cause)) in
            ["a.ron"; 4].into_iter().zip(cases).chain([("/dev/zero", (String::new(), "limit of 16 MiB"))])
        {
            fs::write(folder.path("a.ron"), text).unwrap();
            let line = format!("ulimit -d 100000; exec \"$0\" sim {name}");
            let output = Command::new("sh")
                .args(["-c", &line, env!("CARGO_BIN_EXE_flowraid")])
                .current_dir(folder.0.path())
                .output()
                .unwrap();
            assert!(
                output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause),
                "{cause}: {output:?}"
            );
        }
    }
}
