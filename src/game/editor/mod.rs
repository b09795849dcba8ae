//! The level editor.

mod analyst;
mod canvas;
mod commands;
mod derived;
mod files;
mod findings;
mod inspector;
mod level_tab;
mod palette;
mod solution;
mod squads;
mod toolbox;

use std::path::PathBuf;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiPrimaryContextPass;

pub use self::commands::Command;
use self::{analyst::Analyst, derived::Derived, files::Files, inspector::Inspector, toolbox::Toolbox};
use super::{
    hud::{Backdrop, Clipboard, Gestures, Paint, RootUi, WindowTitle, theme},
    messages::{Background, Go, LevelChoice, Menu, Navigation, Outbox, Screen, Trip},
    overlay::{Layers, Overlay},
    scene::{Art, View},
    storage::{DataFolder, LoadedRules, RulesChanged, SavedProgress},
};
use crate::{
    level::{Document, MAX_TITLE, campaign},
    progress::{EditorSettings, Settings},
    source::{Error, shown},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (keep_work.in_set(Navigation::Object), open_or_close.in_set(Navigation::Load)))
        .add_systems(
            Update,
            (solution::keep_playtests, follow_files, remember_settings).chain().run_if(in_state(Screen::Editor)),
        )
        .add_systems(OnExit(Screen::Editor), rest)
        .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(Screen::Editor)));
}

/// It lives on behind a playtest, so edits and undo are there to come back to.
#[derive(Resource)]
pub struct Editor {
    pub document: Document,
    toolbox: Toolbox,
    files: Files,
    inspector: Inspector,
    view: View,
    overlay: Overlay,
    derived: Option<Derived>,
    analyst: Analyst,
}

/// What the editor needs from the rest of the game.
#[derive(SystemParam)]
pub struct EditorIo<'w> {
    outbox: Outbox<'w>,
    clipboard: Clipboard<'w>,
    rules: Res<'w, LoadedRules>,
    folder: Res<'w, DataFolder>,
    background: Res<'w, Background>,
}

impl Editor {
    /// Opens a level file, or a copy of a shipped level. With no path, or no file at it, starts a new level.
    fn open(path: Option<PathBuf>, settings: EditorSettings, io: &mut EditorIo) -> Result<Self, Error> {
        let document = match path.as_deref().and_then(campaign::named_by) {
            Some(shipped) => Document::copy_of(&shipped, &*io.rules)?,
            None => Document::open(path.clone(), &*io.rules)?,
        };
        let mut view = View::default();
        view.flat = settings.top_down;
        Ok(Self {
            files: Files::new(&document, path.as_deref(), io),
            document,
            toolbox: Toolbox::default(),
            inspector: Inspector::default(),
            view,
            overlay: Overlay::new(Layers::NONE),
            derived: None,
            analyst: Analyst::new(settings.analyses),
        })
    }
}

fn waits_behind(destination: &Go) -> bool {
    match destination {
        Go::Play(request) => matches!(request.level, LevelChoice::Draft(_) | LevelChoice::Replayed(_)),
        other => matches!(other, Go::Watch { .. } | Go::Resume | Go::Back(_)),
    }
}

/// Every way out of the editor passes through here, so unsaved work is asked about on each.
fn keep_work(mut trip: ResMut<Trip>, mut editor: If<ResMut<Editor>>) {
    if editor.files.would_lose_work(&editor.document)
        && let Some(destination) = trip.to.take_if(|to| !waits_behind(to))
    {
        editor.files.ask_before(destination);
        trip.to = Some(Go::Back(Menu::Title));
    }
}

fn open_or_close(
    mut commands: Commands,
    mut trip: ResMut<Trip>,
    editor: Option<Res<Editor>>,
    progress: Res<SavedProgress>,
    mut io: EditorIo,
) {
    let Some(destination) = trip.to.clone() else { return };
    if !waits_behind(&destination) && !matches!(destination, Go::Quit) {
        commands.remove_resource::<Editor>();
    }
    match destination {
        Go::Back(_) if editor.is_some() => trip.outcome = Some(Ok(Screen::Editor)),
        Go::Edit(path) => {
            let opened =
                Editor::open(path, progress.settings().editor, &mut io).map(|editor| commands.insert_resource(editor));
            trip.outcome = Some(opened.map(|()| Screen::Editor));
        }
        _ => {}
    }
}

fn follow_files(mut editor: ResMut<Editor>, mut rules_changes: MessageReader<RulesChanged>, mut io: EditorIo) {
    let Editor { files, document, toolbox, .. } = &mut *editor;
    files.follow(document, rules_changes.read().count() > 0, &mut io);
    toolbox.follow_rules(document);
}

fn remember_settings(editor: Res<Editor>, mut progress: ResMut<SavedProgress>) {
    let editor = EditorSettings { top_down: editor.view.flat, analyses: editor.analyst.is_on };
    let settings = Settings { editor, ..progress.settings() };
    progress.set_settings(settings);
}

/// Leaves the processor to the playtest.
fn rest(mut editor: If<ResMut<Editor>>) {
    editor.analyst.pause();
}

fn show(
    mut ui: ResMut<RootUi>,
    mut editor: ResMut<Editor>,
    mut art: ResMut<Art>,
    mut title: ResMut<WindowTitle>,
    mut backdrop: ResMut<Backdrop>,
    mut io: EditorIo,
) {
    let editor = &mut *editor;
    let ctx = ui.ctx().clone();
    let revision = editor.document.revision();
    commands::keys(&ctx, editor, &mut io);
    commands::toolbar(&mut ui, editor, &mut io);
    palette::panel(&mut ui, editor, &mut art, &mut io);
    inspector::panel(&mut ui, editor, &mut io);
    editor.toolbox.follow_rules(&editor.document);
    canvas::status_bar(&mut ui, editor);
    let gestures = Gestures::of_rest(&mut ui);
    canvas::show(&ui, &gestures, editor, &mut art, &mut io);
    editor.files.show(&ctx, editor.view.rect, &mut editor.document, &mut io);
    canvas::banner(&ctx, editor);
    editor.analyst.follow(&editor.document, io.rules.wall_cost, &io.background);

    let document = &editor.document;
    let mark = if document.has_unsaved_changes() { "*" } else { "" };
    let file =
        document.path().and_then(|path| path.file_name()).map_or("not saved yet".into(), |it| it.to_string_lossy());
    title.0 = format!("{mark}{} ({})", shown(&document.layout().name, MAX_TITLE), shown(&file, MAX_TITLE));
    backdrop.0 = editor.overlay.layers.covers_ground().then_some(theme::WELL);
    if document.revision() != revision {
        ctx.request_repaint();
    }
}
