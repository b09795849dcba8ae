//! Raids the level in the background after each change, refining as it goes. The window never waits for it.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use crate::{
    analysis::{Batch, Findings, Heat},
    game::messages::Background,
    lattice::{Grid, Point, WallCost},
    level::{Document, Draft, Level},
    replay::Replay,
    source::Error,
};

pub(super) const RAIDS: u32 = 1_000;
/// A stroke is usually not over sooner than this.
const SETTLING: Duration = Duration::from_millis(200);
/// Fewer raids than this are not worth comparing the next layout with.
const COMPARABLE: u32 = 24;

/// What is known so far about one layout.
pub(super) struct Verdict {
    pub findings: Findings,
    /// By [`Heat`].
    pub heats: [Arc<Grid<Point, f32>>; 3],
    pub best: Replay,
}

/// What a job has to say.
#[derive(Clone, Default)]
pub(super) struct News {
    pub warnings: Arc<Vec<String>>,
    pub verdict: Option<Arc<Verdict>>,
    pub error: Option<Error>,
}

#[derive(Default)]
struct Job {
    stop: AtomicBool,
    news: Mutex<News>,
}

pub(super) struct Analyst {
    pub is_on: bool,
    /// The findings on the layout before this one.
    pub previous: Option<Findings>,
    /// The job, and the revision and the setting of `is_on` that it is for.
    job: Option<(Arc<Job>, (u64, bool))>,
}

impl Default for Analyst {
    fn default() -> Self {
        Self { is_on: true, previous: None, job: None }
    }
}

impl Analyst {
    pub fn news(&self) -> News {
        self.job.as_ref().and_then(|(job, _)| job.news.lock().ok().map(|news| news.clone())).unwrap_or_default()
    }

    /// Stops an unfinished job. It starts afresh when the editor next shows.
    pub fn pause(&mut self) {
        let is_done = self.news().verdict.is_some_and(|it| it.findings.raids == RAIDS);
        if let Some((job, _)) = self.job.take_if(|_| !is_done) {
            job.stop.store(true, Ordering::Relaxed);
        }
    }

    /// Starts again if the layout has changed.
    pub fn follow(&mut self, document: &Document, wall_cost: Option<WallCost>, background: &Background) {
        let wanted = (document.revision(), self.is_on);
        if self.job.as_ref().is_some_and(|(_, made_for)| *made_for == wanted) {
            return;
        }
        let finished = self.news().verdict.filter(|it| it.findings.raids >= COMPARABLE);
        self.previous = finished.map(|it| it.findings.clone()).or(self.previous.take());
        self.pause();
        let job = Arc::new(Job::default());
        let draft = document.draft().clone();
        let raids = if self.is_on { RAIDS } else { 0 };
        let settled = Instant::now() + SETTLING;
        self.job = Some((job.clone(), wanted));
        background.spawn(move |background| {
            std::thread::sleep(settled.saturating_duration_since(Instant::now()));
            if let Err(error) = job.run(&draft, wall_cost, raids, background) {
                job.tell(background, |news| news.error = Some(error));
            }
        });
    }
}

impl Drop for Analyst {
    fn drop(&mut self) {
        self.pause();
    }
}

impl Job {
    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn tell(&self, background: &Background, change: impl FnOnce(&mut News)) {
        let _ = self.news.lock().map(|mut news| change(&mut news));
        background.wake();
    }

    fn run(
        &self,
        draft: &Draft,
        wall_cost: Option<WallCost>,
        raids: u32,
        background: &Background,
    ) -> Result<(), Error> {
        if self.is_stopped() {
            return Ok(());
        }
        let level = draft.level()?.with_wall_cost(wall_cost)?;
        let (level, report) = Level::check(&level.source, &level.rules)?;
        self.tell(background, |news| {
            news.warnings = Arc::new(report.problems().iter().map(|it| it.message().to_owned()).collect())
        });
        let (mut batch, mut shown) = (Batch::new(Arc::new(level), 0), None::<Arc<Verdict>>);
        while batch.raids() < raids {
            let done = batch.raids();
            batch.run(done..(done + done.clamp(4, 100)).min(raids), || (), || self.is_stopped())?;
            if self.is_stopped() {
                break;
            }
            let findings = batch.findings();
            let known = shown.as_ref().filter(|it| it.findings.best == findings.best).map(|it| it.best.clone());
            let best = known.map_or_else(|| batch.best_replay(), Ok)?;
            shown = Some(Arc::new(Verdict { findings, heats: Heat::ALL.map(|heat| Arc::new(batch.heat(heat))), best }));
            self.tell(background, |news| news.verdict = shown.clone());
        }
        Ok(())
    }
}
