//! The defenders inside a building.

use std::fmt;

use crate::rules::{Grade, TroopKind};

/// So many defenders of one kind and level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guards {
    pub kind: TroopKind,
    pub grade: Grade,
    pub count: u16,
}

/// In the order in which they come out. It has a fixed size so that a building stays a plain value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Garrison([Option<Guards>; Self::MAX_ENTRIES]);

impl Garrison {
    pub const MAX_ENTRIES: usize = 12;
    /// The most defenders in one building.
    pub const MAX_TROOPS: u16 = 10_000;

    pub fn iter(&self) -> impl Iterator<Item = Guards> + Clone {
        self.0.iter().map_while(|&entry| entry)
    }

    pub fn troops(&self) -> u32 {
        self.iter().map(|guards| u32::from(guards.count)).sum()
    }

    /// Takes out the first defender of a kind that is wanted.
    pub fn take(&mut self, is_wanted: impl Fn(TroopKind) -> bool) -> Option<(TroopKind, Grade)> {
        let guards = self.0.iter_mut().flatten().find(|guards| guards.count > 0 && is_wanted(guards.kind))?;
        guards.count -= 1;
        Some((guards.kind, guards.grade))
    }
}

/// Keeps the first [`Garrison::MAX_ENTRIES`].
impl FromIterator<Guards> for Garrison {
    fn from_iter<I: IntoIterator<Item = Guards>>(entries: I) -> Self {
        let mut entries = entries.into_iter().fuse();
        Self(std::array::from_fn(|_| entries.next()))
    }
}

impl fmt::Debug for Garrison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}
