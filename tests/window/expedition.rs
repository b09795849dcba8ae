//! The expedition.

use crate::Desktop;

#[test]
#[ignore = "needs Xvfb"]
fn an_expedition_that_is_killed_in_camp_and_in_a_raid_goes_on_from_there() {
    let mut desktop = Desktop::new();
    let resume = |desktop: &mut Desktop, title: &str| {
        desktop.start("", "Flowraid");
        desktop.click(180, 401);
        desktop.wait_for(title);
    };
    resume(&mut desktop, "Expedition");
    desktop.click(680, 525);
    desktop.keys("7 7 Return");
    desktop.wait_for("Expedition 77: raid 1, 120 loot");
    desktop.click(196, 668);
    desktop.wait("the purchase to be saved", |it| it.read("data/flowraid/expedition.ron").contains("loot: 116"));
    desktop.signal("KILL");

    resume(&mut desktop, "Expedition 77: raid 1, 116 loot");
    desktop.wait("the raid", |it| {
        it.click(365, 510);
        it.title().contains("0% at 0:00")
    });
    desktop.xdotool("mousemove 260 450 sleep 0.3 mousedown 1 sleep 2 mouseup 1");
    desktop.wait("a building to fall", |it| !it.title().contains(": 0%"));
    desktop.keys("space");
    desktop.wait_for("(paused)");
    desktop.xdotool("sleep 1");
    let paused = desktop.title();
    desktop.signal("KILL");

    resume(&mut desktop, &paused);
    desktop.click(1_165, 25);
    desktop.wait("the next camp", |it| {
        it.keys("Return");
        it.title().starts_with("Expedition 77: raid 2")
    });
}
