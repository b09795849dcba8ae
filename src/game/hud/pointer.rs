//! Mends how the mouse and the trackpad reach egui.

use std::time::{Duration, Instant};

use bevy::{prelude::*, window::RequestRedraw};
use bevy_egui::{
    EguiContexts, EguiInput, EguiInputSet, EguiPreUpdateSet, EguiPrimaryContextPass,
    egui::{Event, MouseWheelUnit, PointerButton, Pos2},
};

use super::{Paint, RootUi, is_behind_dialog};
use crate::game::messages::Go;

/// The longest and the farthest that the second press of a double click comes from the first.
const DOUBLE_CLICK: Duration = Duration::from_millis(500);
const DOUBLE_CLICK_REACH: f32 = 8.0;
/// A new screen's first frames can be slow, and hold up a click that came in good time.
const SLOW_FRAMES: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    let mending = (scroll_in_points, drop_second_click).after(EguiInputSet::WriteEguiEvents);
    app.init_resource::<SecondClick>()
        .add_systems(PreUpdate, mending.in_set(EguiPreUpdateSet::ProcessInput))
        .add_systems(EguiPrimaryContextPass, expect_second_click.in_set(Paint::Finish));
}

/// bevy_egui passes on a trackpad's physical pixels as if they were points.
fn scroll_in_points(mut inputs: Query<&mut EguiInput>, mut contexts: EguiContexts) {
    let Ok(ctx) = contexts.ctx_mut() else { return };
    for mut input in &mut inputs {
        for event in &mut input.events {
            if let Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } = event {
                *delta /= ctx.pixels_per_point();
            }
        }
    }
}

/// When a click changes the screen or closes a dialog, the rest of a double click must not land on what is behind.
#[derive(Resource, Default)]
struct SecondClick {
    /// Where the latest click ended, and in how many more frames it could be what changed the view.
    latest: Option<(Pos2, u32)>,
    expected: Option<Expected>,
}

struct Expected {
    at: Pos2,
    until: Instant,
    slow_frames_left: u32,
}

fn drop_second_click(mut inputs: Query<&mut EguiInput>, mut second: ResMut<SecondClick>) {
    second.expected.take_if(|it| it.slow_frames_left == 0 && Instant::now() > it.until);
    for mut input in &mut inputs {
        input.events.retain(|event| {
            let &Event::PointerButton { button: PointerButton::Primary, pos, pressed, .. } = event else { return true };
            if !pressed {
                second.latest = Some((pos, SLOW_FRAMES));
            }
            !pressed || second.expected.as_ref().is_none_or(|it| it.at.distance(pos) > DOUBLE_CLICK_REACH)
        });
    }
}

fn expect_second_click(
    ui: Res<RootUi>,
    mut requests: MessageReader<Go>,
    mut second: ResMut<SecondClick>,
    mut had_dialog: Local<bool>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let has_dialog = is_behind_dialog(ui.ctx());
    let view_changed = (std::mem::replace(&mut *had_dialog, has_dialog) && !has_dialog) | (requests.read().count() > 0);
    let until = Instant::now() + DOUBLE_CLICK;
    if let Some((at, frames_left)) = second.latest.take() {
        if view_changed {
            second.expected = Some(Expected { at, until, slow_frames_left: SLOW_FRAMES });
        }
        second.latest = frames_left.checked_sub(1).map(|frames_left| (at, frames_left));
        redraw.write(RequestRedraw);
    }
    if let Some(expected) = second.expected.as_mut().filter(|it| it.slow_frames_left > 0) {
        expected.slow_frames_left -= 1;
        expected.until = until;
        redraw.write(RequestRedraw);
    }
}
