//! Keys and scrolling as other systems and keyboards send them.

use bevy_egui::egui::*;
use flowraid::game::parts::{Gestures, presses};

/// What `read` makes of a frame with these events, the pointer being over the map.
fn frame<T>(events: Vec<Event>, read: impl Fn(&mut Ui) -> T) -> T {
    let ctx = Context::default();
    let mut answer = None;
    for events in [vec![Event::PointerMoved(pos2(50.0, 50.0))], events] {
        let input = RawInput {
            events,
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0))),
            ..Default::default()
        };
        ctx.run_ui(input, |ui| answer = Some(read(ui))).drop_without_applying_deltas();
    }
    answer.unwrap()
}

fn pressed(key: Key, place: Key, modifiers: Modifiers) -> Vec<Key> {
    let event = Event::Key { key, physical_key: Some(place), pressed: true, repeat: false, modifiers };
    frame(vec![event], |ui| presses(ui.ctx()).into_iter().map(|(_, key)| key).collect())
}

#[test]
fn digits_go_by_place_and_letters_by_what_is_on_the_key() {
    assert_eq!(pressed(Key::Minus, Key::Num6, Modifiers::NONE), [Key::Num6]);
    assert_eq!(pressed(Key::Quote, Key::Num4, Modifiers::NONE), [Key::Num4]);
    assert_eq!(pressed(Key::Z, Key::W, Modifiers::COMMAND), [Key::Z]);
}

#[test]
fn on_a_mac_ctrl_gives_no_command_and_cmd_does() {
    assert_eq!(pressed(Key::X, Key::X, Modifiers::CTRL), []);
    assert_eq!(pressed(Key::X, Key::X, Modifiers::MAC_CMD | Modifiers::COMMAND), [Key::X]);
}

#[test]
fn a_trackpad_pans_and_a_wheel_zooms() {
    let scrolled = |unit| {
        let event =
            Event::MouseWheel { unit, delta: vec2(0.0, 3.0), modifiers: Modifiers::NONE, phase: TouchPhase::Move };
        let Gestures { slide, zoom, .. } = frame(vec![event], Gestures::of_rest);
        (slide.y > 0.0, zoom > 1.0)
    };
    assert_eq!(scrolled(MouseWheelUnit::Point), (true, false));
    assert_eq!(scrolled(MouseWheelUnit::Line), (false, true));
}
