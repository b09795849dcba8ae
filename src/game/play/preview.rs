//! What the card in hand would do under the pointer.

use bevy_egui::egui::Color32;

use crate::{
    field::Aim,
    game::{
        hud::theme::veil,
        overlay,
        playback::Playback,
        scene::{Pose, Stage, spell_colour},
    },
    inspect::Route,
    lattice::Point,
    level::Squad,
    rules::Unit,
};

/// More than this would be a tangle.
const MOST_BRANCHES: usize = 5;

/// The branches last shown, and the point, aim and version of the terrain that they are for.
#[derive(Default)]
pub(super) struct Preview(Option<((Point, Aim, u64), Vec<Route>)>);

impl Preview {
    /// Draws a spell's circle, or a troop and each way that its squad may go.
    pub fn draw(&mut self, stage: &mut Stage, playback: &Playback, card: Squad, point: Point, shows_routes: bool) {
        let raid = playback.raid();
        let rules = &raid.level().rules;
        let kind = match card.unit {
            Unit::Troop(kind) => kind,
            Unit::Spell(kind) => {
                let colour = spell_colour(&rules[kind]);
                return stage.ring(point, rules[kind].radius, veil(colour, 0.15), (2.0, colour));
            }
        };
        if shows_routes && !rules[kind].weapon.heals() {
            let question = (point, rules[kind].aim, playback.terrain_version());
            self.0.take_if(|(asked, _)| *asked != question);
            let (_, branches) = self.0.get_or_insert_with(|| (question, Route::branches(raid, rules[kind].aim, point)));
            for (nth, route) in branches.iter().enumerate().take(MOST_BRANCHES).rev() {
                // An outline drawn over the target would look like a fault in its art.
                let route = Route { target: None, ..route.clone() };
                overlay::route(
                    stage,
                    &route,
                    &raid.level().layout,
                    rules,
                    (if nth == 0 { 3.0 } else { 2.2 }, Color32::WHITE),
                );
            }
        }
        let ghost = stage.art.of_unit(card.unit, rules).graded("front-walk0", card.grade);
        stage.put(ghost, Pose::at(point).faded(0.75));
        stage.flush();
    }
}
