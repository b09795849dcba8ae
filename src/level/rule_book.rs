//! Which rules a level is read with.

use std::{
    collections::HashMap,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex},
};

use crate::{
    rules::Rules,
    source::{Error, Problem, Source, Span},
};

/// Gives the rules for a level's text.
pub trait RulesFor {
    fn rules_for(&self, level: &Source) -> Result<Arc<Rules>, Error>;
}

/// These, whatever the level names.
impl RulesFor for Arc<Rules> {
    fn rules_for(&self, _: &Source) -> Result<Arc<Rules>, Error> {
        Ok(self.clone())
    }
}

/// The rules that each level names, or else the built-in ones. A file is read once, however many levels name it.
#[derive(Default)]
pub struct RuleBook {
    instead: Option<Arc<Rules>>,
    files: Mutex<HashMap<PathBuf, Result<Arc<Rules>, Error>>>,
}

impl RuleBook {
    /// One that gives these for every level.
    pub fn overridden(rules: Arc<Rules>) -> Self {
        Self { instead: Some(rules), ..Self::default() }
    }

    /// The rules file that a level names, and where it does.
    pub fn file_of(level: &Source) -> Result<Option<(PathBuf, Span)>, Error> {
        let Some((name, span)) = level.peek("rules").filter(|(name, _)| !name.is_empty()) else { return Ok(None) };
        // The level may have been written on Windows.
        let name = PathBuf::from(name.replace('\\', "/"));
        if name.components().any(|part| matches!(part, Component::RootDir | Component::Prefix(_))) {
            let problem =
                Problem::error(span, "`rules` must be relative to the level, so that the two can be moved together");
            return Err(Error::at(level, problem));
        }
        Ok(Some((level.folder().join(name), span)))
    }

    /// Has a file read afresh when it is next needed.
    pub fn forget(&self, path: &Path) {
        self.files.lock().expect("no holder of the lock panics").remove(path);
    }
}

impl RulesFor for RuleBook {
    fn rules_for(&self, level: &Source) -> Result<Arc<Rules>, Error> {
        if let Some(rules) = &self.instead {
            return Ok(rules.clone());
        }
        let Some((path, span)) = Self::file_of(level)? else { return Ok(Rules::built_in()) };
        let mut known = self.files.lock().expect("no holder of the lock panics");
        let rules = known.entry(path).or_insert_with_key(|path| Rules::parse(&Source::read_named(path, "ron")?));
        rules.clone().map_err(|error| error.named_in(level, span))
    }
}
