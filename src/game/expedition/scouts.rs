//! Makes each stage's bases on another thread, a stage before they are wanted.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::{Journey, SCREEN};
use crate::{
    expedition::{Expedition, Target, targets},
    game::messages::{Background, Screen},
    source::Error,
};

type Report = Arc<OnceLock<Result<Vec<Target>, Error>>>;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Scouts>().add_systems(Last, send_ahead);
}

/// A stage of a run.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    seed: u64,
    stage: usize,
}

impl Place {
    pub fn of(run: &Expedition) -> Self {
        Self { seed: run.seed(), stage: run.stage() }
    }
}

#[derive(Resource, Default)]
pub(super) struct Scouts(Vec<(Place, Report)>);

impl Scouts {
    /// `None` until they are made.
    pub fn report(&self, place: Place) -> Option<&Result<Vec<Target>, Error>> {
        self.0.iter().find(|(it, _)| *it == place).and_then(|(_, report)| report.get())
    }
}

pub(super) fn todays_seed() -> u64 {
    Expedition::seed_of(jiff::ZonedDateTime::now().date())
}

fn send_ahead(
    mut scouts: ResMut<Scouts>,
    journey: Res<Journey>,
    screen: Res<State<Screen>>,
    background: Res<Background>,
) {
    let here = match journey.run() {
        Some(run) => Place::of(run),
        None if *screen.get() == SCREEN => Place { seed: todays_seed(), stage: 0 },
        None => return,
    };
    let wanted = [here, Place { stage: here.stage + 1, ..here }];
    scouts.0.retain(|(place, _)| wanted.contains(place));
    // One at a time, so that the bases which are needed now never wait for later ones.
    let Some(&place) = wanted.iter().find(|&&place| scouts.report(place).is_none()) else { return };
    if scouts.0.iter().all(|(it, _)| *it != place) {
        let report = Report::default();
        scouts.0.push((place, report.clone()));
        let terms = journey.terms.clone();
        background.spawn(move |background| {
            report.get_or_init(|| targets(place.seed, place.stage, &terms));
            background.wake();
        });
    }
}
