//! Fields on plain grids, with true diagonals and no cutting of corners.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::math::IVec2;
use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use flowraid::field::{GridCosts, GridField};
use rand::RngExt;

use crate::{Workload, grid_maps as maps, maps::seeded, time};

/// The grid as a flat array in a blocked frame, with 0 for a blocked cell.
struct Flat {
    width: usize,
    costs: Vec<u8>,
}

impl Flat {
    fn of(costs: &GridCosts) -> Self {
        let framed = costs.size() + 2;
        let cost = |nth: i32| costs.get(IVec2::new(nth % framed.x, nth / framed.x) - 1).unwrap_or(0);
        Self { width: framed.x as usize, costs: (0..framed.element_product()).map(cost).collect() }
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y as usize + 1) * self.width + cell.x as usize + 1
    }

    /// Each neighbour, with the cost in twelfths of the step from it. Straight ones come first, which suits the peer's queue.
    #[inline(always)]
    fn exits(&self, at: usize, mut visit: impl FnMut(usize, u32)) {
        let cost = u32::from(self.costs[at]);
        let sides = [at + 1, at + self.width, at - 1, at - self.width];
        let open = sides.map(|side| self.costs[side] > 0);
        (0..4).filter(|&nth| open[nth]).for_each(|nth| visit(sides[nth], 12 * cost));
        for nth in (0..4).filter(|&nth| open[nth] && open[(nth + 1) % 4]) {
            let corner = sides[nth] + sides[(nth + 1) % 4] - at;
            if self.costs[corner] > 0 {
                visit(corner, 17 * cost);
            }
        }
    }

    /// Dijkstra's algorithm, in memory that the caller keeps between runs.
    fn heap(&self, goal: usize, distances: &mut Vec<u32>, heap: &mut BinaryHeap<Reverse<u64>>) {
        distances.clear();
        distances.resize(self.costs.len(), u32::MAX);
        distances[goal] = 0;
        heap.push(Reverse(goal as u64));
        while let Some(Reverse(entry)) = heap.pop() {
            let (distance, at) = ((entry >> 32) as u32, entry as u32 as usize);
            if distances[at] == distance {
                self.exits(at, |next, step| {
                    if distance + step < distances[next] {
                        distances[next] = distance + step;
                        heap.push(Reverse(u64::from(distance + step) << 32 | next as u64));
                    }
                });
            }
        }
    }
}

impl BaseMap for Flat {
    fn get_available_exits(&self, from: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        self.exits(from, |next, step| exits.push((next, step as f32)));
        exits
    }
}

/// Prints a row, and returns how many times faster the field is than the heap and than the peer.
fn compare(name: &str, costs: &GridCosts, goal: IVec2) -> [f64; 2] {
    let flat = Flat::of(costs);
    let mut field = GridField::default();
    let (mut distances, mut heap) = Default::default();
    let ours = time(100, || field.rebuild(costs, [goal]).unwrap());
    let by_heap = time(100, || flat.heap(flat.index(goal), &mut distances, &mut heap));
    let twelfths = |cell| field.distance(cell).map_or(u32::MAX, |it| (it * 12.0).round() as u32);
    assert!(costs.cells().all(|cell| twelfths(cell) == distances[flat.index(cell)]));
    let by_peer =
        time(100, || DijkstraMap::new(flat.width, flat.costs.len() / flat.width, &[flat.index(goal)], &flat, f32::MAX));
    println!("| {name} | {} | {:.2} | {:.2} | {:.1} |", costs.size().x, ours * 1e3, by_heap / ours, by_peer / ours);
    [by_heap / ours, by_peer / ours]
}

/// Of a few cells taken at random, the one from which the most can be reached.
fn goal_on(costs: &GridCosts) -> IVec2 {
    let rng = &mut seeded(7);
    let mut field = GridField::default();
    let cells = (0..12).map(|_| IVec2::from(costs.size().to_array().map(|side| rng.random_range(0..side))));
    cells.max_by_key(|&cell| field.rebuild(costs, [cell]).map_or(0, |()| field.distances().count())).unwrap()
}

pub fn against_peers(_: &Workload) {
    println!("| map | cells a side | ms | times the heap | times bracket-pathfinding |\n|---|--:|--:|--:|--:|");
    let rng = &mut seeded(2027);
    let mut ratios = Vec::new();
    for side in [256, 512, 1_024] {
        let maps = [
            ("rooms", maps::rooms(side, 16, rng)),
            ("caves", maps::caves(side, rng)),
            ("city", maps::city(side, rng)),
            ("rocks, 20%", maps::rocks(side, 20, rng)),
            ("maze, 8 wide", maps::maze(side, 8, rng)),
        ];
        ratios.extend(maps.iter().map(|(name, costs)| compare(name, costs, goal_on(costs))));
    }
    let mean = |nth: usize| (ratios.iter().map(|it| it[nth].ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("| **geometric mean** | | | **{:.1}** | **{:.1}** |", mean(0), mean(1));
    let others = [
        ("open ground", maps::rocks(1_024, 0, rng)),
        ("rocks, 35%", maps::rocks(1_024, 35, rng)),
        ("maze, 2 wide", maps::maze(1_024, 2, rng)),
        ("maze, 1 wide", maps::maze(1_024, 1, rng)),
    ];
    others.iter().for_each(|(name, costs)| _ = compare(name, costs, goal_on(costs)));
    for width in [2, 1] {
        compare(&format!("serpentine, {width} wide"), &maps::serpentine(1_024, width, 1), IVec2::ZERO);
    }
    uses(&maps::city(256, rng));
}

/// What else a game does with a field.
fn uses(costs: &GridCosts) {
    let goal = goal_on(costs);
    let [mut chase, mut flight] = [GridField::default(), GridField::default()];
    chase.rebuild(costs, [goal]).unwrap();
    let places: Vec<_> = chase.distances().step_by(3).map(|(cell, _)| chase.centre_of(cell)).collect();
    let steering =
        time(100, || places.iter().filter_map(|&place| chase.direction(place).ok()).sum::<bevy::math::Vec2>());
    let fleeing = time(100, || flight.rebuild(costs, chase.refuges(1.2)).unwrap());
    let first = time(100, || GridField::default().rebuild(costs, [goal]).unwrap());
    println!(
        "\nOn the smallest city, a direction takes {:.0} ns, a fleeing field {:.2} ms, and a new field's first build {:.2} ms.",
        steering * 1e9 / places.len() as f64,
        fleeing * 1e3,
        first * 1e3
    );
}
