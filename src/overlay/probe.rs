//! What a grid's field says about one cell.

use bevy::math::IVec2;
use bevy_egui::egui::*;

use super::{
    colours::{OUTLINE, SKY},
    ground::Lens,
    panels::{Sum, sums},
};
use crate::{field::GridField, lattice::Dir};

/// The most steps of a route that are drawn.
const LONGEST_ROUTE: usize = 20_000;

pub(super) fn paint(painter: &Painter, lens: &Lens, cell: IVec2) {
    let route: Vec<_> = lens.field.route(cell).take(LONGEST_ROUTE).map(|cell| lens.centre(cell)).collect();
    painter.line(route.clone(), (4.0, OUTLINE));
    painter.line(route, (2.0, Color32::WHITE));
    let square = Rect::from_center_size(lens.centre(cell), lens.stride().abs().max(Vec2::splat(5.0)));
    painter.rect_stroke(square, 0.0, (2.0, Color32::WHITE), StrokeKind::Middle);
}

pub(super) fn explain(ui: &mut Ui, field: &GridField, cell: IVec2, is_y_up: bool) {
    let cost = field.costs().and_then(|costs| costs.get(cell)).map(|cost| format!(", of cost {cost}"));
    ui.label(format!("Cell ({}, {}){}", cell.x, cell.y, cost.unwrap_or_default()));
    let action = field
        .step(cell)
        .map_or_else(|halt| format!("No step: {halt}"), |next| format!("Steps to ({}, {})", next.x, next.y));
    ui.colored_label(SKY, action);
    let best = field.best_steps(cell);
    let neighbours = Dir::ALL.map(|dir| {
        let offset = IVec2::from(dir.offset());
        let terms = field.step_cost(cell, dir).zip(field.distance(cell.saturating_add(offset)));
        let text = terms.map(|(step, rest)| format!("{step:.1}{rest:+.1} = {:.1}", step + rest));
        let down = if is_y_up { -offset.y } else { offset.y };
        Sum { offset: vec2(offset.x as f32, down as f32), text, is_best: best.has(dir) }
    });
    let own = field.distance(cell).map_or("no value".into(), |distance| format!("d = {distance:.2}"));
    sums(ui, own, neighbours).on_hover_text("Each neighbour as step + distance, rounded. The least sum is the way on.");
}
