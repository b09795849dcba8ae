//! Who is at each point, so that a troop finds someone in range in a time that does not grow with the crowd.

use bevy::ecs::prelude::*;

use super::{Quarry, Survey};
use crate::{
    field::TieBreak,
    lattice::{Grid, Point, Size},
    raid::{TroopId, crowd::Crowd},
    rules::Ticks,
};

/// One for each of the survey's groups, made in the ticks in which someone looks for one of them.
#[derive(Resource, Default)]
pub(in crate::raid) struct Presence([Option<Buckets>; Survey::GROUPS]);

struct Buckets {
    filled_at: Ticks,
    /// Each point's part of `ids`: where it ends, and its length.
    spans: Grid<Point, (u32, u32)>,
    ids: Vec<TroopId>,
    /// Everyone, with the point that they are nearest to.
    placed: Vec<(Point, TroopId)>,
}

impl Buckets {
    /// A counting sort that touches only the points with someone on them.
    fn fill(&mut self, ids: &[TroopId], crowd: &Crowd, now: Ticks) {
        self.filled_at = now;
        self.placed.drain(..).for_each(|(point, _)| self.spans[point] = (0, 0));
        self.placed.extend(ids.iter().filter_map(|&id| Some((crowd.mover(id)?.spot(now).point(), id))));
        self.placed.iter().for_each(|&(point, _)| self.spans[point].1 += 1);
        self.ids.resize(self.placed.len(), TroopId(0));
        let mut taken = 0;
        for &(point, id) in &self.placed {
            let (end, length) = &mut self.spans[point];
            if *end == 0 {
                *end = taken;
                taken += *length;
            }
            self.ids[*end as usize] = id;
            *end += 1;
        }
    }

    #[inline(always)]
    fn at(&self, point: Point) -> Option<&[TroopId]> {
        let (end, length) = self.spans.get(point).filter(|&(_, length)| length > 0)?;
        Some(&self.ids[(end - length) as usize..end as usize])
    }
}

impl Presence {
    /// Brings the buckets of a quarry up to this tick.
    pub(super) fn update(&mut self, quarry: Quarry, survey: &Survey, crowd: &Crowd, size: Size, now: Ticks) {
        for group in Survey::groups_of(quarry) {
            let buckets = self.0[group].get_or_insert_with(|| Buckets {
                filled_at: Ticks::NEVER,
                spans: Grid::new(size, (0, 0)),
                ids: Vec::new(),
                placed: Vec::new(),
            });
            if buckets.filled_at != now {
                buckets.fill(&survey.groups[group].ids, crowd, now);
            }
        }
    }

    /// One of the nearest troops at the `offsets` from a point. Troops with other `ties` choose others among equals.
    pub(super) fn nearest(&self, quarry: Quarry, from: Point, offsets: &[Point], ties: TieBreak) -> Option<TroopId> {
        let mut groups = self.0[Survey::groups_of(quarry)].iter().flatten().filter(|buckets| !buckets.ids.is_empty());
        let first = groups.next()?;
        let second = groups.next();
        let troops_at = |offset: &Point| {
            let point = from.offset(offset.x, offset.y);
            first.at(point).or_else(|| second?.at(point)).map(|ids| (point, ids))
        };
        let nearest = &offsets[offsets.iter().position(|offset| troops_at(offset).is_some())?..];
        let length = |offset: &Point| offset.distance_squared(Point::default());
        let tied = nearest.iter().take_while(|offset| length(offset) == length(&nearest[0]));
        let (point, ids) = tied.filter_map(troops_at).min_by_key(|&(point, _)| ties.roll(point))?;
        Some(ids[ties.roll(point) as usize % ids.len()])
    }
}
