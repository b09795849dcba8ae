//! Saving, reloading and recovering, and the questions that keep any of them from losing work.

use std::path::{Path, PathBuf};

use bevy_egui::egui::*;

use super::EditorIo;
use crate::{
    game::{
        hud::{
            theme::{self, Tone},
            widgets::Picker,
        },
        messages::Go,
        storage::{RecoveryWriter, Watch},
    },
    level::{Document, SaveError},
    source::{Error, Source, slug},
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
    Rules,
}

#[derive(Default)]
pub(super) struct Files {
    watch: Watch,
    recovery: Option<RecoveryWriter>,
    /// The revision, and whether it was unsaved, when the recovery copy was last written.
    kept: (u64, bool),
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
    /// The revision that was last read with the rules as they are.
    tried: Option<u64>,
    picker: Picker<Purpose>,
}

impl Files {
    /// `asked_for` is the path or the shipped level's name that the document was opened by.
    pub fn new(document: &Document, asked_for: Option<&Path>, io: &mut EditorIo) -> Self {
        let mut files = Self::default();
        files.attach(document, asked_for, true, io);
        match files.recovery.as_ref().filter(|it| it.path.exists()).map(|it| Source::read(&it.path)) {
            Some(Ok(left_behind)) => files.question = Some(Question::Recover(left_behind)),
            // A copy that cannot be read stays where it is, for the designer to look at.
            Some(Err(error)) => {
                io.outbox.error(error);
                files.attach(document, asked_for, false, io);
            }
            None => {}
        }
        files
    }

    fn attach(&mut self, document: &Document, name: Option<&Path>, is_to_offer: bool, io: &mut EditorIo) {
        self.watch = document.path().map(|path| Watch::new(path, &io.background)).unwrap_or_default();
        // The old one lets go of its file first, since that may be the one wanted again.
        self.recovery = None;
        match io.folder.recovery_stem(name).and_then(|stem| RecoveryWriter::new(&stem, is_to_offer, &io.background)) {
            Ok(recovery) => self.recovery = Some(recovery),
            Err(error) => io.outbox.error(Error::new(format!("{}.\n{error}", RecoveryWriter::CONSEQUENCE))),
        }
    }

    pub fn would_lose_work(&self, document: &Document) -> bool {
        document.has_unsaved_changes() && self.given_up != Some(document.revision())
    }

    pub fn ask_before(&mut self, go: Go) {
        self.leaving = Some(go);
        self.question = Some(Question::Leave);
    }

    /// Takes in saves made from outside, and has unsaved work kept.
    pub fn follow(&mut self, document: &mut Document, rules_changed: bool, io: &mut EditorIo) {
        if self.watch.was_saved() || (rules_changed && self.file_error.is_some()) {
            self.in_conflict = document.changed_on_disk();
            self.file_error = None;
            if self.in_conflict && !document.has_unsaved_changes() {
                self.reload(document, io);
            }
        }
        if self.tried.replace(document.revision()) != Some(document.revision()) || rules_changed {
            self.rules_error = document.adopt(&*io.rules).err();
        }
        self.keep(document);
    }

    fn keep(&mut self, document: &Document) {
        let state = (document.revision(), self.would_lose_work(document));
        // Work on offer must stay on disk until the designer has answered.
        let is_on_offer = matches!(self.question, Some(Question::Recover(_)));
        let Some(recovery) = self.recovery.as_ref().filter(|_| !is_on_offer) else { return };
        if std::mem::replace(&mut self.kept, state) == state {
            return;
        }
        if self.would_lose_work(document) {
            recovery.keep(document.stamp(), document.draft().clone());
        } else {
            recovery.discard();
        }
    }

    fn reload(&mut self, document: &mut Document, io: &mut EditorIo) {
        self.in_conflict = false;
        self.file_error = document.reload(&*io.rules).err();
        match &self.file_error {
            Some(error) => io.outbox.log(error),
            None => io.outbox.say("Reloaded from disk"),
        }
    }

    pub fn open(&mut self) {
        self.picker.ask(Purpose::Open, "Open a level", None);
    }

    pub fn choose_rules(&mut self) {
        self.picker.ask(Purpose::Rules, "Choose the level's rules", None);
    }

    pub fn save_as(&mut self, document: &Document) {
        let slug = slug(&document.layout().name).to_lowercase();
        self.picker.ask(
            Purpose::SaveAs,
            "Save the level",
            Some(&format!("{}.ron", if slug.is_empty() { "level" } else { &slug })),
        );
    }

    pub fn save(&mut self, document: &mut Document, io: &mut EditorIo) {
        match document.path().map(PathBuf::from) {
            Some(path) => self.write(&path, false, document, io),
            None => self.save_as(document),
        }
    }

    fn write(&mut self, path: &Path, overwrite: bool, document: &mut Document, io: &mut EditorIo) {
        let is_new_file = document.path() != Some(path) || !path.exists();
        match document.save(path, overwrite) {
            Ok(()) => {
                self.in_conflict = false;
                self.file_error = None;
                self.keep(document);
                if is_new_file {
                    self.attach(document, Some(path), false, io);
                }
                io.outbox.say(format!("Saved {}", path.display()));
                if let Some(destination) = self.leaving.take() {
                    io.outbox.go(destination);
                }
            }
            Err(SaveError::ChangedOnDisk) => self.question = Some(Question::Overwrite),
            Err(SaveError::Failed(error)) => {
                self.leaving = None;
                io.outbox.error(Error::new(format!(
                    "the level was not saved. Your work is still here; try Save as.\n{error}"
                )));
            }
        }
    }

    pub fn show(&mut self, ctx: &Context, map: Rect, document: &mut Document, io: &mut EditorIo) {
        match self.picker.show(ctx) {
            // The dialog has asked about replacing a file.
            Some((Purpose::SaveAs, path)) => self.write(&path, true, document, io),
            Some((Purpose::Open, path)) => io.outbox.go(Go::Open(path)),
            Some((Purpose::Rules, path)) => {
                document.name_rules(Some(&path), &*io.rules).unwrap_or_else(|error| io.outbox.error(error))
            }
            None if self.question.is_none() && !self.picker.is_open() => self.leaving = None,
            None => {}
        }
        self.banner(ctx, map, document, io);
        self.ask(ctx, document, io);
        self.keep(document);
    }

    fn banner(&mut self, ctx: &Context, map: Rect, document: &mut Document, io: &mut EditorIo) {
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
                        self.reload(document, io);
                    }
                    self.in_conflict &= !ui.button("Keep mine").clicked();
                });
            })
        });
    }

    fn ask(&mut self, ctx: &Context, document: &mut Document, io: &mut EditorIo) {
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
            (Question::Recover(source), 0) => match document.recover(&source, &*io.rules) {
                Ok(()) => self.in_conflict = document.changed_on_disk(),
                Err(error) => {
                    io.outbox.error(error);
                    self.question = Some(Question::Recover(source));
                }
            },
            (Question::Recover(_), _) => self.recovery.iter().for_each(RecoveryWriter::discard),
            (Question::Overwrite, 0) => self.save_as(document),
            (Question::Overwrite, 1) => {
                if let Some(path) = document.path().map(PathBuf::from) {
                    self.write(&path, true, document, io);
                }
            }
            (Question::Leave, 0) => self.save(document, io),
            (Question::Leave, 1) => {
                self.given_up = Some(document.revision());
                if let Some(destination) = self.leaving.take() {
                    io.outbox.go(destination);
                }
            }
            _ => {}
        }
        ctx.request_repaint();
    }
}
