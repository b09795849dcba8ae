//! Telling what a file is from its outermost keys, even if it is broken.

use std::fmt;

use super::{Token, TokenKind, tokens};

/// One of the game's file formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Level,
    Rules,
    Plan,
    Replay,
    Progress,
    /// The window's size and mode.
    WindowSettings,
    /// An expedition in progress.
    Expedition,
}

impl FileKind {
    /// What the text is, if its keys leave no doubt.
    pub fn of(text: &str) -> Option<Self> {
        let entries = outermost_entries(text);
        let value_of = |wanted: &str| entries.iter().find(|(key, _)| *key == wanted).map(|&(_, value)| value);
        let has = |key: &str| value_of(key).is_some();
        if has("reports") {
            return Some(Self::Expedition);
        }
        if has("extends") {
            return Some(Self::Rules);
        }
        if has("buildings") {
            // A level may say `troops` by mistake, but its `walls` are a list.
            let has_wall_figures = value_of("walls").is_some_and(|value| value.is('('));
            return match (has("troops"), has_wall_figures) {
                (true, true) => Some(Self::Rules),
                (false, false) => Some(Self::Level),
                _ => None,
            };
        }
        match (has("orders"), has("ticks")) {
            (true, true) => Some(Self::Replay),
            (true, false) => Some(Self::Plan),
            (false, _) => has("stars").then_some(Self::Progress),
        }
    }
}

/// With its article, as in "this is a plan".
impl fmt::Display for FileKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Level => "a level",
            Self::Rules => "a rules file",
            Self::Plan => "a plan",
            Self::Replay => "a replay",
            Self::Progress => "saved progress",
            Self::WindowSettings => "the window's settings",
            Self::Expedition => "a saved expedition",
        })
    }
}

/// Whether the first record has a key.
pub fn has_key(text: &str, key: &str) -> bool {
    outermost_entries(text).iter().any(|(it, _)| *it == key)
}

/// Each key of the first record, with the first token of its value.
pub(super) fn outermost_entries(text: &str) -> Vec<(&str, Token<'_>)> {
    let mut entries: Vec<(&str, Token)> = Vec::new();
    let mut depth = 0;
    let mut recent: [Option<Token>; 2] = [None; 2];
    for token in tokens(text).filter(|token| token.kind != TokenKind::Comment) {
        if let [Some(key), Some(colon)] = recent
            && depth == 1
            && colon.is(':')
        {
            entries.push((key.text.trim_matches('"'), token));
        }
        match token.kind {
            TokenKind::Mark('(' | '[' | '{') => depth += 1,
            TokenKind::Mark(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        if depth <= 0 && !entries.is_empty() {
            break;
        }
        recent = [recent[1], Some(token)];
    }
    entries
}
