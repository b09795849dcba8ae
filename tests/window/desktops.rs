//! Other people's screens, keyboards and habits.

use std::time::Duration;

use flowraid::{raid::Order, rules::Unit};

use crate::Desktop;

impl Desktop {
    fn size(&self) -> String {
        self.xdotool("getwindowgeometry WINDOW").rsplit(' ').next().unwrap().into()
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_double_click_on_play_or_resume_deploys_nothing() {
    let mut desktop = Desktop::new();
    desktop.start("", "Flowraid");
    desktop.xdotool("mousemove 256 300 sleep 0.3 click --repeat 2 --delay 180 1 sleep 2.5");
    assert!(desktop.title().contains("First Raid: 0% at 0:00") && desktop.data("replays").is_empty());
    desktop.click(256, 300);
    desktop.wait("a later click there to deploy", |it| it.replays().len() == 1);
}

#[test]
#[ignore = "needs Xvfb"]
fn ctrl_c_ends_an_idle_window_at_once_and_keeps_the_raid() {
    let mut desktop = Desktop::new();
    desktop.start("play first-raid", "First Raid");
    desktop.keys("space");
    desktop.click(380, 460);
    let (code, took) = desktop.signal("INT");
    assert!(code == Some(0) && took < Duration::from_secs(2) && !desktop.read("log").contains("error"), "{took:?}");
    assert_eq!(desktop.replays()[0].troops_deployed(), 1);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_fits_the_screen_and_its_size_and_mode_are_remembered() {
    let mut desktop = Desktop::of_size(1_024, 600);
    desktop.start("", "Flowraid");
    assert_eq!(desktop.size(), "1024x600");
    desktop.xdotool("windowsize WINDOW 900 500");
    desktop.wait("the size to be saved", |it| it.read("data/flowraid/window.ron").contains("900"));
    desktop.start("", "Flowraid");
    assert_eq!(desktop.size(), "900x500");
    desktop.keys("F11");
    desktop.wait("the mode to be saved", |it| it.read("data/flowraid/window.ron").contains("full_screen: true"));
}

#[test]
#[ignore = "needs Xvfb"]
fn on_azerty_the_number_row_picks_cards_even_after_alt_and_shift() {
    let mut desktop = Desktop::new();
    desktop.set_keyboard("fr");
    desktop.start("play the-citadel", "0% at 0:00");
    // By key code: Alt and Shift down, Alt up first, and then the keys in the places of 4 and 6.
    desktop.xdotool("keydown 64 keydown 50 sleep 0.2 keyup 64 sleep 0.2 keyup 50 sleep 0.2");
    for key in ["13", "15"] {
        desktop.keys(key);
        desktop.click(100, 330);
    }
    desktop.signal("TERM");
    let raid = desktop.replays().remove(0);
    let unit = |order| if let Order::Deploy(squad, _) = order { Some(squad.unit) } else { None };
    let deployed: Vec<Unit> = raid.orders().0.iter().filter_map(|it| unit(it.order)).collect();
    let cards = raid.level().layout.cards();
    assert_eq!(deployed, [cards[3].unit, cards[5].unit]);
}
