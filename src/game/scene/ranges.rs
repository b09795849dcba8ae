//! The circles within which a building shoots, and brings out its garrison.

use bevy_egui::egui::Color32;

use super::Stage;
use crate::{
    game::hud::theme::{self, veil},
    level::Placed,
    rules::Rules,
};

pub fn draw_ranges(stage: &Stage, placed: Placed, rules: &Rules) {
    let centre = placed.footprint(rules).centre();
    if let Some(weapon) = rules[placed.kind].weapon() {
        stage.ring(centre, weapon.range, veil(Color32::WHITE, 0.04), (2.0, Color32::WHITE));
        stage.ring(centre, weapon.min_range, veil(theme::BAD, 0.15), (2.0, theme::BAD));
    }
    if let Some(trap) = rules[placed.kind].trap() {
        stage.ring(centre, trap.radius, veil(theme::BAD, 0.08), (1.5, theme::BAD));
    }
    if let Some(gate) = placed.gate(rules) {
        stage.ring(centre, gate.range, veil(theme::GOLD, 0.04), (2.0, theme::GOLD));
    }
}
