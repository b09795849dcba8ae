//! One field: rebuilding or repairing it, and reading distances and best steps from it.

use bevy::math::IVec2;
use fearless_simd::{Level, dispatch};

use super::{
    GoalError, Halt, InstructionSet,
    cell::Cell,
    goals::Goals,
    instructions::preferred_level,
    sheet::{Sheet, index_of},
    stored::Stored,
};
use crate::lattice::{Body, Costs, Dirs, Point, PointBox, Reach, Shape, Size, Tile, TileBox};

/// Up to this, a distance plus a step is less than it would be from a point without a value, in 8 bits.
const NEARLY_FULL_BYTE: u8 = u8::MAX - 2;
/// Below this, no step can have been lost to saturation in 16 bits.
const NEARLY_FULL: u16 = u16::MAX - 260;

/// Which of a field's buffers holds its distances: the narrowest that they fit in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Bytes,
    Words,
    Wide,
}

/// The exact cost from every point to the nearest goal.
///
/// A straight step costs 1 and a diagonal one 2, and a point whose cost is `c` adds `c - 1` to its own distance. These
/// are the raid's rules, under which a diagonal may pass between blocked points. Other games want a [`GridField`](super::GridField).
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
    wide: Option<Sheet<u32>>,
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
    ///
    /// # Panics
    /// Unless each side has 1 to 2,048 tiles.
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
            wide: None,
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

    /// Like [`rebuild`](Self::rebuild), with single points for targets. With a reach of 0, they are the goals themselves.
    ///
    /// # Errors
    /// Names the first target that is off the map or has no open point within reach. The field leads to the others.
    pub fn rebuild_to_points(
        &mut self,
        costs: &Costs,
        targets: impl IntoIterator<Item = Point>,
    ) -> Result<(), GoalError> {
        let (size, reach) = (self.size, self.goals.reach);
        let mut outcome = Ok(());
        let is_sound = |&target: &Point| {
            let cell = IVec2::new(target.x, target.y);
            let check = if !size.holds(target) {
                Err(GoalError::OffMap(cell))
            } else if reach.disc(target).all(|point| costs.get(point).is_none()) {
                Err(GoalError::Blocked(cell))
            } else {
                Ok(())
            };
            outcome = outcome.and(check);
            check.is_ok()
        };
        self.rebuild_around(costs, targets.into_iter().filter(is_sound));
        outcome
    }

    pub(super) fn rebuild_around(&mut self, costs: &Costs, targets: impl IntoIterator<Item = Point>) {
        self.rebuild(costs, targets.into_iter().map(|centre| Body { centre, side: 1 }));
    }

    /// Rebuilds with exactly these goals, whatever the reach.
    pub(crate) fn rebuild_to_goals(&mut self, costs: &Costs, goals: impl IntoIterator<Item = Point>) {
        self.mark_points(goals);
        self.solve(costs);
    }

    /// Like [`rebuild_to_goals`](Self::rebuild_to_goals), with points that are known to be within some distance.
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
            *cell = (*cell).min(distance.min(NEARLY_FULL.into()) as u16);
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
        words.widen(&self.bytes);
        self.settle_words(costs);
    }

    fn settle_words(&mut self, costs: &Costs) {
        let words = self.words.get_or_insert_with(|| Sheet::new(self.shape));
        let whole = [self.size.tiles().points()];
        words.settle(self.level, costs, &whole);
        self.width = Width::Words;
        // Only a maze of impassable walls gets this far.
        if words.largest(self.level) >= NEARLY_FULL.into() {
            let wide = self.wide.get_or_insert_with(|| Sheet::new(self.shape));
            wide.widen(words);
            wide.settle(self.level, costs, &whole);
            self.width = Width::Wide;
        }
    }

    /// A copy of the distances in a part of the map, given that this field's own top left is at tile `at`.
    pub(super) fn crop(&self, at: Tile, part: TileBox) -> Self {
        let crop = Self { origin: part.points().min, width: Width::Wide, ..Self::new(part.size(), self.goals.reach) };
        let mut wide = Sheet::new(crop.shape);
        for point in part.points().iter() {
            let index = crop.index(point).expect("the crop covers the part");
            wide.plane.cells_mut()[index] = self.distance(point.offset(-2 * at.x, -2 * at.y)).unwrap_or(u32::NO_VALUE);
        }
        Self { wide: Some(wide), ..crop }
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
        match self.width {
            Width::Bytes => self.bytes.distance(index),
            Width::Words => self.words.as_ref()?.distance(index),
            Width::Wide => self.wide.as_ref()?.distance(index),
        }
    }

    /// Whether a point is one of the goals.
    pub fn is_goal(&self, point: Point) -> bool {
        self.distance(point).is_some() && self.goals.has(point.offset(-self.origin.x, -self.origin.y))
    }

    /// The steps that start a cheapest route. Where there are none, [`halt`](Self::halt) says why.
    pub fn best_steps(&self, point: Point) -> Dirs {
        if self.is_goal(point) || self.distance(point).is_none() { Dirs::default() } else { self.least_steps(point) }
    }

    /// Why there is no step from a point, given the costs that the field was built on.
    pub fn halt(&self, costs: &Costs, point: Point) -> Option<Halt> {
        match self.distance(point) {
            Some(_) => self.is_goal(point).then_some(Halt::Arrived),
            None if !costs.size().holds(point) => Some(Halt::OffMap),
            None => Some(if costs.get(point).is_some() { Halt::CutOff } else { Halt::Blocked }),
        }
    }

    /// The steps in which step plus distance is least; none at a distance of 0 or off the map. A wall that is a goal has some.
    #[inline(always)]
    pub(crate) fn least_steps(&self, point: Point) -> Dirs {
        let steps = self.index(point).and_then(|index| match self.width {
            Width::Bytes => Some(self.bytes.least_steps(index)),
            Width::Words => Some(self.words.as_ref()?.least_steps(index)),
            Width::Wide => Some(self.wide.as_ref()?.least_steps(index)),
        });
        steps.unwrap_or_default()
    }
}

fn repair<T: Cell + Stored>(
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
