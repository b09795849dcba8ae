//! The fast fields against known answers and against a plain Dijkstra.

use flowraid::{
    field::{Aim, Field, FieldSet, InstructionSet, Prefers, TerrainChanged, TieBreak},
    inspect::{Distances, field_json},
    lattice::{Class, Grid, Moves, Point, Reach, Size, Terrain, Tile, TileBox, WallCost},
    level::{Layout, Level},
    rules::{Grade, Rules},
};
use rand::{RngExt, seq::IndexedRandom};

use crate::{dijkstra::Plain, maps, scene::rules_with};

const ORIGIN: Point = Point::new(0, 0);

fn field_of(level: &Level, troop: &str) -> Field {
    let aim = level.rules[level.rules.troop(troop).unwrap()].aim;
    FieldSet::default().lookup(&level.layout.terrain(&level.rules), aim, ORIGIN, TieBreak::default()).field.clone()
}

fn assert_same(field: &Field, expected: &Grid<Point, Option<u32>>, context: impl std::fmt::Debug) {
    for (point, distance) in expected.iter() {
        assert_eq!(field.distance(point), distance, "at {point} of {context:?}");
    }
}

#[test]
fn the_worked_example() {
    let expected = [
        "ba987765456",
        "a9876667345",
        "98210001234",
        "8710###0175",
        "760#####066",
        "760#####067",
        "760#####067",
        "8710###0178",
        "88210001288",
        "79871117897",
        "65432223456",
    ];
    let expected = Grid::from_fn(Size::new(5, 5), |it: Point| {
        char::from(expected[it.y as usize].as_bytes()[it.x as usize]).to_digit(12)
    });
    for case in ["two-gaps", "typed-by-hand"] {
        assert_same(&field_of(&maps::load(format!("tests/cases/{case}.ron")), "barbarian"), &expected, case);
    }
}

#[test]
#[ignore = "needs the real bases in ../shared"]
fn real_bases_match_independent_answers() {
    let level = Level::clone(&maps::load("../shared/bases/th7.ron")).with_wall_cost(WallCost::new(30)).unwrap();
    for troop in ["archer", "balloon", "barbarian", "giant", "goblin", "hog_rider", "wizard"] {
        let expected = std::fs::read_to_string(format!("../shared/expected/th7-{troop}.json")).unwrap();
        let [ours, theirs] = [field_json(&field_of(&level, troop)), expected]
            .map(|it| serde_json::from_str::<serde_json::Value>(&it).unwrap());
        assert!(ours == theirs, "{troop}");
    }
    let bases = maps::real_bases();
    assert_eq!(bases.len(), 12);
    bases.iter().for_each(|base| check_every_instruction_set(&base.layout, 0.5, Moves::Walks));
}

fn check_every_instruction_set(layout: &Layout, range: f64, moves: Moves) {
    let rules = Rules::built_in();
    let terrain = layout.terrain(&rules);
    let expected = Plain::new(layout, &rules, &[]).field(Prefers::Any, range, moves, ORIGIN);
    for set in InstructionSet::available() {
        let mut field = Field::new(layout.size, Reach::tiles(range)).with_instructions(set);
        // Twice, so that what an earlier rebuild left behind would show.
        field.rebuild_to_points(terrain.costs(Moves::Flies), [ORIGIN]).unwrap();
        field.rebuild(terrain.costs(moves), terrain.standing().iter().map(|it| it.body));
        assert_same(&field, &expected, (set.name(), layout.size, range, moves));
    }
}

#[test]
fn random_maps_of_many_sizes_on_every_instruction_set() {
    let rng = &mut maps::seeded(1);
    // Sizes on both sides of each change in the number of vectors and patches.
    let edges = [1, 2, 15, 16, 31, 32, 44, 47, 48, 63, 64, 94, 95];
    let awkward: Vec<_> =
        edges.into_iter().flat_map(|side| [(side, side), (side, 3), (70, side)]).chain([(256, 2), (5, 256)]).collect();
    let random: Vec<_> = (0..60).map(|_| (rng.random_range(1..80), rng.random_range(1..80))).collect();
    for (width, height) in awkward.into_iter().chain(random) {
        let buildings = *[0, 1, 3, 10, 80].choose(rng).unwrap();
        let mut layout = maps::scatter(Size::new(width, height), buildings, rng.random_range(0.0..0.9), rng);
        layout.wall_cost = WallCost::new(*[0, 0, 1, 2, 200].choose(rng).unwrap());
        maps::add_obstacles(&mut layout, *[0, 0, 3, 12].choose(rng).unwrap(), rng);
        let range = *[0.5, 0.5, 0.75, 1.2, 3.0, 3.5, 7.9, 20.0].choose(rng).unwrap();
        check_every_instruction_set(
            &layout,
            range,
            *[Moves::Walks, Moves::Walks, Moves::Jumps, Moves::Flies].choose(rng).unwrap(),
        );
    }
}

#[test]
fn mazes_and_spirals_up_to_the_limits() {
    let rng = &mut maps::seeded(2);
    for (side, cost) in [(44, 200), (101, 60), (256, 200)] {
        for layout in [maps::maze(side, cost, rng), maps::spiral(side, cost), maps::noise(side, cost, rng)] {
            check_every_instruction_set(&layout, 0.5, Moves::Walks);
        }
    }
}

/// Solid wall at the greatest cost, with a hut in one corner.
#[test]
fn the_dearest_map_does_not_saturate() {
    let mut layout = maps::spiral(256, 200);
    layout.buildings[0].at = Tile::new(0, 0);
    layout.walls.fill(layout.size.tiles(), Some(Grade::default()));
    layout.walls.fill(TileBox::spanning(Tile::new(0, 0), Tile::new(1, 1)), None);
    check_every_instruction_set(&layout, 0.5, Moves::Walks);
}

/// A breaker with no limit on its detour may not cross the spiral, so its way is the whole of it and then through a thick keep.
#[test]
fn a_breakers_route_may_be_longer_than_16_bits() {
    let mut layout = maps::spiral(256, 200);
    let rules = Rules::built_in();
    let hut = TileBox::spanning(Tile::new(128, 128), Tile::new(129, 129));
    layout.walls.fill(hut.grown(16), None);
    layout.walls.fill(hut.grown(14), Some(Grade::default()));
    layout.walls.fill(hut, None);
    let expected = Plain::new(&layout, &rules, &[]).field(Prefers::Walls, 0.5, Moves::Walks, ORIGIN);
    assert!(expected.values().iter().flatten().any(|&distance| distance > 66_000));
    let field = field_of(
        &Level::parse(&maps::level_of(&layout).source, &rules_with("detour: 25, ", "")).unwrap(),
        "wall_breaker",
    );
    assert_same(&field, &expected, "the spiral");
    let far = Point::new(512, 0);
    let step = field.best_steps(far).iter().next().unwrap();
    assert_eq!(field.distance(far.step(step)).unwrap() + step.cost(), field.distance(far).unwrap());
}

#[test]
fn every_preference_follows_the_terrain_as_it_changes() {
    let rng = &mut maps::seeded(3);
    let rules = Rules::built_in();
    let limited = Prefers::WallsOrDetours(WallCost::new(35).unwrap());
    let preferences = [
        Prefers::Any,
        Prefers::Class(Class::Defense),
        Prefers::Class(Class::Resource),
        Prefers::Walls,
        limited,
        limited,
    ];
    for round in 0..40 {
        let size = Size::new(rng.random_range(4..30), rng.random_range(4..30));
        let mut layout = maps::scatter(size, 8, *[0.0, 0.1, 0.5, 0.8].choose(rng).unwrap(), rng);
        let mut terrain = layout.terrain(&rules);
        let mut fields = FieldSet::default();
        let mut jumps = Vec::new();
        for _ in 0..12 {
            change(&mut layout, &mut terrain, &mut fields, &mut jumps, rng);
            let plain = Plain::new(&layout, &rules, &jumps);
            for prefers in preferences {
                let moves = if [Prefers::Walls, limited].contains(&prefers) {
                    Moves::Walks
                } else {
                    [Moves::Walks, Moves::Jumps, Moves::Flies][round % 3]
                };
                let open: Vec<_> = size.points().filter(|&point| terrain.admits(Moves::Walks, point)).collect();
                let from = *open.choose(rng).unwrap();
                let lookup =
                    fields.lookup(&terrain, Aim { prefers, reach: Reach::MELEE, moves }, from, TieBreak::default());
                assert_same(lookup.field, &plain.field(prefers, 0.5, moves, from), (round, prefers, moves, from));
            }
        }
    }
}

/// Fells a building or a wall, or starts or ends a jump, in the layout and the terrain alike.
fn change(
    layout: &mut Layout,
    terrain: &mut Terrain,
    fields: &mut FieldSet,
    jumps: &mut Vec<Point>,
    rng: &mut maps::TestRng,
) {
    let tile = maps::random_tile(layout.size, rng);
    let radius = Reach::tiles(3.5);
    let walls: Vec<_> = layout.wall_tiles().map(|(tile, _)| tile).collect();
    let change = match (rng.random_range(0..8), terrain.standing().choose(rng).copied(), jumps.last().copied()) {
        (0..3, Some(building), _) => {
            let rules = Rules::built_in();
            layout.buildings.retain(|placed| placed.footprint(&rules).centre() != building.body.centre);
            terrain.remove_building(building.id);
            TerrainChanged::BuildingFell(building)
        }
        (3, ..) => {
            jumps.push(tile.centre());
            terrain.bridge(tile.centre(), radius, true);
            TerrainChanged::JumpStarted(tile.centre(), radius)
        }
        (4, _, Some(jump)) => {
            jumps.pop();
            terrain.bridge(jump, radius, false);
            TerrainChanged::JumpEnded(jump)
        }
        _ => {
            let tile = walls.choose(rng).copied().unwrap_or(tile);
            layout.walls[tile] = None;
            terrain.set_wall(tile, None);
            TerrainChanged::WallFell(tile)
        }
    };
    fields.note(change);
}

/// Large and dear maps, so that repairs cross patches and outgrow bytes, with several changes between two reads.
#[test]
fn a_repaired_field_is_what_dijkstra_gives() {
    let rng = &mut maps::seeded(6);
    let rules = Rules::built_in();
    for round in 0..60 {
        let size = Size::new(rng.random_range(8..100), rng.random_range(8..100));
        let mut layout =
            maps::scatter(size, *[4, 12, 60].choose(rng).unwrap(), *[0.05, 0.3, 0.7].choose(rng).unwrap(), rng);
        layout.wall_cost = WallCost::new(*[0, 3, 200].choose(rng).unwrap());
        let range = *[0.5, 3.5, 9.0].choose(rng).unwrap();
        let prefers = *[Prefers::Any, Prefers::Class(Class::Defense)].choose(rng).unwrap();
        let moves = *[Moves::Walks, Moves::Walks, Moves::Jumps, Moves::Flies].choose(rng).unwrap();
        let mut terrain = layout.terrain(&rules);
        let mut fields = FieldSet::default();
        let mut jumps = Vec::new();
        for _ in 0..10 {
            let lookup = fields.lookup(
                &terrain,
                Aim { prefers, reach: Reach::tiles(range), moves },
                ORIGIN,
                TieBreak::default(),
            );
            assert_same(lookup.field, &Plain::new(&layout, &rules, &jumps).field(prefers, range, moves, ORIGIN), round);
            for _ in 0..*[1, 1, 2, 5, 15].choose(rng).unwrap() {
                change(&mut layout, &mut terrain, &mut fields, &mut jumps, rng);
            }
        }
    }
}

#[test]
fn a_breakers_field_on_a_large_map_is_exact_round_the_breaker() {
    let rng = &mut maps::seeded(7);
    let rules = Rules::built_in();
    for round in 0..25 {
        let size = Size::new(rng.random_range(66..110), rng.random_range(66..110));
        let mut layout = maps::scatter(size, *[1, 10, 400].choose(rng).unwrap(), rng.random_range(0.5..0.9), rng);
        layout.wall_cost = WallCost::new(*[0, 1, 200].choose(rng).unwrap());
        let range = *[0.5, 0.5, 3.0].choose(rng).unwrap();
        let terrain = layout.terrain(&rules);
        let fields = FieldSet::default();
        let plain = Plain::new(&layout, &rules, &[]);
        let prefers = WallCost::new([0, 50][round % 2]).map_or(Prefers::Walls, Prefers::WallsOrDetours);
        let aim = fields.id_of(Aim { prefers, reach: Reach::tiles(range), moves: Moves::Walks });
        let open: Vec<_> = size.points().filter(|&point| terrain.admits(Moves::Walks, point)).collect();
        for &from in open.sample(rng, 8) {
            let expected = plain.field(prefers, range, Moves::Walks, from);
            let field = fields.lookup_nearby(&terrain, aim, from, TieBreak::default()).field;
            for point in plain.region(from).keys_where(|&inside| inside).flat_map(|point| point.around(1)) {
                assert_eq!(
                    field.distance(point),
                    expected.get(point).flatten(),
                    "round {round}, from {from}, at {point}"
                );
            }
        }
    }
}

#[test]
fn with_no_building_no_point_has_a_value() {
    let level = maps::parse("(buildings: [(kind: \"bomb\", at: (5, 5))], walls: [Line(from: (9, 9), to: (12, 9))])");
    for (name, _) in level.rules.troop_names() {
        assert!(Distances::of(&field_of(&level, name)).values.values().iter().all(Option::is_none), "{name}");
    }
}

#[test]
fn a_rebuild_allocates_nothing() {
    for side in [44, 100] {
        let level = flowraid::level::generate_base(1, side, 6, Default::default(), &Rules::built_in()).unwrap();
        let terrain = level.layout.terrain(&level.rules);
        let mut fields = FieldSet::default();
        // On a large map, a wall breaker's field is a window that is made to fit its region.
        let is_whole = |aim: &Aim| side == 44 || !matches!(aim.prefers, Prefers::Walls | Prefers::WallsOrDetours(_));
        let aims: Vec<_> = level.rules.troops().map(|(_, rule)| rule.aim).filter(is_whole).collect();
        let mut rebuild_all = || {
            fields.invalidate();
            aims.iter().for_each(|&aim| _ = fields.lookup(&terrain, aim, ORIGIN, TieBreak::default()));
        };
        assert!(allocation_counter::measure(&mut rebuild_all).count_total > 0);
        assert_eq!(allocation_counter::measure(&mut rebuild_all).count_total, 0);
        assert_eq!(fields.rebuilds(), 2 * aims.len() as u64);
    }
}

#[test]
fn a_field_round_single_points_is_one_to_every_point_within_reach_of_them() {
    let rng = &mut maps::seeded(11);
    let rules = Rules::built_in();
    for range in [0.5, 1.0, 3.5, 5.0, 20.0] {
        let layout = maps::scatter(Size::new(31, 22), 12, 0.3, rng);
        let terrain = layout.terrain(&rules);
        let points: Vec<_> = layout.size.points().collect();
        let targets: Vec<_> = points.sample(rng, 5).copied().chain([ORIGIN]).collect();
        let is_goal = |point: &Point| {
            targets.iter().any(|it| f64::from(it.distance_squared(*point)) <= (2.0 * range) * (2.0 * range))
        };
        let [mut around, mut listed] = [range, 0.0].map(|range| Field::new(layout.size, Reach::tiles(range)));
        // Some are in bodies, and are left out of both.
        let _ = around.rebuild_to_points(terrain.costs(Moves::Walks), targets.iter().copied());
        let _ = listed.rebuild_to_points(terrain.costs(Moves::Walks), points.iter().copied().filter(is_goal));
        assert_same(&around, &Distances::of(&listed).values, range);
    }
}
