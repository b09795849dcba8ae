//! The clipboard, mirrored edits, and saves that merge.

use std::process::Command;

use flowraid::{
    lattice::{Size, Tile, TileBox},
    level::{Anchor, Clip, Layout, Level, Placed, Symmetry},
    rules::{Grade, Rules},
};
use rand::RngExt;

use crate::{commands::Folder, maps};

fn building(kind: &str, x: i32, y: i32) -> Clip {
    let kind = Rules::built_in().building_names().find(|(name, _)| *name == kind).unwrap().1;
    Clip { buildings: vec![Placed::new(kind, Tile::new(x, y), Grade::default())], ..Clip::default() }
}

#[test]
fn pieces_go_through_text_unchanged() {
    let rules = Rules::built_in();
    for seed in 0..20 {
        let rng = &mut maps::seeded(seed);
        let mut layout = maps::scatter(Size::new(30, 20), 12, 0.3, rng);
        maps::add_obstacles(&mut layout, 4, rng);
        let clip = layout.everything();
        assert_eq!(Clip::parse(&clip.to_ron(&rules), &rules).unwrap(), clip);
        assert_eq!(Clip::parse(&layout.to_ron(&rules), &rules).unwrap(), clip, "a whole level");
    }
    let counts =
        |text: &str| Clip::parse(text, &rules).map(|it| (it.buildings.len(), it.walls.len(), it.obstacles.len()));
    let lines = "(kind: cannon, at: (8, 8)), // mine\nLine(from: (1, 1), to: (4, 1)),\nRect(from: (2, 2), to: (3, 3), kind: water)";
    assert_eq!(counts(lines).unwrap(), (1, 4, 4));
    assert_eq!(counts("walls: [Line(from: (1, 1), to: (4, 1))], // end").unwrap(), (0, 4, 0));
    assert_eq!(counts("").unwrap(), (0, 0, 0));
    assert!(counts("(kind: canon, at: (8, 8))").unwrap_err().to_string().contains("did you mean"));
    assert!(counts("Dear Sir").unwrap_err().to_string().contains("the clipboard"));
}

#[test]
fn with_a_mirror_on_an_edit_reaches_every_copy_and_a_piece_on_the_axis_is_one() {
    let rules = Rules::built_in();
    let mut layout = Layout::empty(Size::new(20, 20));
    let mirrored = |clip: Clip| clip.mirrored(Symmetry::Both, Size::new(20, 20), &rules);
    layout.paste(&mirrored(building("cannon", 8, 8)), &rules).unwrap();
    assert_eq!(layout.buildings.len(), 1);
    layout
        .paste(&mirrored(Clip { walls: vec![(Tile::new(7, 2), Grade::default())], ..building("mortar", 3, 3) }), &rules)
        .unwrap();

    let selection = layout.select(TileBox::spanning(Tile::new(2, 2), Tile::new(7, 4)), &rules);
    let changed = layout.copy(&selection).mapped(&rules, |it| it.offset(1, 1)).regraded(2);
    let (replaced, all) = layout.with_twins(&selection, &changed, Symmetry::Both, &rules);
    let mut wanted = Layout::empty(layout.size);
    wanted.paste(&building("cannon", 8, 8), &rules).and(wanted.paste(&mirrored(changed), &rules)).unwrap();
    assert_eq!(layout.replaced(&replaced, &all, &rules).unwrap(), wanted);
    layout.delete(&replaced);
    assert_eq!(layout.everything(), building("cannon", 8, 8));
}

#[test]
fn resizing_keeps_the_anchored_part_in_place() {
    let level =
        maps::parse("(size: (20, 20), buildings: [(kind: cannon, at: (8, 8))], deploy: [(from: (0, 0), to: (19, 1))])");
    let resized = |side, x, y| level.layout.resized(Size::new(side, side), 2, Anchor { x, y }, &level.rules).unwrap();
    let places = [(0, 0), (1, 1), (2, 0)].map(|(x, y)| resized(30, x, y).buildings[0].at);
    assert_eq!(places, [Tile::new(8, 8), Tile::new(13, 13), Tile::new(18, 8)]);
    assert_eq!(resized(18, 1, 1).deploy, [TileBox::spanning(Tile::new(0, 0), Tile::new(17, 0))]);
}

/// Adds a hut, a wall and a rock somewhere in a square of 9 tiles.
fn extended(level: &Level, corner: i32, rng: &mut maps::TestRng) -> Level {
    let mut layout = level.layout.clone();
    let mut tile = || Tile::new(corner + rng.random_range(0..9), corner + rng.random_range(0..9));
    while layout
        .paste(
            &Clip { buildings: building("builder_hut", tile().x, tile().y).buildings, ..Clip::default() },
            &level.rules,
        )
        .is_err()
    {}
    while layout.paste(&Clip { walls: vec![(tile(), Grade::ALL[4])], ..Clip::default() }, &level.rules).is_err() {}
    while layout
        .paste(&Clip { obstacles: vec![(tile(), Default::default())], ..Clip::default() }, &level.rules)
        .is_err()
    {}
    level.edited(&layout).unwrap()
}

#[test]
fn branches_that_build_in_different_parts_of_a_map_merge_cleanly() {
    let base = maps::parse(
        "(
    buildings: [
        (kind: \"town_hall\", at: (20, 20)), // the prize
        // The guns.
        (kind: \"cannon\", at: (12, 12)),
        (kind: \"cannon\", at: (29, 29)),
    ],
    walls: [
        Rect(from: (18, 18), to: (25, 25)),
    ],
    obstacles: [
        Rect(from: (30, 4), to: (33, 7), kind: \"water\"),
        Rect(from: (4, 34), to: (7, 37)),
        Rect(from: (16, 16), to: (17, 17)),
        Rect(from: (26, 26), to: (27, 27)),
    ],
)
",
    );
    let folder = Folder::new();
    for seed in 0..25 {
        let rng = &mut maps::seeded(seed);
        let [ours, theirs] = [6, 29].map(|corner| extended(&base, corner, rng));
        [("base", &*base), ("ours", &ours), ("theirs", &theirs)]
            .iter()
            .for_each(|(name, it)| folder.write(name, it.source.text()));
        let merge =
            Command::new("git").args(["merge-file", "ours", "base", "theirs"]).current_dir(folder.path("")).status();
        assert!(merge.expect("git is installed").success(), "seed {seed}:\n{}", folder.read("ours"));
        let merged = maps::parse(&folder.read("ours")).layout.everything().selection();
        assert_eq!(merged, &ours.layout.everything().selection() | &theirs.layout.everything().selection());
    }
}
