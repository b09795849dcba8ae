//! What each change of the terrain did to one field.

use std::time::{Duration, Instant};

use super::{Distances, explain::name};
use crate::{
    field::{Aim, FieldSet, TerrainChanged},
    lattice::Point,
    raid::{Event, Raid},
    rules::Ticks,
};

/// The changes of one tick.
#[derive(Clone, Debug)]
pub struct Change {
    /// How many ticks had run once it had happened.
    pub tick: Ticks,
    /// What happened, in words.
    pub cause: String,
    /// How many points got another value.
    pub points: usize,
    /// How long the field took to bring up to date.
    pub rebuild: Duration,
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
}

impl ChangeLog {
    /// Starts from the raid as it is now.
    pub fn new(raid: &Raid, aim: Aim) -> Self {
        let fields = FieldSet::default();
        let field = Distances::of(fields.lookup(raid.terrain(), aim, Point::default(), raid.ties()).field);
        Self { aim, since: raid.now(), until: raid.now(), fields, field, entries: Vec::new(), latest: Vec::new() }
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
        let Self { fields, field, latest, .. } = Self::new(raid, self.aim);
        *self = Self { fields, field, latest, entries: std::mem::take(&mut self.entries), ..*self };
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
        let Some(first) = changes.clone().next() else { return };
        let cause = match changes.clone().count() - 1 {
            0 => describe(first, raid),
            more => format!("{}, and {more} more", describe(first, raid)),
        };
        let start = Instant::now();
        changes.for_each(|change| self.fields.note(change));
        let lookup = self.fields.lookup(raid.terrain(), self.aim, Point::default(), raid.ties());
        let rebuild = start.elapsed();
        let field = Distances::of(lookup.field);
        self.latest = self.field.changes(&field).collect();
        self.field = field;
        if is_new {
            self.entries.push(Change { tick: raid.now(), cause, points: self.latest.len(), rebuild });
        }
    }
}

fn describe(change: TerrainChanged, raid: &Raid) -> String {
    match change {
        TerrainChanged::BuildingFell(building) => {
            format!("T{} fell", &name(building.id, &raid.level().layout, &raid.level().rules)[1..])
        }
        TerrainChanged::WallFell(tile) => format!("The wall at {tile} fell"),
        TerrainChanged::JumpStarted(point, _) => format!("A jump started at point {point}"),
        TerrainChanged::JumpEnded(point) => format!("The jump at point {point} ended"),
        TerrainChanged::WallRaised(tile) => format!("A wall went up at {tile}"),
        TerrainChanged::WallCostSet => "The wall cost changed".into(),
        TerrainChanged::Replaced => "The map was replaced".into(),
    }
}
