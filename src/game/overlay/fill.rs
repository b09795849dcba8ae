//! The colour of each point. One texel a point keeps the cost of a frame the same at any zoom and size.

use bevy_egui::egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};

use super::{Fill, Made, Subject};
use crate::{
    game::hud::theme::{rgb, veil},
    inspect::{Distances, coverage, destinations},
    lattice::{Grid, Ground, Point, Region, Regions, Size},
    picture::{BODY, Scale, WALL},
};

pub const GOAL: Color32 = Color32::WHITE;
pub const CHANGED: Color32 = Color32::from_rgb(255, 60, 200);
const UNREACHED: Color32 = Color32::from_rgb(24, 26, 36);

/// Paul Tol's "light" set, which stays distinct to colour-blind eyes.
const CATEGORIES: [[u8; 3]; 9] = [
    [119, 170, 221],
    [238, 136, 102],
    [238, 221, 136],
    [255, 170, 187],
    [153, 221, 255],
    [68, 187, 153],
    [187, 204, 51],
    [170, 170, 0],
    [221, 221, 221],
];

fn category(index: u32) -> Color32 {
    let shade = (index as usize / CATEGORIES.len() % 3) as f32 * 0.1;
    rgb(CATEGORIES[index as usize % CATEGORIES.len()]).lerp_to_gamma(Color32::BLACK, shade)
}

/// The colours, and the value at the top of their scale.
pub fn colours(
    subject: &Subject,
    distances: &Distances,
    made: Made,
    amounts: Option<&Grid<Point, f32>>,
) -> (Grid<Point, Color32>, f32) {
    let lookup = &subject.lookup;
    let size = subject.layout.size;
    let layers = made.layers;
    let table = |scale: Scale| -> [Color32; 256] { std::array::from_fn(|step| rgb(scale.colour(step as f32 / 255.0))) };
    let by_amount = |amounts: &Grid<Point, f32>| {
        let most = amounts.values().iter().copied().fold(0.0, f32::max);
        let table = table(Scale::Amount);
        let colour = |fraction: f32| veil(table[(fraction * 255.0) as usize], (0.35 + fraction).min(0.92));
        let shown = |point| amounts.get(point).filter(|&amount| amount > 0.0);
        (
            Grid::from_fn(size, |point| {
                shown(point).map_or(Color32::TRANSPARENT, |amount| colour((amount / most).sqrt()))
            }),
            most,
        )
    };
    let (mut colours, most) = match (layers.fill, amounts) {
        (Fill::Distance, _) => {
            let table = table(Scale::Distance);
            let top = distances.scale_top(lookup.terrain);
            let colour = |distance: u32| table[(distance.min(top) * 255 / top) as usize];
            (Grid::from_fn(size, |point| distances.values[point].map_or(rgb(BODY), colour)), top as f32)
        }
        (Fill::Destination, _) => {
            let ends = destinations(lookup);
            let end = |point| {
                if let Ground::Body(id) = lookup.terrain.ground(point) { ends[point].or(Some(id)) } else { ends[point] }
            };
            let colour = |point: Point| {
                // A dark edge parts neighbours whose colours happen to be alike.
                let beside = [point.offset(1, 0), point.offset(0, 1)];
                let is_edge = beside.into_iter().any(|next| size.holds(next) && end(next) != end(point));
                end(point).map_or(rgb(BODY), |id| {
                    category(id.0).lerp_to_gamma(Color32::BLACK, if is_edge { 0.4 } else { 0.0 })
                })
            };
            (Grid::from_fn(size, colour), 0.0)
        }
        (Fill::Regions, _) => {
            let mut regions = Regions::default();
            regions.refresh(lookup.terrain);
            let colour = |region: Region| {
                if region == Region::BORDER { Color32::from_gray(110) } else { category(region.0 - 1) }
            };
            (Grid::from_fn(size, |point| colour(regions.at(point))), regions.count() as f32)
        }
        (Fill::Coverage(layer), _) => {
            let standing = subject
                .layout
                .placed()
                .filter(|(id, _)| lookup.terrain.building(*id).is_some())
                .map(|(_, placed)| placed);
            by_amount(&coverage(size, standing, subject.rules, layer))
        }
        (Fill::Amounts, Some(amounts)) => by_amount(amounts),
        (Fill::None | Fill::Amounts, _) => (Grid::new(size, Color32::TRANSPARENT), 0.0),
    };
    for (point, distance) in distances.values.iter() {
        let colour = &mut colours[point];
        *colour = match lookup.terrain.ground(point) {
            _ if made.wave.zip(distance).is_some_and(|(front, distance)| distance > front) => UNREACHED,
            Ground::Wall(_) if layers.obstacles => rgb(WALL),
            Ground::Body(_) | Ground::Obstacle if layers.obstacles => {
                colour.lerp_to_gamma(rgb(BODY), if distance.is_some() { 0.3 } else { 0.75 })
            }
            _ if layers.goals && distance == Some(0) => {
                colour.lerp_to_gamma(GOAL, if layers.fill == Fill::Destination { 0.25 } else { 0.75 })
            }
            _ => *colour,
        };
    }
    for &point in subject.changed.filter(|_| layers.changes).unwrap_or_default() {
        colours[point] = colours[point].lerp_to_gamma(CHANGED, 0.6);
    }
    (colours, most)
}

pub fn texture(ctx: &Context, size: Size, colours: &Grid<Point, Color32>) -> TextureHandle {
    let (columns, rows) = size.lattice();
    ctx.load_texture(
        "field",
        ColorImage::new([columns as usize, rows as usize], colours.values().into()),
        TextureOptions::NEAREST,
    )
}
