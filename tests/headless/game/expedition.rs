//! The expedition through the game's screens: what is saved, and when.

use flowraid::{
    expedition::{Expedition, Purchase, targets},
    game::parts::{Go, Journey, Menu, Playback, Screen},
    raid::Order,
    rules::Ticks,
};

use super::Game;

impl Game {
    fn journey(&mut self) -> &mut Journey {
        self.app.world_mut().resource_mut::<Journey>().into_inner()
    }

    fn expedition(&mut self) -> Expedition {
        self.journey().run().unwrap().clone()
    }

    fn restarted(mut self) -> Self {
        self.quit_abruptly();
        let mut game = Self::in_folder(self.folder);
        game.go(Go::Menu(Menu::Expedition));
        game
    }
}

fn at_first_camp() -> Game {
    let mut game = Game::new();
    game.go(Go::Menu(Menu::Expedition));
    game.journey().set_out(7).unwrap();
    game
}

#[test]
fn purchases_are_saved_and_can_be_undone() {
    let mut game = at_first_camp();
    let squad = game.expedition().army()[0];
    game.journey().buy(Purchase::Recruit(squad.unit), 10);
    game.journey().buy(Purchase::Recruit(squad.unit), 1);
    game.journey().undo();
    assert_eq!(game.restarted().expedition().army()[0].count, squad.count + 10);
}

#[test]
fn quitting_in_mid_raid_is_no_retry() {
    let mut game = at_first_camp();
    let run = game.expedition();
    let way = game.journey().attack(&targets(7, 0, &run.terms).unwrap()[0]).unwrap().unwrap();
    game.go(way);
    let mut playback = game.app.world_mut().resource_mut::<Playback>();
    let at = playback.raid().ledger().zone().points().next().unwrap();
    playback.give(Order::Deploy(run.army()[0], at)).unwrap();
    assert!(playback.retry().is_none());
    (0..20).for_each(|_| game.app.update());
    let left_at = game.app.world().resource::<Playback>().raid().now();

    let mut game = game.restarted();
    assert_eq!(game.screen(), Screen::Raid);
    let mut playback = game.app.world_mut().resource_mut::<Playback>();
    assert!(playback.paused && playback.raid().now() + Ticks::secs(1) > left_at && left_at > Ticks::secs(3));
    assert_eq!(playback.raid().troops_deployed(), run.army()[0].count);
    playback.give(Order::Surrender).unwrap();
    game.app.update();

    let mut game = game.restarted();
    assert_eq!((game.screen(), game.expedition().stage()), (Screen::Menu(Menu::Expedition), 1));
}

#[test]
fn a_damaged_save_is_set_aside() {
    let game = Game::new();
    std::fs::write(game.folder.path().join("expedition.ron"), "Expedition(format: 1, se").unwrap();
    let mut game = game.restarted();
    assert!(game.journey().run().is_none());
    let aside = std::fs::read_to_string(game.folder.path().join("expedition.damaged-1.ron")).unwrap();
    assert_eq!(aside, "Expedition(format: 1, se");
}
