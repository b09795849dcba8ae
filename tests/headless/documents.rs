//! A level in the editor: undo, saving, reloading and recovery.

use std::fs;

use flowraid::{
    lattice::{Tile, TileBox},
    level::{Document, Layout, SaveError},
    rules::Rules,
    source::Source,
};
use rand::RngExt;

use crate::{
    editing::{TEXT, random_edit, riddled},
    maps,
};

#[test]
fn edits_save_exactly_with_comments_between_any_two_tokens_and_on_a_map() {
    let record = "|(|size|:|(|30|,|30|)|,|buildings|:|[|(|kind|:|cannon|,|at|:|(|9|,|9|)|)|,|(|at|:|Some|(|(|20|,|4|)|)|,|\
        kind|:|\"bomb\"|,|level|:|2|,|)|]|,|walls|:|[|Rect|(|from|:|(|5|,|5|)|,|to|:|(|14|,|14|)|)|,|\
        Sketch|(|at|:|(|20|,|20|)|,|rows|:|[|\"##\"|,|\"#.\"|]|)|]|,|wall_cost|:|Some|(|3|)|,|army|:|[|(|kind|:|giant|)|]|)|";
    let forms = [
        record,
        "|Level|(|buildings|:|[|]|,|army|:|None|,|)|",
        "|{|\"buildings\"|:|[|(|kind|:|cannon|,|at|:|(|9|,|9|)|)|]|}|",
        "|{|\"name\"|:|\"buildings\"|,|r#\"buildings\"#|:|[|]|,|}|",
    ];
    let rules = Rules::built_in();
    for (seed, form) in (0..200).zip(forms.into_iter().cycle()) {
        let rng = &mut maps::seeded(seed);
        let text = riddled(form, rng);
        let mut document = Document::copy_of(&Source::new("a.ron", &text), &rules).unwrap();
        for _ in 0..25 {
            let Ok(layout) = random_edit(document.layout(), &rules, rng) else { continue };
            document.change(layout, false);
            let saved = document.draft().level().unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
            let pieces = |layout: &Layout| Layout { buildings: Vec::new(), ..layout.clone() };
            assert!(pieces(&saved.layout) == pieces(document.layout()), "seed {seed}");
            let numbered = |text: &str| text.matches(": buildings").count();
            assert_eq!(numbered(saved.source.text()), numbered(&text), "seed {seed}:\n{text}\n{}", saved.source.text());
        }
    }
}

#[test]
fn saving_twice_writes_what_reopening_in_between_would() {
    let rules = Rules::built_in();
    for seed in 0..30 {
        let folder = tempfile::tempdir().unwrap();
        let [kept, reopened] = ["a.ron", "b.ron"].map(|name| folder.path().join(name));
        let rng = &mut maps::seeded(seed);
        let mut document = Document::open(Some(kept.clone()), &rules).unwrap();
        for _ in 0..20 {
            document
                .change(random_edit(document.layout(), &rules, rng).unwrap_or(Layout::clone(document.layout())), false);
        }
        document.save(&kept, false).unwrap();
        fs::copy(&kept, &reopened).unwrap();
        let area = TileBox::spanning(Tile::new(0, 0), maps::random_tile(document.layout().size, rng));
        for (mut document, path) in
            [(document, &kept), (Document::open(Some(reopened.clone()), &rules).unwrap(), &reopened)]
        {
            let selection = document.layout().select(area, &rules);
            let regraded = document.layout().copy(&selection).regraded(1);
            document.change(document.layout().replaced(&selection, &regraded, &rules).unwrap(), false);
            document.save(path, false).unwrap();
        }
        assert_eq!(fs::read_to_string(kept).unwrap(), fs::read_to_string(reopened).unwrap(), "seed {seed}");
    }
}

#[test]
fn a_new_piece_does_not_inherit_the_comment_of_a_deleted_one() {
    let file = |cannon: &str, ring: &str| format!("(buildings: [\n{cannon}], walls: [\n{ring}])");
    let text = file(
        "  // above\n  (kind: \"cannon\", at: (3, 3)), // beside\n",
        "  Rect(from: (8, 8), to: (12, 12)), // pen\n",
    );
    let rules = Rules::built_in();
    let mut document = Document::copy_of(&Source::new("a.ron", &text), &rules).unwrap();
    let mut layout = Layout::clone(document.layout());
    let everything = layout.select(layout.size.tiles(), &rules);
    let elsewhere = layout.copy(&everything).mapped(&rules, |tile| tile.offset(20, 20));
    layout.delete(&everything);
    document.change(layout.clone(), false);
    layout.paste(&elsewhere, &rules).unwrap();
    document.change(layout, false);
    assert_eq!(
        document.draft().level().unwrap().source.text(),
        file(
            "  (kind: \"cannon\", at: (23, 23)),\n  // above\n  // beside\n",
            "  Rect(from: (28, 28), to: (32, 32)),\n  // pen\n"
        )
    );
}

#[test]
fn a_level_is_not_saved_over_rules() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.ron");
    fs::write(&path, Rules::built_in().source.text()).unwrap();
    let refusal = Document::open(None, &Rules::built_in()).unwrap().save(&path, true).unwrap_err();
    assert!(matches!(refusal, SaveError::Failed(error) if error.to_string().contains("holds a rules file")));
}

fn rename(document: &mut Document, name: &str, continuing: bool) {
    document.change(Layout { name: name.into(), ..Layout::clone(document.layout()) }, continuing);
}

#[test]
fn undo_goes_back_past_a_save_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let bytes = format!("\u{feff}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    fs::write(&path, &bytes).unwrap();
    let mut document = Document::open(Some(path.clone()), &Rules::built_in()).unwrap();
    rename(&mut document, "a", false);
    rename(&mut document, "ab", true);
    document.save(&path, false).unwrap();
    assert_eq!((maps::load(&path).layout.name.as_str(), document.has_unsaved_changes()), ("ab", false));
    document.undo();
    assert_eq!((document.has_unsaved_changes(), document.can_travel()), (true, (false, true)));
    document.save(&path, false).unwrap();
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn nothing_is_overwritten_unasked_and_a_failed_write_keeps_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let rules = Rules::built_in();
    let path = folder.path().join("new.ron");
    let mut document = Document::open(Some(path.clone()), &rules).unwrap();
    rename(&mut document, "mine", false);
    fs::write(&path, TEXT).unwrap();
    assert!(matches!(document.save(&path, false), Err(SaveError::ChangedOnDisk)));
    assert!(matches!(document.save(&folder.path().join("missing/a.ron"), true), Err(SaveError::Failed(_))));
    assert_eq!(
        (fs::read_to_string(&path).unwrap().as_str(), document.path(), document.has_unsaved_changes()),
        (TEXT, Some(&*path), true)
    );

    document.reload(&rules).unwrap();
    assert_eq!((document.layout().buildings.len(), document.has_unsaved_changes()), (3, false));
    fs::write(&path, "(buildings: [").unwrap();
    assert!(document.reload(&rules).is_err() && document.layout().buildings.len() == 3);
    document.undo();
    assert!(matches!(document.save(&path, false), Err(SaveError::ChangedOnDisk)));
    document.save(&path, true).unwrap();
    assert_eq!(maps::load(&path).layout.name, "mine");
}

#[test]
fn new_rules_keep_the_work() {
    let mut document = Document::copy_of(&Source::new("a.ron", TEXT), &Rules::built_in()).unwrap();
    let longer = crate::scene::rules_with(
        "buildings: [",
        "buildings: [(name: \"well\", size: 2, class: \"other\", hit_points: 9),",
    );
    document.adopt(&longer).unwrap();
    assert_eq!(document.rules()[document.layout().buildings[1].kind].label.name, "cannon");
    assert!(document.adopt(&crate::scene::rules_with("\"cannon\"", "\"gun\"")).is_err());
    assert_eq!(document.draft().level().unwrap().source.text(), TEXT);
}

#[test]
fn a_comment_follows_its_own_building_through_any_edits() {
    let rules = Rules::built_in();
    let entries: String = (0..6).map(|n| format!("(kind: \"cannon\", at: ({}, 9)), // {n}\n", 4 + 3 * n)).collect();
    for seed in 0..40 {
        let source = Source::new("a.ron", &format!("(buildings: [\n{entries}])"));
        let rng = &mut maps::seeded(seed);
        let mut document = Document::copy_of(&source, &rules).unwrap();
        let mut places: Vec<_> = document.layout().buildings.iter().map(|it| Some(it.at)).collect();
        for _ in 0..8 {
            let mut layout = Layout::clone(document.layout());
            let selection = places.iter().flatten().copied().filter(|_| rng.random_bool(0.3)).collect();
            let (x, y) = (rng.random_range(-1..=1) * 3, rng.random_range(-1..=1) * 3);
            let is_deleted = rng.random_bool(0.3);
            let moved = layout.copy(&selection).mapped(&rules, |it| it.offset(x, y));
            if is_deleted {
                layout.delete(&selection);
            } else if let Ok(changed) = layout.replaced(&selection, &moved, &rules) {
                layout = changed;
            } else {
                continue;
            }
            for place in places.iter_mut().filter(|place| place.is_some_and(|it| selection.contains(&it))) {
                *place = place.filter(|_| !is_deleted).map(|it| it.offset(x, y));
            }
            document.change(layout, false);
        }
        let line = |(n, place): (usize, &Option<Tile>)| match place {
            Some(at) => format!("(kind: \"cannon\", at: {at}), // {n}\n"),
            None => format!("// {n}\n"),
        };
        let expected: String = places.iter().enumerate().map(line).collect();
        assert_eq!(
            document.draft().level().unwrap().source.text(),
            format!("(buildings: [\n{expected}])"),
            "seed {seed}"
        );
    }
}

#[test]
fn recovered_work_does_not_replace_a_newer_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let rules = Rules::built_in();
    let path = folder.path().join("a.ron");
    fs::write(&path, TEXT).unwrap();
    let work = TEXT.replace("The top", "Mine");
    let copy = Source::new("copy.ron", &(Document::open(Some(path.clone()), &rules).unwrap().stamp() + &work));
    for (on_disk, expected) in [(TEXT.to_owned(), work), (format!("{TEXT}// newer"), format!("{TEXT}// newer"))] {
        fs::write(&path, &on_disk).unwrap();
        let mut document = Document::open(Some(path.clone()), &rules).unwrap();
        document.recover(&copy, &rules).unwrap();
        assert_eq!(document.save(&path, false).is_ok(), on_disk == TEXT);
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    }
}
