//! The moving fields, one for each [`Chase`] that someone follows.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::ecs::prelude::*;

use super::{Chase, Quarry, Survey};
use crate::{
    field::{Aim, Lookup, MovingField, Prefers, Targets, TieBreak},
    lattice::{Point, Terrain},
    rules::Length,
};

/// With more fields than this, those that nobody read since the last survey are dropped.
const MOST_KEPT: usize = 24;

/// They follow from the [`Survey`] and the terrain, so looking at one changes nothing.
#[derive(Resource, Default)]
pub(in crate::raid) struct ChaseFields(boxcar::Vec<ChaseField>);

pub(in crate::raid) struct ChaseField {
    chase: Chase,
    field: MovingField,
    was_read: AtomicBool,
    /// The offsets at which a troop can be struck, nearest first. They go half a point past the reach, to take in the
    /// diagonal neighbours, or two melee troops could step round each other for ever.
    pub(super) striking: Vec<Point>,
}

impl ChaseFields {
    pub fn of(&self, chase: Chase) -> &ChaseField {
        let known = self.0.iter().map(|(_, field)| field).find(|field| field.chase == chase);
        let field = known.unwrap_or_else(|| &self.0[self.0.push(ChaseField::new(chase))]);
        field.was_read.store(true, Relaxed);
        field
    }

    pub(super) fn expire(&mut self) {
        if self.0.count() > MOST_KEPT {
            self.0 = std::mem::take(&mut self.0).into_iter().filter(|field| field.was_read.load(Relaxed)).collect();
        }
        for index in 0..self.0.count() {
            let Some(field) = self.0.get_mut(index) else { continue };
            field.field.expire();
            field.was_read = false.into();
        }
    }
}

impl ChaseField {
    fn new(chase: Chase) -> Self {
        let Chase { quarry, reach, moves } = chase;
        let targets = match quarry {
            Quarry::Troops(..) => Targets::Enemies,
            Quarry::Patients(_) => Targets::Patients,
            Quarry::Flag(_) => Targets::Flag,
        };
        let range = (i64::from(reach.squared()) * Length::POINT.squared()).isqrt() as i32;
        Self {
            chase,
            field: MovingField::new(Aim { prefers: Prefers::Any, reach, moves }, targets),
            was_read: true.into(),
            striking: Length(range + Length::POINT.0 / 2).reach().offsets(),
        }
    }

    pub fn lookup<'a>(&'a self, survey: &Survey, terrain: &'a Terrain, ties: TieBreak) -> Lookup<'a> {
        self.field.lookup(terrain, ties, || {
            let flag = if let Quarry::Flag(at) = self.chase.quarry { Some(at) } else { None };
            // A flag on a building is reached anywhere beside it.
            let under_flag = flag.and_then(|at| terrain.building(terrain.body_at(at)?)).map(|it| it.body.points());
            let troops = survey.groups[Survey::groups_of(self.chase.quarry)].iter().flat_map(|group| &group.points);
            troops.copied().chain(flag).chain(under_flag.into_iter().flatten())
        })
    }
}
