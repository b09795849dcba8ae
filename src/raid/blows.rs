//! Troops strike when their blows are due.

use bevy::ecs::prelude::*;

use super::{
    Activity, Blow, Cause, Mover, Setup, Side, Target, Task, Troop,
    alarms::{NextBlow, ringing},
    combat::Combat,
    structures::wall_struck_at,
};
use crate::rules::Hits;

pub(super) fn strike_blows(
    mut combat: Combat,
    setup: Res<Setup>,
    mut troops: Query<(Entity, &Troop, &Side, &Mover, &mut Task, &mut NextBlow)>,
    mut rows: Local<Vec<usize>>,
) {
    let Some((entities, troops, sides, movers, mut tasks, mut alarms)) = super::only_table(&mut troops) else { return };
    let (tasks, alarms) = (tasks.bypass_change_detection(), alarms.bypass_change_detection());
    let level = &*setup.level;
    let now = combat.battle.now;
    ringing(alarms, now, &mut rows);
    rows.sort_unstable_by_key(|&row| troops[row].id);
    for &row in &rows {
        let troop = troops[row];
        let point = movers[row].point;
        let weapon = &level.rules[troop.kind].weapon;
        alarms[row].0 = now + weapon.interval;
        let (target, to) = match &mut tasks[row] {
            Task::Attack { target } => {
                let Some(building) = combat.map.building(*target) else { continue };
                (Target::Building(*target), building.body.nearest(point))
            }
            Task::Breach { dir, tile } => {
                let wall = point.step(*dir);
                let struck = wall_struck_at(wall, setup.ties, |tile| combat.health(Target::Wall(tile)));
                // A wall that fell earlier in this tick is no reason to die: a breaker will go on through the hole.
                let Some((struck, _)) = struck.filter(|(_, health)| health.is_alive()) else { continue };
                if !weapon.self_destructs() && std::mem::replace(tile, struck) != struck {
                    combat.battle.journal.note_decision(troop, point, Activity::AttackWall(struck));
                }
                (Target::Wall(*tile), wall)
            }
            _ => continue,
        };
        let blow = Blow {
            by: Cause::Troop(troop),
            side: sides[row],
            target,
            from: point.into(),
            to: to.into(),
            layer: Hits::Ground,
            might: combat.boost(entities[row], now).might,
            struck_at: now,
            lands_at: now,
        };
        combat.strike(level, blow);
    }
}
