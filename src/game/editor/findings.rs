//! The editor's Analysis tab.

use bevy_egui::egui::*;

use super::{
    Editor, EditorIo,
    analyst::{News, RAIDS, Verdict},
};
use crate::{
    analysis::{Estimate, Heat},
    game::{
        hud::theme::{self, Tone},
        messages::Go,
        overlay::Fill,
    },
};

pub(super) fn analysis_tab(ui: &mut Ui, editor: &mut Editor, io: &mut EditorIo, news: &News) {
    ui.checkbox(&mut editor.analyst.is_on, "Raid the level after each change");
    let Some(Verdict { findings, .. }) = news.verdict.as_deref() else {
        let waiting = if editor.analyst.is_on { "Raiding.." } else { "" };
        ui.weak(news.error.as_ref().map_or(waiting.into(), ToString::to_string));
        return;
    };
    theme::section(ui, if news.is_done { "The best attack found" } else { "The best attack found so far" });
    match &news.best {
        Some(best) => {
            let results = best.results;
            ui.colored_label(
                theme::GOLD,
                format!("{:.2} stars and {:.0}% destroyed", results.stars, results.destruction),
            );
            ui.label(format!("Three stars on {} of {} fresh seeds", results.three_stars, results.seeds));
            if results.three_stars == 0 {
                ui.weak(results.caveat());
            }
            let size = vec2((ui.available_width() - 7.0) / 2.0, 34.0);
            ui.horizontal(|ui| {
                if theme::sized_button(ui, "Watch it", Tone::Plain, size).clicked() {
                    io.outbox.go(Go::watch(best.replay.clone()));
                }
                if results.three_stars > 0 && theme::sized_button(ui, "Keep as solution", Tone::Plain, size).clicked() {
                    io.outbox.keep_solution(best.plan.clone());
                }
            });
        }
        None => _ = ui.weak("Searching.."),
    }
    theme::section(ui, "A careless attacker");
    ui.add(
        ProgressBar::new(findings.raids as f32 / RAIDS as f32)
            .text(format!("{} of {RAIDS} raids", findings.raids))
            .corner_radius(6),
    );
    let before = editor.analyst.previous.as_ref();
    Grid::new("means").show(ui, |ui| {
        estimate(ui, "Stars", findings.mean_stars, before.map(|it| it.mean_stars), 2);
        estimate(ui, "Destroyed, %", findings.destruction, before.map(|it| it.destruction), 1);
    });
    for (stars, percent) in findings.star_percent.iter().enumerate() {
        let label = format!("{stars} star{}: {:.0}%", if stars == 1 { "" } else { "s" }, percent.mean);
        ui.add(
            ProgressBar::new(percent.mean as f32 / 100.0)
                .text(label)
                .desired_height(17.0)
                .corner_radius(4)
                .fill(Color32::from_rgb(170, 120, 20)),
        );
    }
    theme::section(ui, "Heat map");
    ui.horizontal(|ui| {
        for (heat, name) in [None].into_iter().chain(Heat::ALL.map(Some)).zip(["Off", "Traffic", "Deaths", "Breaches"])
        {
            if ui.selectable_value(&mut editor.inspector.heat, heat, name).changed() {
                editor.overlay.layers.fill = if heat.is_some() { Fill::Amounts } else { Fill::None };
            }
        }
    });
    if editor.inspector.heat.is_some() {
        editor.overlay.legend(ui);
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    theme::section(ui, "Weak points");
    ui.label(findings.verdict_on_sides()).on_hover_text("As seen in the top-down view");
    findings
        .breached_walls
        .iter()
        .take(3)
        .for_each(|it| _ = ui.label(format!("The wall at {:?} falls in {:.0}% of raids.", it.at, it.percent)));
    for idle in findings.idle_defences.iter().take(4) {
        ui.label(format!("The {} at {:?} hardly fires.", idle.kind.replace('_', " "), idle.at));
    }
}

/// A row with a mean, its margin, and the change since the previous layout, coloured if it is beyond chance.
fn estimate(ui: &mut Ui, name: &str, now: Estimate, before: Option<Estimate>, places: usize) {
    ui.label(name);
    ui.colored_label(
        theme::GOLD,
        format!("{:.places$} ± {:.places$}", now.mean, (now.high - now.mean).max(now.mean - now.low)),
    );
    if let Some(before) = before {
        let colour = if now.high < before.low {
            theme::GOOD
        } else if now.low > before.high {
            theme::BAD
        } else {
            theme::FAINT
        };
        ui.colored_label(colour, format!("{:+.places$}", now.mean - before.mean))
            .on_hover_text("Since the previous layout; green is harder to raid");
    }
    ui.end_row();
}
