//! Runs the kernel over a map of any size.
//!
//! A large map is cut into patches that share their edge points. The patch with the lowest news is settled next, so a
//! winding route costs rounds only where it winds, and the work stays in the first-level cache.
//!
//! In a corridor one point wide a sweep would have a single lane at work. So news that enters one is walked along it, a
//! point at a time, and is handed back to the sweeps where it opens out.

use std::{cmp::Reverse, collections::BinaryHeap};

use fearless_simd::{Level, dispatch};

use super::{
    agenda::{Agenda, Visit},
    loan::{Fallen, Loan, lowest_from},
    steps::{Spot, StepRule},
    stored::Stored,
    sweep::{Lines, Patch, settle},
};
use crate::lattice::{Dirs, Extras, Plane, Point, PointBox, Shape};

/// A point is in a corridor, or at a fork of corridors, if it has no more steps than this.
const CORRIDOR_STEPS: usize = 4;
/// More ends of corridors than this are left to the sweeps, so that the queue never has to grow.
const MOST_WALKERS: usize = 1_024;

/// The working memory of a rebuild.
#[derive(Clone)]
pub(super) struct Patches<T: Stored> {
    shape: Shape,
    agenda: Agenda,
    /// The distance and index of each point, perhaps in a corridor, whose neighbours are yet to be lowered.
    walkers: BinaryHeap<Reverse<(u32, u32)>>,
    /// `None` if the map is one patch, which the kernel can work on in place.
    loan: Option<Loan<T>>,
    scratch: Plane<T::Cell>,
    /// No distance is higher, of those that this rebuild has set.
    highest: u32,
}

/// What one rebuild works on.
pub(super) struct Job<'a, T, R> {
    pub level: Level,
    pub rule: R,
    pub extras: &'a Extras,
    pub distances: &'a mut [T],
}

impl<T: Stored> Patches<T> {
    pub fn new(shape: Shape) -> Self {
        let mut scratch = Plane::default();
        scratch.grow(shape.patch * shape.patch);
        let loan = (shape.patches != (1, 1) || T::IS_WINDOWED).then(|| Loan::new(shape));
        let walkers = BinaryHeap::with_capacity(if loan.is_some() { MOST_WALKERS } else { 0 });
        Self { shape, agenda: Agenda::new(shape), walkers, loan, scratch, highest: 0 }
    }

    /// Lowers every distance to its final value. None has more than 16 bits yet, and no distance or cost has changed
    /// outside the `unsettled` boxes.
    pub fn settle_boxes(&mut self, mut job: Job<T, impl StepRule>, unsettled: &[PointBox]) {
        if self.loan.is_none() {
            let area = unsettled.iter().copied().reduce(PointBox::union);
            if let Some((PointBox { min, max }, cells)) = area.zip(T::in_place(job.distances)) {
                let lines =
                    Lines::columns(min.x as usize, max.x as usize).and(Lines::rows(min.y as usize, max.y as usize));
                let patch = patch_at(Point::default(), lines, cells, job.extras);
                settle(job.level, job.rule, self.shape.patch, patch, self.scratch.cells_mut());
            }
            return;
        }
        self.highest = u16::MAX.into();
        for &area in unsettled {
            self.agenda.holding(area).for_each(|(patch, lines)| self.revisit_from(0, patch, lines, &job));
        }
        self.settle_news(&mut job);
    }

    /// Notes that the distance of one point has fallen.
    #[inline]
    pub fn tell(&mut self, index: usize, distance: u32) {
        self.highest = self.highest.max(distance);
        if self.walkers.len() < MOST_WALKERS {
            self.walkers.push(Reverse((distance, index as u32)));
        } else {
            self.tell_sweeps(index, distance);
        }
    }

    fn tell_sweeps(&mut self, index: usize, lowest: u32) {
        let (index, across) = (index as u32, self.shape.across as u32);
        let point = PointBox::around(Point::new((index % across) as i32, (index / across) as i32), 0);
        self.agenda.holding(point).for_each(|(patch, lines)| self.agenda.add(Visit { patch, lowest, lines }));
    }

    /// Acts on all the news, lowest first. Returns a distance that none is above.
    pub fn settle_news(&mut self, job: &mut Job<T, impl StepRule>) -> u32 {
        loop {
            while let Some(&Reverse((distance, index))) = self.walkers.peek()
                && distance <= self.agenda.urgency()
            {
                self.walkers.pop();
                if job.distances[index as usize].into() == distance {
                    let reached = self.walk(job, index as usize, distance);
                    self.highest = self.highest.max(reached);
                }
            }
            match dispatch!(job.level, _ => self.agenda.take_most_urgent()) {
                Some(visit) => self.visit(job, visit),
                None => return std::mem::take(&mut self.highest),
            }
        }
    }

    /// Follows a corridor to its end or to open ground, leaving walkers at its forks. Returns the distance there.
    #[inline(never)]
    fn walk(&mut self, job: &mut Job<T, impl StepRule>, index: usize, mut distance: u32) -> u32 {
        let (rule, distances) = (job.rule, &mut *job.distances);
        let mut spot = Spot { extras: job.extras.by_row.cells(), across: self.shape.across, index };
        loop {
            let steps = spot.steps(rule);
            if !steps.diagonal().is_empty() && steps.iter().count() > CORRIDOR_STEPS {
                self.tell_sweeps(spot.index, distance);
                return distance;
            }
            let mut onward = None;
            let lowered = Dirs::matching(|dir| {
                let next = spot.step(dir);
                let sum = || T::try_from(distance + rule.cost(dir, next.extra(), spot.extra())).ok();
                let Some(sum) = steps.has(dir).then(sum).flatten().filter(|&sum| sum < distances[next.index]) else {
                    return false;
                };
                distances[next.index] = sum;
                onward = Some((dir, next.index, sum.into()));
                true
            });
            let Some((dir, index, sum)) = onward else { return distance };
            for other in lowered.toggled(dir).iter().map(|dir| spot.step(dir).index) {
                self.tell(other, distances[other].into());
            }
            (spot.index, distance) = (index, sum);
        }
    }

    fn index(&self, point: Point) -> usize {
        point.y as usize * self.shape.across + point.x as usize
    }

    /// Puts a patch on the agenda, if it has any distance from `floor` up.
    fn revisit_from(&mut self, floor: u32, patch: (usize, usize), lines: Lines, job: &Job<T, impl StepRule>) {
        let cells = &job.distances[self.index(self.agenda.origin(patch))..];
        let floor = T::try_from(floor).unwrap_or(T::NO_VALUE);
        if let Some(lowest) = dispatch!(job.level, _ => lowest_from(cells, self.shape, floor)) {
            self.agenda.add(Visit { patch, lowest, lines });
        }
    }

    fn visit(&mut self, job: &mut Job<T, impl StepRule>, Visit { patch, lowest, lines }: Visit) {
        let origin = self.agenda.origin(patch);
        let cells = &mut job.distances[self.index(origin)..];
        let Some(loan) = &mut self.loan else { return };
        dispatch!(job.level, simd => loan.lend(simd, cells, lowest));
        let lent = patch_at(origin, lines, loan.cells.cells_mut(), job.extras);
        settle(job.level, job.rule, self.shape.patch, lent, self.scratch.cells_mut());
        let outcome = dispatch!(job.level, simd => loan.take_back(simd, cells));
        self.highest = self.highest.max(outcome.highest);
        // Steps from the top of the window, and from all above it, have not been taken.
        let top = lowest + u32::from(u16::MAX) - job.rule.dearest();
        if T::IS_WINDOWED && self.highest >= top {
            let last = self.shape.patch - 1;
            self.revisit_from(top, patch, Lines::columns(0, last).and(Lines::rows(0, last)), job);
        }
        self.pass_on(patch, outcome.sides);
    }

    /// Tells the patches round one which of their distances it has lowered. Steps along a shared side are already taken.
    fn pass_on(&mut self, (column, row): (usize, usize), sides: [Fallen; 4]) {
        let last = self.shape.patch - 1;
        let first = self.index(self.agenda.origin((column, row)));
        let beside = |at: usize, patch: usize| if at == 0 { patch.wrapping_sub(1) } else { patch + 1 };
        for (nth, Fallen { count, lowest }) in sides.into_iter().enumerate() {
            let (at, is_row) = (nth % 2 * last, nth < 2);
            let fallen = |along: usize| {
                let (x, y) = if is_row { (along, at) } else { (at, along) };
                Some((first + y * self.shape.across + x, self.loan.as_ref()?.fallen(x, y)?))
            };
            if count > 1 && is_row {
                let lines = Lines::rows(last - at, last - at);
                for (corner, news) in [0, last].map(|corner| (corner, fallen(corner))) {
                    let patch = (beside(corner, column), beside(at, row));
                    news.into_iter().for_each(|(_, lowest)| self.agenda.add(Visit { patch, lowest, lines }));
                }
                self.agenda.add(Visit { patch: (column, beside(at, row)), lowest, lines });
            } else if count > 1 {
                self.agenda.add(Visit {
                    patch: (beside(at, column), row),
                    lowest,
                    lines: Lines::columns(last - at, last - at),
                });
            } else if let Some((index, distance)) = (count > 0).then(|| (0..=last).find_map(fallen)).flatten() {
                self.tell(index, distance);
            }
        }
    }
}

fn patch_at<'a, T>(origin: Point, unsettled: Lines, distances: &'a mut [T], extras: &'a Extras) -> Patch<'a, T> {
    let Shape { columns, rows, across, down, patch: side, .. } = extras.shape;
    let (x, y) = (origin.x as usize, origin.y as usize);
    Patch {
        distances,
        extras_by_row: &extras.by_row.cells()[y * across + x..],
        across,
        extras_by_column: &extras.by_column.cells()[x * down + y..],
        down,
        used: ((columns - x).min(side), (rows - y).min(side)),
        unsettled,
    }
}
