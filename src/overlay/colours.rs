//! The colours of an overlay, which the game's theme builds on.

use bevy_egui::egui::Color32;

pub const WELL: Color32 = Color32::from_rgb(22, 27, 42);
pub const OUTLINE: Color32 = Color32::from_rgb(16, 18, 30);
pub const TEXT: Color32 = Color32::from_rgb(244, 240, 230);
pub const FAINT: Color32 = Color32::from_rgb(166, 176, 200);
pub const GOLD: Color32 = Color32::from_rgb(255, 200, 61);
pub const BAD: Color32 = Color32::from_rgb(255, 98, 84);
pub const SKY: Color32 = Color32::from_rgb(96, 196, 255);

/// A see-through colour. The renderer blends in linear light, so egui's own premultiplying would turn it grey.
pub fn veil(colour: Color32, opacity: f32) -> Color32 {
    let opacity = opacity.clamp(0.0, 1.0);
    let [red, green, blue, _] = colour.to_array().map(|part| (f32::from(part) * opacity.powf(1.0 / 2.2)) as u8);
    Color32::from_rgba_premultiplied(red, green, blue, (opacity * 255.0) as u8)
}

pub fn rgb([red, green, blue]: crate::picture::Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
