//! The `walls` and `obstacles` lists: shapes laid one over another, each tile remembering which entry had the last word.

use std::{marker::PhantomData, num::NonZeroU32};

use super::{
    Layout,
    material::Material,
    read::{check_bounds, tile},
};
use crate::{
    lattice::{Grid, MAX_SIDE, Size, Tile, TileBox},
    source::Node,
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Rect,
    Line,
    Sketch,
    Gap,
}

/// One entry of a list.
pub(super) enum Shape<'a, M> {
    /// A `Rect` or a `Line`.
    Box(TileBox, M),
    Sketch {
        at: Tile,
        material: M,
        rows: Vec<(Node<'a>, String)>,
    },
    Gap(TileBox),
}

impl<'a, M: Material> Shape<'a, M> {
    fn read(node: Node<'a>) -> Option<Self> {
        let kinds = [("Rect", Kind::Rect), ("Line", Kind::Line), ("Sketch", Kind::Sketch), ("Gap", Kind::Gap)];
        let kind = node.variant(&format!("{} shape", M::NOUN), kinds.into_iter())?;
        let record = match kind {
            Kind::Rect | Kind::Line => node.record(&["from", "to", M::KEY]),
            Kind::Sketch => node.record(&["at", "rows", M::KEY]),
            Kind::Gap => node.record(&["from", "to"]),
        }?;
        let material = M::read(&record).unwrap_or_default();
        if kind == Kind::Sketch {
            let at = tile(&record, "at");
            let rows: Vec<_> = record.need("rows")?.list().into_iter().map(sketch_row::<M>).collect();
            return Some(Self::Sketch { at: at?, material, rows: rows.into_iter().collect::<Option<_>>()? });
        }
        let (from, to) = tile(&record, "from").zip(tile(&record, "to"))?;
        let area = TileBox::spanning(from, to);
        match kind {
            Kind::Gap => Some(Self::Gap(area)),
            Kind::Line if from.x != to.x && from.y != to.y => node.reject(
                node.problem(format!("a line runs along one axis, but {from} to {to} is diagonal"))
                    .help("use two lines, a `Rect` or a `Sketch`"),
            ),
            _ => Some(Self::Box(area, material)),
        }
    }

    /// The tiles that it lays.
    pub fn laid(&self) -> Box<dyn Iterator<Item = (Tile, M)> + '_> {
        match self {
            Self::Box(area, material) if M::FILLS_RECTS => Box::new(area.iter().map(|tile| (tile, *material))),
            Self::Box(area, material) => Box::new(area.outline().map(|tile| (tile, *material))),
            Self::Sketch { at, material, rows } => Box::new((0..).zip(rows).flat_map(move |(y, (_, row))| {
                (0..).zip(row.bytes()).filter_map(move |(x, cell)| {
                    Some((at.offset(x, y), if cell == b'#' { *material } else { M::from_symbol(cell)? }))
                })
            })),
            Self::Gap(_) => Box::new(std::iter::empty()),
        }
    }

    /// The box round the tiles that it lays, if any.
    pub fn extent(&self) -> Option<TileBox> {
        match self {
            Self::Box(area, _) => Some(*area),
            _ => self.laid().map(|(tile, _)| TileBox::of(tile)).reduce(TileBox::union),
        }
    }
}

fn sketch_row<M: Material>(node: Node<'_>) -> Option<(Node<'_>, String)> {
    let row = node.string()?;
    if row.trim_end_matches([' ', '.']).len() > MAX_SIDE as usize {
        return node.fail(format!("this row is past the limit of {MAX_SIDE} tiles a side"));
    }
    let has_meaning =
        |cell: char| matches!(cell, '#' | '.' | ' ') || u8::try_from(cell).ok().and_then(M::from_symbol).is_some();
    match row.chars().find(|&cell| !has_meaning(cell)) {
        None => Some((node, row)),
        Some(cell) => node.reject(node.problem(format!("{cell:?} means nothing in a sketch")).help(M::SKETCH_HELP)),
    }
}

/// An entry's number and what it left on a tile, packed so that a large box is quick to fill.
#[derive(Clone, Copy)]
struct Mark<M>(NonZeroU32, PhantomData<M>);

impl<M: Material> Mark<M> {
    fn new(entry: usize, material: Option<M>) -> Option<Self> {
        NonZeroU32::new((entry as u32 + 1) << 8 | material.map_or(0, |it| it.symbol().into()))
            .map(|it| Self(it, PhantomData))
    }

    fn entry(self) -> usize {
        (self.0.get() >> 8) as usize - 1
    }

    fn material(self) -> Option<M> {
        M::from_symbol(self.0.get() as u8)
    }
}

/// What a list of shapes comes to.
pub(super) struct Sheet<'a, M> {
    pub entries: Vec<(Node<'a>, Shape<'a, M>)>,
    size: Size,
    marks: Grid<Tile, Option<Mark<M>>>,
}

impl<'a, M: Material> Sheet<'a, M> {
    pub fn read(nodes: Vec<Node<'a>>, layout: &Layout) -> Self {
        let what = format!("this {}", M::NOUN);
        let entries = nodes.into_iter().filter_map(|node| {
            let shape = Shape::read(node)?;
            shape.extent().map_or(Some(()), |area| check_bounds(node, &what, area, M::room(layout), layout))?;
            Some((node, shape))
        });
        Self::lay(entries.collect(), layout.size)
    }

    /// Lays shapes whose tiles all lie on the map.
    pub fn lay(entries: Vec<(Node<'a>, Shape<'a, M>)>, size: Size) -> Self {
        let mut marks = Grid::new(size, None);
        for (entry, (_, shape)) in entries.iter().enumerate() {
            match *shape {
                Shape::Gap(area) if size.tiles().holds(area.min) => {
                    marks.fill(area.within(size.tiles()), Mark::new(entry, None))
                }
                Shape::Box(area, material) if M::FILLS_RECTS => marks.fill(area, Mark::new(entry, Some(material))),
                _ => shape.laid().for_each(|(tile, material)| marks.set(tile, Mark::new(entry, Some(material)))),
            }
        }
        Self { entries, size, marks }
    }

    pub fn materials(&self) -> Grid<Tile, Option<M>> {
        Grid::from_fn(self.size, |tile| self.marks[tile]?.material())
    }

    /// The place in `entries` of the last shape to lay or clear a tile.
    pub fn last_word(&self, tile: Tile) -> Option<usize> {
        self.marks.get(tile).flatten().map(Mark::entry)
    }

    /// The entry that laid what is on a tile, if anything is.
    pub fn entry_at(&self, tile: Tile) -> Option<Node<'a>> {
        let mark = self.marks[tile].filter(|mark| mark.material().is_some())?;
        Some(self.entries[mark.entry()].0)
    }
}
