//! A replay: everything needed to run a raid again, and the hashes that show whether it ran the same.

use std::{fmt, fmt::Write, path::Path, sync::Arc};

use ron::value::RawValue;
use serde::Deserialize;

use super::{Plan, orders};
use crate::{
    level::Level,
    raid::{HASH_PERIOD, LAST_TICK, Order, Raid, StateHash, Timed},
    rules::{Rules, Ticks},
    source::{Error, FileKind, Node, Reader, Source, quote},
};

const FORMAT: u32 = 2;

/// A replay's file. The orders and the hashes are read a value at a time, to place their errors.
#[derive(Deserialize)]
#[serde(rename = "Replay", deny_unknown_fields)]
struct ReplayFile<'a> {
    format: Option<u32>,
    title: Option<String>,
    seed: u64,
    #[serde(borrow)]
    ticks: &'a RawValue,
    orders: &'a RawValue,
    hashes: Option<&'a RawValue>,
    level: String,
    rules: String,
}

/// One recorded raid.
#[derive(Clone, Debug)]
pub struct Replay {
    level: Arc<Level>,
    seed: u64,
    plan: Plan,
    ticks: Ticks,
    /// The state after every [`HASH_PERIOD`], and then the last. Empty in a replay migrated from format 1.
    hashes: Vec<StateHash>,
}

/// Where a rerun was first found to differ from its recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Divergence(pub Ticks);

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tick = self.0.0;
        let time = self.0;
        write!(
            out,
            "the raid differs from its recording at tick {tick} ({time}): the simulation or the file has changed"
        )
    }
}

impl Replay {
    /// How the names of the replays that the game saves end.
    pub const SUFFIX: &str = ".replay.ron";

    /// A [`Raid::recorded`] so far.
    pub fn of(raid: &Raid) -> Self {
        let hashes = raid.hashes().iter().copied().chain([raid.hash()]).collect();
        let plan = Plan { orders: raid.orders().0.to_vec() };
        Self { level: raid.level().clone(), seed: raid.seed(), plan, ticks: raid.now(), hashes }
    }

    /// The level, with its rules.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    pub fn orders(&self) -> &[Timed] {
        &self.plan.orders
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its orders as a plan for its level, unless some came from the sandbox.
    pub fn to_plan(&self) -> Result<Plan, Error> {
        if self.plan.orders.iter().any(|timed| timed.order.is_sandbox()) {
            return Err(Error::new("the raid was altered in the sandbox, and a plan can only deploy the army"));
        }
        Ok(Plan::of(self.plan.orders.iter().copied().filter(|timed| timed.order != Order::StandDown).collect()))
    }

    /// How long it runs.
    pub fn ticks(&self) -> Ticks {
        self.ticks
    }

    /// Whether [`verify`](Self::verify) can check more than its length.
    pub fn has_hashes(&self) -> bool {
        !self.hashes.is_empty()
    }

    /// The raid at tick 0, with all its orders to come.
    pub fn raid(&self) -> Result<Raid, Error> {
        let mut raid = Raid::recorded(self.level.clone(), self.seed)?;
        self.plan.give_to(&mut raid).map(|()| raid)
    }

    /// Compares a rerun, as far as it has got, with the recording.
    pub fn divergence(&self, rerun: &Raid) -> Option<Divergence> {
        let (periodic, last) = self.hashes.split_at(self.hashes.len().saturating_sub(1));
        let first = rerun.hashes().iter().zip(periodic).position(|(now, then)| now != then);
        let ends_early = rerun.is_over() && rerun.now() < self.ticks;
        let at_end = ends_early || (rerun.now() == self.ticks && last.iter().any(|&last| rerun.hash() != last));
        first.map(|index| Ticks((index as u32 + 1) * HASH_PERIOD.0)).or(at_end.then(|| rerun.now())).map(Divergence)
    }

    /// Reruns it to the end, and gives the raid and where it first differed, if it did.
    pub fn verify(&self) -> Result<(Raid, Option<Divergence>), Error> {
        let mut raid = self.raid()?;
        raid.seek(self.ticks);
        let divergence = self.divergence(&raid);
        Ok((raid, divergence))
    }

    /// Reads a replay, or reports every error in it.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        let reader = Reader::new(source);
        let Some(file) = reader.derive::<ReplayFile>(FileKind::Replay, FORMAT) else { return Err(reader.error()) };
        let embedded = |part: &str, text: &str| Source::new(&format!("{} (its {part})", source.name()), text);
        let mut level = Level::parse(&embedded("level", &file.level), &Rules::parse(&embedded("rules", &file.rules))?)?;
        if let Some(title) = file.title {
            level.source = Source::new(&format!("{title}.ron"), &file.level);
        }
        let ticks = reader.node(file.ticks, "ticks").int(0..=LAST_TICK.0).map(Ticks);
        let plan = orders::read(reader.node(file.orders, "orders"), &level, true);
        // Those of format 1 were taken over how that version laid its state out in memory.
        let hashes = match file.hashes.filter(|_| file.format > Some(1)) {
            Some(list) => read_hashes(reader.node(list, "hashes"), ticks),
            None => Some(Vec::new()),
        };
        let level = Arc::new(level);
        let replay = ticks.zip(hashes).map(|(ticks, hashes)| Self { level, seed: file.seed, plan, ticks, hashes });
        Ok(reader.finish(replay)?.0)
    }

    pub fn to_ron(&self) -> String {
        let Self { seed, ticks: Ticks(ticks), .. } = self;
        let title = quote(&self.level.title());
        let mut text = format!(
            "(\n    format: {FORMAT},\n    title: {title},\n    seed: {seed},\n    ticks: {ticks},\n    orders: [\n"
        );
        for &order in &self.plan.orders {
            let _ = writeln!(text, "        {},", orders::print(order, &self.level.rules));
        }
        if self.has_hashes() {
            text += "    ],\n    hashes: [\n";
        }
        for line in self.hashes.chunks(5) {
            let _ = writeln!(text, "       {}", line.iter().map(|hash| format!(" 0x{hash},")).collect::<String>());
        }
        let [level, rules] = [&self.level.source, &self.level.rules.whole].map(|source| raw_string(source.text()));
        text + &format!("    ],\n    level: {level},\n    rules: {rules},\n)\n")
    }

    /// Writes its file, unless that would be too large to read back.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Source::new("replay", &self.to_ron()).save(path)
    }
}

fn read_hashes(list: Node, ticks: Option<Ticks>) -> Option<Vec<StateHash>> {
    let hashes: Vec<_> = list.list().into_iter().map(|node| node.int(0..=u64::MAX).map(StateHash)).collect();
    let expected = (ticks?.0 / HASH_PERIOD.0) as usize + 1;
    if hashes.len() != expected {
        return list.fail(format!("a raid of {} ticks has {expected} hashes, not {}", ticks?.0, hashes.len()));
    }
    hashes.into_iter().collect()
}

/// Text that stays readable, fenced by more `#` than follow any quote in it.
fn raw_string(text: &str) -> String {
    let longest = text.split('"').skip(1).map(|rest| rest.len() - rest.trim_start_matches('#').len()).max();
    let fence = "#".repeat(longest.unwrap_or(0) + 1);
    format!("r{fence}\"{text}\"{fence}")
}
