//! What the debugger needs noted at every tick: the changes to one field, and the doings of one troop.

use std::time::{Duration, Instant};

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
