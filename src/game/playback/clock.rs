//! [`Playback`]: a raid, and the clock that runs it.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use bevy::prelude::Resource;

use super::{Inspection, RaidEvent, inspection::Retrace, recorder::Recorder};
use crate::{
    game::{
        messages::{LevelChoice, RaidRequest},
        scene::Motion,
    },
    inspect::Debrief,
    raid::{Event, Order, Raid, Refusal},
    replay::Divergence,
    rules::Ticks,
};

pub const SPEEDS: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const USUAL_SPEED: usize = 2;
/// Ticks that effects play on for after the raid has ended.
pub const AFTERGLOW: f32 = 80.0;
/// A frame stops running ticks after this long, so a raid too big for the machine slows down instead of freezing.
const TICK_BUDGET: Duration = Duration::from_millis(40);
/// A seek that takes longer than this goes on in the next frame.
const SEEK_BUDGET: Duration = Duration::from_millis(150);

pub(super) enum Mode {
    Playing { request: RaidRequest, recorder: Option<Recorder>, stars_count: bool },
    Watching { end: Ticks, divergence: Arc<OnceLock<Divergence>> },
}

#[derive(Resource)]
pub struct Playback {
    pub paused: bool,
    /// Whether a dialog keeps time from passing.
    pub is_held: bool,
    /// A place in [`SPEEDS`].
    pub speed: usize,
    pub(super) raid: Raid,
    pub(super) mode: Mode,
    /// The ticks shown since the latest one began: up to 1, and on up to [`AFTERGLOW`] once the raid is over.
    pub(super) overrun: f32,
    pub(super) furthest: Ticks,
    /// The tick that a long seek is still on its way to.
    seeking: Option<Ticks>,
    /// Whether it has been rewound or changed from the sandbox, after which it earns no stars.
    pub(super) is_altered: bool,
    pub(super) earned_stars: u8,
    pub(super) reported_stars: u8,
    terrain_version: u64,
    motion: Motion,
    debrief: Debrief,
    pub(super) inspection: Option<Inspection>,
    pub(super) retrace: Option<Retrace>,
    events: Vec<RaidEvent>,
}

/// A number that no raid's terrain has had before.
fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Playback {
    fn new(raid: Raid, mode: Mode, furthest: Ticks) -> Self {
        Self {
            paused: false,
            is_held: false,
            speed: USUAL_SPEED,
            raid,
            mode,
            overrun: 1.0,
            furthest,
            seeking: None,
            is_altered: false,
            earned_stars: 0,
            reported_stars: 0,
            terrain_version: new_version(),
            motion: Motion::default(),
            debrief: Debrief::default(),
            inspection: None,
            retrace: None,
            events: Vec::new(),
        }
    }

    pub(super) fn playing(raid: Raid, request: RaidRequest, recorder: Option<Recorder>, stars_count: bool) -> Self {
        let posed_at = request.posed_at;
        let resumed_at = if let LevelChoice::Expedition(it) = &request.level { it.so_far.ticks() } else { Ticks(0) };
        let mut playback = Self::new(raid, Mode::Playing { request, recorder, stars_count }, Ticks(0));
        if resumed_at > Ticks(0) {
            playback.seek(resumed_at);
            playback.finish_seeking();
            playback.paused = true;
        }
        if let Some(tick) = posed_at {
            // Effects last a second or two, so only the last ticks need to be seen.
            playback.seek(tick - Ticks::secs(2));
            playback.finish_seeking();
            while playback.raid.now() < tick && !playback.raid.is_over() {
                playback.step_seen();
            }
            playback.paused = true;
            playback.overrun = if playback.raid.is_over() { AFTERGLOW } else { 1.0 };
        }
        playback
    }

    pub(super) fn watching(raid: Raid, end: Ticks, divergence: Arc<OnceLock<Divergence>>) -> Self {
        Self::new(raid, Mode::Watching { end, divergence }, end)
    }

    pub fn raid(&self) -> &Raid {
        &self.raid
    }

    /// `None` for a replay.
    pub fn request(&self) -> Option<&RaidRequest> {
        if let Mode::Playing { request, .. } = &self.mode { Some(request) } else { None }
    }

    pub fn is_playtest(&self) -> bool {
        self.request().is_some_and(RaidRequest::is_playtest)
    }

    /// Whether it is set up for a screenshot.
    pub fn is_posed(&self) -> bool {
        self.request().is_some_and(|request| request.posed_at.is_some())
    }

    /// Where a replay parts from its recording, if it has been found to.
    pub fn divergence(&self) -> Option<Divergence> {
        if let Mode::Watching { divergence, .. } = &self.mode { divergence.get().copied() } else { None }
    }

    /// The time shown, in ticks.
    pub fn time(&self) -> f32 {
        self.raid.now().0 as f32 - 1.0 + self.overrun
    }

    /// How much of the latest tick is shown, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.overrun.min(1.0)
    }

    /// The ticks shown since the raid ended, up to [`AFTERGLOW`].
    pub fn afterglow(&self) -> Option<f32> {
        self.raid.is_over().then_some(self.overrun)
    }

    pub fn skip_afterglow(&mut self) {
        if self.raid.is_over() {
            self.overrun = AFTERGLOW;
        }
    }

    /// The tick being shown, or being gone to.
    pub fn cursor(&self) -> Ticks {
        self.seeking.unwrap_or(self.raid.now())
    }

    /// The latest tick that has been reached.
    pub fn furthest(&self) -> Ticks {
        self.furthest
    }

    /// Differs whenever the terrain does.
    pub fn terrain_version(&self) -> u64 {
        self.terrain_version
    }

    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    pub fn debrief(&self) -> &Debrief {
        &self.debrief
    }

    /// Whether there is no further tick to show.
    pub fn is_at_end(&self) -> bool {
        self.raid.is_over() || matches!(self.mode, Mode::Watching { end, .. } if self.raid.now() >= end)
    }

    /// Whether time is passing. Before the first order nothing can happen, so it stands still.
    pub fn is_running(&self) -> bool {
        let has_begun = self.raid.score().started_at.is_some() || !self.raid.orders().1.is_empty();
        if self.is_at_end() { self.overrun < AFTERGLOW } else { has_begun && !self.paused && !self.is_held }
    }

    /// Whether another frame would show anything new.
    pub fn needs_frame(&self) -> bool {
        self.is_running() || self.is_retracing() || self.seeking.is_some() || !self.events.is_empty()
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f32) {
        self.catch_up();
        if let Some(tick) = self.seeking {
            return self.run_toward(tick);
        }
        if !self.is_running() {
            return;
        }
        let speed = if self.is_at_end() { 1.0 } else { SPEEDS[self.speed] };
        self.overrun += seconds.min(0.2) * Ticks::PER_SECOND as f32 * speed;
        let start = Instant::now();
        while self.overrun > 1.0 && !self.is_at_end() {
            self.step_seen();
            self.overrun = if start.elapsed() > TICK_BUDGET || self.is_at_end() { 0.0 } else { self.overrun - 1.0 };
        }
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    /// Runs a tick that moves smoothly and has effects.
    fn step_seen(&mut self) {
        self.motion.remember(&self.raid);
        let tick = self.raid.now();
        self.step_unseen();
        self.events.extend(self.raid.events().iter().map(|&event| RaidEvent::Happened { tick, event }));
    }

    fn step_unseen(&mut self) {
        self.raid.step();
        self.debrief.observe(&self.raid);
        if let Some(inspection) = &mut self.inspection {
            inspection.observe(&self.raid);
        }
        if self.raid.events().iter().any(|event| matches!(event, Event::Terrain(_))) {
            self.terrain_version = new_version();
        }
        if !self.is_altered {
            self.earned_stars = self.earned_stars.max(self.raid.score().stars());
        }
        if self.raid.now() > self.furthest {
            self.furthest = self.raid.now();
            if let Mode::Playing { recorder: Some(recorder), .. } = &mut self.mode {
                recorder.is_behind = true;
            }
            if self.raid.is_over() {
                self.save_replay();
            }
        }
    }

    pub fn step_forward(&mut self) {
        self.finish_seeking();
        if !self.is_at_end() {
            self.step_seen();
            self.paused = true;
            self.overrun = 1.0;
        }
    }

    pub fn step_back(&mut self) {
        self.paused = true;
        self.seek(self.cursor() - Ticks(1));
    }

    /// Runs until the terrain changes, for as long as anything is happening that could change it.
    pub fn skip_to_change(&mut self) {
        self.finish_seeking();
        let version = self.terrain_version;
        self.paused = false;
        while self.terrain_version == version && self.is_running() && !self.is_at_end() && !self.raid.is_quiet() {
            self.step_unseen();
        }
        self.paused = true;
        self.run_toward(self.raid.now());
    }

    /// Goes to a tick, over several frames if it is far from any saved state.
    pub fn seek(&mut self, tick: Ticks) {
        if self.is_final() && tick < self.raid.now() {
            return;
        }
        self.is_altered |= tick < self.raid.now();
        let from = self.inspection.as_ref().map_or(tick, |inspection| inspection.log.resume_point(tick));
        if tick < self.raid.now() || self.raid.now() < from {
            self.leap_toward(from);
        }
        self.run_toward(tick);
    }

    pub(super) fn leap_toward(&mut self, tick: Ticks) {
        // The replay must not be cut short if the player leaves while wound back.
        self.save_replay();
        self.raid.leap_toward(tick);
        self.terrain_version = new_version();
        if let Some(inspection) = &mut self.inspection {
            inspection.resume(&self.raid);
        }
    }

    pub(super) fn run_toward(&mut self, tick: Ticks) {
        let start = Instant::now();
        while self.raid.now() < tick && !self.is_at_end() && start.elapsed() < SEEK_BUDGET {
            self.step_unseen();
        }
        self.seeking = Some(tick).filter(|&tick| self.raid.now() < tick && !self.is_at_end());
        self.motion = Motion::default();
        self.overrun = 1.0;
        self.events.push(RaidEvent::Jumped);
    }

    /// Waits for a long seek, so that what comes next happens at the tick that was asked for.
    pub(super) fn finish_seeking(&mut self) {
        while let Some(tick) = self.seeking {
            self.run_toward(tick);
        }
    }

    /// Gives an order. After a rewind that drops the later ones, and while time stands still it runs the one tick it takes.
    pub fn give(&mut self, order: Order) -> Result<(), Refusal> {
        self.finish_seeking();
        if self.is_final() && order.is_sandbox() {
            return Err(Refusal::NoSandbox);
        }
        if self.raid.now() < self.furthest {
            self.raid.give_instead(order)?;
            self.fork();
        } else {
            self.raid.give(order)?;
        }
        self.is_altered |= order.is_sandbox();
        if self.paused || !matches!(order, Order::Deploy(..)) {
            self.step_seen();
            self.overrun = 1.0;
        }
        Ok(())
    }

    /// Forgets what came after this tick, since the raid now takes another course.
    pub(super) fn fork(&mut self) {
        self.furthest = self.raid.now();
        self.debrief.forget_after(self.furthest);
        if let Some(inspection) = &mut self.inspection {
            inspection.forget_after(self.furthest);
        }
        // A rerun may have gone past the fork, so the debugger has to ask again.
        if self.retrace.take().is_some() {
            self.inspection = None;
        }
    }

    pub(super) fn take_events(&mut self) -> Vec<RaidEvent> {
        std::mem::take(&mut self.events)
    }

    pub(super) fn save_replay(&mut self) {
        if let Mode::Playing { recorder: Some(recorder), .. } = &mut self.mode {
            recorder.save(&self.raid);
        }
    }
}

/// Bevy drops every resource however the app exits, even when it runs no further frame.
impl Drop for Playback {
    fn drop(&mut self) {
        self.save_replay();
    }
}
