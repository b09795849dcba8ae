//! Small pieces of interface made of the game's art.

use bevy_egui::egui::*;

use super::Art;
use crate::game::hud::theme::{self, Tone};

/// A small square button with one of the built-in icons.
pub fn icon_button(ui: &mut Ui, art: &mut Art, icon: &'static str, tone: Tone, tip: &str) -> bool {
    let (response, face) = theme::slab(ui, tone, Vec2::splat(34.0));
    art.icon(ui.painter(), icon, face.center(), 19.0);
    response.on_hover_text(tip).clicked()
}

/// Three stars in a row about `centre`, each `size` across, of which `earned` are filled. A fraction makes the last pop.
pub fn stars(painter: &Painter, art: &mut Art, centre: Pos2, size: f32, earned: f32) {
    for nth in [0.0, 1.0, 2.0] {
        let at = centre + vec2((nth - 1.0) * size * 1.05, 0.0);
        art.icon(painter, "star-empty", at, size);
        let grown = (earned - nth).min(1.0);
        if grown > 0.0 {
            art.icon(painter, "star", at, size * (grown + 0.7 * (grown * std::f32::consts::PI).sin()));
        }
    }
}

/// A level's medals in a row from `left`, dim where they have not been won.
pub fn medals(painter: &Painter, art: &mut Art, left: Pos2, size: f32, medals: [Option<bool>; 2]) {
    let offered = ["medal-time", "medal-army"].into_iter().zip(medals).filter_map(|(icon, medal)| Some((icon, medal?)));
    for (nth, (icon, is_won)) in offered.enumerate() {
        art.icon(painter, if is_won { icon } else { "medal-empty" }, left + vec2((nth as f32 + 0.5) * size, 0.0), size);
    }
}

/// An icon that takes its place in a row of widgets.
pub fn inline(ui: &mut Ui, art: &mut Art, icon: &'static str, size: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    art.icon(ui.painter(), icon, rect.center(), size);
    response
}
