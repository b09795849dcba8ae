//! Spells on the ground, from casting to their end.

use bevy::ecs::prelude::*;

use super::{Health, Mover, Now, Setup, TerrainChanged, crowd::Crowd, fields::Map};
use crate::{
    lattice::{Point, Reach},
    rules::{Grade, Hits, Hp, Percent, Rules, SpellKind, Ticks},
};

/// A spell that is in effect.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Spell {
    /// What it is.
    pub kind: SpellKind,
    /// Its level.
    pub grade: Grade,
    /// Its middle.
    pub centre: Point,
    /// When it was cast.
    pub cast_at: Ticks,
}

impl Spell {
    /// When it stops.
    pub fn ends_at(&self, rules: &Rules) -> Ticks {
        self.cast_at + rules[self.kind].duration[self.grade]
    }

    /// Starts or ends what it does to walls, if anything.
    pub(super) fn bridge(&self, on: bool, rules: &Rules, map: &mut Map) -> Option<TerrainChanged> {
        let rule = Some(&rules[self.kind]).filter(|rule| rule.bridges_walls)?;
        map.terrain.bridge(self.centre, Reach::tiles(rule.radius.tiles()), on);
        Some(if on { TerrainChanged::JumpStarted(self.centre) } else { TerrainChanged::JumpEnded(self.centre) })
    }
}

/// The spells in effect, in casting order.
#[derive(Resource, Default)]
pub(super) struct Spells(pub Vec<Spell>);

/// Heals add up. Of the factors on speed and damage, the largest counts.
pub(super) fn work_spells(
    (setup, now, crowd): (Res<Setup>, Res<Now>, Res<Crowd>),
    mut spells: ResMut<Spells>,
    mut map: ResMut<Map>,
    mut changes: MessageWriter<TerrainChanged>,
    mut troops: Query<(&mut Health, &mut Mover)>,
) {
    let rules = &*setup.level.rules;
    spells.0.retain(|spell| {
        let rule = &rules[spell.kind];
        let (haste, might, heal) = (rule.speed[spell.grade], rule.damage[spell.grade], rule.heal[spell.grade]);
        if (haste, might, heal) != (Percent::WHOLE, Percent::WHOLE, Hp(0)) {
            crowd.each_within(spell.centre.into(), rule.radius, Hits::Both, |member, _| {
                let Ok((mut health, mut mover)) = troops.get_mut(member.entity) else { return };
                (mover.haste, mover.might) = (mover.haste.max(haste), mover.might.max(might));
                if health.is_alive() {
                    health.left = Hp(health.left.0 + heal.0).min(health.full);
                }
            });
        }
        let lasts = now.0 < spell.ends_at(rules);
        if !lasts {
            changes.write_batch(spell.bridge(false, rules, &mut map));
        }
        lasts
    });
}
