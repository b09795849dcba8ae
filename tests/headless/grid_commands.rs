//! `flowraid grid`

use serde_json::json;

use crate::commands::Folder;

const HEADER: &str = "type octile\nheight 2\nwidth 3\nmap\n";

#[test]
fn distances_and_routes_follow_the_options() {
    let folder = Folder::new();
    folder.write("a.txt", ".#.#.\n.3.#.\n");
    let all = folder.json("grid a.txt --goal 0,0 --json");
    assert_eq!(
        all,
        json!({"width": 5, "height": 2, "distance": [[0.0, null, 6.0, null, null], [1.0, 2.0, 5.0, null, null]]})
    );
    assert_eq!(folder.ok("grid a.txt --goal 0,0"), " 0.0   # 6.0   #   -\n 1.0 2.0 5.0   #   -\n");
    let route = folder.json("grid a.txt --goal 0,0 --from 2,0 --cut-corners --diagonal 1.5 --json");
    assert_eq!(route, json!({"distance": 5.5, "route": [[2, 0], [2, 1], [1, 1], [0, 0]]}));
    assert_eq!(folder.json("grid a.txt --goal 1,1 --from 4,0 --json"), json!({"distance": null, "route": []}));
    assert_eq!(
        folder.ok("grid a.txt --goal 1,1 4,1 --goal 0,0 --from 4,0"),
        "Distance: 1.00\nSteps: 1\nRoute: 4,0 4,1\n"
    );
    assert_eq!(folder.ok("grid a.txt --goal 1,1 --from 0,0 --png a.png --repeat 2").lines().count(), 3);
    assert!(std::fs::read(folder.path("a.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let moving_ai = format!("{HEADER}.T.\nGS@\n");
    let utf16: Vec<u8> = format!("\u{feff}{moving_ai}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        ".#.\n..#",
        "\u{feff}1#.  \r\n..#\r\n\r\n",
        "\n  .#.\r  ..#\r",
        &moving_ai,
        "Width 3\nHEIGHT\t2\nmap\n.W.\n..O",
    ];
    for bytes in texts.map(|text| text.as_bytes()).into_iter().chain([&utf16[..]]) {
        folder.write("a.map", bytes);
        assert_eq!(folder.ok("grid a.map --goal 0,0"), " 0.0   #   -\n 1.0 2.0   #\n");
    }
}

#[test]
fn a_bad_map_gets_its_place_and_cause() {
    let folder = Folder::new();
    let cases = [
        (String::new(), "1:1", "no rows"),
        ("...\n.é.".into(), "2:2", "is not a cell"),
        ("...\n.0.".into(), "2:2", "is not a cell"),
        ("...\n..".into(), "2:3", "ends after 2 of the map's 3 cells"),
        ("...\n....".into(), "2:4", "longer than"),
        (format!("{HEADER}..."), "5:4", "ends after 1 of its 2 rows"),
        (format!("{HEADER}...\n...\n..."), "7:1", "only 2 rows"),
        (HEADER.replace('2', "99999999999"), "2:1", "from 1 to 4096"),
        (HEADER.replace("width 3\n", ""), "3:1", "must come before"),
        (HEADER.replace("map", "..."), "4:1", "expected `type`"),
        (".".repeat(4_097), "1:1", "not 4097 by 1"),
    ];
    for (text, place, cause) in cases {
        folder.write("a.map", text);
        folder.fails("grid a.map --goal 0,0", 1, cause);
        folder.fails("grid a.map --goal 0,0", 1, &format!("a.map:{place}"));
    }
    folder.write("a.map", ".#");
    folder.fails("grid a.map --goal 1,0", 1, "the goal at (1, 0) is blocked");
    folder.fails("grid a.map --goal 0,1", 1, "the goal at (0, 1) is off the map; the map is 2 by 1");
    folder.fails("grid a.map --goal 0,0 --from 1,0", 1, "the start at (1, 0) is blocked");
    folder.fails("grid a.map --goal 0,0 --diagonal 0.5", 2, "from 1 to 3");
    folder.fails("grid a.map --goal 0,0 --png a.map", 1, "a.map");
    assert_eq!(folder.read("a.map"), ".#");
}
