//! What one troop did, and why it changed its mind.

use super::{Route, changes::describe_changes, explain::building_name};
use crate::{
    lattice::{BuildingId, Point, Tile},
    raid::{Cause, Event, Goal, Raid, Side, Spell, Task, TroopId, TroopView},
    rules::{Effect, Ticks},
};

/// One line of a troop's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    /// How many ticks had run once it had happened.
    pub tick: Ticks,
    pub point: Point,
    pub text: String,
}

/// What a troop is set on.
#[derive(Clone, Copy, PartialEq)]
enum Intent {
    Building(Option<BuildingId>),
    Enemies,
    Patients,
    Flag(Point),
}

/// What it was last seen to be doing.
#[derive(Clone)]
struct Seen {
    intent: Intent,
    task: Task,
    spells: Vec<Spell>,
    is_frozen: bool,
}

/// Follows one troop through a raid.
pub struct TroopLog {
    pub id: TroopId,
    moments: Vec<Moment>,
    /// Each point that it reached, and when.
    trail: Vec<(Ticks, Point)>,
    seen: Option<Seen>,
    /// The latest tick that has been noted.
    until: Ticks,
}

/// The building that a troop attacks, or that its own route leads to.
pub(super) fn heading(troop: TroopView, raid: &Raid) -> Option<BuildingId> {
    let lookup = raid.lookup(raid.level().rules[troop.troop.kind].aim, troop.mover.point);
    troop.task.target().or_else(|| Route::of_troop(&lookup, troop, raid).target)
}

impl TroopLog {
    /// Starts from the raid as it is now.
    pub fn new(raid: &Raid, id: TroopId) -> Self {
        let mut log = Self { id, moments: Vec::new(), trail: Vec::new(), seen: None, until: raid.now() };
        log.resume(raid);
        log
    }

    /// Oldest first, and as far as the raid has ever been seen.
    pub fn moments(&self) -> &[Moment] {
        &self.moments
    }

    /// Where it has been by a tick.
    pub fn trail(&self, until: Ticks) -> Vec<Point> {
        self.trail.iter().take_while(|(tick, _)| *tick <= until).map(|&(_, point)| point).collect()
    }

    /// Goes on from the raid as it is now, after a jump to a tick that is no later than the last one seen.
    pub fn resume(&mut self, raid: &Raid) {
        self.seen = raid.troop(self.id).map(|troop| look(troop, raid, None));
    }

    /// Drops what a new order has made untrue.
    pub fn forget_after(&mut self, tick: Ticks) {
        self.moments.retain(|moment| moment.tick <= tick);
        self.trail.retain(|(reached, _)| *reached <= tick);
        self.until = self.until.min(tick);
    }

    /// Notes the raid's latest tick.
    pub fn observe(&mut self, raid: &Raid) {
        let troop = raid.troop(self.id);
        let before = self.seen.take();
        self.seen = troop.map(|troop| look(troop, raid, before.as_ref()));
        if raid.now() <= self.until {
            return;
        }
        self.until = raid.now();
        let (point, texts) = match (troop, &self.seen) {
            (Some(troop), Some(now)) => (troop.mover.point, news(before.as_ref(), now, *troop.side, raid)),
            _ => match raid.events().iter().find_map(|event| loss(event, self.id, raid)) {
                Some((point, text)) => (point, vec![text]),
                None => return,
            },
        };
        self.moments.extend(texts.into_iter().map(|text| Moment { tick: raid.now(), point, text }));
        if self.trail.last().is_none_or(|&(_, last)| last != point) {
            self.trail.push((raid.now(), point));
        }
    }
}

fn look(troop: TroopView, raid: &Raid, before: Option<&Seen>) -> Seen {
    let rules = &raid.level().rules;
    let has_terrain_changed = raid.events().iter().any(|event| matches!(event, Event::Terrain(_)));
    let intent = match (troop.pursuit.goal, before) {
        // Its route stays what it was for as long as it follows it.
        (Goal::Buildings, Some(&Seen { intent: intent @ Intent::Building(_), task, .. }))
            if task == *troop.task && !has_terrain_changed =>
        {
            intent
        }
        (Goal::Buildings, _) => Intent::Building(heading(troop, raid)),
        (Goal::Enemies { .. }, _) => Intent::Enemies,
        (Goal::Patients, _) => Intent::Patients,
        (Goal::Flag { at, .. }, _) => Intent::Flag(at),
    };
    let works_on_it = |spell: &&Spell| {
        let rule = &rules[spell.kind];
        *troop.side == Side::Attacker
            && rule.effects.iter().any(|it| !matches!(it, Effect::BridgeWalls | Effect::Rally))
            && troop.spot().distance_squared(spell.centre.into()) <= rule.radius.squared()
    };
    // A hero's spell moves, and is the same spell for all that.
    let spells =
        raid.spells().iter().filter(works_on_it).map(|&spell| Spell { centre: Point::default(), ..spell }).collect();
    Seen { intent, task: *troop.task, spells, is_frozen: troop.condition.is_frozen(raid.now()) }
}

fn news(before: Option<&Seen>, now: &Seen, side: Side, raid: &Raid) -> Vec<String> {
    let level = raid.level();
    let name = |id| building_name(id, &level.layout, &level.rules);
    let aim = |intent| match intent {
        Intent::Building(id) => id.map_or("no building".into(), name),
        Intent::Enemies if side == Side::Attacker => "the defenders".into(),
        Intent::Enemies => "the attackers".into(),
        Intent::Patients => "hurt troops".into(),
        Intent::Flag(at) => format!("the flag at point {at}"),
    };
    let mut texts = Vec::new();
    match before.map(|it| it.intent) {
        None => texts.push(format!("Enters, and goes for {}", aim(now.intent))),
        Some(old) if old == now.intent => {}
        Some(old) => {
            let cause = match (old, now.intent) {
                (_, Intent::Flag(_)) => Some("the flag called it".into()),
                (Intent::Flag(_), _) => Some("it has reached the flag, or that has ended".into()),
                (_, Intent::Enemies) => Some("one of them struck within 7 tiles".into()),
                (Intent::Enemies, _) => Some("none that it can hit is left, or has struck nearby for 8 seconds".into()),
                _ => describe_changes(raid),
            };
            texts.push(format!(
                "Turns from {} to {}{}",
                aim(old),
                aim(now.intent),
                cause.map(|it: String| format!(", because {it}")).unwrap_or_default()
            ));
        }
    }
    if before.is_none_or(|it| work(it.task) != work(now.task)) {
        texts.extend(work(now.task).map(|work| match work {
            Work::Building(id) => format!("Attacks {}", name(id)),
            Work::Wall(tile) => format!("Attacks the wall at tile {tile}, on its way to {}", aim(now.intent)),
            Work::Troop(id) if now.intent == Intent::Patients => format!("Heals troop {}", id.0),
            Work::Troop(id) => format!("Fights troop {}", id.0),
        }));
    }
    let (old_spells, was_frozen) = before.map_or((&[][..], false), |it| (&it.spells, it.is_frozen));
    for (verb, ours, others) in
        [("Comes under", &now.spells[..], old_spells), ("Is no longer under", old_spells, &now.spells)]
    {
        let title = |spell: &Spell| if spell.hero.is_some() { "'s ability" } else { " spell" };
        let changed = ours.iter().filter(|spell| !others.contains(spell));
        texts.extend(
            changed.map(|spell| format!("{verb} the {}{}", level.rules[spell.kind].label.noun(), title(spell))),
        );
    }
    if now.is_frozen != was_frozen {
        texts.push(if now.is_frozen { "Is frozen" } else { "Thaws" }.into());
    }
    texts
}

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Building(BuildingId),
    Wall(Tile),
    Troop(TroopId),
}

fn work(task: Task) -> Option<Work> {
    match task {
        Task::Attack { target } => Some(Work::Building(target)),
        Task::Breach { tile, .. } => Some(Work::Wall(tile)),
        other => other.troop().map(Work::Troop),
    }
}

fn loss(event: &Event, id: TroopId, raid: &Raid) -> Option<(Point, String)> {
    let &Event::TroopLost { troop, at, cause, is_thrown, .. } = event else { return None };
    let level = raid.level();
    let by = || match cause {
        Cause::Troop(other) => format!("{} {}", level.rules[other.kind].label.noun(), other.id.0),
        Cause::Building(id) => building_name(id, &level.layout, &level.rules),
        Cause::Spell(kind, _) => format!("the {} spell", level.rules[kind].label.noun()),
        Cause::Sandbox => "the sandbox".into(),
    };
    let text = || match cause {
        Cause::Troop(other) if other.id == id => "Blows itself up".into(),
        _ if is_thrown => format!("Is thrown out by {}", by()),
        _ => format!("Is killed by {}", by()),
    };
    (troop.id == id).then(|| (at.point(), text()))
}
