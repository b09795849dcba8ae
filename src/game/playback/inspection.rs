//! What the debugger needs noted at every tick: the changes to one field, and the doings of one troop.

use std::time::{Duration, Instant};

use super::Playback;
use crate::{
    field::Aim,
    inspect::{ChangeLog, TroopLog},
    raid::{Raid, TroopId},
    rules::Ticks,
};

pub struct Inspection {
    pub log: ChangeLog,
    pub troop: Option<TroopLog>,
}

impl Inspection {
    pub(super) fn new(raid: &Raid, aim: Aim, followed: Option<TroopId>) -> Self {
        Self { log: ChangeLog::new(raid, aim), troop: followed.map(|id| TroopLog::new(raid, id)) }
    }

    pub(super) fn observe(&mut self, raid: &Raid) {
        self.log.observe(raid);
        if let Some(troop) = &mut self.troop {
            troop.observe(raid);
        }
    }

    pub(super) fn resume(&mut self, raid: &Raid) {
        self.log.resume(raid);
        if let Some(troop) = &mut self.troop {
            troop.resume(raid);
        }
    }

    pub(super) fn forget_after(&mut self, tick: Ticks) {
        self.log.forget_after(tick);
        if let Some(troop) = &mut self.troop {
            troop.forget_after(tick);
        }
    }
}

/// The most ticks times troops that are run again, so that the debugger sees a raid from its start.
const MOST_RETRACED: u64 = 8_000_000;
/// How much of a frame a rerun may take.
const RETRACE_BUDGET: Duration = Duration::from_millis(10);

/// A second run of a raid from its start, a little in each frame, for the notes that were not taken the first time.
pub(super) struct Retrace {
    rerun: Raid,
    pub inspection: Inspection,
}

impl Retrace {
    pub fn new(raid: &Raid, aim: Aim, followed: Option<TroopId>) -> Option<Self> {
        let rerun = Raid::new(raid.level().clone(), raid.seed()).ok()?;
        Some(Self { inspection: Inspection::new(&rerun, aim, followed), rerun })
    }

    /// Returns whether it has reached `end`. It takes its orders from `raid` as it goes, since more may be given.
    pub fn run(&mut self, raid: &Raid, end: Ticks) -> bool {
        let start = Instant::now();
        let (done, to_come) = raid.orders();
        while self.rerun.now() < end && !self.rerun.is_over() {
            if start.elapsed() > RETRACE_BUDGET {
                return false;
            }
            let now = self.rerun.now();
            for &timed in done.iter().chain(to_come).skip(self.rerun.orders().0.len()).take_while(|it| it.tick <= now) {
                self.rerun.schedule(timed).expect("the raid accepted the same order");
            }
            self.rerun.step();
            self.inspection.observe(&self.rerun);
        }
        true
    }
}

impl Playback {
    pub fn inspection(&self) -> Option<&Inspection> {
        self.inspection.as_ref()
    }

    /// Has a field's changes and a troop's doings noted, from the start unless that would be a long wait.
    pub fn inspect(&mut self, wanted: Option<(Aim, Option<TroopId>)>) {
        if wanted == self.inspection.as_ref().map(|it| (it.log.aim(), it.troop.as_ref().map(|log| log.id))) {
            return;
        }
        self.inspection = wanted.map(|(aim, followed)| Inspection::new(&self.raid, aim, followed));
        let (columns, rows) = self.raid.level().layout.size.lattice();
        let army: u32 = self.raid.level().layout.army.iter().map(|squad| squad.count).sum();
        let work = u64::from(army.max(self.raid.troops_deployed())) + (columns * rows) as u64 / 16;
        self.retrace = wanted
            .filter(|_| u64::from(self.furthest.0) * work < MOST_RETRACED)
            .and_then(|(aim, followed)| Retrace::new(&self.raid, aim, followed));
    }

    /// Carries on with a [`Retrace`], and takes its notes once it has caught up.
    pub(super) fn catch_up(&mut self) {
        let Some(retrace) = &mut self.retrace else { return };
        if retrace.run(&self.raid, self.furthest)
            && let Some(Retrace { inspection, .. }) = self.retrace.take()
        {
            // It goes on from the latest change, so that the points which that changed are known.
            let (cursor, overrun) = (self.cursor(), self.overrun);
            let from = inspection.log.resume_point(self.raid.now());
            self.inspection = Some(inspection);
            self.leap_toward(from);
            self.run_toward(cursor);
            self.overrun = overrun;
        }
    }

    /// Whether the debugger's logs are still being filled in.
    pub fn is_retracing(&self) -> bool {
        self.retrace.is_some()
    }
}
