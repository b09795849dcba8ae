//! The editor's commands, each with its key and, for most, its button.

use std::sync::Arc;

use bevy_egui::egui::*;

use super::{Editor, tools::Tool};
use crate::{
    game::{
        hud::{
            presses,
            theme::{self, Tone},
        },
        overlay::Layers,
        play::{Quarry, Request},
        shell::{Go, Shell},
    },
    level::{Misfit, Symmetry, Turn},
    rules::Grade,
};

#[derive(Clone, PartialEq)]
pub(super) enum Command {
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
    NextSymmetry,
    ToggleField,
    Playtest,
}

pub(super) const SYMMETRIES: [(Symmetry, &str); 4] =
    [(Symmetry::Off, "Off"), (Symmetry::X, "X"), (Symmetry::Y, "Y"), (Symmetry::Both, "Both")];

pub(super) fn keys(ctx: &Context, editor: &mut Editor, shell: &mut Shell) {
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
            editor.run(command.clone(), shell);
        }
    }
}

impl Editor {
    pub(super) fn run(&mut self, command: Command, shell: &mut Shell) {
        // Undoing in mid-stroke would have the rest of the stroke replace an older change.
        let is_allowed = !self.bench.is_dragging() || command == Command::Cancel;
        if let Some(Err(misfit)) = is_allowed.then(|| self.try_run(command, shell)) {
            shell.notices.say(misfit);
        }
    }

    fn try_run(&mut self, command: Command, shell: &mut Shell) -> Result<(), Misfit> {
        let Self { document, files, bench, overlay, inspector, .. } = self;
        let rules = document.rules().clone();
        match command {
            Command::Save => files.save(document, shell),
            Command::SaveAs => files.save_as(document),
            Command::Open => files.open(),
            Command::New => shell.go(Go::Edit(None)),
            Command::Leave => shell.go(Go::Title),
            Command::Undo | Command::Redo => {
                if command == Command::Undo {
                    document.undo()
                } else {
                    document.redo()
                }
                bench.selection.clear();
                if !Arc::ptr_eq(&rules, document.rules()) {
                    *bench = Default::default();
                }
            }
            Command::Cut => {
                bench.copy(document);
                bench.delete(document);
            }
            Command::Copy => bench.copy(document),
            Command::Paste => bench.paste(),
            Command::Delete => bench.delete(document),
            Command::SelectAll => {
                (bench.tool, bench.selection) =
                    (Tool::Select, document.layout().select(document.layout().size.tiles(), &rules))
            }
            Command::Cancel => bench.cancel(),
            Command::Turn(turn) => bench.turn(turn, document)?,
            Command::Nudge(x, y) => bench.reshape(document, |clip| clip.mapped(&rules, |tile| tile.offset(x, y)))?,
            Command::SetGrade(grade) => bench.set_grade(grade, document)?,
            Command::Regrade(steps) => {
                bench.grade = Grade::clamped(bench.grade.number() + steps);
                bench.reshape(document, |clip| clip.regraded(steps))?;
            }
            Command::Take(tool) => {
                bench.selection.retain(|_| tool == Tool::Select);
                bench.tool = tool;
            }
            Command::NextSymmetry => bench.symmetry = SYMMETRIES[(bench.symmetry as usize + 1) % SYMMETRIES.len()].0,
            Command::ToggleField => {
                overlay.layers = if overlay.layers == Layers::NONE { Layers::USUAL } else { Layers::NONE };
                inspector.show_fields();
            }
            Command::Playtest => match document
                .draft()
                .level()
                .and_then(|level| Request::of(Quarry::Draft(Arc::new(level))).start(shell))
            {
                Ok(session) => shell.go(Go::Session(session)),
                Err(error) => shell.notices.error(&error),
            },
        }
        Ok(())
    }
}

pub(super) fn toolbar(ui: &mut Ui, editor: &mut Editor, shell: &mut Shell) {
    let (can_undo, can_redo) = editor.document.can_travel();
    let has_selection = !editor.bench.selection.is_empty();
    let can_turn = has_selection || matches!(editor.bench.tool, Tool::Paste(_));
    let groups: [&[(&str, &str, bool, Command)]; 4] = [
        &[
            ("Menu", "Leave the editor", true, Command::Leave),
            ("New", "Ctrl N", true, Command::New),
            ("Open", "Ctrl O", true, Command::Open),
            ("Save", "Ctrl S", true, Command::Save),
            ("Save as", "Ctrl Shift S", true, Command::SaveAs),
        ],
        &[("Undo", "Ctrl Z", can_undo, Command::Undo), ("Redo", "Ctrl Y", can_redo, Command::Redo)],
        &[
            ("Copy", "Ctrl C", has_selection, Command::Copy),
            ("Paste", "Ctrl V", true, Command::Paste),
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
                editor.run(Command::Playtest, shell);
            }
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 32.0), Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for group in groups {
                    for (label, tip, is_enabled, command) in group {
                        if ui.add_enabled(*is_enabled, Button::new(*label)).on_hover_text(*tip).clicked() {
                            editor.run(command.clone(), shell);
                        }
                    }
                    ui.add_space(10.0);
                }
                ui.checkbox(&mut editor.view.flat, "Top-down").on_hover_text("V");
            });
        });
    });
}
