//! The log of what each change of the terrain did to the field.

use bevy_egui::egui::*;
use egui_plot::{Plot, Points};

use crate::{
    game::hud::theme,
    inspect::{Change, ChangeLog},
    rules::Ticks,
};

/// Returns the tick of a change that was clicked.
pub(super) fn section(ui: &mut Ui, log: &ChangeLog) -> Option<Ticks> {
    let changes = log.entries();
    if log.since().0 > 0 {
        ui.weak(format!("This raid is too large to rerun at once, so the log starts at tick {}.", log.since().0));
    }
    if changes.is_empty() {
        ui.weak("Each change of the terrain is listed here with what it did to this field.");
        return None;
    }
    let micros = |change: &Change| change.rebuild.as_secs_f64() * 1e6;
    let series = [("Points changed", false, theme::GOLD), ("Rebuild time, µs", true, theme::SKY)];
    for (name, is_time, colour) in series {
        let value = |change: &Change| if is_time { micros(change) } else { change.points as f64 };
        let points: Vec<_> = changes.iter().map(|it| [it.tick.seconds(), value(it)]).collect();
        let most = changes.iter().map(value).fold(0.0, f64::max);
        ui.label(RichText::new(format!("{name}, by second of the raid; at most {most:.0}")).small().color(colour));
        let plot = Plot::new(name).height(66.0).include_x(0.0).include_y(0.0).show_axes([true, false]).show_grid(false);
        let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
        plot.show(ui, |plot| plot.points(Points::new(name, points).stems(0.0f32).radius(1.8f32).color(colour)));
    }
    let mut wanted: Option<Ticks> = None;
    ScrollArea::vertical().id_salt("log").auto_shrink(false).min_scrolled_height(120.0).show_rows(
        ui,
        36.0,
        changes.len(),
        |ui, rows| {
            for change in rows.map(|row| &changes[changes.len() - 1 - row]) {
                let text = format!(
                    "{}\nTick {}: {} points changed, in {:.1} µs",
                    change.cause,
                    change.tick.0,
                    change.points,
                    micros(change)
                );
                let row = Button::new(RichText::new(text).small())
                    .frame_when_inactive(false)
                    .min_size(vec2(ui.available_width(), 36.0));
                wanted = wanted.or(ui
                    .add(row.wrap_mode(TextWrapMode::Extend))
                    .on_hover_text("Go to this change")
                    .clicked()
                    .then_some(change.tick));
            }
        },
    );
    wanted
}
