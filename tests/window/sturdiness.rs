//! The window under careless hands, and over many raids.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use crate::Desktop;

const KEYS: &str = "1 2 5 9 0 f f v c space space comma period n plus minus Escape Escape Escape Return F1 p q e b l o m r x y w \
                    Delete Left Up Page_Up Page_Down Tab ctrl+z ctrl+y ctrl+a ctrl+c ctrl+v ctrl+x";
const SIZES: [(i32, i32); 8] =
    [(1, 1), (40, 30), (300, 200), (1_280, 50), (60, 720), (1_024, 600), (1_280, 720), (1_280, 720)];

/// `FLOWRAID_MONKEY=2000` makes that many moves on each screen.
#[test]
#[ignore = "needs Xvfb"]
fn random_clicks_keys_and_sizes_cause_no_panic() {
    let moves: u64 = std::env::var("FLOWRAID_MONKEY").map_or(220, |count| count.parse().unwrap());
    let (mut desktop, keys): (_, Vec<_>) = (Desktop::new(), KEYS.split_whitespace().collect());
    assert!(desktop.command("sim the-citadel --record r.ron").output().unwrap().status.success());
    desktop.write("a.ron", flowraid::level::campaign::named_by("nine-rooms".as_ref()).unwrap().text());
    for (seed, line) in (moves..).zip(["", "play the-citadel --overlay", "watch r.ron", "edit a.ron"]) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut size = (1_280, 720);
        let _ = std::fs::remove_file(desktop.path("data/flowraid/window.ron"));
        desktop.start(line, "Flowraid");
        for _ in 0..moves {
            let to = format!("mousemove {} {}", rng.random_range(0..size.0), rng.random_range(0..size.1));
            let action = match rng.random_range(0..40) {
                0 | 1 => {
                    size = *SIZES.choose(&mut rng).unwrap();
                    format!("windowsize WINDOW {} {}", size.0, size.1)
                }
                2..=15 => format!("key {}", keys.choose(&mut rng).unwrap()),
                16..=19 => format!("mousedown {0} sleep 0.03 {to} sleep 0.03 mouseup {0}", rng.random_range(1..=3)),
                20..=22 => format!("click --repeat 4 --delay 5 {}", rng.random_range(4..=5)),
                _ => format!("{to} sleep 0.03 click --delay 1 1"),
            };
            desktop.xdotool(&format!("{action} sleep 0.02"));
            assert!(!desktop.read("log").contains("panicked"), "{}", desktop.read("log"));
            // Finding the Quit button is no fault, nor is finding the way out of the screen under test.
            let title = desktop.title();
            if title.is_empty() || (title == "Flowraid" && !line.is_empty()) {
                size = (1_280, 720);
                let _ = std::fs::remove_file(desktop.path("data/flowraid/window.ron"));
                desktop.start(line, "Flowraid");
            }
            desktop.assert_running();
        }
        assert!(!desktop.read("log").contains("ERROR"), "{}", desktop.read("log"));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn fifty_raids_in_a_row_leak_no_entities_or_memory() {
    let mut desktop = Desktop::new();
    desktop.write("a.ron", "(name: \"Hut\", size: (12, 12), buildings: [(kind: \"builder_hut\", at: (5, 5))], army: [(kind: \"wizard\", count: 99, level: 5)])");
    desktop.write("p.ron", "(orders: [(time: 0, kind: \"wizard\", point: (4, 12), count: 99)])");
    desktop.start("play a.ron --plan p.ron", "Hut");
    desktop.keys("plus plus plus plus");
    let mut readings = Vec::new();
    for raid in 1..=50 {
        desktop.wait("the raid's replay", |it| it.data("replays").len() == raid && it.title().contains("100%"));
        let status = std::fs::read_to_string(format!("/proc/{}/status", desktop.pid())).unwrap();
        let kilobytes: u64 =
            status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
        // The count takes in the raid's own world, and is logged once a second.
        if [10, 50].contains(&raid) {
            desktop.xdotool("sleep 1.5 mousemove 5 5 sleep 0.3 mousemove 9 9 sleep 0.3");
        }
        readings.push((desktop.logged("entities").last().copied(), kilobytes / 1_024));
        // Saving the level starts the next raid.
        desktop.write("a.ron", &(desktop.read("a.ron") + " "));
    }
    let [early, late] = [readings[9], readings[49]];
    assert!(early.0 > Some(99.0) && early.0 == late.0 && late.1 < early.1 + 30, "{readings:?}");
}
