//! Loading, saving and editing levels.

use flowraid::{
    field::{FieldSet, TieBreak},
    inspect::Distances,
    lattice::{Point, Tile},
    level::{Clip, Layout, Level},
    rules::{Grade, Rules},
    source::{MAX_FILE_BYTES, Source},
};

use crate::{Workload, generated, time};

pub fn load_and_save(_: &Workload) {
    println!("| level | KiB | check, ms | ms a MiB | save, ms | ms a MiB |\n|---|--:|--:|--:|--:|--:|");
    let [usual, larger, largest] = [44, 140, 256].map(|side| generated(1, side).source.text().to_owned());
    // No map holds 16 MiB of buildings, so the largest files are padded with short wall entries and comments.
    let line = "Line(from: (2, 2), to: (3, 2)), Gap(from: (2, 2), to: (3, 2)), // and again\n";
    let lines = (MAX_FILE_BYTES as usize - usual.len() - 200) / line.len();
    let [tenth, limit] =
        [lines / 10, lines].map(|lines| usual.replacen("walls: [", &format!("walls: [{}", line.repeat(lines)), 1));
    let levels = [
        ("44 tiles", usual),
        ("140 tiles", larger),
        ("256 tiles", largest),
        ("padded", tenth),
        ("padded to the limit", limit),
    ];
    for (name, text) in levels {
        let source = Source::new(name, &text);
        let rules = Rules::built_in();
        let level = Level::parse(&source, &rules).unwrap();
        let mut layout = Layout { name: "Changed".into(), ..level.layout.clone() };
        layout.buildings.pop();
        let (wall, _) = level.layout.wall_tiles().next().unwrap();
        layout.walls[wall] = None;
        let check = time(200, || Level::check(&source, &rules).unwrap());
        let save = time(200, || level.edited(&layout).unwrap());
        let check = check * 1e3;
        let save = save * 1e3;
        let size = text.len() as f64 / f64::from(1 << 20);
        println!(
            "| {name} | {:.0} | {check:.1} | {:.0} | {save:.1} | {:.0} |",
            size * 1_024.0,
            check / size,
            save / size
        );
    }
}

pub fn editor_strokes(_: &Workload) {
    println!("| tiles | a wall stroke, with new terrain, deploy zone and field, ms |\n|--:|--:|");
    for side in [44, 128, 256] {
        let level = generated(2, side);
        let rules = &level.rules;
        let mut fields = FieldSet::default();
        let aim = rules[rules.troop("barbarian").unwrap()].aim;
        let stroke = time(200, || {
            let mut layout = level.layout.clone();
            let mut clip =
                Clip { walls: (2..12).map(|x| (Tile::new(x, 2), Grade::default())).collect(), ..Clip::default() };
            layout.trim_stroke(&mut clip, rules);
            layout.paste(&clip, rules).unwrap();
            let terrain = layout.terrain(rules);
            fields.invalidate();
            (
                layout.deploy_zone(rules),
                Distances::of(fields.lookup(&terrain, aim, Point::default(), TieBreak::default()).field),
            )
        });
        println!("| {side} | {:.2} |", stroke * 1e3);
    }
}
