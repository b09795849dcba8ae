//! Which patches have news that they have not yet acted on, and which is the most urgent.

use super::sweep::Lines;
use crate::lattice::{Point, PointBox, Shape};

const NO_NEWS: u32 = u32::MAX;

/// A patch to settle.
pub(super) struct Visit {
    /// Its column and row among the patches.
    pub patch: (usize, usize),
    /// The lowest distance that has changed since it was last settled.
    pub lowest: u32,
    pub lines: Lines,
}

#[derive(Clone)]
pub(super) struct Agenda {
    shape: Shape,
    lowest: Vec<u32>,
    /// The least of each row of `lowest`, so that finding the least of all is quick on any map.
    lowest_of_row: Vec<u32>,
    lowest_of_all: u32,
    lines: Vec<Lines>,
}

impl Agenda {
    pub fn new(shape: Shape) -> Self {
        let (columns, rows) = shape.patches;
        let lines = vec![Lines::NONE; columns * rows];
        Self {
            shape,
            lowest: vec![NO_NEWS; lines.len()],
            lowest_of_row: vec![NO_NEWS; rows],
            lowest_of_all: NO_NEWS,
            lines,
        }
    }

    /// A patch's top left point.
    pub fn origin(&self, (column, row): (usize, usize)) -> Point {
        let stride = self.shape.patch - 1;
        Point::new((column * stride) as i32, (row * stride) as i32)
    }

    /// The patches that hold any of a box, each with its lines that do.
    #[inline]
    pub fn holding(&self, PointBox { min, max }: PointBox) -> impl Iterator<Item = ((usize, usize), Lines)> + use<> {
        let stride = self.shape.patch as i32 - 1;
        let span = move |min: i32, max: i32, count: usize| {
            let patches = (min - 1).max(0) / stride..(count as i32).min(max / stride + 1);
            patches.map(move |nth| (nth as usize, [min, max].map(|at| (at - nth * stride).clamp(0, stride) as usize)))
        };
        let columns = span(min.x, max.x, self.shape.patches.0);
        span(min.y, max.y, self.shape.patches.1).flat_map(move |(row, [top, bottom])| {
            columns.clone().map(move |(column, [left, right])| {
                ((column, row), Lines::columns(left, right).and(Lines::rows(top, bottom)))
            })
        })
    }

    /// Does nothing for a patch that is off the map.
    #[inline]
    pub fn add(&mut self, Visit { patch: (column, row), lowest, lines }: Visit) {
        if column < self.shape.patches.0 && row < self.shape.patches.1 {
            let index = row * self.shape.patches.0 + column;
            self.lines[index] = lines.and(self.lines[index]);
            self.lowest[index] = lowest.min(self.lowest[index]);
            self.lowest_of_row[row] = lowest.min(self.lowest_of_row[row]);
            self.lowest_of_all = lowest.min(self.lowest_of_all);
        }
    }

    /// The lowest news, or more than any distance if there is none.
    pub fn urgency(&self) -> u32 {
        self.lowest_of_all
    }

    #[inline(always)]
    pub fn take_most_urgent(&mut self) -> Option<Visit> {
        let lowest = Some(self.lowest_of_all).filter(|&lowest| lowest != NO_NEWS)?;
        let row = self.lowest_of_row.iter().position(|&it| it == lowest)?;
        let first = row * self.shape.patches.0;
        let news = &mut self.lowest[first..][..self.shape.patches.0];
        let column = news.iter().position(|&it| it == lowest)?;
        news[column] = NO_NEWS;
        self.lowest_of_row[row] = least(news);
        self.lowest_of_all = least(&self.lowest_of_row);
        Some(Visit {
            patch: (column, row),
            lowest,
            lines: std::mem::replace(&mut self.lines[first + column], Lines::NONE),
        })
    }
}

#[inline(always)]
fn least(news: &[u32]) -> u32 {
    news.iter().copied().fold(NO_NEWS, u32::min)
}
