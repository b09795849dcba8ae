//! The system's clipboard.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiClipboard;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OwnClipboard>();
}

/// Stands in where there is no window, and so no system's.
#[derive(Resource, Default)]
struct OwnClipboard(Option<String>);

#[derive(SystemParam)]
pub struct Clipboard<'w> {
    system: Option<ResMut<'w, EguiClipboard>>,
    own: ResMut<'w, OwnClipboard>,
}

impl Clipboard<'_> {
    pub fn put(&mut self, text: &str) {
        match &mut self.system {
            Some(system) => system.set_text(text),
            None => self.own.0 = Some(text.into()),
        }
    }

    pub fn text(&mut self) -> Option<String> {
        self.system.as_mut().map_or_else(|| self.own.0.clone(), |system| system.get_text())
    }
}
