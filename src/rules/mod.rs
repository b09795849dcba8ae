//! What each troop, building, trap and spell is. All of it comes from a rules file.

mod combat;
mod extension;
mod looks;
mod read;
mod sounds;
mod units;

use std::{
    ops::Index,
    sync::{Arc, LazyLock},
};

pub use combat::{Effect, Hits, Weapon};
pub use looks::{Look, Missile, Tint, built_in_art};
pub(crate) use read::{read_grade, read_wall_cost};
pub use sounds::Sound;
pub use units::{Grade, Graded, Hp, Length, Percent, Ticks};

use crate::{
    field::Aim,
    lattice::{Class, WallCost},
    source::{Error, Source, find_name, unknown_name},
};

#[derive(Debug)]
pub struct Rules {
    /// The text that they were read from.
    pub source: Source,
    /// The same with all that they extend written out, so that it means the same in any version of the game.
    pub whole: Source,
    pub wall_hit_points: Graded<Hp>,
    /// What a step onto a wall costs.
    pub wall_cost: Graded<WallCost>,
    troops: Vec<TroopRule>,
    buildings: Vec<BuildingRule>,
    spells: Vec<SpellRule>,
}

/// What a kind is called, and how it looks and sounds.
#[derive(Clone, Debug)]
pub struct Label {
    /// As files spell it.
    pub name: String,
    /// Its picture; `None` leaves it to a stand-in.
    pub art: Option<Look>,
    pub tint: Option<Tint>,
    /// `None` leaves it to a stand-in.
    pub sound: Option<Sound>,
}

impl Label {
    /// The name as a player reads it: "Town hall".
    pub fn title(&self) -> String {
        let mut letters = self.name.chars().map(|c| if c == '_' { ' ' } else { c });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// The name within a sentence: "town hall".
    pub fn noun(&self) -> String {
        self.name.replace('_', " ")
    }
}

#[derive(Debug)]
pub struct TroopRule {
    pub label: Label,
    /// The room that one takes in an army.
    pub housing: u32,
    /// Which field it follows.
    pub aim: Aim,
    /// The ground that it covers in a tick.
    pub speed: Length,
    pub hit_points: Graded<Hp>,
    pub weapon: Weapon,
    /// The factor on blows at the class that it prefers.
    pub bonus: Percent,
    /// What makes it a hero: a spell that it can cast once, and that moves with it.
    pub ability: Option<SpellKind>,
}

/// A kind of building or trap.
#[derive(Debug)]
pub struct BuildingRule {
    pub label: Label,
    /// Tiles on a side.
    pub size: i32,
    pub role: Role,
}

/// Whether a placed thing is a target or a trap.
#[derive(Debug)]
pub enum Role {
    /// Stands in the way until it is destroyed.
    Structure(StructureRule),
    /// Lies hidden until it is set off.
    Trap(TrapRule),
}

impl BuildingRule {
    /// Its figures, unless it is a trap.
    pub fn structure(&self) -> Option<&StructureRule> {
        if let Role::Structure(structure) = &self.role { Some(structure) } else { None }
    }

    /// Its figures, if it is a trap.
    pub fn trap(&self) -> Option<&TrapRule> {
        if let Role::Trap(trap) = &self.role { Some(trap) } else { None }
    }

    /// Its weapon, if it is a defence.
    pub fn weapon(&self) -> Option<&Weapon> {
        self.structure()?.weapon.as_ref()
    }
}

/// The figures of a building that is not a trap.
#[derive(Debug)]
pub struct StructureRule {
    /// Tiles on a side of the part that blocks troops.
    pub body: i32,
    /// Who prefers it.
    pub class: Class,
    pub hit_points: Graded<Hp>,
    /// Whether destroying it earns a star.
    pub star: bool,
    /// What spills from it, and can be carried off.
    pub holds: Option<Treasure>,
    /// What it shoots with.
    pub weapon: Option<Weapon>,
    /// `Some` if it is built to hold defenders. Any other building that is given some has the default.
    pub gate: Option<GateRule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treasure {
    Gold,
    Elixir,
}

/// How a building lets its garrison out.
#[derive(Clone, Copy, Debug)]
pub struct GateRule {
    /// How near to its centre an attacker must come.
    pub range: Length,
    /// The time from one defender to the next.
    pub interval: Ticks,
}

impl Default for GateRule {
    fn default() -> Self {
        Self { range: Length::from_tiles(13.0), interval: Ticks::from_seconds(0.3) }
    }
}

/// The figures of a trap.
#[derive(Debug)]
pub struct TrapRule {
    /// How near a troop must come.
    pub trigger: Length,
    /// How far it takes effect.
    pub radius: Length,
    /// The time from being set off to taking effect.
    pub fuse: Ticks,
    pub effects: Vec<Effect>,
    /// Who sets it off and is hurt.
    pub hits: Hits,
}

#[derive(Debug)]
pub struct SpellRule {
    pub label: Label,
    /// The room that one takes in an army.
    pub housing: u32,
    /// How far it takes effect.
    pub radius: Length,
    /// How long it lasts.
    pub duration: Graded<Ticks>,
    /// What it does for the attackers, for as long as it lasts.
    pub effects: Vec<Effect>,
    /// What it does to buildings and defenders, once, as it is cast.
    pub impact: Vec<Effect>,
    /// Whether it is a hero's, which no army holds.
    pub is_ability: bool,
}

impl SpellRule {
    pub fn is_flag(&self) -> bool {
        self.effects.contains(&Effect::Rally)
    }

    /// Whether it can win a raid that has no troop left.
    pub fn does_damage(&self) -> bool {
        self.impact.iter().any(|effect| matches!(effect, Effect::Damage(_)))
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $rule:ident in $list:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $kind(u8);

        impl $kind {
            /// Its place in the rules' list.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$kind> for Rules {
            type Output = $rule;

            fn index(&self, kind: $kind) -> &$rule {
                &self.$list[kind.index()]
            }
        }

        impl Rules {
            /// Every such kind, in the file's order.
            pub fn $list(&self) -> impl Iterator<Item = ($kind, &$rule)> + Clone {
                self.$list.iter().enumerate().map(|(index, rule)| ($kind(index as u8), rule))
            }
        }
    )*};
}

kinds! {
    /// A kind of troop in some [`Rules`].
    TroopKind: TroopRule in troops;
    /// A kind of building or trap in some [`Rules`].
    BuildingKind: BuildingRule in buildings;
    /// A kind of spell in some [`Rules`].
    SpellKind: SpellRule in spells;
}

/// Something that an army holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Troop(TroopKind),
    Spell(SpellKind),
}

impl Index<Unit> for Rules {
    type Output = Label;

    fn index(&self, unit: Unit) -> &Label {
        match unit {
            Unit::Troop(kind) => &self[kind].label,
            Unit::Spell(kind) => &self[kind].label,
        }
    }
}

impl Rules {
    /// The rules that ship with the game.
    pub fn built_in() -> Arc<Self> {
        static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
            let source = Source::new("built-in rules", include_str!("../../assets/rules.ron"));
            Rules::parse(&source).expect("the built-in rules are valid")
        });
        RULES.clone()
    }

    /// Reads and checks a rules file.
    pub fn parse(source: &Source) -> Result<Arc<Self>, Error> {
        read::rules(source).map(Arc::new)
    }

    /// The name and art of every kind.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        let units = self.unit_names().map(|(_, unit)| &self[unit]);
        units.chain(self.buildings.iter().map(|rule| &rule.label))
    }

    fn labels_mut(&mut self) -> impl Iterator<Item = &mut Label> {
        let troops = self.troops.iter_mut().map(|rule| &mut rule.label);
        let spells = self.spells.iter_mut().map(|rule| &mut rule.label);
        troops.chain(spells).chain(self.buildings.iter_mut().map(|rule| &mut rule.label))
    }

    /// The room that one troop or spell takes in an army.
    pub fn housing(&self, unit: Unit) -> u32 {
        match unit {
            Unit::Troop(kind) => self[kind].housing,
            Unit::Spell(kind) => self[kind].housing,
        }
    }

    /// Whether an army holds at most one of it.
    pub fn is_hero(&self, unit: Unit) -> bool {
        matches!(unit, Unit::Troop(kind) if self[kind].ability.is_some())
    }

    /// The names of troops and spells.
    pub fn unit_names(&self) -> impl Iterator<Item = (&str, Unit)> + Clone {
        let troops = self.troops().map(|(kind, _)| Unit::Troop(kind));
        let spells = self.spells().filter(|(_, rule)| !rule.is_ability).map(|(kind, _)| Unit::Spell(kind));
        troops.chain(spells).map(|unit| (self[unit].name.as_str(), unit))
    }

    /// Whether a troop or spell can destroy anything.
    pub fn does_damage(&self, unit: Unit) -> bool {
        match unit {
            Unit::Troop(kind) => !self[kind].weapon.heals(),
            Unit::Spell(kind) => self[kind].does_damage(),
        }
    }

    /// The names of troops.
    pub fn troop_names(&self) -> impl Iterator<Item = (&str, TroopKind)> + Clone {
        self.troops().map(|(kind, rule)| (rule.label.name.as_str(), kind))
    }

    /// The names of buildings and traps.
    pub fn building_names(&self) -> impl Iterator<Item = (&str, BuildingKind)> + Clone {
        self.buildings().map(|(kind, rule)| (rule.label.name.as_str(), kind))
    }

    /// The troop of this name, however it is spelt.
    pub fn troop(&self, name: &str) -> Result<TroopKind, Error> {
        find_name(name, self.troop_names()).ok_or_else(|| {
            let (message, help) = unknown_name("troop", name, self.troop_names().map(|(known, _)| known));
            Error::new(format!("{message}; {help}"))
        })
    }
}
