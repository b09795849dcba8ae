//! The pictures that a rules file can name.

use std::path::{self, Path, PathBuf};

use crate::source::{Node, Span, find_name};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/art.rs"));

/// The pictures that are part of the game and not of any kind.
const SHEETS: [&str; 8] = ["effects", "icons", "logo", "rock", "rubble", "scenery", "wall", "water"];

/// What a kind is drawn with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    /// One of the game's own pictures: see [`built_in_art`].
    BuiltIn(&'static str),
    /// An SVG file, and where the rules name it. The path is absolute unless the rules are in no file, as in a replay.
    File(PathBuf, Span),
}

impl Look {
    /// The built-in picture that has a kind's name, if one has.
    pub(super) fn named(name: &str) -> Option<Self> {
        find_name(name, choices())
    }

    pub(super) fn read(node: Node) -> Option<Self> {
        let name = node.word()?;
        if !name.to_lowercase().ends_with(".svg") {
            return node.choice(choices());
        }
        // Windows would log in to whatever computer such a path names.
        if name.starts_with(['/', '\\']) && name[1..].starts_with(['/', '\\']) {
            return node.fail("art cannot be on another computer: name it relative to the rules file");
        }
        Some(Self::File(name.into(), node.span()))
    }

    /// Makes a file's path independent of the working folder, given that of the rules.
    pub(super) fn anchor(&mut self, folder: &Path) {
        if let Self::File(file, _) = self {
            let joined = folder.join(&file);
            *file = path::absolute(&joined).unwrap_or(joined);
        }
    }
}

fn choices<'a>() -> impl Iterator<Item = (&'a str, Look)> + Clone {
    let names = BUILT_IN.iter().map(|&(name, _)| name);
    names.filter(|name| !SHEETS.contains(name)).map(|name| (name, Look::BuiltIn(name)))
}

/// A colour that a kind's picture is dyed: red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tint(pub [u8; 3]);

impl Tint {
    pub(super) fn read(node: Node) -> Option<Self> {
        if let Some(&[red, green, blue]) = node.items().as_deref() {
            let [red, green, blue] = [red, green, blue].map(|part| part.int(0..=u8::MAX));
            return Some(Self([red?, green?, blue?]));
        }
        match node.word()?.parse::<svgtypes::Color>() {
            Ok(colour) => Some(Self([colour.red, colour.green, colour.blue])),
            Err(_) => node.expected("a colour, such as \"crimson\", \"#ff8040\" or (255, 128, 64)"),
        }
    }
}

/// The SVG text of one of the game's own pictures.
pub fn built_in_art(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

/// What a shot is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Missile(&'static str);

impl Missile {
    /// That of a weapon which names none.
    pub const BALL: Self = Self("ball");

    pub(super) fn read(node: Node) -> Option<Self> {
        let names = [Self::BALL.0, "arrow", "shell", "fireball", "rocket", "spark"];
        node.choice(names.into_iter().map(|name| (name, Self(name))))
    }

    /// Its name in the rules, which is that of its pose.
    pub const fn name(self) -> &'static str {
        self.0
    }
}
