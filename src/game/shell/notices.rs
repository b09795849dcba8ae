//! Short messages that fade, and errors that stay until they are dismissed.

use std::time::{Duration, Instant};

use bevy_egui::egui::{self, Align2, Context, Order};

use crate::{game::hud::theme, source::Error};

const LIFETIME: Duration = Duration::from_millis(2_500);

pub struct Notices {
    complain: fn(&Error),
    passing: Option<(String, Instant)>,
    errors: Vec<String>,
}

impl Notices {
    pub fn new(complain: fn(&Error)) -> Self {
        Self { complain, passing: None, errors: Vec::new() }
    }

    /// Shows a message for a moment, in place of the one before.
    pub fn say(&mut self, message: impl ToString) {
        let message = message.to_string();
        let mut letters = message.chars();
        let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        self.passing = Some((capitalised, Instant::now()));
    }

    /// Shows an error in the window and on the terminal.
    pub fn error(&mut self, error: &Error) {
        let text = error.to_string();
        if !self.errors.contains(&text) {
            self.echo(error);
            self.errors.push(text);
        }
    }

    /// Shows an error on the terminal only.
    pub fn echo(&self, error: &Error) {
        (self.complain)(error);
    }

    pub fn show(&mut self, ctx: &Context) {
        self.passing.take_if(|(_, since)| since.elapsed() > LIFETIME);
        if let Some((message, _)) = &self.passing {
            let area = egui::Area::new("notice".into()).anchor(Align2::CENTER_TOP, [0.0, 96.0]).order(Order::Tooltip);
            area.interactable(false)
                .show(ctx, |ui| theme::card().show(ui, |ui| ui.add(egui::Label::new(message).extend())));
            ctx.request_repaint();
        }
        if let Some(error) = self.errors.first() {
            let dialog = theme::dialog(ctx, "error", |ui| {
                ui.heading("That did not work");
                theme::error_text(ui, error);
                theme::button(ui, "OK", theme::Tone::Plain).clicked() || theme::answered(ui, egui::Key::Enter)
            });
            if dialog.inner || dialog.should_close() {
                self.errors.remove(0);
            }
        }
    }
}
