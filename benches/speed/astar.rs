//! What it takes for every troop to know its next step after the terrain changes: one field, or a search each.

use std::fmt::Write;

use flowraid::{
    field::{FieldSet, TieBreak},
    lattice::Point,
};
use pathfinding::prelude::astar;
use rand::seq::IndexedRandom;

use crate::{Workload, maps, peers::Lattice, time};

pub fn against_search(workload: &Workload) {
    let level = &workload.bases[0];
    let terrain = level.layout.terrain(&level.rules);
    let lattice = Lattice::of(level);
    let aim = level.rules[level.rules.troop("barbarian").unwrap()].aim;
    let open: Vec<_> = level.layout.size.points().filter(|&point| terrain.admits(aim.moves, point)).collect();
    let mut is_goal = vec![false; lattice.index(*open.last().unwrap()) + 1];
    lattice.goals.iter().for_each(|&goal| is_goal[goal] = true);
    // The estimate is the exact distance with no walls or bodies, worked out beforehand and not timed.
    let place = |index: usize| (index % lattice.width, index / lattice.width);
    let apart = |a: usize, b: usize| (place(a).0.abs_diff(place(b).0) + place(a).1.abs_diff(place(b).1)) as u32;
    let estimates: Vec<_> =
        (0..is_goal.len()).map(|at| lattice.goals.iter().map(|&goal| apart(at, goal)).min().unwrap()).collect();
    let search = |from: Point| {
        astar(&lattice.index(from), |&at| lattice.exits(at), |&at| estimates[at], |&at| is_goal[at]).unwrap().1
    };

    println!("| troops | one field and a lookup each, µs | A* each, µs | times faster |\n|--:|--:|--:|--:|");
    let mut fields = FieldSet::default();
    let rng = &mut maps::seeded(7);
    let rows = [10, 100, 1_000, 10_000].map(|count| {
        let troops: Vec<_> = (0..count).map(|_| *open.choose(rng).unwrap()).collect();
        assert!(troops.iter().all(|&at| Some(search(at)) == lattice.field.distance(at)));
        let ours = time(100, || {
            fields.invalidate();
            troops.iter().filter_map(|&at| fields.lookup(&terrain, aim, at, TieBreak::default()).action(at)).count()
        });
        let ours = ours * 1e6;
        let theirs = time(100, || troops.iter().map(|&at| search(at)).sum::<u32>()) * 1e6;
        println!("| {count} | {ours:.1} | {theirs:.0} | {:.0} |", theirs / ours);
        [f64::from(count), ours, theirs]
    });
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/astar.svg");
    std::fs::write(path, plot(&rows)).unwrap();
    println!("\nThe plot is in {path}");
}

/// Both series on logarithmic axes.
fn plot(rows: &[[f64; 3]]) -> String {
    let (x, y) = (|troops: f64| 80.0 + 150.0 * (troops.log10() - 1.0), |time: f64| 300.0 - 52.0 * time.log10());
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' width='660' height='360' font-family='sans-serif' font-size='13'>\n\
         <rect width='660' height='360' fill='white'/>\n\
         <text x='80' y='22' font-size='15'>Time for every troop to know its next step after a terrain change</text>\n\
         <text x='305' y='345' text-anchor='middle'>troops</text>\n",
    );
    for (power, label) in (0..).zip(["1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms"]) {
        let y = y(10f64.powi(power));
        let _ = writeln!(
            svg,
            "<path d='M80 {y}H530' stroke='#ddd'/><text x='72' y='{}' text-anchor='end'>{label}</text>",
            y + 4.0
        );
    }
    for [troops, ..] in rows {
        let _ = writeln!(svg, "<text x='{:.0}' y='322' text-anchor='middle'>{troops}</text>", x(*troops));
    }
    for (column, name, colour) in [(1, "flow field", "#0072b2"), (2, "A* per troop", "#d55e00")] {
        let points: String = rows.iter().map(|row| format!("{:.0},{:.0} ", x(row[0]), y(row[column]))).collect();
        let end = y(rows[rows.len() - 1][column]) + 4.0;
        let _ = writeln!(svg, "<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='3'/>");
        let _ = writeln!(svg, "<text x='540' y='{end:.0}' fill='{colour}'>{name}</text>");
    }
    svg + "</svg>\n"
}
