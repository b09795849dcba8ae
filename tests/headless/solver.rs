//! The search for the best attack.

use std::{fs, sync::Arc};

use flowraid::{
    analysis::{Objective, Search, Solution},
    lattice::Tile,
    level::{Layout, Level, campaign},
    raid::{Order, Raid},
    replay::Plan,
    rules::Rules,
    source::Source,
};

use crate::{commands::Folder, maps, scene::rules_with};

fn solve(level: &Arc<Level>, objective: Objective, effort: u32) -> Solution {
    Search { objective, effort, ..Search::default() }.run(level, |_| true).unwrap()
}

#[test]
fn it_finds_the_two_drops_that_win_the_puzzle_and_its_figures_are_those_of_its_plan() {
    let level = maps::load("tests/cases/blind-spot.ron");
    let solution = solve(&level, Objective::Best, 2_000);
    let plan = Plan::parse(&Source::new("plan.ron", &solution.plan.to_ron(&level.rules)), &level).unwrap();
    let rerun = |seed| {
        let mut raid = Raid::new(level.clone(), seed).unwrap();
        plan.clone().then_stand_down().give_to(&mut raid).unwrap();
        raid.finish();
        (raid.score().stars(), raid.now().seconds())
    };
    let reruns: Vec<_> = (0..40).map(rerun).collect();
    assert!(reruns.iter().all(|&(stars, _)| stars == 3) && solution.results.three_stars == 40);
    assert!((reruns.iter().map(|(_, seconds)| seconds).sum::<f64>() / 40.0 - solution.results.seconds).abs() < 1e-9);
}

#[test]
fn it_goes_in_inside_a_ring() {
    let solution = solve(&maps::load("tests/cases/hollow.ron"), Objective::Best, 200);
    let is_inside =
        |order| matches!(order, Order::Deploy(_, at) if (18..70).contains(&at.x) && (18..70).contains(&at.y));
    assert!(solution.results.stars >= 1.0 && solution.plan.orders().iter().any(|it| is_inside(it.order)));
    assert!(solution.results.to_string().contains("does not show that there is none"));
}

#[test]
fn it_three_stars_every_shipped_level() {
    let levels = campaign::levels();
    let last_chapter = levels.iter().rposition(|source| source.peek("chapter").is_some()).unwrap();
    let least = if cfg!(debug_assertions) { 400 } else { 1_200 };
    for (place, source) in levels.iter().enumerate().take(if cfg!(debug_assertions) { 4 } else { usize::MAX }) {
        // The last chapter takes about 1,000 on a typical seed, so it gets the solver's usual effort.
        let effort = if place < last_chapter { least } else { Search::USUAL_EFFORT };
        let solution = solve(&Arc::new(Level::parse(source, &Rules::built_in()).unwrap()), Objective::Best, effort);
        assert!(
            solution.results.three_stars >= 24 && solution.plan.orders().len() <= 30,
            "{}: {}",
            source.name(),
            solution.results
        );
    }
}

#[test]
fn it_can_look_for_the_quickest_win_or_the_smallest() {
    let level = maps::shipped("first-raid");
    let [quickest, smallest] = [Objective::Quickest, Objective::Smallest].map(|it| solve(&level, it, 600).results);
    assert!(quickest.three_stars == 40 && smallest.three_stars >= 36, "{quickest}\n{smallest}");
    assert!(
        2 * smallest.deployed < quickest.deployed && quickest.seconds < 0.6 * smallest.seconds,
        "{quickest}\n{smallest}"
    );
}

#[test]
fn a_search_that_starts_from_the_last_plan_wins_a_changed_level_at_once() {
    let level = maps::load("tests/cases/blind-spot.ron");
    let start = Some(solve(&level, Objective::Best, 2_000).plan);
    let mut layout = Layout::clone(&level.layout);
    layout.buildings[4].at = Tile::new(9, 8);
    let solution = Search { effort: 80, start, ..Search::default() }.run(&maps::level_of(&layout), |_| true).unwrap();
    assert!(solution.results.three_stars >= 36, "{}", solution.results);
}

#[test]
fn any_army_and_any_rules_give_a_plan_that_reads_back() {
    let armies = [
        "",
        "(kind: lightning, count: 40)",
        "(kind: rage)",
        "(kind: healer)",
        "(kind: champion), (kind: freeze), (kind: rally), (kind: archer, count: 2)",
    ];
    for army in armies {
        let text = format!(
            "(size: (14, 14), time_limit: 20, buildings: [(kind: cannon, at: (5, 5), level: 5, garrison: [(kind: giant)])], army: [{army}])"
        );
        let level = Arc::new(Level::parse(&Source::new("a.ron", &text), &rules_with("(1200, 2200)", "150")).unwrap());
        for objective in [Objective::Best, Objective::Smallest] {
            let solution = solve(&level, objective, 150);
            Plan::parse(&Source::new("p.ron", &solution.plan.to_ron(&level.rules)), &level).unwrap();
            let can_destroy = army.contains("lightning") || army.contains("champion");
            assert!(can_destroy || solution.results.destruction == 0.0, "{army}");
            assert!(!army.contains("lightning") || solution.results.destruction == 100.0);
            assert!(objective == Objective::Best || solution.results.deployed < 10, "{}", solution.results);
        }
    }
}

#[test]
fn the_commands_give_the_same_answer_on_any_number_of_threads() {
    let folder = Folder::new();
    let [one, three] = [1, 3].map(|jobs| folder.run(&format!("solve gold-rush --effort 150 --seed 2 --jobs {jobs}")));
    assert!(one.out == three.out && one.errors == three.errors && one.errors.contains("never saw"), "{}", one.errors);
    fs::write(folder.path("plan.ron"), one.out).unwrap();
    folder.ok("check gold-rush --plan plan.ron");
    assert_eq!(folder.json("analyze first-raid --raids 30 --json")["solved"]["stars"], 3.0);
    assert!(folder.json("analyze first-raid --raids 3 --effort 0 --json").get("solved").is_none());
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_prints_its_best_so_far() {
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    let child = folder
        .command("solve first-raid --effort 100000000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    std::thread::sleep(std::time::Duration::from_secs(2));
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("interrupted"));
    fs::write(folder.path("plan.ron"), output.stdout).unwrap();
    assert_eq!(folder.json("sim first-raid --plan plan.ron --json")["stars"], 3);
}
