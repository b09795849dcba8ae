//! A replay: everything needed to run a raid again, and the hashes that show whether it ran the same.

use std::{fmt, fmt::Write, path::Path, sync::Arc};

use super::{Plan, orders};
use crate::{
    level::Level,
    raid::{HASH_PERIOD, LAST_TICK, Raid, StateHash},
    rules::{Rules, Ticks},
    source::{Error, Node, Reader, Record, Source, quote},
};

const FORMAT: u32 = 1;

/// One recorded raid.
#[derive(Clone, Debug)]
pub struct Replay {
    level: Arc<Level>,
    seed: u64,
    plan: Plan,
    ticks: Ticks,
    /// The state after every [`HASH_PERIOD`], and then the last.
    hashes: Vec<StateHash>,
}

/// Where a rerun was first found to differ from its recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Divergence(pub Ticks);

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (tick, time) = (self.0.0, self.0);
        write!(
            out,
            "the raid differs from its recording at tick {tick} ({time}): the simulation or the file has changed"
        )
    }
}

impl Replay {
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

    /// How long it runs.
    pub fn ticks(&self) -> Ticks {
        self.ticks
    }

    /// The raid at tick 0, with all its orders to come.
    pub fn raid(&self) -> Result<Raid, Error> {
        let mut raid = Raid::recorded(self.level.clone(), self.seed)?;
        self.plan.give_to(&mut raid).map(|()| raid)
    }

    /// Compares a rerun, as far as it has got, with the recording.
    pub fn divergence(&self, rerun: &Raid) -> Option<Divergence> {
        let (last, periodic) = self.hashes.split_last()?;
        let first = rerun.hashes().iter().zip(periodic).position(|(now, then)| now != then);
        let at_end =
            (rerun.is_over() && rerun.now() < self.ticks) || (rerun.now() == self.ticks && rerun.hash() != *last);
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
        let keys = ["format", "title", "seed", "ticks", "orders", "hashes", "level", "rules"];
        let replay = match reader.root("a replay", FORMAT, &keys) {
            Some(root) => Self::read(&root, source.name())?,
            None => None,
        };
        Ok(reader.finish(replay)?.0)
    }

    fn read(root: &Record, name: &str) -> Result<Option<Self>, Error> {
        let embedded = |key| Some(Source::new(&format!("{name} (its {key})"), &root.need(key)?.string()?));
        let seed = root.need("seed").and_then(|node| node.int(0..=u64::MAX));
        let ticks = root.need("ticks").and_then(|node| node.int(0..=LAST_TICK.0)).map(Ticks);
        let hashes = root.need("hashes").and_then(|list| read_hashes(list, ticks));
        let (orders, title) = (root.need("orders"), root.get("title").and_then(Node::string));
        let Some((level, rules)) = embedded("level").zip(embedded("rules")) else { return Ok(None) };
        let mut level = Level::parse(&level, &Rules::parse(&rules)?)?;
        level.source =
            title.map_or(level.source.clone(), |title| Source::new(&format!("{title}.ron"), level.source.text()));
        let plan = orders.map(|list| Plan { orders: orders::read(list, &level, true) });
        let parts = seed.zip(ticks).zip(plan.zip(hashes));
        Ok(parts.map(|((seed, ticks), (plan, hashes))| Self { level: Arc::new(level), seed, plan, ticks, hashes }))
    }

    /// The text of its file.
    pub fn to_ron(&self) -> String {
        let (title, seed, ticks) = (quote(self.level.title()), self.seed, self.ticks.0);
        let mut text = format!(
            "(\n    format: {FORMAT},\n    title: {title},\n    seed: {seed},\n    ticks: {ticks},\n    orders: [\n"
        );
        for &order in &self.plan.orders {
            let _ = writeln!(text, "        {},", orders::print(order, &self.level.rules));
        }
        text += "    ],\n    hashes: [\n";
        for line in self.hashes.chunks(5) {
            let _ = writeln!(text, "       {}", line.iter().map(|hash| format!(" 0x{hash},")).collect::<String>());
        }
        let [level, rules] = [&self.level.source, &self.level.rules.source].map(|source| raw_string(source.text()));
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
