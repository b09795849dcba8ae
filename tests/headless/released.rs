//! Files that a released version wrote open whole, and mean what they meant. Nothing under `tests/released` may change.

use std::fs;

use flowraid::{progress::Progress, replay::Replay, source::Source};
use serde_json::Value;

use crate::commands::Folder;

fn released() -> Folder {
    copy_of("tests/released/0.1")
}

fn copy_of(path: &str) -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(path).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    folder
}

#[test]
fn a_level_rules_and_a_plan_give_the_same_raid() {
    let folder = released();
    let result = folder.json("sim level.ron --rules rules.ron --plan plan.ron --seed 4 --json");
    let then: Value = serde_json::from_slice(&fs::read(folder.path("result.json")).unwrap()).unwrap();
    for key in ["stars", "destruction", "ticks", "walls_destroyed", "ending"] {
        assert_eq!(result[key], then[key], "{key}");
    }
}

#[test]
fn a_replay_shows_the_same_raid_and_verify_says_what_it_checked() {
    let folder = released();
    let printed = folder.ok("verify raid.replay.ron");
    assert!(printed.contains("nothing more was checked") && !printed.contains("plays out as recorded"), "{printed}");
    let then = fs::read_to_string(folder.path("verified.txt")).unwrap();
    assert!(then.lines().skip(1).filter(|line| !line.starts_with("Hash")).all(|line| printed.contains(line)));

    let text = fs::read_to_string(folder.path("raid.replay.ron")).unwrap();
    let migrated = Replay::parse(&Source::new("r.ron", &text)).unwrap().to_ron();
    assert_eq!(Replay::parse(&Source::new("r.ron", &migrated)).unwrap().to_ron(), migrated);
    fs::write(folder.path("cut.ron"), text.replacen("orders: [", "orders: [Surrender(time: 2),", 1)).unwrap();
    folder.fails("verify cut.ron", 1, "at tick 41");
}

#[test]
fn progress_keeps_its_stars_and_settings() {
    let progress = Progress::parse(&Source::read("tests/released/0.1/progress.ron".as_ref()).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(progress.stars), [("first-raid".into(), 3)]);
    assert_eq!((progress.settings.interface_scale, progress.settings.route_preview), (1.25, false));
}

/// Each line of `traces.txt` is the XXH3 hash of the trace that version 0.1 wrote, and its command.
#[test]
fn scripted_raids_give_the_same_traces() {
    let folder = copy_of("tests/released/0.1-raids");
    for line in include_str!("../released/0.1-raids/traces.txt").lines() {
        let (hash, command) = line.split_once(' ').unwrap();
        folder.ok(&format!("{command} --trace trace"));
        let trace = fs::read(folder.path("trace")).unwrap();
        assert_eq!(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&trace)), hash, "{command}");
    }
}
