//! Grids like those of games, made from a seed.

use bevy::math::IVec2;
use flowraid::field::GridCosts;
use rand::{Rng, RngExt, seq::SliceRandom};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

pub fn drawn(size: IVec2, mut cost: impl FnMut(IVec2) -> Option<u8>) -> GridCosts {
    let mut costs = GridCosts::open(size.x as usize, size.y as usize).unwrap();
    costs.cells().for_each(|cell| costs.set(cell, cost(cell)));
    costs
}

fn fill(costs: &mut GridCosts, corner: IVec2, size: IVec2, cost: Option<u8>) {
    (0..size.element_product()).for_each(|nth| costs.set(corner + IVec2::new(nth % size.x, nth / size.x), cost));
}

/// Single cells, so many in a hundred.
pub fn rocks(side: i32, percent: u32, rng: &mut impl Rng) -> GridCosts {
    drawn(IVec2::splat(side), |_| (!rng.random_ratio(percent, 100)).then_some(1))
}

/// Square rooms, with a door one cell wide in most walls.
pub fn rooms(side: i32, room: i32, rng: &mut impl Rng) -> GridCosts {
    let mut costs = drawn(IVec2::splat(side), |cell| (cell % room).cmpne(IVec2::ZERO).all().then_some(1));
    for corner in costs.cells().filter(|&cell| cell % room == IVec2::ZERO) {
        for along in [IVec2::X, IVec2::Y] {
            costs.set(corner + along * rng.random_range(1..room), rng.random_bool(0.85).then_some(1));
        }
    }
    costs
}

/// Noise, smoothed by each cell siding with most of those round it.
pub fn caves(side: i32, rng: &mut impl Rng) -> GridCosts {
    (0..5).fold(rocks(side, 44, rng), |old, _| {
        let open =
            |cell: IVec2| (0..9).filter(|nth| old.get(cell + IVec2::new(nth % 3, nth / 3) - 1).is_some()).count();
        drawn(old.size(), |cell| (open(cell) >= 5).then_some(1))
    })
}

/// Blocks of houses and parks, between streets of several widths.
pub fn city(side: i32, rng: &mut impl Rng) -> GridCosts {
    let mut costs = drawn(IVec2::splat(side), |_| Some(1));
    for corner in costs.cells().filter(|&cell| cell % 24 == IVec2::ZERO) {
        for _ in 0..3 {
            let [start, size] =
                [2..10, 6..14].map(|range| IVec2::new(rng.random_range(range.clone()), rng.random_range(range)));
            fill(&mut costs, corner + start, size, rng.random_ratio(1, 6).then_some(3));
        }
    }
    costs
}

/// One way between any two places, along corridors so many cells wide.
pub fn maze(side: i32, width: i32, rng: &mut impl Rng) -> GridCosts {
    let mut costs = drawn(IVec2::splat(side), |_| None);
    let mut trail = vec![IVec2::ZERO];
    while let Some(&at) = trail.last() {
        let mut ways = SIDES.map(|way| at + way * (width + 1));
        ways.shuffle(rng);
        match ways.into_iter().find(|&next| costs.holds(next) && costs.get(next).is_none()) {
            Some(next) => {
                fill(&mut costs, at.min(next), (next - at).abs() + width, Some(1));
                trail.push(next);
            }
            None => _ = trail.pop(),
        }
    }
    costs
}

/// A single corridor from (0, 0), so many cells wide, that runs to and fro across the whole map.
pub fn serpentine(side: i32, width: i32, cost: u8) -> GridCosts {
    drawn(IVec2::splat(side), |IVec2 { x, y }| {
        let from_turn = if y / (width + 1) % 2 == 0 { side - 1 - x } else { x };
        (y % (width + 1) < width || from_turn < width).then_some(cost)
    })
}
