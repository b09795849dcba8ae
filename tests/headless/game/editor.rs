//! The editor's commands, and the ways out of it.

use std::{fs, path::PathBuf, time::Duration};

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use flowraid::{
    game::parts::{Clipboard, Command, Editor, EditorIo, Go, KeepSolution, Menu, Playback, Screen},
    lattice::Point,
    level::RuleBook,
    raid::Order,
    replay::{Replay, check_level},
    source::Source,
};

use super::Game;

const TEXT: &str = "(\n    buildings: [\n        (kind: \"town_hall\", at: (8, 8)), // the prize\n    ],\n)\n";

impl Game {
    fn editing() -> (Self, PathBuf) {
        let mut game = Self::new();
        let path = game.folder.path().join("a.ron");
        fs::write(&path, TEXT).unwrap();
        game.go(Go::Edit(Some(path.clone())));
        (game, path)
    }

    fn run(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            let run = move |mut editor: ResMut<Editor>, mut io: EditorIo| editor.run(command.clone(), &mut io);
            self.app.world_mut().run_system_once(run).unwrap();
            self.app.update();
        }
    }
}

#[test]
fn commands_change_save_and_undo_across_a_playtest() {
    let (mut game, path) = Game::editing();
    game.run([Command::SelectAll, Command::Nudge(1, 0), Command::Nudge(0, 2), Command::Save]);
    assert_eq!(fs::read_to_string(&path).unwrap(), TEXT.replace("(8, 8)", "(9, 10)"));
    game.run([Command::Regrade(2), Command::Playtest]);
    assert_eq!(game.screen(), Screen::Raid);
    game.go(Go::Back(Menu::Title));
    assert_eq!(game.screen(), Screen::Editor);
    game.run([Command::Undo, Command::Undo, Command::Undo, Command::Save, Command::Leave]);
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), game.screen()), (TEXT, Screen::Menu(Menu::Title)));
    assert!(game.files("recovery").is_empty());
}

#[test]
fn no_way_out_loses_unsaved_work() {
    let (mut game, path) = Game::editing();
    game.run([Command::SelectAll, Command::Nudge(3, 0)]);
    for way_out in [Go::Menu(Menu::Title), Go::Edit(None), Go::Open(path.clone()), Go::Quit] {
        game.go(way_out);
        assert_eq!((game.screen(), game.app.should_exit()), (Screen::Editor, None));
        assert!(game.app.world().resource::<Editor>().document.has_unsaved_changes());
    }
    game.quit_abruptly();
    assert!(fs::read_to_string(&game.files("recovery")[0]).unwrap().contains("(11, 8)"));
    assert_eq!(fs::read_to_string(&path).unwrap(), TEXT);
}

#[test]
fn the_clipboard_holds_ron_and_outlives_the_level() {
    let (mut game, _) = Game::editing();
    game.run([Command::SelectAll, Command::Copy, Command::New]);
    let text = game.app.world_mut().run_system_once(|mut clipboard: Clipboard| clipboard.text()).unwrap();
    assert_eq!(text.unwrap(), TEXT.replace(" // the prize", ""));
}

#[test]
fn a_won_playtest_is_kept_as_the_solution() {
    let (mut game, path) = Game::editing();
    game.run([Command::Playtest]);
    let mut playback = game.app.world_mut().resource_mut::<Playback>();
    let squad = playback.raid().level().layout.army[0];
    playback.give(Order::Deploy(squad, Point::new(4, 4))).unwrap();
    (0..200).for_each(|_| playback.advance(0.2));
    let plan = Replay::of(playback.raid()).to_plan().unwrap();
    game.app.world_mut().write_message(KeepSolution(plan));
    game.go(Go::Back(Menu::Title));
    game.run([Command::Save]);
    let (level, warnings) = check_level(&Source::read(&path).unwrap(), &RuleBook::default()).unwrap();
    assert_eq!((level.layout.solution.len(), warnings.to_string().as_str()), (1, ""));
}

#[test]
fn saving_the_rules_that_a_level_names_reaches_the_editor() {
    let (mut game, path) = Game::editing();
    let rules = path.with_file_name("my.rules.ron");
    fs::write(&rules, "(extends: built_in)").unwrap();
    fs::write(&path, TEXT.replace("buildings", "rules: \"my.rules.ron\", buildings")).unwrap();
    game.go(Go::Edit(Some(path)));
    fs::write(&rules, "(extends: built_in, walls: (cost: 7))").unwrap();
    let has_arrived = |_| {
        std::thread::sleep(Duration::from_millis(20));
        game.app.update();
        game.app.world().resource::<Editor>().document.rules().wall_cost.0[0].get() == 7
    };
    assert!((0..1_000).any(has_arrived));
}

#[test]
fn a_file_that_does_not_load_waits_on_its_own_screen() {
    let (mut game, path) = Game::editing();
    fs::write(&path, "(buildings: [").unwrap();
    game.go(Go::Edit(Some(path)));
    assert_eq!(game.screen(), Screen::Broken);
}
