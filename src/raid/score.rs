//! Destruction, stars and the end of the raid.

use bevy::ecs::prelude::*;

use super::{Event, Side, Target, Task, combat::Battle, orders::Reserve, troops::Headcount};
use crate::{field::TerrainChanged, level::Layout, plugin::Map, rules::Ticks};

/// How long after loading the clock starts even if nothing has been deployed.
pub const LATEST_START: Ticks = Ticks::secs(3_600);
/// The last tick of the longest raid.
pub const LAST_TICK: Ticks = Ticks(LATEST_START.0 + Layout::LONGEST_TIME_LIMIT.0);

/// Why a raid is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// Every building has fallen.
    Razed,
    OutOfTime,
    /// The attacker has nothing left, in the raid or in reserve, that could destroy anything.
    OutOfTroops,
    Surrendered,
    /// Troops are left, but obstacles keep each of them from every building.
    CutOff,
}

/// How the raid stands.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Score {
    /// The buildings at the start, walls and traps aside.
    pub buildings: u32,
    /// How many of them have fallen.
    pub buildings_destroyed: u32,
    /// Whether a town hall has.
    pub town_hall_destroyed: bool,
    /// The wall tiles that have.
    pub walls_destroyed: u32,
    /// The tick of the first deployment.
    pub started_at: Option<Ticks>,
    /// Why it is over, if it is.
    pub ending: Option<Ending>,
    time_limit: Ticks,
    announced_stars: u8,
}

impl Score {
    pub(super) fn new(buildings: u32, time_limit: Ticks) -> Self {
        Self { buildings, time_limit, ..Self::default() }
    }

    /// The percentage of buildings destroyed, rounded down.
    pub fn destruction(&self) -> u32 {
        self.buildings_destroyed * 100 / self.buildings.max(1)
    }

    /// One each for half the buildings, the town hall and all the buildings.
    pub fn stars(&self) -> u8 {
        u8::from(self.destruction() >= 50) + u8::from(self.town_hall_destroyed) + u8::from(self.destruction() == 100)
    }

    /// What the clock shows when `now` ticks have run.
    pub fn time_left(&self, now: Ticks) -> Ticks {
        self.time_limit - (now - self.started_at.unwrap_or(LATEST_START).min(LATEST_START))
    }
}

/// Ends the tick.
pub(super) fn keep_score(
    mut score: ResMut<Score>,
    mut battle: ResMut<Battle>,
    headcount: Res<Headcount>,
    mut changes: ResMut<Messages<TerrainChanged>>,
    reserve: Res<Reserve>,
    map: Res<Map>,
    troops: Query<(&Side, &Task)>,
) {
    let Battle { now, journal, shots, .. } = &mut *battle;
    now.0 += 1;
    // An app would do this in its `First` schedule, which a raid does not run.
    changes.update();
    while score.announced_stars < score.stars() {
        score.announced_stars += 1;
        journal.note(Event::Star);
    }
    let attackers = Side::Attacker as usize;
    let has_no_more = reserve.strength == 0
        && !shots.iter().any(|shot| shot.side == Side::Attacker && !matches!(shot.target, Target::Troop(_)));
    let fighters = headcount.alive[attackers] - headcount.healers[attackers];
    let is_cut_off = || {
        let idle = troops.iter().filter(|&(side, task)| *side == Side::Attacker && *task == Task::Idle);
        idle.count() == fighters as usize
    };
    let may_be_cut_off = map.lands().is_some() && now.0.is_multiple_of(Ticks::PER_SECOND);
    let endings = [
        (score.buildings_destroyed == score.buildings, Ending::Razed),
        (reserve.surrendered, Ending::Surrendered),
        (score.time_left(*now) == Ticks(0), Ending::OutOfTime),
        (has_no_more && fighters == 0, Ending::OutOfTroops),
        (has_no_more && may_be_cut_off && is_cut_off(), Ending::CutOff),
    ];
    score.ending = endings.into_iter().find(|&(applies, _)| applies).map(|(_, ending)| ending);
    journal.events.extend(score.ending.map(Event::Ended));
}
