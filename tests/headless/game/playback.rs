//! Playing, seeking, and what is kept of a raid.

use bevy::{ecs::message::MessageCursor, prelude::*};
use flowraid::{
    game::parts::{Go, LevelChoice, Menu, Playback, RaidEvent, RaidRequest, Screen, TakeOver},
    inspect::{ChangeLog, Killer},
    lattice::{BuildingId, Point, Tile},
    level::{Campaign, Squad},
    progress::{Feat, Progress},
    raid::{Order, Raid},
    replay::Replay,
    rules::{Rules, Ticks},
    source::Source,
};

use super::Game;

impl Game {
    fn playback(&mut self) -> Mut<'_, Playback> {
        self.app.world_mut().resource_mut()
    }

    /// The first level, at top speed, with its whole army sent in.
    fn raiding() -> Self {
        let mut game = Self::new();
        game.go(Go::Play(RaidRequest::of(LevelChoice::Campaign(Campaign::shipped().into(), 0))));
        let mut playback = game.playback();
        for squad in playback.raid().level().layout.cards() {
            playback.give(Order::Deploy(squad, Point::new(0, 20))).unwrap();
        }
        playback.change_speed(9);
        game
    }

    fn run_until(&mut self, is_so: impl Fn(&Raid) -> bool) {
        while !is_so(self.playback().raid()) {
            assert!(!self.playback().raid().is_over(), "the raid ended first");
            self.app.update();
        }
    }

    fn saved_stars(&self) -> u8 {
        Progress::load(&self.folder.path().join("progress.ron")).unwrap().0.stars.values().sum()
    }

    fn saved_raids(&self) -> Vec<Raid> {
        let rerun = |path: &_| Replay::parse(&Source::read(path).unwrap()).unwrap().verify().unwrap();
        let reruns = self.files("replays").into_iter().map(|path| rerun(&path));
        reruns.map(|(raid, divergence)| if divergence.is_none() { raid } else { panic!("{divergence:?}") }).collect()
    }
}

#[test]
fn quitting_abruptly_in_mid_raid_keeps_the_replay_and_the_stars() {
    let mut game = Game::raiding();
    game.playback().change_speed(-4);
    game.run_until(|raid| raid.score().stars() > 0);
    let hash = game.playback().raid().hash();
    let stars = game.playback().stars();
    assert!(stars < 3);
    game.quit_abruptly();
    assert_eq!(game.saved_stars(), stars);
    assert_eq!(game.saved_raids().iter().map(Raid::hash).collect::<Vec<_>>(), [hash]);
}

#[test]
fn leaving_while_wound_back_keeps_the_whole_replay_and_a_rewound_raid_earns_nothing() {
    let mut game = Game::raiding();
    game.run_until(|raid| raid.now() > Ticks(60));
    assert_eq!(game.playback().stars(), 0);
    game.playback().seek(Ticks(10));
    game.run_until(|raid| raid.score().stars() > 0);
    let furthest = game.playback().raid().now();
    game.playback().seek(Ticks(20));
    game.go(Go::Back(Menu::Levels));
    assert_eq!((game.screen(), game.saved_stars()), (Screen::Menu(Menu::Levels), 0));
    assert_eq!(game.saved_raids().iter().map(Raid::now).collect::<Vec<_>>(), [furthest]);
}

#[test]
fn playing_on_from_before_the_end_leaves_the_finished_raids_replay() {
    let mut game = Game::raiding();
    game.run_until(Raid::is_over);
    let end = game.playback().raid().now();
    game.playback().seek(Ticks(40));
    game.playback().give(Order::Surrender).unwrap();
    game.quit_abruptly();
    let mut ends: Vec<_> = game.saved_raids().iter().map(Raid::now).collect();
    ends.sort();
    assert_eq!(ends, [Ticks(41), end]);
}

#[test]
fn no_event_is_missed_when_a_frame_runs_many_ticks() {
    let mut game = Game::raiding();
    let mut cursor = MessageCursor::<RaidEvent>::default();
    let mut heard = Vec::new();
    let mut frames = 0;
    while !game.playback().raid().is_over() {
        game.app.update();
        heard.extend(cursor.read(game.app.world().resource()).copied());
        frames += 1;
    }
    let mut rerun = Replay::of(game.playback().raid()).raid().unwrap();
    let mut happened = Vec::new();
    while !rerun.is_over() {
        let tick = rerun.now();
        rerun.step();
        happened.extend(rerun.events().iter().map(|&event| RaidEvent::Happened { tick, event }));
    }
    assert!(heard == happened && happened.len() > 100 && rerun.now().0 > 3 * frames);
}

#[test]
fn the_debuggers_log_is_the_same_however_a_tick_is_reached() {
    let mut game = Game::raiding();
    game.run_until(Raid::is_over);
    let replay = Replay::of(game.playback().raid());
    let aim = replay.level().rules.troops().next().unwrap().1.aim;
    game.go(Go::watch(replay.clone()));
    game.playback().paused = true;
    game.playback().inspect(Some((aim, None)));
    while game.playback().is_retracing() {
        game.app.update();
    }
    let whole = game.playback().inspection().unwrap().log.entries().len();
    for percent in [70, 20, 95, 50, 51, 0, 100] {
        let tick = Ticks(replay.ticks().0 * percent / 100);
        game.playback().seek(tick);
        game.run_until(|raid| raid.now() == tick);
        let mut raid = replay.raid().unwrap();
        let mut wanted = ChangeLog::new(&raid, aim);
        while raid.now() < tick {
            raid.step();
            wanted.observe(&raid);
        }
        let playback = game.playback();
        let log = &playback.inspection().unwrap().log;
        assert!(log.entries().len() == whole && whole > 3, "going back keeps the later entries");
        let summary = |log: &ChangeLog| -> Vec<_> {
            log.entries()
                .iter()
                .filter(|it| it.tick <= tick)
                .map(|it| (it.tick, it.points, it.rerouted.clone()))
                .collect()
        };
        assert_eq!((summary(log), log.latest_points()), (summary(&wanted), wanted.latest_points()), "{percent}%");
    }
}

#[test]
fn a_replay_goes_back_to_the_raid_that_it_was_opened_from_and_can_be_taken_over_for_practice() {
    let mut game = Game::raiding();
    game.run_until(|raid| raid.now() > Ticks(30));
    game.playback().give(Order::Surrender).unwrap();
    let (replay, hash) = (Replay::of(game.playback().raid()), game.playback().raid().hash());
    game.go(Go::watch(replay.clone()));
    game.go(Go::Resume);
    assert!(game.playback().raid().hash() == hash && game.playback().retry().is_some_and(|it| it.failures == 1));

    game.go(Go::watch(replay));
    game.playback().paused = true;
    game.playback().seek(Ticks(20));
    game.app.world_mut().write_message(TakeOver);
    game.app.update();
    game.playback().paused = false;
    game.playback().change_speed(9);
    game.run_until(Raid::is_over);
    assert_eq!((game.playback().raid().score().stars(), game.playback().stars(), game.saved_stars()), (3, 0, 0));
    assert!(game.playback().retry().is_some_and(|it| it.campaign_key() == Some("first-raid")));
}

#[test]
fn the_debrief_counts_each_loss_once_however_the_raid_is_wound_and_a_retry_knows_the_traps() {
    let mut game = Game::new();
    let path = game.folder.path().join("a.ron");
    let level = "(buildings: [(kind: cannon, at: (20, 20), level: 5), (kind: giant_bomb, at: (10, 20)), (kind: bomb, at: (35, 35))],
        army: [(kind: barbarian, count: 7)])";
    std::fs::write(&path, level).unwrap();
    game.go(Go::Open(path));
    let squad = game.playback().raid().level().layout.army[0];
    game.playback().give(Order::Deploy(Squad { count: 5, ..squad }, Point::new(8, 42))).unwrap();
    game.playback().give(Order::Deploy(Squad { count: 2, ..squad }, Point::new(44, 4))).unwrap();
    game.run_until(Raid::is_over);
    game.playback().seek(Ticks(5));
    game.run_until(Raid::is_over);
    let playback = game.playback();
    let killers = [(1, 5), (0, 2)].map(|(id, count)| (Killer::Building(BuildingId(id)), count));
    assert_eq!(playback.debrief().killers(playback.raid().now()), killers);
    assert_eq!(playback.retry().unwrap().known_traps, [Tile::new(10, 20)]);
}

#[test]
fn a_chosen_army_outlasts_a_retry_and_three_stars_keep_their_time_and_housing() {
    let mut game = Game::new();
    let folder = game.folder.path().join("mine");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("a.ron"), "(buildings: [(kind: town_hall, at: (3, 3))], housing: 30, roster: [wizard])")
        .unwrap();
    let campaign = std::sync::Arc::new(Campaign::open(&folder).unwrap());
    game.go(Go::Play(RaidRequest::of(LevelChoice::Campaign(campaign.clone(), 0))));
    let wizards = Squad { count: 2, ..game.playback().raid().level().layout.choices()[2] };
    game.playback().choose_army(vec![wizards]).unwrap();
    let retry = game.playback().retry().unwrap();
    game.go(Go::Play(retry));
    game.playback().give(Order::Deploy(wizards, Point::new(0, 0))).unwrap();
    game.run_until(Raid::is_over);
    let feat = Feat { time: game.playback().raid().now(), housing: 2 * Rules::built_in().housing(wizards.unit) };
    let progress = Progress::load(&game.folder.path().join("progress.ron")).unwrap().0;
    assert_eq!(progress.feats[&campaign.levels[0].key], feat);
    assert_eq!(game.saved_raids().len(), 1);
}
