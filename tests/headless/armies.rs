//! Choosing an army within a level's housing.

use flowraid::{
    analysis::Search,
    level::{Squad, housing_of},
    replay::Plan,
    source::Source,
};

use crate::{commands::Folder, maps};

/// Only flyers can win it, and the level's own army has none.
const ISLAND: &str = "(
    size: (24, 24), housing: 40, allow: [unreachable],
    buildings: [(kind: town_hall, at: (10, 10))],
    obstacles: [Rect(from: (4, 4), to: (19, 19), kind: water), Gap(from: (10, 10), to: (13, 13))],
    army: [(kind: barbarian, count: 30)],
    roster: [(kind: balloon, level: 3), champion, rage],
)";

#[test]
fn a_plan_implies_its_army_and_its_replay_keeps_it() {
    let folder = Folder::new();
    folder.write("a.ron", ISLAND);
    let plan = |orders: &str| folder.write("p.ron", format!("(orders: [\n{orders}])"));
    plan("(time: 0, kind: barbarian, point: (0, 0)),\n(time: 9, kind: balloon, point: (0, 0), count: 4)");
    assert_eq!(folder.json("sim a.ron --plan p.ron --record r.ron --json")["stars"], 3);
    assert!(folder.ok("verify r.ron").contains("3 of 3"));
    for (orders, cause) in [
        (
            "(time: 0, kind: barbarian, point: (0, 0), count: 39),\n(time: 1, kind: balloon, point: (0, 0))",
            "room for only 0 more of these\n --> p.ron:3:1",
        ),
        ("(time: 0, kind: champion, point: (0, 0), count: 2)", "room for only 1 more"),
        ("(time: 0, kind: balloon, point: (0, 0), level: 4)", "has none of these"),
        ("(time: 0, kind: wizard, point: (0, 0))", "has none of these"),
    ] {
        plan(orders);
        folder.fails("sim a.ron --plan p.ron", 1, cause);
    }
    folder.write("a.ron", ISLAND.replace("40", "20"));
    folder.warns("a.ron", "2:30", "the army takes 30 housing");
}

#[test]
fn a_chosen_army_keeps_to_the_budget_and_can_be_chosen_again() {
    let level = maps::parse(ISLAND);
    let [barbarians, balloons, ..] = level.layout.choices()[..] else { panic!("there are four choices") };
    let chosen = level.with_army(&[Squad { count: 2, ..balloons }]).unwrap();
    assert_eq!(chosen.layout.cards(), [Squad { count: 2, ..balloons }]);
    assert!(chosen.with_army(&[Squad { count: 40, ..barbarians }]).is_ok());
    assert!(chosen.with_army(&[Squad { count: 41, ..barbarians }]).is_err());
}

#[test]
fn the_solver_chooses_the_army_that_wins() {
    let level = maps::parse(ISLAND);
    let solution = Search { effort: 150, ..Search::default() }.run(&level, |_| true).unwrap();
    assert!(
        solution.results.three_stars == 40 && housing_of(solution.plan.army(), &level.rules) <= 40,
        "{}",
        solution.results
    );
    let read_back = Plan::parse(&Source::new("p.ron", &solution.plan.to_ron(&level.rules)), &level).unwrap();
    assert_eq!(read_back.play(&level, 0).unwrap().score().stars(), 3);
}
