//! The debugger's answers are true.

use std::sync::Arc;

use flowraid::{
    inspect::{ChangeLog, Route, destinations, explain_route, neighbours},
    lattice::{Point, Tile},
    level::{Level, generate_base},
    raid::Order,
    rules::Rules,
};

use crate::{
    raids::{HALL, RING},
    scene::Scene,
};

fn why(scene: Scene, troop: &str, x: i32, y: i32) -> String {
    let raid = &scene.raid;
    let start = Point::new(x, y);
    let Level { layout, rules, .. } = &**raid.level();
    let lookup = raid.lookup(rules[rules.troop(troop).unwrap()].aim, start);
    let route = Route::from_point(&lookup, start, |point| raid.wall_struck_at(point).map(|it| it.tile));
    explain_route(&lookup, &route, layout, rules)
}

#[test]
fn the_sentence_gives_both_costs() {
    let gate = |y| Scene::new(&[HALL], &format!("Line(from: (15, {y}), to: (15, 40))"));
    // The ring is 40 along row 43, and the wall adds 19. Round the end at row 2y is 43 - 2y up and 42 - 2y down.
    assert_eq!(
        why(gate(10), "barbarian", 0, 43),
        "Breaking the wall at (15, 21) costs 59; the best way round costs 85."
    );
    assert_eq!(
        why(gate(19), "barbarian", 0, 43),
        "Going round to the town hall at (20, 20) costs 49; breaking the wall at (15, 21) would cost 59."
    );
    assert_eq!(
        why(Scene::new(&[HALL], RING), "barbarian", 0, 43),
        "Breaking the wall at (15, 21) costs 59; there is no way round."
    );
    assert_eq!(
        why(gate(10), "barbarian", 31, 43),
        "This wall adds 19 to the 9 that it costs from here to the town hall at (20, 20)."
    );
    let two = || Scene::new(&[HALL, ("builder_hut", 30, 21)], RING);
    assert_eq!(
        why(two(), "balloon", 0, 44),
        "Reaching the town hall at (20, 20) costs 40; the next nearest target costs 60."
    );
    assert_eq!(why(two(), "archer", 36, 44), "It is in range of the town hall at (20, 20).");
    assert_eq!(why(two(), "barbarian", 44, 44), "No route starts here.");
}

#[test]
fn a_troop_walks_the_route_shown_for_it() {
    for seed in 0..20 {
        let Level { mut layout, rules, .. } = generate_base(seed, 40, 1, &Rules::built_in()).unwrap();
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
    let level = Arc::new(generate_base(5, 26, 8, &Rules::built_in()).unwrap());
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
    assert_eq!((entries, log.latest_points()), (vec![(2, "The wall at (5, 5) fell", 1)], &[Point::new(11, 11)][..]));
}
