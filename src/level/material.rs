//! What shapes are drawn in: walls of some level, or obstacles of some kind.

use super::Layout;
use crate::{
    lattice::{Grid, Obstacle, Tile, TileBox},
    rules::{Grade, read_grade},
    source::{Record, quote},
};

pub(super) trait Material: Copy + Eq + Default {
    /// The key of the level's list.
    const LIST: &str;
    /// The key by which an entry chooses one.
    const KEY: &str;
    /// One entry, in a sentence.
    const NOUN: &str;
    const SKETCH_HELP: &str;
    /// Whether a `Rect` is the whole box, and not only its outline.
    const FILLS_RECTS: bool;

    fn read(record: &Record) -> Option<Self>;

    /// As the value of [`KEY`](Self::KEY).
    fn written(self) -> String;

    /// What follows the other keys of an entry.
    fn suffix(self) -> String {
        format!(", {}: {}", Self::KEY, self.written())
    }

    /// Its letter in a sketch.
    fn symbol(self) -> u8;

    fn from_symbol(symbol: u8) -> Option<Self>;

    fn tiles(layout: &Layout) -> &Grid<Tile, Option<Self>>;

    /// Where it may be.
    fn room(layout: &Layout) -> TileBox;
}

impl Material for Grade {
    const LIST: &str = "walls";
    const KEY: &str = "level";
    const NOUN: &str = "wall";
    const SKETCH_HELP: &str =
        "'#' is a wall of the entry's level, '1' to '5' one of that level, and '.' or a space nothing";
    const FILLS_RECTS: bool = false;

    fn read(record: &Record) -> Option<Self> {
        read_grade(record)
    }

    fn written(self) -> String {
        self.to_string()
    }

    fn suffix(self) -> String {
        if self == Self::default() { String::new() } else { format!(", level: {self}") }
    }

    fn symbol(self) -> u8 {
        b'0' + self.number() as u8
    }

    fn from_symbol(symbol: u8) -> Option<Self> {
        (b'1'..=b'5').contains(&symbol).then(|| Self::clamped((symbol - b'0').into()))
    }

    fn tiles(layout: &Layout) -> &Grid<Tile, Option<Self>> {
        &layout.walls
    }

    fn room(layout: &Layout) -> TileBox {
        layout.buildable()
    }
}

impl Material for Obstacle {
    const LIST: &str = "obstacles";
    const KEY: &str = "kind";
    const NOUN: &str = "obstacle";
    const SKETCH_HELP: &str = "'#' is the entry's kind, '^' rock, '~' water, and '.' or a space nothing";
    const FILLS_RECTS: bool = true;

    fn read(record: &Record) -> Option<Self> {
        record.or("kind", Self::default(), |node| node.choice(Self::ALL.into_iter().map(|it| (it.name(), it))))
    }

    fn written(self) -> String {
        quote(self.name())
    }

    fn symbol(self) -> u8 {
        b"^~"[self as usize]
    }

    fn from_symbol(symbol: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.symbol() == symbol)
    }

    fn tiles(layout: &Layout) -> &Grid<Tile, Option<Self>> {
        &layout.obstacles
    }

    fn room(layout: &Layout) -> TileBox {
        layout.size.tiles()
    }
}
