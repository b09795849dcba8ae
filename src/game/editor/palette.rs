//! The tools and the things to build.

use bevy_egui::egui::*;

use super::{
    Editor, EditorIo,
    commands::{Command, SYMMETRIES},
    toolbox::Tool,
};
use crate::{
    game::{
        hud::{theme, widgets},
        scene::Art,
    },
    lattice::Obstacle,
};

const TILE: Vec2 = vec2(58.0, 58.0);

pub(super) fn panel(ui: &mut Ui, editor: &mut Editor, art: &mut Art, io: &mut EditorIo) {
    Panel::left("palette").frame(theme::panel()).exact_size(212.0).resizable(false).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            let mut command = None;
            let mut tools = |ui: &mut Ui, tools: &[(Tool, &str, &str)]| {
                ui.columns(tools.len(), |columns| {
                    for (ui, (tool, name, key)) in columns.iter_mut().zip(tools) {
                        let button = Button::new(*name).selected(editor.toolbox.tool == *tool);
                        if ui.add_sized([ui.available_width(), 26.0], button).on_hover_text(*key).clicked() {
                            command = Some(Command::Take(tool.clone()));
                        }
                    }
                });
            };
            tools(
                ui,
                &[
                    (Tool::Select, "Select", "Q: click, drag a box, or drag what is selected"),
                    (Tool::Erase, "Erase", "E"),
                    (Tool::Zone, "Zone", "Z: drag a box to which deployment is limited"),
                ],
            );
            let mut obstacle = editor.toolbox.obstacle;
            ui.columns(3, |columns| {
                let choices = [(None, "Wall"), (Some(Obstacle::Rock), "Rock"), (Some(Obstacle::Water), "Water")];
                for (ui, (choice, name)) in columns.iter_mut().zip(choices) {
                    let button = Button::selectable(obstacle == choice, name);
                    if ui.add_sized([ui.available_width(), 24.0], button).on_hover_text("T").clicked() {
                        obstacle = choice;
                    }
                }
            });
            tools(ui, &[(Tool::Brush, "Brush", "B"), (Tool::Line, "Line", "L"), (Tool::Rectangle, "Rect", "O")]);
            if obstacle != editor.toolbox.obstacle {
                command = Some(Command::DrawIn(obstacle));
            }
            ui.add_space(4.0);
            let mut grade = editor.toolbox.grade;
            if widgets::grade_picker(ui, &mut grade) {
                command = Some(Command::SetGrade(grade));
            }
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().button_padding.x = 5.0;
                ui.label("Mirror ").on_hover_text("M: draws, moves and erases on both sides of the map's middle");
                SYMMETRIES
                    .into_iter()
                    .for_each(|(symmetry, name)| _ = ui.selectable_value(&mut editor.toolbox.symmetry, symmetry, name));
            });
            theme::section(ui, "Buildings and traps");
            let rules = editor.document.rules().clone();
            ui.horizontal_wrapped(|ui| {
                for (kind, rule) in rules.buildings() {
                    let (rect, response) = ui.allocate_exact_size(TILE, Sense::CLICK);
                    let is_held = editor.toolbox.tool == Tool::Build(kind);
                    let fill = if is_held || response.hovered() {
                        Color32::from_rgb(126, 196, 78)
                    } else {
                        Color32::from_rgb(84, 132, 74)
                    };
                    ui.painter().rect(
                        rect,
                        8.0,
                        fill,
                        if is_held { (3.0, theme::GOLD) } else { (1.5, theme::OUTLINE) },
                        StrokeKind::Inside,
                    );
                    art.miniature(&ui.painter().with_clip_rect(rect), rule, editor.toolbox.grade, rect.shrink(2.0));
                    if response.on_hover_text(format!("{}, {1} by {1} tiles", rule.label.title(), rule.size)).clicked()
                    {
                        command = Some(Command::Take(Tool::Build(kind)));
                    }
                }
            });
            if let Some(command) = command {
                editor.run(command, io);
            }
        });
    });
}
