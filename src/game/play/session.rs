//! One sitting with a raid: its clock, going back and forth in it, and what is kept when it ends.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use super::{Quarry, Request, debugger::Debugger, map::Hand};
use crate::{
    game::{
        scene::{Effects, Motion, Turf, View},
        shell::{Screen, Shell, Waker, Watch},
    },
    level::campaign,
    raid::{Event, Order, Raid, Refusal, Timed},
    replay::{Divergence, Replay},
    rules::Ticks,
    source::Error,
};

pub(super) const SPEEDS: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
/// A frame stops running ticks after this long, so a raid too big for the machine slows down instead of freezing.
const TICK_BUDGET: Duration = Duration::from_millis(40);
/// A seek that takes longer than this goes on in the next frame.
const SEEK_BUDGET: Duration = Duration::from_millis(150);
/// Ticks that effects play on for after the raid has ended.
pub(super) const AFTERGLOW: f32 = 80.0;

pub(super) enum Mode {
    Playing { request: Request, watches: Vec<Watch> },
    Watching { replay: Replay, divergence: Arc<OnceLock<Divergence>> },
}

#[derive(bevy::prelude::Resource)]
pub struct Session {
    pub(super) raid: Raid,
    pub(super) mode: Mode,
    /// The orders that it was started with.
    planned: Vec<Timed>,
    pub(super) paused: bool,
    /// A place in [`SPEEDS`].
    pub(super) speed: usize,
    /// The ticks shown since the latest one began: up to 1, and on up to [`AFTERGLOW`] once the raid is over.
    pub(super) overrun: f32,
    /// The latest tick that has been reached.
    pub(super) furthest: Ticks,
    /// The tick that a long seek is still on its way to.
    seeking: Option<Ticks>,
    /// Whether it has been rewound or altered, which forfeits its stars.
    pub(super) altered: bool,
    /// Whether its latest state has been saved as a replay.
    recorded: bool,
    /// Goes up whenever the terrain changes.
    pub(super) version: u64,
    /// When the latest star was earned.
    pub(super) starred_at: Ticks,
    /// What is wrong with the level or rules as they were last saved.
    pub(super) broken: Option<Error>,
    pub(super) shows_menu: bool,
    /// Whether the result has been put away, to look at the map.
    pub(super) hides_result: bool,
    pub(super) view: View,
    pub(super) turf: Option<Turf>,
    pub(super) motion: Motion,
    pub(super) effects: Effects,
    pub(super) hand: Hand,
    pub(super) debugger: Debugger,
}

impl Session {
    fn new(raid: Raid, mode: Mode) -> Box<Self> {
        Box::new(Self {
            debugger: Debugger::new(&raid),
            planned: raid.orders().1.to_vec(),
            raid,
            mode,
            paused: false,
            speed: 2,
            overrun: 1.0,
            furthest: Ticks(0),
            seeking: None,
            altered: false,
            recorded: false,
            version: 0,
            starred_at: Ticks(0),
            broken: None,
            shows_menu: false,
            hides_result: false,
            view: View::default(),
            turf: None,
            motion: Motion::default(),
            effects: Effects::default(),
            hand: Hand::default(),
        })
    }

    pub(super) fn playing(raid: Raid, request: Request, watches: Vec<Watch>) -> Box<Self> {
        let overlay = request.overlay;
        let mut session = Self::new(raid, Mode::Playing { request, watches });
        session.debugger.is_open = overlay;
        session
    }

    /// Another thread reruns the replay, to mark whether and where it parts from its recording.
    pub fn watching(replay: Replay, waker: Waker) -> Result<Box<Self>, Error> {
        let (raid, end, divergence) = (replay.raid()?, replay.ticks(), Arc::new(OnceLock::new()));
        let (copy, found) = (replay.clone(), divergence.clone());
        std::thread::spawn(move || {
            if let Ok((_, Some(divergence))) = copy.verify() {
                found.get_or_init(|| divergence);
                waker.wake();
            }
        });
        let mut session = Self::new(raid, Mode::Watching { replay, divergence });
        session.furthest = end;
        Ok(session)
    }

    /// Where the replay parts from its recording, if it has been found to.
    pub(super) fn divergence(&self) -> Option<Divergence> {
        if let Mode::Watching { divergence, .. } = &self.mode { divergence.get().copied() } else { None }
    }

    /// Stops at a moment, for a screenshot.
    pub fn pose_at(&mut self, tick: Ticks) {
        while self.raid.now() < tick && !self.raid.is_over() {
            self.step(true);
        }
        (self.paused, self.hand.is_posed, self.recorded, self.altered) = (true, true, true, false);
        self.overrun = if self.raid.is_over() { AFTERGLOW } else { 1.0 };
    }

    pub(super) fn request(&self) -> Option<&Request> {
        if let Mode::Playing { request, .. } = &self.mode { Some(request) } else { None }
    }

    pub(super) fn is_from_editor(&self) -> bool {
        self.request().is_some_and(|it| matches!(it.quarry, Quarry::Draft(_)))
    }

    /// The menu that leaving goes to.
    pub fn home(&self) -> Screen {
        match self.request().map(|it| &it.quarry) {
            Some(Quarry::Campaign(_)) => Screen::Levels,
            Some(_) => Screen::Title,
            None => Screen::Replays,
        }
    }

    pub(super) fn title(&self) -> String {
        let (score, name) = (self.raid.score(), self.raid.level().title());
        let state = if self.broken.is_some() {
            " (has errors)"
        } else if self.paused {
            " (paused)"
        } else {
            ""
        };
        format!("{name}: {}% at {}{state}", score.destruction(), self.raid.now())
    }

    /// The time shown, in ticks.
    pub(super) fn time(&self) -> f32 {
        self.raid.now().0 as f32 - 1.0 + self.overrun
    }

    /// Whether there is no further tick to show.
    pub(super) fn is_at_end(&self) -> bool {
        self.raid.is_over() || matches!(&self.mode, Mode::Watching { replay, .. } if self.raid.now() >= replay.ticks())
    }

    /// Whether time is passing. Before the first order nothing can happen, so it stands still.
    pub(super) fn is_running(&self) -> bool {
        let (_, to_come) = self.raid.orders();
        let has_begun = self.raid.score().started_at.is_some() || !to_come.is_empty();
        !self.shows_menu && if self.is_at_end() { self.overrun < AFTERGLOW } else { has_begun && !self.paused }
    }

    /// Lets `seconds` pass, and returns whether another frame is wanted.
    pub(super) fn advance(&mut self, seconds: f32, shell: &mut Shell) -> bool {
        if let Some(tick) = self.seeking {
            self.seek(tick);
            return true;
        }
        let is_running = self.is_running() && !shell.shows_help;
        if is_running {
            let speed = if self.is_at_end() { 1.0 } else { SPEEDS[self.speed] };
            self.overrun += seconds.min(0.2) * Ticks::PER_SECOND as f32 * speed;
            let start = Instant::now();
            while self.overrun > 1.0 && !self.is_at_end() {
                self.step(true);
                self.overrun = if start.elapsed() > TICK_BUDGET || self.is_at_end() { 0.0 } else { self.overrun - 1.0 };
            }
        }
        if self.raid.is_over() {
            self.record(shell);
        }
        is_running
    }

    /// Runs one tick. Only one that `is_seen` moves smoothly and has effects.
    pub(super) fn step(&mut self, is_seen: bool) {
        if is_seen {
            self.motion.remember(&self.raid);
        }
        self.raid.step();
        if is_seen {
            self.effects.observe(&self.raid);
        }
        self.debugger.observe(&mut self.raid);
        self.version += u64::from(self.raid.events().iter().any(|event| matches!(event, Event::Terrain(_))));
        if self.raid.events().contains(&Event::Star) {
            self.starred_at = self.raid.now();
        }
        self.recorded &= self.raid.now() <= self.furthest;
        self.furthest = self.furthest.max(self.raid.now());
    }

    /// The tick being shown, or being gone to.
    pub(super) fn cursor(&self) -> Ticks {
        self.seeking.unwrap_or(self.raid.now())
    }

    /// Goes to a tick, over several frames if it is far. Going back reruns the orders, and forfeits the stars.
    pub(super) fn seek(&mut self, tick: Ticks) {
        if tick < self.raid.now() {
            (self.altered, self.hides_result) = (true, false);
            self.restart();
        }
        let start = Instant::now();
        while self.raid.now() < tick && !self.is_at_end() && start.elapsed() < SEEK_BUDGET {
            self.step(false);
        }
        self.seeking = Some(tick).filter(|&tick| self.raid.now() < tick && !self.is_at_end());
        (self.motion, self.effects, self.overrun) = (Motion::default(), Effects::default(), 1.0);
    }

    /// Waits for a long seek, so that what comes next happens at the tick that was asked for.
    pub(super) fn finish_seeking(&mut self) {
        while let Some(tick) = self.seeking {
            self.seek(tick);
        }
    }

    fn restart(&mut self) {
        self.raid.rewind();
        self.debugger.forget();
        self.debugger.observe(&mut self.raid);
        self.version += 1;
    }

    /// Runs the raid so far once more, so that the debugger sees all of it. In a great raid that would be a long wait.
    pub(super) fn retrace(&mut self) {
        let (now, troops) = (self.raid.now(), self.raid.troops_deployed());
        let (columns, rows) = self.raid.level().layout.size.lattice();
        if u64::from(now.0) * (u64::from(troops) + (columns * rows) as u64 / 16) < 8_000_000 {
            self.restart();
            (0..now.0).for_each(|_| self.step(false));
        }
    }

    pub(super) fn toggle_debugger(&mut self) {
        self.debugger.is_open ^= true;
        self.debugger.forget();
        if self.debugger.is_open {
            self.retrace();
        }
    }

    /// Gives an order. After a rewind that drops the later ones, and while time stands still it runs the one tick it takes.
    pub(super) fn give(&mut self, order: Order) -> Result<(), Refusal> {
        self.finish_seeking();
        if self.raid.now() < self.furthest {
            self.raid.give_instead(order)?;
            self.furthest = self.raid.now();
        } else {
            self.raid.give(order)?;
        }
        self.altered |= order.is_sandbox();
        if self.paused || !matches!(order, Order::Deploy(..)) {
            self.step(true);
            self.overrun = 1.0;
        }
        Ok(())
    }

    /// The stars to show: none once a live raid has been rewound or altered.
    pub(super) fn stars(&self) -> u8 {
        if self.altered && self.request().is_some() { 0 } else { self.raid.score().stars() }
    }

    /// Whether the stars that it ends with are kept.
    pub(super) fn counts(&self, shell: &Shell) -> bool {
        !self.altered && shell.is_standard() && self.request().is_some_and(|it| it.plan.is_none())
    }

    /// Saves the raid as a replay and keeps its stars, unless that is done already or nothing has happened.
    pub fn record(&mut self, shell: &mut Shell) {
        if !self.recorded && self.request().is_some() {
            // Leaving a raid that was wound back must not cut its replay short.
            self.raid.seek(self.furthest);
        }
        let Some(request) = self.request().filter(|_| !self.recorded && !self.raid.orders().0.is_empty()) else {
            return;
        };
        if let Quarry::Campaign(level) = &request.quarry
            && self.counts(shell)
        {
            shell.store.progress.earn(campaign::key(level), self.raid.score().stars());
            shell.store.save_progress(&mut shell.notices);
        }
        self.recorded = true;
        if let Err(error) = shell.store.save_replay(&Replay::of(&self.raid)) {
            shell.notices.error(&error);
        }
    }

    /// Whether both start from the same text, as they do after a save that changed nothing.
    fn is_same_raid(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| (it.raid.level().source.text(), it.raid.level().rules.source.text(), &it.planned));
        ours == theirs
    }

    /// Starts afresh when the level, plan or rules are saved. A broken save leaves the raid as it is.
    pub(super) fn follow_files(&mut self, shell: &mut Shell) {
        let Mode::Playing { request, watches } = &self.mode else { return };
        if watches.iter().filter(|watch| watch.was_saved()).count() == 0 && !shell.rules_changed {
            return;
        }
        match request.clone().start(shell) {
            Ok(fresh) if fresh.is_same_raid(self) => self.broken = None,
            Ok(mut fresh) => {
                self.record(shell);
                (fresh.view, fresh.speed, fresh.version) = (self.view, self.speed, self.version + 1);
                fresh.debugger.is_open = self.debugger.is_open;
                std::mem::swap(&mut fresh.debugger.overlay, &mut self.debugger.overlay);
                *self = *fresh;
                shell.notices.say("Reloaded");
            }
            Err(error) => {
                shell.notices.echo(&error);
                self.broken = Some(error);
            }
        }
    }
}
