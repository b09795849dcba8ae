//! A field as text.

use std::fmt::Write;

use super::Distances;
use crate::{field::Field, lattice::Point};

/// The distances in aligned columns, under a row of x and beside a column of y. `#` is a point without a value.
pub fn field_table(field: &Field) -> String {
    let distances = Distances::of(field);
    let (columns, rows) = field.size().lattice();
    let width = distances.largest.max(columns as u32 - 1).to_string().len() + 1;
    let mut text = String::from("y\\x |");
    (0..columns).for_each(|x| _ = write!(text, "{x:width$}"));
    let _ = write!(text, "\n----+{}", "-".repeat(width * columns as usize));
    for y in 0..rows {
        let _ = write!(text, "\n{y:3} |");
        for x in 0..columns {
            let _ = match distances.values[Point::new(x, y)] {
                Some(distance) => write!(text, "{distance:width$}"),
                None => write!(text, "{:>width$}", '#'),
            };
        }
    }
    text
}

/// The distances as rows of JSON, with `null` for a point without a value.
pub fn field_json(field: &Field) -> String {
    #[derive(serde::Serialize)]
    struct Json<'a> {
        width: i32,
        height: i32,
        distance: Vec<&'a [Option<u32>]>,
    }
    let distances = Distances::of(field);
    let (width, height) = field.size().lattice();
    let json = Json { width, height, distance: distances.values.values().chunks(width as usize).collect() };
    serde_json::to_string(&json).expect("numbers can be written as JSON")
}
