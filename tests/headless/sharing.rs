//! Campaign folders, the rules that a level names, and stored solutions.

use flowraid::{
    level::{Campaign, Document, Level, RuleBook},
    replay::Replay,
    rules::{Grade, Rules, Tint},
    source::Source,
};

use crate::commands::Folder;

const HALL: &str = "(\n    rules: \"my.rules.ron\",\n    buildings: [(kind: \"town_hall\", at: (8, 8))],\n    army: [(kind: \"ogre\", count: 3)],\n)\n";
const OGRE: &str = "(extends: \"built_in\", troops: [\n    (name: \"ogre\", art: \"giant\", tint: \"green\", range: 0.5, speed: 2, hit_points: 500, damage: 60),\n])\n";

fn with_ogres() -> Folder {
    let folder = Folder::new();
    folder.write("c/a.ron", HALL);
    folder.write("c/my.rules.ron", OGRE);
    folder
}

#[test]
fn the_manuals_campaign_checks_clean() {
    let folder = Folder::new();
    let mut files = 0;
    for block in include_str!("../../docs/making-a-campaign.md").split("```ron\n// ").skip(1) {
        let (name, text) = block.split_once('\n').unwrap();
        folder.write(name.trim(), text.split("```").next().unwrap());
        files += 1;
    }
    let checked = folder.run("check marsh");
    assert_eq!((files, checked.out.matches(": ok\n").count(), checked.errors.as_str()), (3, 3, ""));
}

#[test]
fn a_folder_is_its_levels_in_order_and_a_bad_one_hides_no_other() {
    let folder = with_ogres();
    for name in ["10-x", "2-x", "3-Y", ".hidden", "a.plan", "a.replay"] {
        folder.write(&format!("c/{name}.ron"), if name == "2-x" { "(buildings: [" } else { HALL });
    }
    let campaign = Campaign::open(&folder.path("c")).unwrap();
    let keys: Vec<_> = campaign.levels.iter().map(|it| it.key.rsplit('/').next().unwrap()).collect();
    assert_eq!(keys, ["2-x", "Y", "10-x", "a"]);
    assert!(Campaign::shipped().levels.iter().all(|it| campaign.levels.iter().all(|other| other.key != it.key)));
    let checked = folder.run("check c");
    assert_eq!(checked.out.replace('\\', "/"), "c/my.rules.ron: ok\nc/3-Y.ron: ok\nc/10-x.ron: ok\nc/a.ron: ok\n");
    assert!(
        checked.errors.contains("2-x.ron:1:") && checked.errors.contains("1 of 5 checks failed"),
        "{}",
        checked.errors
    );
    folder.write("empty/x.plan.ron", "");
    folder.fails("check empty", 1, "empty: this folder holds no level");
}

#[test]
fn extending_changes_only_the_keys_given_and_errors_point_into_the_file() {
    let extend = |lists: &str| Rules::parse(&Source::new("r.ron", &format!("(extends: built_in,\n{lists})")));
    let rules = extend(
        "walls: (cost: 9), troops: [(name: \"Hog Rider\", speed: 5, tint: (1, 2, 3))], // faster
        buildings: [(name: \"mortar\", weapon: (range: 20, min_range: None))]",
    )
    .unwrap();
    let built_in = Rules::built_in();
    let hog = rules.troop("hog_rider").unwrap();
    assert!(rules[hog].speed > built_in[hog].speed && rules[hog].hit_points == built_in[hog].hit_points);
    assert_eq!((rules[hog].label.tint, rules.wall_cost[Grade::ALL[3]].get()), (Some(Tint([1, 2, 3])), 9));
    assert_eq!(rules.wall_hit_points, built_in.wall_hit_points);
    let mortar = rules.buildings().find(|(_, it)| it.label.name == "mortar").unwrap().1.weapon().unwrap();
    assert!(mortar.range.tiles() == 20.0 && mortar.min_range.0 == 0 && mortar.lobbed);
    assert_eq!(rules.labels().count(), built_in.labels().count());
    for (lists, cause, place) in [
        ("troops: [(name: archer, sped: 1)]", "did you mean \"speed\"", "2:25"),
        ("troops: [(name: archer, speed: 99)]", "`speed` must be a number", "2:32"),
        ("troops: [(name: archer, heal: 9)]", "a troop that heals does no damage", "2:10"),
        ("troops: [(name: archer), (name: archer)]", "is defined twice", "2:33"),
        ("troops: [(name: imp, tint: \"reddish\")]", "must be a colour", "2:28"),
        ("troops: [(name: imp, range: 1)]", "`speed` is missing", "2:10"),
    ] {
        let error = extend(lists).unwrap_err().to_string();
        assert!(
            error.split("error: ").any(|it| it.contains(cause) && it.contains(&format!("r.ron:{place}"))),
            "{error}"
        );
    }
    assert!(
        Rules::parse(&Source::new("r.ron", "(extends: \"other.ron\")")).unwrap_err().to_string().contains("built_in")
    );
}

#[test]
fn a_replay_holds_all_its_rules_and_becomes_a_plan_and_then_the_solution() {
    let folder = with_ogres();
    let played = folder.json("sim c/a.ron --record r.ron --json");
    assert!(!folder.read("r.ron").contains("extends"), "a later game's built-in rules must not change it");
    folder.write("p.ron", folder.ok("plan r.ron"));
    assert_eq!(folder.json("sim c/a.ron --plan p.ron --json")["ticks"], played["ticks"]);
    folder.ok("solve c/a.ron --effort 20 --keep");
    assert!(
        folder.read("c/a.ron").starts_with(HALL.trim_end_matches(")\n"))
            && folder.read("c/a.ron").contains("solution: [")
    );
    assert_eq!(folder.run("check c").errors, "");

    let solved = folder.read("c/a.ron");
    folder.write("c/a.ron", solved.replace("    army", "    time_limit: 1, army"));
    folder.warns("c/a.ron", "5:5", "the solution earns 0 of 3 stars");
    folder.write("c/a.ron", solved.replacen("\"ogre\"", "\"giant\"", 1));
    folder.warns("c/a.ron", "6:", "the solution is broken: the army has none");
    folder.fails("sim c/a.ron --record c/my.rules.ron", 1, "will not write");
    std::fs::remove_dir_all(folder.path("c")).unwrap();
    assert_eq!(Replay::parse(&Source::read(&folder.path("r.ron")).unwrap()).unwrap().verify().unwrap().1, None);
}

#[test]
fn a_level_can_make_the_game_read_only_ordinary_rules_and_art() {
    let folder = with_ogres();
    folder.write("c/secret.txt", "hunter2");
    folder.write("c/folder.ron/x", "");
    let mut cases = vec![
        ("none.ron", "cannot read"),
        ("secret.txt", "not an ordinary .ron file"),
        ("folder.ron", "not an ordinary"),
    ];
    cases.extend([("/secret.ron", "must be relative"), ("\\\\\\\\secret.ron", "must be relative")]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("secret.txt", folder.path("c/link.ron")).unwrap();
        assert!(
            std::process::Command::new("mkfifo")
                .args(["pipe.ron", "pipe.svg"])
                .current_dir(folder.path("c"))
                .status()
                .unwrap()
                .success()
        );
        cases.extend([("link.ron", "not an ordinary"), ("pipe.ron", "not an ordinary")]);
        folder.write("c/my.rules.ron", OGRE.replace("\"giant\"", "\"pipe.svg\""));
        folder.fails("check c/a.ron", 1, "my.rules.ron:2:25");
    }
    for (name, cause) in cases {
        folder.write("c/a.ron", HALL.replace("my.rules.ron", name));
        let errors = folder.run("check c/a.ron").errors;
        assert!(errors.contains(cause) && errors.contains("a.ron:2:12") && !errors.contains("hunter2"), "{errors}");
    }
    folder.write("other.ron", OGRE);
    folder.ok("sim c/a.ron --rules other.ron");
}

#[test]
fn a_level_saved_in_another_folder_still_finds_its_rules() {
    let folder = with_ogres();
    folder.write("d/x", "");
    let mut document = Document::open(Some(folder.path("c/a.ron")), &RuleBook::default()).unwrap();
    document.save(&folder.path("d/b.ron"), false).unwrap();
    assert_eq!(folder.read("d/b.ron"), HALL.replace("my.rules", "../c/my.rules"));
    assert!(!document.has_unsaved_changes());
    Level::parse(&Source::read(&folder.path("d/b.ron")).unwrap(), &RuleBook::default()).unwrap();
    assert!(document.name_rules(None, &RuleBook::default()).unwrap_err().to_string().contains("ogre"));
}
