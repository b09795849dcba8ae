//! The automatic attacker and batches of its raids.

use std::{collections::BTreeSet, sync::Arc};

use flowraid::{
    analysis::{Attacker, Batch, Heat, MapSide},
    level::Level,
    raid::{Order, Raid},
    rules::Unit,
};

use crate::maps;

fn batch(level: Arc<Level>, raids: u32, threads: usize) -> Batch {
    let mut batch = Batch::new(level, 0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| batch.run(0..raids, || (), || false)).unwrap();
    batch
}

#[test]
fn the_attacker_sends_tanks_then_breakers_then_damage_and_casts_its_spells() {
    let level = maps::shipped("the-citadel");
    let mut sides = BTreeSet::new();
    let mut spells = BTreeSet::new();
    for seed in 0..20 {
        let mut raid = Raid::new(level.clone(), seed).unwrap();
        let mut attacker = Attacker::new(&mut raid);
        sides.insert(attacker.side().name());
        while !raid.is_over() {
            attacker.step(&mut raid);
        }
        let deployed = || {
            raid.orders().0.iter().filter_map(|it| {
                if let Order::Deploy(squad, _) = it.order { Some((it.tick, squad.unit)) } else { None }
            })
        };
        let first = |name: &str| deployed().find(|&(_, unit)| level.rules[unit].name == name).unwrap().0;
        assert!(
            first("giant") < first("wall_breaker")
                && first("wall_breaker") <= first("barbarian")
                && first("barbarian") <= first("wizard")
        );
        assert!(
            level
                .layout
                .army
                .iter()
                .all(|it| matches!(it.unit, Unit::Spell(_)) || raid.ledger().unspent(it.unit, it.grade) == 0)
        );
        spells.extend(
            deployed()
                .filter(|(_, unit)| matches!(unit, Unit::Spell(_)))
                .map(|(_, unit)| level.rules[unit].name.clone()),
        );
    }
    assert_eq!((sides.len(), spells.len()), (4, 3));
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let level = maps::shipped("nine-rooms");
    let [one, three] = [1, 3].map(|threads| batch(level.clone(), 40, threads));
    assert_eq!(one.findings(), three.findings());
    assert!(
        Heat::ALL
            .into_iter()
            .all(|heat| one.heat(heat) == three.heat(heat) && one.heat(heat).values().iter().any(|&it| it > 0.0))
    );
    let best = one.findings().best.unwrap();
    let (rerun, divergence) = one.best_replay().unwrap().verify().unwrap();
    assert_eq!(
        (best.stars, best.destruction, best.ticks, divergence),
        (rerun.score().stars(), rerun.score().destruction(), rerun.now().0, None)
    );
}

#[test]
fn it_finds_the_weak_side_and_the_weak_wall() {
    let towers: String = [(30, 12), (30, 18), (30, 24), (30, 30)]
        .map(|at| format!("(kind: \"wizard_tower\", at: {at:?}, level: 5),"))
        .concat();
    let level = maps::parse(&format!(
        "(buildings: [{towers} (kind: \"town_hall\", at: (6, 20)), (kind: \"air_defense\", at: (37, 21)), (kind: \"gold_mine\", at: (3, 12)), (kind: \"gold_mine\", at: (3, 30))],
          walls: [Rect(from: (5, 19), to: (10, 24), level: 5), Line(from: (5, 21), to: (5, 21))], army: [(kind: \"barbarian\", count: 25, level: 3)])"
    ));
    let findings = batch(level, 120, 2).findings();
    assert_eq!((findings.weakest_side, findings.sides_differ), (Some(MapSide::Left), true));
    assert_eq!(findings.breached_walls[0].at, (5, 21));
    assert!(
        findings.destruction.low < findings.destruction.mean && findings.destruction.mean < findings.destruction.high
    );
}

#[test]
fn a_share_has_wilsons_interval() {
    let findings = batch(maps::shipped("first-raid"), 10, 1).findings();
    assert_eq!(findings.stars, [0, 0, 0, 10]);
    assert_eq!(
        format!("{:.2} {:.2}", findings.star_percent[0], findings.star_percent[3]),
        "0.00 (0.00 to 27.75) 100.00 (72.25 to 100.00)"
    );
}

#[test]
fn a_defence_is_idle_only_if_the_army_has_someone_for_it_to_hit() {
    let idle = |troop: &str| {
        let buildings = "(kind: mortar, at: (60, 60)), (kind: air_defense, at: (64, 60))";
        let walls = "Rect(from: (10, 10), to: (117, 117))";
        let level = maps::parse(&format!(
            "(size: (128, 128), time_limit: 3, buildings: [{buildings}], walls: [{walls}], army: [(kind: {troop})])"
        ));
        batch(level, 4, 1).findings().idle_defences.into_iter().map(|it| it.kind).collect::<Vec<_>>()
    };
    assert_eq!([idle("giant"), idle("balloon")], [["mortar"], ["air_defense"]]);
}
