//! Healers, the champion's ability and the rally.

use flowraid::{
    lattice::Point,
    raid::{Activity, Event, Order, Refusal, Side, Target},
    rules::Unit,
};

use crate::{commands::Folder, scene::Scene};

#[test]
fn each_further_healer_on_one_troop_adds_less() {
    let healed = |healers| {
        let scene =
            Scene::new(&[("town_hall", 20, 20), ("giant_bomb", 18, 21)], "").drop_at(0.0, 1, "giant", 5, 38, 44);
        let scene = scene.run(1.0);
        let hurt = scene.wounds(0);
        let scene = scene
            .drop_at(1.0, healers, "healer", 1, 34, 44)
            .until(|it| it.blows_by(Side::Attacker).len() >= 2 * healers as usize);
        hurt - scene.wounds(0)
    };
    let one = healed(1);
    assert_eq!(one, 2.0 * 35.0 * 0.7);
    assert!((healed(2) / one - 1.7).abs() < 0.01 && (healed(3) / one - 2.19).abs() < 0.01);
}

#[test]
fn healers_stay_with_the_group_and_trail_neither_a_stray_nor_each_other() {
    let buildings = [("town_hall", 30, 30), ("town_hall", 4, 4), ("cannon", 26, 34), ("bomb", 9, 5)];
    let scene = Scene::new(&buildings, "").drop_at(0.0, 1, "barbarian", 5, 20, 10).drop(4, "giant", 50, 60);
    let scene = scene.drop(2, "healer", 24, 14).drop(1, "healer", 0, 0).run(31.0);
    assert!(scene.wounds(0) > 0.0);
    let patients: Vec<_> = scene.blows_by(Side::Attacker).iter().map(|(_, blow)| blow.target).collect();
    assert!(
        !patients.is_empty() && patients.iter().all(|it| matches!(it, Target::Troop(id) if (1..=4).contains(&id.0)))
    );
    for healer in 5..=7 {
        let at = scene.troop(healer).unwrap().mover.point;
        assert!(
            (1..=4).filter_map(|giant| scene.troop(giant)).any(|it| it.mover.point.distance_squared(at) <= 14 * 14),
            "{at}"
        );
    }
}

#[test]
fn the_champions_ability_works_once_moves_with_it_and_needs_it_alive() {
    let mut scene = Scene::new(&[("town_hall", 30, 20)], "");
    let Unit::Troop(champion) = scene.squad("champion", 1, 1).unit else { panic!() };
    assert_eq!(scene.raid.give(Order::Ability(champion)), Err(Refusal::NoHero));
    let mut scene = scene.drop(1, "champion", 0, 44).run(1.0).order(Order::Ability(champion)).run(6.0);
    let at = scene.troop(0).unwrap().mover.point;
    assert!((38..=41).contains(&at.x) && scene.raid.spells()[0].centre.distance_squared(at) <= 2, "{at}");
    assert_eq!(scene.raid.give(Order::Ability(champion)), Err(Refusal::NoAbility));
    assert_eq!(scene.events.iter().filter(|(_, event)| matches!(event, Event::Cast(_))).count(), 1);
}

#[test]
fn troops_near_a_flag_break_through_to_it_and_look_afresh_from_there() {
    let buildings = [("town_hall", 4, 20), ("town_hall", 22, 20), ("town_hall", 4, 36)];
    let scene = Scene::new(&buildings, "Rect(from: (17, 2), to: (41, 41))").drop_at(0.0, 4, "barbarian", 5, 24, 44);
    let scene = scene.drop(1, "barbarian", 4, 76).drop_at(1.0, 1, "rally", 5, 38, 44).run(16.0);
    for id in 0..4 {
        assert_eq!(scene.targets(id).last(), Some(&1), "{:?}", scene.targets(id));
        assert!(scene.path(id).iter().any(|point| point.distance_squared(Point::new(38, 44)) <= 1));
    }
    assert!(
        scene.raid.score().walls_destroyed >= 1
            && scene.seen.iter().any(|it| matches!(it.activity, Activity::AttackWall(_)))
    );
    assert_eq!(scene.targets(4), [2]);
}

#[test]
fn plans_and_traces_speak_of_abilities_and_defenders_and_mistakes_are_located() {
    let folder = Folder::new();
    let write = |name: &str, text: &str| std::fs::write(folder.path(name), text).unwrap();
    let level = |building: &str, army: &str| {
        format!("(buildings: [\n(kind: town_hall, at: (9, 9)),\n({building}, at: (20, 20)),\n], army: [{army}])")
    };
    write(
        "a.ron",
        &level("kind: castle, garrison: [(kind: \"wizard\", count: 3, level: 2)]", "(kind: champion), (kind: archer)"),
    );
    let plan =
        |orders: &str| write("p.ron", &format!("(orders: [(time: 1, kind: champion, point: (43, 86)),\n{orders}])"));
    plan("Ability(time: 12, kind: \"champion\")");
    folder.ok("sim a.ron --plan p.ron --trace t.jsonl --record r.ron");
    let trace = std::fs::read_to_string(folder.path("t.jsonl")).unwrap();
    assert!(trace.contains(r#""action":"attack_troop","target":0,"side":"defender"}"#), "{trace}");
    assert!(folder.ok("verify r.ron").contains("plays out as recorded"));
    for (orders, cause) in [
        ("Ability(time: 0.5, kind: champion)", "no order deploys the champion before this"),
        ("Ability(time: 2, kind: archer)", "not a hero"),
        ("Ability(time: 2, kind: champion), Ability(time: 3, kind: champion)", "only once"),
    ] {
        plan(orders);
        folder.fails("sim a.ron --plan p.ron", 1, cause);
        folder.fails("sim a.ron --plan p.ron", 1, "p.ron:2:");
    }
    let many = "(kind: archer),".repeat(13);
    for (building, cause) in [
        ("kind: castle, garrison: [(kind: wizzard)]", "wizard"),
        ("kind: castle, garrison: [(kind: rage)]", "is a spell"),
        ("kind: bomb, garrison: [(kind: archer)]", "is a trap"),
        ("kind: castle, garrison: [(kind: archer, count: 9000), (kind: giant, count: 1001)]", "limit of 10,000"),
        (&format!("kind: castle, garrison: [{many}]"), "limit of 12"),
    ] {
        write("b.ron", &level(building, "(kind: archer)"));
        folder.fails("check b.ron", 1, cause);
        folder.fails("check b.ron", 1, "b.ron:3:");
    }
    write("b.ron", &level("kind: castle", "(kind: champion), (kind: champion, level: 2)"));
    folder.fails("check b.ron", 1, "only one");
}
