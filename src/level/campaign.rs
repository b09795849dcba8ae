//! The levels that ship inside the program.

use std::path::Path;

use crate::source::Source;

const LEVELS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/levels.rs"));

/// Each shipped level in playing order, named by its file: `01-first-raid`.
pub fn levels() -> Vec<Source> {
    LEVELS.iter().map(|(name, text)| Source::new(name, text)).collect()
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
