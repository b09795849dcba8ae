//! Castles, defenders, and the attackers that turn on them.

use flowraid::{
    lattice::{BuildingId, Point, Tile},
    raid::{Activity, Blow, Cause, Ending, Event, Order, Side, Target, Task},
    rules::Ticks,
};

use crate::{maps, scene::Scene};

/// A castle centred on point (43, 43), and a hall far from it that keeps the raid going.
pub fn castle(garrison: &str, buildings: &str, walls: &str, seed: u64) -> Scene {
    let castle = format!("(kind: castle, at: (20, 20), level: 5, garrison: [{garrison}])");
    let text =
        format!("(buildings: [{castle}, (kind: town_hall, at: (37, 37), level: 5), {buildings}], walls: [{walls}])");
    Scene::on(maps::parse(&text), seed)
}

impl Scene {
    pub fn defenders(&self) -> usize {
        self.raid.troops().filter(|it| *it.side == Side::Defender).count()
    }

    /// Each blow that a side's troops have struck at a troop, with its tick.
    pub fn blows_by(&self, side: Side) -> Vec<(u32, Blow)> {
        let blow = |&(tick, event): &(u32, Event)| match event {
            Event::Struck(it @ Blow { by: Cause::Troop(_), target: Target::Troop(_), .. }) if it.side == side => {
                Some((tick, it))
            }
            _ => None,
        };
        self.events.iter().filter_map(blow).collect()
    }

    /// What a troop has struck at, a letter for each spell of it: b for buildings, t for troops.
    fn spells_of_work(&self, troop: u32) -> String {
        let letter = |activity| match activity {
            Activity::Attack(_) => Some('b'),
            Activity::AttackTroop(_) => Some('t'),
            _ => None,
        };
        let mut letters: Vec<_> =
            self.seen.iter().filter(|it| it.troop == troop).filter_map(|it| letter(it.activity)).collect();
        letters.dedup();
        String::from_iter(letters)
    }
}

#[test]
fn the_garrison_comes_out_one_at_a_time_for_an_attacker_within_13_tiles_that_it_can_hit() {
    let scene = castle(
        "(kind: barbarian, count: 3), (kind: archer, count: 2)",
        "(kind: gold_storage, at: (2, 20), level: 5)",
        "",
        0,
    );
    let scene = scene.drop(1, "giant", 2, 43).run(5.0);
    assert_eq!(scene.defenders(), 0);
    let scene = scene.drop_at(5.0, 1, "balloon", 5, 43, 30).run(1.0);
    assert_eq!((scene.defenders(), scene.raid.garrison(BuildingId(0)).troops()), (2, 3));
    let scene = scene.drop_at(6.0, 1, "giant", 5, 43, 68).run(1.0);
    let is_defender = |(_, event): &&(u32, Event)| matches!(event, Event::Deployed { side: Side::Defender, .. });
    assert_eq!(
        scene.events.iter().filter(is_defender).map(|(tick, _)| *tick).collect::<Vec<_>>(),
        [100, 106, 120, 126, 132]
    );
}

#[test]
fn a_fallen_castle_lets_nobody_out() {
    let scene = castle("(kind: barbarian, count: 9)", "", "", 0).order(Order::KnockDown(Tile::new(21, 21)));
    assert_eq!(scene.drop(1, "giant", 43, 30).run(2.0).defenders(), 0);
}

#[test]
fn defenders_jump_their_walls_are_lured_to_a_corner_and_are_safe_from_the_base() {
    let base = "(kind: gold_storage, at: (2, 2), level: 5), (kind: air_defense, at: (10, 14)), (kind: spring_trap, at: (15, 17))";
    let scene = castle("(kind: barbarian, count: 4), (kind: balloon)", base, "Rect(from: (18, 18), to: (24, 24))", 0);
    let scene = scene.drop(1, "archer", 30, 30).drop_at(0.0, 1, "goblin", 5, 2, 2);
    let scene = scene.until(|it| it.blows_by(Side::Defender).iter().any(|(_, blow)| blow.to.point().x < 14));
    assert_eq!(scene.raid.score().walls_destroyed, 0);
    let is_unhurt = |id| scene.raid.troops().any(|it| it.troop.id == id && !it.health.is_hurt());
    assert!(
        scene.raid.troops().filter(|it| *it.side == Side::Defender).filter(|it| is_unhurt(it.troop.id)).count() >= 4
    );
    assert!(!scene.events.iter().any(|(_, event)| matches!(event, Event::Struck(Blow { by: Cause::Building(_), .. }))));
}

#[test]
fn barbarians_turn_on_defenders_once_and_go_back_while_giants_press_on() {
    for seed in 0..10 {
        let scene = castle("(kind: archer, count: 3)", "(kind: gold_storage, at: (12, 20), level: 5)", "", seed);
        let scene = scene.drop_at(0.0, 6, "barbarian", 5, 22, 43).drop_at(0.0, 1, "giant", 5, 22, 43).run(25.0);
        assert_eq!((scene.defenders(), scene.spells_of_work(6).as_str()), (0, "b"));
        let work: Vec<_> = (0..6).filter(|&id| scene.troop(id).is_some()).map(|id| scene.spells_of_work(id)).collect();
        assert!(
            work.iter().all(|it| ["btb", "tb", "b"].contains(&it.as_str())) && work.contains(&"btb".into()),
            "seed {seed}: {work:?}"
        );
    }
}

#[test]
fn a_blow_alerts_only_those_within_7_tiles_of_its_victim() {
    let stores = "(kind: gold_storage, at: (12, 20), level: 5), (kind: gold_storage, at: (12, 25), level: 5), (kind: gold_storage, at: (12, 5), level: 5)";
    let scene = castle("(kind: archer, level: 5)", stores, "", 0).drop_at(0.0, 1, "giant", 5, 30, 43);
    let scene = scene.drop(1, "barbarian", 27, 49).drop(1, "barbarian", 27, 16).run(14.0);
    assert_eq!([1, 2].map(|id| scene.spells_of_work(id)), ["btb", "b"]);
}

#[test]
fn two_troops_that_chase_each_other_come_to_blows_from_anywhere() {
    for seed in 0..120 {
        let kinds = ["barbarian", "archer", "wizard", "champion"];
        let defender = ["barbarian", "goblin", "hog_rider", "archer", "giant"][seed as usize % 5];
        let at = Point::new(
            25 + seed as i32 * 7 % 37,
            if seed % 2 == 0 { 28 + seed as i32 % 9 } else { 50 + seed as i32 % 11 },
        );
        let scene = castle(&format!("(kind: {defender})"), "", "", seed).drop_at(
            0.0,
            1,
            kinds[seed as usize % 4],
            5,
            at.x,
            at.y,
        );
        let scene = scene.until(|it| it.raid.now() > Ticks(1) && (it.defenders() == 0 || it.troop(0).is_none()));
        assert!(scene.raid.now() < Ticks::secs(30), "seed {seed}");
    }
}

#[test]
fn melee_troops_ignore_a_flying_defender_and_archers_shoot_it_down() {
    let scene = castle("(kind: balloon)", "", "", 0).drop_at(0.0, 1, "champion", 5, 43, 38).run(6.0);
    assert!(scene.wounds(0) > 0.0 && scene.spells_of_work(0) == "b");
    let scene = scene.drop_at(6.0, 5, "archer", 5, 43, 30).run(8.0);
    assert_eq!(scene.defenders(), 0);
}

#[test]
fn a_troop_that_is_shot_over_a_wall_takes_a_near_gap_or_breaks_through() {
    for (gap, walls_broken) in [("Gap(from: (14, 23), to: (14, 23))", 0), ("", 1)] {
        let scene = castle(
            "(kind: archer)",
            "(kind: gold_storage, at: (10, 20), level: 5)",
            &format!("Line(from: (14, 2), to: (14, 41)), {gap}"),
            0,
        );
        let scene =
            scene.drop_at(0.0, 1, "champion", 1, 27, 43).until(|it| it.raid.now() > Ticks(1) && it.defenders() == 0);
        assert!(scene.raid.score().walls_destroyed == walls_broken && scene.raid.now() < Ticks::secs(15), "{gap}");
    }
}

#[test]
fn defenders_neither_count_nor_keep_a_raid_going() {
    let mut scene = castle("(kind: giant, count: 2, level: 5)", "", "", 0).drop(1, "giant", 43, 38).run(1.0);
    for tile in [Tile::new(21, 21), Tile::new(38, 38)] {
        scene = scene.order(Order::KnockDown(tile));
    }
    let scene = scene.run(0.05);
    assert_eq!((scene.defenders(), scene.raid.score().stars()), (2, 3));
    let scene = castle("(kind: wizard, level: 5)", "", "", 0).drop(1, "archer", 43, 30).drop(1, "healer", 0, 0);
    let scene = scene.order(Order::StandDown).until(|it| it.raid.is_over());
    assert_eq!((scene.defenders(), scene.raid.score().ending), (1, Some(Ending::OutOfTroops)));
}

#[test]
fn no_troop_strikes_more_often_than_its_weapon_allows_however_often_it_changes_target() {
    let scene = castle("(kind: champion, level: 5)", "", "", 0).drop(30, "archer", 43, 32).run(20.0);
    let ticks: Vec<_> = scene.blows_by(Side::Defender).iter().map(|(tick, _)| *tick).collect();
    assert!(ticks.len() >= 4 && ticks.windows(2).all(|pair| pair[1] - pair[0] >= 24), "{ticks:?}");
}

#[test]
fn an_arrow_lands_after_its_archer_has_died() {
    let mut outlived = 0;
    for (nth, at) in (0..33).flat_map(|x| (0..8).map(move |y| Point::new(x, y))).enumerate() {
        let scene = Scene::on(maps::parse(include_str!("../cases/one-archer.ron")), nth as u64);
        let scene = scene.drop(1, "archer", at.x, at.y).order(Order::StandDown).until(|it| it.raid.is_over());
        let ticks =
            |is_it: fn(&Event) -> bool| scene.events.iter().filter(move |(_, it)| is_it(it)).map(|(tick, _)| *tick);
        let loosed = ticks(|it| matches!(it, Event::Struck(Blow { by: Cause::Troop(_), .. }))).count();
        assert_eq!(scene.damage(0), 7.0 * loosed as f64);
        let landed = ticks(|it| matches!(it, Event::Landed(Blow { by: Cause::Troop(_), .. }))).max();
        outlived += u32::from(landed > ticks(|it| matches!(it, Event::TroopLost { .. })).max());
    }
    assert!(outlived > 0);
}

#[test]
fn lightning_strikes_buildings_and_defenders_once_and_nothing_else() {
    let scene =
        castle("(kind: giant, level: 5)", "(kind: builder_hut, at: (26, 20))", "Line(from: (19, 18), to: (23, 18))", 0);
    let scene = scene.drop_at(0.0, 1, "giant", 5, 43, 39).drop_at(0.1, 1, "lightning", 1, 43, 40).run(0.9);
    assert_eq!([scene.damage(0), scene.damage(2), scene.wounds(1)], [200.0, 0.0, 200.0]);
    assert!(scene.wounds(0) < 100.0 && scene.raid.walls().all(|wall| !wall.health.is_hurt()));
}

#[test]
fn a_raid_waits_for_lightning_that_is_still_in_hand() {
    let text = "(buildings: [(kind: builder_hut, at: (9, 9))], army: [(kind: lightning, count: 2)])";
    let mut scene = Scene::on(maps::parse(text), 0);
    for _ in 0..2 {
        let order = Order::Deploy(scene.squad("lightning", 1, 1), Point::new(20, 20));
        scene = scene.order(order).run(2.0);
    }
    assert_eq!(scene.raid.score().ending, Some(Ending::Razed));
}

#[test]
fn frozen_defences_and_defenders_stop_and_then_go_on() {
    let scene = castle("(kind: barbarian, level: 5)", "(kind: cannon, at: (23, 20))", "", 0)
        .drop_at(0.0, 1, "giant", 5, 46, 26);
    let mut scene = scene.drop_at(0.5, 1, "freeze", 1, 46, 40).run(0.55);
    let frozen_at = scene.troop(1).unwrap().spot();
    scene.events.clear();
    let scene = scene.run(3.0);
    assert_eq!((scene.troop(1).unwrap().spot(), *scene.troop(1).unwrap().task), (frozen_at, Task::Wait));
    let strikes = |scene: &Scene| {
        scene.events.iter().filter(|(_, it)| matches!(it, Event::Struck(Blow { side: Side::Defender, .. }))).count()
    };
    assert_eq!(strikes(&scene), 0);
    let scene = scene.run(2.0);
    assert!(strikes(&scene) > scene.blows_by(Side::Defender).len() && !scene.blows_by(Side::Defender).is_empty());
}

#[test]
fn a_mirrored_fight_goes_the_same_way_on_average() {
    let garrison = "(kind: barbarian, count: 8, level: 3), (kind: archer, count: 6, level: 3), (kind: healer)";
    let text = format!("(size: (43, 43), buildings: [(kind: castle, at: (20, 20), level: 5, garrison: [{garrison}])])");
    let level = maps::parse(&text);
    let mean = |x: i32, y: i32| {
        let ticks = |seed| {
            let scene = Scene::on(level.clone(), seed)
                .drop_at(0.0, 14, "barbarian", 3, x, y)
                .drop_at(0.0, 10, "archer", 3, x, y);
            let scene = scene.drop(1, "healer", x, y).drop(1, "champion", x, y).order(Order::StandDown);
            f64::from(scene.until(|it| it.raid.is_over()).raid.now().0)
        };
        (0..24).map(ticks).sum::<f64>() / 24.0
    };
    let means = [(10, 30), (76, 30), (10, 56), (76, 56), (30, 10), (56, 76)].map(|(x, y)| mean(x, y));
    let overall = means.iter().sum::<f64>() / 6.0;
    assert!(means.iter().all(|mean| (mean / overall - 1.0).abs() < 0.06), "{means:?}");
}
