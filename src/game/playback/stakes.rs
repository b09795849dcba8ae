//! What a raid counts for, and the ways to start it over.

use std::sync::Arc;

use super::{Playback, clock::Mode, recorder::Recorder};
use crate::{
    game::messages::{LevelChoice, RaidRequest},
    level::{Squad, housing_of},
    progress::Feat,
    source::Error,
};

impl Playback {
    pub fn is_altered(&self) -> bool {
        self.is_altered
    }

    /// The stars to show. A live raid has only those from before it was altered.
    pub fn stars(&self) -> u8 {
        let scored = self.raid.score().stars();
        if self.request().is_some() { scored.min(self.earned_stars) } else { scored }
    }

    /// What three stars took, once they are earned.
    pub fn feat(&self) -> Option<Feat> {
        let housing = || housing_of(self.raid.deployed(), &self.raid.level().rules);
        (self.stars() == 3).then(|| Feat { time: self.raid.time_taken(), housing: housing() })
    }

    /// Whether it is played by the usual rules and without a plan, so that its stars are kept.
    pub fn stars_count(&self) -> bool {
        matches!(self.mode, Mode::Playing { stars_count: true, .. })
    }

    /// The stars to keep, if there are more than when this was last asked.
    pub(super) fn take_new_stars(&mut self) -> Option<u8> {
        let is_new = std::mem::replace(&mut self.reported_stars, self.earned_stars) < self.earned_stars;
        (is_new && self.stars_count()).then_some(self.earned_stars)
    }

    /// Whether what happens in it cannot be taken back.
    pub fn is_final(&self) -> bool {
        self.request().is_some_and(RaidRequest::is_expedition)
    }

    /// The request for another try, which remembers what this one found.
    pub fn retry(&self) -> Option<RaidRequest> {
        let mut request = self.request().filter(|_| !self.is_final())?.clone();
        request.failures += u32::from(self.raid.troops_deployed() > 0 && self.raid.score().stars() < 3);
        let buildings = &self.raid.level().layout.buildings;
        request.known_traps.extend(self.debrief().sprung().map(|id| buildings[id.index()].at));
        request.known_traps.sort();
        request.known_traps.dedup();
        Some(request)
    }

    /// Whether the army can still be changed.
    pub fn offers_choice(&self) -> bool {
        let has_orders = self.raid.orders() != (&[], &[]);
        self.request().is_some() && self.raid.level().layout.housing.is_some() && !has_orders
    }

    /// Starts with another army, which a retry keeps.
    pub fn choose_army(&mut self, army: Vec<Squad>) -> Result<(), Error> {
        self.raid = self.raid.restarted_on(Arc::new(self.raid.level().with_army(&army)?))?;
        if let Mode::Playing { request, .. } = &mut self.mode {
            request.army = Some(army);
        }
        Ok(())
    }

    /// Hands a replay over to the player at the moment shown, as practice. `request` is what Retry then starts.
    pub(super) fn take_over(&mut self, request: Option<RaidRequest>, recorder: Recorder) {
        self.finish_seeking();
        self.raid.drop_later_orders();
        self.fork();
        let request = request.unwrap_or_else(|| RaidRequest {
            seed: self.raid.seed(),
            ..RaidRequest::of(LevelChoice::Replayed(self.raid.level().clone()))
        });
        self.mode = Mode::Playing { request, recorder: Some(recorder), stars_count: false };
        self.is_altered = true;
        self.earned_stars = 0;
        self.paused = true;
    }
}
