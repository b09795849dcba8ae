//! `flowraid why`

use std::path::PathBuf;

use serde::Serialize;

use super::{Common, json, print};
use crate::{
    inspect::{Route, Why, describe_action, explain_route},
    lattice::{BuildingId, Point, Tile},
    raid::Raid,
    source::Error,
};

/// Explain the route that a troop takes from a point
#[derive(clap::Args)]
#[command(after_help = "Example:\n  flowraid why open-gate --troop barbarian --at 2,23")]
pub struct Args {
    /// The level
    level: PathBuf,
    /// Whose route
    #[arg(long, value_name = "KIND")]
    troop: String,
    /// The lattice point to start from; there are two to a tile
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    at: Point,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn point(text: &str) -> Result<Point, &'static str> {
    let (x, y) = text.trim().trim_matches(['(', ')']).split_once(',').unwrap_or_default();
    x.trim()
        .parse()
        .and_then(|x| Ok(Point::new(x, y.trim().parse()?)))
        .map_err(|_| "expected two whole numbers, such as 2,23")
}

#[derive(Serialize)]
struct Answer {
    distance: u32,
    target: Option<[i32; 2]>,
    walls: Vec<[i32; 2]>,
    round: Option<u32>,
    runner_up: Option<RunnerUp>,
}

#[derive(Serialize)]
struct RunnerUp {
    target: Option<[i32; 2]>,
    distance: u32,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let level = common.level(&self.level)?;
        let (layout, rules) = (&level.layout, &*level.rules);
        let troop = &rules[rules.troop(&self.troop)?];
        let at = self.at;
        if !layout.size.holds(at) {
            let last = layout.size.tiles().points().max;
            return Err(Error::new(format!(
                "point {at} is off the map: points run from (0, 0) to {last}, two to a tile"
            )));
        }
        if troop.weapon.heals() {
            return Err(Error::new(format!(
                "the {} follows hurt troops, so it has a route only during a raid",
                troop.label.noun()
            )));
        }
        // A raid, so that ties go as they do in `play` and `sim`.
        let raid = Raid::new(level.clone(), 0)?;
        let lookup = raid.lookup(troop.aim, at);
        let route = Route::from_point(&lookup, at, |wall| raid.wall_struck_at(wall).map(|it| it.tile));
        let Some(why) = Why::of(&lookup, route) else {
            return Err(Error::new(format!(
                "no route starts at point {at}. {}.",
                describe_action(&lookup, at, layout, rules)
            )));
        };
        if !self.json {
            return print(explain_route(&lookup, &why, layout, rules));
        }
        let place = |tile: Tile| [tile.x, tile.y];
        let target = |id: Option<BuildingId>| id.map(|id| place(layout.buildings[id.index()].at));
        print(json(&Answer {
            distance: why.cost,
            target: target(why.route.target),
            walls: why.route.walls.into_iter().map(place).collect(),
            round: why.round.map(|round| round.cost),
            runner_up: why.runner_up.map(|other| RunnerUp { target: target(other.route.target), distance: other.cost }),
        }))
    }
}
