//! The one path by which blows, shots, traps and spells take effect, on troops, buildings and walls alike.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{
    Boost, Condition, Event, Health, Setup, Side, Spot, Target, Troop, TroopId,
    crowd::{Circle, Crowd},
    events::Journal,
    roster::Roster,
};
use crate::{
    field::Prefers,
    lattice::{BuildingId, Point, Size},
    level::Level,
    plugin::Map,
    rules::{Effect, Grade, Hits, Hp, Length, Percent, SpellKind, Ticks, Weapon},
};

/// What an effect comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Troop(Troop),
    /// A defence or a trap.
    Building(BuildingId),
    Spell(SpellKind, Grade),
    Sandbox,
}

impl Cause {
    /// Its weapon, if it is a troop or a defence.
    #[inline]
    pub fn weapon(self, level: &Level) -> Option<&Weapon> {
        match self {
            Self::Troop(troop) => Some(&level.rules[troop.kind].weapon),
            Self::Building(id) => level.rules[level.layout.buildings[id.index()].kind].weapon(),
            Self::Spell(..) | Self::Sandbox => None,
        }
    }

    #[inline]
    fn grade(self, level: &Level) -> Grade {
        match self {
            Self::Troop(Troop { grade, .. }) | Self::Spell(_, grade) => grade,
            Self::Building(id) => level.layout.buildings[id.index()].grade,
            Self::Sandbox => Grade::default(),
        }
    }
}

/// One use of a weapon. It is a shot while it flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blow {
    pub by: Cause,
    /// The side that it comes from.
    pub side: Side,
    pub target: Target,
    pub from: Spot,
    /// Where it is heading.
    pub to: Spot,
    /// Whether its target is on the ground or in the air.
    pub layer: Hits,
    /// What spells made of it as it was struck.
    pub might: Percent,
    pub struck_at: Ticks,
    pub lands_at: Ticks,
}

/// Something that has lost its last hit point in this tick.
#[derive(Clone, Copy)]
pub(super) struct Casualty {
    pub target: Target,
    pub cause: Cause,
    pub is_thrown: bool,
}

/// What nearly every system needs. It is one resource because Bevy takes about 10 ns to hand each one over.
#[derive(Resource, Clone)]
pub(super) struct Battle {
    /// The tick being run; between ticks, the next one.
    pub now: Ticks,
    pub crowd: Crowd,
    pub roster: Roster,
    pub journal: Journal,
    /// The shots in flight, oldest first.
    pub shots: Vec<Blow>,
    pub casualties: Vec<Casualty>,
    /// The troops that have been hastened in this tick.
    pub hastened: Vec<TroopId>,
    /// When anything was last frozen, and when the last of it thaws.
    pub last_frozen_at: Option<Ticks>,
    pub all_thawed_at: Ticks,
}

impl Battle {
    pub fn new(size: Size) -> Self {
        Self {
            now: Ticks(0),
            crowd: Crowd::new(size),
            roster: Roster::new(size),
            journal: Journal::default(),
            shots: Vec::new(),
            casualties: Vec::new(),
            hastened: Vec::new(),
            last_frozen_at: None,
            all_thawed_at: Ticks(0),
        }
    }
}

/// The means to strike, hurt and help.
#[derive(SystemParam)]
pub(super) struct Combat<'w, 's> {
    pub battle: ResMut<'w, Battle>,
    pub map: ResMut<'w, Map>,
    bodies: Query<'w, 's, (&'static mut Health, &'static mut Boost)>,
    conditions: Query<'w, 's, &'static mut Condition>,
    victims: Local<'s, Vec<Target>>,
}

impl Combat<'_, '_> {
    #[inline]
    pub fn health(&self, target: Target) -> Option<Health> {
        Some(*self.bodies.get(self.battle.roster.entity(target)?).ok()?.0)
    }

    /// What spells do to something in a tick.
    #[inline]
    pub fn boost(&self, entity: Entity, tick: Ticks) -> Boost {
        self.bodies.get(entity).map_or(Boost::NONE, |(_, boost)| boost.at(tick))
    }

    #[inline]
    pub fn is_frozen(&self, target: Target) -> bool {
        let now = self.battle.now;
        let condition = || self.conditions.get(self.battle.roster.entity(target)?).ok();
        now < self.battle.all_thawed_at && condition().is_some_and(|it| it.is_frozen(now))
    }

    /// Strikes a blow, which lands at once unless its weapon's shots take time.
    #[inline]
    pub fn strike(&mut self, level: &Level, mut blow: Blow) {
        let Some(weapon) = blow.by.weapon(level) else { return };
        if let Some(speed) = weapon.shot_speed {
            let flight = (blow.to.distance_squared(blow.from).isqrt() as u32).div_ceil(speed.0 as u32);
            blow.lands_at = blow.struck_at + Ticks(flight.max(1));
            self.battle.shots.push(blow);
        }
        self.battle.journal.note(Event::Struck(blow));
        if weapon.shot_speed.is_none() {
            self.land(level, weapon, blow);
        }
    }

    #[inline]
    fn land(&mut self, level: &Level, weapon: &Weapon, blow: Blow) {
        if weapon.splash.0 == 0 {
            return self.apply(level, &weapon.effects, blow.by, blow.might, &[blow.target]);
        }
        let mut victims = std::mem::take(&mut *self.victims);
        match blow.target {
            Target::Troop(_) => {
                let side = if weapon.heals() { blow.side } else { blow.side.enemy() };
                let burst = Circle { centre: blow.to, radius: weapon.splash, side, hits: weapon.hits };
                self.battle.crowd.each_within(burst, self.battle.now, |id, _| victims.push(Target::Troop(id)));
            }
            Target::Building(_) => {
                victims.push(blow.target);
                self.add_buildings_within(blow.to.point(), weapon.splash, &mut victims);
            }
            Target::Wall(_) => victims.push(blow.target),
        }
        self.apply(level, &weapon.effects, blow.by, blow.might, &victims);
        victims.clear();
        *self.victims = victims;
    }

    fn add_buildings_within(&self, centre: Point, radius: Length, victims: &mut Vec<Target>) {
        for id in radius.reach().disc(centre).filter_map(|point| self.map.body_at(point)) {
            if !victims.contains(&Target::Building(id)) {
                victims.push(Target::Building(id));
            }
        }
    }

    /// Has effects work on the defenders in a circle, and on the buildings that reach into it.
    pub fn apply_to_base(&mut self, level: &Level, effects: &[Effect], cause: Cause, centre: Point, radius: Length) {
        let mut buildings = Vec::new();
        self.add_buildings_within(centre, radius, &mut buildings);
        self.apply(level, effects, cause, Percent::WHOLE, &buildings);
        self.apply_within(
            level,
            effects,
            cause,
            Circle { centre: centre.into(), radius, side: Side::Defender, hits: Hits::Both },
        );
    }

    /// Has effects work on all the troops in a circle.
    pub fn apply_within(&mut self, level: &Level, effects: &[Effect], cause: Cause, circle: Circle) {
        let mut victims = std::mem::take(&mut *self.victims);
        if effects.iter().any(|effect| matches!(effect, Effect::Throw(_))) {
            let mut caught = Vec::new();
            self.battle.crowd.each_within(circle, self.battle.now, |id, distance| caught.push((distance, id)));
            caught.sort_unstable();
            victims.extend(caught.into_iter().map(|(_, id)| Target::Troop(id)));
        } else {
            self.battle.crowd.each_within(circle, self.battle.now, |id, _| victims.push(Target::Troop(id)));
        }
        self.apply(level, effects, cause, Percent::WHOLE, &victims);
        victims.clear();
        *self.victims = victims;
    }

    /// Has each effect work on the victims, who come nearest first if some are to be thrown.
    #[inline]
    fn apply(&mut self, level: &Level, effects: &[Effect], cause: Cause, might: Percent, victims: &[Target]) {
        let grade = cause.grade(level);
        let next_tick = self.battle.now + Ticks(1);
        for effect in effects {
            match effect {
                Effect::Damage(damage) => {
                    let demolishes = || effects.iter().any(|it| matches!(it, Effect::Demolish(_)));
                    for &victim in victims.iter().filter(|it| !(matches!(it, Target::Wall(_)) && demolishes())) {
                        self.hurt(victim, damage[grade].times(might).times(self.bonus(level, cause, victim)), cause);
                    }
                }
                Effect::Demolish(damage) => {
                    for &victim in victims {
                        let Target::Wall(struck) = victim else { continue };
                        for tile in struck.beside().into_iter().chain([struck]) {
                            self.hurt(Target::Wall(tile), damage[grade], cause);
                        }
                    }
                }
                Effect::SelfDestruct => {
                    if let Cause::Troop(troop) = cause {
                        self.destroy(Target::Troop(troop.id), cause);
                        let blast = self.battle.crowd.mover(troop.id).map(|it| Event::Exploded(it.point));
                        self.battle.journal.events.extend(blast);
                    }
                }
                Effect::Throw(count) => {
                    let first = self.battle.casualties.len();
                    for &victim in victims {
                        if self.battle.casualties.len() - first < count[grade] as usize {
                            self.destroy(victim, cause);
                        }
                    }
                    self.battle.casualties[first..].iter_mut().for_each(|casualty| casualty.is_thrown = true);
                }
                Effect::Heal(amount) => self.change_each(victims, |health, _| health.gain(amount[grade])),
                Effect::Haste(factor) => {
                    self.change_each(victims, |_, boost| {
                        *boost = boost.at(next_tick);
                        boost.haste = boost.haste.max(factor[grade]);
                    });
                    let troops =
                        victims.iter().filter_map(|it| if let Target::Troop(id) = it { Some(id) } else { None });
                    self.battle.hastened.extend(troops);
                }
                Effect::Might(factor) => self.change_each(victims, |_, boost| {
                    *boost = boost.at(next_tick);
                    boost.might = boost.might.max(factor[grade]);
                }),
                &Effect::Mend { amount, falloff } => {
                    let interval = cause.weapon(level).map_or(Ticks(0), |weapon| weapon.interval);
                    victims.iter().for_each(|&victim| self.mend(victim, amount[grade].times(might), interval, falloff));
                }
                Effect::Freeze(time) => victims.iter().for_each(|&victim| self.freeze(victim, next_tick + time[grade])),
                // These work on the ground, not on anyone.
                Effect::BridgeWalls | Effect::Rally => {}
            }
        }
    }

    #[inline]
    fn bonus(&self, level: &Level, cause: Cause, victim: Target) -> Percent {
        let (Cause::Troop(troop), Target::Building(id)) = (cause, victim) else { return Percent::WHOLE };
        let rule = &level.rules[troop.kind];
        let is_preferred = || self.map.building(id).is_some_and(|it| rule.aim.prefers == Prefers::Class(it.class));
        if rule.bonus != Percent::WHOLE && is_preferred() { rule.bonus } else { Percent::WHOLE }
    }

    fn condition(&mut self, target: Target) -> Option<Mut<'_, Condition>> {
        self.conditions.get_mut(self.battle.roster.entity(target)?).ok()
    }

    fn mend(&mut self, patient: Target, amount: Hp, interval: Ticks, falloff: Percent) {
        let now = self.battle.now;
        let Some(factor) = self.condition(patient).map(|mut it| it.take_heal(now, interval, falloff)) else { return };
        self.change_each(&[patient], |health, _| health.gain(amount.times(factor)));
    }

    fn freeze(&mut self, victim: Target, until: Ticks) {
        if let Some(mut condition) = self.condition(victim) {
            condition.thaws_at = condition.thaws_at.max(until);
            self.battle.last_frozen_at = Some(self.battle.now);
            self.battle.all_thawed_at = self.battle.all_thawed_at.max(until);
        }
    }

    /// Changes those of the victims that are alive.
    fn change_each(&mut self, victims: &[Target], mut change: impl FnMut(&mut Health, &mut Boost)) {
        for entity in victims.iter().filter_map(|&victim| self.battle.roster.entity(victim)) {
            if let Ok((mut health, mut boost)) = self.bodies.get_mut(entity)
                && health.is_alive()
            {
                change(health.bypass_change_detection(), boost.bypass_change_detection());
            }
        }
    }

    pub fn destroy(&mut self, target: Target, cause: Cause) {
        self.hurt(target, Hp(i64::MAX), cause);
    }

    /// All damage comes through here.
    #[inline]
    fn hurt(&mut self, target: Target, damage: Hp, cause: Cause) {
        let Some(Ok((mut health, _))) = self.battle.roster.entity(target).map(|entity| self.bodies.get_mut(entity))
        else {
            return;
        };
        let health = health.bypass_change_detection();
        if health.is_alive() {
            health.left = Hp((health.left.0 - damage.0).max(0));
            health.hurt_at = Some(self.battle.now);
            if !health.is_alive() {
                self.battle.casualties.push(Casualty { target, cause, is_thrown: false });
            }
        }
    }
}

/// Shots follow their troops, unless they are lobbed, and land when their time is up.
pub(super) fn land_shots(mut combat: Combat, setup: Res<Setup>) {
    let now = combat.battle.now;
    let mut shots = std::mem::take(&mut combat.battle.shots);
    shots.retain_mut(|shot| {
        if now < shot.lands_at && !matches!(shot.target, Target::Troop(_)) {
            return true;
        }
        let Some(weapon) = shot.by.weapon(&setup.level) else { return false };
        if let Target::Troop(id) = shot.target
            && !weapon.lobbed
            && let Some(mover) = combat.battle.crowd.mover(id)
        {
            shot.to = mover.spot(now);
        }
        if now < shot.lands_at {
            return true;
        }
        combat.battle.journal.note(Event::Landed(*shot));
        combat.land(&setup.level, weapon, *shot);
        false
    });
    combat.battle.shots = shots;
}
