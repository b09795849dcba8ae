//! Showing a player who is stuck how the level can be won: by its solution, or else by the solver's best.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::{Follow, reset};
use crate::{
    analysis::Search,
    game::messages::{Background, Go, Outbox},
    level::Level,
    replay::{Plan, Replay, SOLUTION_SEED},
    source::Error,
};

/// In raids: a few seconds on a campaign level.
const EFFORT: u32 = 800;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<WayFinder>().add_systems(Update, (reset::<WayFinder>, show_the_way).chain().in_set(Follow));
}

/// A raid, and its stars.
type Way = Result<(Replay, u8), Error>;

/// The search, while one runs. Dropping it stops it.
#[derive(Resource, Default)]
pub(super) struct WayFinder(Option<Arc<OnceLock<Way>>>);

impl WayFinder {
    pub fn is_searching(&self) -> bool {
        self.0.is_some()
    }

    pub fn start(&mut self, level: Arc<Level>, background: &Background) {
        let wanted = Arc::downgrade(self.0.insert(default()));
        background.spawn(move |background| {
            let way = find(&level, || wanted.strong_count() > 0);
            if let Some(answer) = wanted.upgrade() {
                answer.get_or_init(|| way);
                background.wake();
            }
        });
    }
}

fn find(level: &Arc<Level>, is_wanted: impl Fn() -> bool) -> Way {
    let stored = Plan::solution_of(level).ok().flatten().and_then(|plan| plan.play(level, SOLUTION_SEED).ok());
    let raid = match stored.filter(|raid| raid.score().stars() == 3) {
        Some(raid) => raid,
        None => Search { effort: EFFORT, ..default() }.run(level, |_| is_wanted())?.plan.play(level, SOLUTION_SEED)?,
    };
    Ok((Replay::of(&raid), raid.score().stars()))
}

fn show_the_way(mut finder: ResMut<WayFinder>, mut outbox: Outbox) {
    match finder.0.take_if(|answer| answer.get().is_some()).and_then(|answer| answer.get().cloned()) {
        None => {}
        Some(Err(error)) => outbox.error(error),
        Some(Ok((replay, stars))) => {
            if stars < 3 {
                outbox.say(format!("The best way found earns {stars} of 3 stars. There may be a better one."));
            }
            outbox.go(Go::watch(replay));
        }
    }
}
