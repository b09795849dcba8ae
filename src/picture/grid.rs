//! A plain grid's field as a picture, in the colours that the overlay shares.

use bevy::math::IVec2;

use super::{BODY, Rgb, Scale, WALL, canvas::Canvas};
use crate::{field::GridField, lattice::Point, source::Error};

const CUT_OFF: Rgb = [190, 184, 196];
const MUD: Rgb = [120, 72, 30];
/// The side that a picture aims for, in pixels.
const SIDE: i32 = 1_400;

pub struct GridColours {
    /// The distances at the ends of the scale, if cells are coloured by distance.
    range: Option<(f64, f64)>,
    scale: Box<[Rgb; 256]>,
}

impl GridColours {
    pub fn new(range: Option<(f64, f64)>) -> Self {
        Self { range, scale: Box::new(std::array::from_fn(|step| Scale::Distance.colour(step as f32 / 255.0))) }
    }

    /// The least and the largest.
    pub fn range(distances: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
        distances.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// `None` for plain open ground, when there is no range. Dear ground is tinted brown.
    pub fn of(&self, field: &GridField, cell: IVec2) -> Option<Rgb> {
        let Some(cost) = field.costs().and_then(|costs| costs.get(cell)) else { return Some(BODY) };
        let Some(distance) = field.distance(cell) else { return Some(CUT_OFF) };
        let heat = self
            .range
            .map(|(least, most)| self.scale[usize::from(((distance - least) / (most - least) * 255.0) as u8)]);
        let tint = 0.6 - 0.6 / f32::from(cost);
        let tinted =
            |heat: Rgb| [0, 1, 2].map(|nth| (f32::from(heat[nth]) * (1.0 - tint) + f32::from(MUD[nth]) * tint) as u8);
        if cost == 1 { heat } else { Some(heat.map_or(MUD, tinted)) }
    }
}

/// The bytes of a PNG of the field and a route on it, with numbers if they fit.
pub fn grid_png(field: &GridField, route: &[IVec2], title: &str) -> Result<Vec<u8>, Error> {
    let costs = field.costs().ok_or_else(|| Error::new("the field has not been built"))?;
    let (least, most) = GridColours::range(field.distances().map(|(_, distance)| distance)).unwrap_or_default();
    let colours = GridColours::new(Some((least, most)));
    let side = (SIDE / costs.size().max_element()).clamp(1, 48);
    let has_numbers = side >= 6 + 7 * format!("{most:.0}").len() as i32;
    let decimals = usize::from(side >= 6 + 7 * format!("{most:.1}").len() as i32);
    let mut canvas = Canvas::new(costs.size().into(), side, title);
    let colour = |cell| colours.of(field, cell).unwrap_or(BODY);
    let point = |cell: IVec2| Point::new(cell.x, cell.y);
    costs.cells().for_each(|cell| canvas.paint(point(cell), 0, colour(cell), 1.0));
    for &cell in route {
        canvas.paint(point(cell), 0, WALL, 1.0);
        if has_numbers {
            canvas.paint(point(cell), side / 10, colour(cell), 1.0);
        }
    }
    for (cell, distance) in field.distances().take_while(|_| has_numbers) {
        canvas.label(point(cell), 0.0, &format!("{distance:.decimals$}"), 16.0, Scale::ink(colour(cell)));
    }
    let keys = [(BODY, "blocked"), (CUT_OFF, "no route"), (WALL, "route")];
    let values = [least, least.midpoint(most), most].map(|value| format!("{value:.1}"));
    canvas.finish(
        Scale::Distance,
        "Cost to a goal; dear ground is browner",
        values,
        &keys[..2 + usize::from(!route.is_empty())],
    )
}
