//! The stages of a run in a row, with the stars of those that are behind it.

use bevy_egui::egui::*;

use crate::{
    expedition::{Expedition, Report},
    game::{
        hud::theme,
        scene::{Art, icons},
    },
    level::MAX_TITLE,
    source::shown,
};

pub(super) fn road(ui: &mut Ui, run: &Expedition, width: f32, art: &mut Art) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, 46.0), Sense::hover());
    let stages = run.terms.stages.len();
    let at = |stage: usize| pos2(rect.left() + width * (stage as f32 + 0.5) / stages as f32, rect.top() + 16.0);
    ui.painter().line_segment([at(0), at(stages - 1)], (4.0, Color32::from_gray(70)));
    ui.painter().line_segment([at(0), at(run.stage().min(stages - 1))], (4.0, theme::GOLD));
    for stage in 0..stages {
        let report = run.reports().get(stage);
        let (fill, ink) = match report {
            Some(report) => (if report.stars > 0 { theme::GOLD } else { theme::BAD }, theme::OUTLINE),
            None if stage == run.stage() && run.fate().is_none() => (theme::TEXT, theme::OUTLINE),
            None => (Color32::from_gray(70), theme::FAINT),
        };
        if stage + 1 == stages {
            art.icon(ui.painter(), "fortress", at(stage) - vec2(0.0, 2.0), 38.0);
        } else {
            ui.painter().circle(at(stage), 13.0, fill, (2.0, theme::OUTLINE));
            ui.painter().text(at(stage), Align2::CENTER_CENTER, stage + 1, FontId::proportional(14.0), ink);
        }
        if let Some(report) = report {
            icons::stars(ui.painter(), art, at(stage) + vec2(0.0, 23.0), 14.0, report.stars.into());
            ui.interact(Rect::from_center_size(at(stage), Vec2::splat(40.0)), ui.id().with(stage), Sense::hover())
                .on_hover_text(summary(report));
        }
    }
}

pub(super) fn summary(report: &Report) -> String {
    let Report { destruction, loot, lost, .. } = report;
    format!("{}: {destruction}% destroyed, {loot} loot taken. Troops lost: {lost}.", shown(&report.base, MAX_TITLE))
}
