//! An amount for each point, drawn over a plan of the base.

use super::{
    Scale,
    canvas::{Canvas, INK},
};
use crate::{
    lattice::{Grid, Ground, Point},
    level::Level,
    source::Error,
};

const GRASS: [u8; 3] = [226, 235, 218];
const BUILDING: [u8; 3] = [140, 164, 196];
const OBSTACLE: [u8; 3] = [52, 74, 86];
const STONE: [u8; 3] = [96, 100, 108];

/// The bytes of a PNG of `amounts` over the level. The scale is by square root, so that small amounts show.
pub fn heat_png(level: &Level, amounts: &Grid<Point, f32>, title: &str, unit: &str) -> Result<Vec<u8>, Error> {
    let layout = &level.layout;
    let terrain = level.layout.terrain(&level.rules);
    let points = layout.size.lattice().0.max(layout.size.lattice().1);
    let mut canvas = Canvas::new(layout.size.lattice(), (1_080 / points).clamp(6, 40), title);
    let most = amounts.values().iter().copied().fold(0.0, f32::max);
    for (point, amount) in amounts.iter() {
        let ground = match terrain.ground(point) {
            Ground::Open => GRASS,
            Ground::Body(_) => BUILDING,
            Ground::Wall(_) | Ground::Bridged => STONE,
            Ground::Obstacle => OBSTACLE,
        };
        canvas.paint(point, 0, ground, 1.0);
        if amount > 0.0 {
            let fraction = (amount / most).sqrt();
            canvas.paint(
                point,
                i32::from(ground != GRASS),
                Scale::Amount.colour(fraction),
                (0.3 + 2.0 * fraction).min(0.9),
            );
        }
    }
    for building in layout.structures(&level.rules).filter(|_| points < 140) {
        let noun = level.rules[layout.buildings[building.id.index()].kind].label.noun();
        let first = (noun.split(' ').count() - 1) as f32 / -2.0;
        for (line, word) in (0..).zip(noun.split(' ')) {
            canvas.label(building.body.centre, first + line as f32, word, 15.0, INK);
        }
    }
    let values = [0.0, most / 4.0, most].map(|value| format!("{value:.2}"));
    canvas.finish(Scale::Amount, unit, values, &[(BUILDING, "building"), (STONE, "wall"), (OBSTACLE, "obstacle")])
}
