//! A sheet with a title, a square for each lattice point, axes and a legend.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tiny_skia::{Pixmap, PremultipliedColorU8};

use super::{Rgb, Scale};
use crate::{lattice::Point, source::Error};

const PAPER: Rgb = [250, 250, 247];
pub(super) const INK: Rgb = [30, 30, 36];
const LEFT: i32 = 44;
const TOP: i32 = 68;
const FOOT: i32 = 84;
const MIN_WIDTH: i32 = 660;

pub(super) struct Canvas {
    pixels: Pixmap,
    font: FontRef<'static>,
    /// The side of one point's square, in pixels.
    pub cell: i32,
}

impl Canvas {
    pub fn new((columns, rows): (i32, i32), cell: i32, title: &str) -> Self {
        let (width, height) = ((LEFT + columns * cell + 20).max(MIN_WIDTH), TOP + rows * cell + FOOT);
        let pixels = Pixmap::new(width as u32, height as u32).expect("the sheet has a size");
        let font = FontRef::try_from_slice(notosans::REGULAR_TTF).expect("the built-in font is valid");
        let mut canvas = Self { pixels, font, cell };
        canvas.fill(0, 0, width, height, PAPER, 1.0);
        // A letter that the font lacks would be a box.
        let title: String = title.chars().filter(|&letter| canvas.font.glyph_id(letter).0 != 0).collect();
        canvas.text(&title, LEFT as f32, 22.0, 0.0, 22.0, INK);
        let every = [1, 2, 4, 8, 16, 32]
            .into_iter()
            .find(|every| every * cell >= if columns > 1_000 { 40 } else { 26 })
            .unwrap_or(64) as usize;
        for x in (0..columns).step_by(every) {
            canvas.text(&x.to_string(), canvas.middle(Point::new(x, 0)).0, TOP as f32 - 11.0, 0.5, 15.0, INK);
        }
        for y in (0..rows).step_by(every) {
            canvas.text(&y.to_string(), LEFT as f32 - 6.0, canvas.middle(Point::new(0, y)).1, 1.0, 15.0, INK);
        }
        canvas
    }

    fn middle(&self, Point { x, y }: Point) -> (f32, f32) {
        let along = |start: i32, nth: i32| start as f32 + (nth as f32 + 0.5) * self.cell as f32;
        (along(LEFT, x), along(TOP, y))
    }

    fn blend(&mut self, x: i32, y: i32, colour: Rgb, opacity: f32) {
        let width = self.pixels.width() as i32;
        let pixel = (0..width).contains(&x).then(|| self.pixels.pixels_mut().get_mut((y * width + x) as usize));
        if let Some(pixel) = pixel.flatten() {
            let mix = |old: u8, new: u8| (f32::from(old) + (f32::from(new) - f32::from(old)) * opacity.min(1.0)) as u8;
            let [red, green, blue] =
                [mix(pixel.red(), colour[0]), mix(pixel.green(), colour[1]), mix(pixel.blue(), colour[2])];
            *pixel = PremultipliedColorU8::from_rgba(red, green, blue, 255).unwrap_or(*pixel);
        }
    }

    fn fill(&mut self, left: i32, top: i32, width: i32, height: i32, colour: Rgb, opacity: f32) {
        (top..top + height).for_each(|y| (left..left + width).for_each(|x| self.blend(x, y, colour, opacity)));
    }

    /// Writes a line centred on `y`. `align` is 0 to start at `x`, 0.5 to centre on it and 1 to end there.
    fn text(&mut self, text: &str, x: f32, y: f32, align: f32, height: f32, colour: Rgb) {
        let font = self.font.clone().into_scaled(height);
        let width: f32 = text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum();
        let mut pen = point((x - width * align).round(), (y + height * 0.27).round());
        for letter in text.chars() {
            let id = font.glyph_id(letter);
            if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(height, pen)) {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    self.blend(corner.x as i32 + x as i32, corner.y as i32 + y as i32, colour, cover)
                });
            }
            pen.x += font.h_advance(id);
        }
    }

    /// Colours a point's square, less `inset` pixels all round.
    pub fn paint(&mut self, point: Point, inset: i32, colour: Rgb, opacity: f32) {
        let side = self.cell - 2 * inset;
        self.fill(LEFT + point.x * self.cell + inset, TOP + point.y * self.cell + inset, side, side, colour, opacity);
    }

    /// Writes on a point, `lines` of text below its middle.
    pub fn label(&mut self, point: Point, lines: f32, text: &str, height: f32, colour: Rgb) {
        let (x, y) = self.middle(point);
        self.text(text, x, y + lines * height * 0.8, 0.5, height, colour);
    }

    /// Adds the legend: a scale with the values at its start, middle and end, and some named colours.
    pub fn finish(
        mut self,
        scale: Scale,
        caption: &str,
        values: [String; 3],
        keys: &[(Rgb, &str)],
    ) -> Result<Vec<u8>, Error> {
        let top = self.pixels.height() as i32 - FOOT + 36;
        let length = 300;
        self.text(caption, LEFT as f32, top as f32 - 14.0, 0.0, 17.0, INK);
        (0..length).for_each(|x| self.fill(LEFT + x, top, 1, 16, scale.colour(x as f32 / length as f32), 1.0));
        for (part, value) in [0.0, 0.5, 1.0].into_iter().zip(values) {
            self.text(&value, LEFT as f32 + part * length as f32, top as f32 + 28.0, part, 16.0, INK);
        }
        for (x, &(colour, name)) in (LEFT + length + 30..).step_by(92).zip(keys) {
            self.fill(x, top, 16, 16, colour, 1.0);
            self.text(name, x as f32 + 22.0, top as f32 + 8.0, 0.0, 17.0, INK);
        }
        self.pixels.encode_png().map_err(|cause| Error::new(format!("cannot make the PNG: {cause}")))
    }
}
