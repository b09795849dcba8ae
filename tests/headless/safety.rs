//! No command destroys what someone wrote, and no file's text gets at the terminal or at other files.

use std::fs;

use flowraid::{art::ArtFile, rules::Grade, source::Source};

use crate::commands::Folder;

#[allow(dead_code, reason = "only its listing is tested")]
#[path = "../../build.rs"]
mod build;

const PLAN: &str = "(orders: [(time: 0, kind: \"wall_breaker\", point: (0, 43))])";
const SQUARE: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><rect width='9' height='9'/></svg>";

impl Folder {
    #[track_caller]
    fn refuses(&self, line: &str, file: &str, cause: &str) {
        let before = fs::read(self.path(file)).ok();
        self.fails(line, 1, cause);
        assert_eq!(fs::read(self.path(file)).ok(), before, "{line}");
    }

    fn write_rules_with_art(&self) {
        self.write("rules.ron", self.ok("rules").replace("name: \"giant\",", "name: \"giant\", art: \"big.svg\","));
    }
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_kind() {
    let folder = Folder::new();
    folder.write("plan.ron", PLAN);
    folder.write_rules_with_art();
    folder.write("big.svg", SQUARE);
    folder.write("half.txt", "// Not finished.\n(\n    name: \"Half,\n    buildings: [");
    folder.write("wide.ron", format!("\u{feff}{PLAN}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    fs::hard_link(folder.path("decoy.ron"), folder.path("twin")).unwrap();
    let commands = [
        "sim decoy.ron --record",
        "sim decoy.ron --trace",
        "field decoy.ron --troop giant --png",
        "play decoy.ron --screenshot",
    ];
    for command in commands.into_iter().take(if cfg!(feature = "window") { 4 } else { 3 }) {
        for name in ["decoy.ron", "./decoy.ron", "twin"] {
            folder.refuses(&format!("{command} {name}"), name, "it is the input decoy.ron");
        }
        folder.refuses(&format!("{command} big.svg --rules rules.ron"), "big.svg", "it is the input");
        let others = [
            ("two-gaps.ron", "holds a level"),
            ("four-mistakes.ron", "holds a level"),
            ("rules.ron", "holds a rules file"),
            ("plan.ron", "holds a plan"),
            ("wide.ron", "holds a plan"),
            ("half.txt", "may be a level"),
        ];
        others.into_iter().for_each(|(name, cause)| folder.refuses(&format!("{command} {name}"), name, cause));
    }
    folder.refuses("sim decoy.ron --trace out --record ./out", "out", "is the same file");
    folder.write("best.replay.ron", PLAN);
    folder.refuses("analyze decoy.ron --raids 1 --out .", "best.replay.ron", "holds a plan");
}

#[test]
fn an_earlier_output_may_be_replaced() {
    let folder = Folder::new();
    let commands = ["sim decoy.ron --record", "sim decoy.ron --trace", "field two-gaps.ron --troop giant --png"];
    for (first, second) in commands.into_iter().flat_map(|first| commands.map(|second| (first, second))) {
        folder.ok(&format!("{first} out.ron"));
        folder.ok(&format!("{second} out.ron"));
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    fs::create_dir(folder.path("real")).unwrap();
    for (target, link) in [("real/second", "first"), ("r.ron", "real/second"), ("circle", "circle")] {
        symlink(target, folder.path(link)).unwrap();
    }
    folder.fails("sim decoy.ron --record first --trace real/r.ron", 1, "is the same file");
    folder.ok("sim decoy.ron --record first");
    folder.ok("verify real/r.ron");
    assert!(folder.path("first").is_symlink() && folder.path("real/second").is_symlink());
    assert_eq!(fs::metadata(folder.path("real/r.ron")).unwrap().permissions().mode() & 0o111, 0);
    folder.fails("sim decoy.ron --record circle", 1, "cannot write circle");
}

#[test]
fn names_reach_the_terminal_short_and_without_control_codes() {
    let folder = Folder::new();
    let codes = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}";
    let hall = "buildings: [(kind: \"town_hall\", at: (9, 9))]";
    let long = "n".repeat(2_000_000);
    let files = [
        format!("(name: \"{codes}{long}\", {hall})"),
        format!("(name: \"{codes}\", wall_cost: 0, {hall})"),
        format!("(buildings: [(kind: \"{codes}{long}\", at: (9, 9))])"),
        format!("{{\"{codes}{long}\": 1, \"buildings\": []}}"),
        format!("(name: \"a\", {codes}: 1)"),
        format!("(border: 1,{})", "0".repeat(2_000_000)),
    ];
    for text in files {
        folder.write("a.ron", text);
        let outcome = folder.run("analyze a.ron --raids 1");
        let printed = outcome.out + &outcome.errors;
        assert!(printed.len() < 5_000 && printed.len() > 50, "{} bytes", printed.len());
        assert!(!printed.contains(|it: char| (it.is_control() && it != '\n') || it == '\u{202e}'), "{printed:?}");
    }
    assert!(!folder.run("check no\u{1b}[2J.ron").errors.contains('\u{1b}'));
}

#[test]
fn check_opens_the_art_that_rules_name() {
    let folder = Folder::new();
    folder.write_rules_with_art();
    folder.fails("check --rules rules.ron", 1, "big.svg: ");
    folder.fails("check --rules rules.ron", 1, "--> rules.ron:");
    let cases = [
        ("<svg>\n<g></svg>".into(), "big.svg:2:4"),
        ("<note>hello</note>".into(), "this is not SVG"),
        (SQUARE.replace("<rect", "<g"), "draws nothing"),
        (SQUARE.replace("<rect", "<image href='other.svg'/><rect"), "may not take in another file"),
    ];
    for (text, cause) in cases {
        folder.write("big.svg", text);
        folder.fails("check --rules rules.ron", 1, cause);
    }
    folder.write("big.svg", SQUARE);
    assert_eq!(folder.ok("check --rules rules.ron"), "rules.ron: ok\n");
}

#[test]
fn a_picture_nested_as_data_opens_no_file_either() {
    let folder = Folder::new();
    folder.write("other.svg", SQUARE);
    let nesting = |inner: &str| {
        let data: String = inner.bytes().map(|byte| format!("%{byte:02x}")).collect();
        let outer = SQUARE.replace("<rect", &format!("<image href='data:image/svg+xml,{data}'"));
        let tree = ArtFile::parse(&Source::new("a.svg", &outer)).unwrap().pose("body", Grade::default()).unwrap();
        let mut pixels = tiny_skia::Pixmap::new(9, 9).unwrap();
        resvg::render(&tree, Default::default(), &mut pixels.as_mut());
        pixels.pixel(4, 4).unwrap().alpha()
    };
    let link = SQUARE.replace("<rect", &format!("<image href='{}'", folder.path("other.svg").display()));
    assert_eq!((nesting(SQUARE), nesting(&link)), (255, 0));
}

#[test]
fn check_expands_patterns_itself() {
    let folder = Folder::new();
    assert_eq!(folder.ok("check d*.ron t??-gaps.ron"), folder.ok("check decoy.ron two-gaps.ron"));
    folder.fails("check *.ron", 1, "1 of 3 checks failed");
    folder.fails("check *.txt", 1, "no file matches *.txt");
}

#[test]
fn stray_files_are_not_shipped() {
    let folder = tempfile::tempdir().unwrap();
    let strays = ["1-a.ron~", "1-a.ron.bak", "#1-a.ron#", ".1-a.ron", "1-a copy.ron", "1-a.rules.ron", "notes.txt"];
    for name in strays.into_iter().chain(["2-b.ron", "1-a.ron"]) {
        fs::write(folder.path().join(name), "").unwrap();
    }
    assert_eq!(build::shipped_names(folder.path(), "ron").unwrap(), ["1-a", "2-b"]);
}
