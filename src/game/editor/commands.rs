//! The editor's commands, each with its key and, for most, its button.

use std::sync::Arc;

use bevy_egui::egui::*;

use super::{Editor, EditorIo, toolbox::Tool};
use crate::{
    game::{
        hud::{
            presses, shortcut,
            theme::{self, Tone},
        },
        messages::{Go, LevelChoice, Menu, RaidRequest},
        overlay::Layers,
    },
    lattice::Obstacle,
    level::{Clip, Misfit, Symmetry, Turn},
    rules::Grade,
};

#[derive(Clone, PartialEq)]
pub enum Command {
    Save,
    SaveAs,
    Open,
    New,
    Leave,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Delete,
    SelectAll,
    Cancel,
    Turn(Turn),
    Nudge(i32, i32),
    SetGrade(Grade),
    Regrade(i32),
    Take(Tool),
    /// What the brush, the line and the rectangle draw: an obstacle, or else wall.
    DrawIn(Option<Obstacle>),
    NextSymmetry,
    ToggleField,
    Playtest,
}

pub(super) const SYMMETRIES: [(Symmetry, &str); 4] =
    [(Symmetry::Off, "Off"), (Symmetry::X, "X"), (Symmetry::Y, "Y"), (Symmetry::Both, "Both")];

pub(super) fn keys(ctx: &Context, editor: &mut Editor, io: &mut EditorIo) {
    use Command::*;
    let with_shift = [(Key::S, SaveAs), (Key::Z, Redo)];
    let with_control = [
        (Key::S, Save),
        (Key::O, Open),
        (Key::N, New),
        (Key::Z, Undo),
        (Key::Y, Redo),
        (Key::X, Cut),
        (Key::C, Copy),
        (Key::V, Paste),
        (Key::A, SelectAll),
    ];
    let plain = [
        (Key::Delete, Delete),
        (Key::Backspace, Delete),
        (Key::Escape, Cancel),
        (Key::X, Turn(crate::level::Turn::FlipX)),
        (Key::Y, Turn(crate::level::Turn::FlipY)),
        (Key::R, Turn(crate::level::Turn::Quarter)),
        (Key::ArrowLeft, Nudge(-1, 0)),
        (Key::ArrowRight, Nudge(1, 0)),
        (Key::ArrowUp, Nudge(0, -1)),
        (Key::ArrowDown, Nudge(0, 1)),
        (Key::Minus, Regrade(-1)),
        (Key::Plus, Regrade(1)),
        (Key::Equals, Regrade(1)),
        (Key::Q, Take(Tool::Select)),
        (Key::E, Take(Tool::Erase)),
        (Key::B, Take(Tool::Brush)),
        (Key::L, Take(Tool::Line)),
        (Key::O, Take(Tool::Rectangle)),
        (Key::Z, Take(Tool::Zone)),
        (Key::T, DrawIn(editor.toolbox.next_obstacle())),
        (Key::M, NextSymmetry),
        (Key::F, ToggleField),
        (Key::P, Playtest),
        (Key::F5, Playtest),
    ];
    let grades = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5].into_iter().zip(Grade::ALL.map(SetGrade));
    let plain: Vec<_> = plain.into_iter().chain(grades).collect();
    for (modifiers, key) in presses(ctx) {
        let tables: &[&[_]] = match (modifiers.command, modifiers.shift) {
            (true, true) => &[&with_shift, &with_control],
            (true, false) => &[&with_control],
            (false, _) => &[&plain],
        };
        if let Some((_, command)) = tables.iter().copied().flatten().find(|(bound, _)| *bound == key) {
            editor.run(command.clone(), io);
        }
    }
}

impl Editor {
    pub fn run(&mut self, command: Command, io: &mut EditorIo) {
        // Undoing in mid-stroke would have the rest of the stroke replace an older change.
        let is_allowed = !self.toolbox.is_dragging() || command == Command::Cancel;
        if let Some(Err(misfit)) = is_allowed.then(|| self.try_run(command, io)) {
            io.outbox.say(misfit);
        }
    }

    fn try_run(&mut self, command: Command, io: &mut EditorIo) -> Result<(), Misfit> {
        let Self { document, files, toolbox, overlay, inspector, .. } = self;
        let rules = document.rules().clone();
        match command {
            Command::Save => files.save(document, io),
            Command::SaveAs => files.save_as(document),
            Command::Open => files.open(),
            Command::New => io.outbox.go(Go::Edit(None)),
            Command::Leave => io.outbox.go(Go::Menu(Menu::Title)),
            Command::Undo | Command::Redo => {
                if command == Command::Undo {
                    document.undo()
                } else {
                    document.redo()
                }
                toolbox.selection.clear();
                toolbox.follow_rules(document);
            }
            Command::Cut | Command::Copy if toolbox.selection.is_empty() => {}
            Command::Cut | Command::Copy => {
                let pieces = if command == Command::Cut {
                    toolbox.delete(document)
                } else {
                    document.layout().copy(&toolbox.selection)
                };
                io.clipboard.put(&pieces.to_ron(&rules));
            }
            Command::Paste => match Clip::parse(&io.clipboard.text().unwrap_or_default(), &rules) {
                Ok(clip) if clip.is_empty() => io.outbox.say("The clipboard holds no pieces"),
                Ok(clip) => toolbox.tool = Tool::Paste(clip),
                Err(error) => io.outbox.error(error),
            },
            Command::Delete => _ = toolbox.delete(document),
            Command::SelectAll => {
                (toolbox.tool, toolbox.selection) =
                    (Tool::Select, document.layout().select(document.layout().size.tiles(), &rules))
            }
            Command::Cancel => toolbox.cancel(),
            Command::Turn(turn) => toolbox.turn(turn, document)?,
            Command::Nudge(x, y) => toolbox.reshape(document, |clip| clip.mapped(&rules, |tile| tile.offset(x, y)))?,
            Command::SetGrade(grade) => toolbox.set_grade(grade, document)?,
            Command::Regrade(steps) => {
                toolbox.grade = Grade::clamped(toolbox.grade.number() + steps);
                toolbox.reshape(document, |clip| clip.regraded(steps))?;
            }
            Command::Take(tool) => {
                toolbox.selection.retain(|_| tool == Tool::Select);
                toolbox.tool = tool;
            }
            Command::DrawIn(obstacle) => {
                toolbox.obstacle = obstacle;
                if !toolbox.tool.draws() {
                    toolbox.tool = Tool::Brush;
                }
            }
            Command::NextSymmetry => {
                toolbox.symmetry = SYMMETRIES[(toolbox.symmetry as usize + 1) % SYMMETRIES.len()].0
            }
            Command::ToggleField => {
                overlay.layers = if overlay.layers == Layers::NONE { Layers::USUAL } else { Layers::NONE };
                inspector.show_fields();
            }
            Command::Playtest => match document.draft().level() {
                Ok(level) => io.outbox.go(Go::Play(RaidRequest::of(LevelChoice::Draft(Arc::new(level))))),
                Err(error) => io.outbox.error(error),
            },
        }
        Ok(())
    }
}

pub(super) fn toolbar(ui: &mut Ui, editor: &mut Editor, io: &mut EditorIo) {
    let (can_undo, can_redo) = editor.document.can_travel();
    let has_selection = !editor.toolbox.selection.is_empty();
    let can_turn = has_selection || matches!(editor.toolbox.tool, Tool::Paste(_));
    let groups: [&[(&str, &str, bool, Command)]; 4] = [
        &[
            ("Menu", "Leave the editor", true, Command::Leave),
            ("New", &shortcut("N"), true, Command::New),
            ("Open", &shortcut("O"), true, Command::Open),
            ("Save", &shortcut("S"), true, Command::Save),
            ("Save as", &shortcut("Shift S"), true, Command::SaveAs),
        ],
        &[
            ("Undo", &shortcut("Z"), can_undo, Command::Undo),
            ("Redo", &shortcut(if cfg!(target_os = "macos") { "Shift Z" } else { "Y" }), can_redo, Command::Redo),
        ],
        &[
            ("Copy", &shortcut("C"), has_selection, Command::Copy),
            ("Paste", &shortcut("V"), true, Command::Paste),
            ("Delete", "Delete", has_selection, Command::Delete),
        ],
        &[
            ("Flip X", "X", can_turn, Command::Turn(Turn::FlipX)),
            ("Flip Y", "Y", can_turn, Command::Turn(Turn::FlipY)),
            ("Rotate", "R", can_turn, Command::Turn(Turn::Quarter)),
        ],
    ];
    Panel::top("toolbar").frame(theme::panel()).resizable(false).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if theme::sized_button(ui, "Playtest (P)", Tone::Go, vec2(130.0, 32.0)).clicked() {
                editor.run(Command::Playtest, io);
            }
            let row = Layout::left_to_right(Align::Center).with_main_wrap(true);
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 32.0), row, |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for group in groups {
                    for (label, tip, is_enabled, command) in group {
                        if ui.add_enabled(*is_enabled, Button::new(*label)).on_hover_text(*tip).clicked() {
                            editor.run(command.clone(), io);
                        }
                    }
                    ui.add_space(10.0);
                }
                ui.checkbox(&mut editor.view.flat, "Top-down").on_hover_text("V");
            });
        });
    });
}
