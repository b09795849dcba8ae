//! Walled rooms, grown round a core.

use rand::RngExt;

use super::BaseBuilder;
use crate::{
    lattice::{Tile, TileBox},
    rules::Grade,
};

impl BaseBuilder<'_> {
    pub(super) fn build_compartments(&mut self, radius: i32) {
        let half = if radius >= 12 && self.rng.random_bool(0.5) { 5 } else { 2 + i32::from(radius >= 10) };
        let rooms = self.grow_rooms(self.square(half), radius);
        self.close_corners();
        self.seat_town_hall();
        for (index, &room) in rooms.iter().enumerate() {
            self.furnish(room, index * 4 < rooms.len());
        }
    }

    /// Adds rooms wall to wall, nearest the middle first, and returns one of each set of four.
    fn grow_rooms(&mut self, core: TileBox, radius: i32) -> Vec<TileBox> {
        let mut rooms = vec![core];
        self.wall_in(core, 1);
        let mut next = 0;
        while let Some(&parent) = rooms.get(next) {
            let candidates: Vec<_> = (0..60).map(|_| self.room_beside(parent)).collect();
            let fits = |room: &TileBox| {
                let outline = room.grown(1);
                let doubled = |tile| self.layout.walls.get(tile).flatten().is_some();
                self.extent(outline) <= radius
                    && self.suits(*room, 1, |tile| !self.taken[tile] && !self.indoors[tile])
                    && outline.outline().all(|tile| !self.indoors[tile])
                    && outline.grown(1).outline().filter(|&tile| doubled(tile)).count() <= 6
            };
            let snugness = |room: &TileBox| room.grown(1).outline().filter(|&tile| self.taken[tile]).count();
            match candidates.into_iter().filter(fits).max_by_key(snugness) {
                Some(room) => {
                    self.wall_in(room, 0);
                    rooms.push(room);
                }
                None => next += 1,
            }
        }
        rooms
    }

    fn room_beside(&mut self, parent: TileBox) -> TileBox {
        let shapes = [(3, 6), (6, 3), (3, 7), (7, 3), (6, 6), (4, 6), (6, 4), (3, 9), (9, 3), (4, 4), (3, 3)];
        let (width, height) = shapes[self.rng.random_range(0..shapes.len() as u32) as usize];
        let mut flush = |low: i32, high: i32, length: i32| match self.rng.random_range(0..3) {
            0 => low,
            1 => high + 1 - length,
            _ => self.rng.random_range(low + 2 - length..=high - 1),
        };
        let (x, y) = (flush(parent.min.x, parent.max.x, width), flush(parent.min.y, parent.max.y, height));
        let at = match self.rng.random_range(0..4) {
            0 => Tile::new(parent.max.x + 2, y),
            1 => Tile::new(parent.min.x - 1 - width, y),
            2 => Tile::new(x, parent.max.y + 2),
            _ => Tile::new(x, parent.min.y - 1 - height),
        };
        TileBox::spanning(at, at.offset(width - 1, height - 1))
    }

    pub(super) fn wall_in(&mut self, room: TileBox, tougher: i32) {
        let grade = Grade::clamped((self.difficulty + 1 + tougher) / 2);
        for image in self.images(room) {
            self.indoors.fill(image, true);
            for tile in image.grown(1).outline() {
                self.taken[tile] = true;
                self.layout.walls[tile] = self.layout.walls[tile].max(Some(grade));
            }
        }
    }

    /// Links the rooms that touch only at a corner, where troops would walk between the walls.
    fn close_corners(&mut self) {
        loop {
            let walls = &self.layout.walls;
            let pairs = self.layout.wall_tiles().flat_map(|(tile, grade)| [-1, 1].map(|x| (tile, x, grade)));
            let bare = pairs.filter(|&(tile, x, _)| {
                let is_wall = |x, y| walls.get(tile.offset(x, y)).flatten().is_some();
                is_wall(x, 1) && !is_wall(x, 0) && !is_wall(0, 1)
            });
            let links: Vec<_> =
                bare.flat_map(|(tile, x, grade)| [(tile.offset(x, 0), grade), (tile.offset(0, 1), grade)]).collect();
            if links.is_empty() {
                return;
            }
            for (tile, grade) in links {
                self.taken[tile] = true;
                self.layout.walls[tile] = Some(grade);
            }
        }
    }
}
