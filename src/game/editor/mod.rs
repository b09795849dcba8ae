//! The level editor.

mod analyst;
mod canvas;
mod commands;
mod files;
mod inspector;
mod keeper;
mod palette;
mod survey;
mod tools;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use self::{analyst::Analyst, files::Files, inspector::Inspector, survey::Survey, tools::Bench};
use super::{
    Paint,
    hud::Gestures,
    overlay::{Layers, Overlay},
    scene::View,
    shell::{Go, Screen, Shell, reload_rules, root_ui},
};
use crate::{
    level::{Document, campaign},
    source::Error,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow_files.after(reload_rules).run_if(in_state(Screen::Editor)))
        .add_systems(OnExit(Screen::Editor), rest)
        .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(Screen::Editor)));
}

/// It lives on behind a playtest, so edits and undo are there to come back to.
#[derive(Resource)]
pub struct Editor {
    document: Document,
    files: Files,
    bench: Bench,
    inspector: Inspector,
    view: View,
    overlay: Overlay,
    survey: Option<Survey>,
    analyst: Analyst,
}

impl Editor {
    /// Opens a level file, or a copy of a shipped level. With no path, or no file at it, starts a new level.
    pub fn open(path: Option<PathBuf>, shell: &mut Shell) -> Result<Box<Self>, Error> {
        let rules = shell.sound_rules()?;
        let document = match path.as_deref().and_then(campaign::named_by) {
            Some(shipped) => Document::copy_of(&shipped, &rules)?,
            None => Document::open(path.clone(), &rules)?,
        };
        Ok(Box::new(Self {
            files: Files::new(&document, path.as_deref(), shell),
            document,
            bench: Bench::default(),
            inspector: Inspector::default(),
            view: View::default(),
            overlay: Overlay::new(Layers::NONE),
            survey: None,
            analyst: Analyst::new(shell.waker.clone()),
        }))
    }

    pub fn would_lose_work(&self) -> bool {
        self.files.would_lose_work(&self.document)
    }

    /// Takes back a choice to give the work up, since there turned out to be nowhere to go.
    pub fn stay(&mut self) {
        self.files.stay();
    }

    /// Asks whether to save, and then goes on to `go`.
    pub fn ask_before(&mut self, go: Go) {
        self.files.ask_before(go);
    }
}

fn follow_files(mut editor: ResMut<Editor>, mut shell: ResMut<Shell>) {
    let Editor { files, document, bench, .. } = &mut *editor;
    let rules = document.rules().clone();
    files.follow(document, &mut shell);
    if !std::sync::Arc::ptr_eq(&rules, document.rules()) {
        // What is in hand names kinds by their place in the old rules.
        *bench = Bench::default();
    }
}

/// Leaves the processor to the playtest.
fn rest(editor: Option<ResMut<Editor>>) {
    editor.into_iter().for_each(|mut editor| editor.analyst.pause());
}

fn show(mut contexts: EguiContexts, mut editor: ResMut<Editor>, mut shell: ResMut<Shell>) {
    let (Some(mut ui), editor, shell) = (root_ui(&mut contexts), &mut *editor, &mut *shell) else { return };
    let (ctx, revision) = (ui.ctx().clone(), editor.document.revision());
    commands::keys(&ctx, editor, shell);
    commands::toolbar(&mut ui, editor, shell);
    palette::panel(&mut ui, editor, shell);
    inspector::panel(&mut ui, editor, shell);
    canvas::status_bar(&mut ui, editor);
    let gestures = Gestures::of_rest(&mut ui);
    canvas::show(&ui, &gestures, editor, shell);
    editor.files.show(&ctx, editor.view.rect, &mut editor.document, shell);
    editor.analyst.follow(&editor.document, shell.wall_cost);

    let (document, name) = (&editor.document, &editor.document.layout().name);
    let file =
        document.path().and_then(|path| path.file_name()).map_or("not saved yet".into(), |it| it.to_string_lossy());
    shell.title = format!("{}{name} ({file})", if document.has_unsaved_changes() { "*" } else { "" });
    if document.revision() != revision {
        ctx.request_repaint();
    }
}
