//! [`Raid`]: owns the ECS world, feeds it orders, steps it, and shows its state.

use std::sync::Arc;

use bevy::ecs::{message::Messages, prelude::*};
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Event,
    crowd::Crowd,
    defences::Shots,
    events::Journal,
    fields::{Fields, Map},
    orders::{Due, Plots, Reserve},
    spells::Spells,
    structures::Register,
    troops::Muster,
    *,
};
use crate::{
    field::{Aim, FieldSet, Lookup, TieBreak},
    lattice::{BuildingId, Point, Terrain, Tile},
    level::Level,
    rules::{Ticks, Unit},
    source::Error,
};

type TroopParts = (&'static Troop, &'static Health, &'static Mover, &'static Task, &'static Steering);

/// How often a raid that is being recorded notes its state.
pub const HASH_PERIOD: Ticks = Ticks::secs(1);

/// One raid on one level.
pub struct Raid {
    world: World,
    tick: Schedule,
    troops: QueryState<TroopParts>,
    traps: QueryState<&'static Trap>,
    /// Every order, past and future, by tick.
    orders: Vec<Timed>,
    /// How many of them have been carried out.
    done: usize,
    ledger: Ledger,
    /// The state after every [`HASH_PERIOD`] so far, if the raid is being recorded.
    hashes: Option<Vec<StateHash>>,
}

impl Raid {
    /// A raid at tick 0. A level without a building has none.
    pub fn new(level: Arc<Level>, seed: u64) -> Result<Self, Error> {
        if level.layout.structures(&level.rules).next().is_none() {
            return Err(Error::new(format!(
                "{}: the level has no building, so there is no raid to run",
                level.source.name()
            )));
        }
        Ok(Self::start(Setup { level, seed }))
    }

    /// Like [`new`](Self::new), noting the [`hashes`](Self::hashes) that a replay needs.
    pub fn recorded(level: Arc<Level>, seed: u64) -> Result<Self, Error> {
        Ok(Self { hashes: Some(Vec::new()), ..Self::new(level, seed)? })
    }

    fn start(setup: Setup) -> Self {
        let (level, mut world) = (setup.level.clone(), World::new());
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(setup.seed);
        let terrain = Terrain::new(level.layout.size);
        let troops = level.layout.army.iter().filter(|it| matches!(it.unit, Unit::Troop(_))).map(|it| it.count).sum();
        world.insert_resource(Fields {
            set: FieldSet::default(),
            ties: TieBreak::new(dice.next_u32()),
            changed: false,
        });
        world.insert_resource(Map { terrain });
        world.insert_resource(Dice(dice));
        world.insert_resource(Register::new(&setup));
        world.insert_resource(Muster::new(&setup));
        world.insert_resource(Crowd::new(level.layout.size));
        world.insert_resource(Plots::new(&level));
        world.insert_resource(Reserve { troops, surrendered: false });
        world.insert_resource(Score::new(level.layout.structures(&level.rules).count() as u32));
        world.insert_resource(setup);
        world.init_resource::<Now>();
        world.init_resource::<Due>();
        world.init_resource::<Journal>();
        world.init_resource::<Shots>();
        world.init_resource::<Spells>();
        world.init_resource::<Messages<TerrainChanged>>();
        setup_schedule().run(&mut world);
        let (troops, traps, ledger) = (world.query(), world.query(), Ledger::new(&level));
        Self { world, tick: tick_schedule(), troops, traps, orders: Vec::new(), done: 0, ledger, hashes: None }
    }

    /// Gives an order for the next tick.
    pub fn give(&mut self, order: Order) -> Result<(), Refusal> {
        if self.world.resource::<Plots>().obstruct(order, self.level(), self.world.resource()) {
            return Err(Refusal::NoRoom);
        }
        self.schedule(Timed { tick: self.now(), order })
    }

    /// Gives an order for a tick to come, after any others for that tick.
    pub fn schedule(&mut self, Timed { tick, order }: Timed) -> Result<(), Refusal> {
        if self.is_over() {
            return Err(Refusal::Over);
        }
        self.ledger.book(order)?;
        let tick = tick.max(self.now());
        self.orders.insert(self.orders.partition_point(|it| it.tick <= tick), Timed { tick, order });
        Ok(())
    }

    /// Gives an order in place of all those not yet carried out. If it is refused, they stay.
    pub fn give_instead(&mut self, order: Order) -> Result<(), Refusal> {
        let (later, mut ledger) = (self.orders.split_off(self.done), Ledger::new(self.level()));
        self.orders.iter().try_for_each(|done| ledger.book(done.order))?;
        let ledger = std::mem::replace(&mut self.ledger, ledger);
        self.give(order).inspect_err(|_| {
            self.orders.extend(later);
            self.ledger = ledger;
        })
    }

    /// Runs one tick, unless the raid is over.
    pub fn step(&mut self) {
        self.world.resource_mut::<Journal>().events.clear();
        if self.is_over() {
            return;
        }
        let due = self.orders[self.done..].iter().take_while(|it| it.tick <= self.now()).count();
        if due > 0 {
            self.world.resource_mut::<Due>().0.extend(self.orders[self.done..][..due].iter().map(|it| it.order));
            self.done += due;
        }
        self.tick.run(&mut self.world);
        self.world.resource_mut::<Messages<TerrainChanged>>().update();
        self.troops.update_archetypes(&self.world);
        if self.hashes.is_some() && self.now().0.is_multiple_of(HASH_PERIOD.0) {
            let hash = self.hash();
            self.hashes.get_or_insert_default().push(hash);
        }
    }

    /// Runs to the end.
    pub fn finish(&mut self) {
        self.seek(Ticks(u32::MAX));
    }

    /// Goes to a tick, or to the end if that comes first. Going back reruns the orders from the start.
    pub fn seek(&mut self, tick: Ticks) {
        if tick < self.now() {
            self.rewind();
        }
        while self.now() < tick && !self.is_over() {
            self.step();
        }
    }

    /// Goes back to tick 0, keeping every order.
    pub fn rewind(&mut self) {
        let mut fresh = Self::start(self.world.resource::<Setup>().clone());
        fresh.follow_troops(self.world.resource::<Journal>().follows_troops);
        std::mem::swap(&mut fresh.orders, &mut self.orders);
        std::mem::swap(&mut fresh.ledger, &mut self.ledger);
        fresh.hashes = self.hashes.is_some().then(Vec::new);
        *self = fresh;
    }

    /// Turns [`Event::Decided`] on or off.
    pub fn follow_troops(&mut self, on: bool) {
        self.world.resource_mut::<Journal>().follows_troops = on;
    }

    /// The level being raided.
    pub fn level(&self) -> &Arc<Level> {
        &self.world.resource::<Setup>().level
    }

    /// The seed of its generator.
    pub fn seed(&self) -> u64 {
        self.world.resource::<Setup>().seed
    }

    /// How many ticks have run.
    pub fn now(&self) -> Ticks {
        self.world.resource::<Now>().0
    }

    /// Destruction, stars and ending.
    pub fn score(&self) -> Score {
        *self.world.resource()
    }

    /// Whether it has ended.
    pub fn is_over(&self) -> bool {
        self.world.resource::<Score>().ending.is_some()
    }

    /// Whether nothing can happen without a new order: no troop lives, no spell lasts and no order waits.
    pub fn is_quiet(&self) -> bool {
        self.troops().next().is_none() && self.spells().is_empty() && self.done == self.orders.len()
    }

    /// The orders carried out so far, and those still to come.
    pub fn orders(&self) -> (&[Timed], &[Timed]) {
        self.orders.split_at(self.done)
    }

    /// What is left of the army once every order is counted, and where it may go.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// What happened in the latest tick.
    pub fn events(&self) -> &[Event] {
        &self.world.resource::<Journal>().events
    }

    /// What stands where.
    pub fn terrain(&self) -> &Terrain {
        &self.world.resource::<Map>().terrain
    }

    /// The cost that replaces that of every wall level, if any does.
    pub fn wall_cost(&self) -> Option<crate::lattice::WallCost> {
        self.world.resource::<Register>().wall_cost
    }

    /// The living troops, in no set order.
    pub fn troops(&self) -> impl Iterator<Item = TroopView<'_>> {
        self.troops.iter_manual(&self.world).map(|(troop, health, mover, task, steering)| TroopView {
            troop,
            health,
            mover,
            task,
            steering,
        })
    }

    /// How many troops have entered the raid.
    pub fn troops_deployed(&self) -> u32 {
        self.world.resource::<Muster>().deployed
    }

    /// Every building, fallen or not, with its weapon's state if it has one.
    pub fn buildings(&self) -> impl Iterator<Item = (&Building, Option<&Defence>)> {
        let entities = self.world.resource::<Register>().buildings.iter().flatten();
        entities.filter_map(|&entity| Some((self.world.get(entity)?, self.world.get(entity))))
    }

    /// One building, fallen or not.
    pub fn building(&self, id: BuildingId) -> Option<&Building> {
        self.world.get((*self.world.resource::<Register>().buildings.get(id.index())?)?)
    }

    /// The wall on a tile, fallen or not.
    pub fn wall(&self, tile: Tile) -> Option<Wall> {
        self.world.get(self.world.resource::<Register>().walls.get(tile)??).copied()
    }

    /// The wall that a blow at a wall point would hit.
    pub fn wall_struck_at(&self, point: Point) -> Option<Wall> {
        Wall::struck_at(point, self.ties().roll(point), |tile| self.wall(tile))
    }

    /// Every trap, in no set order.
    pub fn traps(&self) -> impl Iterator<Item = &Trap> {
        self.traps.iter_manual(&self.world)
    }

    /// The defences' shots in flight.
    pub fn shots(&self) -> &[Shot] {
        &self.world.resource::<Shots>().0
    }

    /// The spells in effect.
    pub fn spells(&self) -> &[Spell] {
        &self.world.resource::<Spells>().0
    }

    /// How this raid breaks ties.
    pub fn ties(&self) -> TieBreak {
        self.world.resource::<Fields>().ties
    }

    /// Lends out the very fields that the troops use. Building one that no troop follows changes nothing.
    pub fn with_fields<T>(&mut self, look: impl FnOnce(&mut FieldSet, &Self) -> T) -> T {
        let mut set = std::mem::take(&mut self.world.resource_mut::<Fields>().set);
        let seen = look(&mut set, self);
        self.world.resource_mut::<Fields>().set = set;
        seen
    }

    /// Looks at the field that troops with this aim follow from a point.
    pub fn with_lookup<T>(&mut self, aim: Aim, from: Point, look: impl FnOnce(Lookup, &Self) -> T) -> T {
        self.with_fields(|set, raid| look(set.lookup(raid.terrain(), aim, from, raid.ties()), raid))
    }

    /// How many entities its world holds.
    pub fn entity_count(&self) -> usize {
        self.world.entities().count_spawned() as usize
    }

    /// The state after every [`HASH_PERIOD`] so far; none unless the raid is [`recorded`](Self::recorded).
    pub fn hashes(&self) -> &[StateHash] {
        self.hashes.as_deref().unwrap_or_default()
    }

    /// The troops of the army that may still be deployed.
    pub fn troops_in_reserve(&self) -> u32 {
        self.world.resource::<Reserve>().troops
    }

    /// Every wall tile, fallen or not.
    pub fn walls(&self) -> impl Iterator<Item = Wall> {
        self.world.resource::<Register>().walls.values().iter().flatten().filter_map(|&it| self.world.get(it).copied())
    }

    /// A fingerprint of all that can be observed.
    pub fn hash(&self) -> StateHash {
        StateHash::of(self)
    }
}
