//! The debugger's answers are true.

use std::sync::Arc;

use rand::seq::IndexedRandom;

use flowraid::{
    field::Prefers,
    inspect::{ChangeLog, Route, TroopLog, Why, destinations, explain_route, neighbours},
    lattice::{Moves, Point, Tile},
    level::{Level, generate_base},
    raid::{Order, TroopId},
    rules::Rules,
};

use crate::{
    commands::Folder,
    dijkstra::Plain,
    maps,
    raids::{HALL, RING},
    scene::Scene,
};

fn why(scene: Scene, troop: &str, x: i32, y: i32) -> String {
    let raid = &scene.raid;
    let start = Point::new(x, y);
    let Level { layout, rules, .. } = &**raid.level();
    let lookup = raid.lookup(rules[rules.troop(troop).unwrap()].aim, start);
    let route = Route::from_point(&lookup, start, |point| raid.wall_struck_at(point).map(|it| it.tile));
    Why::of(&lookup, route).map(|why| explain_route(&lookup, &why, layout, rules).to_string()).unwrap_or_default()
}

#[test]
fn the_sentence_gives_both_costs() {
    let gate = |y| Scene::new(&[HALL], &format!("Line(from: (15, {y}), to: (15, 40))"));
    // The ring is 40 along row 43, and the wall adds 19. Round the end at row 2y is 43 - 2y up and 42 - 2y down.
    let hall = "the town hall at tile (20, 20)";
    let alone = "It has no other target that it can reach.";
    assert_eq!(
        why(gate(10), "barbarian", 0, 43),
        format!(
            "Reaching {hall} costs 59, through the wall at tile (15, 21).\nReaching it without breaking a wall costs 85, which is 26 more.\n{alone}"
        )
    );
    assert_eq!(
        why(gate(19), "barbarian", 0, 43),
        format!(
            "Going round to {hall} costs 49.\nReaching it through the wall at tile (15, 21) costs 59, which is 10 more.\n{alone}"
        )
    );
    assert!(why(Scene::new(&[HALL], RING), "barbarian", 0, 43).contains("There is no way to it that breaks no wall."));
    let twins = Scene::new(&[("builder_hut", 10, 10), ("builder_hut", 10, 20)], "Line(from: (3, 3), to: (3, 9))");
    assert!(why(twins, "barbarian", 0, 32).ends_with(" too: a tie."));
    let two = || Scene::new(&[HALL, ("builder_hut", 30, 21)], RING);
    assert_eq!(
        why(two(), "balloon", 0, 44),
        format!(
            "Reaching {hall} costs 40.\nThe runner-up is the builder hut at tile (30, 21), at 60, which is 20 more."
        )
    );
    assert!(why(two(), "archer", 36, 44).starts_with(&format!("It is in range of {hall}.")));
    let breaker = why(Scene::on(maps::load("tests/cases/decoy.ron"), 0), "wall_breaker", 0, 43);
    assert!(
        breaker.contains(&format!("to open up {hall}.")) && breaker.contains("It skips the wall at tile (6, "),
        "{breaker}"
    );
}

#[test]
fn every_figure_is_that_of_a_plain_dijkstra_to_the_building_that_it_names() {
    let rng = &mut maps::seeded(8);
    let mut detours = 0;
    for seed in 0..8 {
        let mut layout =
            generate_base(seed, 24 + seed as i32, 7, Default::default(), &Rules::built_in()).unwrap().layout;
        let walls: Vec<_> = layout.wall_tiles().collect();
        walls.sample(rng, walls.len() / 12).for_each(|&(tile, _)| layout.walls[tile] = None);
        let level = maps::level_of(&layout);
        let raid = Scene::on(level.clone(), seed).raid;
        let plain = Plain::new(&layout, &level.rules, &[]);
        for (_, rule) in level.rules.troops().filter(|(_, rule)| !rule.aim.seeks_walls()) {
            let lookup = raid.lookup(rule.aim, Point::default());
            let open: Vec<_> = layout.size.points().filter(|&it| raid.terrain().admits(rule.aim.moves, it)).collect();
            for &start in open.sample(rng, 3) {
                let why = Why::of(&lookup, Route::from_point(&lookup, start, |wall| Some(wall.tiles()[0]))).unwrap();
                let centre = |route: &Route| raid.terrain().building(route.target.unwrap()).unwrap().body.centre;
                let cost =
                    |plain: &Plain| plain.field(Prefers::Any, rule.weapon.range.tiles(), rule.aim.moves, start)[start];
                let only = |route: &Route| plain.with_targets(|middle| middle == centre(route));
                assert_eq!(Some(why.cost), cost(&only(&why.route)));
                let no_breaking =
                    if rule.aim.moves == Moves::Walks { only(&why.route).with_solid_walls() } else { only(&why.route) };
                assert_eq!(why.round.as_ref().map(|it| it.cost), cost(&no_breaking));
                let is_other = |middle| {
                    middle != centre(&why.route) && lookup.target_buildings().any(|it| it.body.centre == middle)
                };
                assert_eq!(why.runner_up.as_ref().map(|it| it.cost), cost(&plain.with_targets(is_other)));
                assert!(why.runner_up.iter().all(|it| Some(it.cost) == cost(&only(&it.route))));
                let costs = lookup.costs();
                for other in [&why.round, &why.through, &why.runner_up].into_iter().flatten() {
                    let points = &other.route.points;
                    let steps: u32 =
                        points.windows(2).map(|it| it[0].x.abs_diff(it[1].x) + it[0].y.abs_diff(it[1].y)).sum();
                    assert_eq!(
                        steps + points.iter().map(|&it| u32::from(costs.get(it).unwrap()) - 1).sum::<u32>(),
                        other.cost
                    );
                }
                detours += u32::from(why.through.is_some());
            }
        }
    }
    assert!(detours > 0);
}

#[test]
fn why_answers_in_words_or_json_and_says_where_no_route_starts() {
    let folder = Folder::new();
    let answer = folder.json("why two-gaps.ron --troop barbarian --at 0,5 --json");
    assert_eq!(
        answer,
        serde_json::json!({"distance": 7, "target": [1, 1], "walls": [[0, 2]], "round": 11, "runner_up": null})
    );
    assert!(folder.ok("why two-gaps.ron --troop barbarian --at 0,5").contains("through the wall at tile (0, 2)"));
    folder.fails("why two-gaps.ron --troop barbarian --at 5,5", 1, "Inside the ");
    folder.fails("why two-gaps.ron --troop barbarian --at -1,5", 1, "off the map");
    folder.fails("why two-gaps.ron --troop barbarian --at 5", 2, "two whole numbers");
}

#[test]
fn a_troops_log_says_why_it_turned_and_a_change_whom_it_rerouted() {
    let buildings = [("cannon", 10, 30), ("mortar", 14, 20), ("giant_bomb", 11, 21)];
    let mut scene = Scene::new(&buildings, "Rect(from: (13, 19), to: (17, 23), level: 5)")
        .drop(1, "giant", 0, 43)
        .drop(1, "giant", 20, 80);
    scene = scene.drop_at(7.0, 1, "rage", 1, 22, 43);
    let aim = scene.raid.level().rules.troops().next().unwrap().1.aim;
    let mut changes = ChangeLog::new(&scene.raid, aim);
    let mut log = TroopLog::new(&scene.raid, TroopId(0));
    while scene.raid.now().0 < 2 || scene.troop(0).is_some() {
        if scene.raid.now().0 == 10 {
            scene = scene.order(Order::KnockDown(Tile::new(13, 21)));
        }
        scene.step();
        changes.observe(&scene.raid);
        log.observe(&scene.raid);
    }
    let lines: Vec<_> = log.moments().iter().map(|it| format!("{}: {}", it.tick.0, it.text)).collect();
    assert_eq!(lines[0], "1: Enters, and goes for the cannon at tile (10, 30)");
    assert_eq!(
        lines[1],
        "11: Turns from the cannon at tile (10, 30) to the mortar at tile (14, 20), because the wall at tile (13, 21) fell"
    );
    assert!(
        lines.iter().any(|it| it.ends_with("Comes under the rage spell"))
            && lines[lines.len() - 1].contains("Is killed by the "),
        "{lines:?}"
    );
    assert_eq!(changes.entries()[0].rerouted, Some(vec![TroopId(0)]));
}

#[test]
fn a_troop_walks_the_route_shown_for_it() {
    for seed in 0..20 {
        let Level { mut layout, rules, .. } =
            generate_base(seed, 40, 1, Default::default(), &Rules::built_in()).unwrap();
        layout.buildings.retain(|it| rules[it.kind].trap().is_none());
        let level = crate::maps::level_of(&layout);
        let start = level.layout.size.edge().nth(seed as usize * 15).unwrap();
        let scene = Scene::on(level.clone(), seed).drop_at(0.0, 1, "giant", 5, start.x, start.y).run(0.05);
        let aim = level.rules[level.rules.troop("giant").unwrap()].aim;
        let route = Route::of_troop(&scene.raid.lookup(aim, start), scene.troop(0).unwrap(), &scene.raid);
        let scene = scene.until_all_strike();
        assert!(route.points.starts_with(&scene.path(0)), "seed {seed}");
        assert_eq!(route.walls.first(), scene.walls_attacked().first(), "seed {seed}");
    }
}

#[test]
fn routes_sums_and_destinations_agree_with_the_field() {
    let level = Arc::new(generate_base(5, 26, 8, Default::default(), &Rules::built_in()).unwrap());
    let raid = Scene::on(level.clone(), 0).raid;
    for (_, rule) in level.rules.troops().filter(|(_, rule)| rule.label.name != "wall_breaker") {
        let lookup = raid.lookup(rule.aim, Point::default());
        let ends = destinations(&lookup);
        let costs = lookup.terrain.costs(rule.aim.moves);
        let extra = |point| u32::from(costs.get(point).unwrap()) - 1;
        for (point, distance) in
            level.layout.size.points().filter_map(|point| Some((point, lookup.field.distance(point)?)))
        {
            let route = Route::from_point(&lookup, point, |wall| Some(wall.tiles()[0]));
            let steps: u32 =
                route.points.windows(2).map(|it| it[0].x.abs_diff(it[1].x) + it[0].y.abs_diff(it[1].y)).sum();
            assert_eq!(steps + route.points.iter().map(|&it| extra(it)).sum::<u32>(), distance);
            assert_eq!((route.target.is_some(), ends[point]), (true, route.target));
            for best in neighbours(&lookup, point).into_iter().filter(|it| it.is_best && !lookup.field.is_goal(point)) {
                assert_eq!(extra(point) + best.dir.cost() + best.distance.unwrap(), distance);
            }
        }
    }
}

#[test]
fn the_log_has_each_changes_cause_and_points() {
    let mut scene = Scene::new(&[HALL], "Line(from: (5, 5), to: (5, 5)), Line(from: (9, 9), to: (9, 9))");
    let rules = scene.raid.level().rules.clone();
    let mut log = ChangeLog::new(&scene.raid, rules[rules.troop("barbarian").unwrap()].aim);
    for order in [None, Some(Order::KnockDown(Tile::new(5, 5))), None] {
        order.into_iter().for_each(|order| scene.raid.give(order).unwrap());
        scene.step();
        log.observe(&scene.raid);
    }
    let entries: Vec<_> = log.entries().iter().map(|it| (it.tick.0, it.cause.as_str(), it.points)).collect();
    assert_eq!(
        (entries, log.latest_points()),
        (vec![(2, "the wall at tile (5, 5) fell", 1)], &[Point::new(11, 11)][..])
    );
}

#[test]
fn the_preview_has_a_branch_for_nearly_every_first_blow_of_a_squad() {
    use flowraid::{inspect::Route, raid::Activity};
    let (mut foreseen, mut troops, mut forks) = (0, 0, 0);
    for name in ["nine-rooms", "over-the-wall", "the-citadel"] {
        let level = maps::shipped(name);
        let aim = level.rules[level.rules.troop("barbarian").unwrap()].aim;
        for start in level.layout.size.edge().step_by(9) {
            let scene = crate::scene::Scene::on(level.clone(), 0);
            let branches = Route::branches(&scene.raid, aim, start);
            forks += usize::from(branches.len() > 1);
            let scene = scene.drop_at(0.0, 12, "barbarian", 5, start.x, start.y).run(12.0);
            // Once something has been damaged or has fallen, routes are no longer those of the preview.
            let first_blow = scene.events.iter().find(|(_, event)| matches!(event, flowraid::raid::Event::Struck(blow) if blow.side == flowraid::raid::Side::Attacker));
            let early = scene.seen.iter().filter(|it| first_blow.is_none_or(|(tick, _)| it.tick < *tick));
            for activity in
                early.map(|it| it.activity).filter(|it| matches!(it, Activity::Attack(_) | Activity::AttackWall(_)))
            {
                let first = |route: &Route| {
                    route.walls.first().map(|&tile| Activity::AttackWall(tile)).or(route.target.map(Activity::Attack))
                };
                troops += 1;
                foreseen += usize::from(branches.iter().any(|route| first(route) == Some(activity)));
            }
        }
    }
    assert!(100 * foreseen >= 99 * troops && troops > 300 && forks > 3, "{foreseen} of {troops}, with {forks} forks");
}
