//! The expedition's screens: setting out, the camp between raids, and the ending.

mod camp;
mod ending;
mod journey;
mod road;
mod scouts;
mod shop;
mod start;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub use self::journey::Journey;
use super::{
    hud::Paint,
    messages::{Menu, Screen},
};

const SCREEN: Screen = Screen::Menu(Menu::Expedition);

pub(super) fn plugin(app: &mut App) {
    let pages = (start::show, camp::show, ending::show).chain();
    app.add_plugins((journey::plugin, scouts::plugin))
        .add_systems(EguiPrimaryContextPass, pages.in_set(Paint::Screen).run_if(in_state(SCREEN)));
}
