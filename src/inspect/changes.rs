//! What each change of the terrain did to one field.

use std::time::{Duration, Instant};

use super::{Distances, explain::name};
use crate::{
    field::Aim,
    lattice::Point,
    raid::{Event, Raid, TerrainChanged},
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
    /// How long the field took to rebuild.
    pub rebuild: Duration,
}

/// Follows one field through a raid. For wall breakers, that of the border's region.
pub struct ChangeLog {
    aim: Aim,
    since: Ticks,
    field: Distances,
    entries: Vec<Change>,
    latest: Vec<Point>,
}

impl ChangeLog {
    /// Starts from the raid as it is now.
    pub fn new(raid: &mut Raid, aim: Aim) -> Self {
        let field = raid.with_lookup(aim, Point::default(), |lookup, _| Distances::of(lookup.field));
        Self { aim, since: raid.now(), field, entries: Vec::new(), latest: Vec::new() }
    }

    /// Whose field it follows.
    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// The tick at which it was started.
    pub fn since(&self) -> Ticks {
        self.since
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
    pub fn observe(&mut self, raid: &mut Raid) {
        let changes =
            raid.events().iter().filter_map(|event| if let Event::Terrain(it) = event { Some(*it) } else { None });
        let Some(first) = changes.clone().next() else { return };
        let cause = match changes.count() - 1 {
            0 => describe(first, raid),
            more => format!("{}, and {more} more", describe(first, raid)),
        };
        // The simulation has no clock, so the same rebuild is run once more here and timed.
        let (field, rebuild) = raid.with_fields(|set, raid| {
            set.invalidate_aim(self.aim);
            let start = Instant::now();
            let lookup = set.lookup(raid.terrain(), self.aim, Point::default(), raid.ties());
            let rebuild = start.elapsed();
            (Distances::of(lookup.field), rebuild)
        });
        self.latest = self.field.changes(&field).collect();
        self.field = field;
        self.entries.push(Change { tick: raid.now(), cause, points: self.latest.len(), rebuild });
    }
}

fn describe(change: TerrainChanged, raid: &Raid) -> String {
    match change {
        TerrainChanged::BuildingFell(id) => {
            format!("T{} fell", &name(id, &raid.level().layout, &raid.level().rules)[1..])
        }
        TerrainChanged::WallFell(tile) => format!("The wall at {tile} fell"),
        TerrainChanged::JumpStarted(point) => format!("A jump started at point {point}"),
        TerrainChanged::JumpEnded(point) => format!("The jump at point {point} ended"),
        TerrainChanged::WallRaised(tile) => format!("A wall went up at {tile}"),
        TerrainChanged::WallCostSet => "The wall cost changed".into(),
    }
}
