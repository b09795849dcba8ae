//! Generated levels.

use std::sync::Arc;

use flowraid::{
    analysis::{Batch, Search, generate},
    level::{Level, generate_base},
    rules::Rules,
};

use crate::{maps, scene::Scene};

#[test]
fn generated_levels_are_valid_and_complete_for_any_seed_and_size() {
    let rules = Rules::built_in();
    for (seed, side) in (0..).zip((12..=64).chain([44; 60]).chain([101, 150, 200, 256, 256, 256])) {
        let level = generate_base(seed, side, (seed % 10) as u8 + 1, Default::default(), &rules).unwrap();
        assert_eq!(Level::check(&level.source, &rules).unwrap().1.to_string(), "", "seed {seed}, {side} tiles");
        assert_eq!(
            generate_base(seed, side, (seed % 10) as u8 + 1, Default::default(), &rules).unwrap().layout,
            level.layout
        );
        let terrain = level.layout.terrain(&rules);
        let mut regions = flowraid::lattice::Regions::default();
        regions.refresh(&terrain);
        let count = |is_it: fn(&flowraid::rules::BuildingRule) -> bool| {
            level.layout.buildings.iter().filter(|it| is_it(&rules[it.kind])).count()
        };
        let outside = terrain
            .standing()
            .iter()
            .filter(|it| regions.at(it.body.centre) == flowraid::lattice::Region::BORDER)
            .count();
        let parts = [regions.count() - 2, outside, count(|it| it.weapon().is_some()), count(|it| it.trap().is_some())];
        assert!(parts[2] > 0 || side < 16, "seed {seed}, {side} tiles: no defence");
        assert!(side < 36 || parts.iter().all(|&count| count >= 4), "seed {seed}, {side} tiles: {parts:?}");
    }
}

#[test]
fn a_careless_attacker_does_worse_at_each_step_of_difficulty_on_small_maps_too() {
    for side in [12, 20, 32] {
        let stars = [1, 5, 10].map(|difficulty| {
            let each = |seed| {
                let mut batch = Batch::new(
                    Arc::new(generate(seed, side, difficulty, Default::default(), &Rules::built_in()).unwrap()),
                    0,
                );
                batch.run(0..30, || (), || false).unwrap();
                batch.findings().mean_stars.mean
            };
            (0..3).map(each).sum::<f64>() / 3.0
        });
        assert!(
            stars[0] > 2.85 && stars[0] > stars[1] && stars[1] > stars[2] && stars[2] < 2.7,
            "{side} tiles: {stars:?}"
        );
    }
}

#[test]
fn the_hardest_can_be_won() {
    for (seed, side) in [(0, 14), (1, 24), (2, 26)] {
        let level = Arc::new(generate(seed, side, 10, Default::default(), &Rules::built_in()).unwrap());
        let results = Search { effort: 500, ..Search::default() }.run(&level, |_| true).unwrap().results;
        assert!(results.three_stars >= 30, "{side} tiles: {results}");
    }
}

#[test]
fn a_seed_gives_the_same_level_on_any_number_of_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let level = pool.install(|| generate(7, 30, 6, Default::default(), &Rules::built_in())).unwrap();
    assert_eq!(level.source.text(), include_str!("../cases/generated.ron"));
}

#[test]
fn a_raid_ends_at_its_levels_time_limit_and_an_edit_keeps_that() {
    let level = maps::parse("(time_limit: 12.5, buildings: [(kind: town_hall, at: (20, 20))])");
    let scene = Scene::on(level.clone(), 0).drop_at(2.0, 1, "giant", 1, 0, 0).until(|it| it.raid.is_over());
    assert_eq!(scene.raid.now().seconds(), 14.5);
    let usual = level
        .edited(&flowraid::level::Layout {
            time_limit: flowraid::level::Layout::STANDARD_TIME_LIMIT,
            ..level.layout.clone()
        })
        .unwrap();
    assert!(usual.edited(&level.layout).unwrap().source.text().contains("time_limit: 12.5"));
}
