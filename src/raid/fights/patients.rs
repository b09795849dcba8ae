//! Whom healers look after.

use super::survey::Group;
use crate::{
    lattice::{Point, Size},
    raid::{Health, TroopId},
};

/// A square of the map is this many points on a side. A troop's company is all in its own and the eight round it.
const SQUARE: i32 = 6;
/// A company with less than this part of the strongest one's hit points is a stray, and left to itself.
const LEAST_SHARE: i64 = 4;

pub(super) struct Candidate {
    pub id: TroopId,
    pub point: Point,
    pub health: Health,
}

/// Fills `patients` with the hurt troops that are not strays. While there is none, healers escort the unhurt.
pub(super) fn worth_following(candidates: &[Candidate], size: Size, patients: &mut Group) {
    if candidates.is_empty() {
        return;
    }
    let (columns, rows) = size.lattice();
    let across = (columns / SQUARE + 3) as usize;
    let square = |point: Point| (point.y / SQUARE + 1) as usize * across + (point.x / SQUARE + 1) as usize;
    let mut bulk = vec![0; across * (rows / SQUARE + 3) as usize];
    candidates.iter().for_each(|it| bulk[square(it.point)] += it.health.full.0);
    let company = |candidate: &Candidate| -> i64 {
        let middle = square(candidate.point);
        [middle - across, middle, middle + across].into_iter().map(|at| bulk[at - 1] + bulk[at] + bulk[at + 1]).sum()
    };
    let companies: Vec<_> = candidates.iter().map(company).collect();
    let strongest = companies.iter().copied().max().unwrap_or(0);
    let worthwhile =
        candidates.iter().zip(&companies).filter(|&(_, company)| company * LEAST_SHARE >= strongest).map(|(it, _)| it);
    for hurt in worthwhile.clone().filter(|it| it.health.is_hurt()) {
        patients.ids.push(hurt.id);
        patients.points.push(hurt.point);
    }
    if patients.points.is_empty() {
        patients.points.extend(worthwhile.map(|it| it.point));
    }
}
