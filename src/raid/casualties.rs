//! Takes what has fallen out of the raid: troops from the world, and buildings and walls from the terrain.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{
    Defence, Event, Mover, Score, Setup, Side, Target, Task, Troop,
    combat::{Battle, Casualty, Combat},
    events::Changes,
    troops::{Headcount, Posts},
};
use crate::field::TerrainChanged;

/// What a lost troop must be struck off.
#[derive(SystemParam)]
pub(super) struct Ranks<'w, 's> {
    headcount: ResMut<'w, Headcount>,
    posts: ResMut<'w, Posts>,
    troops: Query<'w, 's, (&'static Troop, &'static Side, &'static Mover, &'static Task)>,
}

pub(super) fn any_fallen(battle: Res<Battle>) -> bool {
    !battle.casualties.is_empty()
}

pub(super) fn remove_fallen(
    mut commands: Commands,
    mut combat: Combat,
    setup: Res<Setup>,
    mut score: ResMut<Score>,
    mut changes: Changes,
    mut ranks: Ranks,
    mut defences: Query<&mut Defence>,
) {
    let mut casualties = std::mem::take(&mut combat.battle.casualties);
    for Casualty { target, cause, is_thrown } in casualties.drain(..) {
        let Some(entity) = combat.battle.roster.entity(target) else { continue };
        match target {
            Target::Troop(id) => {
                let Ok((&troop, &side, mover, task)) = ranks.troops.get(entity) else { continue };
                ranks.headcount.alive[side as usize] -= 1;
                ranks.headcount.healers[side as usize] -= u32::from(setup.level.rules[troop.kind].weapon.heals());
                if let Some(post) = task.post(mover.point) {
                    ranks.posts.0[post] -= 1;
                }
                let at = mover.spot(combat.battle.now);
                combat.battle.journal.note(Event::TroopLost { troop, side, at, cause, is_thrown });
                combat.battle.crowd.leave(id);
                combat.battle.roster.set(target, None);
                commands.entity(entity).despawn();
            }
            Target::Building(id) => {
                let Some(&building) = combat.map.building(id) else { continue };
                let rule = &setup.level.rules[setup.level.layout.buildings[id.index()].kind];
                combat.map.remove_building(id);
                score.buildings_destroyed += 1;
                score.town_hall_destroyed |= rule.structure().is_some_and(|it| it.star);
                if let Ok(mut defence) = defences.get_mut(entity) {
                    defence.is_ruined = true;
                }
                changes.announce(TerrainChanged::BuildingFell(building), &mut combat.battle.journal);
            }
            Target::Wall(tile) => {
                combat.map.set_wall(tile, None);
                score.walls_destroyed += 1;
                changes.announce(TerrainChanged::WallFell(tile), &mut combat.battle.journal);
            }
        }
    }
    combat.battle.casualties = casualties;
}
