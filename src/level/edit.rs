//! The edits that the editor and the generator make. Each keeps the layout valid or changes nothing.

use std::{collections::BTreeSet, fmt};

use super::{Layout, Placed};
use crate::{
    lattice::{Grid, Size, Tile, TileBox},
    rules::{Grade, Rules},
};

/// Why something cannot go where it was put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// It reaches into the border or off the map.
    OutOfBounds,
    /// Something else is on this tile.
    Overlap(Tile),
}

impl fmt::Display for Misfit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutOfBounds => out.write_str("It would reach into the border"),
            Self::Overlap(tile) => write!(out, "Tile {tile} is taken"),
        }
    }
}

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

/// Some buildings and wall tiles, at their places on a map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clip {
    /// Buildings and traps.
    pub buildings: Vec<Placed>,
    pub walls: Vec<(Tile, Grade)>,
}

/// The part of a layout that is selected: the top-left tiles of buildings, and wall tiles.
pub type Selection = BTreeSet<Tile>;

impl Clip {
    pub fn is_empty(&self) -> bool {
        self.buildings.is_empty() && self.walls.is_empty()
    }

    /// The tiles that each piece covers.
    pub fn areas(&self, rules: &Rules) -> impl Iterator<Item = TileBox> {
        let walls = self.walls.iter().map(|&(tile, _)| TileBox::spanning(tile, tile));
        self.buildings.iter().map(|placed| placed.footprint(rules).tiles()).chain(walls)
    }

    /// The box round it, unless it is empty.
    pub fn extent(&self, rules: &Rules) -> Option<TileBox> {
        self.areas(rules).reduce(TileBox::union)
    }

    /// Selects exactly this.
    pub fn selection(&self) -> Selection {
        self.buildings.iter().map(|placed| placed.at).chain(self.walls.iter().map(|&(tile, _)| tile)).collect()
    }

    /// With every tile moved to where `to` says.
    pub fn mapped(&self, rules: &Rules, to: impl Fn(Tile) -> Tile) -> Self {
        let building = |placed: &Placed| {
            let area = placed.footprint(rules).tiles();
            Placed { at: TileBox::spanning(to(area.min), to(area.max)).min, ..*placed }
        };
        let walls = self.walls.iter().map(|&(tile, grade)| (to(tile), grade));
        Self { buildings: self.buildings.iter().map(building).collect(), walls: walls.collect() }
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

    /// With its mirror images. An image that falls exactly on another piece is left out.
    pub fn mirrored(mut self, symmetry: Symmetry, size: Size, rules: &Rules) -> Self {
        let turns: &[Turn] = match symmetry {
            Symmetry::Off => &[],
            Symmetry::X => &[Turn::FlipX],
            Symmetry::Y => &[Turn::FlipY],
            Symmetry::Both => &[Turn::FlipX, Turn::FlipY],
        };
        for &turn in turns {
            let image = self.turned(turn, size.tiles(), rules);
            let taken = self.selection();
            self.buildings.extend(image.buildings.into_iter().filter(|placed| !taken.contains(&placed.at)));
            self.walls.extend(image.walls.into_iter().filter(|(tile, _)| !taken.contains(tile)));
        }
        self
    }

    /// With every level raised by `steps`, or lowered, as far as levels go.
    pub fn regraded(mut self, steps: i32) -> Self {
        let grades = self.buildings.iter_mut().map(|it| &mut it.grade).chain(self.walls.iter_mut().map(|(_, it)| it));
        grades.for_each(|grade| *grade = Grade::clamped(grade.number() + steps));
        self
    }
}

impl Layout {
    /// The tiles that buildings and traps cover.
    fn covered(&self, rules: &Rules) -> Grid<Tile, bool> {
        let mut covered = Grid::new(self.size, false);
        self.buildings.iter().for_each(|placed| covered.fill(placed.footprint(rules).tiles(), true));
        covered
    }

    /// Whether a clip can be pasted. A wall may replace a wall.
    pub fn fits(&self, clip: &Clip, rules: &Rules) -> Result<(), Misfit> {
        if clip.extent(rules).is_some_and(|area| !self.buildable().encloses(area)) {
            return Err(Misfit::OutOfBounds);
        }
        let mut covered = self.covered(rules);
        for tile in clip.buildings.iter().flat_map(|placed| placed.footprint(rules).tiles().iter()) {
            if std::mem::replace(&mut covered[tile], true) || self.walls[tile].is_some() {
                return Err(Misfit::Overlap(tile));
            }
        }
        clip.walls.iter().find(|&&(tile, _)| covered[tile]).map_or(Ok(()), |&(tile, _)| Err(Misfit::Overlap(tile)))
    }

    /// Adds all of a clip, or none of it.
    pub fn paste(&mut self, clip: &Clip, rules: &Rules) -> Result<(), Misfit> {
        self.fits(clip, rules)?;
        self.buildings.extend(&clip.buildings);
        clip.walls.iter().for_each(|&(tile, grade)| self.walls[tile] = Some(grade));
        Ok(())
    }

    /// Drops the clip's wall tiles that cannot be built, so that a stroke goes round what is in its way.
    pub fn trim_walls(&self, clip: &mut Clip, rules: &Rules) {
        let covered = self.covered(rules);
        clip.walls.retain(|&(tile, _)| self.buildable().holds(tile) && !covered[tile]);
    }

    /// Everything that touches a box.
    pub fn select(&self, area: TileBox, rules: &Rules) -> Selection {
        let touches = |placed: &&Placed| {
            let shared = placed.footprint(rules).tiles().within(area);
            shared.holds(shared.min)
        };
        let walls = area.within(self.size.tiles()).iter().filter(|&tile| self.walls[tile].is_some());
        self.buildings.iter().filter(touches).map(|placed| placed.at).chain(walls).collect()
    }

    pub fn copy(&self, selection: &Selection) -> Clip {
        Clip {
            buildings: self.buildings.iter().copied().filter(|placed| selection.contains(&placed.at)).collect(),
            walls: selection.iter().filter_map(|&tile| Some((tile, self.walls.get(tile)??))).collect(),
        }
    }

    pub fn delete(&mut self, selection: &Selection) {
        self.buildings.retain(|placed| !selection.contains(&placed.at));
        selection.iter().for_each(|&tile| self.walls.set(tile, None));
    }

    /// A copy in which `clip` stands instead of what is selected.
    pub fn replaced(&self, selection: &Selection, clip: &Clip, rules: &Rules) -> Result<Self, Misfit> {
        let mut changed = self.clone();
        changed.delete(selection);
        changed.paste(clip, rules)?;
        // Buildings that were only moved keep their places in the list, and so their lines in the file.
        let slots: Vec<_> =
            (0..self.buildings.len()).filter(|&index| selection.contains(&self.buildings[index].at)).collect();
        if slots.len() == clip.buildings.len() {
            changed.buildings.clone_from(&self.buildings);
            slots.into_iter().zip(&clip.buildings).for_each(|(index, &placed)| changed.buildings[index] = placed);
        }
        Ok(changed)
    }

    /// A copy with another size and border. Everything stays on its tile, and must still fit.
    pub fn resized(&self, size: Size, border: i32, rules: &Rules) -> Result<Self, Misfit> {
        let everything = Clip { buildings: self.buildings.clone(), walls: self.wall_tiles().collect() };
        let mut resized = Self { size, border, buildings: Vec::new(), walls: Grid::new(size, None), ..self.clone() };
        resized.paste(&everything, rules).map(|()| resized)
    }
}
