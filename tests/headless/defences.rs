//! Defences and traps.

use flowraid::raid::{Blow, Cause, Event, TrapState};

use crate::{raids::HALL, scene::Scene};

/// A 3 by 3 defence here has its centre at point (43, 43).
fn facing(defence: &str) -> Scene {
    Scene::new(&[(defence, 20, 20)], "")
}

fn shots(scene: &Scene) -> usize {
    scene.events.iter().filter(|(_, event)| matches!(event, Event::Struck(Blow { by: Cause::Building(_), .. }))).count()
}

#[test]
fn each_defence_shoots_only_at_its_layers() {
    let cases = [
        ("cannon", true, false),
        ("archer_tower", true, true),
        ("mortar", true, false),
        ("wizard_tower", true, true),
        ("air_defense", false, true),
        ("spark_tower", true, true),
    ];
    for (defence, ground, air) in cases {
        let is_hit = |troop| {
            facing(defence)
                .drop_at(0.0, 1, troop, 5, 30, 43)
                .run(2.0)
                .events
                .iter()
                .any(|(_, it)| matches!(it, Event::Struck(Blow { by: Cause::Building(_), .. })))
        };
        assert_eq!((is_hit("giant"), is_hit("balloon")), (ground, air), "{defence}");
    }
}

#[test]
fn damage_matches_the_rules() {
    for (defence, rate, seconds) in
        [("cannon", 25.0, 8.0), ("archer_tower", 30.0, 8.0), ("wizard_tower", 24.0, 13.0), ("spark_tower", 64.0, 6.0)]
    {
        let scene = facing(defence).drop_at(0.0, 1, "giant", 5, 38, 42).run(2.0);
        let before = scene.wounds(0);
        assert!((scene.run(seconds).wounds(0) - before - rate * seconds).abs() < 1e-6, "{defence}");
    }
}

#[test]
fn range_is_measured_from_the_centre_and_a_shot_takes_time() {
    let scene = facing("cannon").drop(1, "giant", 0, 43).until(|it| shots(it) > 0);
    let x = scene.troop(0).unwrap().spot().x;
    assert!((25_000..25_150).contains(&x), "{x}");
    assert_eq!((scene.raid.shots().len(), scene.wounds(0)), (1, 0.0));
    let fired = scene.raid.now();
    // Nine tiles at 16 a second.
    assert_eq!((scene.until(|it| it.wounds(0) > 0.0).raid.now() - fired).0, 12);
}

#[test]
fn a_defence_holds_its_troop_though_another_comes_nearer() {
    let scene = facing("cannon").drop_at(0.0, 1, "archer", 5, 34, 43).drop_at(0.2, 1, "giant", 5, 46, 43).run(0.5);
    let target = |scene: &Scene| scene.raid.buildings().next().unwrap().defence.unwrap().target.map(|id| id.0);
    assert_eq!(target(&scene), Some(0));
    assert_eq!(target(&scene.until(|it| it.troop(0).is_none()).run(0.1)), Some(1));
}

#[test]
fn the_mortar_has_a_blind_spot_splashes_and_misses_what_moves_on() {
    assert_eq!(shots(&facing("mortar").drop(1, "giant", 39, 43).run(10.0)), 0);
    let bunched = facing("mortar").drop_at(0.0, 3, "wizard", 5, 35, 43).drop_at(0.0, 1, "wizard", 5, 51, 43).run(1.5);
    let mut wounds = [0, 1, 2, 3].map(|id| bunched.wounds(id));
    wounds.sort_by(f64::total_cmp);
    assert_eq!(wounds, [0.0, 45.0, 45.0, 45.0]);
    let quick = facing("mortar").drop_at(0.0, 1, "goblin", 5, 10, 43).run(6.0);
    assert_eq!((shots(&quick), quick.wounds(0)), (1, 0.0));
}

#[test]
fn a_bomb_is_hidden_until_a_ground_troop_comes_near_and_goes_off_once() {
    let mined = || Scene::new(&[HALL, ("bomb", 10, 20)], "");
    let state = |scene: &Scene| scene.raid.traps().next().unwrap().state;
    assert_eq!(state(&mined().drop(1, "balloon", 0, 42).drop(1, "giant", 0, 46).run(15.0)), TrapState::Hidden);
    let scene = mined().drop(1, "giant", 0, 42).drop(1, "giant", 0, 46).drop_at(8.0, 1, "giant", 1, 0, 42).run(20.0);
    assert!(matches!(state(&scene), TrapState::Spent(_)));
    assert_eq!([0, 1, 2].map(|id| scene.wounds(id)), [42.0, 42.0, 0.0]);
}

#[test]
fn a_spring_trap_throws_a_few_troops_out() {
    let scene = Scene::new(&[HALL, ("spring_trap", 10, 21)], "").drop(8, "giant", 0, 43).run(10.0);
    let thrown =
        scene.events.iter().filter(|(_, event)| matches!(event, Event::TroopLost { is_thrown: true, .. })).count();
    assert_eq!((thrown, scene.raid.troops().count()), (5, 3));
}
