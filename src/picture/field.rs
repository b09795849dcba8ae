//! A field as a picture, with its numbers.

use super::{BODY, Scale, WALL, canvas::Canvas};
use crate::{field::Lookup, inspect::Distances, source::Error};

/// The most pixels that the lattice takes on a side. On a map that would need more, the numbers are thinned out.
const MAX_PIXELS: i32 = 4_200;
const GOAL: [u8; 3] = [255, 255, 255];

/// The bytes of a PNG of the field: a heat map with numbers, goals, walls and a legend.
pub fn field_png(lookup: &Lookup, title: &str) -> Result<Vec<u8>, Error> {
    let size = lookup.terrain.size();
    let distances = Distances::of(lookup.field);
    let points = size.lattice().0.max(size.lattice().1);
    let needed = 8 + 7 * distances.largest.to_string().len().max(2) as i32;
    let cell = (560 / points).clamp(needed, 56).min(MAX_PIXELS / points);
    let every = (needed + cell - 1) / cell;
    let mut canvas = Canvas::new(size.lattice(), cell, title);
    let top = distances.scale_top(lookup.terrain);
    let colour = |distance: Option<u32>| distance.map_or(BODY, |it| Scale::Distance.colour(it as f32 / top as f32));
    for (point, distance) in distances.values.iter() {
        let rim = if lookup.terrain.is_wall(point) { Some(WALL) } else { lookup.field.is_goal(point).then_some(GOAL) };
        if let Some(rim) = rim {
            canvas.paint(point, 0, rim, 1.0);
        }
        canvas.paint(point, if rim.is_some() { (cell / 10).max(1) } else { 0 }, colour(distance), 1.0);
    }
    for (point, distance) in distances.values.iter().filter(|(point, _)| point.x % every == 0 && point.y % every == 0) {
        let Some(number) = distance else { continue };
        let height = 16.0 * (cell * every / needed) as f32;
        canvas.label(point, 0.0, &number.to_string(), height, Scale::ink(colour(distance)));
    }
    let values = [0, top / 2, top].map(|value| value.to_string());
    canvas.finish(Scale::Distance, "Cost to a goal", values, &[(BODY, "no value"), (WALL, "wall"), ([228; 3], "goal")])
}
