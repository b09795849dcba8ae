//! Drawing the map: the camera, the art, and everything that stands, walks or flies.

mod art;
mod atlas;
mod base;
mod effects;
mod missiles;
mod stage;
mod troops;
mod turf;
mod view;

pub use self::{
    art::{Art, Sprite},
    base::{Base, wall_sprites},
    effects::Effects,
    missiles::{draw_shots, draw_spells, spell_colour},
    stage::{Pose, Stage},
    troops::Motion,
    turf::{MEADOW, Turf},
    view::{Place, View},
};

/// A well-mixed fraction from 0 to 1 for each thing, the same in every frame. The raid's generator is never used.
fn scatter(thing: impl std::hash::Hash) -> f32 {
    use std::hash::BuildHasher;
    let hash = bevy::platform::hash::FixedHasher.hash_one(thing);
    (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as f32 / (1 << 24) as f32
}
