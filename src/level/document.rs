//! A level being edited: its history, and its relation to the file on disk.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Layout, Level, RuleBook, RulesFor, pairs::Lineage, read_army::default_army};
use crate::{
    rules::Rules,
    source::{Error, FileKind, Output, Source, resolved},
};

const STAMP: &str = "// Unsaved work on the file whose hash was ";

/// One state of the work: a layout, and the level whose text it is saved as changes to.
#[derive(Clone)]
pub struct Draft {
    base: Arc<Level>,
    layout: Arc<Layout>,
    lineage: Lineage,
}

impl Draft {
    fn of(level: Level) -> Self {
        Self::based_on(Arc::new(level.layout.clone()), level)
    }

    /// `base` holds the same pieces as `layout`.
    fn based_on(layout: Arc<Layout>, base: Level) -> Self {
        Self { lineage: Lineage::between(&base.layout, &layout), layout, base: Arc::new(base) }
    }

    /// The level, with the text that saving would write.
    pub fn level(&self) -> Result<Level, Error> {
        self.base.edited_along(&self.layout, &self.lineage)
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base)
            && (Arc::ptr_eq(&self.layout, &other.layout) || self.layout == other.layout)
    }
}

/// Why a save did not happen. The work is kept either way.
#[derive(Debug)]
pub enum SaveError {
    /// The file is not as it was when it was opened or last saved.
    ChangedOnDisk,
    /// It could not be written.
    Failed(Error),
}

/// A level in the editor.
pub struct Document {
    path: Option<PathBuf>,
    history: Vec<Draft>,
    /// The place in `history` of what is shown.
    current: usize,
    /// What the file holds, or for a new level what it started as.
    saved: Draft,
    /// The file's text when it was last read or written; `None` if there was no file.
    on_disk: Option<Source>,
    revision: u64,
}

impl Document {
    /// Opens a level file. With no path, or no file at it, starts a new level.
    pub fn open(path: Option<PathBuf>, rules: &impl RulesFor) -> Result<Self, Error> {
        let on_disk = path.as_deref().map_or(Ok(None), read_if_there)?;
        let blank = Source::new("new level", "");
        let source = match &on_disk {
            Some(source) => source.clone(),
            None => {
                let rules = rules.rules_for(&blank)?;
                let army = default_army(&rules).unwrap_or_default();
                let layout = Layout { name: "New level".into(), army, ..Layout::empty(Layout::STANDARD_SIZE) };
                path.iter().fold(blank.with_text(&layout.to_ron(&rules)), |source, path| source.moved_to(path))
            }
        };
        Ok(Self { path, on_disk, ..Self::copy_of(&source, rules)? })
    }

    /// Starts from a level's text, with no file yet.
    pub fn copy_of(source: &Source, rules: &impl RulesFor) -> Result<Self, Error> {
        let saved = Draft::of(Level::parse(source, rules)?);
        Ok(Self { path: None, history: vec![saved.clone()], current: 0, saved, on_disk: None, revision: 0 })
    }

    /// Its file, once it has one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The work as it is now. Cheap to clone and to send to another thread.
    pub fn draft(&self) -> &Draft {
        &self.history[self.current]
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.draft().layout
    }

    /// What the layout's kinds mean.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.draft().base.rules
    }

    /// Goes up whenever the layout or the rules change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether closing it would lose work.
    pub fn has_unsaved_changes(&self) -> bool {
        !self.draft().is(&self.saved)
    }

    fn push(&mut self, draft: Draft) {
        self.history.truncate(self.current + 1);
        self.history.push(draft);
        self.current += 1;
        self.revision += 1;
    }

    /// Makes a change that can be undone, and returns whether it changed anything.
    /// With `continuing` it joins the change before, as the parts of one stroke do.
    pub fn change(&mut self, layout: Layout, continuing: bool) -> bool {
        let differs = layout != **self.layout();
        if differs {
            let Draft { base, layout: before, lineage } = self.draft();
            let draft = Draft { base: base.clone(), lineage: lineage.then(before, &layout), layout: Arc::new(layout) };
            self.current -= usize::from(continuing && self.current > 0);
            self.push(draft);
        }
        differs
    }

    /// A first line for a recovery copy, which says what the file held when the work was done.
    pub fn stamp(&self) -> String {
        let text = self.on_disk.as_ref().map_or("", Source::text);
        format!("{STAMP}{:016x}\n", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }

    /// Replaces the work with a recovery copy, as a change that can be undone.
    /// If the file has changed since the copy's [`stamp`](Self::stamp), saving will not replace it unasked.
    pub fn recover(&mut self, copy: &Source, rules: &impl RulesFor) -> Result<(), Error> {
        let stamped = copy.text().strip_prefix(STAMP).and_then(|rest| rest.split_once('\n'));
        let work = copy.with_text(stamped.map_or(copy.text(), |(_, text)| text));
        let level = Level::parse(&work.in_place_of(&self.draft().base.source), rules)?;
        self.push(Draft::of(level));
        if !copy.text().starts_with(&self.stamp()) {
            self.on_disk = None;
        }
        Ok(())
    }

    /// Whether there is a change to undo, and one to redo.
    pub fn can_travel(&self) -> (bool, bool) {
        (self.current > 0, self.current + 1 < self.history.len())
    }

    pub fn undo(&mut self) {
        self.current = self.current.saturating_sub(1);
        self.revision += 1;
    }

    /// Makes the change last taken back again.
    pub fn redo(&mut self) {
        self.current = (self.current + 1).min(self.history.len() - 1);
        self.revision += 1;
    }

    /// Has the level name another rules file, or none, as a change that can be undone. It must be valid under them.
    pub fn name_rules(&mut self, file: Option<&Path>, rules: &impl RulesFor) -> Result<(), Error> {
        let level = self.draft().level()?;
        let name = file.map(|file| relative_name(file, level.source.folder())).transpose()?.unwrap_or_default();
        let renamed = level.edited(&Layout { rules: name, ..level.layout.clone() })?;
        self.push(Draft::of(Level::parse(&renamed.source, rules)?));
        Ok(())
    }

    /// Reads the work with the rules as they are now. If it is not valid under them, it keeps the old ones.
    pub fn adopt(&mut self, rules: &impl RulesFor) -> Result<(), Error> {
        let rules = rules.rules_for(&self.draft().base.source)?;
        if !Arc::ptr_eq(self.rules(), &rules) {
            let draft = Draft::of(Level::parse(&self.draft().level()?.source, &rules)?);
            if !self.has_unsaved_changes() {
                self.saved = draft.clone();
            }
            self.history[self.current] = draft;
            self.revision += 1;
        }
        Ok(())
    }

    /// Whether another program has changed the file since it was opened or saved. A deleted file has nothing to lose.
    pub fn changed_on_disk(&self) -> bool {
        match self.path.as_deref().map_or(Ok(None), read_if_there) {
            Ok(now) => now.is_some_and(|now| self.on_disk.as_ref().is_none_or(|then| then.text() != now.text())),
            Err(_) => true,
        }
    }

    /// Reads the file again, as a change that can be undone. If it has errors, nothing changes.
    pub fn reload(&mut self, rules: &impl RulesFor) -> Result<(), Error> {
        let Some(path) = &self.path else { return Ok(()) };
        let source = Source::read(path)?;
        self.push(Draft::of(Level::parse(&source, rules)?));
        self.saved = self.draft().clone();
        self.on_disk = Some(source);
        Ok(())
    }

    /// Writes the work to `path`, which becomes its file. Only with `overwrite` is anyone else's text replaced.
    pub fn save(&mut self, path: &Path, overwrite: bool) -> Result<(), SaveError> {
        let is_own = self.path() == Some(path);
        if !overwrite && if is_own { self.changed_on_disk() } else { path.exists() } {
            return Err(SaveError::ChangedOnDisk);
        }
        Output::of_kind(path, FileKind::Level).check().map_err(SaveError::Failed)?;
        let level = self.draft().level().and_then(|level| moved(level, path)).map_err(SaveError::Failed)?;
        level.source.save(path).map_err(SaveError::Failed)?;
        self.path = Some(path.into());
        self.on_disk = Some(level.source.clone());
        // Later saves change what was just written, as they would if the file were opened again.
        let layout = Layout { rules: level.layout.rules.clone(), ..Layout::clone(self.layout()) };
        self.saved = Draft::based_on(Arc::new(layout), level);
        self.history[self.current] = self.saved.clone();
        Ok(())
    }
}

/// The level as the file at another path, still naming the same rules.
fn moved(mut level: Level, path: &Path) -> Result<Level, Error> {
    let named = RuleBook::file_of(&level.source)?;
    let source = level.source.clone().moved_to(path);
    let has_left_folder = resolved(&source.folder().join(".")) != resolved(&level.source.folder().join("."));
    level.source = source;
    match named.filter(|_| has_left_folder) {
        Some((file, _)) => {
            level.edited(&Layout { rules: relative_name(&file, level.source.folder())?, ..level.layout.clone() })
        }
        None => Ok(level),
    }
}

/// The way from a folder to a file, with the slashes that every system reads.
fn relative_name(file: &Path, folder: &Path) -> Result<String, Error> {
    let way = pathdiff::diff_paths(resolved(file), resolved(&folder.join("."))).filter(|way| way.is_relative());
    let name = way.and_then(|way| Some(way.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")));
    name.ok_or_else(|| Error::new(format!("a level there cannot name {}: put the two in one folder", file.display())))
}

fn read_if_there(path: &Path) -> Result<Option<Source>, Error> {
    path.exists().then(|| Source::read(path)).transpose()
}
