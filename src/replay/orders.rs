//! The list of orders that plans and replays share.

use super::Plan;
use crate::{
    lattice::{Point, Tile},
    level::{Level, Squad},
    raid::{LAST_TICK, LATEST_START, Ledger, Order, Refusal, Timed},
    rules::{Grade, Rules, Ticks, Unit, read_grade, read_wall_cost},
    source::{Node, Record, quote},
};

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Deploy,
    Ability,
    Surrender,
    StandDown,
    Drop,
    SetWallCost,
    RaiseWall,
    KnockDown,
}

/// The first three are all that a plan may hold.
const VERBS: [(&str, Verb); 8] = [
    ("Deploy", Verb::Deploy),
    ("Ability", Verb::Ability),
    ("Surrender", Verb::Surrender),
    ("StandDown", Verb::StandDown),
    ("Drop", Verb::Drop),
    ("SetWallCost", Verb::SetWallCost),
    ("RaiseWall", Verb::RaiseWall),
    ("KnockDown", Verb::KnockDown),
];

/// Reads and checks a list of orders, and sorts it by time.
pub(super) fn read(list: Node, level: &Level, is_replay: bool) -> Plan {
    let (verbs, latest) = if is_replay { (&VERBS[..], LAST_TICK) } else { (&VERBS[..3], LATEST_START) };
    let record = |(place, entry): (usize, _)| {
        let verb =
            if Node::name(entry).is_empty() { Verb::Deploy } else { entry.variant("order", verbs.iter().copied())? };
        Some((place, verb, entry.record(verb.keys())?))
    };
    let mut records: Vec<_> = list.list().into_iter().enumerate().filter_map(record).collect();
    // Orders that name a level have the first claim on it, and an ability is checked against the deployments.
    records.sort_by_key(|(_, verb, record)| (*verb == Verb::Ability, record.get("level").is_none()));
    // A replay's level holds the army that was chosen.
    let choices = if is_replay || level.layout.housing.is_none() { Vec::new() } else { level.layout.choices() };
    let mut reading =
        Reading { level, latest, choices, has_chosen: false, ledger: Ledger::new(level), orders: Vec::new() };
    records.iter().for_each(|(place, verb, record)| _ = reading.entry(*place, *verb, record));
    reading.orders.sort_by_key(|&(place, timed)| (timed.tick, place));
    let mut army = Vec::new();
    for &(place, timed) in reading.orders.iter().filter(|_| reading.has_chosen) {
        let Order::Deploy(squad, _) = timed.order else { continue };
        let room = level.layout.room_for(squad.unit, &army, &level.rules);
        if let Some((.., record)) = records.iter().find(|(other, ..)| squad.count > room && *other == place) {
            let problem =
                record.node.problem(format!("an army chosen for this plan has room for only {room} more of these"));
            record
                .node
                .reject::<()>(problem.help(format!("the level's `housing` is {}", level.layout.housing.unwrap_or(0))));
            break;
        }
        squad.join(&mut army);
    }
    Plan { orders: reading.orders.into_iter().map(|(_, timed)| timed).collect() }
}

impl Verb {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Deploy | Self::Drop => &["time", "kind", "point", "count", "level"],
            Self::Ability => &["time", "kind"],
            Self::Surrender | Self::StandDown => &["time"],
            Self::SetWallCost => &["time", "cost"],
            Self::RaiseWall => &["time", "at", "level"],
            Self::KnockDown => &["time", "at"],
        }
    }
}

struct Reading<'a> {
    level: &'a Level,
    latest: Ticks,
    /// What may be taken on when the level's own army runs short, and whether any has been.
    choices: Vec<Squad>,
    has_chosen: bool,
    ledger: Ledger,
    /// Each with its place in the file.
    orders: Vec<(usize, Timed)>,
}

impl Reading<'_> {
    fn entry(&mut self, place: usize, verb: Verb, record: &Record) -> Option<()> {
        let tick =
            record.need("time").and_then(|node| node.number(0.0..=self.latest.seconds())).map(Ticks::from_seconds);
        let tile = || record.need("at")?.pair(0..=i16::MAX.into()).map(|(x, y)| Tile::new(x, y));
        let orders = match verb {
            Verb::Deploy | Verb::Drop => self.deployments(record, verb)?,
            Verb::Ability => vec![self.ability(record, (tick?, place))?],
            Verb::Surrender => vec![Order::Surrender],
            Verb::StandDown => vec![Order::StandDown],
            Verb::SetWallCost => vec![Order::SetWallCost(record.or("cost", None, |it| read_wall_cost(it).map(Some))?)],
            Verb::RaiseWall => {
                vec![tile().zip(read_grade(record)).map(|(tile, grade)| Order::RaiseWall(tile, grade))?]
            }
            Verb::KnockDown => vec![Order::KnockDown(tile()?)],
        };
        for order in orders {
            if let Err(refusal) = self.ledger.book(order) {
                return self.refuse(record, refusal);
            }
            self.orders.push((place, Timed { tick: tick?, order }));
        }
        Some(())
    }

    /// `when` is its tick and its place in the file.
    fn ability(&self, record: &Record, when: (Ticks, usize)) -> Option<Order> {
        let rules = &self.level.rules;
        let node = record.need("kind")?;
        let kind = node.choice(rules.troop_names())?;
        let noun = rules[kind].label.noun();
        let brings_hero = |&(place, Timed { tick, order }): &(usize, Timed)| {
            matches!(order, Order::Deploy(squad, _) | Order::Drop(squad, _) if squad.unit == Unit::Troop(kind))
                && (tick, place) < when
        };
        if rules[kind].ability.is_none() {
            node.fail(format!("the {noun} is not a hero, and has no ability"))
        } else if !self.orders.iter().any(brings_hero) {
            record.need("time")?.fail(format!("no order deploys the {noun} before this"))
        } else if !self.ledger.has_ability(kind) {
            record.node.fail(Refusal::NoAbility.to_string())
        } else {
            Some(Order::Ability(kind))
        }
    }

    /// A deployment that names no level draws on the highest level first.
    fn deployments(&mut self, record: &Record, verb: Verb) -> Option<Vec<Order>> {
        let unit = record.need("kind").and_then(|node| node.choice(self.level.rules.unit_names()));
        let point = record.need("point").and_then(|node| node.pair(0..=i16::MAX.into()));
        let count = record.or("count", 1, |node| node.int(1..=u32::MAX));
        let grade = read_grade(record);
        let unit = unit?;
        let (x, y) = point?;
        let count = count?;
        let grade = grade?;
        if verb == Verb::Drop {
            return Some(vec![Order::Drop(Squad { unit, grade, count }, Point::new(x, y))]);
        }
        let grades = if record.get("level").is_some() { &[grade][..] } else { &Grade::ALL };
        let held = grades.iter().map(|&grade| self.ledger.unspent(unit, grade)).fold(0, u32::saturating_add);
        let offered = self.choices.iter().filter(|card| card.unit == unit && grades.contains(&card.grade));
        if let Some(&card) = offered.max_by_key(|card| card.grade).filter(|_| held < count) {
            self.ledger.enlist(Squad { count: count - held, ..card });
            self.has_chosen = true;
        }
        let mut wanted = count;
        let squads = grades.iter().rev().map(|&grade| {
            let count = self.ledger.unspent(unit, grade).min(wanted);
            wanted -= count;
            Squad { unit, grade, count }
        });
        let orders =
            squads.filter(|squad| squad.count > 0).map(|squad| Order::Deploy(squad, Point::new(x, y))).collect();
        if wanted > 0 { self.refuse(record, Refusal::TooFew(count - wanted)) } else { Some(orders) }
    }

    fn refuse<T>(&self, record: &Record, refusal: Refusal) -> Option<T> {
        let (columns, rows) = self.level.layout.size.lattice();
        let (key, help) = match refusal {
            Refusal::OffMap => {
                ("point", format!("points run from (0, 0) to ({}, {}), two to a tile", columns - 1, rows - 1))
            }
            Refusal::Forbidden(point, _) => {
                let zone = self.ledger.zone();
                let nearest = zone.nearest(point, 16).map(|it| format!("the nearest point allowed is {it}"));
                let any = || zone.points().next().map(|it| format!("one point that is allowed is {it}"));
                ("point", nearest.or_else(any).unwrap_or("the level allows no point".into()))
            }
            _ => ("count", format!("the army is that of {}", self.level.source.name())),
        };
        let node = record.get(key).unwrap_or(record.node);
        node.reject(node.problem(refusal.to_string()).help(help))
    }
}

/// One order as a line of a file.
pub(super) fn print(Timed { tick, order }: Timed, rules: &Rules) -> String {
    let squad = |Squad { unit, grade, count }, point: Point| {
        format!(", kind: {}, point: {point}, count: {count}, level: {grade}", quote(&rules[unit].name))
    };
    let (verb, rest) = match order {
        Order::Deploy(it, point) => ("", squad(it, point)),
        Order::Drop(it, point) => ("Drop", squad(it, point)),
        Order::Ability(kind) => ("Ability", format!(", kind: {}", quote(&rules[kind].label.name))),
        Order::Surrender => ("Surrender", String::new()),
        Order::StandDown => ("StandDown", String::new()),
        Order::SetWallCost(cost) => ("SetWallCost", cost.map(|cost| format!(", cost: {cost}")).unwrap_or_default()),
        Order::RaiseWall(tile, grade) => ("RaiseWall", format!(", at: {tile}, level: {grade}")),
        Order::KnockDown(tile) => ("KnockDown", format!(", at: {tile}")),
    };
    format!("{verb}(time: {:.2}{rest})", tick.seconds())
}
