//! Plans, replays and going back in time.

use flowraid::{
    analysis::Attacker,
    lattice::{Point, Tile, WallCost},
    raid::{Order, Raid, Refusal},
    replay::{Divergence, Plan, Replay},
    rules::{Grade, Ticks},
    source::Source,
};

use crate::{
    maps,
    raids::{HALL, RING},
    scene::Scene,
};

fn parse(text: &str) -> Result<Replay, String> {
    Replay::parse(&Source::new("raid.replay.ron", text)).map_err(|error| error.to_string())
}

fn played() -> Raid {
    let mut raid = Raid::recorded(maps::shipped("leap-of-faith"), 3).unwrap();
    Attacker::play(&mut raid);
    raid
}

/// These hold their own level and rules. If one fails, the simulation has changed, and players' replays with it.
#[test]
fn pinned_replays_play_out_as_recorded() {
    let paths: Vec<_> = std::fs::read_dir("tests/replays").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 3);
    for path in paths {
        let replay = Replay::parse(&Source::read(&path).unwrap()).unwrap();
        assert_eq!((replay.has_hashes(), replay.verify().unwrap().1), (true, None), "{path:?}");
    }
}

#[test]
fn seeking_either_way_gives_the_same_state() {
    let first = played();
    let mut raid = Replay::of(&first).raid().unwrap();
    for second in [20, 3, 11, 11, 1, 25] {
        raid.seek(Ticks::secs(second));
        assert_eq!(raid.hash(), first.hashes()[second as usize - 1]);
    }
    raid.finish();
    assert_eq!(raid.hash(), first.hash());
}

#[test]
fn looking_at_fields_changes_nothing() {
    let first = played();
    let mut raid = Replay::of(&first).raid().unwrap();
    let rules = first.level().rules.clone();
    raid.follow_troops(true);
    while !raid.is_over() {
        raid.step();
        for (_, rule) in rules.troops() {
            raid.lookup(rule.aim, Point::new(31, 31)).action(Point::new(31, 31));
        }
    }
    assert_eq!(raid.hash(), first.hash());
}

#[test]
fn a_changed_simulation_is_caught_at_the_first_hash_that_differs() {
    let scene = Scene::new(&[HALL], "").drop_at(2.5, 3, "barbarian", 1, 0, 0).run(6.5);
    let text = Replay::of(&scene.raid).to_ron();
    let divergence = |old: &str, new: &str| {
        assert!(text.contains(old));
        parse(&text.replacen(old, new, 1)).unwrap().verify().unwrap().1
    };
    assert_eq!(divergence("seed: 0", "seed: 0"), None);
    assert_eq!(divergence("speed: 2,", "speed: 2.5,"), Some(Divergence(Ticks(60))));
    assert!(divergence("seed: 0", "seed: 1").is_some());
    assert_eq!(divergence("orders: [", "orders: [KnockDown(time: 6.2, at: (20, 20)),"), Some(Divergence(Ticks(125))));
    assert_eq!(divergence("orders: [", "orders: [SetWallCost(time: 6.2, cost: 9),"), Some(Divergence(Ticks(130))));
}

#[test]
fn each_kind_of_order_changes_the_hash() {
    let scene = Scene::new(&[HALL, ("builder_hut", 8, 8)], RING).drop(1, "giant", 88, 88).run(3.0);
    let text = Replay::of(&scene.raid).to_ron();
    let orders = [
        "(time: 1, kind: archer, point: (0, 0))",
        "Drop(time: 1, kind: archer, point: (0, 0))",
        "Drop(time: 1, kind: heal, point: (0, 0))",
        "StandDown(time: 1)",
        "Surrender(time: 1)",
        "SetWallCost(time: 1, cost: 20)",
        "RaiseWall(time: 1.0, at: (3, 3), level: 1)",
        "RaiseWall(time: 1, at: (15, 15), level: 2)",
        "KnockDown(time: 1, at: (15, 15))",
        "KnockDown(time: 1, at: (8, 8))",
    ];
    for order in orders {
        let (_, divergence) =
            parse(&text.replacen("orders: [", &format!("orders: [{order},"), 1)).unwrap().verify().unwrap();
        assert!(divergence.is_some_and(|it| it.0 <= Ticks(40)), "{order}: {divergence:?}");
    }
}

#[test]
fn sandbox_orders_replay() {
    let mut scene = Scene::new(&[HALL, ("cannon", 5, 5)], RING).drop(4, "giant", 36, 36).drop(1, "rage", 36, 36);
    let orders = [
        Order::SetWallCost(WallCost::new(3)),
        Order::RaiseWall(Tile::new(12, 12), Grade::clamped(4)),
        Order::RaiseWall(Tile::new(12, 12), Grade::clamped(2)),
        Order::KnockDown(Tile::new(6, 6)),
        Order::RaiseWall(Tile::new(6, 6), Grade::clamped(1)),
        Order::SetWallCost(None),
        Order::Surrender,
    ];
    assert_eq!(scene.raid.give(Order::RaiseWall(Tile::new(6, 6), Grade::default())), Err(Refusal::NoRoom));
    for order in orders {
        scene = scene.run(1.0).order(order).run(0.05);
    }
    let (rerun, divergence) = parse(&Replay::of(&scene.raid).to_ron()).unwrap().verify().unwrap();
    assert_eq!((divergence, rerun.orders()), (None, scene.raid.orders()));
    assert_eq!(rerun.terrain().wall(Tile::new(12, 12)), WallCost::new(30));
}

#[test]
fn a_new_order_after_going_back_drops_the_later_ones() {
    let scene = Scene::new(&[HALL], "");
    let deploy = |count, x| Order::Deploy(scene.squad("barbarian", 1, count), Point::new(x, 44));
    let mut raid = Scene::new(&[HALL], "").order(deploy(5, 0)).run(2.0).order(deploy(15, 88)).run(2.0).raid;
    assert_eq!(raid.give(deploy(1, 0)), Err(Refusal::TooFew(0)));
    raid.seek(Ticks(10));
    assert_eq!(
        raid.give_instead(deploy(1, 44)),
        Err(Refusal::Forbidden(Point::new(44, 44), flowraid::lattice::Ban::NearBase))
    );
    assert_eq!(raid.orders().1.len(), 1, "a refused order drops nothing");
    raid.give_instead(deploy(2, 0)).unwrap();
    raid.seek(Ticks(100));
    assert_eq!(raid.troops_deployed(), 7);
}

#[test]
fn a_level_full_of_quotes_and_hashes_survives_in_a_replay() {
    let level = maps::parse(
        "// \"### r##\"x\"##\r\n(name: \"a \\\"b\\\"\", buildings: [(kind: \"cannon\", at: (9, 9))])// end",
    );
    let replay = parse(&Replay::of(&Raid::recorded(level.clone(), u64::MAX).unwrap()).to_ron()).unwrap();
    assert_eq!((replay.level().source.text(), replay.verify().unwrap().1), (level.source.text(), None));
}

#[test]
fn a_bad_plan_names_each_place_and_cause() {
    let plan = "(orders: [
        (time: 0, kind: \"barbarain\", point: (0, 0)),
        (time: 1, kind: \"archer\", point: (0, 0), count: 11),
        (time: 2, kind: \"archer\", point: (44, 40)),
        (time: -1, kind: \"archer\", point: (0, 0)),
        (time: 3, kind: \"archer\", point: (0, 89)),
        (time: 4, kind: \"giant\", point: (0, 0)),
        KnockDown(time: 5, at: (20, 20)),
    ])";
    let error =
        Plan::parse(&Source::new("plan.ron", plan), Scene::new(&[HALL], "").raid.level()).unwrap_err().to_string();
    let expected = [
        ("plan.ron:2:25", "did you mean \"barbarian\"?"),
        ("plan.ron:3:57", "only 10 of these left"),
        ("plan.ron:4:42", "the nearest point allowed is (44, 38)"),
        ("plan.ron:5:16", "`time` must be a number from 0"),
        ("plan.ron:6:42", "off the map"),
        ("plan.ron:7:9", "none of these left"),
        ("plan.ron:8:9", "unknown order \"KnockDown\""),
    ];
    crate::files::assert_reports(&error, &expected);
}

#[test]
fn a_bad_replay_names_the_place_and_cause() {
    let text = Replay::of(&played()).to_ron();
    for (broken, cause) in [
        (text[..text.len() / 4].to_owned(), "the file ends too early"),
        (text.replacen("format: 2", "format: 3", 1), "format 3 is newer"),
        (text.replacen("kind: \"jump\", point", "kind: \"leap\", point", 1), "unknown kind \"leap\""),
        (text.replacen("hashes: [", "hashes: [1,", 1), "hashes, not"),
        (text.replacen("\"town_hall\", at", "\"palace\", at", 1), "raid.replay.ron (its level):"),
    ] {
        let error = parse(&broken).unwrap_err();
        assert!(error.contains(cause) && error.contains("--> raid.replay.ron"), "{error}");
    }
}

#[test]
fn an_order_that_names_a_level_has_the_first_claim_on_it() {
    let level =
        maps::parse("(buildings: [(kind: cannon, at: (9, 9))], army: [(kind: giant), (kind: giant, level: 5)])");
    let plan = "(orders: [(time: 0, kind: giant, point: (0, 0)), (time: 0, kind: giant, point: (0, 0), level: 5)])";
    let mut raid = Raid::new(level.clone(), 0).unwrap();
    Plan::parse(&Source::new("plan.ron", plan), &level).unwrap().give_to(&mut raid).unwrap();
    raid.step();
    let mut troops: Vec<_> = raid.troops().map(|it| (it.troop.id.0, it.troop.grade.number())).collect();
    troops.sort_unstable();
    assert_eq!(troops, [(0, 1), (1, 5)]);
}
