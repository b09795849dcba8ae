//! Flow fields in another game, with no window, rules or levels: a guard walks round a fence to a well.
//!
//! `cargo run --no-default-features --example field`

use flowraid::{
    field::Field,
    lattice::{Body, Costs, Point, Reach, Size},
};

fn main() {
    // 12 by 4 tiles are 25 by 9 points.
    let size = Size::new(12, 4);
    let well = Body { centre: Point::new(20, 4), side: 2 };
    let mut costs = Costs::open(size);
    well.points().for_each(|point| costs.set(point, None));
    (0..7).for_each(|y| costs.set(Point::new(10, y), Some(30)));

    // Make the field once, and rebuild it whenever the costs or the targets change.
    let mut field = Field::new(size, Reach::MELEE);
    field.rebuild(&costs, [well]);

    // Any number of walkers can now find each step by one lookup.
    let mut route = vec![Point::new(1, 1)];
    while let Some(step) = field.best_steps(route[route.len() - 1]).iter().last() {
        route.push(route[route.len() - 1].step(step));
    }

    let (columns, rows) = size.lattice();
    for y in 0..rows {
        let symbol = |point| match costs.get(point) {
            _ if route.contains(&point) => '*',
            None => 'O',
            Some(1) => '.',
            Some(_) => '|',
        };
        println!("{}", (0..columns).map(|x| symbol(Point::new(x, y))).collect::<String>());
    }
    println!("The route costs {}.", field.distance(route[0]).expect("the well can be reached"));
}
