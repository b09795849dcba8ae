//! `flowraid grid`

use std::{fmt::Write, path::PathBuf};

use bevy::math::IVec2;
use serde::Serialize;

use super::{Common, json, print, shown_path, time_rebuilds, why::point, window};
use crate::{
    field::{Agent, GridCosts, GridField, Halt},
    picture::grid_png,
    source::{Error, Output, check_outputs, write_atomic},
};

/// Print, picture or open the flow field of any grid
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flowraid grid cave.txt --goal 3,4 --from 20,9\n  flowraid grid arena.map --goal 3,4 --view"
)]
pub struct Args {
    /// A Moving AI `.map`, or rows of `.`, `#` and the costs `1` to `9`; at most 4,096 cells a side
    map: PathBuf,
    /// One or more cells to go to; the top left is 0,0
    #[arg(long, value_name = "X,Y", value_parser = cell, num_args = 1.., required_unless_present = "view")]
    goal: Vec<IVec2>,
    /// Give the route from this cell, instead of every distance
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    from: Option<IVec2>,
    /// What a diagonal step costs, from 1 to 3 [default: 17/12, which is within 0.2% of the square root of 2]
    #[arg(long, value_name = "COST", value_parser = diagonal)]
    diagonal: Option<Agent>,
    /// Let a diagonal step pass a blocked corner
    #[arg(long)]
    cut_corners: bool,
    /// The field of a square agent so many cells wide
    #[arg(long, value_name = "CELLS", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(Agent::MAX_WIDTH)))]
    agent_width: u32,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Save a picture, instead of printing the table
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Rebuild the field N times, and report the time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: Option<u32>,
    /// Open it in a window, to paint walls and drag the goals
    #[arg(long, conflicts_with_all = ["json", "png", "repeat", "from"])]
    view: bool,
}

fn cell(text: &str) -> Result<IVec2, &'static str> {
    point(text).map(|point| IVec2::new(point.x, point.y))
}

fn diagonal(text: &str) -> Result<Agent, String> {
    let cost = text.trim().parse().map_err(|_| "expected a number, such as 1.5")?;
    Agent::default().with_diagonal(cost).map_err(|error| error.to_string())
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        check_outputs(std::slice::from_ref(&self.map), self.png.as_deref().map(Output::plain).as_slice())?;
        let costs = GridCosts::read(&self.map)?;
        let name = shown_path(&self.map);
        let IVec2 { x: width, y: height } = costs.size();
        let failure = |cause: String| {
            Error::new(format!("{name}: {cause}; the map is {width} by {height}, and its top left is 0,0"))
        };
        let agent = self.diagonal.unwrap_or_default().cutting_corners(self.cut_corners);
        let mut field =
            GridField::new(agent.with_width(self.agent_width).map_err(|error| Error::new(error.to_string()))?);
        field.rebuild(&costs, self.goal.iter().copied()).map_err(|error| failure(error.to_string()))?;
        if self.view {
            return window::open(
                window::Request::Grid { name: &name, field: Box::new(field), goals: self.goal },
                common,
            );
        }
        if let Some((IVec2 { x, y }, Err(halt @ (Halt::Blocked | Halt::OffMap)))) =
            self.from.map(|from| (from, field.step(from)))
        {
            return Err(failure(format!("the start at ({x}, {y}) is {halt}")));
        }
        if let Some(times) = self.repeat {
            time_rebuilds(times, || _ = field.rebuild(&costs, self.goal.iter().copied()));
        }
        let route: Vec<_> = self.from.into_iter().flat_map(|from| field.route(from)).collect();
        if let Some(path) = &self.png {
            write_atomic(path, &grid_png(&field, &route, &name)?)?;
        }
        match (self.from, self.json) {
            (Some(from), true) => print(json(&Route {
                distance: field.distance(from).map(rounded),
                route: route.iter().map(IVec2::to_array).collect(),
            })),
            (Some(from), false) => print(describe(field.distance(from), &route)),
            (None, true) => print(json(&Distances { width, height, distance: Rows(&field, costs.size()) })),
            (None, false) if self.png.is_some() => Ok(()),
            (None, false) => print(table(&field, &costs)),
        }
    }
}

#[derive(Serialize)]
struct Route {
    distance: Option<f64>,
    route: Vec<[i32; 2]>,
}

#[derive(Serialize)]
struct Distances<'a> {
    width: i32,
    height: i32,
    distance: Rows<'a>,
}

/// Written a row at a time, since all of them may be 16 million numbers.
struct Rows<'a>(&'a GridField, IVec2);

impl Serialize for Rows<'_> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(field, size) = self;
        out.collect_seq(
            (0..size.y).map(|y| (0..size.x).map(|x| field.distance(IVec2::new(x, y)).map(rounded)).collect::<Vec<_>>()),
        )
    }
}

fn rounded(distance: f64) -> f64 {
    (distance * 1e4).round() / 1e4
}

fn describe(distance: Option<f64>, route: &[IVec2]) -> String {
    let Some(distance) = distance else { return "No route leads from there to a goal.".into() };
    let cells: Vec<_> = route.iter().map(|IVec2 { x, y }| format!("{x},{y}")).collect();
    format!("Distance: {distance:.2}\nSteps: {}\nRoute: {}", route.len() - 1, cells.join(" "))
}

/// With `#` for a blocked cell, and `-` for one with no route.
fn table(field: &GridField, costs: &GridCosts) -> String {
    let tenths = |distance: f64| (distance * 10.0).round() as u64;
    let width = (field.distances().map(|(_, distance)| tenths(distance)).max().unwrap_or(0) / 10).to_string().len() + 1;
    let mut text = String::new();
    for cell in costs.cells() {
        if cell.x == 0 && cell.y > 0 {
            text.push('\n');
        }
        // Writing to a string cannot fail.
        let _ = match field.distance(cell).map(tenths) {
            Some(tenths) => write!(text, "{:width$}.{}", tenths / 10, tenths % 10),
            None => write!(text, "{:>1$}", if costs.get(cell).is_some() { '-' } else { '#' }, width + 2),
        };
    }
    text
}
