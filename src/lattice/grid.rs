//! One value for every tile, or for every point.

use std::{
    marker::PhantomData,
    ops::{Index, IndexMut},
};

use super::{Point, Size, Tile, TileBox};

/// What a [`Grid`] is indexed by: [`Tile`] or [`Point`].
pub trait GridKey: Copy {
    /// Columns and rows on a map of that size.
    fn extent(size: Size) -> (i32, i32);
    /// Column and row.
    fn split(self) -> (i32, i32);
    /// The key of a column and row.
    fn join(x: i32, y: i32) -> Self;
}

impl GridKey for Tile {
    fn extent(size: Size) -> (i32, i32) {
        (size.width, size.height)
    }
    fn split(self) -> (i32, i32) {
        (self.x, self.y)
    }
    fn join(x: i32, y: i32) -> Self {
        Self::new(x, y)
    }
}

impl GridKey for Point {
    fn extent(size: Size) -> (i32, i32) {
        size.lattice()
    }
    fn split(self) -> (i32, i32) {
        (self.x, self.y)
    }
    fn join(x: i32, y: i32) -> Self {
        Self::new(x, y)
    }
}

/// A value of type `T` for every `K` of a map. Indexing off the map panics; `get` does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<K, T> {
    columns: i32,
    rows: i32,
    cells: Vec<T>,
    key: PhantomData<K>,
}

impl<K: GridKey, T: Copy> Grid<K, T> {
    /// `value` everywhere.
    pub fn new(size: Size, value: T) -> Self {
        let (columns, rows) = K::extent(size);
        Self { columns, rows, cells: vec![value; (columns * rows) as usize], key: PhantomData }
    }

    /// What `value` gives for each key.
    pub fn from_fn(size: Size, value: impl FnMut(K) -> T) -> Self {
        let (columns, rows) = K::extent(size);
        Self { columns, rows, cells: keys(columns, rows).map(value).collect(), key: PhantomData }
    }

    #[inline]
    fn position(&self, key: K) -> Option<usize> {
        let (x, y) = key.split();
        ((x as u32) < self.columns as u32 && (y as u32) < self.rows as u32).then(|| (y * self.columns + x) as usize)
    }

    /// The value, if the key is on the map.
    #[inline]
    pub fn get(&self, key: K) -> Option<T> {
        self.position(key).map(|at| self.cells[at])
    }

    /// Sets the value, if the key is on the map.
    pub fn set(&mut self, key: K, value: T) {
        if let Some(at) = self.position(key) {
            self.cells[at] = value;
        }
    }

    /// Keys and values, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (K, T)> {
        keys(self.columns, self.rows).zip(self.cells.iter().copied())
    }

    /// The keys whose values pass a test, row by row. Quicker than filtering [`iter`](Self::iter) when few do.
    pub fn keys_where(&self, test: impl Fn(&T) -> bool) -> impl Iterator<Item = K> {
        let found = (0..).zip(&self.cells).filter(move |(_, value)| test(value));
        found.map(|(at, _): (i32, _)| K::join(at % self.columns, at / self.columns))
    }

    /// The values, row by row.
    pub fn values(&self) -> &[T] {
        &self.cells
    }

    /// The values, row by row, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }
}

impl<T: Copy> Grid<Tile, T> {
    /// Sets every tile of a box that lies on the map.
    pub fn fill(&mut self, area: TileBox, value: T) {
        for y in area.min.y..=area.max.y {
            let row = (y * self.columns) as usize;
            self.cells[row + area.min.x as usize..=row + area.max.x as usize].fill(value);
        }
    }
}

fn keys<K: GridKey>(columns: i32, rows: i32) -> impl Iterator<Item = K> {
    (0..rows).flat_map(move |y| (0..columns).map(move |x| K::join(x, y)))
}

impl<K: GridKey, T: Copy> Index<K> for Grid<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        &self.cells[self.position(key).expect("the key is on the map")]
    }
}

impl<K: GridKey, T: Copy> IndexMut<K> for Grid<K, T> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        let at = self.position(key).expect("the key is on the map");
        &mut self.cells[at]
    }
}
