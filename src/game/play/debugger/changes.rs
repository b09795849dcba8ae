//! The log of what each change of the terrain did to the field and to the troops.

use std::cmp::Reverse;

use bevy_egui::egui::*;
use egui_plot::{Plot, Points};

use crate::{
    game::{hud::theme, playback::Playback, scene::Stage},
    inspect::{Change, ChangeLog},
    raid::TroopId,
    rules::{Length, Ticks},
};

const ROW: f32 = 36.0;

#[derive(Default)]
pub(super) struct ChangeList {
    by_troops: bool,
    /// The tick of the change that was clicked, and the troops that it re-routed, in order.
    picked: Option<(Ticks, Vec<TroopId>)>,
}

impl ChangeList {
    /// `None` while no change is picked.
    pub fn highlights(&self, troop: TroopId) -> Option<bool> {
        self.picked.as_ref().map(|(_, troops)| troops.binary_search(&troop).is_ok())
    }

    pub fn draw(&self, stage: &Stage, playback: &Playback) {
        for troop in self.picked.iter().flat_map(|(_, troops)| troops).filter_map(|&id| playback.raid().troop(id)) {
            let place = playback.motion().place(troop, playback.fraction());
            stage.ring(place, Length::from_tiles(0.6), Color32::TRANSPARENT, (2.5, super::PINK));
        }
    }

    /// Returns the tick of a change that was clicked.
    pub fn section(&mut self, ui: &mut Ui, log: &ChangeLog, is_filling: bool) -> Option<Ticks> {
        if is_filling {
            ui.weak("Running the raid again to fill in the log..");
        } else if log.since().0 > 0 {
            ui.weak(format!("This raid is too large to run again, so the log starts at tick {}.", log.since().0));
        }
        if log.entries().is_empty() {
            ui.weak("Each change of the terrain is listed here, with what it did to this field and to the troops.");
            return None;
        }
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.by_troops, false, "In order");
            ui.selectable_value(&mut self.by_troops, true, "Most re-routed");
            ui.menu_button("Charts", |ui| charts(ui, log.entries()));
        });
        let mut changes: Vec<_> = log.entries().iter().collect();
        if self.by_troops {
            changes.sort_by_key(|change| Reverse(change.rerouted.as_ref().map(Vec::len)));
        }
        let mut wanted = None;
        ScrollArea::vertical().id_salt("log").auto_shrink(false).min_scrolled_height(200.0).show_rows(
            ui,
            ROW,
            changes.len(),
            |ui, rows| {
                for change in &changes[rows] {
                    let troops = change
                        .rerouted
                        .as_ref()
                        .map_or("too many troops to follow".into(), |it| format!("{} troops re-routed", it.len()));
                    let lines = [format!("Tick {}: {troops}", change.tick.0), change.cause.clone()];
                    let is_picked = self.picked.as_ref().is_some_and(|(tick, _)| *tick == change.tick);
                    let row = ui.add_sized([ui.available_width(), ROW], Button::selectable(is_picked, ""));
for ((line, anchor), colour) in lines.into_iter().zip([Align2::LEFT_BOTTOM, Align2::LEFT_TOP]).zip([theme::TEXT, if is_picked { theme::TEXT } else { theme::FAINT }]) {
    ui.painter_at(row.rect).text(row.rect.left_center() + vec2(6.0, 0.0), anchor, line, FontId::proportional(12.0), colour);
}
                    let tip = format!(
                        "After {}, {} points of this field changed, in {:.1} µs. Click to go there and mark the troops.",
 change.cause, change.points,
                        micros(change)
                    );
                    if row.on_hover_text(tip).clicked() {
                        self.picked =
                            change.rerouted.clone().filter(|_| !is_picked).map(|troops| (change.tick, troops));
                        wanted = Some(change.tick);
                    }
                }
            },
        );
        wanted
    }
}

fn micros(change: &Change) -> f64 {
    change.rebuild.as_secs_f64() * 1e6
}

fn charts(ui: &mut Ui, changes: &[Change]) {
    ui.set_width(300.0);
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
}
