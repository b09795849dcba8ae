//! Panning and zooming a plain grid, and what the pointer does on it.

use bevy_egui::egui::{emath::RectTransform, *};

use super::board::Board;
use crate::game::hud::{Gestures, Touch, pressed, theme};

const GOAL_RADIUS: f32 = 9.0;
/// The largest that a cell is shown, in screen points.
const CLOSEST: f32 = 120.0;

#[derive(Clone, Copy)]
enum Drag {
    Goal(usize),
    /// With where it last was, in cells.
    Paint(bevy::math::Vec2),
}

#[derive(Default)]
pub(super) struct Canvas {
    /// The cell in the middle of the view, and the points to a cell; `None` until the user leaves the whole map.
    view: Option<(Pos2, f32)>,
    drag: Option<Drag>,
}

impl Canvas {
    /// Follows the user's panning and zooming, and returns where the cells lie on the screen.
    pub fn steer(&mut self, gestures: &Gestures, board: &Board) -> RectTransform {
        let Gestures { response, hover, pan_keys, slide, zoom, .. } = gestures;
        let (rect, size) = (response.rect, Vec2::from(board.costs().size().as_vec2().to_array()));
        let whole = (size.to_pos2() / 2.0, (rect.size() * 0.96 / size).min_elem().min(CLOSEST));
        self.view.take_if(|_| pressed(&response.ctx, Key::Home));
        let (middle, scale) = self.view.unwrap_or(whole);
        let is_pulled = response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle);
        let keys = (pan_keys.letters + pan_keys.arrows) * 700.0 * response.ctx.input(|input| input.stable_dt.min(0.1));
        let shift = *slide - keys + if is_pulled { response.drag_delta() } else { Vec2::ZERO };
        if shift != Vec2::ZERO || *zoom != 1.0 {
            let closer = (scale * zoom).clamp(whole.1 / 2.0, CLOSEST);
            let anchor = hover.map_or(Vec2::ZERO, |at| at - rect.center());
            let middle = middle + anchor / scale - (anchor + shift) / closer;
            self.view = Some((middle.clamp(Pos2::ZERO, size.to_pos2()), closer));
            response.ctx.request_repaint();
        }
        let (middle, scale) = self.view.unwrap_or(whole);
        RectTransform::from_to(Rect::from_center_size(middle, rect.size() / scale), rect)
    }

    /// Drags the goal that was pressed, or else paints.
    pub fn touch(&mut self, touches: &[Touch], to_screen: RectTransform, board: &mut Board, brush: Option<u8>) {
        for &touch in touches {
            let (Touch::Press(at) | Touch::Move(at) | Touch::Release(at)) = touch;
            let place = <[f32; 2]>::from(to_screen.inverse() * at).into();
            if let Touch::Press(_) = touch {
                let reach = (to_screen.scale().x / 2.0).max(GOAL_RADIUS + 3.0);
                let goal = goals_on_screen(board, to_screen).position(|goal| goal.distance(at) <= reach);
                self.drag = Some(goal.map_or(Drag::Paint(place), Drag::Goal));
                board.begin_stroke();
            }
            match &mut self.drag {
                Some(Drag::Goal(nth)) => board.move_goal(*nth, place),
                Some(Drag::Paint(last)) => board.paint(std::mem::replace(last, place), place, brush),
                None => {}
            }
            self.drag.take_if(|_| matches!(touch, Touch::Release(_)));
        }
    }
}

fn goals_on_screen(board: &Board, to_screen: RectTransform) -> impl Iterator<Item = Pos2> {
    board.goals().iter().map(move |&goal| to_screen * Pos2::from(board.costs().centre_of(goal).to_array()))
}

pub(super) fn draw_goals(painter: &Painter, board: &Board, to_screen: RectTransform) {
    goals_on_screen(board, to_screen)
        .for_each(|at| _ = painter.circle(at, GOAL_RADIUS, theme::BAD, (2.5, Color32::WHITE)));
}
