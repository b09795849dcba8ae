//! Raiding, debugging and watching.

use flowraid::raid::Order;

use crate::Desktop;

const HUT: &str = "(name: \"Hut\", size: (20, 20), buildings: [(kind: \"town_hall\", at: (8, 8)), (kind: \"builder_hut\", at: (3, 3))])";

#[test]
#[ignore = "needs Xvfb"]
fn from_the_title_through_a_won_level_and_the_stars_are_kept() {
    let mut desktop = Desktop::new();
    desktop.start("", "Flowraid");
    desktop.click(256, 282);
    desktop.wait_for("First Raid: 0% at 0:00");
    desktop.click(640, 330);
    desktop.xdotool("mousemove 380 460 sleep 0.3 mousedown 1 sleep 2 mouseup 1");
    desktop.keys("2");
    desktop.drag((800, 500), (1_050, 390));
    desktop.wait("a building to fall", |it| !it.title().contains(": 0%"));
    desktop.keys("plus plus plus");
    desktop.wait_for("100%");
    let raid = desktop.replay();
    assert!(raid.score().stars() == 3 && raid.troops_deployed() > 12);
    desktop.xdotool("sleep 3");
    desktop.keys("Return");
    desktop.wait_for("The Open Gate");

    desktop.start("", "Flowraid");
    desktop.click(256, 349);
    desktop.wait_for("Campaign: 3 stars");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_debugger_steps_rewinds_and_alters_a_raid_which_then_earns_no_stars() {
    let mut desktop = Desktop::new();
    desktop.start("play first-raid --overlay", "0% at 0:00");
    // Blank places on the side panel, the timeline and the score card: none may deploy.
    [(1_150, 690), (300, 714), (270, 16)].into_iter().for_each(|(x, y)| desktop.click(x, y));
    desktop.keys("space");
    (0..6).for_each(|nth| desktop.click(120 + 25 * nth, 350 + 12 * nth));
    desktop.keys("n");
    desktop.wait("the first change of terrain", |it| !it.title().contains(": 0%"));
    desktop.keys("comma");
    desktop.wait_for(": 0%");
    desktop.keys("period");
    desktop.wait("the change again", |it| !it.title().contains(": 0%"));
    desktop.click(358, 696);
    desktop.wait_for("0% at 0:00");

    desktop.click(1_135, 310);
    desktop.drag((988, 369), (1_060, 369));
    desktop.click(978, 511);
    desktop.click(480, 325);
    desktop.wait("the hall to be knocked down", |it| !it.title().contains(": 0%"));
    desktop.keys("Escape");
    desktop.click(640, 378);
    let raid = desktop.replay();
    let orders: Vec<_> = raid.orders().0.iter().map(|it| it.order).collect();
    assert!(
        matches!(orders[..], [.., Order::SetWallCost(Some(_)), Order::KnockDown(_), Order::Surrender]),
        "{orders:?}"
    );
    assert!(raid.troops_deployed() < 6 && raid.score().stars() == 1, "{orders:?}");
    assert!(orders.iter().all(|it| !matches!(it, Order::Deploy(_, point) if point.y < 38)), "{orders:?}");
    assert_eq!(desktop.read("data/flowraid/progress.ron"), "");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_field_is_saved_from_the_window_and_keys_typed_there_stay_there() {
    let mut desktop = Desktop::new();
    desktop.write("a.ron", include_str!("../cases/two-gaps.ron"));
    desktop.start("play a.ron --overlay", "Two gaps");
    desktop.click(1_097, 268);
    desktop.keys("f space v Return");
    desktop.wait("the table", |it| !it.read("f v.txt").is_empty());
    let printed = desktop.command("field a.ron --troop barbarian").output().unwrap().stdout;
    assert_eq!(desktop.read("f v.txt").into_bytes(), printed);
    assert!(!desktop.title().contains("paused"));
}

#[test]
#[ignore = "needs Xvfb"]
fn saves_reload_and_broken_ones_keep_the_last_good_level() {
    let mut desktop = Desktop::new();
    let rules = flowraid::rules::Rules::built_in().source.text().to_owned();
    desktop.write("rules.ron", &rules);
    desktop.write("a.ron", &HUT[..40]);
    desktop.start("play a.ron --rules rules.ron", "The file has errors");
    desktop.write("a.ron", HUT);
    desktop.wait_for("Hut: 0%");
    desktop.write("a.ron", &HUT.replace("town_hall", "palace"));
    desktop.wait_for("Hut: 0% at 0:00 (has errors)");
    desktop.write("a.tmp", &HUT.replace("Hut", "Renamed"));
    std::fs::rename(desktop.path("a.tmp"), desktop.path("a.ron")).unwrap();
    desktop.wait_for("Renamed: 0% at 0:00 - ");
    desktop.write("rules.ron", &rules.replace("speed: 2,", "speed: 0,"));
    desktop.wait_for("(has errors)");
    desktop.write("rules.ron", &rules);
    desktop.wait_for("Renamed: 0% at 0:00 - ");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_replay_seeks_both_ways() {
    let mut desktop = Desktop::new();
    assert!(desktop.command("sim first-raid --record r.ron").output().unwrap().status.success());
    desktop.start("watch r.ron", "First Raid");
    desktop.click(1_266, 696);
    desktop.wait_for("100%");
    desktop.click(358, 696);
    desktop.wait_for(" 0% at 0:00 (paused)");
    desktop.keys("plus plus plus plus space");
    desktop.wait_for("100%");
    assert!(desktop.data("replays").is_empty());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_screenshot_shows_its_moment_and_failures_are_reported() {
    let desktop = Desktop::new();
    desktop.write("a.ron", HUT);
    desktop.write("p.ron", "(orders: [(time: 0, kind: \"barbarian\", point: (0, 0), count: 10)])");
    let shoot = |arguments: &str| {
        assert!(
            desktop
                .command(&format!("play a.ron --plan p.ron --screenshot s.png {arguments}"))
                .status()
                .unwrap()
                .success()
        );
        tiny_skia::Pixmap::load_png(desktop.path("s.png")).unwrap()
    };
    let [start, again, later, field] = ["", "--at 0", "--at 6", "--overlay"].map(shoot);
    let differing =
        |other: &tiny_skia::Pixmap| start.pixels().iter().zip(other.pixels()).filter(|(a, b)| a != b).count();
    assert_eq!((start.width(), start.height()), (1_280, 720));
    assert!(differing(&later) > differing(&again) + 3_000 && differing(&field) > 500_000);

    let fails = |mut command: std::process::Command, cause: &str| {
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && errors.contains(cause) && !errors.contains("panicked"), "{errors}");
    };
    fails(desktop.command("play a.ron --screenshot missing/s.png"), "cannot write missing/s.png");
    let mut no_driver = desktop.command("play a.ron");
    no_driver.env("VK_ICD_FILENAMES", desktop.path("none.json")).env("VK_DRIVER_FILES", desktop.path("none.json"));
    fails(no_driver, "no graphics adapter");
}

#[test]
#[ignore = "needs Xvfb"]
fn reloading_goes_on_after_the_levels_folder_is_deleted_and_made_again() {
    let mut desktop = Desktop::new();
    std::fs::create_dir(desktop.path("mine")).unwrap();
    desktop.write("mine/a.ron", HUT);
    desktop.start("play mine/a.ron", "Hut: 0%");
    std::fs::remove_dir_all(desktop.path("mine")).unwrap();
    desktop.wait_for("(has errors)");
    std::fs::create_dir(desktop.path("mine")).unwrap();
    for name in ["Barn", "Shed"] {
        desktop.write("mine/a.ron", &HUT.replace("Hut", name));
        desktop.wait_for(&format!("{name}: 0% at 0:00 - "));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_replays_debugger_goes_to_a_change_to_a_line_of_a_troops_log_and_to_a_typed_tick() {
    let mut desktop = Desktop::new();
    assert!(desktop.command("sim the-citadel --record r.ron").output().unwrap().status.success());
    desktop.start("watch r.ron --overlay", "The Citadel");
    desktop.keys("space");
    desktop.xdotool("sleep 2");
    [(1_060, 310), (1_090, 340), (1_100, 380)].into_iter().for_each(|(x, y)| desktop.click(x, y));
    desktop.wait("the change", |it| !it.title().contains(": 0%"));
    desktop.click(290, 696);
    desktop.keys("ctrl+a 4 0 Return");
    desktop.wait_for("0% at 0:02 (paused)");
    desktop.click(990, 310);
    desktop.click(1_050, 340);
    desktop.keys("ctrl+a 0 Return");
    desktop.wait("a later line", |it| {
        it.click(1_100, 640);
        !it.title().contains("at 0:02")
    });
}
