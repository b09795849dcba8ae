//! The levels that ship inside the program.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::source::Source;

static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

/// Each shipped level in playing order, named by its file: `01-first-raid`.
pub fn levels() -> Vec<Source> {
    let source =
        |file: &include_dir::File| Some(Source::new(file.path().file_stem()?.to_str()?, file.contents_utf8()?));
    let mut levels: Vec<_> = LEVELS.files().filter_map(source).collect();
    levels.sort_by(|a, b| a.name().cmp(b.name()));
    levels
}

/// What progress is kept under, and commands call a shipped level: its name without the number.
pub fn key(level: &Source) -> &str {
    level.name().trim_start_matches(|c: char| c.is_ascii_digit() || c == '-')
}

/// The shipped level that a path names, with or without its number, if there is no such file.
pub fn named_by(path: &Path) -> Option<Source> {
    let name = path.to_str().filter(|_| !path.exists())?;
    levels().into_iter().find(|level| level.name() == name || key(level) == name)
}
