//! Troops look sensible: the usual complaints about this genre and about flow fields, one by one.

use std::{collections::BTreeSet, sync::Arc};

use flowraid::{
    lattice::{Point, Tile},
    level::{Clip, Level, Selection, Turn, generate_base},
    raid::{Activity, Order},
    rules::Rules,
};
use rand::{RngExt, seq::IndexedRandom};

use crate::{
    maps,
    raids::{HALL, RING},
    scene::Scene,
};

#[test]
fn a_troop_leaves_its_wall_the_moment_a_better_way_opens() {
    let scene = Scene::new(&[HALL], RING).drop(3, "barbarian", 0, 44).until_all_strike().run(3.0);
    let scene = scene.order(Order::KnockDown(Tile::new(15, 24))).run(0.05);
    assert!(scene.raid.troops().all(|it| it.mover.step.is_some()));
    assert_eq!(scene.until(|it| it.damage(0) > 0.0).raid.score().walls_destroyed, 1);
}

#[test]
fn nobody_keeps_hitting_what_has_fallen() {
    let scene = Scene::new(&[HALL, ("builder_hut", 4, 4)], "")
        .drop(9, "barbarian", 88, 88)
        .drop(9, "archer", 88, 88)
        .until_all_strike();
    let scene = scene.order(Order::KnockDown(Tile::new(20, 20))).run(0.05);
    assert!(scene.raid.troops().all(|it| it.mover.step.is_some() && it.task.target().is_none()));
}

#[test]
fn a_troop_between_two_equal_targets_picks_one_and_keeps_it() {
    let mut picked = BTreeSet::new();
    for seed in 0..20 {
        let scene = Scene::seeded(&[("barracks", 10, 20), ("barracks", 31, 20)], "", seed, &Rules::built_in());
        let scene = scene.drop(1, "barbarian", 44, 0).drop(1, "archer", 44, 43).run(25.0);
        for troop in [0, 1] {
            let path = scene.path(troop);
            assert_eq!((scene.targets(troop).len(), BTreeSet::from_iter(&path).len()), (1, path.len()));
        }
        picked.insert(scene.targets(0)[0]);
    }
    assert_eq!(picked.len(), 2);
}

#[test]
fn narrow_and_diagonal_gaps_let_a_crowd_through() {
    let corner = "Rect(from: (17, 17), to: (26, 26), level: 5), Gap(from: (17, 17), to: (17, 17))";
    let slot = "Rect(from: (17, 17), to: (26, 26), level: 5), Gap(from: (17, 19), to: (17, 19))";
    for walls in [corner, slot] {
        let scene = Scene::new(&[HALL], walls).drop(30, "barbarian", 0, 10).until_all_strike();
        assert!(scene.walls_attacked().is_empty() && scene.raid.now().seconds() < 24.0, "{walls}");
    }
    let touching = [("barracks", 10, 17), ("barracks", 10, 20), ("barracks", 10, 23), ("cannon", 30, 18)];
    let path = Scene::new(&touching, "").drop(1, "giant", 0, 40).until_all_strike().path(0);
    assert!(path.contains(&Point::new(23, 40)), "the lane between buildings is used");
}

#[test]
fn routes_on_open_ground_are_nearly_straight() {
    let rng = &mut maps::seeded(4);
    let mut worst = 1.0_f64;
    for seed in 0..300 {
        let building = (
            *["builder_hut", "barracks", "town_hall"].choose(rng).unwrap(),
            rng.random_range(2..38),
            rng.random_range(2..38),
        );
        let scene = Scene::seeded(&[building], "", seed, &Rules::built_in());
        let body = scene.raid.terrain().standing()[0].body;
        let start = Point::new(rng.random_range(0..=88), rng.random_range(0..=88));
        let (kind, reach) = *[("barbarian", 1), ("archer", 49), ("balloon", 1)].choose(rng).unwrap();
        if body.distance_squared(start) <= 100 {
            continue;
        }
        let scene = scene.drop(6, kind, start.x, start.y).until_all_strike();
        for troop in 0..6 {
            let mut path = scene.path(troop);
            path.truncate(path.iter().position(|&point| body.distance_squared(point) <= reach).unwrap() + 1);
            let length = |a: Point, b: Point| f64::from(a.distance_squared(b)).sqrt();
            let mut headings: Vec<_> = path.windows(2).map(|it| (it[1].x - it[0].x, it[1].y - it[0].y)).collect();
            headings.dedup();
            assert!(headings.len() <= 3, "a zigzag: {path:?}");
            worst = worst
                .max(path.windows(2).map(|it| length(it[0], it[1])).sum::<f64>() / length(start, path[path.len() - 1]));
        }
    }
    assert!((1.05..=1.10).contains(&worst), "{worst}");
}

#[test]
fn a_mirrored_attack_on_a_mirrored_base_does_as_well() {
    let rules = Rules::built_in();
    let layout = maps::scatter(flowraid::lattice::Size::new(24, 24), 25, 0.3, &mut maps::seeded(6));
    let everything: Selection = layout.select(layout.size.tiles(), &rules);
    let turned = |clip: Clip, turn| clip.turned(turn, layout.size.tiles(), &rules);
    let whole = layout.copy(&everything);
    let images = [
        (whole.clone(), (0, 14)),
        (turned(whole.clone(), Turn::FlipX), (48, 14)),
        (turned(whole.clone(), Turn::FlipY), (0, 34)),
        (turned(whole, Turn::Quarter), (34, 0)),
    ];
    let results = images.map(|(clip, (x, y))| {
        let level = maps::level_of(&layout.replaced(&everything, &clip, &rules).unwrap());
        let damage = (0..150).map(|seed| {
            let scene =
                Scene::on(level.clone(), seed).drop_at(0.0, 20, "barbarian", 5, x, y).drop_at(0.0, 4, "giant", 5, x, y);
            let scene = scene.drop_at(2.0, 15, "archer", 5, x, y).run(30.0);
            scene.raid.buildings().map(|it| scene.damage(it.id.0)).sum::<f64>()
        });
        let damage: Vec<_> = damage.collect();
        let mean = damage.iter().sum::<f64>() / 150.0;
        (mean, damage.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 149.0 / 150.0)
    });
    for (mean, variance) in &results[1..] {
        let gap = (mean - results[0].0).abs();
        let error = (variance + results[0].1).sqrt();
        assert!(gap < 3.5 * error && gap < 0.05 * mean, "{results:?}");
    }
}

#[test]
fn troops_dropped_on_one_point_fan_out_where_routes_tie() {
    for (x, y) in [(0, 0), (0, 24), (70, 88)] {
        let scene = Scene::new(&[HALL], "").drop(20, "barbarian", x, y).run(7.0);
        let places: BTreeSet<_> = scene.raid.troops().map(|it| it.mover.point).collect();
        assert!(places.len() >= 5, "from ({x}, {y}): {places:?}");
    }
}

#[test]
fn twenty_barbarians_surround_a_town_hall() {
    for (seed, (x, y)) in (0..).zip([(0, 44), (0, 0), (88, 20), (43, 88), (36, 44)]) {
        let scene = Scene::seeded(&[HALL], "", seed, &Rules::built_in()).drop(20, "barbarian", x, y).until_all_strike();
        let posts: BTreeSet<_> = scene.raid.troops().map(|it| it.mover.point).collect();
        assert!(posts.len() >= 15, "from ({x}, {y}): {posts:?}");
    }
}

/// The wall tiles that twenty barbarians dropped on one point start on, before anything falls.
fn first_walls(level: Arc<Level>, seed: u64, at: Point) -> usize {
    let mut scene = Scene::on(level, seed).drop(20, "barbarian", at.x, at.y);
    while scene.raid.score().walls_destroyed + scene.raid.score().buildings_destroyed == 0 && scene.raid.now().0 < 1_200
    {
        scene.step();
    }
    scene.walls_attacked().len()
}

#[test]
fn twenty_troops_concentrate_on_one_or_two_wall_tiles() {
    let ringed = Scene::new(&[HALL], RING).raid.level().clone();
    for (seed, at) in (0..).zip(ringed.layout.size.edge().step_by(5)) {
        assert!((1..=2).contains(&first_walls(ringed.clone(), seed, at)), "from {at}");
    }
    for seed in 0..30 {
        // Only what is behind walls, and nothing that shoots or explodes.
        let mut layout = generate_base(seed, 44, 6, Default::default(), &Rules::built_in()).unwrap().layout;
        let rules = Rules::built_in();
        let mut regions = flowraid::lattice::Regions::default();
        regions.refresh(&layout.terrain(&rules));
        let is_inside = |point| regions.at(point) != flowraid::lattice::Region::BORDER;
        layout.buildings.retain(|it| {
            is_inside(it.footprint(&rules).centre()) && rules[it.kind].structure().is_some_and(|it| it.weapon.is_none())
        });
        layout.buildings.iter_mut().for_each(|it| it.garrison = Default::default());
        let level = maps::level_of(&layout);
        for at in layout.size.edge().skip(seed as usize).step_by(60) {
            assert!((1..=2).contains(&first_walls(level.clone(), seed, at)), "seed {seed}, from {at}");
        }
    }
}

#[test]
fn every_step_before_a_goal_is_optimal() {
    for seed in 0..12 {
        let level = Arc::new(generate_base(seed, 36, 5, Default::default(), &Rules::built_in()).unwrap());
        let mut scene = Scene::on(level.clone(), seed);
        for (kind, at) in ["barbarian", "archer", "giant", "hog_rider", "wall_breaker"]
            .into_iter()
            .zip(level.layout.size.edge().step_by(57))
        {
            scene = scene.drop_at(0.0, 8, kind, 4, at.x, at.y);
        }
        let mut checked = 0;
        for _ in 0..600 {
            let known = scene.seen.len();
            scene.step();
            for seen in scene.seen[known..].iter().filter(|it| it.activity == Activity::Move) {
                let troop = scene.raid.troops().find(|it| it.troop.id.0 == seen.troop).unwrap();
                let aim = level.rules[troop.troop.kind].aim;
                let step = troop.mover.step.unwrap();
                let chase = troop.chase(&level.rules);
                let field =
                    chase.map_or_else(|| scene.raid.lookup(aim, seen.point), |it| scene.raid.chase_lookup(it)).field;
                let here = field.distance(seen.point);
                let best = field.best_steps(seen.point);
                let next = field.distance(seen.point.step(step));
                assert!(if here == Some(0) { next == Some(0) } else { best.has(step) }, "seed {seed}: {seen:?}");
                checked += 1;
            }
        }
        assert!(checked > 500);
    }
}
