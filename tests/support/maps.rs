//! Seeded levels of awkward kinds, and the real bases where they are at hand. Tests and benchmarks share them.

use std::{path::Path, sync::Arc};

use flowraid::{
    lattice::{Grid, Obstacle, Size, Tile, TileBox, WallCost},
    level::{Clip, Layout, Level, Placed, campaign},
    rules::{Grade, Rules},
    source::Source,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

pub type TestRng = Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> TestRng {
    TestRng::seed_from_u64(seed)
}

pub fn parse(text: &str) -> Arc<Level> {
    Arc::new(Level::parse(&Source::new("test.ron", text), &Rules::built_in()).unwrap())
}

pub fn load(path: impl AsRef<Path>) -> Arc<Level> {
    Arc::new(Level::parse(&Source::read(path.as_ref()).unwrap(), &Rules::built_in()).unwrap())
}

pub fn shipped(name: &str) -> Arc<Level> {
    Arc::new(Level::parse(&campaign::named_by(name.as_ref()).unwrap(), &Rules::built_in()).unwrap())
}

pub fn level_of(layout: &Layout) -> Arc<Level> {
    parse(&layout.to_ron(&Rules::built_in()))
}

/// Bases laid out by players. They are not ours to ship, so there are none unless `../shared/bases` holds them.
pub fn real_bases() -> Vec<Arc<Level>> {
    let mut paths: Vec<_> =
        std::fs::read_dir("../shared/bases").into_iter().flatten().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(load).collect()
}

pub fn random_tile(size: Size, rng: &mut TestRng) -> Tile {
    Tile::new(rng.random_range(0..size.width), rng.random_range(0..size.height))
}

pub fn random_grade(rng: &mut TestRng) -> Grade {
    Grade::clamped(rng.random_range(1..=5))
}

/// Up to `buildings` of any kind, then walls of mixed levels on `density` of the tiles left.
pub fn scatter(size: Size, buildings: u32, density: f64, rng: &mut TestRng) -> Layout {
    let rules = Rules::built_in();
    let mut layout = Layout { border: 0, ..Layout::empty(size) };
    let kinds: Vec<_> = rules.buildings().map(|(kind, _)| kind).collect();
    for _ in 0..buildings {
        let placed = Placed::new(*kinds.choose(rng).unwrap(), random_tile(size, rng), random_grade(rng));
        let _ = layout.paste(&Clip { buildings: vec![placed], ..Clip::default() }, &rules);
    }
    let walls =
        size.tiles().iter().filter_map(|tile| Some((tile, random_grade(rng))).filter(|_| rng.random_bool(density)));
    let mut clip = Clip { walls: walls.collect(), ..Clip::default() };
    layout.trim_stroke(&mut clip, &rules);
    layout.paste(&clip, &rules).unwrap();
    layout
}

/// Adds some blocks and bars of rock and water, round what is in their way.
pub fn add_obstacles(layout: &mut Layout, count: u32, rng: &mut TestRng) {
    let rules = Rules::built_in();
    for _ in 0..count {
        let corner = random_tile(layout.size, rng);
        let (width, height) = *[(0, 0), (2, 2), (4, 3), (0, 60), (60, 0), (1, 12)].choose(rng).unwrap();
        let kind = *Obstacle::ALL.choose(rng).unwrap();
        let area = TileBox::spanning(corner.offset(-width / 2, -height / 2), corner.offset(width, height));
        let mut clip = Clip { obstacles: area.iter().map(|tile| (tile, kind)).collect(), ..Clip::default() };
        layout.trim_stroke(&mut clip, &rules);
        layout.paste(&clip, &rules).unwrap();
    }
}

/// The walls, cleared where needed for one hut in the middle.
fn round_a_hut(walls: Grid<Tile, Option<Grade>>, side: i32, cost: u8) -> Layout {
    let rules = Rules::built_in();
    let at = Tile::new(side / 2, side / 2);
    let mut layout =
        Layout { border: 0, walls, wall_cost: WallCost::new(cost), ..Layout::empty(Size::new(side, side)) };
    layout.walls.fill(TileBox::spanning(at, at.offset(1, 1)), None);
    let kind = rules.building_names().find(|(name, _)| *name == "builder_hut").unwrap().1;
    layout.buildings.push(Placed::new(kind, at, Grade::default()));
    layout
}

/// A perfect maze with corridors one tile wide.
pub fn maze(side: i32, cost: u8, rng: &mut TestRng) -> Layout {
    let mut walls = Grid::new(Size::new(side, side), Some(Grade::default()));
    let mut trail = vec![Tile::new(0, 0)];
    walls[trail[0]] = None;
    while let Some(&here) = trail.last() {
        let beyond = |next: Tile| next.offset(next.x - here.x, next.y - here.y);
        let doors: Vec<_> =
            here.beside().into_iter().filter(|&door| walls.get(beyond(door)).flatten().is_some()).collect();
        match doors.choose(rng) {
            Some(&door) => {
                walls[door] = None;
                walls[beyond(door)] = None;
                trail.push(beyond(door));
            }
            None => _ = trail.pop(),
        }
    }
    round_a_hut(walls, side, cost)
}

/// One wall that winds from the edge to the middle.
pub fn spiral(side: i32, cost: u8) -> Layout {
    let mut walls = Grid::new(Size::new(side, side), None);
    let mut tile = Tile::new(0, 0);
    let mut heading = (1, 0);
    for length in [side - 1].into_iter().chain((1..side).rev().step_by(2).flat_map(|length| [length; 2])) {
        for _ in 0..length {
            walls[tile] = Some(Grade::default());
            tile = tile.offset(heading.0, heading.1);
        }
        heading = (-heading.1, heading.0);
    }
    round_a_hut(walls, side, cost)
}

/// Walls on about half of all tiles.
pub fn noise(side: i32, cost: u8, rng: &mut TestRng) -> Layout {
    round_a_hut(scatter(Size::new(side, side), 0, 0.55, rng).walls, side, cost)
}
