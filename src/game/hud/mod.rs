//! The look of the interface, and the widgets that several screens use.

mod input;
pub mod theme;
pub mod widgets;

pub use input::{Gestures, Touch, pressed, presses, times_pressed};
