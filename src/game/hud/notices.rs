//! Shows short messages that fade, and errors that stay until they are dismissed.

use std::time::{Duration, Instant};

use bevy::prelude::{App, IntoScheduleConfigs, Local, MessageReader, Res};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Order},
};

use super::{Paint, RootUi, theme};
use crate::game::messages::Notice;

const LIFETIME: Duration = Duration::from_millis(2_500);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.after(Paint::Above).before(Paint::Finish));
}

#[derive(Default)]
struct Shown {
    passing: Option<(String, Instant)>,
    /// Oldest first.
    errors: Vec<String>,
}

impl Shown {
    fn add(&mut self, notice: &Notice) {
        match notice {
            Notice::Passing(message) => self.passing = Some((theme::sentence(message), Instant::now())),
            Notice::Error(error) if self.errors.contains(&error.to_string()) => {}
            Notice::Error(error) => self.errors.push(error.to_string()),
        }
    }
}

fn show(ui: Option<Res<RootUi>>, mut notices: MessageReader<Notice>, mut shown: Local<Shown>) {
    notices.read().for_each(|notice| shown.add(notice));
    let Some(ctx) = ui.as_ref().map(|ui| ui.ctx()) else { return };
    shown.passing.take_if(|(_, since)| since.elapsed() > LIFETIME);
    if let Some((message, _)) = &shown.passing {
        let area = egui::Area::new("notice".into()).anchor(Align2::CENTER_TOP, [0.0, 96.0]).order(Order::Tooltip);
        area.interactable(false)
            .show(ctx, |ui| theme::card().show(ui, |ui| ui.add(egui::Label::new(message).extend())));
        ctx.request_repaint();
    }
    if let Some(error) = shown.errors.first() {
        let dialog = theme::dialog(ctx, "error", |ui| {
            ui.heading("That did not work");
            theme::error_text(ui, error);
            theme::button(ui, "OK", theme::Tone::Plain).clicked() || theme::answered(ui, egui::Key::Enter)
        });
        if dialog.inner || dialog.should_close() {
            shown.errors.remove(0);
        }
    }
}
