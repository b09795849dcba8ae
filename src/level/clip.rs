//! Pieces lifted off a map: to move, turn, mirror, or pass through the clipboard as RON.

use std::collections::{BTreeSet, HashSet};

use super::{Layout, Placed, material::Material, print, read};
use crate::{
    lattice::{Grid, MAX_SIDE, Obstacle, Size, Tile, TileBox},
    rules::{Grade, Rules},
    source::{Error, Node, Reader, Source, TokenKind, has_key, tokens},
};

/// A way to turn a [`Clip`] within its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Swaps left and right.
    FlipX,
    /// Swaps top and bottom.
    FlipY,
    /// A quarter turn clockwise.
    Quarter,
}

/// Which copies an edit makes of itself, about the map's middle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    #[default]
    Off,
    /// A left-right mirror image.
    X,
    /// A top-bottom mirror image.
    Y,
    /// Both, and the mirror image of those.
    Both,
}

impl Symmetry {
    /// The turns that make each copy.
    pub(super) fn images(self) -> &'static [&'static [Turn]] {
        match self {
            Self::Off => &[],
            Self::X => &[&[Turn::FlipX]],
            Self::Y => &[&[Turn::FlipY]],
            Self::Both => &[&[Turn::FlipX], &[Turn::FlipY], &[Turn::FlipX, Turn::FlipY]],
        }
    }
}

/// Some buildings, wall tiles and obstacles, at their places on a map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clip {
    /// Buildings and traps.
    pub buildings: Vec<Placed>,
    pub walls: Vec<(Tile, Grade)>,
    pub obstacles: Vec<(Tile, Obstacle)>,
}

/// The part of a layout that is selected: the top-left tiles of buildings, and the tiles of walls and obstacles.
pub type Selection = BTreeSet<Tile>;

/// Every clip that can be written lies on a map of this size.
const LARGEST_MAP: Size = Size::new(MAX_SIDE, MAX_SIDE);

impl Clip {
    pub fn is_empty(&self) -> bool {
        self.buildings.is_empty() && self.tiles().next().is_none()
    }

    /// Those of its walls and obstacles.
    fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.walls.iter().map(|&(tile, _)| tile).chain(self.obstacles.iter().map(|&(tile, _)| tile))
    }

    /// The tiles that each piece covers.
    pub fn areas(&self, rules: &Rules) -> impl Iterator<Item = TileBox> {
        self.buildings.iter().map(|placed| placed.footprint(rules).tiles()).chain(self.tiles().map(TileBox::of))
    }

    /// The box round it, unless it is empty.
    pub fn extent(&self, rules: &Rules) -> Option<TileBox> {
        self.areas(rules).reduce(TileBox::union)
    }

    /// Selects exactly this.
    pub fn selection(&self) -> Selection {
        self.buildings.iter().map(|placed| placed.at).chain(self.tiles()).collect()
    }

    /// With every tile moved to where `to` says.
    pub fn mapped(&self, rules: &Rules, to: impl Fn(Tile) -> Tile) -> Self {
        let building = |placed: &Placed| {
            let area = placed.footprint(rules).tiles();
            Placed { at: TileBox::spanning(to(area.min), to(area.max)).min, ..*placed }
        };
        Self {
            buildings: self.buildings.iter().map(building).collect(),
            walls: self.walls.iter().map(|&(tile, grade)| (to(tile), grade)).collect(),
            obstacles: self.obstacles.iter().map(|&(tile, kind)| (to(tile), kind)).collect(),
        }
    }

    /// Flipped or rotated about the middle of `area`.
    pub fn turned(&self, turn: Turn, TileBox { min, max }: TileBox, rules: &Rules) -> Self {
        // Rounding toward zero makes four quarter turns come back to the start.
        let shift = ((max.x - min.x) - (max.y - min.y)) / 2;
        self.mapped(rules, |Tile { x, y }| match turn {
            Turn::FlipX => Tile::new(min.x + max.x - x, y),
            Turn::FlipY => Tile::new(x, min.y + max.y - y),
            Turn::Quarter => Tile::new(min.x + max.y - y + shift, min.y + x - min.x - shift),
        })
    }

    /// One of its mirror images on a map.
    pub(super) fn image(&self, turns: &[Turn], size: Size, rules: &Rules) -> Self {
        turns.iter().fold(self.clone(), |clip, &turn| clip.turned(turn, size.tiles(), rules))
    }

    /// With its mirror images. An image that would overlap another piece is left out, so a piece on an axis stays one.
    pub fn mirrored(self, symmetry: Symmetry, size: Size, rules: &Rules) -> Self {
        let mut all = self.clone();
        for turns in symmetry.images() {
            let mut image = self.image(turns, size, rules);
            let taken: HashSet<_> = all.areas(rules).flat_map(TileBox::iter).collect();
            image.retain(rules, |area| !area.iter().any(|tile| taken.contains(&tile)));
            all.append(image);
        }
        all
    }

    /// Keeps the pieces whose tiles pass a test.
    pub fn retain(&mut self, rules: &Rules, keeps: impl Fn(TileBox) -> bool) {
        self.buildings.retain(|placed| keeps(placed.footprint(rules).tiles()));
        self.walls.retain(|&(tile, _)| keeps(TileBox::of(tile)));
        self.obstacles.retain(|&(tile, _)| keeps(TileBox::of(tile)));
    }

    pub fn append(&mut self, other: Self) {
        self.buildings.extend(other.buildings);
        self.walls.extend(other.walls);
        self.obstacles.extend(other.obstacles);
    }

    /// With every level raised by `steps`, or lowered, as far as levels go.
    pub fn regraded(mut self, steps: i32) -> Self {
        let grades = self.buildings.iter_mut().map(|it| &mut it.grade).chain(self.walls.iter_mut().map(|(_, it)| it));
        grades.for_each(|grade| *grade = Grade::clamped(grade.number() + steps));
        self
    }

    /// Its pieces as the lists of a level file.
    pub fn to_ron(&self, rules: &Rules) -> String {
        fn shapes<M: Material>(tiles: &[(Tile, M)]) -> Option<String> {
            let empty = Grid::new(LARGEST_MAP, None);
            let mut drawn = empty.clone();
            tiles.iter().for_each(|&(tile, material)| drawn.set(tile, Some(material)));
            let entries: Vec<_> = print::shape_changes(&empty, &drawn).into_iter().map(|(_, entry)| entry).collect();
            (!entries.is_empty()).then(|| print::list(M::LIST, &entries))
        }
        let buildings: Vec<_> = self.buildings.iter().map(|placed| print::building(placed, rules)).collect();
        let lists = [Some(print::list("buildings", &buildings)), shapes(&self.walls), shapes(&self.obstacles)];
        format!("(\n{})\n", lists.into_iter().flatten().collect::<String>())
    }

    /// Reads what [`to_ron`](Self::to_ron) wrote, or whatever part of a level file was copied: all of it, some of its
    /// lists, or some entries of them.
    pub fn parse(text: &str, rules: &Rules) -> Result<Self, Error> {
        let mut code = tokens(text).filter(|token| token.kind != TokenKind::Comment);
        let starts_with_key = code.nth(1).is_some_and(|token| token.is(':'));
        let is_record =
            !starts_with_key && ["buildings", "walls", "obstacles"].into_iter().any(|key| has_key(text, key));
        let whole = match (is_record, starts_with_key) {
            (true, _) => text.into(),
            (false, true) => format!("({text}\n)"),
            (false, false) => format!("(buildings: [\n{text}\n])"),
        };
        let source = Source::new("the clipboard", &whole);
        let reader = Reader::new(&source);
        let layout = read::root(&reader).map(|root| {
            let (shapes, buildings): (Vec<_>, _) =
                root.list("buildings").into_iter().partition(|entry| is_shape(*entry));
            let has_kind =
                |shape: &Node| shape.entries().is_some_and(|it| it.iter().any(|(key, ..)| key == Obstacle::KEY));
            let (obstacles, walls): (Vec<_>, _) = shapes.into_iter().partition(has_kind);
            let mut layout = Layout { border: 0, ..Layout::empty(LARGEST_MAP) };
            let lists = [buildings, [walls, root.list("walls")].concat(), [obstacles, root.list("obstacles")].concat()];
            read::place_pieces(&mut layout, lists, rules);
            layout
        });
        Ok(reader.finish(layout)?.0.everything())
    }
}

fn is_shape(entry: Node) -> bool {
    ["Rect", "Line", "Sketch", "Gap"].iter().any(|shape| shape.eq_ignore_ascii_case(entry.name()))
}
