//! Ends the game on Ctrl-C or a request to terminate. Bevy's own handler cannot wake an idle window.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;

use crate::game::messages::Background;

/// What a shell reports for a program that was interrupted.
const INTERRUPTED_STATUS: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, listen).add_systems(Update, exit_if_interrupted);
}

fn listen(background: Res<Background>) {
    let background = background.clone();
    // Without a handler the signal still ends the program, and all but the last moments are on disk.
    let _ = ctrlc::set_handler(move || {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS);
        }
        background.wake();
    });
}

fn exit_if_interrupted(mut exit: MessageWriter<AppExit>) {
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        exit.write(AppExit::Success);
    }
}
