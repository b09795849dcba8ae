//! What the field says about the point under the pointer.

use bevy_egui::egui::*;

use super::{Overlay, Reasoning, Subject};
use crate::{
    field::Aim,
    game::{hud::theme, scene::Stage},
    inspect::{Route, describe_action, neighbours},
    lattice::{Ground, Point},
};

/// A route and its reason, kept because the reason takes a few fields to work out.
pub(super) struct Explained {
    question: (Point, Aim, u64),
    reasoning: Option<Reasoning>,
}

impl Overlay {
    fn explain(&mut self, subject: &Subject) -> Option<&Explained> {
        let point = self.probed.filter(|&point| subject.layout.size.holds(point))?;
        let question = (point, subject.lookup.aim, subject.version);
        self.explained.take_if(|it| it.question != question);
        Some(self.explained.get_or_insert_with(|| {
            let route = Route::from_point(&subject.lookup, point, subject.struck);
            Explained { question, reasoning: Reasoning::of(&subject.lookup, route, subject.layout, subject.rules) }
        }))
    }

    /// Draws the route from the probed point.
    pub fn draw_probe(&mut self, stage: &Stage, subject: &Subject) {
        if let Some(explained) = self.explain(subject) {
            if let Some(reasoning) = &explained.reasoning {
                reasoning.draw(stage, subject.layout, subject.rules, Color32::WHITE);
            }
            stage.cell(explained.question.0, (2.0, theme::OUTLINE));
        }
    }

    /// The probed point's place, value, action, eight sums and route.
    pub fn probe_panel(&mut self, ui: &mut Ui, subject: &Subject) {
        let Some(Explained { question: (point, ..), reasoning }) = self.explain(subject) else {
            ui.weak("Hover over the map to see a point's distance, its neighbours and the route from it.");
            return;
        };
        let point = *point;
        let lookup = &subject.lookup;
        let last = subject.layout.size.tiles().max;
        let tile = point.tiles()[1];
        let ground = match lookup.terrain.ground(point) {
            Ground::Open => "open".into(),
            Ground::Body(_) => "body".into(),
            Ground::Obstacle => "rock or water".into(),
            Ground::Bridged => "wall under a jump".into(),
            Ground::Wall(cost) => format!("wall of cost {cost}"),
        };
        ui.label(format!("Point {point}, in tile ({}, {}): {ground}", tile.x.min(last.x), tile.y.min(last.y)));
        ui.colored_label(theme::SKY, describe_action(lookup, point, subject.layout, subject.rules));
        if let Some(reasoning) = reasoning {
            reasoning.show(ui, theme::TEXT);
        }
        sums(ui, subject, point);
    }
}

/// The point in the middle of its neighbours, each as step + distance = sum, with the least in gold.
fn sums(ui: &mut Ui, subject: &Subject, point: Point) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 72.0), Sense::hover());
    response.on_hover_text(
        "Each neighbour as step + distance, with x to the right and y down. The least sum is the way on.",
    );
    let cell = |(x, y): (i32, i32), text: String, fill: Color32, ink: Color32| {
        let size = rect.size() / 3.0;
        let cell = Rect::from_center_size(rect.center() + size * vec2(x as f32, y as f32), size - Vec2::splat(2.0));
        ui.painter().rect_filled(cell, 4.0, fill);
        ui.painter().text(
            cell.center(),
            Align2::CENTER_CENTER,
            &text,
            FontId::proportional(if text.len() > 12 { 10.0 } else { 12.5 }),
            ink,
        );
    };
    let own = subject.lookup.field.distance(point).map_or("no value".into(), |distance| format!("d = {distance}"));
    cell((0, 0), own, theme::SKY, theme::OUTLINE);
    for neighbour in neighbours(&subject.lookup, point) {
        let step = neighbour.dir.cost();
        let text = neighbour.distance.map_or("–".into(), |rest| format!("{step}+{rest} = {}", step + rest));
        let (fill, ink) = if neighbour.is_best { (theme::GOLD, theme::OUTLINE) } else { (theme::WELL, theme::TEXT) };
        cell(neighbour.dir.offset(), text, fill, ink);
    }
}
