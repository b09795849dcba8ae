//! The goal points, one bit each, marked a whole target at a time.

use fearless_simd::{mask16x32, prelude::*, u16x32, u32x16};

use crate::lattice::{BLOCKED, Body, Costs, LANES, MAX_BUILDING_TILES, Point, Reach, Shape};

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
    /// The goals round a body of each side, from 2 up.
    stamps: Vec<Bits>,
    reach: usize,
}

impl Goals {
    pub fn new(shape: Shape, reach: Reach) -> Self {
        let stamp = |side| {
            let radius = side - 1 + reach.points();
            let body = Body { centre: Point::new(radius, radius), side };
            let span = 2 * radius as usize + 1;
            let mut bits = Bits::new(span, span.next_multiple_of(ROWS));
            let goals = body.centre.around(radius).filter(|&point| reach.covers(body.distance_squared(point)));
            goals.for_each(|point| bits.set(point.x as usize, point.y as usize));
            bits
        };
        let margin = ((MAX_BUILDING_TILES + reach.points()) as usize).next_multiple_of(LANES);
        let bits = Bits::new(shape.across + 2 * margin + LANES, shape.down + 2 * margin + ROWS);
        Self { bits, margin, stamps: (2..=MAX_BUILDING_TILES).map(stamp).collect(), reach: reach.points() as usize }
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
        let stamp = &self.stamps[body.side as usize - 2];
        let inset = self.margin - self.reach - body.radius() as usize;
        let (left, top) = (body.centre.x as usize + inset, body.centre.y as usize + inset);
        let shift = (left % LANES) as u32;
        let (mut strip, mut row) = (self.bits.word(left, top), 0);
        for rows in stamp.words.as_chunks::<ROWS>().0 {
            let rows = u32x16::from_slice(simd, rows);
            // Shifting twice, since a shift by the whole word is not defined.
            for (at, part) in [(strip, rows << shift), (strip + self.bits.rows, rows >> 1 >> (31 - shift))] {
                let words = &mut self.bits.words[at + row..][..ROWS];
                (u32x16::from_slice(simd, words) | part).store_slice(words);
            }
            row += ROWS;
            if row == stamp.rows {
                (strip, row) = (strip + self.bits.rows, 0);
            }
        }
    }

    pub fn has(&self, point: Point) -> bool {
        let (x, y) = (point.x as usize + self.margin, point.y as usize + self.margin);
        self.bits.words[self.bits.word(x, y)] >> (x % LANES) & 1 == 1
    }

    /// Starts a rebuild: a goal gets its own extra cost, and every other point no value.
    #[inline(always)]
    pub fn seed<S: Simd>(&self, simd: S, costs: &Costs, distances: &mut [u16]) {
        let Shape { across, rows, .. } = costs.shape;
        let none = u16x32::splat(simd, BLOCKED);
        let lines = distances.chunks_exact_mut(across).zip(costs.by_row.cells().chunks_exact(across));
        for (y, (line, costs)) in lines.take(rows).enumerate() {
            let mut word = self.bits.word(self.margin, y + self.margin);
            for (out, cost) in line.as_chunks_mut::<LANES>().0.iter_mut().zip(costs.as_chunks::<LANES>().0) {
                let cost = u16x32::from_slice(simd, cost);
                let goal = mask16x32::from_bitmask(simd, self.bits.words[word].into());
                (goal & cost.simd_ne(none)).select(cost - 1, none).store_slice(out);
                word += self.bits.rows;
            }
        }
    }
}
