//! What each troop and spell does, and how a raid is scored.

use flowraid::{
    field::TerrainChanged,
    lattice::{Ground, Moves, Point, Tile},
    raid::{Activity, Ending, Event, Order, Raid, Refusal},
    rules::{Rules, Ticks},
};

use crate::{
    maps,
    scene::{Scene, rules_with},
};

/// Its body spans points 41 to 47 on both axes.
pub const HALL: (&str, i32, i32) = ("town_hall", 20, 20);
pub const RING: &str = "Rect(from: (15, 15), to: (28, 28)),";

#[test]
fn speed_matches_the_rules_and_a_diagonal_takes_twice_as_long() {
    for (kind, tiles_a_second) in
        [("barbarian", 2.0), ("giant", 1.5), ("goblin", 4.0), ("hog_rider", 3.0), ("balloon", 1.3)]
    {
        for (x, y, cost) in [(0, 44, 40.0), (0, 0, 82.0)] {
            let scene = Scene::new(&[HALL], "").drop(1, kind, x, y).until_all_strike();
            let expected = (cost / 2.0 / tiles_a_second * 20.0_f64 - 1e-9).ceil();
            assert_eq!(f64::from(scene.seen.last().unwrap().tick), expected, "{kind} from ({x}, {y})");
        }
    }
}

#[test]
fn damage_matches_the_rules() {
    let cases = [
        ("barbarian", "town_hall", 8.0),
        ("giant", "town_hall", 11.0),
        ("wizard", "town_hall", 50.0),
        ("goblin", "town_hall", 11.0),
        ("goblin", "gold_storage", 22.0),
    ];
    for (troop, building, rate) in cases {
        let scene = Scene::new(&[(building, 20, 20)], "").drop(1, troop, 36, 43).until_all_strike().run(12.0);
        let scene = scene.until(|it| it.raid.shots().is_empty());
        assert_eq!(scene.damage(0), rate * 12.0, "{troop} on {building}");
    }
}

#[test]
fn melee_troops_stand_on_the_ring_and_archers_at_their_longest_range() {
    for (x, y) in [(0, 0), (88, 3), (50, 88), (0, 44)] {
        let scene = Scene::new(&[HALL], "").drop(12, "barbarian", x, y).drop(12, "archer", x, y).until_all_strike();
        let body = scene.raid.terrain().standing()[0].body;
        for troop in scene.raid.troops() {
            let squared = body.distance_squared(troop.mover.point);
            assert!(if troop.troop.id.0 < 12 { squared == 1 } else { (37..=49).contains(&squared) }, "{troop:?}");
        }
    }
}

#[test]
fn archers_shoot_over_a_wall_that_barbarians_must_break() {
    let tight = "Rect(from: (19, 19), to: (24, 24))";
    let archers = Scene::new(&[HALL], tight).drop(5, "archer", 0, 44).run(20.0);
    assert!(archers.damage(0) > 0.0 && archers.walls_attacked().is_empty());
    let barbarians = Scene::new(&[HALL], tight).drop(5, "barbarian", 0, 44).until(|it| it.damage(0) > 0.0);
    assert_eq!(barbarians.raid.score().walls_destroyed, 1);
}

#[test]
fn troops_go_round_when_that_costs_less_than_the_wall() {
    let with_gap = |y| {
        Scene::new(&[HALL], &format!("{RING} Gap(from: (15, {y}), to: (15, {y}))"))
            .drop(1, "barbarian", 0, 44)
            .until_all_strike()
    };
    assert!(with_gap(18).walls_attacked().is_empty());
    let far = Scene::new(&[HALL], &format!("{RING} Gap(from: (28, 20), to: (28, 21))"))
        .drop(1, "barbarian", 0, 44)
        .until_all_strike();
    assert_eq!(far.walls_attacked().first().map(|tile| tile.x), Some(15));
}

#[test]
fn a_blow_at_a_link_hits_the_weaker_tile() {
    let walls = "Rect(from: (15, 15), to: (28, 28), level: 5), Line(from: (15, 22), to: (15, 22), level: 4)";
    let mut scene = Scene::new(&[HALL], walls).order(Order::SetWallCost(flowraid::lattice::WallCost::new(30)));
    scene = scene.drop(1, "barbarian", 0, 44).run(12.0);
    assert_eq!(scene.troop(0).unwrap().mover.point, Point::new(30, 44));
    assert_eq!(Vec::from_iter(scene.walls_attacked()), [Tile::new(15, 22)]);
}

#[test]
fn each_troop_takes_its_class_first_and_then_anything() {
    let base = [("builder_hut", 4, 21), ("air_defense", 20, 21), ("gold_mine", 20, 30)];
    for (kind, first) in [("barbarian", 0), ("wizard", 0), ("giant", 1), ("hog_rider", 1), ("goblin", 2)] {
        let scene = Scene::new(&base, "").drop_at(0.0, 8, kind, 5, 0, 44).until(|it| it.raid.is_over());
        assert_eq!((scene.targets(0)[0], scene.raid.score().ending), (first, Some(Ending::Razed)), "{kind}");
    }
}

#[test]
fn hogs_and_balloons_ignore_walls_and_only_balloons_cross_buildings() {
    let base = [("barracks", 8, 21), ("cannon", 20, 21)];
    for kind in ["hog_rider", "balloon"] {
        let scene = Scene::new(&base, RING).drop(1, kind, 0, 45).until_all_strike();
        let crossed = |is_it: fn(Ground) -> bool| {
            scene.path(0).into_iter().any(|point| is_it(scene.raid.terrain().ground(point)))
        };
        assert!(scene.walls_attacked().is_empty() && crossed(|it| matches!(it, Ground::Wall(_))));
        assert_eq!(crossed(|it| matches!(it, Ground::Body(_))), kind == "balloon");
    }
}

#[test]
fn a_balloons_splash_reaches_the_building_next_door() {
    let scene =
        Scene::new(&[("cannon", 20, 20), ("barracks", 17, 20), ("barracks", 26, 20)], "").drop(1, "balloon", 0, 43);
    let scene = scene.until(|it| it.damage(0) > 0.0);
    assert_eq!([0, 1, 2].map(|id| scene.damage(id)), [75.0, 75.0, 0.0]);
}

#[test]
fn breakers_pass_the_decoy_and_open_one_ring_each() {
    let scene = Scene::on(maps::load("tests/cases/decoy.ron"), 0).drop(1, "wall_breaker", 0, 43).drop_at(
        10.0,
        1,
        "wall_breaker",
        1,
        0,
        43,
    );
    let scene = scene.run(40.0);
    let blasts: Vec<_> = scene
        .seen
        .iter()
        .filter_map(|it| if let Activity::AttackWall(tile) = it.activity { Some((it.troop, tile)) } else { None })
        .collect();
    let is_on_ring = |tile: Tile, first, last| tile.x.min(tile.y) == first || tile.x.max(tile.y) == last;
    assert!(
        matches!(blasts[..], [(0, outer), (1, inner)] if is_on_ring(outer, 12, 31) && is_on_ring(inner, 18, 25)),
        "{blasts:?}"
    );
    assert_eq!((scene.raid.score().walls_destroyed, scene.damage(1), scene.raid.troops().count()), (6, 0.0, 0));
}

#[test]
fn a_blast_takes_one_wall_of_the_breakers_level() {
    let scene =
        Scene::new(&[HALL], "Rect(from: (15, 15), to: (28, 28), level: 3)").drop(1, "wall_breaker", 0, 43).run(10.0);
    let lost =
        |y| scene.raid.wall(Tile::new(15, y)).map(|it| it.health.full.points() - it.health.left.points()).unwrap();
    assert_eq!([19, 20, 21, 22, 23].map(lost), [0.0, 300.0, 300.0, 300.0, 0.0]);
}

#[test]
fn a_breaker_with_no_detour_limit_and_nothing_to_open_takes_the_nearest_wall_and_then_a_building() {
    let scene = Scene::seeded(
        &[HALL],
        "Line(from: (30, 5), to: (30, 5)), Line(from: (5, 5), to: (5, 5))",
        0,
        &crate::scene::rules_with("detour: 25, ", ""),
    )
    .drop(1, "wall_breaker", 0, 44)
    .run(10.0);
    assert_eq!(Vec::from_iter(scene.walls_attacked()), [Tile::new(5, 5)]);
    let scene = Scene::new(&[HALL], "").drop(1, "wall_breaker", 0, 44).run(10.0);
    assert_eq!((scene.damage(0), scene.raid.troops().count()), (24.0, 0));
}

#[test]
fn a_jump_opens_walls_for_its_time_and_troops_get_off_when_it_ends() {
    let thick = "Rect(from: (15, 15), to: (28, 28)), Rect(from: (16, 16), to: (27, 27))";
    let crossing = Scene::new(&[HALL], thick).drop(1, "jump", 32, 43).drop(3, "barbarian", 0, 43).until_all_strike();
    assert!(crossing.walls_attacked().is_empty());
    let mut caught = 0;
    for tenths in 110..130 {
        let scene = Scene::new(&[HALL], thick)
            .drop(1, "jump", 32, 43)
            .drop_at(f64::from(tenths) / 10.0, 1, "barbarian", 1, 0, 43)
            .run(20.05);
        assert!(matches!(scene.events.last(), Some((400, Event::Terrain(TerrainChanged::JumpEnded(_))))));
        let is_on_wall =
            |scene: &Scene| !scene.raid.terrain().admits(Moves::Walks, scene.troop(0).unwrap().mover.point);
        caught += u32::from(is_on_wall(&scene));
        assert!(!is_on_wall(&scene.run(1.1)));
    }
    assert!(caught > 0);
}

#[test]
fn an_archer_shooting_from_a_wall_gets_off_it_too() {
    let scene = Scene::new(&[HALL], "Rect(from: (17, 17), to: (26, 26))")
        .drop(1, "jump", 35, 43)
        .drop(1, "archer", 35, 43)
        .run(19.0);
    assert_eq!(scene.path(0), [Point::new(35, 43)]);
    let scene = scene.run(3.0);
    assert!(scene.troop(0).is_some_and(|it| it.task.is_striking() && !scene.raid.terrain().is_wall(it.mover.point)));
}

#[test]
fn rage_multiplies_speed_and_damage_and_heal_gives_hit_points_back() {
    let raged = Scene::new(&[HALL], "").drop(1, "rage", 36, 44).drop(1, "barbarian", 28, 44).until_all_strike();
    // One tick at 0.2 points, and the other 11.8 at 0.3.
    assert_eq!(raged.raid.now(), Ticks(42));
    assert_eq!(raged.run(10.0).damage(0), 144.0);
    let hurt = Scene::new(&[("cannon", 20, 20)], "").drop(1, "giant", 39, 43).run(5.0);
    let wounds = hurt.wounds(0);
    assert!(hurt.drop(1, "heal", 39, 43).run(4.0).wounds(0) < wounds - 40.0);
}

#[test]
fn a_new_troop_needs_no_code() {
    let dragon = "troops: [(name: \"dragon\", prefers: \"resource\", moves: \"flies\", range: 6, speed: 2, hit_points: 500, damage: 40),";
    let scene =
        Scene::seeded(&[("builder_hut", 4, 21), ("gold_mine", 20, 21)], RING, 0, &rules_with("troops: [", dragon));
    let scene = scene.drop(1, "dragon", 0, 45).until_all_strike();
    assert_eq!((scene.targets(0), scene.troop(0).unwrap().mover.point), (vec![1], Point::new(29, 45)));
}

#[test]
fn fields_are_rebuilt_once_a_tick_and_only_on_a_change() {
    let mut scene = Scene::new(&[HALL, ("builder_hut", 4, 4)], RING)
        .drop(9, "barbarian", 88, 88)
        .drop(9, "archer", 88, 88)
        .run(2.0);
    let rebuilds = |scene: &Scene| scene.raid.fields().rebuilds();
    assert_eq!(rebuilds(&scene), 2);
    for tile in [Tile::new(15, 15), Tile::new(16, 15), Tile::new(4, 4)] {
        scene = scene.order(Order::KnockDown(tile));
    }
    assert_eq!(rebuilds(&scene.run(1.0)), 4);
}

#[test]
fn stars_and_destruction() {
    let mut scene = Scene::new(&[HALL, ("builder_hut", 4, 4), ("builder_hut", 8, 4), ("bomb", 12, 4)], RING);
    for (tile, destruction, stars) in [((15, 15), 0, 0), ((4, 4), 33, 0), ((8, 4), 66, 1), ((20, 20), 100, 3)] {
        scene = scene.order(Order::KnockDown(Tile::new(tile.0, tile.1))).run(0.05);
        assert_eq!((scene.raid.score().destruction(), scene.raid.score().stars()), (destruction, stars));
    }
    assert_eq!(scene.raid.give(Order::Surrender), Err(Refusal::Over));
}

#[test]
fn the_ways_a_raid_ends() {
    let ending = |scene: Scene| {
        let raid = scene.until(|it| it.raid.is_over()).raid;
        (raid.score().ending.unwrap(), raid.now())
    };
    let slow = Scene::new(&[HALL], "").drop_at(30.0, 1, "barbarian", 1, 0, 0);
    assert_eq!(ending(slow), (Ending::OutOfTime, Ticks::secs(210)));
    assert_eq!(ending(Scene::new(&[HALL], "").order(Order::Surrender)), (Ending::Surrendered, Ticks(1)));
    let doomed = || Scene::new(&[("spark_tower", 20, 20)], "").drop(1, "barbarian", 30, 42);
    assert_eq!(ending(doomed()).0, Ending::OutOfTime, "the army is still in reserve");
    assert_eq!(ending(doomed().order(Order::StandDown)).0, Ending::OutOfTroops);
    assert!(Raid::new(maps::parse("(buildings: [])"), 0).is_err_and(|error| error.to_string().contains("no building")));
}

#[test]
fn the_deploy_zone_is_the_border_and_all_but_a_tile_round_buildings_and_walls() {
    let level = maps::parse(
        "(buildings: [(kind: \"cannon\", at: (2, 10)), (kind: \"bomb\", at: (30, 30))], walls: [Line(from: (20, 20), to: (20, 20))])",
    );
    let zone = level.layout.deploy_zone(&Rules::built_in());
    let allowed =
        |points: &[(i32, i32)]| points.iter().map(|&(x, y)| zone.allows(Point::new(x, y))).collect::<Vec<_>>();
    assert_eq!(allowed(&[(3, 23), (4, 23), (12, 23), (7, 18), (61, 61), (38, 41), (44, 44), (88, 88)]), [true; 8]);
    assert_eq!(allowed(&[(5, 23), (11, 23), (7, 19), (39, 41), (43, 43), (89, 0), (-1, 0)]), [false; 7]);
}
