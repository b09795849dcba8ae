//! The raid screen, for raids being played and replays being watched.

mod army;
mod cards;
mod debugger;
mod dialogs;
mod map;
mod noises;
mod pointer;
mod preview;
mod result;
mod show_a_way;
mod status;
mod timeline;
mod tooltip;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Key};

use super::{
    hud::{Paint, RootUi, WindowTitle, is_behind_dialog, pressed},
    messages::{Go, LevelChoice, Menu, Outbox},
    playback::{Advance, Origin, Playback, RaidFiles, RaidOpened},
};

pub(super) fn plugin(app: &mut App) {
    // Panels take their room first, and the map has what is left.
    let painting = (
        debugger::panel,
        timeline::keys,
        timeline::panel,
        pointer::use_pointer,
        map::draw,
        status::show,
        army::show,
        cards::show,
        dialogs::show,
        finish_frame,
    );
    app.add_plugins((
        debugger::plugin,
        pointer::plugin,
        map::plugin,
        status::plugin,
        dialogs::plugin,
        army::plugin,
        noises::plugin,
        show_a_way::plugin,
    ))
    .configure_sets(Update, Follow.after(Advance).run_if(resource_exists::<Playback>))
    .add_systems(EguiPrimaryContextPass, painting.chain().in_set(Paint::Screen).run_if(resource_exists::<Playback>));
}

/// The systems that bring the screen's own state up to date with the raid.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Follow;

/// A system that puts a resource back as it starts, for a new raid.
fn reset<R: Resource<Mutability = bevy::ecs::component::Mutable> + Default>(
    mut opened: MessageReader<RaidOpened>,
    mut resource: ResMut<R>,
) {
    if opened.read().count() > 0 {
        *resource = R::default();
    }
}

/// To where the raid or replay was opened from: the editor, another raid, or a menu.
fn way_back(playback: &Playback, origin: &Origin) -> Go {
    Go::Back(match (playback.request().map(|request| &request.level), origin) {
        (None, Origin::Raid(_)) => return Go::Resume,
        (_, Origin::Menu(menu)) => *menu,
        (Some(LevelChoice::Campaign(..)), _) => Menu::Levels,
        // The expedition's own screen would lead straight back into its raid.
        (Some(LevelChoice::Expedition(_)), _) if playback.raid().is_over() => Menu::Expedition,
        _ => Menu::Title,
    })
}

fn finish_frame(
    ui: Res<RootUi>,
    mut playback: ResMut<Playback>,
    files: Res<RaidFiles>,
    origin: Res<Origin>,
    mut title: ResMut<WindowTitle>,
    mut outbox: Outbox,
) {
    if playback.is_playtest() && (pressed(ui.ctx(), Key::P) || pressed(ui.ctx(), Key::F5)) {
        outbox.go(way_back(&playback, &origin));
    }
    playback.is_held = is_behind_dialog(ui.ctx());
    let raid = playback.raid();
    let state = match (&files.error, playback.paused) {
        (Some(_), _) => " (has errors)",
        (None, true) => " (paused)",
        (None, false) => "",
    };
    title.0 = format!("{}: {}% at {}{state}", raid.level().title(), raid.score().destruction(), raid.now());
    if playback.needs_frame() {
        ui.ctx().request_repaint();
    }
}
