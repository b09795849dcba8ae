//! Mends how bevy_egui passes on the keyboard.
//!
//! - It gives every key of a frame the modifiers as they are at its end, by when a slow frame has seen Ctrl released
//!   too, so a quick Ctrl+Y would read as a plain Y.
//! - It follows modifiers by their meaning, but X11 can release as Meta a key that went down as Alt.
//! - It reports the modifiers as changed in every frame, so egui would never let the window rest.
//! - It knows which letters are down, but not which places on the keyboard.

use std::time::{Duration, Instant};

use bevy::{
    input::keyboard::{Key, KeyboardFocusLost, KeyboardInput},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_egui::{EguiInput, EguiInputSet, EguiPreUpdateSet, EguiPrimaryContextPass, egui, input::ModifierKeysState};

use super::{Paint, RootUi, input::PanKeys};

/// A panning key that is let go sooner than this was meant as the letter on it.
const TAP: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    let before_keys = modifiers_at_press.after(EguiInputSet::InitReading).before(EguiInputSet::ReadBevyMessages);
    let after_keys = (modifiers_now, drop_false_changes, hold_back_pan_keys).after(EguiInputSet::WriteEguiEvents);
    app.init_resource::<Held>()
        .add_systems(PreUpdate, (before_keys, after_keys).in_set(EguiPreUpdateSet::ProcessInput))
        .add_systems(EguiPrimaryContextPass, note_pan_keys.in_set(Paint::Prepare));
}

/// The keys that are down, with what each meant as it went down.
#[derive(Resource, Default)]
struct Held(HashMap<KeyCode, Key>);

impl Held {
    fn modifiers(&self) -> ModifierKeysState {
        let is_down = |key: Key| self.0.values().any(|held| *held == key);
        let mut state = ModifierKeysState::default();
        state.ctrl = is_down(Key::Control);
        state.shift = is_down(Key::Shift);
        state.alt = is_down(Key::Alt);
        state.win = is_down(Key::Super) || is_down(Key::Meta);
        state
    }
}

fn modifiers_at_press(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    mut held: ResMut<Held>,
    mut shown: ResMut<ModifierKeysState>,
) {
    let mut at_shortcut = None;
    for key in keys.read() {
        if !key.state.is_pressed() {
            held.0.remove(&key.key_code);
            continue;
        }
        held.0.insert(key.key_code, key.logical_key.clone());
        let modifiers = held.modifiers();
        if matches!(key.logical_key, Key::Character(_)) && (modifiers.ctrl || modifiers.win) {
            at_shortcut = Some(modifiers);
        }
    }
    if focus_losses.read().count() > 0 {
        held.0.clear();
    }
    *shown = at_shortcut.unwrap_or(held.modifiers());
}

fn modifiers_now(held: Res<Held>, mut shown: ResMut<ModifierKeysState>) {
    *shown = held.modifiers();
}

fn drop_false_changes(mut inputs: Query<&mut EguiInput>, mut known: Local<egui::Modifiers>) {
    for mut input in &mut inputs {
        input.events.retain(|event| match *event {
            egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *known, now) != now,
            _ => true,
        });
    }
}

/// On AZERTY the key that pans left is Q, which is also a shortcut. Such a key is the shortcut only when tapped.
fn hold_back_pan_keys(mut inputs: Query<&mut EguiInput>, mut down_since: Local<HashMap<egui::Key, Instant>>) {
    use egui::{Event, Key};
    for mut input in &mut inputs {
        for event in std::mem::take(&mut input.events) {
            match event {
                Event::Key { key, physical_key: physical_key @ Some(place), pressed, modifiers, repeat }
                    if [Key::W, Key::A, Key::S, Key::D].contains(&place) && key != place =>
                {
                    if pressed && !modifiers.any() {
                        down_since.entry(place).or_insert_with(Instant::now);
                        continue;
                    }
                    if down_since.remove(&place).is_some_and(|since| !pressed && since.elapsed() < TAP) {
                        input.events.push(Event::Key { key, physical_key, pressed: true, modifiers, repeat });
                    }
                    input.events.push(event);
                }
                _ => input.events.push(event),
            }
        }
    }
}

fn note_pan_keys(ui: Res<RootUi>, held: Res<Held>) {
    let down = |key: KeyCode| f32::from(u8::from(held.0.contains_key(&key)));
    let heading =
        |[up, left, down_key, right]: [KeyCode; 4]| egui::vec2(down(right) - down(left), down(down_key) - down(up));
    let letters = heading([KeyCode::KeyW, KeyCode::KeyA, KeyCode::KeyS, KeyCode::KeyD]);
    let arrows = heading([KeyCode::ArrowUp, KeyCode::ArrowLeft, KeyCode::ArrowDown, KeyCode::ArrowRight]);
    PanKeys { letters, arrows }.store(ui.ctx());
}
