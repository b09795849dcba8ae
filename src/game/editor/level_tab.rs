//! The editor's Level tab: every key of the file that is not drawn on the map.

use bevy_egui::egui::*;

use super::{Editor, EditorIo, analyst::News, solution, squads};
use crate::{
    game::hud::theme,
    lattice::{MAX_SIDE, Size, WallCost},
    level::{Anchor, Layout, MAX_HOUSING, MAX_TITLE, Placed, housing_of},
    rules::{Grade, Rules, Ticks},
    source::shown,
};

/// In bytes.
const LONGEST_EDITED: usize = 4_000;

#[derive(Default)]
pub(super) struct LevelTab {
    anchor: Anchor,
    /// The widget and the revision of the latest change, so that typing a word is one step to undo.
    last_edit: Option<(Id, u64)>,
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, io: &mut EditorIo, news: &News) {
    let Editor { document, toolbox, files, inspector, .. } = editor;
    let tab = &mut inspector.level_tab;
    let old = document.layout().clone();
    let rules = document.rules().clone();
    let mut layout = Layout::clone(&old);
    let mut size = old.size;
    let mut border = old.border;
    let mut drops_rules = false;
    Grid::new("settings").num_columns(2).show(ui, |ui| {
        text_row(ui, "Name", &mut layout.name, 1);
        text_row(ui, "Hint", &mut layout.hint, 2);
        row(ui, "Size", |ui| size_row(ui, &mut size, &mut border, &mut tab.anchor));
        row(ui, "Time limit", |ui| seconds(ui, &mut layout.time_limit));
        row(ui, "Wall cost", |ui| {
            let mut by_level = layout.wall_cost.is_none();
            let mut cost = layout.wall_cost.unwrap_or(rules.wall_cost[Grade::default()]).get();
            ui.checkbox(&mut by_level, "By level");
            ui.add_enabled(!by_level, DragValue::new(&mut cost).range(WallCost::RANGE));
            layout.wall_cost = WallCost::new(cost).filter(|_| !by_level);
        });
        row(ui, "Rules", |ui| {
            let name = if layout.rules.is_empty() { "Built in".into() } else { shown(&layout.rules, 22) };
            if ui.button(name).on_hover_text("Choose a rules file").clicked() {
                files.choose_rules();
            }
            drops_rules =
                !layout.rules.is_empty() && ui.small_button("×").on_hover_text("Use the built-in rules").clicked();
        });
    });
    let is_selected = |placed: &&mut Placed| toolbox.selection.len() == 1 && toolbox.selection.contains(&placed.at);
    if let Some(placed) = layout.buildings.iter_mut().find(is_selected).filter(|it| rules[it.kind].trap().is_none()) {
        theme::section(ui, &format!("Garrison of the {}", rules[placed.kind].label.noun()));
        squads::garrison(ui, &mut placed.garrison, &rules);
    }
    army_section(ui, &mut layout, &rules);
    theme::section(ui, "Solution");
    solution::panel(ui, &mut layout, document, news, io);
    zone_section(ui, &mut layout);
    campaign_section(ui, &mut layout, &rules);
    if !news.warnings.is_empty() {
        theme::section(ui, "Warnings");
        news.warnings.iter().take(12).for_each(|warning| _ = ui.label(format!("• {warning}")));
    }

    if (size, border) != (old.size, old.border) {
        match layout.resized(size, border, tab.anchor, &rules) {
            Ok(resized) => {
                layout = Layout { solution: solution::shifted(document, tab.anchor.shift(old.size, size)), ..resized };
                toolbox.selection.clear();
            }
            Err(_) => io.outbox.say("Something would be left in the border or off the map: move it first"),
        }
    }
    let widget = ui.ctx().dragged_id().or(ui.memory(|memory| memory.focused()));
    let continuing = widget.is_some_and(|id| tab.last_edit == Some((id, document.revision())));
    if document.change(layout, continuing) {
        tab.last_edit = widget.map(|id| (id, document.revision()));
    }
    if drops_rules {
        document.name_rules(None, &*io.rules).unwrap_or_else(|error| io.outbox.error(error));
    }
}

fn army_section(ui: &mut Ui, layout: &mut Layout, rules: &Rules) {
    let taken = housing_of(layout.army.iter().copied(), rules);
    theme::section(ui, &format!("Army, {taken} housing"));
    squads::army(ui, &mut layout.army, rules);
    ui.horizontal(|ui| {
        optional(ui, "The player may choose", &mut layout.housing, taken.clamp(1, MAX_HOUSING), housing)
    });
    if layout.housing.is_some() || !layout.roster.is_empty() {
        squads::roster(ui, &mut layout.roster, rules);
    }
}

fn zone_section(ui: &mut Ui, layout: &mut Layout) {
    if !layout.deploy.is_empty() {
        theme::section(ui, "Deployment zones");
    }
    let mut listed = 0;
    layout.deploy.retain(|area| {
        listed += 1;
        let is_removed = |ui: &mut Ui| {
            ui.label(format!("{} to {}", area.min, area.max));
            ui.small_button("×").on_hover_text("Remove").clicked()
        };
        listed > squads::MOST_ROWS || !ui.horizontal(is_removed).inner
    });
}

fn campaign_section(ui: &mut Ui, layout: &mut Layout, rules: &Rules) {
    theme::section(ui, "In a campaign");
    let taken = housing_of(layout.army.iter().copied(), rules).clamp(1, MAX_HOUSING);
    ui.horizontal(|ui| optional(ui, "Medal for time", &mut layout.par.time, Ticks::secs(60), seconds));
    ui.horizontal(|ui| optional(ui, "Medal for thrift", &mut layout.par.housing, taken, housing));
    Grid::new("campaign").num_columns(2).show(ui, |ui| {
        text_row(ui, "Chapter", &mut layout.chapter, 1);
        text_row(ui, "Ending", &mut layout.ending, 2);
    });
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(contents);
    ui.end_row();
}

/// A figure that can be left out. It starts as `first`.
fn optional<T: Copy>(ui: &mut Ui, label: &str, figure: &mut Option<T>, first: T, edit: fn(&mut Ui, &mut T)) {
    let mut is_given = figure.is_some();
    ui.checkbox(&mut is_given, label);
    *figure = is_given.then(|| figure.unwrap_or(first));
    if let Some(figure) = figure {
        edit(ui, figure);
    }
}

fn seconds(ui: &mut Ui, time: &mut Ticks) {
    let mut seconds = time.seconds();
    ui.add(DragValue::new(&mut seconds).range(1.0..=Layout::LONGEST_TIME_LIMIT.seconds()).suffix(" s"));
    *time = Ticks::from_seconds(seconds);
}

fn housing(ui: &mut Ui, housing: &mut u32) {
    ui.add(DragValue::new(housing).range(1..=MAX_HOUSING).suffix(" housing"));
}

fn size_row(ui: &mut Ui, size: &mut Size, border: &mut i32, anchor: &mut Anchor) {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.spacing_mut().interact_size.x = 30.0;
    let number = |ui: &mut Ui, value: &mut i32, range| {
        ui.add(DragValue::new(value).range(range).speed(0.2).update_while_editing(false))
    };
    number(ui, &mut size.width, 1..=MAX_SIDE);
    number(ui, &mut size.height, 1..=MAX_SIDE);
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(30.0), Sense::CLICK);
    for (x, y) in (0..3).flat_map(|y| (0..3).map(move |x| (x, y))) {
        let cell = Rect::from_min_size(rect.min + 10.0 * vec2(x as f32, y as f32), Vec2::splat(10.0));
        if response.clicked() && response.interact_pointer_pos().is_some_and(|at| cell.contains(at)) {
            *anchor = Anchor { x, y };
        }
        ui.painter().rect_filled(
            cell.shrink(1.0),
            2.0,
            if *anchor == (Anchor { x, y }) { theme::GOLD } else { theme::FAINT.gamma_multiply(0.5) },
        );
    }
    response.on_hover_text("The part of the map that stays put as it is resized, seen top-down");
    ui.label("border");
    number(ui, border, 0..=MAX_SIDE / 2);
}

fn text_row(ui: &mut Ui, label: &str, text: &mut String, rows: usize) {
    ui.label(label);
    text_box(ui, text, rows);
    ui.end_row();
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
