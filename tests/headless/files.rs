//! Levels, rules and progress as people write and save them.

use flowraid::{
    lattice::{Moves, Tile},
    level::Level,
    progress::Progress,
    rules::{Look, Rules},
    source::{Severity, Source},
};

use crate::maps;

/// Asserts that a report has exactly these problems, in order, each with its place and its cause or help.
#[track_caller]
pub fn assert_reports(report: &str, expected: &[(&str, &str)]) {
    let problems: Vec<_> = report.split("\n\n").filter(|it| !it.is_empty()).collect();
    assert_eq!(problems.len(), expected.len(), "{report}");
    for (problem, (place, cause)) in problems.into_iter().zip(expected) {
        assert!(
            problem.contains(&format!("--> {place}")) && problem.contains(cause),
            "wanted {place}, {cause}:\n{problem}"
        );
    }
}

fn report(text: &str) -> String {
    Level::check(&Source::new("a.ron", text), &Rules::built_in())
        .map_or_else(|error| error.to_string(), |(_, warnings)| warnings.to_string())
}

const HALL: &str = "buildings: [(kind: \"town_hall\", at: (20, 20))]";

#[test]
fn four_mistakes_in_one_run() {
    let report = report(include_str!("../cases/four-mistakes.ron"));
    assert_reports(
        &report,
        &[
            ("a.ron:5:9", "::: a.ron:4:9"),
            ("a.ron:6:16", "did you mean \"cannon\"?"),
            ("a.ron:7:9", "border"),
            ("a.ron:8:49", "from 1 to 5"),
        ],
    );
}

#[test]
fn each_kind_of_mistake_has_its_place_and_cause() {
    let cases = [
        ("walsl: []", "2:1", "did you mean \"walls\"?"),
        ("name: \"a\", name: \"b\"", "2:12", "`name` is given twice"),
        ("name: 7", "2:7", "must be text in double quotes"),
        ("size: (257, 44)", "2:7", "limit of 256 tiles a side"),
        ("size: (44)", "2:7", "two numbers"),
        ("wall_cost: 201", "2:12", "from 1 to 200"),
        ("wall_cost: 2.5", "2:12", "whole number"),
        ("format: 2, novelty: 1", "2:9", "newer than this Flowraid"),
        ("walls: [Rectt(from: (5, 5), to: (9, 9))]", "2:9", "did you mean \"Rect\"?"),
        ("walls: [Rect(form: (5, 5), to: (9, 9))]", "2:14", "did you mean \"from\"?"),
        ("walls: [Rect(from: (5, 5))]", "2:9", "`to` is missing"),
        ("walls: [Line(from: (5, 5), to: (9, 9))]", "2:9", "is diagonal"),
        ("walls: [Line(from: (1, 5), to: (9, 5))]", "2:9", "reaches into the border"),
        ("walls: [Line(from: (5, 5), to: (99, 5))]", "2:9", "reaches off the map"),
        ("walls: [Line(from: (-1, 5), to: (9, 5))]", "2:21", "from 0 to 255"),
        ("walls: [Line(from: (5, 21), to: (30, 21))]", "1:14", "overlaps the wall at tile (20, 21)"),
        ("walls: [Sketch(at: (5, 5), rows: [\"#x#\"])]", "2:35", "'x' means nothing"),
        (
            "army: [(kind: \"archer\", count: 600000), (kind: \"giant\", count: 400001)]",
            "2:41",
            "limit of 1,000,000 troops",
        ),
        ("army: [(kind: \"cannon\")]", "2:15", "expected one of: barbarian"),
        ("name: \"金矿\" border: 1", "2:12", "Expected comma"),
        ("name: “a”", "2:7", "plain double quotes"),
    ];
    for (line, place, cause) in cases {
        assert_reports(&report(&format!("({HALL},\n{line})")), &[(&format!("a.ron:{place}"), cause)]);
    }
    assert_reports(&report(""), &[("a.ron:1:1", "the file is empty")]);
    assert_reports(&report("()"), &[("a.ron:1:1", "`buildings` is missing")]);
    assert_reports(&report(&format!("(buildings: {})", "[".repeat(100_000))), &[("a.ron:1:", "nested too deeply")]);
}

#[test]
fn each_slip_of_syntax_has_its_own_place_and_cause() {
    let cases = [
        ("army: [(kind: giant, count: 1,000)],", "2:29", "write 1000"),
        ("army: [(count: 1 000, kind: giant)],", "2:16", "write 1000"),
        ("wall_cost: 4,5,", "2:12", "write 4.5"),
        ("size: 20, 30,", "2:7", "(20, 30) for a pair"),
        ("army: [(kind: 'giant')],", "2:15", "single quotes"),
        ("# a note", "2:1", "a comment starts with `//`"),
        ("; a note", "2:1", "a comment starts with `//`"),
        ("border: 1;", "2:10", "separated by commas"),
        ("name: \"Keep,", "2:7", "is not closed"),
        ("name: \"Keep”,", "2:12", "a curly quote does not close"),
        ("name: “Keep\",", "2:7", "plain double quotes"),
        ("name: Keep\",", "2:11", "no quote opens"),
        ("name: \"The \"big\" keep\",", "2:7", "a quote inside text"),
        ("name: Little keep,", "2:7", "needs quotes"),
        ("name: \"C:\\keep\",", "2:", "backslash"),
        ("name: \"two\nlines\"", "4:1", "Expected comma"),
        ("border = 1,", "2:8", "followed by `:`"),
        ("border: 1 tile,", "2:9", "takes no unit"),
        ("border: 1,,", "2:11", "no value before this comma"),
        ("wall-cost: 1,", "2:", "a key is one word"),
        ("army: [(kind: giant],", "2:20", "does not match the `(`"),
        ("/* a note", "2:1", "never closed"),
    ];
    for (line, place, cause) in cases {
        let text = format!("({HALL},\n{line}\nhint: \"Go\")");
        assert_reports(&report(&text), &[(&format!("a.ron:{place}"), cause)]);
    }
    assert_reports(&report(&format!("# A keep\n({HALL})")), &[("a.ron:1:1", "a comment starts with `//`")]);
    assert_reports(&report(&format!("({HALL});")), &[("a.ron:1:49", "separated by commas")]);
}

#[test]
fn a_file_of_another_kind_is_called_what_it_is() {
    let cases = [
        (include_str!("../released/0.1/plan.ron"), "this is a plan, not a level"),
        (include_str!("../../assets/rules.ron"), "this is a rules file, not a level"),
        (include_str!("../released/0.1/raid.replay.ron"), "this is a replay, not a level"),
        (include_str!("../released/0.1/progress.ron"), "this is saved progress, not a level"),
        ("(buildings: [], walls: [], troops: [])", "unknown key \"troops\""),
    ];
    for (text, cause) in cases {
        assert_reports(&report(text), &[("a.ron:", cause)]);
    }
}

#[test]
fn damaged_progress_names_the_place_and_cause() {
    let cases = [
        ("(stars: [\n(level: \"a\", stars: 4)])", "p.ron:2:", "4 is not from 0 to 3"),
        ("(stars: [],\ninterface_scale: NaN)", "p.ron:2:", "is not from 0.75 to 1.5"),
        ("(stars: [],\nvolume: 1)", "p.ron:2:", "volume"),
        ("(format: 9,\nstars: 7)", "p.ron:1:10", "format 9 is newer"),
    ];
    for (text, place, cause) in cases {
        assert_reports(&Progress::parse(&Source::new("p.ron", text)).unwrap_err().to_string(), &[(place, cause)]);
    }
}

#[test]
fn likely_slips_are_warnings_that_can_be_allowed() {
    let ring = "Rect(from: (15, 15), to: (28, 28))";
    // These rings are roomy, which has its own test.
    let without_yards = |inside: &str, more: &str| format!("({inside}, allow: [open_yard, {more}])");
    let report_on = |inside: String| report(&without_yards(&inside, ""));
    let cases = [
        ("buildings: [(kind: \"cannon\", at: (9, 9))]".to_owned(), "no_town_hall", "no town hall"),
        (format!("{HALL}, army: []"), "no_troops", "no troops"),
        (
            format!("{HALL}, walls: [{ring}, Rect(from: (3, 3), to: (9, 9))]"),
            "stray_wall",
            "the wall at (3, 3) encloses nothing",
        ),
        (
            format!("{HALL}, walls: [{ring}, Gap(from: (28, 15), to: (28, 15))]"),
            "open_corner",
            "tiles (27, 15) and (28, 16) do not link",
        ),
    ];
    for (inside, name, cause) in cases {
        let (_, warnings) =
            Level::check(&Source::new("a.ron", &without_yards(&inside, "")), &Rules::built_in()).unwrap();
        assert_eq!(warnings.count(Severity::Warning), 1);
        assert_reports(&warnings.to_string(), &[("a.ron:1:", cause)]);
        assert_eq!(report(&without_yards(&inside, name)), "");
    }
    assert_eq!(
        report_on(format!("{HALL}, walls: [{ring}, Gap(from: (20, 15), to: (21, 15))]")),
        "",
        "a gate is no slip"
    );
    let gates = "Gap(from: (21, 15), to: (22, 28)), Gap(from: (15, 21), to: (28, 22))";
    assert_eq!(report_on(format!("{HALL}, walls: [{ring}, {gates}]")), "", "nor are four");
    let ell = "Line(from: (10, 10), to: (30, 10)), Line(from: (10, 10), to: (10, 30))";
    assert_reports(&report(&format!("({HALL}, walls: [{ell}])")), &[("a.ron:1:", "encloses nothing")]);
    let corners = [(15, 15), (28, 15), (15, 28), (28, 28)].map(|at| format!("Gap(from: {at:?}, to: {at:?}),")).concat();
    assert_reports(&report_on(format!("{HALL}, walls: [{ring}, {corners}]")), &[("a.ron:1:", "open at a corner"); 4]);
}

#[test]
fn later_walls_replace_earlier_ones() {
    let walls = "Line(from: (9, 5), to: (5, 5), level: 2), Sketch(at: (5, 5), rows: [\"#.4 \"], level: 3), Gap(from: (9, 0), to: (60, 5))";
    let level = maps::parse(&format!("({HALL}, walls: [{walls}])"));
    let grades = [5, 6, 7, 8, 9].map(|x| level.layout.walls[Tile::new(x, 5)].map(|it| it.number()));
    assert_eq!(grades, [Some(3), Some(2), Some(4), Some(2), None]);
}

#[test]
fn files_as_people_save_and_type_them_read_the_same() {
    let clean = include_str!("../cases/typed-by-hand.ron");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let retyped = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\n"),
        format!("#![enable(implicit_some)]\n{clean}// no newline"),
        clean.replace("Gold Mine", "GOLD-mine"),
        clean.replace("\"Gold Mine\"", "GoldMine"),
        clean.replace("(1,1)", "[ 1 /* x */, +1, ]").replace("level: 1", "level: Some( /* one */ 1)"),
    ];
    let expected = maps::parse(clean).layout.clone();
    for bytes in retyped.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let source = Source::decode("a.ron", &bytes).unwrap();
        assert_eq!(Level::parse(&source, &Rules::built_in()).unwrap().layout, expected);
        assert_eq!(source.encode(), bytes);
    }
    assert_reports(
        &Source::decode("a.ron", b"(\nname: \"caf\xe9\")").unwrap_err().to_string(),
        &[("a.ron:2:11", "save the file as UTF-8")],
    );
}

#[test]
fn a_kind_finds_its_art_however_that_is_spelt() {
    let art = |keys: &str| {
        let rules = crate::scene::rules_with("name: \"hog_rider\"", keys);
        rules.troops().find(|(_, it)| it.aim.moves == Moves::Jumps).unwrap().1.label.art.clone()
    };
    assert_eq!(art("name: \"Hog Rider\""), Some(Look::BuiltIn("hog_rider")));
    assert_eq!(art("name: \"boar\", art: \"Wall Breaker\""), Some(Look::BuiltIn("wall_breaker")));
    assert!(
        matches!(art("name: \"boar\", art: \"Boar.SVG\""), Some(Look::File(name, _)) if name.ends_with("Boar.SVG"))
    );
    assert_eq!(art("name: \"boar\""), None);
}

#[test]
fn rules_refuse_figures_that_make_no_sense() {
    let text = Rules::built_in().source.text().to_owned();
    let cases = [
        ("speed: 2,", "speed: 0,", "`speed` must be a number from 0.1 to 20"),
        ("speed: 2,", "speed: NaN,", "`speed` must be"),
        ("range: 3.5", "range: inf", "`range` must be"),
        ("hit_points: 250", "hit_points: -250", "`hit_points` must be"),
        ("damage: (8, 23)", "damage: (8, 1e300)", "`damage` must be"),
        ("damage: (8, 23)", "damage: (8, 9, 10)", "list of five"),
        ("interval: 0.8", "interval: 0", "`interval` must be"),
        ("size: 4", "size: 1", "from 2 to 8"),
        ("body: 3", "body: 6", "from 2 to 5"),
        ("min_range: 4", "min_range: 12", "from 0 to 11"),
        ("name: \"goblin\"", "name: \"Archer\"", "defined twice"),
        ("moves: \"jumps\"", "moves: \"jump\"", "did you mean \"jumps\"?"),
        ("shot: \"rocket\"", "shot: \"rokcet\"", "did you mean \"rocket\"?"),
        ("bonus: 2", "art: \"balon\"", "did you mean \"balloon\"?"),
        ("bonus: 2", "art: \"icons\"", "unknown art"),
        ("splash: 1.5,", "", "needs a `splash`"),
        ("bonus: 2", "bonsu: 2", "did you mean \"bonus\"?"),
        ("prefers: \"walls\"", "prefers: \"walls\", moves: \"flies\"", "must walk"),
    ];
    for (old, new, cause) in cases {
        let line = text[..text.rfind(old).unwrap()].lines().count();
        let (before, after) = text.rsplit_once(old).unwrap();
        let error = Rules::parse(&Source::new("r.ron", &format!("{before}{new}{after}"))).unwrap_err();
        assert_reports(&error.to_string(), &[(&format!("r.ron:{line}:"), cause)]);
    }
}

#[test]
fn progress_keeps_the_best_stars_and_sets_a_damaged_file_aside() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data/progress.ron");
    let [mut first, mut second] = [(); 2].map(|()| Progress::load(&path).unwrap().0);
    first.earn("a \"b\"", 3);
    second.earn("a \"b\"", 1);
    second.earn("c", 2);
    second.settings.interface_scale = 1.25;
    assert_eq!((first.save(&path).unwrap(), second.save(&path).unwrap()), (None, None));
    assert_eq!(Progress::load(&path).unwrap(), (second.clone(), None));
    assert_eq!(second.stars.values().collect::<Vec<_>>(), [&3, &2]);

    for (number, damage) in [(1, "(stars: [(lev"), (2, "")] {
        std::fs::write(&path, damage).unwrap();
        let aside = path.with_extension(format!("damaged-{number}.ron"));
        assert!(second.save(&path).unwrap().is_some_and(|message| message.contains(aside.to_str().unwrap())));
        assert_eq!(std::fs::read_to_string(aside).unwrap(), damage);
    }
}
