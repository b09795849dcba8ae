//! Which entry of a saved list each entry of the file became, so that its line and comments stay with it.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
    sync::Arc,
};

use super::{Layout, Placed};
use crate::lattice::{Grid, Tile};

/// What has become of a file's pieces in an edited layout.
///
/// It is followed edit by edit. The two ends alone cannot tell a move from a deletion and a new piece.
#[derive(Clone)]
pub(super) struct Lineage {
    /// The place that each of the file's buildings has in the layout, unless it was deleted.
    buildings: Arc<[Option<usize>]>,
    /// The wall tiles that were drawn or pasted, and so are no shape of the file's that has moved.
    drawn: Arc<Grid<Tile, bool>>,
}

impl Lineage {
    /// That of a layout which has the same pieces as the file, perhaps in another order.
    pub fn between(file: &Layout, layout: &Layout) -> Self {
        let mut pairs = Pairs::new(&file.buildings, &layout.buildings);
        pairs.join_by(|&it| it);
        Self { buildings: pairs.successors.into(), drawn: Arc::new(Grid::new(layout.size, false)) }
    }

    /// After one more edit.
    pub fn then(&self, before: &Layout, after: &Layout) -> Self {
        Self {
            buildings: self.buildings_then(&before.buildings, &after.buildings),
            drawn: self.drawn_then(before, after),
        }
    }

    fn buildings_then(&self, before: &[Placed], after: &[Placed]) -> Arc<[Option<usize>]> {
        // Moving and regrading leave buildings in their places in the list.
        if before.iter().map(|it| it.kind).eq(after.iter().map(|it| it.kind)) {
            return self.buildings.clone();
        }
        let mut step = Pairs::new(before, after);
        step.join_by(|&it| it);
        self.buildings.iter().map(|&place| step.successors[place?]).collect()
    }

    /// An edit that adds walls and takes none of the file's away has drawn them.
    fn drawn_then(&self, before: &Layout, after: &Layout) -> Arc<Grid<Tile, bool>> {
        if before.walls == after.walls {
            return self.drawn.clone();
        }
        let has_wall = |layout: &Layout, tile| layout.walls.get(tile).flatten().is_some();
        let is_move = before.wall_tiles().any(|(tile, _)| !has_wall(after, tile) && !self.was_drawn(tile));
        let is_drawn =
            |tile| has_wall(after, tile) && if has_wall(before, tile) { self.was_drawn(tile) } else { !is_move };
        Arc::new(Grid::from_fn(after.size, is_drawn))
    }

    pub fn was_drawn(&self, tile: Tile) -> bool {
        self.drawn.get(tile) == Some(true)
    }

    /// Pairs the file's buildings with the edited ones. One that was deleted and put back on its tile keeps its line.
    pub fn pairs<'a>(&self, old: &'a [Placed], new: &'a [Placed]) -> Pairs<'a, Placed> {
        let mut pairs = Pairs { successors: self.buildings.to_vec(), ..Pairs::new(old, new) };
        self.buildings.iter().flatten().for_each(|&place| pairs.taken[place] = true);
        pairs.join_by(|it| (it.kind, it.at));
        pairs
    }
}

/// Which new entry of a list each old one became.
pub(super) struct Pairs<'a, T> {
    pub old: &'a [T],
    pub new: &'a [T],
    pub successors: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a, T> Pairs<'a, T> {
    pub fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self { old, new, successors: vec![None; old.len()], taken: vec![false; new.len()] }
    }

    /// Pairs the entries still single whose keys are equal.
    fn join_by<K: Hash + Eq>(&mut self, key: impl Fn(&T) -> K) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, new) in self.new.iter().enumerate().filter(|(index, _)| !self.taken[*index]) {
            waiting.entry(key(new)).or_default().push_back(index);
        }
        for (old, successor) in self.old.iter().zip(&mut self.successors).filter(|(_, it)| it.is_none()) {
            *successor = waiting.get_mut(&key(old)).and_then(VecDeque::pop_front);
            if let Some(index) = *successor {
                self.taken[index] = true;
            }
        }
    }

    /// Pairs the first new entries with old ones, keeping the order of both.
    pub fn join_in_order<K: Eq>(&mut self, key: impl Fn(&T) -> K) {
        let mut next = 0;
        for (old, successor) in self.old.iter().zip(&mut self.successors) {
            if self.new.get(next).is_some_and(|new| key(new) == key(old)) {
                *successor = Some(next);
                self.taken[next] = true;
                next += 1;
            }
        }
    }

    pub fn added(&self) -> impl Iterator<Item = &'a T> {
        self.new.iter().zip(&self.taken).filter(|(_, taken)| !**taken).map(|(new, _)| new)
    }
}
