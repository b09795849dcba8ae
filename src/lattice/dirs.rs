//! The eight directions, and sets of them.

/// One of the eight steps, numbered clockwise from +x, so the diagonals are odd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dir(u8);

impl Dir {
    /// All eight.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The change in x and y.
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        OFFSETS[self.index()]
    }

    /// Its place in [`ALL`](Self::ALL).
    pub const fn index(self) -> usize {
        (self.0 & 7) as usize
    }

    /// Whether it changes both x and y.
    pub const fn is_diagonal(self) -> bool {
        self.0 & 1 == 1
    }

    /// 1 straight and 2 diagonally, in distance and in time alike.
    pub const fn cost(self) -> u32 {
        1 + self.is_diagonal() as u32
    }

    /// The direction so many eighths of a turn clockwise.
    pub const fn turned(self, eighths: i32) -> Self {
        Self((self.0 as i32 + eighths) as u8 & 7)
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dirs(u8);

impl Dirs {
    /// The set whose members are the bits of a byte, the first of [`Dir::ALL`] lowest.
    pub(crate) const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// The directions that pass the test.
    #[inline(always)]
    pub fn matching(mut test: impl FnMut(Dir) -> bool) -> Self {
        let mut bits = 0;
        for index in 0..8 {
            bits |= u8::from(test(Dir(index))) << index;
        }
        Self(bits)
    }

    /// Whether the direction is in the set.
    pub const fn has(self, dir: Dir) -> bool {
        self.0 >> dir.0 & 1 == 1
    }

    /// Whether the set has no direction.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The diagonal ones.
    pub const fn diagonal(self) -> Self {
        Self(self.0 & 0b1010_1010)
    }

    /// Those that are not in `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// With this direction added if it was missing, and otherwise removed.
    pub const fn toggled(self, dir: Dir) -> Self {
        Self(self.0 ^ 1 << dir.0)
    }

    /// This set, or `other` if it is empty.
    pub const fn or(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }

    /// Its members, clockwise.
    pub fn iter(mut self) -> impl Iterator<Item = Dir> {
        std::iter::from_fn(move || {
            let dir = (self.0 != 0).then(|| Dir(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(dir)
        })
    }

    /// The member that a roll of any size lands on. The dice are only rolled if there is a choice.
    #[inline]
    pub fn pick(self, roll: impl FnOnce() -> u32) -> Option<Dir> {
        let tied = self.0 & self.0.wrapping_sub(1) != 0;
        self.iter().nth(if tied { (roll() % self.0.count_ones()) as usize } else { 0 })
    }
}
