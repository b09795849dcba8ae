//! Rock and water. Their ground is drawn corner by corner, each piece chosen by the four tiles that meet there.

use super::{Pose, Stage, scatter};
use crate::{
    lattice::{Obstacle, Tile},
    level::Layout,
};

/// By which of the tiles round a corner are filled: 1 for the top left, 2 top right, 4 bottom left, 8 bottom right.
const CORNERS: [&str; 15] = [
    "corner1", "corner2", "corner3", "corner4", "corner5", "corner6", "corner7", "corner8", "corner9", "corner10",
    "corner11", "corner12", "corner13", "corner14", "corner15",
];

fn is(layout: &Layout, kind: Obstacle, tile: Tile) -> bool {
    layout.obstacles.get(tile) == Some(Some(kind))
}

fn in_view(stage: &Stage, layout: &Layout, kind: Obstacle) -> Vec<Tile> {
    layout
        .obstacles
        .keys_where(|it| *it == Some(kind))
        .filter(|tile| stage.shows(tile.centre().into(), 200.0))
        .collect()
}

/// Draws shores and scree. The turf beneath already has the colour of open water.
pub(super) fn draw_ground(stage: &mut Stage, layout: &Layout) {
    for kind in Obstacle::ALL {
        let tiles = in_view(stage, layout, kind);
        if tiles.is_empty() {
            continue;
        }
        let picture = stage.art.built_in(kind.name());
        for &tile in &tiles {
            for (nth, (x, y)) in [(-1, -1), (0, -1), (-1, 0), (0, 0)].into_iter().rev().enumerate() {
                let first = tile.offset(x, y);
                let round = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| is(layout, kind, first.offset(x, y)));
                let mask = round.into_iter().rev().fold(0, |mask, is_filled| 2 * mask + usize::from(is_filled));
                // Each corner is drawn once, by the first of its tiles.
                if mask.trailing_zeros() as usize == nth && (mask, kind) != (15, Obstacle::Water) {
                    stage.put(picture.pose(CORNERS[mask - 1]), Pose::at(first.centre().offset(1, 1)));
                }
            }
        }
        stage.flush();
        let is_open_water =
            |tile: &&Tile| [(-1, 0), (0, -1)].into_iter().all(|(x, y)| is(layout, Obstacle::Water, tile.offset(x, y)));
        for &tile in tiles.iter().filter(|_| kind == Obstacle::Water).filter(is_open_water) {
            if let Some(detail) =
                ["ripple0", "ripple1", "ripple0", "ripple1", "lily"].get((scatter(tile) * 12.0) as usize)
            {
                stage.put(picture.pose(detail), Pose::at(tile.centre()));
            }
        }
    }
}

/// Queues the crags, each joined to the next along both axes.
pub(super) fn draw_upright(stage: &mut Stage, layout: &Layout, opacity: f32) {
    for tile in in_view(stage, layout, Obstacle::Rock) {
        let picture = stage.art.built_in("rock");
        let pose = Pose::at(tile.centre()).faded(opacity);
        stage.put(picture.pose(["crag0", "crag1", "crag2", "crag3"][(scatter(tile) * 4.0) as usize]), pose);
        for (link, next) in [("link-x", tile.offset(1, 0)), ("link-y", tile.offset(0, 1))] {
            if is(layout, Obstacle::Rock, next) {
                stage.put(picture.pose(link), Pose { nearer: 0.95, ..pose });
            }
        }
    }
}
