//! Which entry of a saved list each entry of the file became, so that its line and comments stay with it.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
    sync::Arc,
};

use super::{Layout, Placed};

/// The place that each of a file's buildings has in an edited layout, unless it was deleted.
///
/// It is followed edit by edit. The two ends alone cannot tell which of two cannons moved and which was deleted.
#[derive(Clone)]
pub(super) struct Lineage(Arc<[Option<usize>]>);

impl Lineage {
    /// That of a layout as it was read.
    pub fn of(layout: &Layout) -> Self {
        Self((0..layout.buildings.len()).map(Some).collect())
    }

    /// After one more edit.
    pub fn then(&self, before: &Layout, after: &Layout) -> Self {
        let (before, after) = (&before.buildings, &after.buildings);
        // Moving and regrading leave buildings in their places in the list.
        if before.iter().map(|it| it.kind).eq(after.iter().map(|it| it.kind)) {
            return self.clone();
        }
        let mut step = Pairs::new(before, after);
        step.join_by(|&it| it);
        Self(self.0.iter().map(|&place| step.successors[place?]).collect())
    }

    /// Pairs the file's buildings with the edited ones. One that was deleted and put back keeps its line too.
    pub fn pairs<'a>(&self, old: &'a [Placed], new: &'a [Placed]) -> Pairs<'a, Placed> {
        let mut pairs = Pairs { successors: self.0.to_vec(), ..Pairs::new(old, new) };
        self.0.iter().flatten().for_each(|&place| pairs.taken[place] = true);
        pairs.join_by(|&it| it);
        pairs.join_by(|it| (it.kind, it.at));
        pairs.join_by(|it| (it.kind, it.grade));
        pairs.join_by(|it| it.kind);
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
            successor.iter().for_each(|&index| self.taken[index] = true);
        }
    }

    /// Pairs the first new entries with old ones, keeping the order of both.
    pub fn join_in_order<K: Eq>(&mut self, key: impl Fn(&T) -> K) {
        let mut next = 0;
        for (old, successor) in self.old.iter().zip(&mut self.successors) {
            if self.new.get(next).is_some_and(|new| key(new) == key(old)) {
                (*successor, self.taken[next]) = (Some(next), true);
                next += 1;
            }
        }
    }

    pub fn added(&self) -> impl Iterator<Item = &'a T> {
        self.new.iter().zip(&self.taken).filter(|(_, taken)| !**taken).map(|(new, _)| new)
    }
}
