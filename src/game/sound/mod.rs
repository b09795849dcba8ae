//! Sound effects and music, all synthesised when the game starts. They are mixed on a thread of their own, and
//! without a sound device that thread ends and the game runs on silently.

mod cues;
mod device;
mod mixer;
mod music;
mod recipes;
mod synth;

use std::{
    sync::mpsc::{Sender, channel},
    time::Instant,
};

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::output::OutputEvent};

pub use self::{
    cues::{Cue, Note},
    mixer::{Mixer, Request},
    music::Tune,
};
use super::{
    hud::{Paint, RootUi},
    messages::Screen,
    storage::SavedProgress,
};
use crate::progress::Volumes;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Speaker>()
        .add_systems(Last, (follow_volumes, follow_screen.run_if(state_changed::<Screen>)).chain())
        .add_systems(EguiPrimaryContextPass, click.in_set(Paint::Finish));
}

/// Where sounds are sent. It is deaf until it is [connected](Self::connected).
#[derive(Resource, Default)]
pub struct Speaker(Option<Sender<Request>>);

impl Speaker {
    /// Opens the system's sound device, without holding up the window.
    pub fn connected() -> Self {
        let (requests, inbox) = channel();
        std::thread::spawn(move || {
            let Ok(mut mixer) = Mixer::<device::Device>::new(Default::default()) else { return };
            let start = Instant::now();
            inbox.into_iter().for_each(|request| mixer.handle(request, start.elapsed()));
        });
        Self(Some(requests))
    }

    pub fn play(&self, note: impl Into<Note>) {
        self.send(Request::Play(note.into()));
    }

    fn send(&self, request: Request) {
        // This fails only when there is no device.
        self.0.iter().for_each(|requests| _ = requests.send(request));
    }
}

fn follow_volumes(speaker: Res<Speaker>, progress: Res<SavedProgress>, mut sent: Local<Option<Volumes>>) {
    let volumes = progress.settings().volumes;
    if sent.replace(volumes) != Some(volumes) {
        speaker.send(Request::Volumes(volumes));
    }
}

fn follow_screen(speaker: Res<Speaker>, screen: Res<State<Screen>>) {
    speaker.send(Request::Music(match screen.get() {
        Screen::Menu(_) => Some(Tune::Menu),
        Screen::Raid => Some(Tune::Raid),
        Screen::Starting | Screen::Editor | Screen::Grid | Screen::Broken => None,
    }));
}

fn click(ui: Res<RootUi>, speaker: Res<Speaker>) {
    if ui.output(|output| output.events.iter().any(|event| matches!(event, OutputEvent::Clicked(_)))) {
        speaker.play(Cue::Button);
    }
}
