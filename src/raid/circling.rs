//! Going round a target, in range of it, to a less crowded place to attack from.

use super::{Steering, troops::Posts};
use crate::{
    field::Lookup,
    lattice::{Body, Dir, Point, Reach},
};

/// The most steps that a troop goes round its target for a place of its own.
const LONGEST_SHIFT: u32 = 9;
/// The steps that it is worth to have one troop fewer on one's point.
const ELBOW_ROOM: u32 = 8;
/// Troops on one point.
const THRONG: u32 = 4;
const CACHE_BITS: u32 = 11;

/// All that the ranking of the steps round a target depends on.
#[derive(Clone, Copy, PartialEq)]
struct Stance {
    reach: Reach,
    side: u8,
    /// From the target's centre.
    out: (i8, i8),
    clockwise: bool,
}

/// The steps that go round and stay in range, best first. No more than half of the eight go one way round.
type Ranking = [Option<Dir>; 4];

/// Finds steps round targets, and remembers their rankings, since the same few come up all the time.
pub(super) struct Circling(Vec<Option<(Stance, Ranking)>>);

impl Default for Circling {
    fn default() -> Self {
        Self(vec![None; 1 << CACHE_BITS])
    }
}

/// A better place to attack from.
pub(super) struct Shift {
    pub post: Point,
    pub clockwise: bool,
    pub steps: u8,
}

impl Circling {
    /// The step to the next point in range of the target. A troop at its longest range stays there.
    #[inline]
    pub fn step(&mut self, lookup: &Lookup, target: Body, point: Point, clockwise: bool) -> Option<Dir> {
        let out = ((point.x - target.centre.x) as i8, (point.y - target.centre.y) as i8);
        let stance = Stance { reach: lookup.aim.reach, side: target.side as u8, out, clockwise };
        let bytes = [out.0 as u8, out.1 as u8, 2 * stance.side + u8::from(clockwise), stance.reach.squared() as u8];
        let slot =
            &mut self.0[(u32::from_le_bytes(bytes).wrapping_mul(0x9E37_79B1) >> (u32::BITS - CACHE_BITS)) as usize];
        let ranking = match *slot {
            Some((known, ranking)) if known == stance => ranking,
            _ => slot.insert((stance, stance.ranking())).1,
        };
        ranking.into_iter().flatten().find(|&dir| lookup.terrain.admits(lookup.aim.moves, point.step(dir)))
    }

    /// A better place than `start` to attack from, if there is one nearby.
    pub fn roomier_post(
        &mut self,
        lookup: &Lookup,
        target: Body,
        start: Point,
        steering: &Steering,
        posts: &Posts,
    ) -> Option<Shift> {
        let mut best = None;
        let mut least = posts.0[start] * ELBOW_ROOM;
        let first = least > 0 && steering.roll(start) & 1 == 0;
        // In a throng one way round is as good as the other.
        for clockwise in [first, !first].into_iter().take(if posts.0[start] < THRONG { 2 } else { 1 }) {
            let mut post = start;
            for steps in 1..=LONGEST_SHIFT {
                let Some(dir) = (steps < least).then(|| self.step(lookup, target, post, clockwise)).flatten() else {
                    break;
                };
                post = post.step(dir);
                let crowding = posts.0[post] * ELBOW_ROOM + steps;
                if crowding < least {
                    least = crowding;
                    best = Some(Shift { post, clockwise, steps: steps as u8 });
                }
            }
        }
        best
    }
}

impl Stance {
    #[cold]
    fn ranking(self) -> Ranking {
        let target = Body { centre: Point::default(), side: self.side.into() };
        let point = Point::new(self.out.0.into(), self.out.1.into());
        let sweep =
            |dir: Dir| (point.x * dir.offset().1 - point.y * dir.offset().0) * if self.clockwise { 1 } else { -1 };
        // The body is convex, so a point is on the rim if the next one outward on either axis is out of range.
        let is_on_rim = |point: Point| {
            let outward = [point.offset(point.x.signum(), 0), point.offset(0, point.y.signum())];
            outward.into_iter().any(|next| !self.reach.covers(target.distance_squared(next)))
        };
        let keeps_rim = is_on_rim(point);
        let mut ranks = Dir::ALL.map(|dir| {
            let next = point.step(dir);
            let distance = target.distance_squared(next);
            let is_allowed = sweep(dir) > 0 && self.reach.covers(distance) && (!keeps_rim || is_on_rim(next));
            is_allowed.then(|| (sweep(dir) << u8::from(!dir.is_diagonal()), distance, dir.index()))
        });
        ranks.sort_unstable_by(|a, b| b.cmp(a));
        std::array::from_fn(|nth| ranks[nth].map(|(.., index)| Dir::ALL[index]))
    }
}
