//! The screen of `flowraid grid --view`: any grid under the overlay, to paint on.

mod board;
mod canvas;

use std::path::Path;

use bevy::prelude::{App, Commands, IntoScheduleConfigs, PreUpdate, ResMut, Resource, in_state};
use bevy_egui::{EguiPrimaryContextPass, egui::*};

pub use self::board::Board;
use self::canvas::{Canvas, draw_goals};
use super::{
    hud::{
        Gestures, Paint, RootUi, WindowTitle, presses,
        theme::{self, Tone},
        widgets::Picker,
    },
    messages::{Go, Navigation, Outbox, Screen, Trip},
};
use crate::{
    overlay::GridOverlay,
    source::{Error, Output, write_atomic},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (object.in_set(Navigation::Object).run_if(in_state(Screen::Grid)), open.in_set(Navigation::Load)),
    )
    .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(Screen::Grid)));
}

#[derive(Resource)]
struct Studio {
    board: Board,
    canvas: Canvas,
    overlay: GridOverlay,
    /// The cost that is painted; `None` for walls.
    brush: Option<u8>,
    picker: Picker<()>,
    /// Where the user wanted to go, while they are asked about their unsaved work.
    leaving_to: Option<Go>,
}

fn open(mut commands: Commands, mut trip: ResMut<Trip>) {
    if let Some(Go::Grid { name, field, goals }) = &trip.to
        && let Some(board) = Board::new(name.clone(), (**field).clone(), goals.clone())
    {
        let (canvas, overlay, picker) = Default::default();
        commands.insert_resource(Studio { board, canvas, overlay, brush: None, picker, leaving_to: None });
        trip.outcome = Some(Ok(Screen::Grid));
    }
}

fn object(mut trip: ResMut<Trip>, mut studio: ResMut<Studio>) {
    if trip.to.is_some() && studio.board.has_unsaved_work() {
        studio.leaving_to = trip.to.take();
    }
}

fn show(mut ui: ResMut<RootUi>, mut studio: ResMut<Studio>, mut title: ResMut<WindowTitle>, mut outbox: Outbox) {
    let studio = &mut *studio;
    let ctx = ui.ctx().clone();
    Panel::right("grid").frame(theme::panel()).exact_size(330.0).resizable(false).show(&mut ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| {
            studio.tools(ui);
            theme::section(ui, "Field");
            studio.overlay.panel(ui, studio.board.field());
        });
    });
    let gestures = Gestures::of_rest(&mut ui);
    let to_screen = studio.canvas.steer(&gestures, &studio.board);
    studio.canvas.touch(&gestures.touches, to_screen, &mut studio.board, studio.brush);
    let painter = ui.painter_at(gestures.response.rect);
    painter.rect_filled(gestures.response.rect, 0.0, theme::WELL);
    studio.overlay.paint(&painter, studio.board.field(), to_screen, gestures.hover);
    draw_goals(&painter, &studio.board, to_screen);
    // The panel was drawn before the pointer had its effect.
    if !gestures.touches.is_empty() {
        ctx.request_repaint();
    }
    title.0 = format!("{}{}", studio.board.name, if studio.board.has_unsaved_work() { " *" } else { "" });
    if let Some(((), path)) = studio.picker.show(&ctx) {
        studio.save(&path).unwrap_or_else(|error| outbox.error(error));
    }
    let ask = || theme::confirm(&ctx, "Leave without saving?", "What you have painted will be lost.", "Leave");
    if let Some(is_sure) = studio.leaving_to.is_some().then(ask).flatten()
        && let Some(to) = studio.leaving_to.take().filter(|_| is_sure)
    {
        studio.board.mark_saved();
        outbox.go(to);
    }
}

impl Studio {
    fn tools(&mut self, ui: &mut Ui) {
        theme::section(ui, "Paint");
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
            ui.selectable_value(&mut self.brush, None, "Wall");
            ui.selectable_value(&mut self.brush, Some(1), "Open");
            for cost in 2..=9 {
                ui.selectable_value(&mut self.brush, Some(cost), cost.to_string()).on_hover_text("Ground of this cost");
            }
        });
        ui.weak("Drag to paint, or to move a red goal. The wheel zooms, the right button pans, and Home shows it all.");
        let keys = presses(ui.ctx());
        let is_commanded = |key| keys.iter().any(|&(modifiers, it)| modifiers.command && it == key);
        ui.horizontal(|ui| {
            if ui.add_enabled_ui(self.board.can_undo(), |ui| theme::button(ui, "Undo", Tone::Plain)).inner.clicked()
                || is_commanded(Key::Z)
            {
                self.board.undo();
            }
            if theme::button(ui, "Save as", Tone::Plain).clicked() || is_commanded(Key::S) {
                self.picker.ask((), "Save the grid as rows of text", Some("grid.txt"));
            }
        });
    }

    fn save(&mut self, path: &Path) -> Result<(), Error> {
        let text = self.board.costs().to_text().ok_or_else(|| Error::new("a cost above 9 cannot be saved as text"))?;
        Output::plain(path).check()?;
        write_atomic(path, text.as_bytes())?;
        self.board.mark_saved();
        Ok(())
    }
}
