//! The pictures that a rules file can name.

use include_dir::{Dir, include_dir};

use crate::source::{Node, find_name};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/art");

/// The pictures that are part of the game and not of any kind.
const SHEETS: [&str; 6] = ["effects", "icons", "logo", "rubble", "scenery", "wall"];

/// What a kind is drawn with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    /// One of the game's own pictures: see [`built_in_art`].
    BuiltIn(&'static str),
    /// An SVG file, relative to the rules.
    File(String),
}

impl Look {
    /// The built-in picture that has a kind's name, if one has.
    pub(super) fn named(name: &str) -> Option<Self> {
        find_name(name, choices())
    }

    pub(super) fn read(node: Node) -> Option<Self> {
        let name = node.word()?;
        if name.to_lowercase().ends_with(".svg") { Some(Self::File(name)) } else { node.choice(choices()) }
    }
}

fn choices<'a>() -> impl Iterator<Item = (&'a str, Look)> + Clone {
    let names = BUILT_IN.entries().iter().filter_map(|entry| entry.path().file_stem()?.to_str());
    names.filter(|name| !SHEETS.contains(name)).map(|name| (name, Look::BuiltIn(name)))
}

/// The SVG text of one of the game's own pictures.
pub fn built_in_art(name: &str) -> Option<&'static str> {
    BUILT_IN.get_file(format!("{name}.svg"))?.contents_utf8()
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
