//! How the parts of the game speak to each other: requests for a screen, notices, and word from other threads.

mod background;
mod navigation;
mod request;

use bevy::{ecs::system::SystemParam, prelude::*};

pub use self::{
    background::Background,
    navigation::{Go, LoadFailure, Menu, Navigation, Screen, Trip},
    request::{LevelChoice, RaidRequest, fresh_seed},
};
use crate::{progress::Feat, replay::Plan, source::Error};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Notice>()
        .add_message::<ShowHelp>()
        .add_message::<StarsEarned>()
        .add_message::<KeepSolution>()
        .add_plugins((background::plugin, navigation::plugin));
}

/// Something to tell the user.
#[derive(Message, Clone, Debug)]
pub enum Notice {
    /// Shown for a moment, in place of the one before.
    Passing(String),
    /// Shown until it is dismissed.
    Error(Error),
}

/// Asks for the page of keys and settings, over whatever screen there is.
#[derive(Message)]
pub struct ShowHelp;

/// A raid on a campaign level has reached this many stars, by the usual rules.
#[derive(Message)]
pub struct StarsEarned {
    pub level: String,
    pub stars: u8,
    /// Given with the third.
    pub feat: Option<Feat>,
}

/// A playtest is to become the solution of the level in the editor.
#[derive(Message)]
pub struct KeepSolution(pub Plan);

/// The messages that any screen may send.
#[derive(SystemParam)]
pub struct Outbox<'w> {
    notices: MessageWriter<'w, Notice>,
    screens: MessageWriter<'w, Go>,
    solutions: MessageWriter<'w, KeepSolution>,
    help: MessageWriter<'w, ShowHelp>,
    background: Res<'w, Background>,
}

impl Outbox<'_> {
    /// Changes screen before the next frame.
    pub fn go(&mut self, to: Go) {
        self.screens.write(to);
        self.background.wake();
    }

    pub fn say(&mut self, message: impl ToString) {
        self.notices.write(Notice::Passing(message.to_string()));
    }

    /// Shows an error in the window and on the terminal.
    pub fn error(&mut self, error: Error) {
        self.log(&error);
        self.notices.write(Notice::Error(error));
    }

    /// Shows an error on the terminal only.
    pub fn log(&self, error: &Error) {
        self.background.log(error);
    }

    pub fn keep_solution(&mut self, plan: Plan) {
        self.solutions.write(KeepSolution(plan));
    }

    pub fn show_help(&mut self) {
        self.help.write(ShowHelp);
        self.background.wake();
    }
}
