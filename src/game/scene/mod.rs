//! Drawing the map: the camera, the art, and everything that stands, walks or flies.

mod art;
mod atlas;
mod base;
mod card;
mod card_text;
mod damage;
mod effects;
mod exhibit;
pub mod icons;
mod missiles;
mod obstacles;
mod ranges;
mod stage;
mod troops;
mod turf;
mod view;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub use self::{
    art::{Art, Sprite},
    base::{Base, wall_sprites},
    card::{CARD, CardStyle, card},
    card_text::describe_card,
    damage::draw_graves,
    effects::Effects,
    exhibit::Exhibit,
    missiles::{draw_shots, draw_spells, spell_colour},
    ranges::draw_ranges,
    stage::{Pose, Stage},
    troops::Motion,
    turf::{Turf, obstacle_colour},
    view::{Framing, Place, View},
};

use super::{
    hud::{Paint, RootUi},
    messages::Outbox,
    storage::RulesChanged,
};

pub(super) fn plugin(app: &mut App) {
    let forget_art = |mut art: ResMut<Art>| art.forget_files();
    app.add_systems(Update, forget_art.run_if(on_message::<RulesChanged>))
        .add_systems(EguiPrimaryContextPass, (prepare_art.in_set(Paint::Prepare), report_art.in_set(Paint::Above)));
}

fn prepare_art(ui: Res<RootUi>, mut art: ResMut<Art>) {
    art.begin_frame(ui.ctx());
}

fn report_art(mut art: ResMut<Art>, mut outbox: Outbox) {
    art.take_errors().into_iter().for_each(|error| outbox.error(error));
}

/// A well-mixed fraction from 0 to 1 for each thing, the same in every frame. The raid's generator is never used.
fn scatter(thing: impl std::hash::Hash) -> f32 {
    use std::hash::BuildHasher;
    let hash = bevy::platform::hash::FixedHasher.hash_one(thing);
    (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as f32 / (1 << 24) as f32
}
