//! What the debugger needs noted at every tick: the changes to one field, and the trail of one troop.

use crate::{
    field::Aim,
    inspect::ChangeLog,
    lattice::Point,
    raid::{Raid, TroopId},
    rules::Ticks,
};

pub struct Inspection {
    pub log: ChangeLog,
    pub followed: Option<TroopId>,
    /// Each point that the troop reached, and when.
    trail: Vec<(Ticks, Point)>,
}

impl Inspection {
    pub(super) fn new(raid: &Raid, aim: Aim, followed: Option<TroopId>) -> Self {
        Self { log: ChangeLog::new(raid, aim), followed, trail: Vec::new() }
    }

    /// Where the followed troop has been by a tick.
    pub fn trail(&self, until: Ticks) -> Vec<Point> {
        self.trail.iter().take_while(|(tick, _)| *tick <= until).map(|&(_, point)| point).collect()
    }

    pub(super) fn observe(&mut self, raid: &Raid) {
        self.log.observe(raid);
        let Some(point) = self.followed.and_then(|id| raid.troop(id)).map(|troop| troop.mover.point) else { return };
        if self.trail.last().is_none_or(|&(tick, last)| tick < raid.now() && last != point) {
            self.trail.push((raid.now(), point));
        }
    }

    pub(super) fn forget_after(&mut self, tick: Ticks) {
        self.log.forget_after(tick);
        self.trail.retain(|(reached, _)| *reached <= tick);
    }
}
