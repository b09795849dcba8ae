//! What the field says about the point under the pointer.

use bevy_egui::egui::*;

use super::{Overlay, Reasoning, Subject};
use crate::{
    field::Aim,
    game::{hud::theme, scene::Stage},
    inspect::{Route, describe_action, neighbours},
    lattice::{Ground, Point},
    overlay::panels::{Sum, sums},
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
        neighbour_sums(ui, subject, point);
    }
}

fn neighbour_sums(ui: &mut Ui, subject: &Subject, point: Point) {
    let own = subject.lookup.field.distance(point).map_or("no value".into(), |distance| format!("d = {distance}"));
    let neighbours = neighbours(&subject.lookup, point).map(|neighbour| {
        let (step, (x, y)) = (neighbour.dir.cost(), neighbour.dir.offset());
        let text = neighbour.distance.map(|rest| format!("{step}+{rest} = {}", step + rest));
        Sum { offset: vec2(x as f32, y as f32), text, is_best: neighbour.is_best }
    });
    sums(ui, own, neighbours).on_hover_text(
        "Each neighbour as step + distance, with x to the right and y down. The least sum is the way on.",
    );
}
