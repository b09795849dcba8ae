//! Everything in a raid's world, declared once, so that saving it can leave nothing out.
//!
//! A part is saved by cloning it, so a new field is saved too. A new component or resource that is not listed here
//! makes every raid panic as it starts.

use bevy::ecs::{message::Messages, prelude::*};

use super::{
    Boost, Building, Condition, Defence, Health, Mover, Pursuit, RaidRng, Score, Setup, Side, Steering, Target, Task,
    Trap, Troop, Wall,
    alarms::{NextBlow, NextDecision},
    combat::Battle,
    decisions::TroopAims,
    events::Journal,
    fights::{ChaseFields, Gate, Presence, Survey},
    orders::{Due, Reserve},
    roster::Roster,
    spells::Spells,
    structures::WallCostOverride,
    troops::{Headcount, Posts},
};
use crate::{
    field::TerrainChanged,
    plugin::{Fields, Map},
    rules::Ticks,
};

macro_rules! declare {
    (
        resources { $($resource:ident: $Resource:ty,)* }
        entities { $($table:ident $(without $Without:ty)?: { $($part:ident: $Part:ty),* },)* }
        derived { $($Derived:ty,)* }
    ) => {
        /// A copy of a raid's world between two ticks.
        #[derive(Clone)]
        pub(super) struct State {
            $(pub $resource: $Resource,)*
            $(pub $table: Vec<($($Part,)*)>,)*
        }

        /// A query for each kind of entity.
        pub(super) struct Tables {
            $(pub $table: QueryState<(Entity, $(&'static mut $Part,)*), ($(Without<$Without>,)?)>,)*
        }

        impl Tables {
            /// Also registers every declared type with the world.
            pub fn new(world: &mut World) -> Self {
                $(world.register_component::<$Resource>();)*
                $(world.register_component::<$Derived>();)*
                Self { $($table: world.query_filtered(),)* }
            }

            /// Takes note of the first entity of a kind.
            pub fn update(&mut self, world: &World) {
                $(self.$table.update_archetypes(world);)*
            }

            pub fn save(&self, world: &World) -> State {
                State {
                    $($resource: world.resource::<$Resource>().clone(),)*
                    $($table: self.$table.iter_manual(world).map(|(_, $($part,)*)| ($(*$part,)*)).collect(),)*
                }
            }

            /// Writes over the entities that there are, and spawns or despawns only the difference.
            fn overwrite(&mut self, world: &mut World, state: &State) {
                $(world.insert_resource(state.$resource.clone());)*
                $(
                    let mut saved = state.$table.iter().copied();
                    let mut surplus = Vec::new();
                    self.$table.iter_mut(world).for_each(|(entity, $(mut $part,)*)| match saved.next() {
                        Some(row) => ($(*$part.bypass_change_detection(),)*) = row,
                        None => surplus.push(entity),
                    });
                    surplus.into_iter().rev().for_each(|entity| _ = world.despawn(entity));
                    if saved.len() > 0 {
                        world.spawn_batch(saved);
                    }
                )*
            }
        }

        impl State {
            pub fn now(&self) -> Ticks {
                self.battle.now
            }

            /// Roughly how much memory it takes.
            pub fn bytes(&self) -> usize {
                let (columns, rows) = self.map.size().lattice();
                16 * (columns * rows) as usize + 8 * self.headcount.entered as usize $(+ 2 * size_of_val(&self.$table[..]))*
            }
        }
    };
}

declare! {
    resources {
        setup: Setup,
        battle: Battle,
        rng: RaidRng,
        map: Map,
        wall_cost: WallCostOverride,
        posts: Posts,
        headcount: Headcount,
        reserve: Reserve,
        spells: Spells,
        score: Score,
        survey: Survey,
    }
    entities {
        troops: {
            troop: Troop, side: Side, health: Health, boost: Boost, mover: Mover, task: Task, steering: Steering,
            next_decision: NextDecision, next_blow: NextBlow, pursuit: Pursuit, condition: Condition
        },
        defences: { building: Building, side: Side, health: Health, boost: Boost, defence: Defence, condition: Condition },
        unarmed without Defence: { building: Building, side: Side, health: Health, boost: Boost },
        walls: { wall: Wall, side: Side, health: Health, boost: Boost },
        traps: { trap: Trap },
        gates: { gate: Gate },
    }
    // Worked out again from the rest, or empty between ticks.
    derived {
        Fields,
        TroopAims,
        ChaseFields,
        Presence,
        Due,
        Messages<TerrainChanged>,
    }
}

impl Tables {
    pub fn restore(&mut self, world: &mut World, state: &State) {
        let size = state.map.size();
        if world.resource::<Map>().size() == size {
            world.resource_mut::<Fields>().invalidate();
        } else {
            world.insert_resource(Fields::default());
        }
        world.insert_resource(ChaseFields::default());
        world.insert_resource(Presence::default());
        let follows_troops = world.resource::<Battle>().journal.follows_troops;
        self.overwrite(world, state);
        self.update(world);
        // The entities in the saved roster may be others now.
        let mut roster = Roster::new(size);
        let troops = self.troops.iter_manual(world).map(|(entity, troop, ..)| (entity, Target::Troop(troop.id)));
        let defences = self.defences.iter_manual(world).map(|(entity, it, ..)| (entity, Target::Building(it.id)));
        let unarmed = self.unarmed.iter_manual(world).map(|(entity, it, ..)| (entity, Target::Building(it.id)));
        let walls = self.walls.iter_manual(world).map(|(entity, wall, ..)| (entity, Target::Wall(wall.tile)));
        troops.chain(defences).chain(unarmed).chain(walls).for_each(|(entity, it)| roster.set(it, Some(entity)));
        let mut battle = world.resource_mut::<Battle>();
        battle.roster = roster;
        battle.journal = Journal { events: Vec::new(), follows_troops };
        let aims = TroopAims::from_world(world);
        world.insert_resource(aims);
    }
}
