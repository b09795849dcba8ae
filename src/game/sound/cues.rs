//! Which sound goes with what happens in a raid.

use crate::{
    field::TerrainChanged,
    lattice::BuildingId,
    level::Level,
    raid::{Blow, Cause, Event, Raid, Side, Spot, Target},
    rules::{Label, Sound, TroopRule, Weapon},
};

/// One effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    /// A troop's or a defence's.
    Blow(Sound),
    /// A trap, a spell or a breaker going off.
    Burst(Sound),
    /// A troop with this weapon enters.
    Deploy(Sound),
    Splash,
    TroopLost,
    WallFell,
    BuildingFell,
    HallFell,
    Loot,
    Star,
    Victory,
    Defeat,
    Button,
    Refusal,
}

/// A cue as it is to be played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub cue: Cue,
    /// From -1 on the left to 1 on the right.
    pub pan: f32,
    /// A factor on its pitch.
    pub pitch: f32,
}

impl From<Cue> for Note {
    fn from(cue: Cue) -> Self {
        Self { cue, pan: 0.0, pitch: 1.0 }
    }
}

impl Cue {
    /// Every one that can be played.
    pub fn all() -> impl Iterator<Item = Self> {
        use Cue::*;
        let of_kinds = Sound::ALL.iter().flat_map(|&(_, sound)| [Blow(sound), Burst(sound), Deploy(sound)]);
        of_kinds.chain([
            Splash,
            TroopLost,
            WallFell,
            BuildingFell,
            HallFell,
            Loot,
            Star,
            Victory,
            Defeat,
            Button,
            Refusal,
        ])
    }

    /// Whether it belongs to the din of a fight, which is thinned out when there is too much of it.
    pub(super) fn is_din(self) -> bool {
        matches!(self, Self::Blow(_) | Self::Splash | Self::TroopLost | Self::Loot)
    }

    /// Whether it is a tune, which has to keep its pitch.
    pub(super) fn is_musical(self) -> bool {
        matches!(self, Self::Star | Self::Victory | Self::Defeat)
    }
}

fn sound_of(label: &Label, weapon: &Weapon) -> Sound {
    label.sound.unwrap_or(match weapon.shot {
        _ if weapon.heals() => Sound::Chime,
        None => Sound::Sword,
        Some(_) if weapon.splash.0 > 0 => Sound::Fire,
        Some(_) => Sound::Bow,
    })
}

/// The tougher a troop, the deeper its call.
fn voice(rule: &TroopRule) -> f32 {
    ((60.0 / rule.hit_points.0[0].points()) as f32).powf(0.16).clamp(0.6, 1.3)
}

fn blow(Blow { by, .. }: Blow, level: &Level) -> Option<Cue> {
    let weapon = by.weapon(level).filter(|weapon| !weapon.self_destructs())?;
    let label = match by {
        Cause::Troop(troop) => &level.rules[troop.kind].label,
        Cause::Building(id) => &level.rules[level.layout.buildings[id.index()].kind].label,
        Cause::Spell(..) | Cause::Sandbox => return None,
    };
    Some(Cue::Blow(sound_of(label, weapon)))
}

impl Note {
    /// The sounds of an event. `pan` says where on the screen a spot is.
    pub fn of_event(event: Event, raid: &Raid, pan: impl Fn(Spot) -> f32) -> [Option<Self>; 2] {
        let level = &**raid.level();
        let rules = &*level.rules;
        let at = |cue, spot| Some(Self { cue, pan: pan(spot), pitch: 1.0 });
        let building = |id: BuildingId| level.layout.buildings[id.index()];
        let holds_loot = |id| rules[building(id).kind].structure().is_some_and(|it| it.holds.is_some());
        let main = match event {
            Event::Deployed { kind, point, .. } => {
                let cue = Cue::Deploy(sound_of(&rules[kind].label, &rules[kind].weapon));
                Some(Self { cue, pan: pan(point.into()), pitch: voice(&rules[kind]) })
            }
            Event::Struck(struck) => blow(struck, level).and_then(|cue| at(cue, struck.from)),
            Event::Landed(shot) if shot.by.weapon(level).is_some_and(|it| it.splash.0 > 0) => at(Cue::Splash, shot.to),
            Event::Exploded(point) => at(Cue::Burst(Sound::Blast), point.into()),
            Event::TroopLost { at: spot, side: Side::Attacker, .. } => at(Cue::TroopLost, spot),
            Event::Cast(spell) if rules[spell.kind].is_ability => at(Cue::Burst(Sound::Roar), spell.centre.into()),
            Event::Cast(spell) => {
                at(Cue::Burst(rules[spell.kind].label.sound.unwrap_or(Sound::Chime)), spell.centre.into())
            }
            Event::TrapWentOff(id) => {
                let sound = rules[building(id).kind].label.sound.unwrap_or(Sound::Blast);
                at(Cue::Burst(sound), building(id).footprint(rules).centre().into())
            }
            Event::Terrain(TerrainChanged::WallFell(tile)) => at(Cue::WallFell, tile.centre().into()),
            Event::Terrain(TerrainChanged::BuildingFell(fallen)) => {
                let is_hall = rules[building(fallen.id).kind].structure().is_some_and(|it| it.star);
                at(if is_hall { Cue::HallFell } else { Cue::BuildingFell }, fallen.body.centre.into())
            }
            Event::Star => Some(Cue::Star.into()),
            Event::Ended(_) => Some(if raid.score().stars() > 0 { Cue::Victory } else { Cue::Defeat }.into()),
            _ => None,
        };
        let loot = match event {
            Event::Struck(Blow { target: Target::Building(id), to, .. }) if holds_loot(id) => at(Cue::Loot, to),
            _ => None,
        };
        [main, loot]
    }
}
