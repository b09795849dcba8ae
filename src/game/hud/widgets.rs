//! Small pieces of interface that several screens use.

use bevy_egui::egui::*;
use egui_file_dialog::{DialogState, FileDialog};

use crate::rules::Grade;

/// A row of five buttons for a level. Returns whether it changed.
pub fn grade_picker(ui: &mut Ui, grade: &mut Grade) -> bool {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label("Level ");
        Grade::ALL.map(|it| ui.selectable_value(grade, it, it.to_string()).changed()).contains(&true)
    });
    row.inner
}

/// A file dialog that keeps the map behind it from being clicked, and remembers what the file is wanted for.
pub struct Picker<T> {
    open: Option<(Box<FileDialog>, T)>,
}

impl<T> Default for Picker<T> {
    fn default() -> Self {
        Self { open: None }
    }
}

impl<T> Picker<T> {
    /// Asks for a file to read, or with a suggested name for one to write. Replacing a file has to be confirmed.
    pub fn ask(&mut self, purpose: T, title: &str, suggested: Option<&str>) {
        let mut dialog = file_dialog(title).default_file_name(suggested.unwrap_or_default());
        if suggested.is_some() {
            dialog.save_file()
        } else {
            dialog.pick_file()
        }
        self.open = Some((Box::new(dialog), purpose));
    }

    pub fn ask_for_folder(&mut self, purpose: T, title: &str) {
        let mut dialog = file_dialog(title);
        dialog.pick_directory();
        self.open = Some((Box::new(dialog), purpose));
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Shows the dialog, and gives the answer once there is one.
    pub fn show(&mut self, ctx: &Context) -> Option<(T, std::path::PathBuf)> {
        let (dialog, _) = self.open.as_mut()?;
        dialog.update(ctx);
        let (mut dialog, purpose) = self.open.take_if(|(dialog, _)| *dialog.state() != DialogState::Open)?;
        Some((purpose, dialog.take_picked()?))
    }
}

fn file_dialog(title: &str) -> FileDialog {
    FileDialog::new().title(title).as_modal(true).anchor(Align2::CENTER_CENTER, Vec2::ZERO).default_size([720.0, 400.0])
}
