//! `flowraid sim`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use serde::Serialize;

use super::{Common, json, print};
use crate::{
    analysis::Attacker,
    lattice::Tile,
    raid::{Activity, Ending, Event, Raid, Side},
    replay::{Plan, Replay},
    source::{Error, FileKind, Output, Source, write_atomic_with},
};

/// Run one raid without a window
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flowraid sim base.ron --seed 3 --record raid.replay.ron\n  flowraid sim base.ron --plan attack.ron --json --trace steps.jsonl"
)]
pub struct Args {
    /// The level
    level: PathBuf,
    /// Follow this plan; without one, the automatic attacker deploys the whole army
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Decides ties between routes, and how the automatic attacker plays
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write a line of JSON each time a troop is deployed, reaches a point or changes what it does
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Save a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let trace = self.trace.as_deref().map(Output::plain);
        let record = self.record.as_deref().map(|path| Output::of_kind(path, FileKind::Replay));
        let outputs: Vec<_> = trace.into_iter().chain(record).collect();
        common.check_outputs(&self.level, self.plan.as_deref(), &outputs)?;
        let level = common.level(&self.level)?;
        let plan = self.plan.as_deref().map(|path| Plan::parse(&Source::read(path)?, &level)).transpose()?;
        let mut raid = if self.record.is_some() { Raid::recorded } else { Raid::new }(level, self.seed)?;
        let mut attacker = plan.is_none().then(|| Attacker::new(&mut raid));
        plan.map_or(Ok(()), |plan| plan.then_stand_down().give_to(&mut raid))?;
        raid.follow_troops(self.trace.is_some());
        let mut run = |trace: &mut dyn Write| {
            while !raid.is_over() {
                match &mut attacker {
                    Some(attacker) => attacker.step(&mut raid),
                    None => raid.step(),
                }
                write_trace(&raid, trace)?;
            }
            Ok(())
        };
        if let Some(path) = &self.trace {
            write_atomic_with(path, &mut run)?;
        }
        // Without a trace, or with one whose reader has gone, the raid still has to be run.
        run(&mut io::sink()).expect("nothing is written");
        if let Some(path) = &self.record {
            Replay::of(&raid).save(path)?;
        }
        let result = RaidResult::of(&raid);
        if self.json { print(json(&result)) } else { print(result) }
    }
}

fn write_trace(raid: &Raid, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        tick: u32,
        troop: u32,
        kind: &'a str,
        point: [i32; 2],
        action: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        wall: Option<[i32; 2]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        building: Option<[i32; 2]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        side: Option<&'static str>,
    }
    let level = raid.level();
    for event in raid.events() {
        let Event::Decided { troop, side, point, activity } = *event else { continue };
        let idle = Line {
            tick: raid.now().0 - 1,
            troop: troop.id.0,
            kind: &level.rules[troop.kind].label.name,
            point: [point.x, point.y],
            action: "idle",
            wall: None,
            building: None,
            target: None,
            side: (side == Side::Defender).then_some("defender"),
        };
        let place = |tile: Tile| Some([tile.x, tile.y]);
        let line = match activity {
            Activity::Move => Line { action: "move", ..idle },
            Activity::Attack(id) => {
                Line { action: "attack", building: place(level.layout.buildings[id.index()].at), ..idle }
            }
            Activity::AttackWall(tile) => Line { action: "attack_wall", wall: place(tile), ..idle },
            Activity::AttackTroop(id) => Line { action: "attack_troop", target: Some(id.0), ..idle },
            Activity::Heal(id) => Line { action: "heal", target: Some(id.0), ..idle },
            Activity::Idle => idle,
        };
        writeln!(out, "{}", json(&line))?;
    }
    Ok(())
}

/// How a raid ended.
#[derive(Serialize)]
pub struct RaidResult {
    stars: u8,
    destruction: u32,
    ticks: u32,
    walls_destroyed: u32,
    ending: &'static str,
    hash: String,
}

impl RaidResult {
    pub fn of(raid: &Raid) -> Self {
        let score = raid.score();
        let ending = match score.ending {
            Some(Ending::Razed) => "razed",
            Some(Ending::OutOfTime) => "out of time",
            Some(Ending::OutOfTroops) => "out of troops",
            Some(Ending::Surrendered) => "surrendered",
            Some(Ending::CutOff) => "cut off",
            None => "unfinished",
        };
        let stars = score.stars();
        let destruction = score.destruction();
        let walls_destroyed = score.walls_destroyed;
        Self { stars, destruction, ticks: raid.now().0, walls_destroyed, ending, hash: raid.hash().to_string() }
    }
}

impl std::fmt::Display for RaidResult {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { stars, destruction, ticks, walls_destroyed, ending, hash } = self;
        writeln!(
            out,
            "Stars            {stars} of 3\nDestruction      {destruction}%\nWalls destroyed  {walls_destroyed}"
        )?;
        write!(
            out,
            "Time             {} ({ticks} ticks), {ending}\nHash             {hash}",
            crate::rules::Ticks(*ticks)
        )
    }
}
