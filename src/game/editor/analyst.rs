//! Raids the level in the background after each change, refining as it goes. The window never waits for it.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use crate::{
    analysis::{Batch, Findings, Heat},
    game::shell::Waker,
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
    waker: Waker,
}

impl Analyst {
    pub fn new(waker: Waker) -> Self {
        Self { is_on: true, previous: None, job: None, waker }
    }

    pub fn news(&self) -> News {
        self.job.as_ref().and_then(|(job, _)| job.news.lock().ok().map(|news| news.clone())).unwrap_or_default()
    }

    /// Stops an unfinished job. It starts afresh when the editor next shows.
    pub fn pause(&mut self) {
        let is_done = self.news().verdict.is_some_and(|it| it.findings.raids == RAIDS);
        self.job.take_if(|_| !is_done).into_iter().for_each(|(job, _)| job.stop.store(true, Ordering::Relaxed));
    }

    /// Starts again if the layout has changed.
    pub fn follow(&mut self, document: &Document, wall_cost: Option<WallCost>) {
        let wanted = (document.revision(), self.is_on);
        if self.job.as_ref().is_some_and(|(_, made_for)| *made_for == wanted) {
            return;
        }
        let finished = self.news().verdict.filter(|it| it.findings.raids >= COMPARABLE);
        self.previous = finished.map(|it| it.findings.clone()).or(self.previous.take());
        self.pause();
        let (job, draft, waker) = (Arc::new(Job::default()), document.draft().clone(), self.waker.clone());
        self.job = Some((job.clone(), wanted));
        std::thread::spawn(move || {
            std::thread::sleep(SETTLING);
            if let Err(error) = job.run(&draft, wall_cost, if wanted.1 { RAIDS } else { 0 }, &waker) {
                job.tell(&waker, |news| news.error = Some(error));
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

    fn tell(&self, waker: &Waker, change: impl FnOnce(&mut News)) {
        let _ = self.news.lock().map(|mut news| change(&mut news));
        waker.wake();
    }

    fn run(&self, draft: &Draft, wall_cost: Option<WallCost>, raids: u32, waker: &Waker) -> Result<(), Error> {
        if self.is_stopped() {
            return Ok(());
        }
        let level = draft.level()?.with_wall_cost(wall_cost)?;
        let (level, report) = Level::check(&level.source, &level.rules)?;
        self.tell(waker, |news| {
            news.warnings = Arc::new(report.problems().iter().map(|it| it.message().to_owned()).collect())
        });
        // One core is left to the window.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|cause| Error::new(cause.to_string()))?;
        let (mut batch, mut shown) = (Batch::new(Arc::new(level), 0), None::<Arc<Verdict>>);
        while batch.raids() < raids {
            let done = batch.raids();
            pool.install(|| batch.run(done..(done + done.clamp(4, 100)).min(raids), || (), || self.is_stopped()))?;
            if self.is_stopped() {
                break;
            }
            let findings = batch.findings();
            let known = shown.as_ref().filter(|it| it.findings.best == findings.best).map(|it| it.best.clone());
            let best = known.map_or_else(|| batch.best_replay(), Ok)?;
            shown = Some(Arc::new(Verdict { findings, heats: Heat::ALL.map(|heat| Arc::new(batch.heat(heat))), best }));
            self.tell(waker, |news| news.verdict = shown.clone());
        }
        Ok(())
    }
}
