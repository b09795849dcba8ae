//! Raids the level in the background after each change, refining as it goes. The window never waits for it.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use crate::{
    analysis::{Batch, Findings, Heat, Search, Solved},
    game::messages::Background,
    lattice::{Grid, Point, WallCost},
    level::{Document, Draft, Level, Lint},
    replay::{Plan, Replay, solution_faults},
    source::{Error, Problem},
};

pub(super) const RAIDS: u32 = 1_000;
/// Each search starts from the plan of the one before, and the first from that of the layout before.
const EFFORTS: [u32; 4] = [80, 400, 1_500, Search::USUAL_EFFORT];
/// The careless raids that have been run before each search.
const RAIDS_BEFORE: [u32; 4] = [32, 200, RAIDS, RAIDS];
/// A stroke is usually not over sooner than this.
const SETTLING: Duration = Duration::from_millis(200);
/// Fewer raids than this are not worth comparing the next layout with.
const COMPARABLE: u32 = 24;

/// What is known so far about one layout.
pub(super) struct Verdict {
    pub findings: Findings,
    /// By [`Heat`].
    pub heats: [Arc<Grid<Point, f32>>; 3],
}

/// The best attack found so far on one layout.
pub(super) struct BestAttack {
    pub results: Solved,
    pub replay: Replay,
    pub plan: Plan,
}

/// What a job has to say.
#[derive(Clone, Default)]
pub(super) struct News {
    pub warnings: Arc<Vec<String>>,
    /// Where troops could be deployed inside the walls.
    pub yards: Arc<Vec<Point>>,
    /// Once the solution has been run: why it fails, if it does.
    pub solution_faults: Option<Arc<Vec<String>>>,
    pub verdict: Option<Arc<Verdict>>,
    pub best: Option<Arc<BestAttack>>,
    pub is_done: bool,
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
    /// The latest best plan, on this layout or an earlier one.
    plan: Option<Plan>,
    /// The job, and the revision and the setting of `is_on` that it is for.
    job: Option<(Arc<Job>, (u64, bool))>,
}

impl Analyst {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, previous: None, plan: None, job: None }
    }

    pub fn news(&self) -> News {
        self.job.as_ref().and_then(|(job, _)| job.news.lock().ok().map(|news| news.clone())).unwrap_or_default()
    }

    /// Stops an unfinished job. It starts afresh when the editor next shows.
    pub fn pause(&mut self) {
        let is_done = self.news().is_done;
        self.plan = self.news().best.map(|best| best.plan.clone()).or(self.plan.take());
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
        let is_on = self.is_on;
        let plan = self.plan.clone();
        let settled = Instant::now() + SETTLING;
        self.job = Some((job.clone(), wanted));
        background.spawn(move |background| {
            std::thread::sleep(settled.saturating_duration_since(Instant::now()));
            if let Err(error) = job.run(&draft, wall_cost, is_on, plan, background) {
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
        is_on: bool,
        mut plan: Option<Plan>,
        background: &Background,
    ) -> Result<(), Error> {
        if self.is_stopped() {
            return Ok(());
        }
        let level = draft.level()?.with_wall_cost(wall_cost)?;
        let (level, report) = Level::check(&level.source, &level.rules)?;
        let level = Arc::new(level);
        let messages = |problems: &[Problem]| Arc::new(problems.iter().map(|it| it.message().to_owned()).collect());
        let marks_yards = !level.layout.allow.contains(&Lint::OpenYard);
        let yards = if marks_yards { level.layout.yard_points(&level.rules) } else { Vec::new() };
        self.tell(background, |news| {
            news.warnings = messages(report.problems());
            news.yards = Arc::new(yards);
        });
        let faults = messages(&solution_faults(&level));
        self.tell(background, |news| news.solution_faults = Some(faults));
        if !is_on {
            return Ok(());
        }
        let mut batch = Batch::new(level.clone(), 0);
        for (seed, (effort, raids)) in (0..).zip(EFFORTS.into_iter().zip(RAIDS_BEFORE)) {
            while batch.raids() < raids && !self.is_stopped() {
                let done = batch.raids();
                batch.run(done..(done + done.clamp(4, 100)).min(raids), || (), || self.is_stopped())?;
                let verdict =
                    Verdict { findings: batch.findings(), heats: Heat::ALL.map(|heat| Arc::new(batch.heat(heat))) };
                self.tell(background, |news| news.verdict = Some(Arc::new(verdict)));
            }
            if self.is_stopped() {
                return Ok(());
            }
            let solution =
                Search { effort, seed, start: plan.take(), ..Search::default() }.run(&level, |_| !self.is_stopped())?;
            let best = BestAttack { results: solution.results, replay: solution.replay(&level)?, plan: solution.plan };
            plan = Some(best.plan.clone());
            self.tell(background, |news| news.best = Some(Arc::new(best)));
        }
        self.tell(background, |news| news.is_done = true);
        Ok(())
    }
}
