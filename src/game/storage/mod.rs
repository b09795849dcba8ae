//! The files that the window reads and writes by itself: progress, replays, recovery copies and the rules.

mod folder;
mod progress;
mod recovery;
mod rules;
mod watch;
mod writer;

use bevy::prelude::*;

pub use self::{
    folder::DataFolder,
    progress::SavedProgress,
    recovery::RecoveryWriter,
    rules::{LoadedRules, RulesChanged},
    watch::Watch,
    writer::BackgroundWriter,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((progress::plugin, rules::plugin));
}
