//! Colour scales, and pictures of fields and heat maps as PNG files.

mod canvas;
mod field;
mod grid;
mod heat;
mod scale;

pub use field::field_png;
pub use grid::{GridColours, grid_png};
pub use heat::heat_png;
pub use scale::{BODY, Rgb, Scale, WALL};
