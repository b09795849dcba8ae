//! The shipped levels are clean, can be won, and after the first few take some thought.

use std::sync::Arc;

use flowraid::{
    analysis::Batch,
    lattice::Point,
    level::{Level, campaign},
    raid::{Order, Raid},
    replay::Plan,
    rules::Rules,
};
use rayon::prelude::*;

fn levels() -> Vec<Arc<Level>> {
    campaign::levels().iter().map(|source| Arc::new(Level::parse(source, &Rules::built_in()).unwrap())).collect()
}

#[test]
fn each_is_clean_commented_and_has_a_hint() {
    let levels = levels();
    assert!(levels.len() >= 12);
    for level in &levels {
        assert_eq!(Level::check(&level.source, &level.rules).unwrap().1.to_string(), "");
        assert!(level.source.text().starts_with("//") && !level.layout.hint.is_empty(), "{}", level.title());
    }
    assert!(levels.iter().rev().take(2).all(|level| level.layout.wall_tiles().count() >= 200));
}

/// Saved progress refers to levels by these names.
#[test]
fn the_names_that_progress_is_kept_under_stay() {
    let names = "first-raid open-gate over-the-wall big-friends gold-rush nine-rooms wild-goose-chase spread-out \
                 clear-skies hog-wild leap-of-faith seeing-red four-bastions the-citadel";
    assert!(names.split(' ').all(|name| campaign::levels().iter().any(|level| campaign::key(level) == name)));
}

#[test]
fn its_solution_earns_three_stars_on_each() {
    for level in levels() {
        let raid = Plan::solution_of(&level).unwrap().unwrap().play(&level, 0).unwrap();
        assert_eq!(raid.score().stars(), 3, "{}", level.title());
    }
}

#[test]
fn dumping_the_army_on_one_spot_wins_the_first_but_none_after_the_third() {
    let dump = |level: &Arc<Level>, at: Point| {
        let mut raid = Raid::new(level.clone(), 0).unwrap();
        level.layout.army.iter().for_each(|&squad| raid.give(Order::Deploy(squad, at)).unwrap());
        raid.finish();
        raid.score().stars()
    };
    let mut exceptions = Vec::new();
    for (index, level) in levels().iter().enumerate().filter(|(index, _)| !(1..3).contains(index)) {
        // Lucky spots are few and scattered, so a sample would miss them: every tile corner is tried.
        let zone = level.layout.deploy_zone(&level.rules);
        let corners = level.layout.size.points().filter(|&at| at.x % 2 == 0 && at.y % 2 == 0 && zone.allows(at));
        let odd = corners.par_bridge().filter(|&at| (dump(level, at) == 3) != (index == 0));
        exceptions.par_extend(odd.map(|at| format!("{} from {at}", level.title())));
    }
    assert!(exceptions.is_empty(), "{exceptions:?}");
}

#[test]
fn the_automatic_attacker_finds_each_stage_of_the_campaign_harder() {
    let stars = |level| {
        let mut batch = Batch::new(level, 0);
        batch.run(0..100, || (), || false).unwrap();
        (0..).zip(batch.findings().stars).map(|(stars, raids)| stars * raids).sum()
    };
    let totals: Vec<u32> = levels().into_iter().map(stars).collect();
    for (earlier, later) in [(0..3, 3..8), (3..8, 8..totals.len())] {
        assert!(totals[earlier].iter().min() > totals[later].iter().max(), "{totals:?}");
    }
}
