//! Edits, and saving them without disturbing the designer's text.

use std::fs;

use flowraid::{
    lattice::{Size, Tile, TileBox, WallCost},
    level::{Anchor, Clip, Guards, Layout, Level, Misfit, Par, Placed, Recruit, Squad, Symmetry, Turn, campaign},
    rules::{Grade, Rules, Ticks},
    source::Source,
};
use rand::{RngExt, seq::IndexedRandom};

use crate::maps;

pub const TEXT: &str = "// The top.
(
    buildings: [
        (kind: \"Town Hall\", at: (20,20)), // the prize
        /* a guard */ (at: (10, 10), kind: \"cannon\", level: 2),
        (kind: \"cannon\", at: (30, 10))
    ],
    walls: [
        Rect(from: (15, 15), to: (28, 28)), // the keep
        Sketch(at: (4, 30), rows: [
            \"####\", // a pen
            \"#  #\",
        ]),
    ],
)
";

/// The lines that an edit of `TEXT` removes and adds.
fn diff(edit: impl FnOnce(&mut Layout)) -> (Vec<String>, Vec<String>) {
    let level = maps::parse(TEXT);
    let mut layout = level.layout.clone();
    edit(&mut layout);
    let edited = level.edited(&layout).unwrap();
    let only_in = |a: &str, b: &str| {
        a.lines().filter(|line| !b.lines().any(|it| it == *line)).map(|it| it.trim().to_owned()).collect()
    };
    (only_in(TEXT, edited.source.text()), only_in(edited.source.text(), TEXT))
}

#[test]
fn one_change_is_one_line() {
    let added = |edit: fn(&mut Layout)| diff(edit).1;
    assert_eq!(
        added(|it| it.buildings[0].at = Tile::new(21, 20)),
        ["(kind: \"Town Hall\", at: (21, 20)), // the prize"]
    );
    assert_eq!(
        added(|it| it.buildings[0].grade = Grade::clamped(3)),
        ["(kind: \"Town Hall\", at: (20,20), level: 3), // the prize"]
    );
    assert_eq!(
        added(|it| it.buildings[1].at = Tile::new(5, 5)),
        ["/* a guard */ (at: (5, 5), kind: \"cannon\", level: 2),"]
    );
    assert_eq!(added(|it| it.name = "A \"b\"".into()), ["name: \"A \\\"b\\\"\","]);
    assert_eq!(added(|it| it.walls[Tile::new(5, 30)] = None), ["\"#.##\", // a pen"]);
    assert_eq!(added(|it| it.walls[Tile::new(20, 15)] = None), ["Gap(from: (20, 15), to: (20, 15)),"]);
    assert_eq!(diff(|it| _ = it.buildings.pop()), (vec!["(kind: \"cannon\", at: (30, 10))".into()], vec![]));
    let new_ring = |it: &mut Layout| {
        TileBox::spanning(Tile::new(3, 3), Tile::new(8, 7))
            .outline()
            .for_each(|tile| it.walls[tile] = Some(Grade::clamped(2)))
    };
    assert_eq!(diff(new_ring), (vec![], vec!["Rect(from: (3, 3), to: (8, 7), level: 2),".into()]));
    assert_eq!(
        added(|it| it.walls.fill(TileBox::spanning(Tile::new(15, 15), Tile::new(28, 28)), None)),
        ["// the keep"]
    );
}

pub fn random_edit(layout: &Layout, rules: &Rules, rng: &mut maps::TestRng) -> Result<Layout, Misfit> {
    let mut next = layout.clone();
    let tile = maps::random_tile(layout.size, rng);
    let grade = maps::random_grade(rng);
    let area = TileBox::spanning(tile, tile.offset(rng.random_range(0..9), rng.random_range(0..9)));
    let selection = layout.select(area, rules);
    let clip = layout.copy(&selection);
    match rng.random_range(0..19) {
        14 | 15 => maps::add_obstacles(&mut next, 1, rng),
        16 if rng.random_bool(0.6) => next.deploy.push(area.within(layout.size.tiles())),
        16 => _ = next.deploy.drain(..next.deploy.len().min(1)),
        17 => {
            next.housing = rng.random_bool(0.7).then(|| rng.random_range(1..99));
            next.par = Par { time: rng.random_bool(0.5).then_some(Ticks(333)), housing: next.housing };
            next.roster =
                layout.army.iter().filter(|_| rng.random()).map(|it| Recruit { unit: it.unit, grade }).collect();
            next.chapter = ["", "One"].choose(rng).unwrap().to_string();
        }
        18 => {
            let moved = clip.mapped(rules, |it| it.offset(1, 0)).regraded(1);
            let (replaced, all) = layout.with_twins(&selection, &moved, Symmetry::Both, rules);
            return layout.replaced(&replaced, &all, rules);
        }
        0 | 1 => {
            let kind = rules.buildings().nth(rng.random_range(0..18)).unwrap().0;
            let clip = Clip { buildings: vec![Placed::new(kind, tile, grade)], ..Clip::default() };
            next.paste(
                &clip.mirrored(*[Symmetry::Off, Symmetry::Both].choose(rng).unwrap(), layout.size, rules),
                rules,
            )?;
        }
        2 | 3 => {
            let mut clip = Clip { walls: area.outline().map(|tile| (tile, grade)).collect(), ..Clip::default() };
            next.trim_stroke(&mut clip, rules);
            next.paste(&clip, rules)?;
        }
        4 | 5 => next.delete(&selection),
        6 => return layout.replaced(&selection, &clip.mapped(rules, |it| it.offset(1, -1)), rules),
        7 => {
            return layout.replaced(
                &selection,
                &clip.turned(*[Turn::FlipX, Turn::Quarter].choose(rng).unwrap(), area, rules),
                rules,
            );
        }
        8 => return layout.replaced(&selection, &clip.regraded(1), rules),
        9 => {
            let side = |now: i32, rng: &mut maps::TestRng| (now + rng.random_range(-4..=3)).max(1);
            return layout.resized(
                Size::new(side(layout.size.width, rng), side(layout.size.height, rng)),
                rng.random_range(0..4),
                Anchor { x: rng.random_range(0..3), y: rng.random_range(0..3) },
                rules,
            );
        }
        10 => {
            (next.name, next.wall_cost) =
                (["", "x\"\\\n", "城"].choose(rng).unwrap().to_string(), WallCost::new(rng.random_range(0..3)))
        }
        11 | 12 => {
            let homes = next.buildings.iter_mut().filter(|it| rules[it.kind].trap().is_none());
            if let Some(home) = homes.take(rng.random_range(1..3)).last() {
                let added = Guards { kind: rules.troops().nth(rng.random_range(0..4)).unwrap().0, grade, count: 2 };
                let kept = home
                    .garrison
                    .iter()
                    .skip(rng.random_range(0..2))
                    .map(|it| Guards { count: rng.random_range(1..3), ..it });
                home.garrison = kept.chain(Some(added).filter(|_| tile.x % 3 > 0)).collect();
            }
        }
        _ => {
            next.army.retain(|_| rng.random_bool(0.7));
            next.army.push(Squad {
                unit: rules
                    .unit_names()
                    .filter(|(name, _)| *name != "champion")
                    .nth(rng.random_range(0..15))
                    .unwrap()
                    .1,
                grade,
                count: rng.random_range(0..9),
            });
        }
    }
    Ok(next)
}

/// The text with a numbered comment between most pairs of tokens, each of which looks like part of a level.
pub fn riddled(text: &str, rng: &mut maps::TestRng) -> String {
    let mut riddled = String::new();
    for (nth, piece) in text.split('|').enumerate() {
        riddled += piece;
        riddled += &match rng.random_range(0..4) {
            0 => format!(" // {nth}: buildings: [\" level, )\n"),
            1 => format!("/* {nth}: buildings at (1, 2), \" ] */"),
            2 => "\n".into(),
            _ => String::new(),
        };
    }
    riddled
}

#[test]
fn a_new_key_does_not_go_into_a_comment() {
    let text = include_str!("../cases/comment-before-colon.ron");
    let saved = Level::clone(&maps::parse(text)).with_wall_cost(WallCost::new(9)).unwrap();
    assert_eq!(saved.source.text(), text.replace("    buildings /*", "    wall_cost: 9,\n    buildings /*"));
}

#[test]
fn text_that_does_not_say_what_was_meant_is_refused() {
    let level = maps::parse(TEXT);
    let intended = Layout { wall_cost: WallCost::new(9), ..level.layout.clone() };
    let error = Level::read_back(&level.source, &intended, &level.rules).unwrap_err();
    assert!(error.to_string().contains("would not read back"), "{error}");
}

fn comments(text: &str) -> Vec<&str> {
    text.lines()
        .filter_map(|line| Some(line[line.find("//").or(line.find("/*"))?..].split("*/").next()?.trim_end()))
        .collect()
}

#[test]
fn random_edits_save_exactly_and_keep_every_comment() {
    let rules = Rules::built_in();
    let odd = [
        TEXT,
        &TEXT.replace('\n', "\r\n").replace("    ", "\t"),
        include_str!("../cases/typed-by-hand.ron"),
        "(buildings:[])",
        "(walls: None, army: None, name: None, buildings: Some([Some((kind: cannon, at: Some((9, 9)), level: None)) // odd\n , ]) /* end */ )",
    ];
    for (seed, source) in
        (0..).zip(odd.map(|text| Source::new("odd.ron", text)).into_iter().chain(campaign::levels()).cycle().take(100))
    {
        let rng = &mut maps::seeded(seed);
        let mut level = Level::parse(&source, &rules).unwrap();
        assert_eq!(level.edited(&level.layout).unwrap().source.text(), source.text());
        let mut layout = level.layout.clone();
        for _ in 0..40 {
            layout = random_edit(&layout, &rules, rng).unwrap_or(layout);
            let saved = level.edited(&layout).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let sorted = |mut layout: Layout| {
                layout.buildings.sort_by_key(|it| it.at);
                layout
            };
            assert!(sorted(saved.layout.clone()) == sorted(layout.clone()), "seed {seed}:\n{}", saved.source.text());
            assert_eq!(comments(saved.source.text()), comments(source.text()), "seed {seed}");
            assert!(
                !source.text().contains('\r') || !saved.source.text().replace("\r\n", "").contains('\n'),
                "line ends are kept"
            );
            // Sometimes as if the editor were closed and opened again.
            if rng.random_bool(0.2) {
                level = saved;
            }
        }
    }
}

#[test]
fn four_quarter_turns_come_back_and_a_misfit_changes_nothing() {
    let level = maps::parse(TEXT);
    let rules = Rules::built_in();
    let clip = level.layout.copy(&level.layout.select(TileBox::spanning(Tile::new(0, 0), Tile::new(22, 33)), &rules));
    let turned = (0..4).fold(clip.clone(), |clip, _| clip.turned(Turn::Quarter, clip.extent(&rules).unwrap(), &rules));
    assert_eq!(turned, clip);
    let mut layout = level.layout.clone();
    assert_eq!(layout.paste(&clip.mapped(&rules, |it| it.offset(0, 20)), &rules), Err(Misfit::OutOfBounds));
    assert!(matches!(layout.paste(&clip, &rules), Err(Misfit::Overlap(_))));
    assert_eq!(layout, level.layout);
}

#[test]
fn what_is_moved_or_regraded_keeps_its_line() {
    let rules = Rules::built_in();
    let shift = |layout: &Layout, from: Tile, to: Tile, x| {
        let selection = layout.select(TileBox::spanning(from, to), &rules);
        layout.replaced(&selection, &layout.copy(&selection).mapped(&rules, |it| it.offset(x, 0)), &rules).unwrap()
    };
    let first = Tile::new(10, 10);
    let second = Tile::new(30, 10);
    let cannons = diff(|it| *it = shift(&shift(it, second, second, 2), first, first, 1)).1;
    assert_eq!(
        cannons,
        ["/* a guard */ (at: (11, 10), kind: \"cannon\", level: 2),", "(kind: \"cannon\", at: (32, 10))"]
    );
    let keep = TileBox::spanning(Tile::new(15, 15), Tile::new(28, 28));
    assert_eq!(
        diff(|it| *it = shift(it, keep.min, keep.max, 1)).1[1..],
        ["Rect(from: (16, 15), to: (29, 28)), // the keep"]
    );
    let regraded = diff(|it| keep.outline().for_each(|tile| it.walls[tile] = Some(Grade::clamped(4)))).1;
    assert_eq!(regraded, ["Rect(from: (15, 15), to: (28, 28), level: 4), // the keep"]);
}

#[test]
fn a_comment_inside_a_removed_entry_stays() {
    let level = maps::parse("(buildings: [(kind: \"cannon\", // the only one\n at: (9, 9)), ])");
    let emptied = level.edited(&Layout { buildings: Vec::new(), ..level.layout.clone() }).unwrap();
    assert!(emptied.layout.buildings.is_empty() && emptied.source.text().contains("// the only one"));
}

#[test]
fn several_shapes_changed_at_once_each_keep_their_own_entry() {
    let text = |x: i32, level: &str| {
        let line = |y, name| format!("Line(from: ({x}, {y}), to: ({}, {y}){level}), // {name}\n", x + 5);
        format!("(buildings: [], walls: [\n{}{}])", line(5, "north"), line(10, "south"))
    };
    let level = maps::parse(&text(5, ""));
    let rules = Rules::built_in();
    let all = level.layout.select(level.layout.size.tiles(), &rules);
    let saved = |clip: Clip| level.edited(&level.layout.replaced(&all, &clip, &rules).unwrap()).unwrap().source;
    assert_eq!(saved(level.layout.copy(&all).regraded(1)).text(), text(5, ", level: 2"));
    assert_eq!(saved(level.layout.copy(&all).mapped(&rules, |tile| tile.offset(2, 0))).text(), text(7, ""));
}

#[test]
fn a_file_too_large_to_open_again_is_not_written() {
    let folder = tempfile::tempdir().unwrap();
    let error = Source::new("a", &" ".repeat((16 << 20) + 1)).save(&folder.path().join("a.ron")).unwrap_err();
    assert!(error.to_string().contains("16 MiB") && fs::read_dir(folder.path()).unwrap().count() == 0);
}
