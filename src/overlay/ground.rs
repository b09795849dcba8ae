//! The layers of a grid's field. Each is thinned to what the zoom can show, so a frame costs the same on any map.

use bevy::math::IVec2;
use bevy_egui::egui::{emath::RectTransform, *};

use super::{
    Layers,
    colours::{rgb, veil},
    marks::{Digits, arrowhead, contour, contour_interval, digit_count},
};
use crate::{
    field::{GridCosts, GridField},
    picture::{GridColours, Scale},
};

/// A field, and how it lies on the screen.
pub(super) struct Lens<'a> {
    pub field: &'a GridField,
    costs: &'a GridCosts,
    to_screen: RectTransform,
    /// The first and last cells in view.
    visible: [IVec2; 2],
}

impl<'a> Lens<'a> {
    /// `None` if none of the field is in view.
    pub fn new(field: &'a GridField, to_screen: RectTransform, clip: Rect) -> Option<Self> {
        let costs = field.costs()?;
        let [a, b] =
            [clip.min, clip.max].map(|corner| field.cell_at(<[f32; 2]>::from(to_screen.inverse() * corner).into()));
        let visible = [a.min(b).max(IVec2::ZERO), a.max(b).min(costs.size() - 1)];
        visible[0].cmple(visible[1]).all().then_some(Self { field, costs, to_screen, visible })
    }

    pub fn centre(&self, cell: IVec2) -> Pos2 {
        self.to_screen * Pos2::from(self.field.centre_of(cell).to_array())
    }

    /// From one cell to the next, which may be up or to the left.
    pub fn stride(&self) -> Vec2 {
        self.to_screen.scale() * self.costs.cell_size()
    }

    /// The fewest cells that span so many points of the screen.
    fn every(&self, points: f32) -> i32 {
        (points / self.stride().abs().min_elem()).ceil().clamp(1.0, GridCosts::MAX_SIDE as f32) as i32
    }

    /// The first cell of those in view whose column and row are multiples of `every`, and how many there are each way.
    fn samples(&self, every: i32) -> (IVec2, IVec2) {
        let [first, last] = self.visible.map(|cell| cell / every);
        (first * every, last - first + 1)
    }

    fn cells(&self, every: i32) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let (first, count) = self.samples(every);
        (0..count.y).flat_map(move |y| (0..count.x).map(move |x| first + IVec2::new(x, y) * every))
    }
}

/// What the picture was made from.
#[derive(Clone, Copy, PartialEq)]
struct Made {
    version: u64,
    visible: [IVec2; 2],
    every: i32,
    has_heat: bool,
}

/// A texture, and the cells that it spans: the first, and the one after the last.
#[derive(Clone)]
struct Picture {
    texture: TextureHandle,
    cells: [IVec2; 2],
}

pub(super) struct Ground {
    made: Made,
    colours: GridColours,
    latest: Picture,
    /// A frame behind, since bevy_egui shows a texture only from the frame after it is made.
    shown: Picture,
    /// The least and the largest distance in view.
    pub range: Option<(f64, f64)>,
}

impl Ground {
    /// The old one, unless anything in it has changed.
    pub fn refreshed(old: Option<Self>, ctx: &Context, lens: &Lens, has_heat: bool) -> Self {
        let every = lens.every(1.0);
        let made = Made { version: lens.field.version(), visible: lens.visible, every, has_heat };
        let shown = match old {
            Some(old) if old.made == made => return Self { shown: old.latest.clone(), ..old },
            old => old.map(|old| old.latest),
        };
        let range = GridColours::range(lens.cells(every).filter_map(|cell| lens.field.distance(cell)));
        let colours = GridColours::new(range.filter(|_| has_heat));
        let pixels = lens.cells(every).map(|cell| colours.of(lens.field, cell).map_or(Color32::TRANSPARENT, rgb));
        let (first, count) = lens.samples(every);
        let image = ColorImage::new(count.to_array().map(|it| it as usize), pixels.collect());
        let latest = Picture {
            texture: ctx.load_texture("grid field", image, TextureOptions::NEAREST),
            cells: [first, first + count * every],
        };
        ctx.request_repaint();
        Self { made, colours, range, shown: shown.unwrap_or_else(|| latest.clone()), latest }
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, layers: Layers) {
        let [min, max] = self.shown.cells.map(|cell| lens.centre(cell) - lens.stride() / 2.0);
        let mut mesh = Mesh::with_texture(self.shown.texture.id());
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        mesh.add_rect_with_uv(Rect { min, max }, whole, veil(Color32::WHITE, layers.opacity));
        painter.add(mesh);
        let Some((least, most)) = self.range else { return };
        let mut mesh = Mesh::default();
        if layers.contours {
            contours(&mut mesh, lens, contour_interval((most - least) as u32));
        }
        if layers.numbers || layers.arrows {
            self.marks(&mut mesh, painter, lens, layers, least < 0.0, most.max(-least) as u32 + 1);
        }
        painter.add(mesh);
    }

    fn marks(&self, mesh: &mut Mesh, painter: &Painter, lens: &Lens, layers: Layers, is_signed: bool, largest: u32) {
        let stride = lens.stride().abs().min_elem();
        let digits = Digits::new(painter, (stride * 0.36).clamp(11.0, 24.0).round());
        let width = digits.size.x * (digit_count(largest).max(2) + u32::from(is_signed)) as f32;
        let room = if layers.numbers { width + if layers.arrows { 18.0 } else { 8.0 } } else { 16.0 };
        // Once some have to go, the rest may as well have air between them.
        let every = if lens.every(room) == 1 { 1 } else { lens.every(room * 1.7) };
        for (cell, distance) in lens.cells(every).filter_map(|cell| Some((cell, lens.field.distance(cell)?))) {
            let at = lens.centre(cell);
            let ink = self.colours.of(lens.field, cell).map_or(Color32::WHITE, |colour| rgb(Scale::ink(colour)));
            let number = distance.abs().round() as u32;
            let half = vec2(digits.size.x * digit_count(number) as f32, digits.size.y) / 2.0 + Vec2::splat(1.5);
            if layers.numbers {
                digits.stamp(mesh, number, at, ink);
                if distance <= -0.5 {
                    mesh.add_colored_rect(Rect::from_center_size(at - vec2(half.x + 2.0, 0.0), vec2(4.0, 1.0)), ink);
                }
            }
            if let Some(Ok(way)) = layers.arrows.then(|| lens.field.direction(lens.field.centre_of(cell))) {
                let along = (Vec2::from(way.to_array()) * lens.stride()).normalized();
                let length = (stride * every as f32 * 0.2).clamp(6.0, 12.0);
                let (start, length) =
                    if layers.numbers { ((half / along.abs()).min_elem(), length) } else { (-length, 2.0 * length) };
                arrowhead(mesh, at + along * start, along, length, ink);
            }
        }
    }
}

fn contours(mesh: &mut Mesh, lens: &Lens, interval: u32) {
    let every = lens.every(5.0);
    for cell in lens.cells(every) {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|corner| cell + corner * every);
        if let [Some(a), Some(b), Some(c), Some(d)] = corners.map(|corner| lens.field.distance(corner)) {
            contour(mesh, || corners.map(|corner| lens.centre(corner)), [a, b, c, d], interval);
        }
    }
}
