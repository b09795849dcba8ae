//! The editor's right panel: the level's settings and army, its fields, and its analysis.

use std::sync::Arc;

use bevy_egui::egui::*;

use super::{Editor, EditorIo, analyst::News, findings::analysis_tab, squads};
use crate::{
    analysis::Heat,
    game::{hud::theme, overlay::Fill},
    lattice::{MAX_SIDE, Point, WallCost},
    level::{Layout as LevelLayout, MAX_TITLE, Placed},
    rules::{Grade, Ticks},
    source::shown,
};

/// In bytes.
const LONGEST_EDITED: usize = 4_000;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Level,
    Fields,
    Analysis,
}

#[derive(Default)]
pub(super) struct Inspector {
    tab: Tab,
    pub shows_routes: bool,
    pub shows_zone: bool,
    pub heat: Option<Heat>,
    /// The heat map that the overlay has been given.
    shown_heat: Option<Arc<crate::lattice::Grid<Point, f32>>>,
    /// The widget and the revision of the latest change, so that typing a word is one step to undo.
    last_edit: Option<(Id, u64)>,
}

impl Inspector {
    pub fn show_fields(&mut self) {
        self.tab = Tab::Fields;
    }

    pub fn is_on_fields(&self) -> bool {
        self.tab == Tab::Fields
    }
}

pub(super) fn panel(ui: &mut Ui, editor: &mut Editor, io: &mut EditorIo) {
    let news = editor.analyst.news();
    Panel::right("inspector").frame(theme::panel()).exact_size(312.0).resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            let tabs = [(Tab::Level, "Level"), (Tab::Fields, "Fields"), (Tab::Analysis, "Analysis")];
            tabs.into_iter().for_each(|(tab, name)| _ = ui.selectable_value(&mut editor.inspector.tab, tab, name));
            if let Some(verdict) = &news.verdict {
                let stars = format!("{:.1} stars", verdict.findings.mean_stars.mean);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.colored_label(theme::GOLD, stars).on_hover_text("A careless attacker's mean")
                });
            }
        });
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match editor.inspector.tab {
            Tab::Level => level_tab(ui, editor, io, &news),
            Tab::Fields => fields_tab(ui, editor, io),
            Tab::Analysis => analysis_tab(ui, editor, io, &news),
        });
    });
    let Editor { inspector, overlay, .. } = editor;
    inspector.heat.take_if(|_| overlay.layers.fill != Fill::Amounts);
    let wanted =
        inspector.heat.zip(news.verdict).map(|(heat, verdict)| (verdict.heats[heat as usize].clone(), heat.unit()));
    if wanted.as_ref().map(|(grid, _)| Arc::as_ptr(grid)) != inspector.shown_heat.as_ref().map(Arc::as_ptr) {
        inspector.shown_heat = wanted.as_ref().map(|(grid, _)| grid.clone());
        overlay.set_amounts(wanted);
    }
}

fn level_tab(ui: &mut Ui, editor: &mut Editor, io: &mut EditorIo, news: &News) {
    let old = editor.document.layout().clone();
    let rules = editor.document.rules().clone();
    let mut layout = LevelLayout::clone(&old);
    let mut size = old.size;
    let mut border = old.border;
    Grid::new("settings").num_columns(2).show(ui, |ui| {
        ui.label("Name");
        text_box(ui, &mut layout.name, 1);
        ui.end_row();
        ui.label("Hint");
        text_box(ui, &mut layout.hint, 2);
        ui.end_row();
        ui.label("Size");
        ui.horizontal(|ui| {
            for (label, value, range) in [
                ("", &mut size.width, 1..=MAX_SIDE),
                ("by", &mut size.height, 1..=MAX_SIDE),
                ("border", &mut border, 0..=MAX_SIDE / 2),
            ] {
                if !label.is_empty() {
                    ui.label(label);
                }
                ui.add(DragValue::new(value).range(range).speed(0.2).update_while_editing(false));
            }
        });
        ui.end_row();
        ui.label("Time limit");
        let mut seconds = layout.time_limit.seconds();
        ui.add(DragValue::new(&mut seconds).range(1.0..=LevelLayout::LONGEST_TIME_LIMIT.seconds()).suffix(" s"));
        layout.time_limit = Ticks::from_seconds(seconds);
        ui.end_row();
        ui.label("Wall cost");
        ui.horizontal(|ui| {
            let mut by_level = layout.wall_cost.is_none();
            let mut cost = layout.wall_cost.unwrap_or(rules.wall_cost[Grade::default()]).get();
            ui.checkbox(&mut by_level, "By level");
            ui.add_enabled(!by_level, DragValue::new(&mut cost).range(WallCost::RANGE));
            layout.wall_cost = WallCost::new(cost).filter(|_| !by_level);
        });
    });
    let is_selected =
        |placed: &&mut Placed| editor.toolbox.selection.len() == 1 && editor.toolbox.selection.contains(&placed.at);
    if let Some(placed) = layout.buildings.iter_mut().find(is_selected).filter(|it| rules[it.kind].trap().is_none()) {
        theme::section(ui, &format!("Garrison of the {}", rules[placed.kind].label.noun()));
        squads::garrison(ui, &mut placed.garrison, &rules);
    }
    theme::section(ui, "Army");
    squads::army(ui, &mut layout.army, &rules);
    if (size, border) != (old.size, old.border) {
        match layout.resized(size, border, &rules) {
            Ok(resized) => layout = resized,
            Err(_) => io.outbox.say("Something would be left in the border or off the map: move it first"),
        }
    }
    let widget = ui.ctx().dragged_id().or(ui.memory(|memory| memory.focused()));
    let continuing = widget.is_some_and(|id| editor.inspector.last_edit == Some((id, editor.document.revision())));
    if editor.document.change(layout, continuing) {
        editor.inspector.last_edit = widget.map(|id| (id, editor.document.revision()));
    }
    if !news.warnings.is_empty() {
        theme::section(ui, "Warnings");
        news.warnings.iter().take(12).for_each(|warning| _ = ui.label(format!("• {warning}")));
    }
}

/// Laying out megabytes of text in every frame would freeze the window, so such a text is only shown in part.
fn text_box(ui: &mut Ui, text: &mut String, rows: usize) {
    if text.len() > LONGEST_EDITED {
        ui.add(Label::new(shown(text, MAX_TITLE)).truncate()).on_hover_text("Too long to edit here");
        return;
    }
    let editor = if rows == 1 { TextEdit::singleline(text) } else { TextEdit::multiline(text).desired_rows(rows) };
    ui.add(editor.desired_width(f32::INFINITY));
}

fn fields_tab(ui: &mut Ui, editor: &mut Editor, io: &mut EditorIo) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut editor.inspector.shows_routes, "Routes from the edge");
        ui.checkbox(&mut editor.inspector.shows_zone, "No-deploy");
    });
    editor.with_subject(&ui.ctx().clone(), io.rules.wall_cost, |overlay, subject, _| {
        overlay.layer_panel(ui, subject);
        overlay.tools_panel(ui, subject, &mut io.outbox);
        theme::section(ui, "Point");
        overlay.probe_panel(ui, subject);
    });
}
