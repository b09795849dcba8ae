//! Spells on the ground, from casting to their end.

use bevy::ecs::prelude::*;

use super::{
    Cause, Event, Mover, Setup, Side, Target, Troop, TroopId, alarms::NextDecision, combat::Combat, crowd::Circle,
    events::Changes,
};
use crate::{
    field::TerrainChanged,
    lattice::Point,
    level::Level,
    rules::{Effect, Grade, Hits, Rules, SpellKind, Ticks},
};

/// A spell that is in effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spell {
    pub kind: SpellKind,
    pub grade: Grade,
    pub centre: Point,
    pub cast_at: Ticks,
    /// The hero whose ability it is. It moves with the hero, and stays where that falls.
    pub hero: Option<TroopId>,
}

impl Spell {
    pub fn ends_at(&self, rules: &Rules) -> Ticks {
        self.cast_at + rules[self.kind].duration[self.grade]
    }

    /// Starts or ends what it does to walls, if anything.
    fn bridge(self, is_starting: bool, rules: &Rules, combat: &mut Combat, changes: &mut Changes) {
        if rules[self.kind].effects.contains(&Effect::BridgeWalls) {
            let radius = rules[self.kind].radius.reach();
            combat.map.bridge(self.centre, radius, is_starting);
            let change = if is_starting {
                TerrainChanged::JumpStarted(self.centre, radius)
            } else {
                TerrainChanged::JumpEnded(self.centre)
            };
            changes.announce(change, &mut combat.battle.journal);
        }
    }
}

#[derive(Resource, Clone, Default)]
pub(super) struct Spells {
    /// In casting order.
    pub active: Vec<Spell>,
    /// The troops that were hastened for this tick, and slow down unless they are again.
    hastened: Vec<TroopId>,
    /// Whether any of them is a flag.
    pub has_flag: bool,
}

impl Spells {
    pub fn cast(&mut self, spell: Spell, level: &Level, combat: &mut Combat, changes: &mut Changes) {
        let rule = &level.rules[spell.kind];
        combat.battle.journal.note(Event::Cast(spell));
        spell.bridge(true, &level.rules, combat, changes);
        if !rule.impact.is_empty() {
            combat.apply_to_base(level, &rule.impact, Cause::Spell(spell.kind, spell.grade), spell.centre, rule.radius);
        }
        self.has_flag |= rule.is_flag();
        self.active.push(spell);
    }
}

pub(super) fn any_at_work(spells: Res<Spells>) -> bool {
    !spells.active.is_empty() || !spells.hastened.is_empty()
}

pub(super) fn work_spells(
    mut combat: Combat,
    setup: Res<Setup>,
    mut spells: ResMut<Spells>,
    mut changes: Changes,
    mut troops: Query<(&Troop, &Side, &mut Mover, &mut NextDecision)>,
) {
    let rules = &*setup.level.rules;
    let now = combat.battle.now;
    spells.active.retain_mut(|spell| {
        if let Some(hero) = spell.hero.and_then(|id| combat.battle.crowd.mover(id)) {
            spell.centre = hero.spot(now).point();
        }
        let spell = *spell;
        let rule = &rules[spell.kind];
        if rule.effects.iter().any(|effect| !matches!(effect, Effect::BridgeWalls | Effect::Rally)) {
            let area =
                Circle { centre: spell.centre.into(), radius: rule.radius, side: Side::Attacker, hits: Hits::Both };
            combat.apply_within(&setup.level, &rule.effects, Cause::Spell(spell.kind, spell.grade), area);
        }
        let lasts = now < spell.ends_at(rules);
        if !lasts {
            combat.battle.journal.note(Event::SpellEnded(spell));
            spell.bridge(false, rules, &mut combat, &mut changes);
        }
        lasts
    });

    spells.has_flag = spells.active.iter().any(|spell| rules[spell.kind].is_flag());

    let mut before = std::mem::replace(&mut spells.hastened, std::mem::take(&mut combat.battle.hastened));
    for &id in before.iter().chain(&spells.hastened) {
        let Some(entity) = combat.battle.roster.entity(Target::Troop(id)) else { continue };
        let Ok((troop, &side, mut mover, mut alarm)) = troops.get_mut(entity) else { continue };
        if mover.set_speed(rules[troop.kind].speed, combat.boost(entity, now + Ticks(1)).haste, now) {
            combat.battle.crowd.follow(id, side, *mover);
            if mover.step.is_some() {
                alarm.0 = mover.arrival(now);
            }
        }
    }
    before.clear();
    combat.battle.hastened = before;
}
