//! Troops strike when their blows are due.

use bevy::ecs::prelude::*;

use super::{
    Activity, Blow, Cause, Mover, Setup, Side, Target, Task, Troop,
    alarms::{NextBlow, ringing},
    combat::Combat,
    structures::wall_struck_at,
};
use crate::rules::{Hits, Ticks};

pub(super) fn strike_blows(
    mut combat: Combat,
    setup: Res<Setup>,
    mut troops: Query<(Entity, &Troop, &Side, &Mover, &mut Task, &mut NextBlow)>,
    mut rows: Local<Vec<usize>>,
) {
    let Some((entities, troops, sides, movers, mut tasks, mut alarms)) = super::only_table(&mut troops) else { return };
    let tasks = tasks.bypass_change_detection();
    let alarms = alarms.bypass_change_detection();
    let level = &*setup.level;
    let now = combat.battle.now;
    ringing(alarms, now, &mut rows);
    rows.sort_unstable_by_key(|&row| troops[row].id);
    for &row in &rows {
        let troop = troops[row];
        let point = movers[row].point;
        let weapon = &level.rules[troop.kind].weapon;
        alarms[row].0 = now + weapon.interval;
        let (target, to, layer) = match &mut tasks[row] {
            Task::Attack { target } => {
                let Some(building) = combat.map.building(*target) else { continue };
                (Target::Building(*target), building.body.nearest(point).into(), Hits::Ground)
            }
            Task::Breach { dir, tile } => {
                let wall = point.step(*dir);
                let struck = wall_struck_at(wall, setup.ties, |tile| combat.health(Target::Wall(tile)));
                // A wall that fell earlier in this tick is no reason to die: a breaker will go on through the hole.
                let Some((struck, _)) = struck.filter(|(_, health)| health.is_alive()) else { continue };
                if !weapon.self_destructs() && std::mem::replace(tile, struck) != struck {
                    combat.battle.journal.note_decision(troop, sides[row], point, Activity::AttackWall(struck));
                }
                (Target::Wall(*tile), wall.into(), Hits::Ground)
            }
            &mut (Task::Fight { target } | Task::Heal { target }) => {
                let place = combat.battle.crowd.mover(target).map(|mover| (mover.spot(now), mover.layer));
                let is_alive = combat.health(Target::Troop(target)).is_some_and(|health| health.is_alive());
                let Some((to, layer)) =
                    place.filter(|(to, _)| is_alive && weapon.holds(to.distance_squared(point.into())))
                else {
                    // The blow is kept for the next target.
                    alarms[row].0 = now + Ticks(1);
                    continue;
                };
                (Target::Troop(target), to, layer)
            }
            _ => continue,
        };
        let blow = Blow {
            by: Cause::Troop(troop),
            side: sides[row],
            target,
            from: point.into(),
            to,
            layer,
            might: combat.boost(entities[row], now).might,
            struck_at: now,
            lands_at: now,
        };
        combat.strike(level, blow);
    }
}
