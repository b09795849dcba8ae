//! Mutated and truncated files give an error with a place, or something that works.

use std::sync::Arc;

use flowraid::{
    analysis::Attacker,
    level::{Level, generate_base},
    progress::Progress,
    raid::Raid,
    replay::{Plan, Replay},
    rules::Rules,
    source::{Error, Source},
};
use rand::{RngExt, seq::IndexedRandom};

use crate::maps;

const NUMBERS: [&str; 14] =
    ["0", "1", "2", "8", "20", "-1", "0.05", "0.1", "255", "256", "100000", "NaN", "1e39", "99999999999999999999"];
const SCRAPS: [&str; 16] =
    ["(", ")", "[", "]", ",", ":", "\"", "/*", "//", "None", "Some(", "é", "\r", "\\", "r#\"", "{}"];

fn mutate(text: &str, rng: &mut maps::TestRng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..=2) {
        let at = rng.random_range(0..=bytes.len());
        let end = (at + rng.random_range(0..30)).min(bytes.len());
        match rng.random_range(0..10) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..at, SCRAPS.choose(rng).unwrap().bytes())),
            3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            4 => bytes.insert(at, rng.random()),
            _ => {
                let Some(start) = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit()) else { continue };
                let length = bytes[start..].iter().take_while(|it| it.is_ascii_digit() || **it == b'.').count();
                bytes.splice(start..start + length, NUMBERS.choose(rng).unwrap().bytes());
            }
        }
    }
    bytes
}

/// Feeds mutations of a file to `try_it`. Some must work and some must fail, or the test shows nothing.
fn survive(text: &str, rounds: u64, try_it: impl Fn(&Source) -> Result<(), Error>) {
    let mut worked = 0;
    for seed in 0..rounds {
        match Source::decode("mutant.ron", &mutate(text, &mut maps::seeded(seed))).and_then(|source| try_it(&source)) {
            Ok(()) => worked += 1,
            Err(error @ Error::Invalid(_)) => {
                assert!(error.to_string().contains("--> mutant.ron"), "seed {seed}: {error}")
            }
            Err(error) => assert!(error.to_string().contains("no building"), "seed {seed}: {error}"),
        }
    }
    assert!(worked > rounds / 50 && worked < rounds, "{worked} of {rounds} worked");
}

fn raid_briefly(level: Level) -> Result<(), Error> {
    let mut raid = Raid::new(Arc::new(level), 0)?;
    let mut attacker = Attacker::new(&mut raid);
    // A mutation can make the army huge, which is slow without being wrong.
    while raid.now().0 < 400 && raid.troops_deployed() < 2_000 && !raid.is_over() {
        attacker.step(&mut raid);
    }
    Ok(())
}

#[test]
fn levels() {
    for text in [include_str!("../cases/typed-by-hand.ron"), maps::shipped("leap-of-faith").source.text()] {
        survive(text, 800, |source| raid_briefly(Level::parse(source, &Rules::built_in())?));
    }
}

#[test]
fn rules() {
    survive(Rules::built_in().source.text(), 800, |source| {
        raid_briefly(generate_base(1, 30, 9, Default::default(), &Rules::parse(source)?)?)
    });
}

#[test]
fn plans() {
    let level = maps::shipped("leap-of-faith");
    survive(&Plan::solution_of(&level).unwrap().unwrap().to_ron(&level.rules), 500, |source| {
        let mut raid = Raid::new(level.clone(), 0)?;
        Plan::parse(source, &level)?.then_stand_down().give_to(&mut raid).map(|()| raid.finish())
    });
}

#[test]
fn replays() {
    let mut raid = Raid::recorded(maps::shipped("first-raid"), 0).unwrap();
    Attacker::play(&mut raid);
    survive(&Replay::of(&raid).to_ron(), 600, |source| Replay::parse(source)?.verify().map(drop));
}

#[test]
fn progress() {
    let mut progress = Progress::default();
    progress.earn("first-raid", 2);
    survive(&progress.to_ron(), 1_000, |source| Progress::parse(source).map(drop));
}
