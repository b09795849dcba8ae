//! A plan: scripted deployments from a level's army.

use std::sync::Arc;

use super::orders;
use crate::{
    level::{Level, Squad},
    raid::{Order, Raid, Timed},
    rules::Rules,
    source::{Error, FileKind, Reader, Source},
};

/// Orders that have been checked against a level.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(super) orders: Vec<Timed>,
}

impl Plan {
    /// Reads a plan, or reports every error in it.
    pub fn parse(source: &Source, level: &Level) -> Result<Self, Error> {
        let reader = Reader::new(source);
        let list = reader.root(FileKind::Plan, 1, &["orders", "format"]).and_then(|root| root.need("orders"));
        let plan = list.map(|list| orders::read(list, level, false));
        Ok(reader.finish(plan)?.0)
    }

    /// Orders, sorted by time, that are known to suit their level.
    pub(crate) fn of(orders: Vec<Timed>) -> Self {
        Self { orders }
    }

    pub fn orders(&self) -> &[Timed] {
        &self.orders
    }

    /// What it deploys, a card for each kind and level.
    pub fn army(&self) -> Vec<Squad> {
        Timed::deployments(&self.orders)
    }

    /// With every point moved by so many tiles.
    pub fn shifted(mut self, x: i32, y: i32) -> Self {
        for timed in &mut self.orders {
            if let Order::Deploy(_, point) = &mut timed.order {
                *point = point.offset(2 * x, 2 * y);
            }
        }
        self
    }

    /// Each order as an entry of a list, as in a level's `solution`.
    pub fn entries(&self, rules: &Rules) -> Vec<String> {
        self.orders.iter().map(|&timed| orders::print(timed, rules)).collect()
    }

    /// The text of its file.
    pub fn to_ron(&self, rules: &Rules) -> String {
        let lines: String = self.entries(rules).iter().map(|entry| format!("        {entry},\n")).collect();
        format!("(\n    orders: [\n{lines}    ],\n)\n")
    }

    /// Its whole raid on a level.
    pub fn play(&self, level: &Arc<Level>, seed: u64) -> Result<Raid, Error> {
        let mut raid = Raid::recorded(level.clone(), seed)?;
        self.clone().then_stand_down().give_to(&mut raid)?;
        raid.finish();
        Ok(raid)
    }

    /// The same plan, giving up the rest of the army after its last order.
    pub fn then_stand_down(mut self) -> Self {
        let tick = self.orders.last().map(|last| last.tick).unwrap_or_default();
        self.orders.push(Timed { tick, order: Order::StandDown });
        self
    }

    /// Gives the orders to a new raid on the level that they were checked against. If they need another army than the
    /// level's own, and its `housing` allows that, the raid starts with that army.
    pub fn give_to(&self, raid: &mut Raid) -> Result<(), Error> {
        let army = self.army();
        let is_short = army.iter().any(|card| card.count > raid.ledger().unspent(card.unit, card.grade));
        if is_short && raid.level().layout.housing.is_some() {
            *raid = raid.restarted_on(Arc::new(raid.level().with_army(&army)?))?;
        }
        self.orders
            .iter()
            .try_for_each(|&order| raid.schedule(order))
            .map_err(|refusal| Error::new(refusal.to_string()))
    }
}
