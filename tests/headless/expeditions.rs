//! The expedition's rules, its bases and its file.

use std::sync::Arc;

use flowraid::{
    expedition::{Expedition, Fate, Purchase, Terms, targets},
    level::{AirCover, Level, Shape, Squad, Style, generate_base},
    raid::{Order, Raid},
    rules::{Hits, Rules, Ticks},
    source::Source,
};
use rayon::prelude::*;

use crate::explorers::Explorer;

fn terms() -> Arc<Terms> {
    Arc::new(Terms::built_in())
}

fn attack(run: &mut Expedition) -> Raid {
    let bases = targets(run.seed(), run.stage(), &run.terms).unwrap();
    run.attack(&bases[0]).unwrap().so_far.raid().unwrap()
}

fn send(raid: &mut Raid, squad: Squad) {
    let at = raid.ledger().zone().points().next().unwrap();
    raid.give(Order::Deploy(squad, at)).unwrap();
}

fn reloaded(run: &Expedition) -> Expedition {
    Expedition::parse(&Source::new("saved", &run.to_ron()), terms()).unwrap()
}

#[test]
fn every_style_makes_a_clean_base_that_is_what_it_says() {
    let rules = Rules::built_in();
    for (seed, shape) in (0..36).zip(Shape::ALL.into_iter().cycle()) {
        let air = [AirCover::Usual, AirCover::Strong, AirCover::Weak][seed as usize / 6 % 3];
        let level = generate_base(seed, 24 + seed as i32, 1 + seed as u8 % 10, Style { shape, air }, &rules).unwrap();
        assert_eq!(Level::check(&level.source, &rules).unwrap().1.to_string(), "", "{seed}");
        let layout = &level.layout;
        let defences = layout.buildings.iter().filter(|it| rules[it.kind].structure().is_some());
        let hits: Vec<_> = defences.filter_map(|it| rules[it.kind].weapon()).map(|it| it.hits).collect();
        assert!(air != AirCover::Weak || hits.iter().all(|&it| it == Hits::Ground), "{seed}");
        assert!(air != AirCover::Strong || !hits.contains(&Hits::Ground), "{seed}");
        assert!(shape != Shape::Village || layout.wall_tiles().count() == 0, "{seed}");
        assert!(shape != Shape::Islands || layout.obstacle_tiles().count() > 20, "{seed}");
        assert!(
            shape != Shape::Garrisons || layout.buildings.iter().any(|it| it.garrison != Default::default()),
            "{seed}"
        );
    }
}

#[test]
fn a_seed_always_offers_the_same_three_shapes_and_the_harder_pay_more() {
    let terms = terms();
    let text = |seed, stage| {
        targets(seed, stage, &terms).unwrap().iter().map(|it| it.level.source.text().to_owned()).collect::<Vec<_>>()
    };
    assert!(text(5, 1) == text(5, 1) && text(5, 1) != text(6, 1));
    for stage in [0, 4] {
        let bases = targets(9, stage, &terms).unwrap();
        assert!(bases.len() == 3 && bases.is_sorted_by_key(|it| it.loot));
        assert!((0..3).all(|nth| bases[nth].style.shape != bases[(nth + 1) % 3].style.shape));
    }
    assert_eq!(targets(9, terms.stages.len() - 1, &terms).unwrap().len(), 1);
}

#[test]
fn a_retreat_keeps_the_living_and_the_dead_stay_dead() {
    for retreats in [true, false] {
        let mut run = Expedition::new(3, terms()).unwrap();
        let before = run.army().to_vec();
        let mut raid = attack(&mut run);
        send(&mut raid, Squad { count: 2, ..before[0] });
        raid.seek(Ticks(2));
        while !retreats && raid.attackers().count() > 0 {
            raid.seek(raid.now() + Ticks(1));
        }
        raid.give(Order::Surrender).unwrap();
        raid.finish();
        run.follow(&raid);
        let lost = if retreats { 0 } else { 2 };
        assert_eq!((run.stage(), run.reports()[0].lost, run.defeats_left()), (1, lost, 2));
        assert_eq!((run.army()[0].count, &run.army()[1..]), (before[0].count - lost, &before[1..]));
    }
}

#[test]
fn the_shop_charges_its_prices_and_gives_no_credit() {
    let mut run = Expedition::new(3, terms()).unwrap();
    let (first, loot) = (run.army()[0], run.loot());
    assert!(run.buy(Purchase::Recruit(first.unit)) && run.buy(Purchase::Promote(first.unit)));
    let Terms { troop_price, level_price, .. } = *run.terms;
    assert_eq!(
        loot - run.loot(),
        troop_price[0] + level_price[0] + (first.count + 1) * (troop_price[1] - troop_price[0])
    );
    assert_eq!((run.army()[0].count, run.army()[0].grade.number()), (first.count + 1, 2));
    assert!(!run.buy(Purchase::Recruit(run.offers()[0].unit)) && !run.buy(Purchase::Learn(first.unit)));
    while run.buy(Purchase::Recruit(first.unit)) {}
    assert!(run.loot() < troop_price[1]);
}

#[test]
fn a_run_saved_in_mid_raid_goes_on_as_if_it_had_never_stopped() {
    let mut run = Expedition::new(4, terms()).unwrap();
    let mut raid = attack(&mut run);
    run.army().iter().for_each(|&squad| send(&mut raid, squad));
    raid.seek(Ticks::secs(12));
    run.follow(&raid);
    let mut resumed = reloaded(&run);
    assert!(resumed.attack(&targets(4, 0, &terms()).unwrap()[1]).is_err());
    let (mut again, divergence) = resumed.raid().unwrap().so_far.verify().unwrap();
    assert_eq!((again.now(), divergence), (Ticks::secs(12), None));
    for (run, raid) in [(&mut run, &mut raid), (&mut resumed, &mut again)] {
        raid.finish();
        run.follow(raid);
    }
    assert!(run.stage() == 1 && run.to_ron() == resumed.to_ron());
}

#[test]
fn careless_runs_end_badly_and_each_step_of_them_reads_back() {
    let check = |run: &Expedition| assert_eq!(reloaded(run).to_ron(), run.to_ron());
    let fates: Vec<_> = (0..4)
        .into_par_iter()
        .map(|seed| [Explorer::Careless, Explorer::Timid][usize::from(seed == 0)].play(seed, &terms(), check).fate())
        .collect();
    assert!(fates.iter().filter(|&&fate| fate == Some(Fate::Won)).count() <= 1, "{fates:?}");
}

#[test]
fn a_short_run_that_is_planned_is_won_and_scored() {
    let mut terms = Terms::built_in();
    terms.stages.truncate(2);
    let run = Explorer::Planner(40).play(1, &Arc::new(terms.clone()), |_| ());
    assert_eq!(run.fate(), Some(Fate::Won));
    let earned: u32 = run.reports().iter().map(|it| it.loot + u32::from(it.stars) * terms.star_score).sum();
    assert!(earned > 0 && run.total_score() > earned + terms.fortress_score);
}

#[test]
fn figures_that_no_run_could_have_are_refused() {
    let text = Expedition::new(1, terms()).unwrap().to_ron();
    for (from, to) in
        [("level: 1", "level: 9"), ("count: 24", "count: 4000000000"), ("camp: 4", "camp: 5"), ("giant", "gnat")]
    {
        assert!(
            text.contains(from) && Expedition::parse(&Source::new("saved", &text.replace(from, to)), terms()).is_err()
        );
    }
}
