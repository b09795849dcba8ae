//! The editor. In its top-down view of a 20-tile map, a tile is about 30 pixels.

use flowraid::{
    lattice::Tile,
    level::{Layout, Level},
    rules::Rules,
    source::Source,
};

use crate::Desktop;

const TEXT: &str = "// Mine.
(
    name: \"Hut\",
    size: (20, 20),
    buildings: [
        (kind: \"town_hall\", at: (8, 8)), // the prize
    ],
)
";

/// The middle of a tile on the screen.
fn at(x: i32, y: i32) -> (i32, i32) {
    (590 + ((x as f32 - 9.5) * 29.6) as i32, 370 + ((y as f32 - 9.5) * 29.6) as i32)
}

impl Desktop {
    fn edit(&mut self) {
        self.start("edit a.ron", "Hut (a.ron)");
        self.keys("v");
    }

    fn click_tile(&self, x: i32, y: i32) {
        self.click(at(x, y).0, at(x, y).1);
    }

    fn saved(&mut self) -> Layout {
        self.keys("ctrl+s");
        self.wait("the save", |it| !it.title().starts_with('*'));
        Level::parse(&Source::read(&self.path("a.ron")).unwrap(), &Rules::built_in()).unwrap().layout
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn build_move_copy_playtest_and_undo() {
    let mut desktop = Desktop::new();
    desktop.write("a.ron", TEXT);
    desktop.edit();
    desktop.drag(at(9, 9), at(10, 9));
    desktop.saved();
    assert_eq!(desktop.read("a.ron"), TEXT.replace("(8, 8)", "(9, 8)"));

    desktop.keys("Escape o 3");
    desktop.drag(at(7, 6), at(14, 13));
    desktop.click(162, 384);
    desktop.click_tile(3, 3);
    desktop.click_tile(10, 10);
    desktop.keys("q");
    desktop.drag(at(5, 5), at(2, 2));
    desktop.keys("ctrl+c ctrl+v");
    desktop.click_tile(3, 15);
    desktop.keys("m b");
    desktop.drag(at(2, 7), at(4, 9));
    let layout = desktop.saved();
    assert_eq!(layout.buildings.iter().map(|it| (it.at.x, it.at.y)).collect::<Vec<_>>(), [(2, 2), (9, 8), (2, 14)]);
    assert_eq!(layout.wall_tiles().count(), 28 + 2 * 5);
    assert!(
        layout.walls[Tile::new(17, 7)].is_some()
            && desktop.read("a.ron").contains("Rect(from: (7, 6), to: (14, 13), level: 3)")
    );

    desktop.keys("p");
    desktop.wait_for("Hut: 0%");
    desktop.keys("p");
    desktop.wait_for("Hut (a.ron)");
    desktop.keys("ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z ctrl+y ctrl+z");
    desktop.saved();
    assert_eq!(desktop.read("a.ron"), TEXT);
}

#[test]
#[ignore = "needs Xvfb"]
fn work_survives_a_kill_a_change_on_disk_and_leaving() {
    let mut desktop = Desktop::new();
    desktop.write("a.ron", TEXT);
    desktop.edit();
    desktop.keys("l");
    desktop.drag(at(3, 3), at(7, 3));
    desktop.wait("a recovery copy", |it| !it.data("recovery").is_empty());
    desktop.start("edit a.ron", "Hut (a.ron)");
    desktop.keys("Return");
    desktop.wait_for("*Hut");

    let theirs = TEXT.replace("Mine", "Theirs");
    desktop.write("a.ron", &theirs);
    desktop.keys("ctrl+s Escape");
    desktop.click(37, 23);
    desktop.keys("Escape");
    assert_eq!((desktop.read("a.ron"), desktop.title()), (theirs, "*Hut (a.ron) - Flowraid".into()));
    desktop.keys("ctrl+s");
    desktop.click(640, 396);
    desktop.wait("the overwrite", |it| {
        it.read("a.ron").contains("Line(from: (3, 3), to: (7, 3))") && it.data("recovery").is_empty()
    });

    desktop.write("a.ron", &TEXT.replace("Hut", "Barn"));
    desktop.wait_for("Barn (a.ron)");
    desktop.keys("ctrl+a Delete");
    desktop.click(37, 23);
    desktop.keys("Return");
    desktop.wait("the title screen", |it| it.title() == "Flowraid");
    assert!(!desktop.read("a.ron").contains("town_hall"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_analysis_finds_an_attack_to_watch() {
    let mut desktop = Desktop::new();
    desktop.write("a.ron", TEXT);
    desktop.edit();
    desktop.click(1_135, 66);
    desktop.wait("the best attack", |it| {
        it.click(1_070, 216);
        it.title().starts_with("Hut: ")
    });
    desktop.keys("Escape");
    desktop.click(640, 425);
    desktop.wait_for("Hut (a.ron)");
}

#[test]
#[ignore = "needs Xvfb"]
fn pieces_copied_in_one_window_are_pasted_in_another() {
    let mut desktop = Desktop::new();
    desktop.write("a.ron", &TEXT.replace("town_hall", "cannon"));
    desktop.write("b.ron", "(name: \"Other\", size: (20, 20), buildings: [(kind: \"mortar\", at: (8, 8))])");
    desktop.edit();
    let mut other = desktop.command("edit b.ron").spawn().unwrap();
    desktop.wait("the other window", |it| !it.xdotool("search --onlyvisible --name Other").is_empty());
    desktop
        .xdotool("search --onlyvisible --name Other windowfocus sleep 1.5 key ctrl+a sleep 0.4 key ctrl+c sleep 0.4");
    desktop.xdotool("search --onlyvisible --name Other windowunmap sleep 0.5");
    desktop.xdotool("windowfocus WINDOW sleep 1");
    desktop.keys("ctrl+v");
    desktop.click_tile(3, 15);
    other.kill().and_then(|()| other.wait()).unwrap();
    let rules = Rules::built_in();
    let kinds: Vec<_> = desktop.saved().buildings.iter().map(|it| rules[it.kind].label.name.clone()).collect();
    assert_eq!(kinds, ["cannon", "mortar"]);
}
