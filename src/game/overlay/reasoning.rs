//! A route and its alternatives, on the map and in words, in matching colours.

use bevy_egui::egui::{Color32, Ui};

use super::marks;
use crate::{
    field::Lookup,
    game::scene::Stage,
    inspect::{Explanation, Route, Why, explain_route},
    level::Layout,
    rules::Rules,
};

const SAME_BUILDING: Color32 = Color32::from_rgb(120, 215, 255);
const RUNNER_UP: Color32 = Color32::from_rgb(190, 164, 255);

pub struct Reasoning {
    why: Why,
    words: Explanation,
}

impl Reasoning {
    pub fn of(lookup: &Lookup, route: Route, layout: &Layout, rules: &Rules) -> Option<Self> {
        let why = Why::of(lookup, route)?;
        Some(Self { words: explain_route(lookup, &why, layout, rules), why })
    }

    pub fn draw(&self, stage: &Stage, layout: &Layout, rules: &Rules, colour: Color32) {
        let Why { route, round, through, runner_up, .. } = &self.why;
        let same_building = if route.walls.is_empty() { through } else { round };
        for (other, colour) in [(runner_up, RUNNER_UP), (same_building, SAME_BUILDING)] {
            if let Some(other) = other {
                marks::route(stage, &other.route, layout, rules, (2.0, colour));
            }
        }
        marks::route(stage, route, layout, rules, (3.0, colour));
    }

    pub fn show(&self, ui: &mut Ui, colour: Color32) {
        ui.colored_label(colour, &self.words.chosen);
        for (sentence, colour) in [(&self.words.same_building, SAME_BUILDING), (&self.words.runner_up, RUNNER_UP)] {
            if let Some(sentence) = sentence {
                ui.colored_label(colour, sentence);
            }
        }
    }
}
