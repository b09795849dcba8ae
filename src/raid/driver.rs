//! [`Raid`]: owns the ECS world, feeds it orders, steps it, and saves and restores it.

use std::sync::Arc;

use bevy::ecs::prelude::*;

use super::{
    HASH_PERIOD, Ledger, Order, Refusal, Score, Setup, StateHash, Timed,
    combat::Battle,
    history::History,
    orders::Due,
    start::start,
    state::{State, Tables},
};
use crate::{level::Level, rules::Ticks, source::Error};

/// One raid on one level.
pub struct Raid {
    pub(super) world: World,
    pub(super) tables: Tables,
    tick: Schedule,
    course: Course,
}

/// What a raid holds outside its world.
#[derive(Clone)]
struct Course {
    /// Every order, past and future, by tick.
    orders: Vec<Timed>,
    /// How many of them have been carried out.
    done: usize,
    ledger: Ledger,
    history: Option<History>,
    /// Copies of what the world says, which callers ask for in every tick.
    now: Ticks,
    is_over: bool,
}

/// A raid as it was between two ticks, with its orders.
#[derive(Clone)]
pub struct Snapshot {
    state: State,
    course: Course,
}

impl Snapshot {
    /// How many ticks had run.
    pub fn now(&self) -> Ticks {
        self.course.now
    }
}

impl Raid {
    /// A raid at tick 0. A level without a building has none.
    pub fn new(level: Arc<Level>, seed: u64) -> Result<Self, Error> {
        if level.layout.structures(&level.rules).next().is_none() {
            let name = level.source.name();
            return Err(Error::new(format!("{name}: the level has no building, so there is no raid to run")));
        }
        let ledger = Ledger::new(&level);
        let course = Course { orders: Vec::new(), done: 0, ledger, history: None, now: Ticks(0), is_over: false };
        let (world, tables, tick) = start(level, seed);
        Ok(Self { world, tables, tick, course })
    }

    /// Like [`new`](Self::new), keeping the [`hashes`](Self::hashes) that a replay needs, and states to seek from.
    pub fn recorded(level: Arc<Level>, seed: u64) -> Result<Self, Error> {
        let mut raid = Self::new(level, seed)?;
        raid.course.history = Some(History::default());
        Ok(raid)
    }

    /// The same raid from its start and without its orders, on another level.
    pub fn restarted_on(&self, level: Arc<Level>) -> Result<Self, Error> {
        (if self.course.history.is_some() { Self::recorded } else { Self::new })(level, self.seed())
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { state: self.tables.save(&self.world), course: self.course.clone() }
    }

    /// Becomes the raid that was saved, which may have been another.
    pub fn restore(&mut self, Snapshot { state, course }: &Snapshot) {
        self.tables.restore(&mut self.world, state);
        self.course = course.clone();
    }

    /// Gives an order for the next tick.
    pub fn give(&mut self, order: Order) -> Result<(), Refusal> {
        if order.is_obstructed(self.world.resource::<Setup>(), self.terrain()) {
            return Err(Refusal::NoRoom);
        }
        if matches!(order, Order::Ability(kind) if self.hero(kind).is_none()) {
            return Err(Refusal::NoHero);
        }
        self.schedule(Timed { tick: self.now(), order })
    }

    /// Gives an order for a tick to come, after any others for that tick.
    pub fn schedule(&mut self, Timed { tick, order }: Timed) -> Result<(), Refusal> {
        let Course { orders, ledger, history, now, is_over, .. } = &mut self.course;
        if *is_over {
            return Err(Refusal::Over);
        }
        ledger.book(order)?;
        let tick = tick.max(*now);
        orders.insert(orders.partition_point(|it| it.tick <= tick), Timed { tick, order });
        if let Some(history) = history {
            history.forget_after(tick);
        }
        Ok(())
    }

    /// Gives an order in place of all those not yet carried out. If it is refused, they stay.
    pub fn give_instead(&mut self, order: Order) -> Result<(), Refusal> {
        let before = self.course.clone();
        self.drop_later_orders();
        self.give(order).inspect_err(|_| self.course = before)
    }

    /// Takes back the orders not yet carried out.
    pub fn drop_later_orders(&mut self) {
        let mut ledger = Ledger::new(self.level());
        self.orders().0.iter().for_each(|done| ledger.book(done.order).expect("it was accepted before"));
        let Course { orders, done, history, now, .. } = &mut self.course;
        orders.truncate(*done);
        history.iter_mut().for_each(|history| history.forget_after(*now));
        self.course.ledger = ledger;
    }

    /// Runs one tick, unless the raid is over.
    pub fn step(&mut self) {
        self.world.resource_mut::<Battle>().journal.events.clear();
        let Course { orders, done, now, is_over, .. } = &mut self.course;
        if *is_over {
            return;
        }
        let due = orders[*done..].iter().take_while(|it| it.tick <= *now).count();
        if due > 0 {
            self.world.resource_mut::<Due>().0.extend(orders[*done..][..due].iter().map(|it| it.order));
            *done += due;
        }
        self.tick.run(&mut self.world);
        self.tables.update(&self.world);
        now.0 += 1;
        *is_over = self.world.resource::<Score>().ending.is_some();
        if self.course.history.is_some() {
            self.record();
        }
    }

    fn record(&mut self) {
        let Some(mut history) = self.course.history.take() else { return };
        if history.wants_hash(self.now()) {
            history.hashes.push(self.hash());
        }
        if history.wants_state(self.now()) {
            history.keep(self.tables.save(&self.world));
        }
        self.course.history = Some(history);
    }

    pub fn finish(&mut self) {
        self.seek(Ticks::NEVER);
    }

    /// Goes to a tick, or to the end if that comes first, keeping every order.
    pub fn seek(&mut self, tick: Ticks) {
        self.leap_toward(tick);
        while self.now() < tick && !self.is_over() {
            self.step();
        }
    }

    /// Gets as near to a tick as it can without running any, and not past it: to a saved state, or else to the start.
    pub fn leap_toward(&mut self, tick: Ticks) {
        let saved = self.course.history.as_ref().and_then(|history| history.state_before(tick));
        match saved {
            Some(state) if tick < self.now() || self.now() < state.now() => self.go_to(&state),
            None if tick < self.now() => {
                let (world, tables, _) = start(self.level().clone(), self.seed());
                self.go_to(&tables.save(&world));
            }
            _ => {}
        }
    }

    fn go_to(&mut self, state: &State) {
        self.tables.restore(&mut self.world, state);
        self.course.now = state.now();
        self.course.is_over = state.score.ending.is_some();
        self.course.done = self.course.orders.partition_point(|it| it.tick < state.now());
    }

    /// Turns [`Event::Decided`](super::Event::Decided) on or off.
    pub fn follow_troops(&mut self, on: bool) {
        self.world.resource_mut::<Battle>().journal.follows_troops = on;
    }

    /// How many ticks have run.
    pub fn now(&self) -> Ticks {
        self.course.now
    }

    pub fn is_over(&self) -> bool {
        self.course.is_over
    }

    /// The orders carried out so far, and those still to come.
    pub fn orders(&self) -> (&[Timed], &[Timed]) {
        self.course.orders.split_at(self.course.done)
    }

    pub fn ledger(&self) -> &Ledger {
        &self.course.ledger
    }

    /// The state after every [`HASH_PERIOD`] so far; none unless the raid is [`recorded`](Self::recorded).
    pub fn hashes(&self) -> &[StateHash] {
        self.course.history.as_ref().map_or(&[], |it| &it.hashes[..(self.now().0 / HASH_PERIOD.0) as usize])
    }
}
