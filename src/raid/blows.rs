//! Troops' blows on buildings and walls.

use bevy::ecs::prelude::*;

use super::{
    Activity, Event, Health, Mover, Now, Setup, Task, Troop, Wall,
    events::Journal,
    fields::{Fields, Map},
    structures::Structures,
    troops::Muster,
};
use crate::{
    field::Prefers,
    lattice::{BuildingId, Ground, Point, Reach, Terrain},
    rules::{Hp, Percent},
};

pub(super) fn land_blows(
    (setup, map, fields, now): (Res<Setup>, Res<Map>, Res<Fields>, Res<Now>),
    mut muster: ResMut<Muster>,
    mut structures: Structures,
    mut journal: ResMut<Journal>,
    mut troops: Query<(&Troop, &mut Health, &Mover, &mut Task)>,
    mut victims: Local<Vec<BuildingId>>,
) {
    let (Muster { striking, lost, .. }, rules, terrain) = (&mut *muster, &*setup.level.rules, &map.terrain);
    striking.sort_by_key(|&((id, _), _)| id);
    for (turn, might) in striking.drain(..) {
        let Ok((troop, mut health, mover, mut task)) = troops.get_mut(turn.1) else { continue };
        let rule = &rules[troop.kind];
        let (blow, explodes) = (rule.blow[troop.grade].times(might), rule.aim.prefers == Prefers::Walls);
        match &mut *task {
            Task::Attack { target, .. } => {
                let Some(building) = terrain.building(*target) else { continue };
                victims.push(*target);
                if let Some(radius) = rule.splash {
                    splash(terrain, building.body.nearest(mover.point), radius, &mut victims);
                }
                for victim in victims.drain(..) {
                    let preferred =
                        terrain.building(victim).is_some_and(|it| rule.aim.prefers == Prefers::Class(it.class));
                    structures.hurt_building(victim, blow.times(if preferred { rule.bonus } else { Percent::WHOLE }));
                }
            }
            Task::Breach { dir, tile, .. } => {
                let point = mover.point.step(*dir);
                let Some(wall) = Wall::struck_at(point, fields.ties.roll(point), |tile| structures.wall(tile)) else {
                    continue;
                };
                // A wall that fell earlier in this tick is no reason to die: the breaker will go on through the hole.
                if !wall.health.is_alive() {
                    continue;
                }
                if explodes {
                    let blast = rules.wall_hit_points[troop.grade];
                    tile.beside().into_iter().chain([*tile]).for_each(|tile| structures.hurt_wall(tile, blast));
                } else {
                    if std::mem::replace(tile, wall.tile) != wall.tile && journal.follows_troops {
                        let activity = Activity::AttackWall(wall.tile);
                        journal.note(Event::Decided {
                            troop: troop.id,
                            kind: troop.kind,
                            point: mover.point,
                            activity,
                        });
                    }
                    structures.hurt_wall(wall.tile, blow);
                }
            }
            _ => continue,
        }
        if explodes {
            health.hurt(Hp(i64::MAX), now.0);
            lost.push((turn, false));
            journal.note(Event::Blast(mover.point));
        }
    }
}

/// Adds the buildings within `radius` of the point struck.
fn splash(terrain: &Terrain, struck: Point, radius: Reach, victims: &mut Vec<BuildingId>) {
    for point in radius.disc(struck) {
        if let Ground::Body(id) = terrain.ground(point)
            && !victims.contains(&id)
        {
            victims.push(id);
        }
    }
}
