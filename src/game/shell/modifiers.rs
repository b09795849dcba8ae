//! Mends two faults in how bevy_egui passes on Ctrl and Shift.
//!
//! It gives every key of a frame the modifiers as they are at its end, by when a slow frame has seen Ctrl released
//! too, so a quick Ctrl+Y would read as a plain Y. And it reports them as changed in every frame, so egui would
//! never let the window rest.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use bevy_egui::{EguiInput, EguiInputSet, EguiPreUpdateSet, egui, input::ModifierKeysState};

pub(super) fn plugin(app: &mut App) {
    let before_keys = as_at_press.after(EguiInputSet::InitReading).before(EguiInputSet::ReadBevyMessages);
    let systems = (before_keys, (as_they_are, drop_false_news).after(EguiInputSet::WriteEguiEvents));
    app.init_resource::<Held>().add_systems(PreUpdate, systems.in_set(EguiPreUpdateSet::ProcessInput));
}

/// The modifiers that are really down.
#[derive(Resource, Default)]
struct Held(ModifierKeysState);

fn as_at_press(mut keys: MessageReader<KeyboardInput>, mut held: ResMut<Held>, mut shown: ResMut<ModifierKeysState>) {
    let mut then = std::mem::replace(&mut held.0, *shown);
    for key in keys.read() {
        let is_down = key.state.is_pressed();
        match key.logical_key {
            Key::Control => then.ctrl = is_down,
            Key::Shift => then.shift = is_down,
            Key::Super | Key::Meta => then.win = is_down,
            _ if is_down && (then.ctrl || then.win) => *shown = then,
            _ => {}
        }
    }
}

fn as_they_are(held: Res<Held>, mut shown: ResMut<ModifierKeysState>) {
    *shown = held.0;
}

fn drop_false_news(mut inputs: Query<&mut EguiInput>, mut known: Local<egui::Modifiers>) {
    for mut input in &mut inputs {
        input.events.retain(|event| match *event {
            egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *known, now) != now,
            _ => true,
        });
    }
}
