//! What every screen shares: the art, the rules, the player's data, notices, and the way to another screen.

mod capture;
mod fonts;
mod modifiers;
mod navigate;
mod notices;
mod store;
mod timing;
mod watch;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

pub use self::{
    capture::Capture,
    navigate::{Go, Screen},
    notices::Notices,
    store::Store,
    watch::{Waker, Watch},
};
use super::{
    Launch, Paint, Start,
    editor::Editor,
    hud::theme,
    play::Quarry,
    scene::{Art, MEADOW},
};
use crate::{
    lattice::WallCost,
    level::campaign,
    replay::Replay,
    rules::Rules,
    source::{Error, Source},
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((capture::plugin, modifiers::plugin, navigate::plugin, timing::plugin))
        .add_systems(Startup, watch::connect_waker)
        .add_systems(Update, reload_rules)
        .add_systems(EguiPrimaryContextPass, prepare_frame.in_set(Paint::Prepare))
        .add_systems(EguiPrimaryContextPass, finish_frame.in_set(Paint::Above));
}

#[derive(Resource)]
pub struct Shell {
    pub art: Art,
    /// The last rules that loaded.
    pub rules: Arc<Rules>,
    rules_file: Option<(PathBuf, Watch)>,
    /// What is wrong with the rules file now.
    pub rules_error: Option<Error>,
    /// Whether the rules file was saved since the last frame.
    pub rules_changed: bool,
    pub wall_cost: Option<WallCost>,
    pub store: Store,
    pub notices: Notices,
    fonts: fonts::Fallbacks,
    pub waker: Waker,
    pub shows_help: bool,
    /// What the window's title bar says before the game's name.
    pub title: String,
    /// Whether this frame is drawn on a dark ground instead of the meadow, as a field is.
    pub is_dark: bool,
    next: Option<Go>,
}

impl Shell {
    /// Fails, before any window opens, on what no later save of a file could put right.
    pub fn new(launch: Launch, complain: fn(&Error)) -> Result<(Self, Option<Capture>), Error> {
        let (mut notices, waker) = (Notices::new(complain), Waker::default());
        let mut shell = Self {
            art: Art::new(launch.rules.as_deref().and_then(Path::parent)),
            rules: Rules::built_in(),
            rules_file: None,
            rules_error: None,
            rules_changed: false,
            wall_cost: launch.wall_cost,
            store: Store::open(&mut notices),
            notices,
            fonts: default(),
            waker,
            shows_help: false,
            title: String::new(),
            is_dark: false,
            next: None,
        };
        if let Some(path) = launch.rules {
            must_exist(&path)?;
            shell.rules_file = Some((path.clone(), shell.watch(&path)));
            shell.load_rules();
        }
        let (go, capture) = shell.first_screen(launch.start)?;
        shell.go(go);
        Ok((shell, capture))
    }

    fn first_screen(&mut self, start: Start) -> Result<(Go, Option<Capture>), Error> {
        Ok(match start {
            Start::Menu => (Go::Title, None),
            Start::Watch(path) => (Go::Watch(Box::new(Replay::parse(&Source::read(&path)?)?)), None),
            Start::Edit(path) => (
                Editor::open(Some(path.clone()), self)
                    .map_or_else(|it| self.wait_for(Go::Edit(Some(path)), it), Go::Editor),
                None,
            ),
            Start::Play { level, plan, seed, overlay, screenshot } => {
                let quarry = match campaign::named_by(&level) {
                    Some(source) => Quarry::Campaign(source),
                    None => must_exist(&level).map(|()| Quarry::File(level))?,
                };
                plan.as_deref().map_or(Ok(()), must_exist)?;
                let request = super::play::Request { quarry, plan, seed, overlay };
                match (request.start(self), screenshot) {
                    (Ok(mut session), Some((path, at))) => {
                        session.pose_at(at);
                        (Go::Session(session), Some(Capture::new(path)))
                    }
                    (Ok(session), None) => (Go::Session(session), None),
                    (Err(error), Some(_)) => return Err(error),
                    (Err(error), None) => (self.wait_for(Go::Play(request), error), None),
                }
            }
        })
    }

    /// The screen that shows an error until a save lets `retry` succeed.
    fn wait_for(&self, retry: Go, error: Error) -> Go {
        self.notices.echo(&error);
        Go::Broken(Box::new(retry), error)
    }

    /// Changes screen before the next frame.
    pub fn go(&mut self, to: Go) {
        self.next = Some(to);
        self.waker.wake();
    }

    /// The rules, unless their file has errors.
    pub fn sound_rules(&self) -> Result<Arc<Rules>, Error> {
        self.rules_error.clone().map_or_else(|| Ok(self.rules.clone()), Err)
    }

    /// Whether raids are played by the usual rules, so that their stars count.
    pub fn is_standard(&self) -> bool {
        self.rules_file.is_none() && self.wall_cost.is_none()
    }

    /// Starts watching a file for saves.
    pub fn watch(&mut self, path: &Path) -> Watch {
        Watch::new(path, self.waker.clone())
    }

    fn load_rules(&mut self) {
        let Some((path, _)) = &self.rules_file else { return };
        let loaded = Source::read(path).and_then(|source| Rules::parse(&source));
        self.rules_error = loaded.map(|rules| self.rules = rules).err();
        self.art.forget_files();
    }
}

fn must_exist(path: &Path) -> Result<(), Error> {
    path.metadata().map(drop).map_err(|cause| Error::io("read", path, &cause))
}

pub fn reload_rules(mut shell: ResMut<Shell>) {
    shell.rules_changed = shell.rules_file.as_ref().is_some_and(|(_, watch)| watch.was_saved());
    if shell.rules_changed {
        shell.load_rules();
    }
}

/// The whole window, for a screen to lay its panels out in.
pub fn root_ui(contexts: &mut EguiContexts) -> Option<egui::Ui> {
    let ctx = contexts.ctx_mut().ok()?.clone();
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    Some(egui::Ui::new(ctx, "window".into(), builder))
}

fn prepare_frame(
    mut contexts: EguiContexts,
    mut shell: ResMut<Shell>,
    window: Single<&Window>,
    mut dressed: Local<bool>,
) {
    let Ok(ctx) = contexts.ctx_mut() else { return };
    if !std::mem::replace(&mut *dressed, true) {
        theme::apply(ctx);
    }
    // Laid out for 1280 by 720, and scaled in steps so that resizing does not redraw every glyph at every size.
    let fit = (window.width() / 1280.0).min(window.height() / 720.0);
    let fit = if fit > 1.0 { 1.0 + (fit - 1.0) * 0.7 } else { fit.max(0.8) };
    ctx.set_zoom_factor((fit * shell.store.progress.settings.interface_scale * 10.0).round() / 10.0);
    shell.art.begin_frame(ctx);
}

fn finish_frame(
    mut contexts: EguiContexts,
    mut shell: ResMut<Shell>,
    mut window: Single<&mut Window>,
    mut clear: ResMut<ClearColor>,
) {
    let (Ok(ctx), shell) = (contexts.ctx_mut(), &mut *shell) else { return };
    if let Some(file) = ctx.input(|input| input.raw.dropped_files.first().cloned()) {
        shell.go(Go::Open(file.path().into()));
    }
    shell.art.take_errors().iter().for_each(|error| shell.notices.error(error));
    super::screens::help(ctx, shell);
    shell.notices.show(ctx);
    let [red, green, blue, _] = if std::mem::take(&mut shell.is_dark) { theme::WELL } else { MEADOW }.to_array();
    clear.0 = Color::srgb_u8(red, green, blue);
    shell.fonts.cover_frame(ctx);
    let title = if shell.title.is_empty() { "Flowraid".into() } else { format!("{} - Flowraid", shell.title) };
    if window.title != title {
        window.title = title;
    }
}
