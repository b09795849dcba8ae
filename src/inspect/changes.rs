//! What each change of the terrain did to one field.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use super::{Distances, explain::building_name, history::heading};
use crate::{
    field::{Aim, FieldSet, TerrainChanged},
    lattice::{BuildingId, Point},
    raid::{Event, Goal, Raid, TroopId, TroopView},
    rules::Ticks,
};

/// With more troops times tiles across than this, following every route at each change would stall the window.
const MOST_FOLLOWED: usize = 1_000 * 44;

/// The changes of one tick.
#[derive(Clone, Debug)]
pub struct Change {
    /// How many ticks had run once it had happened.
    pub tick: Ticks,
    /// What happened, in words: "the wall at tile (5, 5) fell".
    pub cause: String,
    /// How many points got another value.
    pub points: usize,
    /// How long the field took to bring up to date.
    pub rebuild: Duration,
    /// The troops of any kind that then headed for another building than before; `None` if there were too many to follow.
    pub rerouted: Option<Vec<TroopId>>,
}

/// Follows one field through a raid. For wall breakers, that of the border's region.
pub struct ChangeLog {
    aim: Aim,
    /// The ticks that it has seen.
    since: Ticks,
    until: Ticks,
    /// Its own, so that it can time them: the simulation has no clock.
    fields: FieldSet,
    field: Distances,
    entries: Vec<Change>,
    latest: Vec<Point>,
    /// Where each troop that goes for buildings is heading.
    headings: Option<HashMap<TroopId, Option<BuildingId>>>,
}

impl ChangeLog {
    /// Starts from the raid as it is now.
    pub fn new(raid: &Raid, aim: Aim) -> Self {
        let fields = FieldSet::default();
        let field = Distances::of(fields.lookup(raid.terrain(), aim, Point::default(), raid.ties()).field);
        Self {
            aim,
            since: raid.now(),
            until: raid.now(),
            fields,
            field,
            entries: Vec::new(),
            latest: Vec::new(),
            headings: headings(raid, &HashMap::new()),
        }
    }

    /// Whose field it follows.
    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// The tick at which it was started.
    pub fn since(&self) -> Ticks {
        self.since
    }

    /// The latest tick from which a raid can be run on to `tick` with nothing missed, the latest change included.
    pub fn resume_point(&self, tick: Ticks) -> Ticks {
        let seen = tick.min(self.until);
        self.entries.iter().rfind(|change| change.tick <= seen).map_or(seen, |change| change.tick - Ticks(1))
    }

    /// Goes on from the raid as it is now, after a jump to a tick that is no later than the last one seen.
    pub fn resume(&mut self, raid: &Raid) {
        let Self { fields, field, latest, headings, .. } = Self::new(raid, self.aim);
        *self = Self { fields, field, latest, headings, entries: std::mem::take(&mut self.entries), ..*self };
        if raid.now() < self.since {
            self.since = raid.now();
            self.forget_after(raid.now());
        }
    }

    /// Drops what a new order has made untrue.
    pub fn forget_after(&mut self, tick: Ticks) {
        self.entries.retain(|change| change.tick <= tick);
        self.until = self.until.min(tick);
    }

    /// Every change, oldest first.
    pub fn entries(&self) -> &[Change] {
        &self.entries
    }

    /// The points that the latest change gave another value.
    pub fn latest_points(&self) -> &[Point] {
        &self.latest
    }

    /// Notes what the raid's latest tick changed, if anything.
    pub fn observe(&mut self, raid: &Raid) {
        let is_new = raid.now() > self.until;
        self.until = self.until.max(raid.now());
        let changes =
            raid.events().iter().filter_map(|event| if let Event::Terrain(it) = event { Some(*it) } else { None });
        let Some(cause) = describe_changes(raid) else {
            self.headings = headings(raid, &self.headings.take().unwrap_or_default());
            return;
        };
        let before = std::mem::replace(&mut self.headings, headings(raid, &HashMap::new()));
        let rerouted = before.zip(self.headings.as_ref()).map(|(before, now)| {
            let has_turned = |&(id, heading): &(&TroopId, &Option<_>)| {
                heading.is_some() && before.get(id).is_some_and(|old| old != heading)
            };
            let mut troops: Vec<_> = now.iter().filter(has_turned).map(|(&id, _)| id).collect();
            troops.sort_unstable();
            troops
        });
        let start = Instant::now();
        changes.for_each(|change| self.fields.note(change));
        let lookup = self.fields.lookup(raid.terrain(), self.aim, Point::default(), raid.ties());
        let rebuild = start.elapsed();
        let field = Distances::of(lookup.field);
        self.latest = self.field.changes(&field).collect();
        self.field = field;
        if is_new {
            self.entries.push(Change { tick: raid.now(), cause, points: self.latest.len(), rebuild, rerouted });
        }
    }
}

/// Where each troop is heading, taking from `known` those that are on their way.
fn headings(raid: &Raid, known: &HashMap<TroopId, Option<BuildingId>>) -> Option<HashMap<TroopId, Option<BuildingId>>> {
    let size = raid.level().layout.size;
    let few_enough = raid.troops().nth(MOST_FOLLOWED / size.width.max(size.height).max(44) as usize).is_none();
    let troops = raid.troops().filter(|troop| troop.pursuit.goal == Goal::Buildings);
    let entry = |troop: TroopView| {
        let known = known.get(&troop.troop.id).filter(|_| troop.task.target().is_none());
        (troop.troop.id, known.copied().unwrap_or_else(|| heading(troop, raid)))
    };
    few_enough.then(|| troops.map(entry).collect())
}

/// The changes of terrain in the raid's latest tick, if there were any.
pub(super) fn describe_changes(raid: &Raid) -> Option<String> {
    let mut changes =
        raid.events().iter().filter_map(|event| if let Event::Terrain(it) = event { Some(*it) } else { None });
    let first = describe(changes.next()?, raid);
    Some(match (changes.next(), changes.count()) {
        (None, _) => first,
        (Some(second), 0) => format!("{first} and {}", describe(second, raid)),
        (Some(_), more) => format!("{first}, with {} more changes", more + 1),
    })
}

fn describe(change: TerrainChanged, raid: &Raid) -> String {
    match change {
        TerrainChanged::BuildingFell(it) => {
            format!("{} fell", building_name(it.id, &raid.level().layout, &raid.level().rules))
        }
        TerrainChanged::WallFell(tile) => format!("the wall at tile {tile} fell"),
        TerrainChanged::JumpStarted(point, _) => format!("a jump started at point {point}"),
        TerrainChanged::JumpEnded(point) => format!("the jump at point {point} ended"),
        TerrainChanged::WallRaised(tile) => format!("a wall went up at tile {tile}"),
        TerrainChanged::WallCostSet => "the wall cost changed".into(),
        TerrainChanged::Replaced => "the map was replaced".into(),
    }
}
