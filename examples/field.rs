//! A flow field with no window: a guard goes round a fence and a bog to a well.
//!
//! `cargo run --no-default-features --example field`

use bevy::math::IVec2;
use flowraid::field::{GridCosts, GridField};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (guard, well) = (IVec2::new(1, 1), IVec2::new(22, 2));
    let mut costs = GridCosts::open(25, 9)?;
    (0..7).for_each(|y| costs.set(IVec2::new(8, y), None));
    for bog in costs.cells().filter(|cell| (13..19).contains(&cell.x) && cell.y > 2) {
        costs.set(bog, Some(3));
    }

    // Make the field once, and rebuild it whenever the costs or the goals change.
    let mut field = GridField::default();
    field.rebuild(&costs, [well])?;

    // Any number of walkers can now find each step by one lookup.
    let mut route = vec![guard];
    while let Ok(next) = field.step(route[route.len() - 1]) {
        route.push(next);
    }

    let symbol = |cell| match costs.get(cell) {
        _ if route.contains(&cell) => '*',
        None => '#',
        Some(1) => '.',
        Some(_) => '~',
    };
    for y in 0..costs.size().y {
        println!("{}", (0..costs.size().x).map(|x| symbol(IVec2::new(x, y))).collect::<String>());
    }
    println!("The route costs {:.1}.", field.distance(guard).ok_or("the well cannot be reached")?);
    Ok(())
}
