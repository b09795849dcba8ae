//! The menus.

mod broken;
mod help;
mod levels;
mod replays;
mod showpiece;
mod title;

use bevy::prelude::App;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((broken::plugin, help::plugin, levels::plugin, replays::plugin, title::plugin));
}
