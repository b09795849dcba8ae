//! `flowraid grid --view`. On a map of 10 by 10, a cell is about 69 pixels.

use crate::Desktop;

fn at(x: i32, y: i32) -> (i32, i32) {
    (164 + 69 * x, 49 + 69 * y)
}

#[test]
#[ignore = "needs Xvfb"]
fn walls_are_painted_round_a_goal_that_was_dragged_and_are_saved() {
    let mut desktop = Desktop::new();
    let open = "..........\n";
    desktop.write("a.txt", &open.repeat(10));
    desktop.start("grid a.txt --goal 1,1 --view", "a.txt - ");
    desktop.drag(at(1, 1), at(4, 2));
    desktop.drag(at(2, 2), at(6, 2));
    desktop.drag(at(0, 8), at(5, 8));
    desktop.wait_for("a.txt *");
    desktop.keys("ctrl+z ctrl+s Return");
    desktop.wait_for("a.txt - ");
    assert_eq!(desktop.read("grid.txt"), open.repeat(2) + "..##.##...\n" + &open.repeat(7));
}
