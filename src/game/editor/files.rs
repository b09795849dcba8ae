//! Saving, reloading and recovering, and the questions that keep any of them from losing work.

use std::path::{Path, PathBuf};

use bevy_egui::egui::*;

use super::keeper::Keeper;
use crate::{
    game::{
        hud::{
            theme::{self, Tone},
            widgets::Picker,
        },
        shell::{Go, Shell, Watch},
    },
    level::{Document, SaveError},
    source::{Error, Source},
};

enum Question {
    /// Work from an editor that did not close properly is on offer.
    Recover(Source),
    /// Saving would replace what another program wrote.
    Overwrite,
    /// There are unsaved changes, and somewhere else to go.
    Leave,
}

#[derive(Clone, Copy)]
enum Purpose {
    SaveAs,
    Open,
}

#[derive(Default)]
pub(super) struct Files {
    watch: Watch,
    keeper: Option<Keeper>,
    /// The revision, and whether it was unsaved, when the keeper was last told.
    kept: (u64, bool),
    /// Whether a failure of the keeper has been reported, so that it is not again at every stroke.
    has_complained: bool,
    question: Option<Question>,
    /// Where to go once the work is saved or given up.
    leaving: Option<Go>,
    /// The revision that the designer chose to give up.
    given_up: Option<u64>,
    /// Whether the file has changed on disk while there were changes here too.
    in_conflict: bool,
    /// What is wrong with the file as it was last saved from outside.
    file_error: Option<Error>,
    /// What is wrong with the rules, or with the level under them.
    rules_error: Option<Error>,
    /// The revision and the rules last tried together.
    tried: (u64, usize),
    picker: Picker<Purpose>,
}

impl Files {
    /// `asked_for` is the path or the shipped level's name that the document was opened by.
    pub fn new(document: &Document, asked_for: Option<&Path>, shell: &mut Shell) -> Self {
        let mut files = Self::default();
        files.attach(document, asked_for, true, shell);
        match files.keeper.as_ref().filter(|keeper| keeper.path.exists()).map(|keeper| Source::read(&keeper.path)) {
            Some(Ok(left_behind)) => files.question = Some(Question::Recover(left_behind)),
            // A copy that cannot be read stays where it is, for the designer to look at.
            Some(Err(error)) => {
                shell.notices.error(&error);
                files.attach(document, asked_for, false, shell);
            }
            None => {}
        }
        files
    }

    fn attach(&mut self, document: &Document, name: Option<&Path>, is_to_offer: bool, shell: &mut Shell) {
        self.watch = document
            .path()
            .filter(|it| std::path::absolute(it).is_ok_and(|it| it.parent().is_some_and(Path::exists)))
            .map(|path| shell.watch(path))
            .unwrap_or_default();
        // The old one lets go of its file first, since that may be the one wanted again.
        self.keeper = None;
        let keeper =
            shell.store.recovery_stem(name).and_then(|stem| Keeper::new(&stem, is_to_offer, shell.waker.clone()));
        self.keeper = keeper.map_err(|error| self.complain(&error, shell)).ok();
    }

    fn complain(&mut self, error: &Error, shell: &mut Shell) {
        if !std::mem::replace(&mut self.has_complained, true) {
            shell.notices.error(&Error::new(format!("no recovery copy is being kept, so save often.\n{error}")));
        }
    }

    pub fn would_lose_work(&self, document: &Document) -> bool {
        document.has_unsaved_changes() && self.given_up != Some(document.revision())
    }

    pub fn stay(&mut self) {
        self.given_up = None;
    }

    pub fn ask_before(&mut self, go: Go) {
        (self.leaving, self.question) = (Some(go), Some(Question::Leave));
    }

    /// Takes in saves made from outside, and has unsaved work kept.
    pub fn follow(&mut self, document: &mut Document, shell: &mut Shell) {
        if self.watch.was_saved() || (shell.rules_changed && self.file_error.is_some()) {
            self.in_conflict = document.changed_on_disk();
            self.file_error = None;
            if self.in_conflict && !document.has_unsaved_changes() {
                self.reload(document, shell);
            }
        }
        let pair = (document.revision(), std::sync::Arc::as_ptr(&shell.rules).addr());
        if std::mem::replace(&mut self.tried, pair) != pair || shell.rules_changed {
            self.rules_error = shell.sound_rules().and_then(|rules| document.adopt(&rules)).err();
        }
        self.keep(document, shell);
    }

    fn keep(&mut self, document: &Document, shell: &mut Shell) {
        let state = (document.revision(), self.would_lose_work(document));
        // Work on offer must stay on disk until the designer has answered.
        let is_on_offer = matches!(self.question, Some(Question::Recover(_)));
        let Some(keeper) = self.keeper.as_mut().filter(|_| !is_on_offer) else { return };
        if std::mem::replace(&mut self.kept, state) != state {
            keeper.keep(state.1.then(|| (document.stamp(), document.draft().clone())));
        }
        if let Some(error) = keeper.take_error() {
            self.complain(&error, shell);
        }
    }

    fn reload(&mut self, document: &mut Document, shell: &mut Shell) {
        self.in_conflict = false;
        self.file_error = document.reload(&shell.rules).err();
        match &self.file_error {
            Some(error) => shell.notices.echo(error),
            None => shell.notices.say("Reloaded from disk"),
        }
    }

    pub fn open(&mut self) {
        self.picker.ask(Purpose::Open, "Open a level", None);
    }

    pub fn save_as(&mut self, document: &Document) {
        let slug: String = document
            .layout()
            .name
            .to_lowercase()
            .chars()
            .map(|it| if it.is_alphanumeric() { it } else { '-' })
            .collect();
        self.picker.ask(
            Purpose::SaveAs,
            "Save the level",
            Some(&format!("{}.ron", if slug.is_empty() { "level" } else { &slug })),
        );
    }

    pub fn save(&mut self, document: &mut Document, shell: &mut Shell) {
        match document.path().map(PathBuf::from) {
            Some(path) => self.write(&path, false, document, shell),
            None => self.save_as(document),
        }
    }

    fn write(&mut self, path: &Path, overwrite: bool, document: &mut Document, shell: &mut Shell) {
        let is_new_file = document.path() != Some(path) || !path.exists();
        match document.save(path, overwrite) {
            Ok(()) => {
                (self.in_conflict, self.file_error) = (false, None);
                self.keep(document, shell);
                if is_new_file {
                    self.attach(document, Some(path), false, shell);
                }
                shell.notices.say(format!("Saved {}", path.display()));
                self.leaving.take().into_iter().for_each(|go| shell.go(go));
            }
            Err(SaveError::ChangedOnDisk) => self.question = Some(Question::Overwrite),
            Err(SaveError::Failed(error)) => {
                self.leaving = None;
                shell.notices.error(&Error::new(format!(
                    "the level was not saved. Your work is still here; try Save as.\n{error}"
                )));
            }
        }
    }

    pub fn show(&mut self, ctx: &Context, map: Rect, document: &mut Document, shell: &mut Shell) {
        match self.picker.show(ctx) {
            // The dialog has asked about replacing a file.
            Some((Purpose::SaveAs, path)) => self.write(&path, true, document, shell),
            Some((Purpose::Open, path)) => shell.go(Go::Open(path)),
            None if self.question.is_none() && !self.picker.is_open() => self.leaving = None,
            None => {}
        }
        self.banner(ctx, map, document, shell);
        self.ask(ctx, document, shell);
        self.keep(document, shell);
    }

    fn banner(&mut self, ctx: &Context, map: Rect, document: &mut Document, shell: &mut Shell) {
        let error = self.file_error.as_ref().or(self.rules_error.as_ref()).map(ToString::to_string);
        if error.is_none() && !self.in_conflict {
            return;
        }
        Area::new("file banner".into()).fixed_pos(map.min + vec2(8.0, 8.0)).show(ctx, |ui| {
            theme::card().show(ui, |ui| {
                if let Some(error) = error {
                    ui.colored_label(theme::GOLD, "The saved file has errors. This is the last good version.");
                    return theme::error_text(ui, &error);
                }
                ui.colored_label(theme::GOLD, "The file changed on disk, and you have unsaved changes here.");
                ui.horizontal(|ui| {
                    if ui.button("Load it (undo brings yours back)").clicked() {
                        self.reload(document, shell);
                    }
                    self.in_conflict &= !ui.button("Keep mine").clicked();
                });
            })
        });
    }

    fn ask(&mut self, ctx: &Context, document: &mut Document, shell: &mut Shell) {
        let Some(question) = &self.question else { return };
        let (title, detail, answers): (_, _, &[_]) = match question {
            Question::Recover(_) => (
                "Restore unsaved work?",
                "The editor was closed with changes to this level that were never saved.",
                &[("Restore", Tone::Go), ("Discard", Tone::Danger)],
            ),
            Question::Overwrite => (
                "The file changed on disk",
                "Saving here would replace what another program wrote.",
                &[("Save as", Tone::Go), ("Overwrite", Tone::Danger), ("Cancel", Tone::Plain)],
            ),
            Question::Leave => (
                "Save your changes?",
                "The level has changes that are not saved.",
                &[("Save", Tone::Go), ("Discard", Tone::Danger), ("Cancel", Tone::Plain)],
            ),
        };
        let dialog = theme::dialog(ctx, "editor question", |ui| {
            ui.heading(title);
            ui.label(detail);
            ui.add_space(8.0);
            let row = ui.horizontal(|ui| {
                answers.iter().map(|&(text, tone)| theme::button(ui, text, tone).clicked()).collect::<Vec<_>>()
            });
            row.inner.into_iter().position(|clicked| clicked).or(theme::answered(ui, Key::Enter).then_some(0))
        });
        let cancelled = (answers.len() > 2 && dialog.should_close()).then_some(2);
        let Some((answer, question)) =
            dialog.inner.or(cancelled).and_then(|answer| Some((answer, self.question.take()?)))
        else {
            return;
        };
        match (question, answer) {
            (Question::Recover(source), 0) => match document.recover(&source, &shell.rules) {
                Ok(()) => self.in_conflict = document.changed_on_disk(),
                Err(error) => {
                    shell.notices.error(&error);
                    self.question = Some(Question::Recover(source));
                }
            },
            (Question::Recover(_), _) => self.keeper.iter().for_each(|keeper| keeper.keep(None)),
            (Question::Overwrite, 0) => self.save_as(document),
            (Question::Overwrite, 1) => {
                document.path().map(PathBuf::from).into_iter().for_each(|path| self.write(&path, true, document, shell))
            }
            (Question::Leave, 0) => self.save(document, shell),
            (Question::Leave, 1) => {
                self.given_up = Some(document.revision());
                self.leaving.take().into_iter().for_each(|go| shell.go(go));
            }
            _ => {}
        }
        ctx.request_repaint();
    }
}
