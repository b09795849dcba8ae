//! Finds where a wall line or rectangle went, so that a save can change its entry instead of replacing it.

use super::{Layout, pairs::Lineage};
use crate::{
    lattice::{Tile, TileBox},
    rules::Grade,
};

/// How many new wall tiles are tried in all as the corner of a moved shape. After that, shapes are written afresh.
const MOST_TRIES: usize = 1_000_000;

pub(super) struct MovedWalls<'a> {
    new: &'a Layout,
    /// The wall tiles that came from elsewhere, or have another level.
    added: Vec<(Tile, Grade)>,
    /// Where earlier shapes were found to have gone.
    claimed: Vec<TileBox>,
    tries_left: usize,
}

impl<'a> MovedWalls<'a> {
    pub fn new(old: &Layout, new: &'a Layout, lineage: &Lineage) -> Self {
        let changed = new.wall_tiles().filter(|&(tile, grade)| old.walls.get(tile) != Some(Some(grade)));
        let added = changed.filter(|&(tile, _)| !lineage.was_drawn(tile)).collect();
        Self { new, added, claimed: Vec::new(), tries_left: MOST_TRIES }
    }

    /// Where a shape is now and at what level, if the whole of it has been moved or regraded.
    pub fn find(&mut self, area: TileBox, grade: Grade) -> Option<(TileBox, Grade)> {
        let wall = |tile: Tile| self.new.walls.get(tile).flatten();
        let is_all = |area: TileBox, grade: Grade| area.outline().all(|tile| wall(tile) == Some(grade));
        if let Some(now) = wall(area.min).filter(|&now| is_all(area, now)) {
            return (now != grade).then_some((area, now));
        }
        self.tries_left = self.tries_left.checked_sub(self.added.len())?;
        // Wherever it went, one of its corners is on a new tile.
        let corners = [area.min, area.max, Tile::new(area.min.x, area.max.y), Tile::new(area.max.x, area.min.y)];
        let shifts = self.added.iter().filter(|&&(_, now)| now == grade);
        let shifts = shifts.flat_map(|(tile, _)| corners.map(|corner| (tile.x - corner.x, tile.y - corner.y)));
        let moved = |(x, y)| TileBox { min: area.min.offset(x, y), max: area.max.offset(x, y) };
        let is_it = |&shift: &(i32, i32)| {
            let moved = moved(shift);
            let is_left_behind =
                |tile| wall(tile) == Some(grade) && (!moved.holds(tile) || moved.grown(-1).holds(tile));
            is_all(moved, grade) && !area.outline().any(is_left_behind) && !self.claimed.contains(&moved)
        };
        let found = moved(shifts.filter(is_it).min_by_key(|(x, y)| x.abs() + y.abs())?);
        self.claimed.push(found);
        Some((found, grade))
    }
}
