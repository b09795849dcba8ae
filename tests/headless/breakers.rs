//! Which wall a breaker spends itself on.

use flowraid::{
    field::TerrainChanged,
    lattice::{Point, Tile},
    raid::{Event, Order, Raid},
};

use crate::{maps, scene::Scene};

/// The walls that fall to one breaker, and when.
fn blast(text: &str, x: i32, y: i32) -> (Vec<Tile>, f64) {
    let scene = Scene::on(maps::parse(text), 0).drop(1, "wall_breaker", x, y);
    let scene = scene.until(|it| it.events.iter().any(|(_, event)| matches!(event, Event::Exploded(_))));
    let fallen = |&(_, event): &(u32, Event)| {
        if let Event::Terrain(TerrainChanged::WallFell(tile)) = event { Some(tile) } else { None }
    };
    (scene.events.iter().filter_map(fallen).collect(), scene.raid.now().seconds())
}

#[test]
fn it_blasts_the_ring_in_front_of_it_when_the_gate_is_far() {
    let (walls, seconds) = blast(include_str!("../cases/gated-ring.ron"), 8, 43);
    assert!(walls.len() == 3 && walls.iter().all(|wall| wall.x == 6) && seconds < 4.0, "{walls:?} after {seconds} s");
}

#[test]
fn it_takes_the_gate_when_that_is_near() {
    let (walls, _) = blast(include_str!("../cases/gated-ring.ron"), 80, 60);
    assert!(!walls.is_empty() && walls.iter().all(|wall| wall.x <= 33), "{walls:?}");
}

#[test]
fn it_passes_a_wall_that_is_in_nobodys_way() {
    let (walls, _) = blast(include_str!("../cases/lone-wall.ron"), 0, 0);
    assert!(!walls.is_empty() && walls.iter().all(|wall| wall.x >= 6 && wall.y >= 6), "{walls:?}");
}

#[test]
fn a_thousand_in_as_many_compartments_need_little_memory() {
    let lines: String = (0..=32)
        .map(|nth| 2 + 3 * nth)
        .map(|at| format!("Line(from: (2, {at}), to: (98, {at})), Line(from: ({at}, 2), to: ({at}, 98)),"))
        .collect();
    let corners: Vec<_> = (0..32 * 32).map(|nth| (3 + nth % 32 * 3, 3 + nth / 32 * 3)).collect();
    let huts: String = corners.iter().map(|at| format!("(kind: builder_hut, at: {at:?}),")).collect();
    let level = maps::parse(&format!("(size: (256, 256), buildings: [{huts}], walls: [{lines}])"));
    let breaker = Scene::on(level.clone(), 0).squad("wall_breaker", 1, 1);
    let memory = allocation_counter::measure(|| {
        let mut raid = Raid::new(level.clone(), 0).unwrap();
        corners.iter().for_each(|(x, y)| raid.give(Order::Drop(breaker, Point::new(2 * x, 2 * y))).unwrap());
        raid.give(Order::StandDown).unwrap();
        raid.finish();
        assert!(raid.score().walls_destroyed > 1_000);
    });
    // A whole field for each would take 300 MB.
    assert!(memory.bytes_max < 60 << 20, "{} bytes", memory.bytes_max);
}
