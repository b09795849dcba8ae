//! The goal points, one bit each, marked a whole target at a time.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u32x16};

use super::cell::Cell;
use crate::lattice::{Body, Costs, LANES, MAX_BUILDING_TILES, Point, Reach, Shape};

/// Rows that one vector marks at once.
const ROWS: usize = 16;

/// Bits in strips of [`LANES`] columns. A strip's rows are adjacent, so a vector spans several rows.
#[derive(Clone)]
struct Bits {
    words: Vec<u32>,
    rows: usize,
}

impl Bits {
    fn new(columns: usize, rows: usize) -> Self {
        Self { words: vec![0; columns.div_ceil(LANES) * rows], rows }
    }

    fn word(&self, x: usize, y: usize) -> usize {
        x / LANES * self.rows + y
    }

    fn set(&mut self, x: usize, y: usize) {
        let at = self.word(x, y);
        self.words[at] |= 1 << (x % LANES);
    }
}

/// The goals of one field.
#[derive(Clone)]
pub(super) struct Goals {
    bits: Bits,
    /// Points of room round the map, so that marking needs no clipping. A multiple of [`LANES`].
    margin: usize,
    /// The goals round a body of each side, made when first needed.
    stamps: [Option<Bits>; MAX_BUILDING_TILES as usize + 1],
    pub reach: Reach,
    /// The whole points that the reach spans along an axis.
    span: usize,
}

#[cold]
fn stamp(side: i32, reach: Reach) -> Bits {
    let radius = side - 1 + reach.points();
    let body = Body { centre: Point::new(radius, radius), side };
    let span = 2 * radius as usize + 1;
    let mut bits = Bits::new(span, span.next_multiple_of(ROWS));
    // A side of 1 stands for a single point, which has no corners to cut.
    let apart = |point| if side == 1 { body.centre.distance_squared(point) } else { body.distance_squared(point) };
    let goals = body.centre.around(radius).filter(|&point| reach.covers(apart(point)));
    goals.for_each(|point| bits.set(point.x as usize, point.y as usize));
    bits
}

impl Goals {
    pub fn new(shape: Shape, reach: Reach) -> Self {
        let margin = ((MAX_BUILDING_TILES + reach.points()) as usize).next_multiple_of(LANES);
        let bits = Bits::new(shape.across + 2 * margin + LANES, shape.down + 2 * margin + ROWS);
        Self { bits, margin, stamps: Default::default(), reach, span: reach.points() as usize }
    }

    pub fn clear(&mut self) {
        self.bits.words.fill(0);
    }

    pub fn mark_point(&mut self, point: Point) {
        self.bits.set(point.x as usize + self.margin, point.y as usize + self.margin);
    }

    /// Marks every point within reach of the body.
    #[inline(always)]
    pub fn mark_around<S: Simd>(&mut self, simd: S, body: Body) {
        let stamp = self.stamps[body.side as usize].get_or_insert_with(|| stamp(body.side, self.reach));
        let inset = self.margin - self.span - body.radius() as usize;
        let (left, top) = (body.centre.x as usize + inset, body.centre.y as usize + inset);
        let shift = (left % LANES) as u32;
        let mut strip = self.bits.word(left, top);
        let mut row = 0;
        for rows in stamp.words.as_chunks::<ROWS>().0 {
            let rows = u32x16::from_slice(simd, rows);
            // Shifting twice, since a shift by the whole word is not defined.
            for (at, part) in [(strip, rows << shift), (strip + self.bits.rows, rows >> 1 >> (31 - shift))] {
                let words = &mut self.bits.words[at + row..][..ROWS];
                (u32x16::from_slice(simd, words) | part).store_slice(words);
            }
            row += ROWS;
            if row == stamp.rows {
                strip += self.bits.rows;
                row = 0;
            }
        }
    }

    pub fn has(&self, point: Point) -> bool {
        let (x, y) = (point.x as usize + self.margin, point.y as usize + self.margin);
        self.bits.words[self.bits.word(x, y)] >> (x % LANES) & 1 == 1
    }

    /// Gives each goal in some rows its own extra cost. Every other point keeps its distance, or with `KEEP` off loses it.
    #[inline(always)]
    pub fn seed<S: Simd, T: Cell, const KEEP: bool>(
        &self,
        simd: S,
        costs: &Costs,
        distances: &mut [T],
        rows: RangeInclusive<i32>,
    ) {
        let across = costs.extras.shape.across;
        let rows = *rows.start() as usize..*rows.end() as usize + 1;
        let none = T::Vector::<S>::splat(simd, T::NONE);
        for x in (0..across).step_by(LANES) {
            let words = &self.bits.words[self.bits.word(x + self.margin, self.margin)..][rows.clone()];
            for (y, &word) in rows.clone().zip(words) {
                let cells = &mut distances[y * across + x..][..LANES];
                let is_goal = <T::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, word.into());
                let other = if KEEP { T::Vector::<S>::from_slice(simd, cells) } else { none };
                is_goal
                    .select(T::extras(simd, &costs.extras.by_row.cells()[y * across + x..]), other)
                    .store_slice(cells);
            }
        }
    }
}
