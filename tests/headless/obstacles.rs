//! Rock, water and deployment zones.

use flowraid::{
    analysis::{Attacker, Search},
    lattice::{Ground, Point, Regions, Size, Tile, TileBox},
    level::Layout,
    raid::{Activity, Ending, Event, Order, Raid, Refusal},
    replay::Replay,
    rules::{Grade, Rules},
    source::Source,
};
use rand::RngExt;

use crate::{commands::Folder, dijkstra::Plain, maps, scene::Scene};

/// A cannon across a river two tiles wide, and a hut on this side.
const RIVER: &str = "(
    size: (30, 20),
    buildings: [
        (kind: \"town_hall\", at: (23, 8)),
        (kind: \"cannon\", at: (14, 3)),
        (kind: \"builder_hut\", at: (4, 14)),
    ],
    obstacles: [Rect(from: (12, 0), to: (13, 19), kind: \"water\")],
    deploy: [(from: (0, 0), to: (8, 19))],
    army: [(kind: \"giant\", count: 2, level: 5)],
)";

#[test]
fn walkers_and_jumpers_stop_at_water_and_shots_and_flyers_cross_it() {
    let damage = |kind| Scene::on(maps::parse(RIVER), 0).drop_at(0.0, 4, kind, 5, 16, 8).run(25.0).damage(1);
    assert_eq!(["barbarian", "hog_rider", "wall_breaker"].map(damage), [0.0; 3]);
    assert!(["wizard", "balloon"].map(damage).iter().all(|&damage| damage > 100.0));
}

#[test]
fn troops_that_are_cut_off_take_what_they_can_reach_and_then_the_raid_ends() {
    let scene = Scene::on(maps::parse(RIVER), 0);
    let giants = scene.squad("giant", 5, 2);
    let scene = scene.order(Order::Deploy(giants, Point::new(2, 30))).until(|it| it.raid.is_over());
    assert_eq!((scene.targets(0), scene.raid.score().ending), (vec![2], Some(Ending::CutOff)));
    assert!(scene.raid.now().seconds() < 20.0);
    let idle_from = scene.seen.iter().position(|it| it.activity == Activity::Idle).unwrap();
    assert!(scene.seen[idle_from..].iter().all(|it| it.activity == Activity::Idle), "they stand still");
}

#[test]
fn a_defender_across_the_water_does_not_stop_those_who_cannot_get_at_it() {
    let level = RIVER.replace("(14, 3))", "(14, 3), garrison: [(kind: \"archer\")])").replace("(4, 14)", "(10, 4)");
    let scene = Scene::on(maps::parse(&level), 0).drop_at(0.0, 3, "barbarian", 5, 23, 6).run(8.0);
    assert!(scene.seen.iter().any(|it| matches!(it.activity, Activity::AttackTroop(_))), "the archer shoots");
    assert_eq!(scene.raid.score().buildings_destroyed, 1);
}

#[test]
fn troops_land_only_in_a_zone_edges_included_and_never_on_an_obstacle() {
    let level = maps::parse(&RIVER.replace("(8, 19)", "(12, 19)"));
    let mut raid = Raid::new(level.clone(), 0).unwrap();
    let giant = flowraid::level::Squad { count: 1, ..level.layout.army[0] };
    let refusal = |raid: &mut Raid, x| raid.give(Order::Deploy(giant, Point::new(x, 20))).unwrap_err().to_string();
    assert!(refusal(&mut raid, 24).contains("on rock or water") && refusal(&mut raid, 32).contains("outside"));
    assert_eq!(raid.give(Order::RaiseWall(Tile::new(12, 5), Grade::default())), Err(Refusal::NoRoom));
    assert_eq!(raid.give(Order::Drop(giant, Point::new(25, 5))), Err(Refusal::NoRoom));
    let zone = maps::parse(RIVER).layout.deploy_zone(&level.rules);
    assert!(zone.allows(Point::new(18, 20)) && !zone.allows(Point::new(19, 20)));
}

#[test]
fn each_mistake_has_a_message_and_a_place() {
    let folder = Folder::new();
    folder.write("a.ron", RIVER);
    folder.warns("a.ron", "4:9", "no troop can reach the town hall at (23, 8)");
    folder.write("a.ron", RIVER.replace("giant", "archer"));
    assert_eq!(folder.run("check a.ron").errors.matches("no troop can reach").count(), 1, "the cannon is in range");
    folder.write("a.ron", RIVER.replace("giant", "balloon"));
    assert_eq!(folder.ok("check a.ron"), "a.ron: ok\n");
    folder.write("a.ron", RIVER.replace("(0, 0), to: (8, 19)", "(4, 14), to: (5, 15)"));
    folder.warns("a.ron", "9:14", "zone has no room");
    folder.fails("solve a.ron", 1, "no room to deploy");
    assert_eq!(folder.json("sim a.ron --json")["stars"], 0);
    for (old, new, cause) in [
        ("(14, 3)", "(13, 3)", "the cannon overlaps the water at tile (13, 3)\n --> a.ron:5:9"),
        ("water", "lava", "unknown kind \"lava\"\n --> a.ron:8:57"),
        ("(13, 19)", "(13, 20)", "this obstacle reaches off the map\n --> a.ron:8:17"),
        ("(8, 19)", "(8, 20)", "this deployment zone reaches off the map\n --> a.ron:9:14"),
        ("deploy", "walls: [Line(from: (9, 9), to: (15, 9))], deploy", "the wall overlaps the water at tile (12, 9)"),
    ] {
        folder.write("a.ron", RIVER.replace(old, new));
        folder.fails("check a.ron", 1, cause);
    }
}

#[test]
fn an_open_yard_is_found_behind_a_ring_a_gate_or_a_wall_between_rocks_but_not_on_an_island() {
    let folder = Folder::new();
    let hollow = include_str!("../cases/hollow.ron");
    folder.write("a.ron", hollow);
    folder.warns("a.ron", "11:13", "open_yard");
    let yards = |text: &str| maps::parse(text).layout.yard_points(&Rules::built_in());
    assert!(yards(hollow).contains(&Point::new(36, 44)) && !yards(hollow).contains(&Point::new(8, 44)));
    let with_gap =
        |last: i32| yards(&hollow.replace("level: 5)]", &format!("level: 5), Gap(from: (20, 35), to: ({last}, 35))]")));
    assert!(!with_gap(23).is_empty() && with_gap(24).is_empty());
    let moat = "obstacles: [Rect(from: (8, 8), to: (35, 35)), Gap(from: (9, 9), to: (34, 34))";
    let ring = "walls: [Rect(from: (8, 8), to: (35, 35), level: 5)]";
    assert!(yards(&hollow.replace(ring, &format!("{moat}]"))).is_empty());
    let barred = format!("{moat}, Gap(from: (15, 8), to: (25, 8))], walls: [Line(from: (15, 8), to: (25, 8))]");
    assert!(!yards(&hollow.replace(ring, &barred)).is_empty());
}

fn rugged(seed: u64) -> Layout {
    let rng = &mut maps::seeded(seed);
    let side = if seed.is_multiple_of(10) { 70 } else { rng.random_range(12..34) };
    let mut layout = maps::scatter(Size::new(side, side), 14, rng.random_range(0.0..0.3), rng);
    maps::add_obstacles(&mut layout, rng.random_range(1..12), rng);
    let corner = maps::random_tile(layout.size, rng);
    layout.deploy.extend(rng.random_bool(0.4).then(|| TileBox::of(corner).grown(5).within(layout.size.tiles())));
    Layout { army: maps::shipped("the-citadel").layout.army.clone(), ..layout }
}

#[test]
fn regions_among_obstacles_are_those_of_a_plain_flood() {
    for seed in 0..30 {
        let layout = Layout { buildings: Vec::new(), ..rugged(seed) };
        let terrain = layout.terrain(&Rules::built_in());
        let mut regions = Regions::default();
        regions.refresh(&terrain);
        let open = || layout.size.points().filter(|&point| terrain.ground(point) == Ground::Open);
        for start in open().step_by(211) {
            let plain = Plain::new(&layout, &Rules::built_in(), &[]).region(start);
            assert!(open().all(|point| plain[point] == (regions.at(point) == regions.at(start))), "seed {seed}");
        }
    }
}

#[test]
fn on_random_rugged_maps_nobody_walks_on_an_obstacle_and_replays_and_plans_hold() {
    let mut cut_off = 0;
    for seed in 0..60 {
        let mut layout = rugged(seed);
        let guards = flowraid::level::Guards {
            kind: Rules::built_in().troop("archer").unwrap(),
            grade: Grade::ALL[2],
            count: 4,
        };
        let home = layout.buildings.iter_mut().find(|it| Rules::built_in()[it.kind].trap().is_none());
        home.unwrap().garrison = [guards].into_iter().collect();
        layout.army.retain(|squad| !["balloon", "healer"].contains(&Rules::built_in()[squad.unit].name.as_str()));
        let level = maps::level_of(&layout);
        let mut raid = Raid::recorded(level.clone(), seed).unwrap();
        let mut attacker = Attacker::new(&mut raid);
        while !raid.is_over() {
            attacker.step(&mut raid);
            assert!(raid.troops().all(|it| raid.terrain().ground(it.mover.point) != Ground::Obstacle), "seed {seed}");
        }
        cut_off += usize::from(raid.events().contains(&Event::Ended(Ending::CutOff)));
        let replay = Replay::parse(&Source::new("r.ron", &Replay::of(&raid).to_ron())).unwrap();
        assert_eq!(replay.verify().unwrap().1, None, "seed {seed}");
        if seed % 6 == 1 && raid.ledger().zone().points().next().is_some() {
            Search { effort: 12, ..Search::default() }.run(&level, |_| true).unwrap().plan.play(&level, 0).unwrap();
        }
    }
    assert!(cut_off > 0);
}
