//! The shipped levels are clean, can be won, and after the first few take some thought.

use std::sync::Arc;

use flowraid::{
    analysis::Batch,
    lattice::Point,
    level::{Level, campaign, housing_of},
    raid::{Order, Raid},
    replay::Plan,
    rules::Rules,
    source::Source,
};
use rayon::prelude::*;

fn levels() -> Vec<Arc<Level>> {
    campaign::levels().iter().map(|source| Arc::new(Level::parse(source, &Rules::built_in()).unwrap())).collect()
}

#[test]
fn each_is_clean_commented_and_has_a_hint() {
    let levels = levels();
    assert!(levels.len() >= 24);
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
fn each_par_has_a_plan_that_meets_it() {
    for level in levels() {
        let par = level.layout.par;
        let play = |goal: &str| {
            let path = format!("tests/par/{}.{goal}.plan.ron", campaign::key(&level.source));
            let raid = Plan::parse(&Source::read(path.as_ref()).unwrap(), &level).unwrap().play(&level, 0).unwrap();
            assert_eq!(raid.score().stars(), 3, "{path}");
            raid
        };
        assert!(play("time").time_taken() <= par.time.unwrap(), "{}", level.title());
        assert!(housing_of(play("housing").deployed(), &level.rules) <= par.housing.unwrap(), "{}", level.title());
    }
}

/// Play is one click, so the army that a level starts with has to be able to win.
#[test]
fn where_the_solution_chooses_another_army_the_levels_own_can_win_too() {
    for entry in std::fs::read_dir("tests/par/own").unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let level = levels().into_iter().find(|level| campaign::key(&level.source) == name).unwrap();
        let mut raid = Raid::new(level.clone(), 0).unwrap();
        Plan::parse(&Source::read(&path).unwrap(), &level).unwrap().give_to(&mut raid).unwrap();
        raid.finish();
        assert_eq!((raid.score().stars(), &raid.level().layout.army), (3, &level.layout.army), "{name}");
    }
}

#[test]
fn the_automatic_attacker_does_best_in_the_first_chapter() {
    let mut chapters: Vec<Vec<u32>> = Vec::new();
    for level in levels() {
        chapters.extend(level.source.peek("chapter").map(|_| Vec::new()));
        let mut batch = Batch::new(level, 0);
        batch.run(0..40, || (), || false).unwrap();
        chapters.last_mut().unwrap().push((0..).zip(batch.findings().stars).map(|(stars, raids)| stars * raids).sum());
    }
    let means: Vec<_> = chapters.iter().map(|stars| stars.iter().sum::<u32>() / stars.len() as u32).collect();
    assert!(means.len() == 5 && means[1..].iter().all(|&it| it < means[0]) && means[4] < means[1], "{means:?}");
}
