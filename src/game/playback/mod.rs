//! A raid being played or watched: its clock, going back and forth in it, and what is kept of it. It draws nothing.

mod clock;
mod inspection;
mod loading;
mod recorder;
mod stakes;

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_real_timer};

pub use self::{
    clock::{AFTERGLOW, Playback, SPEEDS},
    inspection::Inspection,
    loading::{Origin, RaidFiles, RaidOpened, TakeOver, load},
};
use super::messages::{Screen, StarsEarned};
use crate::{raid::Event, rules::Ticks};

/// How much of a raid can be lost when the program is killed outright.
const AUTOSAVE_PERIOD: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    let saving = (autosave.run_if(on_real_timer(AUTOSAVE_PERIOD)), report_stars);
    app.add_message::<RaidEvent>()
        .add_plugins(loading::plugin)
        .add_systems(Update, (run_ticks, send_events).chain().in_set(Advance).run_if(resource_exists::<Playback>))
        .add_systems(Update, saving.after(Advance).run_if(resource_exists::<Playback>))
        .add_systems(OnExit(Screen::Raid), |mut commands: Commands| commands.remove_resource::<Playback>());
}

/// The systems that run a frame's ticks and send their [`RaidEvent`]s.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Advance;

/// What there is to show or sound, in order, however many ticks a frame ran.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum RaidEvent {
    Happened {
        tick: Ticks,
        event: Event,
    },
    /// The clock went to another moment. What lay between is not sent.
    Jumped,
}

fn run_ticks(mut playback: ResMut<Playback>, time: Res<Time<Real>>) {
    playback.advance(time.delta_secs());
}

fn send_events(mut playback: ResMut<Playback>, mut events: MessageWriter<RaidEvent>) {
    events.write_batch(playback.take_events());
}

fn autosave(mut playback: ResMut<Playback>) {
    playback.save_replay();
}

fn report_stars(mut playback: ResMut<Playback>, mut earned: MessageWriter<StarsEarned>) {
    if let Some(stars) = playback.take_new_stars()
        && let Some(level) = playback.request().and_then(|request| request.campaign_key())
    {
        earned.write(StarsEarned { level: level.into(), stars, feat: playback.feat() });
    }
}
