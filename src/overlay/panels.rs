//! The pieces of a debugger's panel.

use bevy_egui::egui::*;

use super::colours::{FAINT, GOLD, OUTLINE, SKY, TEXT, WELL, rgb};
use crate::picture::Scale;

/// A colour scale with the values at its ends.
pub fn legend(ui: &mut Ui, scale: Scale, low: &str, high: &str) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 27.0), Sense::hover());
    let mut mesh = Mesh::default();
    for nth in 0..32 {
        let [from, to] = [nth, nth + 1].map(|nth| rect.left() + rect.width() * nth as f32 / 32.0);
        mesh.add_colored_rect(
            Rect::from_x_y_ranges(from..=to, rect.top()..=rect.top() + 10.0),
            rgb(scale.colour(nth as f32 / 31.0)),
        );
    }
    ui.painter().add(mesh);
    for (at, anchor, text) in
        [(rect.left_bottom(), Align2::LEFT_BOTTOM, low), (rect.right_bottom(), Align2::RIGHT_BOTTOM, high)]
    {
        ui.painter().text(at, anchor, text, FontId::proportional(11.5), FAINT);
    }
}

/// One neighbour of a probed place.
pub struct Sum {
    /// Which way it lies on the screen.
    pub offset: Vec2,
    /// Step + distance = sum, if it can be stepped to.
    pub text: Option<String>,
    pub is_best: bool,
}

/// A place in the middle of its neighbours, with the least sums in gold.
pub fn sums(ui: &mut Ui, own: String, neighbours: [Sum; 8]) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 72.0), Sense::hover());
    let cell = |offset: Vec2, text: String, fill: Color32, ink: Color32| {
        let size = rect.size() / 3.0;
        let cell = Rect::from_center_size(rect.center() + size * offset, size - Vec2::splat(2.0));
        let font = FontId::proportional(if text.len() > 12 { 10.0 } else { 12.5 });
        ui.painter().rect_filled(cell, 4.0, fill);
        ui.painter().text(cell.center(), Align2::CENTER_CENTER, text, font, ink);
    };
    cell(Vec2::ZERO, own, SKY, OUTLINE);
    for Sum { offset, text, is_best } in neighbours {
        let (fill, ink) = if is_best { (GOLD, OUTLINE) } else { (WELL, TEXT) };
        cell(offset, text.unwrap_or("–".into()), fill, ink);
    }
    response
}
