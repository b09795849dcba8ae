//! One field: rebuilding or repairing it, and reading distances and best steps from it.

use fearless_simd::{Level, dispatch};

use super::{
    InstructionSet,
    cell::Cell,
    goals::Goals,
    instructions::preferred_level,
    sheet::{Sheet, index_of, least_sums},
};
use crate::lattice::{Body, Costs, Dirs, Point, PointBox, Reach, Shape, Size, Tile, TileBox};

/// Up to this, a distance plus a step is less than it would be from a point without a value, in 8 bits.
const NEARLY_FULL_BYTE: u8 = u8::MAX - 2;
/// Below this, no step can have been lost to saturation in 16 bits.
const NEARLY_FULL: u16 = u16::MAX - 260;
/// How far a field that nearly fills its 16 bits is shifted down before the sweeps go on.
const LAP: u16 = NEARLY_FULL - 260;

/// Leaves room to add a step.
const NO_WIDE_VALUE: u32 = u32::MAX - 2;

/// Which of a field's buffers holds its distances: the narrowest that they fit in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Bytes,
    Words,
    Wide,
}

/// The exact cost from every point to the nearest goal.
///
/// A straight step costs 1 and a diagonal one 2, and a point whose cost is `c` adds `c - 1` to its own distance.
#[derive(Clone)]
pub struct Field {
    size: Size,
    shape: Shape,
    /// The point of the map that its own (0, 0) lies on, if it covers only a part.
    origin: Point,
    level: Level,
    goals: Goals,
    width: Width,
    bytes: Sheet<u8>,
    words: Option<Sheet<u16>>,
    wide: Vec<u32>,
    /// Kept for its memory.
    unsettled: Vec<PointBox>,
}

/// How the map differs from what a field was last built on.
#[derive(Clone, Copy)]
pub(super) enum Difference {
    /// Steps in this box cost no more than they did.
    Eased(PointBox),
    /// This was a target, and is gone.
    LostTarget(Body),
}

impl Field {
    /// A field without values, whose goals will be the points within `reach` of its targets.
    pub fn new(size: Size, reach: Reach) -> Self {
        let shape = Shape::of(size);
        Self {
            size,
            shape,
            origin: Point::default(),
            level: preferred_level(),
            goals: Goals::new(shape, reach),
            width: Width::Bytes,
            bytes: Sheet::new(shape),
            words: None,
            wide: Vec::new(),
            unsettled: Vec::new(),
        }
    }

    /// Uses these instructions instead of the fastest. The results are the same.
    pub fn with_instructions(self, set: InstructionSet) -> Self {
        Self { level: set.level, ..self }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Works out every distance afresh. It allocates only for a new size of body, or for distances larger than before.
    ///
    /// # Panics
    /// If `costs` are for another size of map, or a target is off the map or has a side that no body has.
    pub fn rebuild(&mut self, costs: &Costs, targets: impl IntoIterator<Item = Body>) {
        self.mark_targets(targets);
        self.solve(costs);
    }

    /// Like [`rebuild`](Self::rebuild), with single points for targets.
    pub fn rebuild_around(&mut self, costs: &Costs, targets: impl IntoIterator<Item = Point>) {
        self.rebuild(costs, targets.into_iter().map(|centre| Body { centre, side: 1 }));
    }

    /// Like [`rebuild`](Self::rebuild), with the goals given point by point. Those off the map are ignored.
    pub fn rebuild_to_points(&mut self, costs: &Costs, goals: impl IntoIterator<Item = Point>) {
        self.mark_points(goals);
        self.solve(costs);
    }

    /// Like [`rebuild_to_points`](Self::rebuild_to_points), with points that are known to be within some distance.
    pub(super) fn rebuild_with_starts(
        &mut self,
        costs: &Costs,
        goals: &[Point],
        starts: impl Iterator<Item = (Point, u32)>,
    ) {
        self.mark_points(goals.iter().copied());
        let words = self.words.get_or_insert_with(|| Sheet::new(self.shape));
        words.start_afresh(self.level, costs, &self.goals);
        for (point, distance) in starts.filter(|&(point, _)| costs.get(point).is_some()) {
            let cell = &mut words.plane.cells_mut()[index_of(point, self.shape)];
            *cell = (*cell).min(distance.min(LAP.into()) as u16);
        }
        self.settle_words(costs);
    }

    /// Gives the same distances as [`rebuild`](Self::rebuild), working only where the differences reach.
    pub(super) fn repair(
        &mut self,
        costs: &Costs,
        targets: impl IntoIterator<Item = Body>,
        differences: &[Difference],
    ) {
        self.mark_targets(targets);
        let Self { level, goals, unsettled, .. } = self;
        match (self.width, &mut self.words) {
            (Width::Bytes, _) => {
                repair(&mut self.bytes, *level, costs, goals, differences, unsettled);
                self.widen_if_full(costs);
            }
            (Width::Words, Some(words)) => {
                repair(words, *level, costs, goals, differences, unsettled);
                if words.largest(*level) >= NEARLY_FULL.into() {
                    self.settle_words(costs);
                }
            }
            _ => self.solve(costs),
        }
    }

    fn mark_targets(&mut self, targets: impl IntoIterator<Item = Body>) {
        self.goals.clear();
        dispatch!(self.level, simd => for body in targets {
            assert!(self.size.holds(body.centre), "a target is off the map");
            self.goals.mark_around(simd, body);
        });
    }

    fn mark_points(&mut self, goals: impl IntoIterator<Item = Point>) {
        self.goals.clear();
        goals.into_iter().filter(|&goal| self.size.holds(goal)).for_each(|goal| self.goals.mark_point(goal));
    }

    fn solve(&mut self, costs: &Costs) {
        assert_eq!(costs.size(), self.size, "the costs are for another size of map");
        // A map that did not fit in bytes last time is not likely to now.
        let needs_words =
            |words: &&mut Sheet<u16>| self.width != Width::Bytes && words.largest(self.level) > NEARLY_FULL_BYTE.into();
        if let Some(words) = self.words.as_mut().filter(needs_words) {
            words.start_afresh(self.level, costs, &self.goals);
            return self.settle_words(costs);
        }
        self.width = Width::Bytes;
        self.bytes.start_afresh(self.level, costs, &self.goals);
        self.bytes.settle(self.level, costs, &[self.size.tiles().points()]);
        self.widen_if_full(costs);
    }

    /// Goes on in 16 bits from what 8 have settled, if some points were too far for them.
    fn widen_if_full(&mut self, costs: &Costs) {
        if !self.bytes.exceeds(self.level, costs, NEARLY_FULL_BYTE) {
            return;
        }
        let words = self.words.get_or_insert_with(|| Sheet::new(self.shape));
        for (word, &byte) in words.plane.cells_mut().iter_mut().zip(self.bytes.plane.cells()) {
            *word = if byte == u8::NONE { u16::NONE } else { byte.into() };
        }
        self.settle_words(costs);
    }

    fn settle_words(&mut self, costs: &Costs) {
        let words = self.words.get_or_insert_with(|| Sheet::new(self.shape));
        self.width = Width::Words;
        self.wide.clear();
        for shifted in (0..).step_by(LAP.into()) {
            words.settle(self.level, costs, &[self.size.tiles().points()]);
            let unfinished = words.largest(self.level) >= NEARLY_FULL.into();
            // Only a maze of impassable walls gets this far. Settled distances are kept, then all are shifted down.
            // Those that stop at 0 are too high for what they were, so they cannot lower a neighbour wrongly.
            if unfinished || shifted > 0 {
                let cells = words.plane.cells_mut();
                self.width = Width::Wide;
                self.wide.resize(cells.len(), NO_WIDE_VALUE);
                for (wide, word) in self.wide.iter_mut().zip(cells).filter(|(_, word)| **word != u16::NONE) {
                    *wide = (*wide).min(shifted + u32::from(*word));
                    *word = word.saturating_sub(LAP);
                }
            }
            if !unfinished {
                break;
            }
        }
    }

    /// A copy of the distances in a part of the map, given that this field's own top left is at tile `at`.
    pub(super) fn crop(&self, at: Tile, part: TileBox) -> Self {
        let mut crop =
            Self { origin: part.points().min, width: Width::Wide, ..Self::new(part.size(), self.goals.reach) };
        crop.wide.resize(crop.bytes.plane.cells().len(), NO_WIDE_VALUE);
        for point in part.points().iter() {
            let index = crop.index(point).expect("the crop covers the part");
            crop.wide[index] = self.distance(point.offset(-2 * at.x, -2 * at.y)).unwrap_or(NO_WIDE_VALUE);
        }
        crop
    }

    #[inline(always)]
    fn index(&self, point: Point) -> Option<usize> {
        let point = point.offset(-self.origin.x, -self.origin.y);
        self.size.holds(point).then(|| index_of(point, self.shape))
    }

    /// The cost from a point to the nearest goal; `None` if it is blocked, cut off or off the map.
    #[inline(always)]
    pub fn distance(&self, point: Point) -> Option<u32> {
        let index = self.index(point)?;
        match (self.width, &self.words) {
            (Width::Bytes, _) => Some(self.bytes.plane.cells()[index]).filter(|&it| it != u8::NONE).map(u32::from),
            (Width::Words, Some(words)) => {
                Some(words.plane.cells()[index]).filter(|&it| it != u16::NONE).map(u32::from)
            }
            _ => Some(self.wide[index]).filter(|&it| it != NO_WIDE_VALUE),
        }
    }

    /// Whether a point is one of the goals.
    pub fn is_goal(&self, point: Point) -> bool {
        self.distance(point).is_some() && self.goals.has(point.offset(-self.origin.x, -self.origin.y))
    }

    /// The steps that start a cheapest route; none at a distance of 0 or off the map.
    #[inline(always)]
    pub fn best_steps(&self, point: Point) -> Dirs {
        let Some(index) = self.index(point) else { return Dirs::default() };
        match (self.width, &self.words) {
            (Width::Bytes, _) => least_sums(self.bytes.plane.cells(), index, self.shape.across, u8::NONE),
            (Width::Words, Some(words)) => least_sums(words.plane.cells(), index, self.shape.across, u16::NONE),
            _ => least_sums(&self.wide, index, self.shape.across, NO_WIDE_VALUE),
        }
    }
}

fn repair<T: Cell>(
    sheet: &mut Sheet<T>,
    level: Level,
    costs: &Costs,
    goals: &Goals,
    differences: &[Difference],
    unsettled: &mut Vec<PointBox>,
) {
    unsettled.clear();
    unsettled.extend(differences.iter().map(|&difference| match difference {
        Difference::Eased(area) => area.on(costs.size()),
        Difference::LostTarget(body) => {
            let lost_goals = PointBox::around(body.centre, body.radius() + goals.reach.points());
            sheet.forget_routes_into(level, lost_goals.on(costs.size()))
        }
    }));
    unsettled.iter().for_each(|&area| sheet.reseed(level, costs, goals, area));
    sheet.settle(level, costs, unsettled);
}
