//! The raid screen, for raids being played and replays being watched.

mod cards;
mod debugger;
mod dialogs;
mod map;
mod request;
mod session;
mod status;
mod timeline;

use bevy::{prelude::*, window::RequestRedraw};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui::Key};

pub use self::{
    request::{Quarry, Request},
    session::Session,
};
use super::{
    Paint,
    hud::{Gestures, pressed},
    shell::{Go, Screen, Shell, reload_rules, root_ui},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (follow_files.after(reload_rules), run_ticks).chain().run_if(in_state(Screen::Raid)))
        .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(Screen::Raid)));
}

fn follow_files(mut session: ResMut<Session>, mut shell: ResMut<Shell>) {
    session.follow_files(&mut shell);
}

fn run_ticks(
    mut session: ResMut<Session>,
    mut shell: ResMut<Shell>,
    time: Res<Time<Real>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if session.advance(time.delta_secs(), &mut shell) {
        redraw.write(RequestRedraw);
    }
}

fn show(mut contexts: EguiContexts, mut session: ResMut<Session>, mut shell: ResMut<Shell>) {
    let (Some(mut ui), session, shell) = (root_ui(&mut contexts), &mut *session, &mut *shell) else { return };
    let (ctx, was_running) = (ui.ctx().clone(), session.is_running());
    if pressed(&ctx, Key::F) {
        session.toggle_debugger();
    }
    if session.is_from_editor() && (pressed(&ctx, Key::P) || pressed(&ctx, Key::F5)) {
        shell.go(Go::Back);
    }
    timeline::keys(&ctx, session);
    debugger::panel(&mut ui, session, shell);
    timeline::panel(&mut ui, session, shell);
    let gestures = Gestures::of_rest(&mut ui);
    map::show(&ui, &gestures, session, shell);
    status::show(&ctx, session, shell);
    cards::show(&ctx, session, shell);
    dialogs::show(&ctx, session, shell);
    shell.title = session.title();
    if (session.is_running() && !was_running) || session.cursor() != session.raid.now() {
        ctx.request_repaint();
    }
}
