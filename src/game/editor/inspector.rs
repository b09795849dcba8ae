//! The editor's right panel: the level's settings and army, its fields, and its analysis.

use std::sync::Arc;

use bevy_egui::egui::*;

use super::{
    Editor, EditorIo,
    findings::analysis_tab,
    level_tab::{self, LevelTab},
};
use crate::{
    analysis::Heat,
    game::{hud::theme, overlay::Fill},
    lattice::Point,
};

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
    pub level_tab: LevelTab,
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
            Tab::Level => level_tab::show(ui, editor, io, &news),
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
