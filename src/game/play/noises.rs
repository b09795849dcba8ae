//! Plays the sounds of what happens in the raid. A seek sends no events, and so is silent.

use bevy::prelude::*;

use super::{Follow, map::MapView};
use crate::{
    game::{
        playback::{Playback, RaidEvent},
        sound::{Note, Speaker},
    },
    raid::Spot,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, sound_events.in_set(Follow));
}

fn sound_events(
    mut events: MessageReader<RaidEvent>,
    playback: Res<Playback>,
    view: Res<MapView>,
    speaker: Res<Speaker>,
) {
    let pan = |spot: Spot| (view.screen(spot).x - view.rect.center().x) / (view.rect.width() / 2.0).max(1.0);
    let mut heard = Vec::new();
    for &message in events.read() {
        let RaidEvent::Happened { event, .. } = message else { continue };
        // The mixer would play no more than one of each from a single frame.
        for note in Note::of_event(event, playback.raid(), pan).into_iter().flatten() {
            if !heard.contains(&note.cue) {
                heard.push(note.cue);
                speaker.play(note);
            }
        }
    }
}
