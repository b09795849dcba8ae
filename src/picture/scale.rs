//! The colours that the window and the PNGs share.

/// Red, green and blue, in sRGB.
pub type Rgb = [u8; 3];

/// A building's body.
pub const BODY: Rgb = [58, 58, 64];
/// The mark on a wall point.
pub const WALL: Rgb = [255, 120, 60];

/// A scale whose lightness changes steadily, so that it reads the same to colour-blind eyes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Viridis, from bright at the goals to dark far away.
    Distance,
    /// Magma, from pale for a little to dark for a lot.
    Amount,
}

impl Scale {
    /// The colour at a fraction from 0 to 1.
    pub fn colour(self, fraction: f32) -> Rgb {
        let rest = 1.0 - f64::from(fraction.clamp(0.0, 1.0));
        match self {
            Self::Distance => colorous::VIRIDIS.eval_continuous(rest),
            Self::Amount => colorous::MAGMA.eval_continuous(0.2 + 0.8 * rest),
        }
        .as_array()
    }

    /// Black or white, whichever reads better on a colour.
    pub fn ink([red, green, blue]: Rgb) -> Rgb {
        let lightness = 0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue);
        if lightness > 135.0 { [0; 3] } else { [255; 3] }
    }
}
