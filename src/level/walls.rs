//! The `walls` list: shapes laid one over another, each tile remembering which entry had the last word.

use std::num::NonZeroU32;

use super::{
    Layout,
    read::{check_bounds, tile},
};
use crate::{
    lattice::{Grid, MAX_SIDE, Size, Tile, TileBox},
    rules::{Grade, read_grade},
    source::Node,
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Rect,
    Line,
    Sketch,
    Gap,
}

/// One entry of the list.
pub(super) enum WallShape<'a> {
    Outline(TileBox, Grade),
    Sketch { at: Tile, grade: Grade, rows: Vec<(Node<'a>, String)> },
    Gap(TileBox),
}

impl<'a> WallShape<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        let kinds = [("Rect", Kind::Rect), ("Line", Kind::Line), ("Sketch", Kind::Sketch), ("Gap", Kind::Gap)];
        let kind = node.variant("wall shape", kinds.into_iter())?;
        let record = node.record(match kind {
            Kind::Rect | Kind::Line => &["from", "to", "level"],
            Kind::Sketch => &["at", "rows", "level"],
            Kind::Gap => &["from", "to"],
        })?;
        let grade = read_grade(&record).unwrap_or_default();
        if kind == Kind::Sketch {
            let at = tile(&record, "at");
            let rows: Vec<_> = record.need("rows")?.list().into_iter().map(sketch_row).collect();
            return Some(Self::Sketch { at: at?, grade, rows: rows.into_iter().collect::<Option<_>>()? });
        }
        let (from, to) = tile(&record, "from").zip(tile(&record, "to"))?;
        let area = TileBox::spanning(from, to);
        match kind {
            Kind::Gap => Some(Self::Gap(area)),
            Kind::Line if from.x != to.x && from.y != to.y => node.reject(
                node.problem(format!("a line runs along one axis, but {from} to {to} is diagonal"))
                    .help("use two lines, a `Rect` or a `Sketch`"),
            ),
            _ => Some(Self::Outline(area, grade)),
        }
    }

    /// The wall tiles that it lays.
    pub fn laid(&self) -> Box<dyn Iterator<Item = (Tile, Grade)> + '_> {
        match self {
            Self::Outline(area, grade) => Box::new(area.outline().map(|tile| (tile, *grade))),
            Self::Sketch { at, grade, rows } => Box::new((0..).zip(rows).flat_map(move |(y, (_, row))| {
                (0..).zip(row.bytes()).filter_map(move |(x, cell)| match cell {
                    b'#' => Some((at.offset(x, y), *grade)),
                    b'1'..=b'5' => Some((at.offset(x, y), Grade::clamped((cell - b'0').into()))),
                    _ => None,
                })
            })),
            Self::Gap(_) => Box::new(std::iter::empty()),
        }
    }

    /// The box round the wall tiles that it lays, if any.
    fn extent(&self) -> Option<TileBox> {
        match self {
            Self::Outline(area, _) => Some(*area),
            _ => self.laid().map(|(tile, _)| TileBox::spanning(tile, tile)).reduce(TileBox::union),
        }
    }
}

fn sketch_row(node: Node<'_>) -> Option<(Node<'_>, String)> {
    let row = node.string()?;
    if row.trim_end_matches([' ', '.']).len() > MAX_SIDE as usize {
        return node.fail(format!("this row is past the limit of {MAX_SIDE} tiles a side"));
    }
    match row.chars().find(|cell| !matches!(cell, '#' | '1'..='5' | '.' | ' ')) {
        None => Some((node, row)),
        Some(cell) => node.reject(
            node.problem(format!("{cell:?} means nothing in a sketch"))
                .help("'#' is a wall of the entry's level, '1' to '5' one of that level, and '.' or a space nothing"),
        ),
    }
}

/// An entry's number and what it left on a tile, packed so that a large `Gap` is quick to fill.
#[derive(Clone, Copy)]
struct Mark(NonZeroU32);

impl Mark {
    fn new(entry: usize, grade: Option<Grade>) -> Option<Self> {
        NonZeroU32::new((entry as u32 + 1) << 3 | grade.map_or(0, |grade| grade.number() as u32)).map(Self)
    }

    fn entry(self) -> usize {
        (self.0.get() >> 3) as usize - 1
    }

    fn grade(self) -> Option<Grade> {
        Some(self.0.get() as i32 & 7).filter(|&number| number > 0).map(Grade::clamped)
    }
}

/// The walls that a list of shapes comes to.
pub(super) struct WallSheet<'a> {
    pub entries: Vec<(Node<'a>, WallShape<'a>)>,
    size: Size,
    marks: Grid<Tile, Option<Mark>>,
}

impl<'a> WallSheet<'a> {
    pub fn read(nodes: Vec<Node<'a>>, layout: &Layout) -> Self {
        let entries = nodes.into_iter().filter_map(|node| {
            let shape = WallShape::read(node)?;
            shape.extent().map_or(Some(()), |area| check_bounds(node, "this wall", area, layout))?;
            Some((node, shape))
        });
        Self::lay(entries.collect(), layout.size)
    }

    /// Lays shapes whose walls all lie on the map.
    pub fn lay(entries: Vec<(Node<'a>, WallShape<'a>)>, size: Size) -> Self {
        let mut marks = Grid::new(size, None);
        for (entry, (_, shape)) in entries.iter().enumerate() {
            match shape {
                WallShape::Gap(area) if size.tiles().holds(area.min) => {
                    marks.fill(area.within(size.tiles()), Mark::new(entry, None))
                }
                _ => shape.laid().for_each(|(tile, grade)| marks.set(tile, Mark::new(entry, Some(grade)))),
            }
        }
        Self { entries, size, marks }
    }

    pub fn grades(&self) -> Grid<Tile, Option<Grade>> {
        Grid::from_fn(self.size, |tile| self.marks[tile]?.grade())
    }

    /// The place in `entries` of the last shape to lay or clear a tile.
    pub fn last_word(&self, tile: Tile) -> Option<usize> {
        self.marks.get(tile).flatten().map(Mark::entry)
    }

    /// The entry that laid the wall on a tile, if there is one.
    pub fn entry_at(&self, tile: Tile) -> Option<Node<'a>> {
        let mark = self.marks[tile].filter(|mark| mark.grade().is_some())?;
        Some(self.entries[mark.entry()].0)
    }
}
