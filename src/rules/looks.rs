//! The pictures that a rules file can name.

use crate::source::{Node, Span, find_name};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/art.rs"));

/// The pictures that are part of the game and not of any kind.
const SHEETS: [&str; 6] = ["effects", "icons", "logo", "rubble", "scenery", "wall"];

/// What a kind is drawn with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    /// One of the game's own pictures: see [`built_in_art`].
    BuiltIn(&'static str),
    /// An SVG file, relative to the rules, and where they name it.
    File(String, Span),
}

impl Look {
    /// The built-in picture that has a kind's name, if one has.
    pub(super) fn named(name: &str) -> Option<Self> {
        find_name(name, choices())
    }

    pub(super) fn read(node: Node) -> Option<Self> {
        let name = node.word()?;
        if name.to_lowercase().ends_with(".svg") { Some(Self::File(name, node.span())) } else { node.choice(choices()) }
    }
}

fn choices<'a>() -> impl Iterator<Item = (&'a str, Look)> + Clone {
    let names = BUILT_IN.iter().map(|&(name, _)| name);
    names.filter(|name| !SHEETS.contains(name)).map(|name| (name, Look::BuiltIn(name)))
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
