//! The edits that the editor and the generator make. Each keeps the layout valid or changes nothing.

use std::{collections::HashMap, fmt};

use super::{Clip, Layout, Placed, Selection, Symmetry};
use crate::{
    lattice::{Grid, Size, Tile, TileBox},
    rules::Rules,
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

/// The part of the map that stays put when it is resized: on each axis 0 for its start, 1 for its middle, 2 for its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Anchor {
    pub x: i32,
    pub y: i32,
}

impl Anchor {
    /// How far everything moves, in tiles. Growing a tile at a time comes to the same as growing at once.
    pub fn shift(self, from: Size, to: Size) -> (i32, i32) {
        (to.width * self.x / 2 - from.width * self.x / 2, to.height * self.y / 2 - from.height * self.y / 2)
    }
}

impl Layout {
    /// The tiles that buildings and traps cover.
    fn covered(&self, rules: &Rules) -> Grid<Tile, bool> {
        let mut covered = Grid::new(self.size, false);
        self.buildings.iter().for_each(|placed| covered.fill(placed.footprint(rules).tiles(), true));
        covered
    }

    /// Whether a clip can be pasted. A wall may replace a wall, and an obstacle an obstacle.
    pub fn fits(&self, clip: &Clip, rules: &Rules) -> Result<(), Misfit> {
        let mut built = clip.areas(rules).take(clip.buildings.len() + clip.walls.len());
        if !built.all(|area| self.buildable().encloses(area))
            || !clip.obstacles.iter().all(|&(tile, _)| self.size.tiles().holds(tile))
        {
            return Err(Misfit::OutOfBounds);
        }
        let mut covered = self.covered(rules);
        for tile in clip.buildings.iter().flat_map(|placed| placed.footprint(rules).tiles().iter()) {
            if std::mem::replace(&mut covered[tile], true)
                || self.walls[tile].is_some()
                || self.obstacles[tile].is_some()
            {
                return Err(Misfit::Overlap(tile));
            }
        }
        for &(tile, _) in &clip.obstacles {
            if covered[tile] || self.walls[tile].is_some() {
                return Err(Misfit::Overlap(tile));
            }
        }
        clip.obstacles.iter().for_each(|&(tile, _)| covered[tile] = true);
        let taken = clip.walls.iter().find(|&&(tile, _)| covered[tile] || self.obstacles[tile].is_some());
        taken.map_or(Ok(()), |&(tile, _)| Err(Misfit::Overlap(tile)))
    }

    /// Adds all of a clip, or none of it.
    pub fn paste(&mut self, clip: &Clip, rules: &Rules) -> Result<(), Misfit> {
        self.fits(clip, rules)?;
        self.buildings.extend(&clip.buildings);
        clip.walls.iter().for_each(|&(tile, grade)| self.walls[tile] = Some(grade));
        clip.obstacles.iter().for_each(|&(tile, kind)| self.obstacles[tile] = Some(kind));
        Ok(())
    }

    /// Drops the clip's walls and obstacles that cannot be laid, so that a stroke goes round what is in its way.
    pub fn trim_stroke(&self, clip: &mut Clip, rules: &Rules) {
        let covered = self.covered(rules);
        clip.walls
            .retain(|&(tile, _)| self.buildable().holds(tile) && !covered[tile] && self.obstacles[tile].is_none());
        clip.obstacles.retain(|&(tile, _)| covered.get(tile) == Some(false) && self.walls[tile].is_none());
    }

    /// Everything that touches a box.
    pub fn select(&self, area: TileBox, rules: &Rules) -> Selection {
        let buildings = self.buildings.iter().filter(|placed| placed.footprint(rules).tiles().meets(area));
        let is_laid = |&tile: &Tile| self.walls[tile].is_some() || self.obstacles[tile].is_some();
        buildings.map(|placed| placed.at).chain(area.within(self.size.tiles()).iter().filter(is_laid)).collect()
    }

    pub fn copy(&self, selection: &Selection) -> Clip {
        Clip {
            buildings: self.buildings.iter().copied().filter(|placed| selection.contains(&placed.at)).collect(),
            walls: selection.iter().filter_map(|&tile| Some((tile, self.walls.get(tile)??))).collect(),
            obstacles: selection.iter().filter_map(|&tile| Some((tile, self.obstacles.get(tile)??))).collect(),
        }
    }

    /// A copy of every piece.
    pub fn everything(&self) -> Clip {
        Clip {
            buildings: self.buildings.clone(),
            walls: self.wall_tiles().collect(),
            obstacles: self.obstacle_tiles().collect(),
        }
    }

    pub fn delete(&mut self, selection: &Selection) {
        self.buildings.retain(|placed| !selection.contains(&placed.at));
        for &tile in selection {
            self.walls.set(tile, None);
            self.obstacles.set(tile, None);
        }
    }

    /// Carries a change to the selection over to its mirror images: the pieces of the same kinds that stand opposite.
    /// `changed` has the pieces of [`copy`](Self::copy) in their order. Returns all that is replaced, and what with.
    pub fn with_twins(
        &self,
        selection: &Selection,
        changed: &Clip,
        symmetry: Symmetry,
        rules: &Rules,
    ) -> (Selection, Clip) {
        let before = self.copy(selection);
        let standing: HashMap<_, _> = self.buildings.iter().map(|placed| ((placed.at, placed.kind), placed)).collect();
        let mut replaced = selection.clone();
        let mut all = changed.clone();
        let mut became: HashMap<_, _> =
            before.buildings.iter().map(|it| it.at).zip(changed.buildings.iter().copied()).collect();
        for turns in symmetry.images() {
            let [from, to] = [&before, changed].map(|clip| clip.image(turns, self.size, rules));
            for (from, to) in from.buildings.iter().zip(&to.buildings) {
                if let Some(&&twin) = standing.get(&(from.at, from.kind)).filter(|_| replaced.insert(from.at)) {
                    let grade = if to.grade == from.grade { twin.grade } else { to.grade };
                    became.insert(twin.at, Placed { at: to.at, grade, ..twin });
                }
            }
            for (&(from, old_grade), &(to, grade)) in from.walls.iter().zip(&to.walls) {
                let twin = self.walls[from].filter(|_| replaced.insert(from));
                all.walls.extend(twin.map(|own| (to, if grade == old_grade { own } else { grade })));
            }
            for (&(from, _), &(to, _)) in from.obstacles.iter().zip(&to.obstacles) {
                all.obstacles.extend(self.obstacles[from].filter(|_| replaced.insert(from)).map(|kind| (to, kind)));
            }
        }
        all.buildings = self.buildings.iter().filter_map(|placed| became.get(&placed.at).copied()).collect();
        (replaced, all)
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

    /// A copy with another size and border. Buildings and walls must still fit; obstacles and zones are cut to the map.
    pub fn resized(&self, size: Size, border: i32, anchor: Anchor, rules: &Rules) -> Result<Self, Misfit> {
        let (x, y) = anchor.shift(self.size, size);
        let mut everything = self.everything().mapped(rules, |tile| tile.offset(x, y));
        everything.obstacles.retain(|&(tile, _)| size.tiles().holds(tile));
        let zones = self.deploy.iter().map(|area| TileBox { min: area.min.offset(x, y), max: area.max.offset(x, y) });
        let mut resized = Self {
            size,
            border,
            buildings: Vec::new(),
            walls: Grid::new(size, None),
            obstacles: Grid::new(size, None),
            deploy: zones.filter(|area| area.meets(size.tiles())).map(|area| area.within(size.tiles())).collect(),
            ..self.clone()
        };
        resized.paste(&everything, rules).map(|()| resized)
    }
}
